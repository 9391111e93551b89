//! What LLVM 3.7's verifier and bitcode reader ask beyond [`ir::verify`], which only checks what passes rely on.

use ir::{Align, AttrList, AttrSlot, Flags, Func, Global, Inst, Linkage, Module, Opcode, Ordering, Type, TypeData};
use rustc_hash::FxHashSet;

use crate::checker::Checker;
use crate::rules::*;

const MAX_ALIGN: Align = Align::of_bytes(1 << 29);
const ALIGN_TOO_LARGE: &str = "an alignment can be at most 2^29";

/// With native 16-bit types, with minimum precision, as the first releases of DXC wrote it, and as LLVM 22 does.
const DATA_LAYOUTS: [&str; 4] = [
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64",
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64",
    "e-m:e-p:32:32-i64:64-f80:32-n8:16:32-a:0:32-S32",
    ir::DEFAULT_DATA_LAYOUT,
];

/// The attributes that cannot stand together in one place.
const EXCLUSIVE_ATTRIBUTES: [&[&str]; 8] = [
    &["readnone", "readonly"],
    &["alwaysinline", "noinline"],
    &["optnone", "optsize"],
    &["optnone", "minsize"],
    &["signext", "zeroext"],
    &["byval", "inalloca", "inreg", "nest", "sret"],
    &["inalloca", "readonly"],
    &["returned", "sret"],
];

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    if !module.data_layout().is_empty() && !DATA_LAYOUTS.contains(&module.data_layout()) {
        let message = format!("the data layout is not DXIL's, which is \"{}\"", DATA_LAYOUTS[0]);
        checker.at_span(diagnostics::Span::NONE, &INVALID_MODULE, message);
    }
    for global in module.globals() {
        let problem = match global_problem(module, global) {
            Some(problem) => Some(problem.into()),
            None if module.is_function(global) => attribute_problem(module, module.attrs(global), global, false),
            None => None,
        };
        if let Some(problem) = problem {
            checker.at_global(global, &INVALID_MODULE, format!("'{}' is invalid: {problem}", module.name(global)));
        }
    }
    for &node in module.named_metadata("llvm.ident").unwrap_or_default() {
        if !matches!(module.md_operands(node), Some(&[Some(text)]) if module.md_as_str(text).is_some()) {
            checker.at_span(module.md_span(node), &INVALID_MODULE, "each node of !llvm.ident must hold one string");
        }
    }
    check_module_flags(checker);
}

fn global_problem(module: &Module, global: Global) -> Option<&'static str> {
    let props = module.props(global);
    let name = module.name(global);
    let is_function = module.is_function(global);
    let is_defined = if is_function { !module.is_declaration(global) } else { module.initializer(global).is_some() };
    let is_zeroed = module.initializer(global).is_some_and(|value| module.is_zero(value));
    Some(match props.linkage {
        _ if props.align > MAX_ALIGN => ALIGN_TOO_LARGE,
        Linkage::External | Linkage::ExternWeak if !is_defined && !is_function => return None,
        Linkage::External | Linkage::ExternWeak if !is_defined => return intrinsic_problem(module, global),
        _ if !is_defined => "a declaration must have external linkage",
        Linkage::Appending if !module.is_array(module.value_type(global)) => "only an array has appending linkage",
        Linkage::Common if !is_zeroed || props.constant => "common linkage is for a variable that starts as zero",
        _ if name.starts_with("llvm.") && is_function => "a function whose name starts with 'llvm.' has no body",
        linkage if name.starts_with("llvm.") && linkage != Linkage::Appending => {
            "a variable whose name starts with 'llvm.' must have appending linkage"
        }
        _ => return None,
    })
}

/// LLVM's intrinsics are not allowed in DXIL, except for the lifetime markers and those of debug information.
fn intrinsic_problem(module: &Module, func: Func) -> Option<&'static str> {
    let name = module.name(func);
    if !name.starts_with("llvm.") || name.starts_with("llvm.dbg.") {
        return None;
    }
    if !matches!(name, "llvm.lifetime.start" | "llvm.lifetime.end") {
        return Some("the only intrinsics that DXIL has are llvm.lifetime.start and llvm.lifetime.end");
    }
    let is_bytes = |ty| module.pointee(ty) == Some(Type::I8) && module.address_space(ty) == Some(0);
    let fits = matches!(*module.param_types(func), [Type::I64, pointer] if is_bytes(pointer));
    (!fits || module.result_type(func) != Type::VOID).then_some("a lifetime marker has the type 'void (i64, i8*)'")
}

