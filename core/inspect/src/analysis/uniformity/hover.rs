//! The uniformity of one instruction or expression, in words.

use diagnostics::Span;
use driver::Report;
use ir::debug::{Anchor, Mention};
use ir::{Inst, Module, Opcode, Position, Type, Value};
use shader::Shader;

use super::{Assumptions, Level, Uniformity};
use crate::analysis::causes::Narrator;
use crate::analysis::flow::{Flow, graphs};
use crate::analysis::source_form::SourceForm;
use crate::json;

pub fn of_instruction(shader: &Shader, report: &Report, inst: Inst) -> json::Uniformity {
    let module = &shader.module;
    let uniformity = analyse(shader);
    let narrator = Narrator::new(shader, report);
    let place = narrator.place(inst);
    let is_branch = module.opcode(inst).is_terminator() && module.operands(inst).len() > 1;
    if module.type_of(inst) != Type::VOID || is_branch {
        let level = uniformity.level(inst);
        let summary = summarise(shader, inst, if is_branch { "The condition" } else { "The value" }, level);
        return json::Uniformity { level, summary, place, causes: uniformity.causes(&narrator, inst.into()) };
    }
    let control = uniformity.control(module.block_of(inst));
    let summary = match control.level {
        Level::Uniform => "Every thread of the draw or dispatch reaches this, or none does.".into(),
        level => format!("Whether this is reached may differ {}.", level.between()),
    };
    let causes = control.branch.map(|branch| uniformity.causes(&narrator, branch.into())).unwrap_or_default();
    json::Uniformity { level: control.level, summary, place, causes }
}

/// `first` is the front end's module. In a function that is called several times, the worst call decides.
pub fn of_expression(first: &Shader, report: &Report, file: &str, line: u32, column: u32) -> Option<json::Uniformity> {
    let covers = |span: Span| {
        let is_near =
            report.sources.line(span).is_some_and(|(id, at)| at <= line && report.sources.file(id).name == file);
        let place = is_near.then(|| report.place(span)).flatten();
        place.is_some_and(|it| (it.line, it.column) <= (line, column) && (line, column) < (it.end_line, it.end_column))
    };
    let width = |mention: &Mention| report.sources.text(mention.location.span).len();
    // Of the instructions for one expression, the last gives its value.
    let mentions = mentions(&first.module)?.into_iter().rev();
    let Mention { anchor, location, value } =
        mentions.filter(|mention| covers(mention.location.span)).min_by_key(width)?;

    let form = SourceForm::with_probe(first, anchor, location, value)?;
    let module = &form.shader.module;
    let uniformity = analyse(&form.shader);
    let probes = module.functions().flat_map(|func| module.function_insts(func)).filter(|&it| form.probe(it).is_some());
    let probe = probes.max_by_key(|&probe| uniformity.level(probe))?;
    let level = uniformity.level(probe);
    let narrator = Narrator::new(&form.shader, report);
    let summary = summarise(&form.shader, probe, &narrator.quote(location.span, "The value"), level);
    let mut causes = uniformity.causes(&narrator, probe.into());
    causes.drain(..causes.len().min(1));
    Some(json::Uniformity { level, summary, place: report.place(location.span), causes })
}

fn analyse(shader: &Shader) -> Uniformity {
    let graphs = graphs(&shader.module);
    Uniformity::new(shader, &Flow::all(&shader.module, &graphs), &Assumptions::default())
}

/// Every value that an expression of the source gives or assigns. None unless the module is from HLSL.
fn mentions(module: &Module) -> Option<Vec<Mention>> {
    let mut mentions = Vec::new();
    for inst in module.functions().flat_map(|func| module.function_insts(func)) {
        let (anchor, value) = match module.opcode(inst) {
            Opcode::Store(_) => (module.anchor_at(Position::Before(inst)), module.operand(inst, 0)),
            _ => (Anchor::After(inst), Value::from(inst)),
        };
        let ty = module.type_of(value);
        if dxil::eval::Scalar::of(module, ty).is_some() || dxil::resource::is_handle_type(module, ty) {
            mentions.push(Mention { anchor, location: module.location(inst), value });
        }
    }
    mentions.extend(module.debug_info()?.mentions.iter().filter(|it| !module.is_pointer(module.type_of(it.value))));
    Some(mentions)
}

fn summarise(shader: &Shader, inst: Inst, subject: &str, level: Level) -> String {
    let func = shader.module.function_of(inst);
    let is_entry = shader.entries.iter().any(|entry| entry.functions().any(|own| own == func));
    let verdict = match level {
        Level::Uniform => "is uniform: the same in every thread of the draw or dispatch",
        Level::Group => "is uniform within a thread group, and may differ between groups",
        Level::Wave => "is uniform within a wave, and may differ between waves",
        Level::Quad => "is not uniform: it is the same within a quad, and may differ between the quads of a wave",
        Level::Divergent => "is not uniform: it may differ between the lanes of a wave",
    };
    let is_open = shader.settings.target.is_library() && !is_entry && level < Level::Divergent;
    format!("{subject} {verdict}{}.", if is_open { ", if other modules pass uniform arguments" } else { "" })
}
