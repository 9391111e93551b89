//! The comment after an instruction, which names its operation and its place in the source.

use std::fmt::Write;

use dxil::ops::{Op, OpCall};
use dxil::resource::{Properties, ResourceKind, SamplerKind};
use ir::{Field, Inst, Md, Module, Value};

/// Appends to the line of an instruction what `-dumpbin` says about it.
pub fn annotate(module: &Module, inst: Inst, line: &mut String) {
    debug_info(module, inst, line);
    let Some(op) = Op::of(module, inst) else { return };
    let operands: Vec<&str> = op.info().class.params.iter().map(|param| param.name).collect();
    let _ = write!(line, "  ; {}({})", op.name(), operands.join(","));
    if op == Op::AnnotateHandle
        && let Some(words) = OpCall::of(module, inst).and_then(|call| call.named(module, "properties"))
    {
        let word = |index| {
            module.const_operands(words).get(index).and_then(|&word| module.int_value(word)).unwrap_or(0) as u32
        };
        let text = Properties::from_words([word(0), word(1)]).map(|properties| resource_text(&properties));
        let _ = write!(line, "  resource: {}", text.as_deref().unwrap_or("<invalid resource properties>"));
    }
}

/// The text of a field of a debug node.
fn field<'m>(module: &'m Module, node: Md, name: &str) -> Option<&'m str> {
    match module.md_field(node, name)? {
        Field::Text(text) | Field::String(text) => Some(&module[text]),
        Field::Md(_) => None,
    }
}

fn debug_info(module: &Module, inst: Inst, line: &mut String) {
    let Some(location) = module.attachment(inst, "dbg") else { return };
    let variable = module.operands(inst).iter().filter_map(|&operand| Value::as_metadata(operand)).nth(1);
    if let Some(name) = variable.and_then(|variable| field(module, variable, "name")) {
        let _ = write!(line, " ; var:\"{}\"", name.escape_debug());
    } else if let Some(number) = field(module, location, "line").filter(|&number| number != "0") {
        let _ = write!(line, " ; line:{number} col:{}", field(module, location, "column").unwrap_or("0"));
    }
}

fn resource_text(properties: &Properties) -> String {
    let (name, arguments) = match properties.kind {
        ResourceKind::Sampler if properties.sampler == SamplerKind::Comparison => {
            return "SamplerComparisonState".into();
        }
        ResourceKind::Sampler => return "SamplerState".into(),
        kind if kind.is_feedback() => return format!("{}<{}>", kind.name(), properties.feedback.name()),
        ResourceKind::RawBuffer => ("ByteAddressBuffer", String::new()),
        kind @ ResourceKind::StructuredBuffer => (
            kind.name(),
            format!("<stride={}{}>", properties.stride, if properties.has_counter { ", counter" } else { "" }),
        ),
        kind if kind.is_typed() => {
            let count = if properties.components > 1 { format!("{}x", properties.components) } else { String::new() };
            let component = properties.component.name().to_ascii_uppercase().replace("NORM_", "Norm");
            (
                if kind == ResourceKind::TypedBuffer { "TypedBuffer" } else { kind.name() },
                format!("<{count}{component}>"),
            )
        }
        kind => (kind.name(), String::new()),
    };
    let coherence = if properties.globally_coherent { "globallycoherent " } else { "" };
    let access = match (properties.is_uav(), properties.rasterizer_ordered) {
        (false, _) => "",
        (true, false) => "RW",
        (true, true) => "ROV",
    };
    format!("{coherence}{access}{name}{arguments}")
}