/// `list` belongs to `func`, or to a call of it.
fn attribute_problem(module: &Module, list: AttrList, func: Func, is_call: bool) -> Option<String> {
    let params = module.param_types(func);
    let result = module.result_type(func);
    let slots = [AttrSlot::Function, AttrSlot::Result].into_iter().chain((0..).map(AttrSlot::Param));
    let mut seen_once = Vec::new();
    for (slot, &set) in slots.zip(module.attr_sets(list)).filter(|(_, set)| !set.is_empty()) {
        let unquoted = module[set].iter().filter(|attr| !matches!(attr, ir::Attr::Quoted(..)));
        let names: smallvec::SmallVec<[&str; 8]> = unquoted.map(|attr| &module[attr.key()]).collect();
        let (ty, place) = match slot {
            AttrSlot::Function => (Type::VOID, if is_call { "this call" } else { "this function" }),
            AttrSlot::Result => (result, "this result"),
            AttrSlot::Param(index) => (*params.get(index)?, "this parameter"),
        };
        let is_param = matches!(slot, AttrSlot::Param(_));
        for &name in &names {
            let fits = match name {
                "signext" | "zeroext" => module.is_int(ty),
                "inreg" | "align" => slot != AttrSlot::Function,
                "noalias" | "nonnull" | "dereferenceable" | "dereferenceable_or_null" => module.is_pointer(ty),
                "nest" | "nocapture" => is_param && module.is_pointer(ty),
                "byval" => is_param && module.pointee(ty).is_some_and(|pointee| is_sized(module, pointee)),
                "inalloca" => false,
                "sret" => matches!(slot, AttrSlot::Param(0 | 1)) && module.is_pointer(ty) && result == Type::VOID,
                "returned" => is_param && ty == result,
                "readnone" | "readonly" => slot == AttrSlot::Function || is_param && module.is_pointer(ty),
                _ if slot != AttrSlot::Function => false,
                "builtin" => is_call,
                "optnone" => names.contains(&"noinline"),
                "jumptable" => module.props(func).unnamed_addr.is_some(),
                _ => true,
            };
            if !fits || seen_once.contains(&name) {
                return Some(format!("{place} cannot have the attribute '{name}'"));
            }
            seen_once.extend(matches!(name, "nest" | "returned" | "sret").then_some(name));
        }
        for group in EXCLUSIVE_ATTRIBUTES.iter().filter(|_| names.len() > 1) {
            let mut present = group.iter().filter(|name| names.contains(name));
            if let Some((first, second)) = present.next().zip(present.next()) {
                return Some(format!("{place} cannot be both '{first}' and '{second}'"));
            }
        }
    }
    None
}

fn is_sized(module: &Module, ty: Type) -> bool {
    match module[crate::types::innermost(module, ty)] {
        TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Function { .. } => module.is_pointer(ty),
        TypeData::Named(_) => {
            module.is_pointer(ty) || module.struct_body(crate::types::innermost(module, ty)).is_some()
        }
        _ => true,
    }
}

pub(crate) fn check_instruction(checker: &mut Checker, inst: Inst) {
    use Ordering::*;
    let module = checker.module;
    let is_whole_bytes = |ty| matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64);
    let problem = match module.opcode(inst) {
        Opcode::Call(_) if module.flags(inst).contains(Flags::MUSTTAIL) => {
            "a shader has no guaranteed tail calls".into()
        }
        Opcode::Call(list) if !list.is_empty() => {
            match module.callee(inst).and_then(|callee| attribute_problem(module, list, callee, true)) {
                Some(problem) => problem,
                None => return,
            }
        }
        opcode => String::from(match opcode {
            Opcode::Alloca { align, .. } | Opcode::Load(align) | Opcode::Store(align) if align > MAX_ALIGN => {
                ALIGN_TOO_LARGE
            }
            Opcode::Alloca { .. } if module.address_space_of(inst) != 0 => "it must be in address space 0",
            Opcode::Alloca { allocated: ty, .. } | Opcode::Gep { source: ty } if !is_sized(module, ty) => {
                "its type has no size"
            }
            Opcode::Phi if module.operands(inst).is_empty() => "it needs at least one entry",
            Opcode::AtomicRmw { ordering: Unordered, .. }
            | Opcode::CmpXchg { success: Unordered, .. }
            | Opcode::CmpXchg { failure: Unordered, .. } => "it cannot be 'unordered'",
            Opcode::CmpXchg { failure: Release | AcqRel, .. } => "it cannot release on failure",
            Opcode::CmpXchg { success, failure, .. } if (success as u8) < failure as u8 => {
                "it must be ordered at least as strongly on success as on failure"
            }
            Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. }
                if !is_whole_bytes(module.type_of(module.operand(inst, 1))) =>
            {
                "it takes an integer of 8, 16, 32 or 64 bits"
            }
            Opcode::AtomicRmw { op, .. } if op as u8 > ir::RmwOp::UMin as u8 => "LLVM 3.7 lacks this operation",
            _ => return,
        }),
    };
    checker.at(inst, &INVALID_MODULE, format!("invalid '{}': {problem}", module.opcode(inst).keyword()));
}

fn check_module_flags(checker: &mut Checker) {
    let module = checker.module;
    let mut keys = FxHashSet::default();
    for &flag in module.named_metadata("llvm.module.flags").unwrap_or_default() {
        let is_valid = match *module.md_operands(flag).unwrap_or_default() {
            [Some(behavior), Some(key), value] if module.md_as_str(key).is_some() && keys.insert(key) => {
                let is_list = value.is_some_and(|value| module.md_operands(value).is_some());
                // Error, Warning and Override take any value. Append and AppendUnique take a list.
                matches!((module.md_as_int(behavior), is_list), (Some(1 | 2 | 4), _) | (Some(5 | 6), true))
            }
            _ => false,
        };
        if !is_valid {
            let message = "a module flag must be a merge behaviour, a unique name, and a value that fits the behaviour";
            checker.at_span(module.md_span(flag), &MALFORMED_METADATA, message);
        }
    }
}
