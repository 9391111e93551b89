//! Rewrites or drops all that LLVM 3.7 lacks, other than opaque pointers.

use diagnostics::Diagnostics;
use dxil::llvm37::{attribute_code, expressible_flags};
use dxil::ops::Op;
use ir::*;
use rustc_hash::FxHashMap;
use shader_metadata::layout;
use smallvec::SmallVec;

/// Calls that only give hints, by the start of the callee's name.
const HINTS: [&str; 4] = ["llvm.lifetime.", "llvm.dbg.", "llvm.assume", "llvm.experimental.noalias.scope.decl"];
/// Named metadata that holds debug information, by the start of its name.
const DEBUG_LISTS: [&str; 2] = ["llvm.dbg.", "dx.source."];
const DEBUG_MODULE_FLAGS: [&str; 2] = ["Dwarf Version", "Debug Info Version"];

/// Returns the instructions that may hold a type or a constant that has to change.
pub fn instructions(module: &mut Module, diagnostics: &mut Diagnostics) -> Vec<Inst> {
    intrinsic_calls(module, diagnostics);
    let mut to_retype = Vec::new();
    for func in module.defined_functions() {
        let mut walk = module.walk(func);
        while let Some(inst) = walk.next(module) {
            instruction(module, inst, diagnostics);
            if !module.is_erased(inst) && may_need_retyping(module, inst) {
                to_retype.push(inst);
            }
        }
    }
    to_retype
}

fn may_need_retyping(module: &Module, inst: Inst) -> bool {
    let is_plain = |value: Value| match value {
        Value::Global(global) => module.is_function(global),
        Value::Const(constant) => matches!(module[constant], Constant::Int(_) | Constant::Float(_)),
        _ => is_plain_type(module, module.type_of(value)),
    };
    // The uses of a `freeze` take over its operand, which may be poison.
    let is_frozen = |value: Value| value.as_inst().is_some_and(|inst| module.opcode(inst) == Opcode::Freeze);
    !is_plain(inst.into()) || module.operands(inst).iter().any(|&operand| !is_plain(operand) || is_frozen(operand))
}

/// Named structs count, as they are changed in place.
fn is_plain_type(module: &Module, ty: Type) -> bool {
    !matches!(
        module[ty],
        TypeData::Ptr { .. } | TypeData::Array { .. } | TypeData::Struct { .. } | TypeData::Target { .. }
    )
}

fn intrinsic_calls(module: &mut Module, diagnostics: &mut Diagnostics) {
    for func in module.functions().filter(|&func| module.name(func).starts_with("llvm.")).collect::<Vec<_>>() {
        let is_hint =
            HINTS.iter().any(|hint| module.name(func).starts_with(hint)) && module.result_type(func) == Type::VOID;
        for call in module.users(func).collect::<Vec<_>>().into_iter().rev() {
            if is_hint && module.callee(call) == Some(func) {
                let operands = SmallVec::<[Value; 4]>::from_slice(module.call_args(call));
                module.erase(call);
                operands.into_iter().for_each(|operand| module.erase_if_dead(operand));
            } else if !module.is_erased(call) {
                let message = format!("'{}' is not supported: no DXIL operation stands for it", module.name(func));
                diagnostics.push(module.unsupported_at(call, message));
            }
        }
    }
}

fn instruction(module: &mut Module, inst: Inst, diagnostics: &mut Diagnostics) {
    let is_no_op = |module: &Module| module.type_of(inst) == module.type_of(module.operand(inst, 0));
    match module.opcode(inst) {
        Opcode::Freeze | Opcode::Cast(CastOp::Bitcast)
            if is_no_op(module) && module.operand(inst, 0) != inst.into() =>
        {
            return module.replace_and_erase(inst, module.operand(inst, 0));
        }
        Opcode::FNeg => {
            let operands = [module.const_float(module.type_of(inst), -0.0), module.operand(inst, 0)];
            module.set_opcode(inst, Opcode::Binary(BinaryOp::FSub));
            module.set_operands(inst, &operands);
        }
        Opcode::AtomicRmw { op, .. } if op as u8 > RmwOp::UMin as u8 || !module.is_int(module.type_of(inst)) => {
            let message = "DXIL has no atomic operations on floating-point values in memory";
            diagnostics.push(module.error_at(inst, "not-expressible", message));
        }
        Opcode::AtomicRmw { op, ordering, .. } => {
            module.set_opcode(inst, Opcode::AtomicRmw { op, ordering, align: Align::NONE })
        }
        Opcode::CmpXchg { success, failure, .. } => {
            module.set_opcode(inst, Opcode::CmpXchg { success, failure, align: Align::NONE });
        }
        Opcode::Call(list) if !list.is_empty() => {
            let list = attributes(module, list);
            module.set_opcode(inst, Opcode::Call(list));
        }
        _ => {}
    }
    if !module.flags(inst).is_empty() {
        module.set_flags(inst, expressible_flags(module.opcode(inst), module.flags(inst)));
    }
    for index in (0..module.attachments(inst).len()).rev() {
        let (kind, node) = module.attachments(inst)[index];
        let kept = without_debug_info(module, node);
        if kept != Some(node) {
            let kind = module[kind].to_owned();
            module.set_attachment(inst, &kind, kept);
        }
    }
}

