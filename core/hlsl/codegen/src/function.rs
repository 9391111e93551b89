//! Functions: their declarations and bodies.
//!
//! Numbers and handles travel in registers. Aggregates, `out` parameters and `this` travel as pointers to private
//! memory, and an aggregate result is written through a first `sret` pointer.

use std::collections::VecDeque;

use diagnostics::Span;
use hlsl_sema::hir::{FunctionId, GlobalId, LocalId, Modifiers};
use hlsl_sema::types::TypeId;
use ir::{Attr, AttrSlot, Func, Linkage, Type, Value};
use rustc_hash::FxHashMap;

use crate::emit::Cursor;
use crate::generator::Generator;
use crate::place::{Location, Place, Sharing};
use crate::stmt::Targets;

/// What is known of each HLSL function, by its index.
pub struct Functions {
    pub declared: Vec<Option<Func>>,
    /// The functions that are declared and still lack their bodies.
    pub pending: VecDeque<FunctionId>,
    pub callees: Vec<Vec<FunctionId>>,
    /// The size of the largest payload that it gives to `DispatchMesh`.
    pub mesh_payload_sizes: Vec<u32>,
}

impl Functions {
    pub fn new(count: usize) -> Functions {
        Functions {
            declared: vec![None; count],
            pending: VecDeque::new(),
            callees: vec![Vec::new(); count],
            mesh_payload_sizes: vec![0; count],
        }
    }
}

/// The variables and jump targets of the IR function that is being written.
#[derive(Default)]
pub struct Frame {
    pub handles: FxHashMap<GlobalId, Value>,
    pub locals: FxHashMap<LocalId, Place>,
    pub targets: Targets,
    pub call: Activation,
}

/// The HLSL function whose body is being written.
#[derive(Clone, Copy, Default)]
pub struct Activation {
    pub function: Option<FunctionId>,
    pub this: Option<Place>,
    /// Where `return` leaves its value, unless that is the operand of `ret`.
    pub result: Option<Place>,
}

