//! Functions that involve other threads: barriers, and operations across a wave or a quad.

use dxil::intrinsics::Intrinsic as Ir;
use dxil::ops::Op;
use hlsl_sema::intrinsics::Intrinsic as Hlsl;
use hlsl_sema::types::Scalar;
use ir::{Type, Value};

use super::Arguments;
use crate::emit::Values;
use crate::generator::Generator;
use crate::packing::Packing;
use crate::place::Location;

/// The bits of a barrier's mode.
const SYNC_GROUP: u32 = 1;
const DEVICE_MEMORY: u32 = 2;
const GROUP_MEMORY: u32 = 8;

/// An operation that takes a value, the function's other arguments, and then a number that says what to do.
fn numbered_operation(intrinsic: Hlsl) -> Option<(Op, u8)> {
    Some(match intrinsic {
        Hlsl::WaveActiveProduct => (Op::WaveActiveOp, 1),
        Hlsl::WaveActiveBitAnd => (Op::WaveActiveBit, 0),
        Hlsl::WaveActiveBitOr => (Op::WaveActiveBit, 1),
        Hlsl::WaveActiveBitXor => (Op::WaveActiveBit, 2),
        Hlsl::WavePrefixSum => (Op::WavePrefixOp, 0),
        Hlsl::WavePrefixProduct => (Op::WavePrefixOp, 1),
        Hlsl::WaveMultiPrefixSum => (Op::WaveMultiPrefixOp, 0),
        Hlsl::WaveMultiPrefixBitAnd => (Op::WaveMultiPrefixOp, 1),
        Hlsl::WaveMultiPrefixBitOr => (Op::WaveMultiPrefixOp, 2),
        Hlsl::WaveMultiPrefixBitXor => (Op::WaveMultiPrefixOp, 3),
        Hlsl::WaveMultiPrefixProduct => (Op::WaveMultiPrefixOp, 4),
        Hlsl::QuadReadAcrossX => (Op::QuadOp, 0),
        Hlsl::QuadReadAcrossY => (Op::QuadOp, 1),
        Hlsl::QuadReadAcrossDiagonal => (Op::QuadOp, 2),
        _ => return None,
    })
}

impl Generator<'_> {
    pub(super) fn threads(&mut self, intrinsic: Hlsl, args: &Arguments) -> Option<Value> {
        if let Some((op, number)) = numbered_operation(intrinsic) {
            let mut operands = self.with_mask(args);
            operands.push(self.byte(number));
            if op.info().class.param_index("unsigned").is_some() {
                operands.push(self.byte(self.overload(args).is_unsigned().into()));
            }
            return Some(self.map_lanes(args[0], &mut |this, lane| {
                operands[0] = lane;
                this.apply(Ir::Op(op), &operands)
            }));
        }
        Some(match intrinsic {
            Hlsl::GroupMemoryBarrierWithGroupSync => {
                self.intrinsic(Ir::GroupMemoryBarrierWithGroupSync, Type::VOID, &[])
            }
            Hlsl::GroupMemoryBarrier => self.barrier(GROUP_MEMORY),
            Hlsl::DeviceMemoryBarrier => self.barrier(DEVICE_MEMORY),
            Hlsl::DeviceMemoryBarrierWithGroupSync => self.barrier(DEVICE_MEMORY | SYNC_GROUP),
            Hlsl::AllMemoryBarrier => self.barrier(DEVICE_MEMORY | GROUP_MEMORY),
            Hlsl::AllMemoryBarrierWithGroupSync => self.barrier(DEVICE_MEMORY | GROUP_MEMORY | SYNC_GROUP),
            Hlsl::Barrier => {
                let is_by_type = self.types.numeric(args.types[0]).is_some();
                self.op(
                    if is_by_type { Op::BarrierByMemoryType } else { Op::BarrierByMemoryHandle },
                    Type::VOID,
                    &args.values,
                )
            }
            Hlsl::WaveActiveBallot => {
                let ty = self.value_type(args.result);
                self.intrinsic(Ir::WaveBallot, ty, &args.values)
            }
            Hlsl::WaveMultiPrefixCountBits => {
                let operands = self.with_mask(args);
                self.op(Op::WaveMultiPrefixBitCount, Type::VOID, &operands)
            }
            Hlsl::WaveMatch => self.wave_match(args[0]),
            Hlsl::QuadAny | Hlsl::QuadAll => self.quad_vote(args[0], intrinsic == Hlsl::QuadAll),
            Hlsl::GetRenderTargetSamplePosition => {
                let position = self.op(Op::RenderTargetGetSamplePosition, Type::VOID, &args.values);
                self.fields_as_vector(position, 2)
            }
            Hlsl::DispatchMesh => {
                let payload = match args.records[0].at {
                    Location::Memory(pointer, _) => pointer,
                    _ => self.in_memory(args.records[0]),
                };
                if let Some(sender) = self.frame.call.function {
                    let largest = &mut self.mesh_payload_sizes[sender.index()];
                    *largest = self.layouts.size(args.records[0].ty, Packing::Natural).max(*largest);
                }
                let call = self.op(Op::DispatchMesh, Type::VOID, &[args[0], args[1], args[2], payload]);
                self.state_pointee(call, ir::AttrSlot::Param(3), args.records[0].ty)
            }
            Hlsl::SourceMark => self.nothing(),
            _ => return None,
        })
    }

    /// The first argument, and then the words of the second if there is one.
    fn with_mask(&mut self, args: &Arguments) -> Values {
        let mut operands = args.values.get(1).map_or_else(Values::new, |&mask| self.lanes(mask));
        operands.insert(0, args[0]);
        operands
    }

    fn barrier(&mut self, mode: u32) -> Value {
        let mode = self.int(mode);
        self.op(Op::Barrier, Type::VOID, &[mode])
    }

    /// Lanes match if all their elements do.
    fn wave_match(&mut self, value: Value) -> Value {
        let mut all = None;
        for element in self.lanes(value) {
            let words = self.op(Op::WaveMatch, self.module.type_of(element), &[element]);
            let mask = self.fields_as_vector(words, 4);
            all = Some(all.map_or(mask, |all| self.b().and(all, mask)));
        }
        all.expect("a value has an element")
    }

    /// Before shader model 6.7 the votes are fetched from the other three lanes.
    fn quad_vote(&mut self, condition: Value, needs_all: bool) -> Value {
        if self.options.profile.model.at_least(6, 7) {
            let operation = self.byte(needs_all.into());
            return self.op(Op::QuadVote, Type::I1, &[condition, operation]);
        }
        let own = self.cast(condition, Scalar::Bool, Scalar::UInt);
        let votes = (0..3).fold(own, |votes, direction| {
            let direction = self.byte(direction);
            let other = self.op(Op::QuadOp, Type::I32, &[own, direction]);
            if needs_all { self.b().and(votes, other) } else { self.b().or(votes, other) }
        });
        self.cast(votes, Scalar::UInt, Scalar::Bool)
    }
}