/// What is left of an attachment without debug information. A loop's node has its location beside its hints.
fn without_debug_info(module: &mut Module, node: Md) -> Option<Md> {
    let is_special = |md: &Md| matches!(module[*md], Metadata::Special { .. });
    let operands = module.md_operands(node)?;
    if !operands.iter().flatten().any(is_special) {
        return Some(node);
    }
    let hints: Vec<Md> = operands.iter().flatten().filter(|&md| *md != node && !is_special(md)).copied().collect();
    (operands[0] == Some(node) && !hints.is_empty()).then(|| module.md_self_node(&hints))
}

fn attributes(module: &mut Module, list: AttrList) -> AttrList {
    let mut sets = SmallVec::<[AttrSet; 8]>::from_slice(module.attr_sets(list));
    for set in sets.iter_mut().filter(|set| !set.is_empty()) {
        let old = SmallVec::<[Attr; 8]>::from_slice(&module[*set]);
        let new: SmallVec<[Attr; 8]> = old.iter().filter_map(|&attr| attribute(module, attr)).collect();
        if new != old {
            *set = module.attr_set(&new);
        }
    }
    module.attr_list(&sets)
}

fn attribute(module: &mut Module, attr: Attr) -> Option<Attr> {
    let older = match (attr, &module[attr.key()]) {
        (Attr::Quoted(..), _) => return Some(attr),
        (Attr::Arguments(_, access), "memory") if module[access].contains("write") => return None,
        (Attr::Arguments(_, access), "memory") if module[access].contains("read") => "readonly",
        (Attr::Arguments(..), "memory") => "readnone",
        (Attr::Arguments(_, what), "captures") if &module[what] == "none" => "nocapture",
        (_, key) if attribute_code(key).is_none() => return None,
        (Attr::Typed(key, _), _) => return Some(Attr::Flag(key)),
        (Attr::Arguments(key, text), _) if module[text].parse::<u64>().is_err() => return Some(Attr::Flag(key)),
        _ => return Some(attr),
    };
    Some(module.attr(older))
}

/// Runs after the pointers are typed, as attributes say what some of them point at.
pub fn globals(module: &mut Module) {
    let mut downgraded = FxHashMap::default();
    for global in module.globals().collect::<Vec<_>>() {
        let list = if module.is_function(global) { module.attrs(global) } else { AttrList::EMPTY };
        let list = *downgraded.entry(list).or_insert_with(|| attributes(module, list));
        module.set_attrs(global, list);
        let props = module.props(global);
        let unnamed_addr = props.unnamed_addr.filter(|&kind| kind == UnnamedAddr::Global);
        // The validator takes only an internal variable for a static one.
        let linkage = if props.linkage == Linkage::Private { Linkage::Internal } else { props.linkage };
        module.set_props(global, GlobalProps { dso_local: false, unnamed_addr, linkage, ..props });
        while let Some(&(kind, _)) = module.global_attachments(global).first() {
            let kind = module[kind].to_owned();
            module.set_global_attachment(global, &kind, None);
        }
    }
}

/// The validator refuses operations and local variables that nothing uses, and the dropped hints may leave some.
pub fn erase_unused_globals(module: &mut Module) {
    let is_needless = |global: &Global| match module.is_function(*global) {
        true => {
            module.is_declaration(*global)
                && (Op::is_function(module, *global) || module.name(*global).starts_with("llvm."))
        }
        false => module.props(*global).linkage.is_local(),
    };
    let mut unused: Vec<Global> =
        module.globals().filter(|&global| !module.is_used_by_code(global)).filter(is_needless).collect();
    if unused.iter().any(|&global| !module.is_function(global)) {
        let mut is_named = vec![false; module.global_ids()];
        let mut pending: Vec<Value> = module.variables().filter_map(|variable| module.initializer(variable)).collect();
        while let Some(value) = pending.pop() {
            value.as_global().into_iter().for_each(|global| is_named[global.index()] = true);
            pending.extend(module.const_operands(value));
        }
        unused.retain(|global| !is_named[global.index()]);
    }
    unused.into_iter().for_each(|global| module.erase_global(global));
}

fn is_debug_list(name: &str) -> bool {
    DEBUG_LISTS.iter().any(|list| name.starts_with(list))
}

/// The named metadata that goes into parts of its own.
fn separate_lists() -> [&'static str; 3] {
    [layout::SUBOBJECTS.name, layout::ROOT_SIGNATURE.name, shader_metadata::ROOT_SIGNATURES]
}

pub fn has_extra_metadata(module: &Module) -> bool {
    let mut names = module.all_named_metadata().iter().map(|named| &module[named.name]);
    names.any(|name| is_debug_list(name) || separate_lists().contains(&name))
}

pub fn named_metadata(module: &mut Module) {
    separate_lists().into_iter().for_each(|name| module.remove_named_metadata(name));
    let names = module.all_named_metadata().iter().map(|named| &module[named.name]);
    let debug: Vec<String> = names.filter(|name| is_debug_list(name)).map(String::from).collect();
    debug.iter().for_each(|name| module.remove_named_metadata(name));

    const FLAGS: &str = "llvm.module.flags";
    let Some(flags) = module.named_metadata(FLAGS) else { return };
    let key = |flag: Md| module.md_as_str(module.md_operand(flag, 1)?);
    let kept: Vec<Md> =
        flags.iter().copied().filter(|&flag| key(flag).is_none_or(|key| !DEBUG_MODULE_FLAGS.contains(&key))).collect();
    if kept.is_empty() {
        module.remove_named_metadata(FLAGS);
    } else if kept.len() < flags.len() {
        module.set_named_metadata(FLAGS, &kept);
    }
}
