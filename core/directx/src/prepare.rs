//! `dxil-prepare`: leaves only the attributes that LLVM 3.7 has, and of those the ones that DXC writes.

use dxil::target::{GROUP_SHARED_SPACE, Version};
use ir::{
    Attr, AttrList, AttrSlot, CastOp, Func, Global, GlobalProps, Inst, Linkage, Module, Opcode, Type, UnnamedAddr,
    Value, View, Visibility,
};
use rustc_hash::FxHashMap;
use shader::{Pass, Shader};

use crate::Flavor;
use crate::memory::Object;

pub static PASS: Pass = Pass {
    name: "dxil-prepare",
    summary: "Strips the attributes that LLVM 3.7 does not have, and gives functions and variables the attributes and \
              linkage that DXC gives them.",
    run: |shader, _| run(shader, Flavor::Dxc),
};

/// Where one pointer is used as two types, LLVM also inserts a bitcast, which its writer needs.
pub static AS_IN_LLVM: Pass = Pass { run: |shader, _| run(shader, Flavor::Llvm), ..PASS };

/// `elementtype` is newer, but is all that says what a pointer parameter points to until pointers are typed.
#[rustfmt::skip]
const KEPT: &[&str] = &[
    "align", "alignstack", "alwaysinline", "builtin", "byval", "cold", "convergent", "dereferenceable",
    "dereferenceable_or_null", "elementtype", "inalloca", "inlinehint", "inreg", "jumptable", "memory", "minsize",
    "naked", "nest", "noalias", "nobuiltin", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "nonnull",
    "noredzone", "noreturn", "nounwind", "optnone", "optsize", "readnone", "readonly", "returned", "returns_twice",
    "signext", "sret", "ssp", "sspreq", "sspstrong", "uwtable", "zeroext",
];
const KEPT_QUOTED: [&str; 2] = ["waveops-include-helper-lanes", "fp32-denorm-mode"];

fn run(shader: &mut Shader, flavor: Flavor) {
    let module = &mut shader.module;
    // Validator 0.0 means that the module will not be validated, so experiments may stay.
    let is_experiment = shader.settings.names_validator && shader.settings.validator == Version::default();
    let keep = |module: &Module, attr: Attr| match (attr, &module[attr.key()]) {
        // A module with `printf` is only ever run.
        (Attr::Quoted(..), shader::PRINTF_FORMAT) => true,
        (Attr::Quoted(..), key) => KEPT_QUOTED.contains(&key) || (is_experiment && key.starts_with("exp-")),
        (_, key) => KEPT.contains(&key),
    };
    let mut stripped: FxHashMap<AttrList, AttrList> = FxHashMap::default();
    let mut strip =
        |module: &mut Module, list| *stripped.entry(list).or_insert_with(|| module.retain_attrs(list, &keep));
    let mut agreed = FxHashMap::default();
    for func in module.functions().collect::<Vec<_>>() {
        let attrs = strip(module, module.attrs(func));
        module.set_attrs(func, attrs);
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            if let Opcode::Call(list) = module.opcode(inst)
                && !list.is_empty()
            {
                let list = strip(module, list);
                module.set_opcode(inst, Opcode::Call(list));
            } else if flavor == Flavor::Llvm
                && let Some((operand, ty)) = access(module, inst)
            {
                cast_if_needed(module, inst, operand, ty, &mut agreed);
            }
        }
    }
    if flavor == Flavor::Dxc {
        let is_library = shader.settings.target.is_library();
        module.defined_functions().into_iter().for_each(|func| prepare_definition(module, func, is_library));
        module.variables().collect::<Vec<_>>().into_iter().for_each(|variable| prepare_variable(module, variable));
        // The options that module flags stood for are in the shader flags by now.
        module.remove_named_metadata("llvm.module.flags");
        if module.named_metadata("llvm.ident").is_none() {
            let name = module.md_string("dxilc");
            let ident = module.md_node(&[Some(name)]);
            module.set_named_metadata("llvm.ident", &[ident]);
        }
    }
}

/// Drops the attributes that were meant for our own optimiser.
fn prepare_definition(module: &mut Module, func: Func, is_library: bool) {
    let is_called = module.has_uses(func);
    let keep = |module: &Module, attr: Attr| match &module[attr.key()] {
        "alwaysinline" | "convergent" | "inlinehint" | "nounwind" | "optnone" => false,
        "memory" => is_library,
        "noinline" => is_called,
        _ => true,
    };
    let attrs = module.retain_attrs(module.attrs(func), &keep);
    module.set_attrs(func, attrs);
    module.set_props(func, GlobalProps { visibility: Visibility::Default, unnamed_addr: None, ..module.props(func) });
    if is_library {
        let nounwind = module.attr("nounwind");
        module.add_attrs(func, AttrSlot::Function, &[nounwind]);
    }
}

fn prepare_variable(module: &mut Module, variable: Global) {
    let space = module.address_space_of(variable);
    let mut props = GlobalProps { visibility: Visibility::Default, ..module.props(variable) };
    if !module.is_used_by_code(variable) {
        // The validator refuses a groupshared or constant-buffer variable that nothing uses.
        if space != 0 {
            module.erase_global(variable);
        }
        return;
    }
    if space == GROUP_SHARED_SPACE {
        props.linkage = Linkage::External;
        props.unnamed_addr = None;
        module.set_initializer(variable, module.initializer(variable).filter(|&value| !module.is_undefined(value)));
    } else if props.linkage.is_local() && !module.name(variable).starts_with("dx.") {
        props.unnamed_addr = Some(UnnamedAddr::Global);
    }
    // This only kept our own optimiser from reading `dx.break.cond`.
    props.externally_initialized = false;
    module.set_props(variable, props);
}

/// The pointer operand of an instruction, and the type that it is used as.
fn access(module: &Module, inst: Inst) -> Option<(usize, Type)> {
    match module.opcode(inst) {
        Opcode::Load(_) => Some((0, module.type_of(inst))),
        Opcode::Store(_) => Some((1, module.type_of(module.operand(inst, 0)))),
        Opcode::Gep { source } => Some((0, source)),
        _ => None,
    }
}

/// What a pointer points to, if the way that it is made says so.
pub(crate) fn defined_pointee(module: &Module, pointer: Value) -> Option<Type> {
    match module.definition(pointer) {
        Some(View::Gep { source, indices, .. }) => module.gep_result_type(source, indices),
        _ => Object::at(module, pointer).map(|object| object.ty),
    }
}

/// `agreed` remembers, for pointers whose definitions do not give a type, whether all their users see the same one.
fn cast_if_needed(module: &mut Module, inst: Inst, operand: usize, ty: Type, agreed: &mut FxHashMap<Value, bool>) {
    let pointer = module.operand(inst, operand);
    if matches!(module.definition(pointer), Some(View::Cast { op: CastOp::Bitcast, .. })) {
        return;
    }
    let defined = defined_pointee(module, pointer);
    let fits = match defined {
        Some(_) => std::iter::successors(defined, |&outer| module.member_type(outer, 0)).any(|leading| leading == ty),
        None => *agreed.entry(pointer).or_insert_with(|| {
            module.users(pointer).filter_map(|user| access(module, user)).all(|(_, other)| other == ty)
        }),
    };
    if !fits {
        let pointer_type = module.type_of(pointer);
        let cast = module.build_before(inst).inst(Opcode::Cast(CastOp::Bitcast), pointer_type, &[pointer]);
        module.set_operand(inst, operand, cast);
        // LLVM builds such a load anew, without its name.
        if let Opcode::Load(_) = module.opcode(inst) {
            module.set_name(inst, "");
        }
    }
}
