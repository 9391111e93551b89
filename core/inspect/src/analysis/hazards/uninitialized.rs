//! A value that is read, and that some path to the read has not set.

use dxil::ops::OpCall;
use ir::{Module, Opcode, Value, View};

use super::edits::Excerpt;
use super::unset_values::UnsetRead;
use super::{Account, Kind, Search, element_name};
use crate::analysis::operations::is_shared;
use crate::analysis::readable::{is_identifier, variable_name};
use crate::analysis::simulation::{Unwritten, address};
use crate::analysis::source_form::{SourceForm, Unset};
use crate::json::{Cause, Fix};

const KIND: Kind = Kind { code: "uninitialized-read", title: "Read of an unset value" };

pub fn report_value(search: &mut Search<'_>, form: &SourceForm, found: &UnsetRead) {
    let module = search.module;
    let pointer = if let View::Load { pointer } = module.view(found.source) { Some(pointer) } else { None };
    let variable = pointer.and_then(|pointer| form.unset_at(pointer));
    search.report(&KIND, found.read, &|search| {
        let narrator = search.narrator();
        let name = variable.map(|variable| &*variable.name).filter(|name| !name.is_empty());
        let as_read = Some(module.span(found.read)).filter(|_| module.opcode(found.read) == Opcode::Freeze);
        let subject = match name.zip(variable.zip(pointer)) {
            Some((name, (variable, _))) if module.is_struct(variable.ty) => {
                narrator.quote(as_read.unwrap_or_default(), &format!("a member of '{name}'"))
            }
            Some((name, (variable, pointer))) => part_name(module, name, variable, address(module, pointer).offset),
            None => narrator.quote(as_read.unwrap_or_default(), "a value"),
        };
        let mut causes = Vec::new();
        if narrator.sites.of(found.effect).line != narrator.sites.of(found.read).line {
            causes.push(narrator.cause(found.effect, format!("it {} here", effect_in_words(module, found))));
        }
        causes.extend(found.branch.map(|branch| {
            let condition = module.operand(branch, 0).as_inst().map(|condition| module.span(condition));
            let condition = narrator.quote(condition.unwrap_or_default(), "this condition");
            narrator.cause(branch, format!("whether it is set depends on {condition}"))
        }));
        causes.extend(variable.zip(name).map(|(variable, name)| declaration(search, name, variable.span)));
        let path = if found.branch.is_some() { "some path to here does not set it" } else { "nothing has set it" };
        Account {
            message: format!("{subject} is read, and {path}"),
            causes,
            advice: "Give it a value where it is declared, or on every path.".into(),
            fix: variable.and_then(|variable| set_to_zero(search, variable)),
        }
    });
}

pub fn report_memory(search: &mut Search<'_>, found: &Unwritten) {
    let module = search.module;
    search.report(&KIND, found.inst, &|search| {
        let name = variable_name(module, found.variable);
        let subject = found.offset.map_or(format!("'{name}'"), |offset| element_name(module, found.variable, offset));
        let (span, lack, advice) = match found.variable {
            Value::Global(global) if is_shared(module, found.variable) => (
                module.global_span(global),
                "no thread has written it",
                "Groupshared memory starts with any contents. Write it first, and then use a barrier.",
            ),
            variable => (
                variable.as_inst().map(|alloca| module.span(alloca)).unwrap_or_default(),
                if found.is_on_some_path { "some path to here does not set it" } else { "nothing has set it" },
                "Give every element a value before it is read.",
            ),
        };
        let causes = vec![declaration(search, name, span)];
        Account { message: format!("{subject} is read, and {lack}"), causes, advice: advice.into(), fix: None }
    });
}

fn declaration(search: &Search<'_>, name: &str, span: diagnostics::Span) -> Cause {
    Cause { message: format!("'{name}' is declared here, with no value"), place: search.report.place(span) }
}

/// The variable, its component or its element at a byte.
fn part_name(module: &Module, name: &str, variable: &Unset, offset: i64) -> String {
    let element = module.member_type(variable.ty, 0).filter(|_| !module.is_struct(variable.ty));
    let index = element.and_then(|element| (offset as u64).checked_div(module.size_of(element)));
    match (index, module.vector_len(variable.ty)) {
        (Some(index @ 0..4), Some(..=4)) => format!("'{name}.{}'", ['x', 'y', 'z', 'w'][index as usize]),
        (Some(index), None) => format!("'{name}[{index}]'"),
        (Some(_), _) => format!("an element of '{name}'"),
        _ => format!("'{name}'"),
    }
}

fn effect_in_words(module: &Module, found: &UnsetRead) -> &'static str {
    let is_output = OpCall::of(module, found.effect).is_some_and(|call| shader::accessed_signature(call.op).is_some());
    match module.opcode(found.effect) {
        Opcode::Br | Opcode::Switch => "decides a branch",
        _ if is_output => "reaches an output",
        _ => "takes effect",
    }
}

/// Adds an initialiser to a declaration of the form `Type name;`.
fn set_to_zero(search: &Search<'_>, variable: &Unset) -> Option<Fix> {
    (!variable.name.is_empty()).then_some(())?;
    let excerpt = Excerpt::of(search.report, variable.span).filter(|excerpt| is_identifier(excerpt.text()))?;
    let text = excerpt.file_text();
    let before = &text[..excerpt.range.start];
    let declaration = before[before.rfind([';', '{', '}', '\n'])? + 1..].trim();
    // A parameter takes no initialiser, and its list may have started on an earlier line.
    let rest = text[excerpt.range.end..].trim_start();
    let is_local = rest.starts_with(';') || rest.starts_with(',') && !rest[..rest.find([';', '{'])?].contains(')');
    let zero = match search.module.is_struct(variable.ty) {
        true => format!("({})0", Some(declaration).filter(|name| is_identifier(name))?),
        false => "0".into(),
    };
    let edit = excerpt.insert(excerpt.range.end, format!(" = {zero}")).filter(|_| is_local)?;
    Some(Fix { title: format!("Set '{}' to zero where it is declared", excerpt.text()), edits: vec![edit] })
}
