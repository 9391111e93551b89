//! Static and groupshared variables, and the constructors that run before a shader's own code.

use diagnostics::Span;
use dxil::target::GROUP_SHARED_SPACE;
use hlsl_interface::packing::Layouts;
use hlsl_sema::hir::{BufferId, GlobalId, Modifiers, Program, Storage};
use hlsl_sema::types::{Scalar, TypeId};
use ir::{Func, GlobalProps, Linkage, Type, UnnamedAddr, Value};
use rustc_hash::FxHashMap;

use crate::generator::Generator;
use crate::place::{Location, Offset, Place, Sharing};
use crate::types::scalar_type;

#[derive(Default)]
pub struct Statics {
    pub places: FxHashMap<GlobalId, Place>,
    /// The variable for the members of a buffer that have this `packoffset`.
    pub packoffset_variables: FxHashMap<(BufferId, u32), ir::Global>,
    /// For each static local, whether its initialiser has run.
    guards: FxHashMap<GlobalId, Place>,
    pub bindings_constructor: Option<Func>,
    constructor: Option<Func>,
    /// The statics to which the constructor gives their first values.
    computed: Vec<GlobalId>,
    /// Those of them that are `const` and hold handles.
    with_handles: Vec<GlobalId>,
}

impl Statics {
    pub fn new(program: &Program, layouts: &Layouts) -> Statics {
        let mut statics = Statics::default();
        for (global, id) in program.globals.iter().zip((0..).map(GlobalId)) {
            let is_computed = match (global.storage, global.init) {
                (Storage::Static, Some(_)) => global.value.is_none() && global.ty != TypeId::STRING,
                (Storage::Static | Storage::StaticLocal, None) => layouts.leaves(global.ty).has_ray_queries,
                _ => false,
            };
            if is_computed {
                statics.computed.push(id);
                let has_handles = global.modifiers.contains(Modifiers::CONST) && layouts.leaves(global.ty).objects > 0;
                statics.with_handles.extend(has_handles.then_some(id));
            }
        }
        statics
    }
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
                let undef = self.ir.module.undef(ty);
                self.variable(&self.interface.qualified_name(id), declared.ty, GROUP_SHARED_SPACE, undef, declared.span)
            }
            Storage::Static | Storage::StaticLocal => self.static_variable(id),
        };
        let place = Place { is_precise: declared.modifiers.contains(Modifiers::PRECISE), ..place };
        self.statics.places.insert(id, place);
        self.describe_global(id, place);
        place
    }

    fn static_variable(&mut self, id: GlobalId) -> Place {
        let declared = &self.program[id];
        let is_constant = declared.modifiers.contains(Modifiers::CONST);
        let mut scalars = declared.value.iter().flatten().copied().cycle();
        let mut next = |this: &mut Self, scalar: Scalar| match scalars.next() {
            Some(value) => this.ir.constant(value, scalar_type(scalar)),
            None => this.ir.module.zero(scalar_type(scalar)),
        };
        if is_constant && declared.value.is_some() && self.types.numeric(declared.ty).is_some() {
            return Place::value(declared.ty, self.gather(declared.ty, &mut next));
        }
        let name = self.interface.qualified_name(id);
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
        if self.ir.module.target_parts(lowered).is_some() {
            return self.ir.module.poison(lowered);
        }
        if self.layouts.leaves(ty).objects == 0 || !self.is_aggregate(ty) || !self.may_expand(ty) {
            return self.ir.module.zero(lowered);
        }
        let members: Vec<Value> = match self.layouts.array_parts(ty) {
            Some((element, length)) => vec![self.initial_contents(element); length as usize],
            None => self.layouts.record(ty).slots.iter().map(|slot| self.initial_contents(slot.ty)).collect(),
        };
        self.ir.module.const_aggregate(lowered, &members)
    }

    fn variable(&mut self, name: &str, ty: TypeId, space: u32, contents: Value, span: Span) -> Place {
        Place::new(ty, Location::Memory(self.add_variable(name, ty, space, contents, span), Sharing::Global))
    }

    pub fn add_variable(&mut self, name: &str, ty: TypeId, space: u32, contents: Value, span: Span) -> Value {
        let lowered = self.memory_type(ty);
        let variable = self.ir.module.add_variable(name, lowered, space, span);
        let align = self.ir.module.align_of(lowered);
        self.ir.module.set_props(variable, GlobalProps { linkage: Linkage::Internal, align, ..GlobalProps::default() });
        self.ir.module.set_initializer(variable, Some(contents));
        variable.into()
    }

    pub fn constant_variable(&mut self, name: &str, ty: TypeId, contents: Value, span: Span) -> Place {
        let variable = self.constant_global(name, Linkage::Internal, contents, span);
        Place::new(ty, Location::Memory(variable, Sharing::Constant))
    }

    pub fn constant_global(&mut self, name: &str, linkage: Linkage, contents: Value, span: Span) -> Value {
        let ty = self.ir.module.type_of(contents);
        let variable = self.ir.module.add_variable(name, ty, 0, span);
        let unnamed_addr = Some(UnnamedAddr::Global);
        let align = self.ir.module.align_of(ty);
        self.ir.module.set_props(
            variable,
            GlobalProps { linkage, unnamed_addr, align, constant: true, ..GlobalProps::default() },
        );
        self.ir.module.set_initializer(variable, Some(contents));
        variable.into()
    }

    /// Runs the initialiser of a static local, unless it has run.
    pub fn initialize_once(&mut self, id: GlobalId) {
        let guard = self.statics.guards.get(&id).copied().unwrap_or_else(|| {
            let name = self.interface.qualified_name(id) + ".guard";
            let zero = self.ir.int(0);
            let guard = self.variable(&name, TypeId::BOOL, 0, zero, self.program[id].span);
            self.statics.guards.insert(id, guard);
            guard
        });
        let has_run = self.load(guard);
        let [init, end] = ["init", "init.end"].map(|name| self.ir.block(name));
        self.ir.branch(has_run, end, init);
        self.ir.begin(init);
        self.run_initializer(id);
        let yes = self.ir.module.const_bool(true);
        self.store(guard, yes);
        self.ir.begin(end);
    }

    fn run_initializer(&mut self, id: GlobalId) {
        if !self.is_within_budget() {
            return;
        }
        let place = self.global(id);
        match self.program[id].init {
            Some(init) => {
                let value = self.operand(init);
                self.copy(place, value);
            }
            None => self.allocate_ray_queries(place),
        }
    }

    /// Makes the handles of the constant buffers, and then initialises the statics in the order of their declaration.
    pub fn call_constructors(&mut self) {
        self.create_buffer_handles();
        if !self.statics.computed.is_empty() {
            self.statics.constructor = self.call_constructor(self.statics.constructor, "_init_statics");
        }
    }

    /// A function that stays a function needs handles of its own, since none can be kept in memory.
    pub fn create_own_handles(&mut self) {
        self.create_buffer_handles();
        for id in self.statics.with_handles.clone() {
            self.run_initializer(id);
        }
    }

    /// The statics that are in use and get their first values from the constructor, with their variables.
    pub fn computed_statics(&self) -> Vec<(GlobalId, ir::Global)> {
        let with_variable = |&id: &GlobalId| match self.statics.places.get(&id)?.at {
            Location::Memory(pointer, _) => Some((id, pointer.as_global()?)),
            _ => None,
        };
        self.statics.computed.iter().filter_map(with_variable).collect()
    }

    fn create_buffer_handles(&mut self) {
        if !self.program.buffers.is_empty() {
            self.statics.bindings_constructor =
                self.call_constructor(self.statics.bindings_constructor, "_init_buffers");
        }
    }

    fn call_constructor(&mut self, known: Option<Func>, name: &str) -> Option<Func> {
        let func = known.unwrap_or_else(|| {
            let ty = self.ir.module.function_type(Type::VOID, &[]);
            let func = self.ir.module.add_function(name, ty, self.ir.span);
            self.make_internal(func, "alwaysinline");
            func
        });
        self.ir.b().call(func, &[]);
        Some(func)
    }

    pub fn define_static_constructor(&mut self) {
        let Some(constructor) = self.statics.constructor else { return };
        self.define(constructor, |this| {
            for id in this.statics.computed.clone() {
                this.ir.span = this.program[id].span;
                this.enter_initializer_scope(id);
                this.run_initializer(id);
            }
            this.ir.b().ret(None);
        });
    }
}
