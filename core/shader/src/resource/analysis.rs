//! The resources of a module at any stage, and which of them is behind a handle.

use dxil::ops::{Op, OpCall};
use dxil::resource::{HandleType, Properties, Resource};
use ir::{Global, Inst, Module, Type, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::BindingCall;
use super::allocate::allocate;
use crate::Shader;

#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// By class, and then by id.
    pub list: Vec<Resource>,
    /// The calls that bind each, until they are lowered.
    calls: Vec<Vec<BindingCall>>,
    /// The place in `list` for each call that makes a handle to a bound resource.
    made_by: FxHashMap<Inst, usize>,
}

/// A call that steps a buffer's counter.
#[derive(Clone, Copy, Debug)]
pub struct CounterUpdate {
    pub inst: Inst,
    pub handle: Value,
    pub step: i64,
}

impl CounterUpdate {
    pub fn all(module: &Module) -> Vec<CounterUpdate> {
        let update = |call: OpCall| {
            let step = call.arg(module, 1).and_then(|step| module.signed_value(step)).unwrap_or(0);
            Some(CounterUpdate { inst: call.inst, handle: call.arg(module, 0)?, step })
        };
        OpCall::all(module, &[Op::BufferUpdateCounter]).into_iter().filter_map(update).collect()
    }
}

impl Resources {
    /// Until operations are lowered they are found from the calls that bind them, with the registers that implicit
    /// bindings would get. From then on they are [`Shader::resources`].
    pub fn of(shader: &Shader) -> Resources {
        let module = &shader.module;
        let mut calls = BindingCall::all(module);
        if calls.is_empty() {
            return Resources { list: shader.resources.clone(), ..Resources::default() }.with_lowered_handles(module);
        }
        allocate(&mut calls, &shader.reserved_registers);
        let mut resources = Resources::bound_by(module, &calls);
        resources.note_uses(module);
        resources.adopt_records(&shader.resources);
        resources
    }

    /// The calls that bind a resource, oldest first. There are none once operations are lowered.
    pub fn calls(&self, index: usize) -> &[BindingCall] {
        self.calls.get(index).map_or(&[], Vec::as_slice)
    }

    /// The place in `list` of the resource that a call makes a handle to.
    pub fn made_by(&self, call: Inst) -> Option<usize> {
        self.made_by.get(&call).copied()
    }

    /// The places in `list` of all that a handle may lead to. A handle from a descriptor heap leads to none.
    pub fn behind(&self, module: &Module, handle: Value) -> SmallVec<[usize; 2]> {
        handle_sources(module, handle).into_iter().filter_map(|call| self.made_by(call)).collect()
    }

    /// What a handle leads to, by its type, by its annotation or by its resource.
    pub fn properties(&self, module: &Module, handle: Value) -> Option<Properties> {
        if let Some(typed) = HandleType::of(module, module.type_of(handle)) {
            return Some(typed.properties);
        }
        match handle.as_inst().filter(|&inst| Op::of(module, inst) == Some(Op::AnnotateHandle)) {
            Some(annotation) => Properties::from_words(words(module, *module.call_args(annotation).get(2)?)),
            None => self.behind(module, handle).first().map(|&index| self.list[index].properties),
        }
    }

