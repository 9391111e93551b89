//! The RDAT part, from a library's functions and resources.

use dxil::flags::ShaderFlags as Flag;
use dxil::ops::{Op, OpCall};
use dxil::resource::Resource;
use dxil::target::{GROUP_SHARED_SPACE, ShaderStage, ShaderStages, Version};
use ir::{Func, Global, Linkage, Module, Type, Value};
use rustc_hash::FxHashSet;
use shader::{Entry, RequiredFlags, Resources, Shader};

use super::{lane_range, resources_in_order};
use crate::parts::program::ProgramVersion;
use crate::parts::rdat::{self, RuntimeData};

/// Operations that a linker can rewrite for any shader model.
const TRANSLATABLE: [Op; 7] = [
    Op::RawBufferLoad,
    Op::RawBufferStore,
    Op::CreateHandleForLib,
    Op::AnnotateHandle,
    Op::CreateHandleFromBinding,
    Op::QuadVote,
    Op::BarrierByMemoryType,
];

/// The minor shader model that any one of some flags needs. Validators before 1.8 know only the first row.
const MODEL_OF_FLAGS: [(u32, &[Flag]); 6] = [
    (1, &[Flag::VIEW_ID, Flag::BARYCENTRICS]),
    (4, &[Flag::SHADING_RATE]),
    (5, &[Flag::RAYTRACING_TIER_1_1, Flag::SAMPLER_FEEDBACK]),
    (
        6,
        &[
            Flag::ATOMIC64_ON_TYPED_RESOURCE,
            Flag::ATOMIC64_ON_GROUP_SHARED,
            Flag::ATOMIC64_ON_HEAP_RESOURCE,
            Flag::RESOURCE_HEAP_INDEXING,
            Flag::SAMPLER_HEAP_INDEXING,
        ],
    ),
    (7, &[Flag::ADVANCED_TEXTURE_OPS, Flag::WRITEABLE_MSAA_TEXTURES]),
    (8, &[Flag::SAMPLE_CMP_GRADIENT_OR_BIAS, Flag::EXTENDED_COMMAND_INFO]),
];

/// What a function asks of the shader that it ends up in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Needs {
    flags: Flag,
    stages: ShaderStages,
    minor_model: u32,
}

pub(super) fn runtime_data<'a>(module: &'a Module, shader: &'a Shader) -> RuntimeData<'a> {
    let entries = &shader.entries;
    let resources = Resources::of(shader);
    let mut data = RuntimeData { subobjects: shader.subobjects.clone(), ..RuntimeData::default() };
    let mut records: Vec<rdat::Function> = (0..module.global_ids()).map(|_| Default::default()).collect();
    for ((_, resource), number) in resources_in_order(shader).zip(0..) {
        data.resources.push(resource_record(resource));
        for user in resource.symbol.map_or(Vec::new(), |symbol| using_functions(module, symbol)) {
            records[user.index()].resources.push(number);
        }
    }
    for import in module.functions().filter(|&func| is_import(module, func)) {
        data.imports.push(module.name(import));
        using_functions(module, import).iter().for_each(|user| records[user.index()].imports.push(module.name(import)));
    }

    let needs = needs_of_functions(module, shader, &resources);
    let mut shared_bytes = None;
    let mut entry_of = vec![None; module.global_ids()];
    entries.iter().rev().for_each(|entry| entry_of[entry.function.index()] = Some(entry));
    for func in module.defined_functions() {
        let entry = entry_of[func.index()];
        let name = module.name(func);
        let stage = entry.map_or(ShaderStage::Library, |entry| entry.stage);
        let needs = needs[func.index()].in_role(entry, shader.settings.container_version());
        let ray_entry = entry.filter(|entry| entry.stage.is_ray_tracing());
        data.functions.push(rdat::Function {
            name,
            unmangled_name: name.strip_prefix("\u{1}?").and_then(|rest| rest.split('@').next()).unwrap_or(name),
            payload_size: ray_entry.map_or(0, Entry::payload_size),
            attribute_size: ray_entry.map_or(0, Entry::attribute_size),
            features: needs.flags.features(),
            stages: needs.stages.bits(),
            target: ProgramVersion::new(stage, Version::new(6, needs.minor_model)),
            wave_size: entry
                .and_then(|entry| entry.wave_size)
                .map_or([0; 2], |size| lane_range(size).map(|lanes| lanes as u8)),
            node: entry.and_then(|entry| {
                Some(rdat::NodeShader {
                    node: entry.node.as_deref()?,
                    threads: entry.threads,
                    group_shared_bytes: shared_bytes.get_or_insert_with(|| group_shared_bytes(module))[func.index()],
                })
            }),
            ..std::mem::take(&mut records[func.index()])
        });
    }
    data
}

