//! The counts of instructions that reflection reports, under the names that `!dx.counters` gives them.

use std::ops::RangeInclusive;

use dxil::ops::Op;
use dxil::target::GROUP_SHARED_SPACE;
use ir::{BinaryOp, CastOp, Inst, Module, Opcode, Type, Value, View};

macro_rules! counters {
    ($($counter:ident $name:literal [$($first:ident $(..= $last:ident)?),*])*) => {
        #[derive(Clone, Copy)]
        enum Counter { $($counter),* }

        /// Each counter's name, and the runs of opcodes that it counts.
        static COUNTERS: &[(&str, &[RangeInclusive<u32>])] =
            &[$(($name, &[$(run(&[Op::$first $(, Op::$last)?])),*])),*];
    };
}

const fn run(ends: &[Op]) -> RangeInclusive<u32> {
    ends[0].opcode()..=ends[ends.len() - 1].opcode()
}

// DXC searches the list by name, so it is sorted.
counters! {
    LocalBytes "array_local_bytes" []
    LocalAccesses "array_local_ldst" []
    StaticBytes "array_static_bytes" []
    StaticAccesses "array_static_ldst" []
    SharedBytes "array_tgsm_bytes" []
    SharedAccesses "array_tgsm_ldst" []
    Atomics "atomic" [BufferUpdateCounter, AtomicBinOp, AtomicCompareExchange]
    _Barriers "barrier" [Barrier, BarrierByMemoryType..=BarrierByNodeRecordHandle]
    Branches "branches" []
    Floats "floats" [FAbs..=Round_z, FMax, FMin, Fma, Dot2..=Dot4, Dot2AddHalf]
    _Cuts "gs_cut" [CutStream, EmitThenCutStream]
    _Emits "gs_emit" [EmitStream, EmitThenCutStream]
    Instructions "insts" []
    Ints "ints" [IMax, IMin, IMul, IMad, Ibfe, Dot4AddI8Packed]
    _SignatureLoads "sig_ld" [LoadInput, LoadOutputControlPoint, LoadPatchConstant]
    _SignatureStores "sig_st" [StoreOutput, StorePatchConstant, StoreVertexOutput, StorePrimitiveOutput]
    _Biases "tex_bias" [SampleBias]
    _Comparisons "tex_cmp" [SampleCmp, SampleCmpLevelZero, TextureGatherCmp, SampleCmpLevel, SampleCmpGrad, SampleCmpBias]
    _Gradients "tex_grad" [SampleGrad]
    _Loads "tex_load" [TextureLoad, BufferLoad, RawBufferLoad]
    _Samples "tex_norm" [Sample, SampleLevel, TextureGather, TextureGatherRaw]
    _Stores "tex_store" [TextureStore, BufferStore, RawBufferStore, TextureStoreSample,
                         WriteSamplerFeedback..=WriteSamplerFeedbackGrad]
    Uints "uints" [Bfrev..=FirstbitSHi, UMax, UMin, UMul..=USubb, UMad, Msad, Ubfe, Bfi, Dot4AddU8Packed]
}

/// Each count that is not zero, of finished DXIL.
pub fn counters(module: &Module) -> Vec<(&'static str, u32)> {
    let mut counts = vec![0u32; COUNTERS.len()];
    let mut add = |counter: Counter, amount: u64| {
        let count = &mut counts[counter as usize];
        *count = count.saturating_add(amount.try_into().unwrap_or(u32::MAX));
    };
    for variable in module.variables() {
        if let Some((ty, bytes, _)) = array_at(module, variable.into()) {
            add(bytes, module.size_of(ty));
        }
    }
    let mut calls = vec![0u32; Op::OPCODES];
    for inst in module.functions().flat_map(|func| module.function_insts(func)) {
        add(Counter::Instructions, 1);
        if let Some(op) = Op::of(module, inst) {
            calls[op.opcode() as usize] += 1;
        } else if let Some(counter) = counter_of(module, inst) {
            add(counter, 1);
        } else if let Some((ty, bytes, _)) = array_at(module, inst.into()) {
            add(bytes, module.size_of(ty));
        }
    }
    let with_calls = COUNTERS.iter().zip(counts).map(|(&(name, runs), count)| {
        (name, count + runs.iter().cloned().flatten().map(|opcode| calls[opcode as usize]).sum::<u32>())
    });
    with_calls.filter(|&(_, count)| count > 0).collect()
}

fn counter_of(module: &Module, inst: Inst) -> Option<Counter> {
    use BinaryOp::*;
    Some(match module.opcode(inst) {
        Opcode::Binary(FAdd | FSub | FMul | FDiv | FRem) | Opcode::FCmp(_) => Counter::Floats,
        Opcode::Binary(Add | Sub | Mul | SDiv | SRem | AShr) | Opcode::ICmp(_) => Counter::Ints,
        Opcode::Binary(_) | Opcode::Cast(CastOp::ZExt) => Counter::Uints,
        Opcode::Cast(CastOp::Trunc | CastOp::SExt) => Counter::Ints,
        Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => return None,
        Opcode::Cast(_) => Counter::Floats,
        Opcode::AtomicRmw { .. } | Opcode::CmpXchg { .. } => Counter::Atomics,
        Opcode::Br if module.operands(inst).len() > 1 => Counter::Branches,
        Opcode::Load(_) | Opcode::Store(_) => {
            let (View::Load { pointer } | View::Store { pointer, .. }) = module.view(inst) else { return None };
            array_at(module, module.underlying_object(pointer))?.2
        }
        _ => return None,
    })
}

/// For a variable that is a writable array: its type, and the counters of its bytes and of its accesses.
fn array_at(module: &Module, variable: Value) -> Option<(Type, Counter, Counter)> {
    let found = match variable {
        Value::Inst(inst) => match module.opcode(inst) {
            Opcode::Alloca { allocated, .. } => (allocated, Counter::LocalBytes, Counter::LocalAccesses),
            _ => return None,
        },
        Value::Global(global) if module.address_space_of(global) == GROUP_SHARED_SPACE => {
            (module.value_type(global), Counter::SharedBytes, Counter::SharedAccesses)
        }
        Value::Global(global) if !module.props(global).constant && module.props(global).linkage.is_local() => {
            (module.value_type(global), Counter::StaticBytes, Counter::StaticAccesses)
        }
        _ => return None,
    };
    module.is_array(found.0).then_some(found)
}