    fn bound_by(module: &Module, calls: &[BindingCall]) -> Resources {
        let mut names: FxHashMap<Value, String> = FxHashMap::default();
        names.reserve(calls.len());
        for call in calls {
            names.entry(call.name).or_insert_with(|| module.string_value(call.name).unwrap_or_default());
        }
        let key = |call: &BindingCall| {
            let properties = call.handle.properties;
            (properties.class, call.binding, properties, module.type_of(call.inst), &names[&call.name])
        };
        let mut sorted: Vec<_> = calls.iter().map(|call| (key(call), call)).collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        let mut resources = Resources::default();
        resources.list.reserve(names.len());
        resources.calls.reserve(names.len());
        resources.made_by.reserve(calls.len());
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            let ((class, binding, properties, _, name), call) = same[0];
            let previous = resources.list.last().filter(|previous| previous.properties.class == class);
            let id = previous.map_or(0, |previous| previous.id + 1);
            resources.made_by.extend(same.iter().map(|(_, call)| (call.inst, resources.list.len())));
            let span = call.span(module);
            resources.list.push(Resource {
                id,
                name: name.clone(),
                span,
                binding,
                properties,
                atomic64: false,
                symbol: None,
            });
            resources.calls.push(same.iter().map(|&(_, &call)| call).collect());
        }
        resources
    }

    /// Records what only the code tells: which buffers need a counter, and which meet 64-bit atomics.
    fn note_uses(&mut self, module: &Module) {
        for update in CounterUpdate::all(module).into_iter().filter(|update| update.step != 0) {
            for index in self.behind(module, update.handle) {
                self.list[index].properties.has_counter = true;
            }
        }
        let atomics = OpCall::all(module, &[Op::AtomicBinOp, Op::AtomicCompareExchange]);
        let wide = atomics.iter().filter(|call| module.type_of(call.inst) == Type::I64);
        for handle in wide.filter_map(|call| call.arg(module, 0)) {
            self.behind(module, handle).into_iter().for_each(|index| self.list[index].atomic64 = true);
        }
    }

    /// Takes ids and symbols from the records, if there are any, since handles may have been removed after they were made.
    fn adopt_records(&mut self, records: &[Resource]) {
        let by_binding: FxHashMap<_, _> =
            records.iter().map(|record| ((record.properties.class, record.binding, &*record.name), record)).collect();
        for resource in &mut self.list {
            if let Some(&record) = by_binding.get(&(resource.properties.class, resource.binding, &*resource.name)) {
                resource.id = record.id;
                resource.symbol = record.symbol;
            }
        }
    }

    fn with_lowered_handles(mut self, module: &Module) -> Resources {
        #[derive(PartialEq, Eq, Hash)]
        enum Key {
            Id(u32, u32),
            Range([u32; 4]),
            Symbol(Global),
        }
        if self.list.is_empty() {
            return self;
        }
        let mut places = FxHashMap::default();
        places.reserve(3 * self.list.len());
        for (index, resource) in self.list.iter().enumerate() {
            let class = resource.properties.class.code();
            let binding = resource.binding;
            let keys = [
                Key::Id(class, resource.id),
                Key::Range([binding.lower_bound, binding.upper_bound(), binding.space, class]),
            ];
            places.extend(keys.into_iter().chain(resource.symbol.map(Key::Symbol)).map(|key| (key, index)));
        }
        let key = |call: OpCall| match call.op {
            Op::CreateHandle => Some(Key::Id(call.const_arg(module, 0)? as u32, call.const_arg(module, 1)? as u32)),
            Op::CreateHandleFromBinding => Some(Key::Range(words(module, call.arg(module, 0)?))),
            _ => match module.definition(call.arg(module, 0)?)? {
                View::Load { pointer } => module.underlying_object(pointer).as_global().map(Key::Symbol),
                _ => None,
            },
        };
        let calls = OpCall::all(module, &[Op::CreateHandle, Op::CreateHandleFromBinding, Op::CreateHandleForLib]);
        self.made_by.reserve(calls.len());
        self.made_by.extend(calls.into_iter().filter_map(|call| Some((call.inst, *places.get(&key(call)?)?))));
        self
    }
}

/// The calls that may have made a handle, seen through phis, selects, annotations and variables.
pub fn handle_sources(module: &Module, handle: Value) -> SmallVec<[Inst; 2]> {
    let mut sources = SmallVec::new();
    let mut pending: SmallVec<[Value; 4]> = smallvec![handle];
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Value::Inst(inst) = value else { continue };
        match module.view(inst) {
            View::Call { .. } if Op::of(module, inst) != Some(Op::AnnotateHandle) => sources.push(inst),
            _ if !seen.insert(inst) => {}
            View::Call { args, .. } => pending.extend(args.get(1).copied()),
            View::Phi => pending.extend_from_slice(module.operands(inst)),
            View::Select { if_true, if_false, .. } => pending.extend([if_false, if_true]),
            View::Load { pointer } => {
                pending.extend(module.users(pointer).filter_map(|user| match module.view(user) {
                    View::Store { value, .. } => Some(value),
                    _ => None,
                }))
            }
            _ => {}
        }
    }
    sources.sort_unstable();
    sources.dedup();
    sources
}

/// The integers of a constant struct.
fn words<const N: usize>(module: &Module, constant: Value) -> [u32; N] {
    let fields = module.const_operands(constant);
    std::array::from_fn(|index| fields.get(index).and_then(|&field| module.int_value(field)).unwrap_or(0) as u32)
}