/// By global id, the size of the `groupshared` variables that a function or its callees use.
fn group_shared_bytes(module: &Module) -> Vec<u32> {
    let mut totals = vec![0u32; module.global_ids()];
    for variable in module.variables().filter(|&variable| module.address_space_of(variable) == GROUP_SHARED_SPACE) {
        let size = module.size_of(module.value_type(variable)) as u32;
        let mut pending = using_functions(module, variable);
        let mut seen = FxHashSet::default();
        while let Some(func) = pending.pop() {
            if seen.insert(func) {
                totals[func.index()] = totals[func.index()].saturating_add(size);
                pending.extend(using_functions(module, func));
            }
        }
    }
    totals
}

fn resource_record(Resource { id, name, binding, properties, atomic64, .. }: &Resource) -> rdat::Resource<'_> {
    let flags = [
        (properties.globally_coherent, 1),
        (properties.has_counter, 2),
        (properties.rasterizer_ordered, 4),
        (*atomic64, 16),
    ];
    rdat::Resource {
        name,
        class: properties.class.code(),
        kind: properties.kind.code(),
        id: *id,
        space: binding.space,
        first: binding.lower_bound,
        // Without a register, the sum wraps around.
        last: if binding.is_unbounded() {
            u32::MAX
        } else {
            binding.lower_bound.wrapping_add(binding.size).wrapping_sub(1)
        },
        flags: flags.iter().filter(|flag| flag.0 && properties.is_uav()).map(|flag| flag.1).sum(),
    }
}

fn is_import(module: &Module, func: Func) -> bool {
    let is_builtin = Op::is_function(module, func) || module.name(func).starts_with("llvm.");
    module.is_declaration(func)
        && module.props(func).linkage == Linkage::External
        && !is_builtin
        && module.has_uses(func)
}

/// Each function whose own code uses a global, once.
fn using_functions(module: &Module, global: Global) -> Vec<Func> {
    let addresses =
        module.expressions_on(global).iter().map(|&expression| Value::Const(expression)).chain([global.into()]);
    let mut users: Vec<Func> =
        addresses.flat_map(|value| module.users(value)).map(|user| module.function_of(user)).collect();
    users.sort_unstable();
    users.dedup();
    users
}

/// By global id. From validator 1.8, a function needs all that its callees do.
fn needs_of_functions(module: &Module, shader: &Shader, resources: &Resources) -> Vec<Needs> {
    let mut needs =
        vec![Needs { flags: Flag::empty(), stages: ShaderStages::all(), minor_model: 0 }; module.global_ids()];
    for (func, flags) in RequiredFlags::of(shader, resources).own {
        needs[func.index()].flags = flags;
        for call in module.function_insts(func).filter_map(|inst| OpCall::of(module, inst)) {
            needs[func.index()].add(Needs::of_operation(module, call, shader.settings.container_version()));
        }
    }
    let mut changed =
        if shader.settings.container_version().at_least(1, 8) { module.defined_functions() } else { Vec::new() };
    while let Some(callee) = changed.pop() {
        for caller in using_functions(module, callee) {
            let before = needs[caller.index()];
            let inherited = needs[callee.index()];
            needs[caller.index()].add(inherited);
            changed.extend((needs[caller.index()] != before).then_some(caller));
        }
    }
    needs
}

