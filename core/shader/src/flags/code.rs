//! The shader flags that instructions need.

use dxil::flags::ShaderFlags as Flag;
use dxil::intrinsics::Intrinsic;
use dxil::ops::{Op, OpCall};
use dxil::resource::Properties;
use dxil::target::{GROUP_SHARED_SPACE, Version};
use ir::{BinaryOp, CastOp, Func, Inst, Module, Opcode, Type, TypeData, Value};

use crate::{Resources, Settings, Shader};

pub(super) struct Scanner<'a> {
    module: &'a Module,
    settings: &'a Settings,
    resources: &'a Resources,
    /// What a value of each type needs.
    type_flags: Vec<Flag>,
}

impl<'a> Scanner<'a> {
    pub fn new(shader: &'a Shader, resources: &'a Resources) -> Scanner<'a> {
        let Shader { module, settings, .. } = shader;
        // The validator does not look into vectors. Before they are split, they count as their elements will.
        let seen = |ty| if shader.is_translated { ty } else { module.scalar_type(ty) };
        let type_flags =
            (0..module.type_ids()).map(|index| type_flags(module[seen(Type::from_index(index))])).collect();
        Scanner { module, settings, resources, type_flags }
    }

    /// The flags of a function's code. `found` is told of the first instruction that needs each.
    pub fn scan(&self, func: Func, found: &mut dyn FnMut(Flag, Inst)) -> Flag {
        let mut all = Flag::empty();
        for inst in self.module.function_insts(func) {
            let flags = match self.module.opcode(inst) {
                Opcode::ExtractElement | Opcode::InsertElement => continue,
                Opcode::Call(_) => self.call_flags(inst, &mut all),
                opcode => self.instruction_flags(inst, opcode),
            };
            if !all.contains(flags) {
                found(flags, inst);
                all |= flags;
            }
        }
        all
    }

    pub fn takes_derivatives(&self, inst: Inst) -> bool {
        OpCall::of(self.module, inst).is_some_and(|call| call.op.info().flags.contains(Flag::USES_DERIVATIVES))
    }

    #[inline]
    fn value_flags(&self, inst: Inst, operands: &[Value]) -> Flag {
        let own = self.type_flags[self.module.type_of(inst).index()];
        operands.iter().fold(own, |flags, &operand| flags | self.type_flags[self.module.type_of(operand).index()])
    }

    fn instruction_flags(&self, inst: Inst, opcode: Opcode) -> Flag {
        let flags = self.value_flags(inst, self.module.operands(inst));
        match opcode {
            Opcode::Binary(BinaryOp::FDiv)
            | Opcode::Cast(CastOp::UiToFp | CastOp::SiToFp | CastOp::FpToUi | CastOp::FpToSi)
                if flags.contains(Flag::DOUBLES) =>
            {
                flags | Flag::DOUBLE_EXTENSIONS
            }
            Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } if flags.contains(Flag::INT64_OPS) => {
                flags | Flag::ATOMIC64_ON_GROUP_SHARED
            }
            _ => flags,
        }
    }

    fn call_flags(&self, inst: Inst, so_far: &mut Flag) -> Flag {
        let args = self.module.call_args(inst);
        if let Some(call) = OpCall::of(self.module, inst) {
            // The validator lets each of these samples overwrite what earlier ones found.
            if matches!(call.op, Op::Sample | Op::SampleBias | Op::SampleCmp | Op::SampleGrad) {
                *so_far -= Flag::SAMPLE_CMP_GRADIENT_OR_BIAS;
            }
            return self.value_flags(inst, args) | call.op.info().flags | self.operand_flags(call);
        }
        let of_handle = |handle, flags: fn(&Properties) -> Flag| {
            self.resources.properties(self.module, handle).as_ref().map_or(Flag::empty(), flags)
        };
        match Intrinsic::of(self.module, inst) {
            None | Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd | Intrinsic::InvariantStart) => Flag::empty(),
            Some(Intrinsic::MemCpy | Intrinsic::MemMove | Intrinsic::MemSet) => Flag::empty(),
            Some(Intrinsic::HandleFromBinding | Intrinsic::HandleFromImplicitBinding) => {
                of_handle(inst.into(), |bound| {
                    handle_flags(bound) | flag_if(bound.kind.is_raw_or_structured(), Flag::RAW_AND_STRUCTURED_BUFFERS)
                })
            }
            Some(Intrinsic::LoadTypedBuffer) => of_handle(args[0], typed_load_flags),
            Some(Intrinsic::WaveBallot) => Flag::WAVE_OPS,
            Some(_) => self.value_flags(inst, args),
        }
    }

    /// What depends on an operation's operands as well as on the operation.
    fn operand_flags(&self, call: OpCall) -> Flag {
        let module = self.module;
        let resource = || self.properties(call.arg(module, 0)?);
        let made = || self.properties(call.inst.into()).as_ref().map_or(Flag::empty(), handle_flags);
        let loaded = || match resource() {
            // Validator 1.0 takes every load from a UAV for one of several components.
            Some(properties) if properties.is_uav() && self.settings.validator == Version::new(1, 0) => {
                Flag::TYPED_UAV_LOAD_FORMATS
            }
            properties => properties.as_ref().map_or(Flag::empty(), typed_load_flags),
        };
        match call.op {
            Op::BufferLoad => loaded(),
            Op::TextureLoad => loaded() | self.offset_flags(call),
            Op::SampleLevel | Op::SampleCmpLevelZero => self.offset_flags(call),
            Op::Sample | Op::SampleBias | Op::SampleGrad | Op::SampleCmp | Op::SampleCmpBias | Op::SampleCmpGrad => {
                let clamp = call.arg(module, call.op.info().class.params.len() - 1);
                let is_clamped = |clamp| !module.is_undefined(clamp) && module.float_value(clamp) != Some(0.0);
                let needs_tiles = clamp.is_some_and(is_clamped) && self.settings.validator.at_least(1, 8);
                self.offset_flags(call) | flag_if(needs_tiles, Flag::TILED_RESOURCES)
            }
            Op::AtomicBinOp | Op::AtomicCompareExchange if module.type_of(call.inst) == Type::I64 => {
                let is_bound =
                    |handle| !self.resources.behind(module, handle).is_empty() && !self.is_in_library_array(handle);
                let is_bound = call.arg(module, 0).is_some_and(is_bound);
                flag_if(resource().is_some_and(|it| it.kind.is_typed()), Flag::ATOMIC64_ON_TYPED_RESOURCE)
                    | flag_if(!is_bound, Flag::ATOMIC64_ON_HEAP_RESOURCE)
            }
            Op::CreateHandleFromHeap if call.const_arg(module, 1) == Some(1) => Flag::SAMPLER_HEAP_INDEXING,
            Op::CreateHandleFromHeap => Flag::RESOURCE_HEAP_INDEXING | made(),
            Op::CreateHandle | Op::CreateHandleForLib | Op::AnnotateHandle => made(),
            Op::Barrier | Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle => {
                flag_if(call.is_group_barrier(module), Flag::REQUIRES_GROUP)
            }
            _ => Flag::empty(),
        }
    }

    fn properties(&self, handle: Value) -> Option<Properties> {
        let is_annotated = self.settings.target.dxil.at_least(1, 6);
        self.resources.properties(self.module, handle).filter(|_| is_annotated || !self.is_in_library_array(handle))
    }

    /// The validator cannot tell which of a library's resources is behind a handle that comes from an array.
    fn is_in_library_array(&self, handle: Value) -> bool {
        let is_array = |&index: &usize| self.resources.list[index].binding.size != 1;
        self.settings.target.is_library() && self.resources.behind(self.module, handle).iter().any(is_array)
    }

    fn offset_flags(&self, call: OpCall) -> Flag {
        let first = call.op.info().class.param_index("offset0").unwrap_or(0);
        let mut offsets = (first..first + 3).filter_map(|index| call.arg(self.module, index));
        flag_if(offsets.any(|offset| !offset.is_constant()), Flag::ADVANCED_TEXTURE_OPS)
    }
}

fn type_flags(ty: TypeData) -> Flag {
    match ty {
        TypeData::Float(64) => Flag::DOUBLES,
        TypeData::Int(64) => Flag::INT64_OPS,
        TypeData::Float(16) | TypeData::Int(16) => Flag::LOW_PRECISION_PRESENT,
        TypeData::Ptr { space: GROUP_SHARED_SPACE, .. } => Flag::REQUIRES_GROUP,
        _ => Flag::empty(),
    }
}

/// What any handle to a resource implies.
pub(super) fn handle_flags(properties: &Properties) -> Flag {
    let multisampled = flag_if(properties.kind.is_multisampled(), Flag::WRITEABLE_MSAA_TEXTURES);
    flag_if(properties.is_uav(), Flag::RES_MAY_NOT_ALIAS | multisampled)
}

fn typed_load_flags(properties: &Properties) -> Flag {
    let is_wide = properties.is_uav() && properties.kind.is_typed() && properties.components > 1;
    flag_if(is_wide, Flag::TYPED_UAV_LOAD_FORMATS)
}

fn flag_if(condition: bool, flag: Flag) -> Flag {
    if condition { flag } else { Flag::empty() }
}
