//! Static and groupshared variables, and the constructors that run before a shader's own code.

use diagnostics::Span;

use hlsl_sema::hir::{Global, GlobalId, Modifiers, Storage};

use hlsl_sema::types::{Scalar, TypeId};
use ir::{Func, GlobalProps, Linkage, Type, UnnamedAddr, Value};
use rustc_hash::FxHashMap;

use crate::generator::Generator;
use crate::place::{Location, Offset, Place, Sharing};
use crate::types::scalar_type;

pub const GROUP_SHARED_SPACE: u32 = 3;

#[derive(Default)]
pub struct Statics {
    places: FxHashMap<GlobalId, Place>,
    /// For each static local, whether its initialiser has run.
    guards: FxHashMap<GlobalId, Place>,
    pub bindings_constructor: Option<Func>,
    constructor: Option<Func>,
}

impl Generator<'_> {
    pub fn global(&mut self, id: GlobalId) -> Place {
        if let Some(&place) = self.statics.places.get(&id) {
            return place;
        }
        let declared = &self.program[id];
        let place = match declared.storage {
            Storage::Resource => Place::new(declared.ty, Location::Binding(id, Offset::default())),
            Storage::Buffer(buffer) => self.buffer_member(buffer, id),
            Storage::GroupShared => {
                let ty = self.memory_type(declared.ty);
                let undef = self.module.undef(ty);
                self.variable(&self.qualified_name(id), declared.ty, GROUP_SHARED_SPACE, undef, declared.span)
            }
            Storage::Static | Storage::StaticLocal => self.static_variable(id),
        };
        let place = Place { is_precise: declared.modifiers.contains(Modifiers::PRECISE), ..place };
        self.statics.places.insert(id, place);
        place
    }

    fn static_variable(&mut self, id: GlobalId) -> Place {
        let declared = &self.program[id];
        let is_constant = declared.modifiers.contains(Modifiers::CONST);
        let mut scalars = declared.value.iter().flatten().copied().cycle();
        let mut next = |this: &mut Self, scalar: Scalar| match scalars.next() {
            Some(value) => this.constant(value, scalar_type(scalar)),
            None => this.module.zero(scalar_type(scalar)),
        };
        if is_constant && declared.value.is_some() && self.types.numeric(declared.ty).is_some() {
            return Place::value(declared.ty, self.gather(declared.ty, &mut next));
        }
        let name = self.qualified_name(id);
        match declared.value.as_ref().and_then(|_| self.constant_aggregate(declared.ty, &mut next)) {
            Some(contents) if is_constant => self.constant_variable(&name, declared.ty, contents, declared.span),
            Some(contents) => self.variable(&name, declared.ty, 0, contents, declared.span),
            None => {
                let contents = self.initial_contents(declared.ty);
                let place = self.variable(&name, declared.ty, 0, contents, declared.span);
                if is_constant && declared.storage == Storage::Static {
                    place.shared_as(Sharing::Constant)
                } else {
                    place
                }
            }
        }
    }

    /// What a static holds until something is stored in it. A handle has no zero.
    fn initial_contents(&mut self, ty: TypeId) -> Value {
        let lowered = self.memory_type(ty);
        if self.module.target_parts(lowered).is_some() {
            return self.module.poison(lowered);
        }
        if self.layouts.leaves(ty).objects == 0 || !self.is_aggregate(ty) || !self.may_expand(ty) {
            return self.module.zero(lowered);
        }
        let members: Vec<Value> = match self.array_parts(ty) {
            Some((element, length)) => vec![self.initial_contents(element); length as usize],
            None => self.layouts.record(ty).slots.iter().map(|slot| self.initial_contents(slot.ty)).collect(),
        };
        self.module.const_aggregate(lowered, &members)
    }

    fn variable(&mut self, name: &str, ty: TypeId, space: u32, contents: Value, span: Span) -> Place {
        let lowered = self.memory_type(ty);
        let variable = self.module.add_variable(name, lowered, space, span);
        let align = self.module.align_of(lowered);
        self.module.set_props(variable, GlobalProps { linkage: Linkage::Internal, align, ..GlobalProps::default() });
        self.module.set_initializer(variable, Some(contents));
        Place::new(ty, Location::Memory(variable.into(), Sharing::Global))
    }

    pub fn constant_variable(&mut self, name: &str, ty: TypeId, contents: Value, span: Span) -> Place {
        let variable = self.constant_global(name, Linkage::Internal, contents, span);
        Place::new(ty, Location::Memory(variable, Sharing::Constant))
    }

    pub fn constant_global(&mut self, name: &str, linkage: Linkage, contents: Value, span: Span) -> Value {
        let ty = self.module.type_of(contents);
        let variable = self.module.add_variable(name, ty, 0, span);
        let (unnamed_addr, align) = (Some(UnnamedAddr::Global), self.module.align_of(ty));
        self.module.set_props(
            variable,
            GlobalProps { linkage, unnamed_addr, align, constant: true, ..GlobalProps::default() },
        );
        self.module.set_initializer(variable, Some(contents));
        variable.into()
    }

    /// Runs the initialiser of a static local, unless it has run.
    pub fn initialize_once(&mut self, id: GlobalId) {
        let guard = self.statics.guards.get(&id).copied().unwrap_or_else(|| {
            let (name, zero) = (self.qualified_name(id) + ".guard", self.int(0));
            let guard = self.variable(&name, TypeId::BOOL, 0, zero, self.program[id].span);
            self.statics.guards.insert(id, guard);
            guard
        });
        let (has_run, [init, end]) = (self.load(guard), ["init", "init.end"].map(|name| self.block(name)));
        self.branch(has_run, end, init);
        self.begin(init);
        self.run_initializer(id);
        let yes = self.module.const_bool(true);
        self.store(guard, yes);
        self.begin(end);
    }

    fn run_initializer(&mut self, id: GlobalId) {
        let place = self.global(id);
        match self.program[id].init {
            Some(init) => {
                let value = self.operand(init);
                self.copy(place, value);
            }
            None => self.allocate_ray_queries(place),
        }
    }

    fn needs_constructor(&self, global: &Global) -> bool {
        let is_computed = global.init.is_some() && global.value.is_none() && global.ty != TypeId::STRING;
        (global.storage == Storage::Static && is_computed)
            || (matches!(global.storage, Storage::Static | Storage::StaticLocal)
                && global.init.is_none()
                && self.layouts.leaves(global.ty).has_ray_queries)
    }

    /// Makes the handles of the constant buffers, and then initialises the statics in the order of their declaration.
    pub fn call_constructors(&mut self) {
        self.create_buffer_handles();
        if self.statics.constructor.is_some()
            || self.program.globals.iter().any(|global| self.needs_constructor(global))
        {
            self.statics.constructor = self.call_constructor(self.statics.constructor, "_init_statics");
        }
    }

    /// A function that stays a function needs handles of its own, since none can be kept in memory.
    pub fn create_own_handles(&mut self) {
        self.create_buffer_handles();
        for (global, id) in self.program.globals.iter().zip(0..) {
            if global.modifiers.contains(Modifiers::CONST)
                && self.needs_constructor(global)
                && self.types.contains_object(global.ty)
            {
                self.run_initializer(GlobalId(id));
            }
        }
    }

    /// The variable of a static that is in use, if the constructor gives it its first value.
    pub fn computed_static(&self, id: GlobalId) -> Option<ir::Global> {
        match self.statics.places.get(&id)?.at {
            Location::Memory(pointer, _) if self.needs_constructor(&self.program[id]) => pointer.as_global(),
            _ => None,
        }
    }

    fn create_buffer_handles(&mut self) {
        if !self.program.buffers.is_empty() {
            self.statics.bindings_constructor =
                self.call_constructor(self.statics.bindings_constructor, "_init_buffers");
        }
    }

    fn call_constructor(&mut self, known: Option<Func>, name: &str) -> Option<Func> {
        let func = known.unwrap_or_else(|| {
            let ty = self.module.function_type(Type::VOID, &[]);
            let func = self.module.add_function(name, ty, self.span);
            self.make_internal(func, "alwaysinline");
            func
        });
        self.b().call(func, &[]);
        Some(func)
    }

    pub fn define_static_constructor(&mut self) {
        let Some(constructor) = self.statics.constructor else { return };
        self.define(constructor, |this| {
            for (global, id) in this.program.globals.iter().zip(0..) {
                if this.needs_constructor(global) {
                    this.span = global.span;
                    this.run_initializer(GlobalId(id));
                }
            }
            this.b().ret(None);
        });
    }
}
