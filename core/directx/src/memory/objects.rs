//! Variables in memory, their fields, and the instructions that reach them.

use diagnostics::{Diagnostic, Span, limits};
use dxil::intrinsics::Intrinsic;
use ir::{Attr, AttrList, AttrSlot, CastOp, Constant, Global, Inst, Module, Opcode, Type, TypeData, Value, View};
use rustc_hash::FxHashSet;

/// A local or global variable.
#[derive(Clone, Copy)]
pub struct Object {
    pub pointer: Value,
    pub ty: Type,
}

impl Object {
    pub fn at(module: &Module, pointer: Value) -> Option<Object> {
        let ty = match pointer {
            Value::Global(global) if !module.is_function(global) => module.value_type(global),
            _ => match module.definition(pointer)? {
                View::Alloca { allocated, count: None } => allocated,
                _ => return None,
            },
        };
        Some(Object { pointer, ty })
    }

    /// The global variables, then the local ones.
    pub fn all(module: &Module) -> Vec<Object> {
        let insts = module.functions().flat_map(|func| module.function_insts(func));
        let allocas = insts.filter(|&inst| matches!(module.opcode(inst), Opcode::Alloca { .. }));
        let pointers = module.variables().map(Value::from).chain(allocas.map(Value::from));
        pointers.filter_map(|pointer| Object::at(module, pointer)).collect()
    }

    pub fn span(self, module: &Module) -> Span {
        match self.pointer {
            Value::Global(global) => module.global_span(global),
            pointer => pointer.as_inst().map_or(Span::NONE, |alloca| module.span(alloca)),
        }
    }

    pub fn initializer(self, module: &Module) -> Option<Value> {
        module.initializer(self.pointer.as_global()?)
    }

    /// Gives the variable another type with the same bytes, and its name a suffix.
    pub fn retype(self, module: &mut Module, ty: Type, initializer: Option<Value>, suffix: &str) {
        match self.pointer {
            Value::Global(global) => {
                module.set_value_type(global, ty);
                module.set_initializer(global, initializer);
            }
            Value::Inst(alloca) if let Opcode::Alloca { align, .. } = module.opcode(alloca) => {
                module.set_opcode(alloca, Opcode::Alloca { allocated: ty, align });
            }
            _ => {}
        }
        if !module.name(self.pointer).is_empty() {
            module.set_name(self.pointer, &format!("{}{suffix}", module.name(self.pointer)));
        }
    }

    /// The innermost element of nested arrays, and how many of it there are. The count saturates.
    pub fn array_shape(self, module: &Module) -> (Type, u64) {
        let (mut element, mut count) = (self.ty, 1u64);
        while let TypeData::Array { element: inner, len } = module[element] {
            (element, count) = (inner, count.saturating_mul(len.into()));
        }
        (element, count)
    }

    /// Whether `pointer` is `getelementptr ty, object, 0, i32 index`, the one form that DXIL has for an array.
    pub fn is_element_pointer(self, module: &Module, pointer: Value) -> bool {
        matches!(module.definition(pointer), Some(View::Gep { source, pointer: base, indices: &[zero, index] })
            if (source, base) == (self.ty, self.pointer) && module.is_zero(zero) && module.type_of(index) == Type::I32)
    }

    /// The error for a variable or value with more elements than can be taken apart.
    pub fn too_large(span: Span) -> Diagnostic {
        Diagnostic::limit(span, format!("this is past the limit of {} elements", limits::AGGREGATE_ELEMENTS))
    }
}

/// Which operand of a load, store or atomic operation is its pointer, and the type that it reads or writes.
pub fn access_of(module: &Module, inst: Inst) -> Option<(usize, Type)> {
    match module.opcode(inst) {
        Opcode::Load(_) => Some((0, module.type_of(inst))),
        Opcode::Store(_) => Some((1, module.type_of(module.operand(inst, 0)))),
        Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => Some((0, module.type_of(module.operand(inst, 1)))),
        _ => None,
    }
}

/// What an attribute such as `elementtype` or `sret` says that a pointer points at.
pub fn stated_pointee(module: &Module, list: AttrList, slot: AttrSlot) -> Option<Type> {
    module[module.attrs_at(list, slot)]
        .iter()
        .find_map(|attr| if let Attr::Typed(_, ty) = *attr { Some(ty) } else { None })
}

