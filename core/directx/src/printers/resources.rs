//! `dxil-pretty-printer` and `print<dxil-resources>`.

use std::fmt::Write;

use diagnostics::Diagnostics;
use dxil::resource::{Properties, Resource, ResourceClass, ResourceKind};
use ir::text::Printer;
use shader::{CounterUpdate, Resources, Shader};

use crate::translate_metadata::recorded_component;

/// The comment that comes before the module in LLVM's assembly.
pub(super) fn binding_table(shader: &Shader, _: &mut Diagnostics) -> String {
    let resources = Resources::of(shader);
    let mut out = String::from(";\n; Resource Bindings:\n;\n");
    let mut row = |[name, class, format, shape, id, register, count]: [&str; 7]| {
        let _ = writeln!(out, "; {name:<30} {class:>10} {format:>7} {shape:>11} {id:>7} {register:>14} {count:>9}");
    };
    row(["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"]);
    row([30, 10, 7, 11, 7, 14, 9].map(|width| &"------------------------------"[..width]));
    for (index, resource) in resources.list.iter().enumerate() {
        let properties = Properties { component: recorded_component(&resources, index), ..resource.properties };
        row(Resource { properties, ..resource.clone() }.table_row().each_ref().map(String::as_str));
    }
    out + ";\n"
}

pub(super) fn records(shader: &Shader, _: &mut Diagnostics) -> String {
    let resources = Resources::of(shader);
    let module = &shader.module;
    let mut directions = vec![(false, false); resources.list.len()];
    for update in CounterUpdate::all(module) {
        for index in resources.behind(module, update.handle) {
            directions[index] = (directions[index].0 || update.step > 0, directions[index].1 || update.step < 0);
        }
    }
    let mut out = String::new();
    for (index, Resource { id, name, binding, properties, .. }) in resources.list.iter().enumerate() {
        let _ = writeln!(out, "Resource {index}:");
        if !name.is_empty() {
            let _ = writeln!(out, "  Name: {name}");
        }
        let _ = writeln!(out, "  Binding:\n    Record ID: {id}\n    Space: {}", binding.space);
        let _ = writeln!(out, "    Lower Bound: {}\n    Size: {}", binding.lower_bound, binding.size);
        let direction = match directions[index] {
            (false, false) => "Unknown",
            (true, false) => "Increment",
            (false, true) => "Decrement",
            (true, true) => "Invalid",
        };
        let _ = writeln!(out, "  Globally Coherent: {}", u8::from(properties.globally_coherent));
        let _ = writeln!(out, "  Counter Direction: {direction}");
        write_properties(&mut out, properties, recorded_component(&resources, index).name());
        out.push('\n');
    }
    let mut printer = Printer::new(module);
    for index in 0..resources.list.len() {
        for call in resources.calls(index) {
            let _ = writeln!(out, "Call bound to {index}:  {}", printer.inst(call.inst).trim_start());
        }
    }
    out
}

fn write_properties(out: &mut String, properties: &Properties, stored: &str) {
    let mut line = |label: &str, value: &dyn std::fmt::Display| _ = writeln!(out, "  {label}: {value}");
    line("Class", &properties.class.name());
    line("Kind", &properties.kind.name());
    if properties.class == ResourceClass::Uav {
        line("IsROV", &u8::from(properties.rasterizer_ordered));
    }
    if properties.kind.is_multisampled() {
        line("Sample Count", &properties.sample_count);
    }
    match properties.kind {
        ResourceKind::CBuffer | ResourceKind::TBuffer => line("CBuffer size", &properties.size),
        ResourceKind::Sampler => line("Sampler Type", &properties.sampler.name()),
        ResourceKind::StructuredBuffer => {
            line("Buffer Stride", &properties.stride);
            line("Alignment", &properties.align_log2);
        }
        kind if kind.is_feedback() => line("Feedback Type", &properties.feedback.name()),
        kind if kind.is_typed() => {
            match properties.component.name() {
                declared if declared == stored => line("Element Type", &declared),
                declared => line("Element Type", &format_args!("{declared} (stored as {stored})")),
            }
            line("Element Count", &properties.components);
        }
        _ => {}
    }
}
