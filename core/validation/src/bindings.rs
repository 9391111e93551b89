//! The rules on how resources are bound: against each other, and against the root signature.

use diagnostics::{Diagnostic, Diagnostics, limits};
use dxil::ops::{Op, OpCall};
use dxil::resource::{Binding, Properties, Resource, ResourceClass, ResourceKind};
use dxil::target::ShaderStage;
use ir::{Dialect, Func, Module};
use root_signature::{Element, RootBinding, RootFlags, RootSignature};
use rustc_hash::FxHashSet;
use shader::{CounterUpdate, Resources, Shader};

use crate::rules::*;

/// Every rule of this file, in LLVM's order.
pub fn check(shader: &Shader, resources: &Resources, diagnostics: &mut Diagnostics) {
    let module = &shader.module;
    let is_final = module.dialect() == Dialect::Dxil37;
    // In a finished library, Microsoft's validator only checks that bindings do not overlap.
    if is_final && shader.settings.target.is_library() {
        return check_overlaps(&resources.list, is_final, diagnostics);
    }
    check_counters(module, resources, diagnostics);
    check_overlaps(&resources.list, is_final, diagnostics);
    let target = shader.settings.target.stage.filter(|&stage| stage != ShaderStage::Library);
    for (function, signature) in &shader.root_signatures {
        let errors = diagnostics.error_count();
        signature.check(diagnostics);
        if diagnostics.error_count() > errors {
            continue;
        }
        signature.check_overlaps(diagnostics);
        // DXC's containers are not held to this rule, and a library's entries share a global root signature.
        if !is_final && target.is_some() {
            check_heap_flags(module, signature.flags, diagnostics);
        }
        let own = shader.entries.iter().find(|entry| entry.function == *function).map(|entry| entry.stage);
        let used =
            if target.is_some() { resources.list.iter().collect() } else { used_by(module, resources, *function) };
        check_coverage(signature, target.or(own).unwrap_or(ShaderStage::Library), &used, diagnostics);
    }
}

/// Reports the first use of each descriptor heap that the root signature does not allow.
fn check_heap_flags(module: &Module, mut allowed: RootFlags, diagnostics: &mut Diagnostics) {
    for call in OpCall::all(module, &[Op::CreateHandleFromHeap]) {
        let needed = match call.const_arg(module, 1) {
            Some(1) => RootFlags::SAMPLER_HEAP_DIRECTLY_INDEXED,
            _ => RootFlags::CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED,
        };
        for (name, _) in (needed - allowed).iter_names() {
            let message = format!("this indexes a descriptor heap, so the root signature needs the flag {name}");
            diagnostics.push(module.error_at(call.inst, ROOT_HEAP_FLAG.code, message));
        }
        allowed |= needed;
    }
}

/// Reports each update of a counter that is both incremented and decremented.
fn check_counters(module: &Module, resources: &Resources, diagnostics: &mut Diagnostics) {
    let updates = CounterUpdate::all(module).into_iter().filter(|update| update.step != 0);
    let updates: Vec<_> = updates.map(|update| (update, resources.behind(module, update.handle))).collect();
    // For each resource, one update that goes down and one that goes up.
    let mut examples = vec![[None; 2]; resources.list.len()];
    for (update, behind) in &updates {
        behind.iter().for_each(|&index| _ = examples[index][usize::from(update.step > 0)].get_or_insert(update.inst));
    }
    for (update, behind) in &updates {
        if let Some(opposite) = behind.iter().find_map(|&index| examples[index][usize::from(update.step < 0)]) {
            let message = "RWStructuredBuffers may increment or decrement their counters, but not both.";
            let error = module.error_at(update.inst, COUNTER_DIRECTION.code, message);
            diagnostics.push(error.with_note(module.span(opposite), "the counter goes the other way here"));
        }
    }
}

/// Reports each pair of resources that share a register.
fn check_overlaps(resources: &[Resource], is_final: bool, diagnostics: &mut Diagnostics) {
    let mut sorted: Vec<&Resource> = resources.iter().filter(|resource| resource.binding.is_assigned()).collect();
    sorted.sort_by_key(|resource| (resource.properties.class, resource.binding));
    let pairs = sorted.iter().enumerate().flat_map(|(index, &first)| {
        let overlaps = move |second: &&&Resource| {
            second.properties.class == first.properties.class && second.binding.overlaps(first.binding)
        };
        sorted[index + 1..].iter().take_while(overlaps).map(move |&second| (first, second))
    });
    // As in LLVM, handles with one range and no names are views of one resource until each has a record.
    let are_distinct = |(first, second): &(&Resource, &Resource)| {
        is_final || first.binding != second.binding || !first.name.is_empty() || !second.name.is_empty()
    };
    for (first, second) in pairs.filter(are_distinct).take(limits::OVERLAPS) {
        let [one, other] = [first, second]
            .map(|resource| format!("resource {} at register {}", resource.name, resource.binding.lower_bound));
        let message = format!("{one} overlaps with {other} in space {}", first.binding.space);
        // The error goes on the resource that is declared later.
        let (earlier, later) = if first.span <= second.span { (first, second) } else { (second, first) };
        let error = Diagnostic::error(BINDING_OVERLAP.code, later.span, message);
        diagnostics.push(error.with_note(earlier.span, format!("{} is bound here", earlier.name)));
    }
}

