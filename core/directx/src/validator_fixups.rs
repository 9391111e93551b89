//! `dxil-validator-fixups`: repairs the forms that LLVM's passes write and Microsoft's validator or drivers refuse.

use diagnostics::Diagnostics;
use dxil::Settings;
use dxil::flags::{RequiredFlags, ShaderFlags};
use dxil::metadata::layout;
use dxil::ops::Op;
use dxil::resource::{ResourceKind, Resources};
use dxil::shader::Shader;
use ir::{AttrList, Inst, Module, Opcode, Pass, Type, View};

use crate::op_builder::{Reason, Refusal};
use crate::translate_metadata::BRANCH_HINT;

pub static PASS: Pass = Pass {
    name: "dxil-validator-fixups",
    summary: "Repairs what LLVM writes and Microsoft's validator or drivers do not take: byte-address offsets, the \
              shape of branch hints, unused variables. It then recomputes the shader flags from the final code.",
    run,
};

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let settings = Settings::of(module);
    let mut shader = match Shader::read(module) {
        Ok(shader) => shader,
        Err(error) => return diagnostics.push(error),
    };
    let resources = Resources::lowered(module, std::mem::take(&mut shader.resources));
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            match module.opcode(inst) {
                Opcode::Call(_) => repair_call(module, inst, &resources),
                Opcode::Br | Opcode::Switch => repair_branch_hint(module, inst),
                Opcode::Alloca { .. } => hoist_alloca(module, inst),
                Opcode::Store(_) => remove_lifetime_store(module, inst),
                _ => {}
            }
        }
    }
    repair_dot2add(module, &settings, diagnostics);
    remove_unused_variables(module);
    refresh_flags(module, &shader, &settings, &resources);
}

fn repair_call(module: &mut Module, inst: Inst, resources: &Resources) {
    let Some(op) = Op::of(module, inst) else { return };
    module.set_opcode(inst, Opcode::Call(AttrList::EMPTY));
    if matches!(op, Op::BufferStore | Op::RawBufferStore | Op::TextureStore) {
        settle_poison(module, inst, op);
    }
    // A byte-address buffer takes one coordinate, and the second must be undefined.
    if matches!(op, Op::BufferLoad | Op::BufferStore | Op::RawBufferLoad | Op::RawBufferStore)
        && let &[_, handle, index, offset, ..] = module.call_args(inst)
        && !module.is_undefined(offset)
        && resources.properties(module, handle).is_some_and(|properties| properties.kind == ResourceKind::RawBuffer)
    {
        let sum = match (module.int_value(index), module.int_value(offset)) {
            (_, Some(0)) => index,
            (Some(index), Some(offset)) => module.const_i32((index + offset) as u32),
            _ => module.build_before(inst).add(index, offset),
        };
        let undefined = module.undef(Type::I32);
        module.set_operand(inst, 2, sum);
        module.set_operand(inst, 3, undefined);
    }
}

/// Any value may stand for poison, which Clang makes of an out-of-range conversion, and a UAV must be given one.
/// `undef` stays, as it comes from a variable that was never set.
fn settle_poison(module: &mut Module, store: Inst, op: Op) {
    let [Some(first), Some(mask)] = ["value0", "mask"].map(|name| op.info().class.param_index(name)) else { return };
    let mask = module.call_args(store).get(mask + 1).and_then(|&mask| module.int_value(mask)).unwrap_or(0);
    for index in (0..4).filter(|lane| mask >> lane & 1 != 0).map(|lane| first + 1 + lane) {
        let value = module.operand(store, index);
        if module.constant(value) == Some(ir::Constant::Poison) {
            let zero = module.zero(module.type_of(value));
            module.set_operand(store, index, zero);
        }
    }
}

/// Drivers ignore a hint unless its node starts with itself.
fn repair_branch_hint(module: &mut Module, branch: Inst) {
    if let Some(&[Some(name), Some(hint)]) =
        module.attachment(branch, BRANCH_HINT).and_then(|node| module.md_operands(node))
    {
        let node = module.md_self_node(&[name, hint]);
        module.set_attachment(branch, BRANCH_HINT, Some(node));
    }
}

/// Outside the entry block, an `alloca` takes more memory each time that it runs.
fn hoist_alloca(module: &mut Module, alloca: Inst) {
    let entry = module.entry_block(module.function_of(alloca)).filter(|&entry| entry != module.block_of(alloca));
    if let Some(entry) = entry.filter(|_| module.operands(alloca).is_empty()) {
        module.move_inst(alloca, module.start_of(entry));
    }
}

/// A store of a whole undefined aggregate stands for a lifetime marker, and changes nothing.
fn remove_lifetime_store(module: &mut Module, store: Inst) {
    if let View::Store { value, .. } = module.view(store)
        && module.is_undefined(value)
        && module.is_aggregate(module.type_of(value))
    {
        module.erase(store);
    }
}

/// LLVM leaves the overload out of this operation's name, and builds it for any version.
fn repair_dot2add(module: &mut Module, settings: &Settings, diagnostics: &mut Diagnostics) {
    let Some(function) = module.find_global("dx.op.dot2AddHalf") else { return };
    module.set_name(function, "dx.op.dot2AddHalf.f32");
    let dxil = settings.target.dxil;
    if let Some(call) = module.users(function).last().filter(|_| dxil < Op::Dot2AddHalf.info().since()) {
        let refusal = Refusal { op: Op::Dot2AddHalf, reason: Reason::NoOverloads(dxil) };
        diagnostics.push(module.error_at(call, refusal.code(), refusal.message()));
    }
}

fn remove_unused_variables(module: &mut Module) {
    let is_own = |global| module.props(global).linkage.is_local() || module.address_space_of(global) != 0;
    let unused = module.variables().filter(|&global| is_own(global) && !module.is_used_by_code(global));
    unused.collect::<Vec<_>>().into_iter().for_each(|global| module.erase_global(global));
}

/// The flags were found before operations were lowered, and code may have been removed since.
fn refresh_flags(module: &mut Module, shader: &Shader, settings: &Settings, resources: &Resources) {
    let flags = RequiredFlags::of(module, settings, resources, &shader.interface.entries).module;
    if flags != shader.flags - ShaderFlags::FORCE_EARLY_DEPTH_STENCIL {
        let records = module.named_metadata(layout::RESOURCES.name).and_then(|nodes| nodes.first().copied());
        shader.interface.write(module, shader.target, flags, records);
    }
}
