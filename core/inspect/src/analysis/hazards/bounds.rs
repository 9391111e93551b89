//! An index that must leave its array, for some thread or in some iteration.

use super::{Account, Kind, Search, thread_name};
use crate::analysis::readable::variable_name;
use crate::analysis::simulation::OutOfBounds;
use crate::analysis::source_form::SourceForm;
use crate::json::Cause;

const KIND: Kind = Kind { code: "out-of-bounds", title: "Index out of bounds" };

pub fn report(search: &mut Search<'_>, form: &SourceForm, found: &OutOfBounds) {
    let &OutOfBounds { inst, index, length, thread, is_in_loop, wave_size, variable } = found;
    search.report(&KIND, inst, &|search| {
        let module = search.module;
        let narrator = search.narrator();
        let probe = form.probe(inst);
        let array = match (probe, variable) {
            (Some((_, number)), _) => narrator.quote(form.subscripts[number].array, "the array"),
            (_, Some(variable)) => format!("'{}'", variable_name(module, variable)),
            _ => "the array of resources".into(),
        };
        let mut when = thread.map(|thread| format!(" for {}", thread_name(search, inst, thread))).unwrap_or_default();
        when.extend(is_in_loop.then_some(" in one iteration"));
        when.extend(wave_size.map(|lanes| format!(", with waves of {lanes}")));
        let plural = if length == 1 { "" } else { "s" };

        let mut causes: Vec<Cause> = Vec::new();
        match probe.map(|(index, _)| index) {
            Some(value) if thread.is_some() => causes = search.uniformity.causes(narrator, value),
            Some(ir::Value::Inst(value)) if !module.is_phi(value) => {
                causes
                    .push(narrator.cause(value, format!("{} is {index}", narrator.quote(module.span(value), "this"))));
            }
            _ => {}
        }
        let flow = search.flow_of(inst).filter(|_| is_in_loop);
        let exit = flow.and_then(|flow| flow.guards(flow.node_of(inst)?).find(|guard| flow.exits_loop(guard.from)));
        let exit = flow.zip(exit).and_then(|(flow, exit)| flow.branch(exit.from)?.1.as_inst());
        causes.extend(exit.map(|condition| {
            let text = narrator.quote(module.span(condition), "this condition");
            narrator.cause(condition, format!("{text} lets the loop get that far"))
        }));
        Account {
            message: format!("the index is {index}{when}, and {array} has {length} element{plural}"),
            causes,
            advice: format!(
                "Keep the index from 0 to {}: guard the access, clamp the index, or make the array larger.",
                length.saturating_sub(1)
            ),
            fix: None,
        }
    });
}