/// All that is done with a pointer and with those made from it. It can be used again, to keep its allocations.
#[derive(Default)]
pub struct PointerUses {
    /// Loads, stores and atomic operations.
    pub accesses: Vec<Inst>,
    /// `getelementptr`s and casts, each after the one that it is made from, and lifetime markers.
    pub steps: Vec<Inst>,
    /// An instruction that does anything else.
    pub escape: Option<Inst>,
}

impl PointerUses {
    pub fn find(&mut self, module: &Module, base: Value) {
        self.accesses.clear();
        self.steps.clear();
        self.escape = None;
        self.add_users(module, base);
        for &expr in base.as_global().map_or(&[][..], |global| module.expressions_on(global)) {
            self.add_users(module, expr.into());
        }
        let mut next = 0;
        while let Some(&step) = self.steps.get(next) {
            self.add_users(module, step.into());
            next += 1;
        }
    }

    fn add_users(&mut self, module: &Module, pointer: Value) {
        for slot in module.uses(pointer) {
            let user = module.user(slot);
            match module.opcode(user) {
                Opcode::Gep { .. } | Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => self.steps.push(user),
                _ if access_of(module, user).is_some_and(|(operand, _)| operand == module.operand_number(slot)) => {
                    self.accesses.push(user);
                }
                _ if matches!(Intrinsic::of(module, user), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)) => {
                    self.steps.push(user);
                }
                _ => self.escape = Some(user),
            }
        }
    }
}

/// Whether a field holds nothing: it is empty, or `target("dx.Padding", N)`.
pub fn is_padding(module: &Module, ty: Type) -> bool {
    module.size_of(ty) == 0 || module.target_parts(ty).is_some_and(|(name, ..)| name == "dx.Padding")
}

/// The offset and type of each scalar or vector of `ty` that lies wholly in `bytes`, in order. A vector that is cut
/// gives its scalars. None if there are more than the limit.
pub fn fields_between(module: &Module, ty: Type, bytes: std::ops::Range<u64>) -> Option<Vec<(u64, Type)>> {
    let (mut pending, mut fields) = (vec![(0u64, ty)], Vec::new());
    while let Some((start, ty)) = pending.pop() {
        let end = start.saturating_add(module.store_size_of(ty));
        if is_padding(module, ty) || end <= bytes.start || bytes.end <= start {
            continue;
        }
        let first_member = pending.len();
        if module.is_struct(ty) {
            let offsets = module.field_offsets(ty).map(|offset| start.saturating_add(offset));
            pending.extend(offsets.zip(module.fields(ty).iter().copied()));
        } else if !module.is_array(ty) && bytes.start <= start && end <= bytes.end {
            fields.push((start, ty));
        } else if let Some(element) = module.member_type(ty, 0) {
            let stride = module.size_of(element);
            let last = (bytes.end - start).div_ceil(stride).min(module.member_count(ty).into());
            let indices = (bytes.start.saturating_sub(start) / stride..last).take(limits::AGGREGATE_ELEMENTS + 1);
            pending.extend(indices.map(|index| (start + index * stride, element)));
        }
        pending[first_member..].reverse();
        if fields.len() + pending.len() > limits::AGGREGATE_ELEMENTS {
            return None;
        }
    }
    Some(fields)
}

/// The globals whose address is part of some variable's first value.
pub fn globals_in_initializers(module: &Module) -> FxHashSet<Global> {
    let mut pending: Vec<Value> = module.variables().filter_map(|variable| module.initializer(variable)).collect();
    let (mut seen, mut globals) = (FxHashSet::default(), FxHashSet::default());
    while let Some(value) = pending.pop() {
        globals.extend(module.base_global(value));
        let holds_numbers = module.member_type(module.type_of(value), 0).and_then(|ty| module.bit_width(ty)).is_some();
        let is_number_list = holds_numbers && !module.is_struct(module.type_of(value));
        if !is_number_list && matches!(module.constant(value), Some(Constant::Aggregate(_))) && seen.insert(value) {
            pending.extend(module.const_operands(value));
        }
    }
    globals
}