impl Generator<'_> {
    /// The IR function for an HLSL one. Its body is written later, so only what is reached is ever lowered.
    pub fn function(&mut self, id: FunctionId) -> Func {
        if let Some(func) = self.functions.declared[id.index()] {
            return func;
        }
        let declared = &self.program[id];
        let has_sret = self.is_aggregate(declared.result);
        let mut params = vec![Type::PTR; usize::from(has_sret) + usize::from(declared.this.is_some())];
        for &param in &declared.params {
            params.push(if self.is_by_pointer(param) { Type::PTR } else { self.value_type(self.program[param].ty) });
        }
        let result = if has_sret { Type::VOID } else { self.value_type(declared.result) };
        let ty = self.ir.module.function_type(result, &params);
        let func = self.ir.module.add_function(&self.function_name(id), ty, declared.span);
        self.functions.declared[id.index()] = Some(func);
        if declared.body.is_some() {
            self.make_internal(func, if self.is_never_inlined(id) { "noinline" } else { "alwaysinline" });
            self.functions.pending.push_back(id);
        }
        if has_sret {
            let sret = Attr::Typed(self.ir.module.symbol("sret"), self.memory_type(declared.result));
            self.ir.module.add_attrs(func, AttrSlot::Param(0), &[sret]);
        }
        func
    }

    /// Intrinsics and entries are found by name, and no HLSL name has a dot.
    pub fn function_name(&self, id: FunctionId) -> String {
        [self.program.name(self.program[id].qualifier), self.program.name(self.program[id].name), ".fn"].concat()
    }

    pub fn make_internal(&mut self, func: Func, inlining: &str) {
        self.ir.module.set_linkage(func, Linkage::Internal);
        let attrs = [inlining, "convergent", "norecurse", "nounwind"].map(|name| self.ir.module.attr(name));
        self.ir.module.add_attrs(func, AttrSlot::Function, &attrs);
    }

    pub fn is_by_pointer(&self, param: LocalId) -> bool {
        self.program[param].modifiers.contains(Modifiers::OUT) || self.is_aggregate(self.program[param].ty)
    }

    /// Writes the body of `func`. `body` ends it with a terminator.
    pub fn define(&mut self, func: Func, body: impl FnOnce(&mut Self)) {
        let entry = self.ir.module.add_block(func, "entry");
        let outer_frame = std::mem::take(&mut self.frame);
        let outer_cursor = std::mem::replace(&mut self.ir.cursor, Cursor::new(func, entry));
        let outer_span = std::mem::replace(&mut self.ir.span, self.ir.module.global_span(func));
        let outer_scope = self.set_scope(None);
        body(self);
        self.set_scope(outer_scope);
        self.frame = outer_frame;
        self.ir.cursor = outer_cursor;
        self.ir.span = outer_span;
    }

    /// Writes the bodies of all the functions that are reached so far, and of those that they reach.
    pub fn define_pending_functions(&mut self) {
        while let Some(id) = self.functions.pending.pop_front() {
            let func = self.function(id);
            self.define(func, |this| this.function_body(id, func));
        }
    }

    fn function_body(&mut self, id: FunctionId, func: Func) {
        let declared = &self.program[id];
        let mut args = self.ir.module.args(func).map(Value::from);
        let mut next = |this: &mut Self, name: &str| {
            let arg = args.next().expect("the function's type has each parameter");
            this.ir.module.set_name(arg, name);
            arg
        };
        let result =
            self.is_aggregate(declared.result).then(|| Place::memory(declared.result, next(self, "agg.result")));
        let this = declared.this.map(|ty| Place::new(ty, Location::Memory(next(self, "this"), Sharing::Global)));
        self.begin_body(id, this, result);
        if self.is_never_inlined(id) {
            self.create_own_handles();
        }
        for &param in &declared.params {
            let ty = self.program[param].ty;
            let arg = next(self, self.program.name(self.program[param].name));
            let place = if self.is_by_pointer(param) { Place::memory(ty, arg) } else { Place::value(ty, arg) };
            self.bind_parameter(param, place);
        }
        self.run_body(id);
    }

    pub fn begin_body(&mut self, id: FunctionId, this: Option<Place>, result: Option<Place>) {
        self.frame.call = Activation { function: Some(id), this, result };
        self.enter_function_scope(id);
        if let Some(this) = this {
            self.describe_variable(None, this);
        }
    }

    /// The caller sees to it that an `in` argument does not change during the call.
    pub fn bind_parameter(&mut self, param: LocalId, argument: Place) {
        let modifiers = self.program[param].modifiers;
        if modifiers.intersects(Modifiers::OUT | Modifiers::PAYLOAD) {
            let is_precise = argument.is_precise || modifiers.contains(Modifiers::PRECISE);
            let argument = if argument.is_immutable() { argument.shared_as(Sharing::Local) } else { argument };
            self.bind_local(param, Place { is_precise, ..argument });
        } else {
            self.initialize(param, argument.shared_as(Sharing::Constant));
        }
    }

    pub fn run_body(&mut self, id: FunctionId) {
        let body = self.program[id].body.expect("only a function with a body is lowered");
        self.statement(body);
        let end = self.program[body].span.end;
        self.ir.span = Span::new(end.saturating_sub(1), end);
        if self.ir.cursor.is_reachable {
            self.return_from_call(None);
        }
    }

    pub fn return_from_call(&mut self, value: Option<Place>) {
        let Activation { function, result, .. } = self.frame.call;
        let declared = &self.program[function.expect("`return` is only in functions")];
        let is_precise = declared.result_modifiers.contains(Modifiers::PRECISE);
        let mut returned = None;
        match (value.filter(|_| declared.result != TypeId::VOID), result) {
            (Some(value), Some(result)) => self.copy(Place { is_precise, ..result }, value),
            (Some(value), None) => {
                let value = self.load(value);
                returned = Some(if is_precise { self.ir.make_precise(value) } else { value });
            }
            (None, _) => {}
        }
        let ty = self.ir.module.result_type(self.ir.cursor.func);
        let returned = (ty != Type::VOID).then(|| match returned {
            Some(value) => self.ir.retype_handle(value, ty),
            None => self.ir.module.undef(ty),
        });
        self.ir.b().ret(returned);
        self.ir.cursor.is_reachable = false;
    }
}