impl Needs {
    fn add(&mut self, other: Needs) {
        self.flags |= other.flags;
        self.stages &= other.stages;
        self.minor_model = self.minor_model.max(other.minor_model);
    }

    fn of_operation(module: &Module, call: OpCall, validator: Version) -> Needs {
        let info = call.op.info();
        let mut stages = info.all_stages();
        if info.flags.contains(Flag::USES_DERIVATIVES) && !validator.at_least(1, 8) {
            stages -= ShaderStages::THREAD_GROUPS;
        } else if call.is_group_barrier(module) && validator.at_least(1, 5) {
            stages &= ShaderStages::THREAD_GROUPS | ShaderStages::LIBRARY;
        }
        let minor_model = match call.op {
            Op::AtomicBinOp | Op::AtomicCompareExchange if module.type_of(call.inst) == Type::I64 => 6,
            Op::AnnotateHandle | Op::CreateHandleFromBinding if validator == Version::new(1, 6) => 6,
            Op::BarrierByMemoryType if !has_barrier_mode(module, call) => 8,
            op if TRANSLATABLE.contains(&op) => 0,
            _ => info.since().minor,
        };
        Needs { flags: Flag::empty(), stages, minor_model }
    }

    /// Adds what follows from the flags, and from being an entry or not.
    fn in_role(mut self, entry: Option<&Entry>, validator: Version) -> Needs {
        let is_modern = validator.at_least(1, 8);
        let newest_stage = [(8, ShaderStage::Node), (5, ShaderStage::Amplification)]
            .into_iter()
            .find(|row| validator.at_least(1, row.0));
        self.stages &= match entry {
            Some(entry) => entry.stage.into(),
            None => ShaderStages::from_bits_retain(
                (2 << newest_stage.map_or(ShaderStage::Callable, |row| row.1).kind()) - 1,
            ),
        };
        let known = MODEL_OF_FLAGS.iter().take(if is_modern { MODEL_OF_FLAGS.len() } else { 1 });
        let mut minors: Vec<u32> =
            known.filter(|row| row.1.iter().any(|&flag| self.flags.contains(flag))).map(|row| row.0).collect();
        minors.extend(self.flags.contains(Flag::LOW_PRECISION_PRESENT | Flag::NATIVE_LOW_PRECISION).then_some(2));
        if let Some(entry) = entry.filter(|_| is_modern) {
            minors.push(entry.stage.first_model().minor);
            minors.extend(entry.wave_size.map(|size| if size.max == 0 { 6 } else { 8 }));
            if self.flags.contains(Flag::USES_DERIVATIVES) && entry.stage.has_thread_groups() {
                self.flags.set(Flag::DERIVATIVES_IN_MESH_AND_AMP, entry.stage.is_mesh_pipeline());
                minors.push(6);
            }
        }
        self.minor_model = minors.into_iter().fold(self.minor_model, u32::max);
        self
    }
}

/// Whether the older `barrier` operation can say what a `barrierByMemoryType` does.
fn has_barrier_mode(module: &Module, call: OpCall) -> bool {
    const UAV: u64 = 1;
    const GROUP_SHARED: u64 = 2;
    const ALL_MEMORY: u64 = 15;
    const GROUP_SCOPE: u64 = 2;
    const DEVICE_SCOPE: u64 = 4;
    let (Some(memory), Some(semantics)) = (call.const_arg(module, 0), call.const_arg(module, 1)) else { return false };
    let memory = if memory == ALL_MEMORY { UAV | GROUP_SHARED } else { memory };
    let fences = memory & GROUP_SHARED != 0 || (memory & UAV != 0 && semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0);
    fences && memory & !(UAV | GROUP_SHARED) == 0
}