/// Reports the resources that a shader of this stage cannot reach through the root signature.
fn check_coverage(
    signature: &RootSignature,
    stage: ShaderStage,
    resources: &[&Resource],
    diagnostics: &mut Diagnostics,
) {
    let bindings = signature.bindings();
    let start = |class: ResourceClass, registers: Binding| (class, registers.space, registers.lower_bound);
    let mut visible: Vec<&RootBinding> = bindings.iter().filter(|root| root.is_visible_to(stage)).collect();
    visible.sort_unstable_by_key(|root| start(root.class, root.registers));
    // Drop the ranges that lie inside another. Then only the last that starts at or before a resource can cover it.
    let end = |root: &RootBinding| (root.class, root.registers.space, root.registers.upper_bound());
    visible.dedup_by(|later, earlier| end(later) <= end(earlier));
    let violation = |&resource: &&Resource| {
        let class = resource.properties.class;
        let binding = resource.binding;
        let earlier =
            &visible[..visible.partition_point(|root| start(root.class, root.registers) <= start(class, binding))];
        match earlier.last().filter(|root| root.covers(class, binding, stage)) {
            Some(root) => check_root_descriptor(resource, root),
            None => Some(missing_binding(resource, &bindings, stage)),
        }
    };
    let assigned = resources.iter().filter(|resource| resource.binding.is_assigned());
    diagnostics.extend(assigned.filter_map(violation).take(limits::DIAGNOSTICS));
    if let Some(resource) = resources.first().filter(|_| signature.denies(stage)) {
        let message = "Shader has root bindings but root signature uses a DENY flag to disallow root binding access to \
                       the shader stage.";
        let error = Diagnostic::error(ROOT_DENY_FLAG.code, signature.flags_span.or(resource.span), message);
        diagnostics.push(error.with_note(resource.span, format!("the {} shader uses {}", stage.name(), resource.name)));
    }
}

fn missing_binding(resource: &Resource, bindings: &[RootBinding], stage: ShaderStage) -> Diagnostic {
    let class = resource.properties.class;
    let binding = resource.binding;
    let Binding { lower_bound: register, space, .. } = binding;
    let message =
        format!("{} register {register} in space {space} does not have a binding in the Root Signature", class.name());
    let error = Diagnostic::error(ROOT_BINDING_MISSING.code, resource.span, message);
    match bindings.iter().find(|root| root.class == class && root.registers.overlaps(binding)) {
        Some(near) if near.is_visible_to(stage) => error.with_note(near.span, "this has only some of its registers"),
        Some(near) => error.with_note(near.span, format!("this is not visible to the {} stage", stage.name())),
        None => error,
    }
}

/// A root descriptor is only an address: it has no format, size or counter.
fn check_root_descriptor(resource: &Resource, root: &RootBinding) -> Option<Diagnostic> {
    let Properties { class, kind, .. } = resource.properties;
    let is_address = kind.is_raw_or_structured() || kind == ResourceKind::AccelerationStructure;
    let what = match root.element {
        Element::Descriptor { .. } if resource.properties.has_counter => "a structured buffer with a counter",
        Element::Descriptor { .. } if class != ResourceClass::Cbv && !is_address => "a texture or typed buffer",
        _ => return None,
    };
    let class = class.name();
    let Binding { lower_bound: register, space, .. } = resource.binding;
    let message = format!(
        "{class} at register {register} and space {space} is bound to {what}. {class} root descriptors can only be Raw or \
         Structured buffers."
    );
    Some(
        Diagnostic::error(ROOT_DESCRIPTOR_TYPE.code, resource.span, message)
            .with_note(root.span, "the root descriptor is here"),
    )
}

/// The resources that one entry of a library makes handles to, itself or in what it calls.
fn used_by<'r>(module: &Module, resources: &'r Resources, entry: Func) -> Vec<&'r Resource> {
    let functions = dxil::reachable(module, entry, &mut FxHashSet::default());
    let insts = functions.into_iter().flat_map(|func| module.function_insts(func));
    let mut used: Vec<usize> = insts.filter_map(|inst| resources.made_by(inst)).collect();
    used.sort_unstable();
    used.dedup();
    used.into_iter().map(|index| &resources.list[index]).collect()
}
