//! Variables in memory.

use diagnostics::{Diagnostic, Span, limits};
use ir::{Constant, Global, Module, Opcode, Type, TypeData, Value, View};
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
        let functions = module.functions().take_while(|_| module.handles_memory());
        let insts = functions.flat_map(|func| module.function_insts(func));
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

    /// Whether its initialiser lists elements, as opposed to being `zeroinitializer` or `undef`.
    pub fn has_aggregate_initializer(self, module: &Module) -> bool {
        self.initializer(module).is_some_and(|value| !module.const_operands(value).is_empty())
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
        module.set_name(self.pointer, &[module.name(self.pointer), suffix].concat());
    }

    /// The innermost element of nested arrays, and how many of it there are. The count saturates.
    pub fn array_shape(self, module: &Module) -> (Type, u64) {
        let mut element = self.ty;
        let mut count = 1u64;
        while let TypeData::Array { element: inner, len } = module[element] {
            element = inner;
            count = count.saturating_mul(len.into());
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

/// Counts the elements of the initial values that a pass expands, since a short `zeroinitializer` can stand for many.
#[derive(Default)]
pub struct InitializerBudget(u64);

impl InitializerBudget {
    /// Adds `count` elements of the object's initial value, if that is a list.
    pub fn add(&mut self, module: &Module, object: Object, count: u64) -> Result<(), Diagnostic> {
        if object.has_aggregate_initializer(module) {
            self.0 = self.0.saturating_add(count);
        }
        if self.0 > limits::INITIAL_ELEMENTS {
            let message = format!("initial values are past the limit of {} elements", limits::INITIAL_ELEMENTS);
            return Err(Diagnostic::limit(object.span(module), message));
        }
        Ok(())
    }
}

/// The globals whose address is part of some variable's first value.
pub fn globals_in_initializers(module: &Module) -> FxHashSet<Global> {
    let mut pending: Vec<Value> = module.variables().filter_map(|variable| module.initializer(variable)).collect();
    let mut seen = FxHashSet::default();
    let mut globals = FxHashSet::default();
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
