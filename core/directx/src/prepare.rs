//! `dxil-prepare`: leaves only the attributes that LLVM 3.7 has, and marks where a pointer changes its type.

use diagnostics::Diagnostics;
use dxil::Settings;
use dxil::target::Version;
use ir::{Attr, AttrList, CastOp, Inst, Module, Opcode, Pass, Type, Value, View};
use rustc_hash::FxHashMap;

use crate::memory::Object;

pub static PASS: Pass = Pass {
    name: "dxil-prepare",
    summary: "Strips the attributes that LLVM 3.7 does not have. Where one pointer is used as two types it inserts a \
              bitcast, which does nothing to an opaque pointer but is needed once pointers have types.",
    run,
};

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

fn run(module: &mut Module, _: &mut Diagnostics) {
    // Validator 0.0 means that the module will not be validated, so experiments may stay.
    let is_experiment =
        module.named_metadata("dx.valver").is_some() && Settings::of(module).validator == Version::default();
    let keep = |module: &Module, attr: Attr| match (attr, &module[attr.key()]) {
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
            if let Opcode::Call(list) = module.opcode(inst) {
                let list = strip(module, list);
                module.set_opcode(inst, Opcode::Call(list));
            } else if let Some((operand, ty)) = access(module, inst) {
                cast_if_needed(module, inst, operand, ty, &mut agreed);
            }
        }
    }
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
