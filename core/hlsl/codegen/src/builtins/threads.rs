//! Functions that involve other threads: barriers, and operations across a wave or a quad.

use dxil::ops::Op;
use hlsl_interface::packing::Packing;
use hlsl_sema::types::Scalar;
use ir::{Type, Value};

use super::BuiltinArguments;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::Location;

impl Generator<'_> {
    pub(super) fn cross_lane(&mut self, op: Op, number: u8, args: &BuiltinArguments) -> Value {
        let mut operands = self.ir.with_mask(args);
        operands.push(self.ir.byte(number));
        let takes_signedness = operands.len() < op.info().class.params.len();
        if takes_signedness {
            operands.push(self.ir.byte(self.overload(args).is_unsigned().into()));
        }
        self.ir.map_lanes(args[0], &mut |emitter, lane| {
            operands[0] = lane;
            emitter.op(op, emitter.module.type_of(lane), &operands)
        })
    }

    /// `Barrier`, on kinds of memory, on one resource or on records.
    pub(super) fn barrier_with_flags(&mut self, args: &BuiltinArguments) -> Value {
        let op = match self.types.object(args.types[0]) {
            None => Op::BarrierByMemoryType,
            Some(object) if object.kind.is_node() => Op::BarrierByNodeRecordHandle,
            Some(_) => Op::BarrierByMemoryHandle,
        };
        self.ir.op(op, Type::VOID, &args.values)
    }

    pub(super) fn dispatch_mesh(&mut self, args: &BuiltinArguments) -> Value {
        let payload = match args.records[0].at {
            Location::Memory(pointer, _) => pointer,
            _ => self.in_memory(args.records[0]),
        };
        if let Some(sender) = self.frame.call.function {
            let largest = &mut self.functions.mesh_payload_sizes[sender.index()];
            *largest = self.layouts.size(args.records[0].ty, Packing::Natural).max(*largest);
        }
        let call = self.ir.op(Op::DispatchMesh, Type::VOID, &[args[0], args[1], args[2], payload]);
        self.state_pointee(call, ir::AttrSlot::Param(3), args.records[0].ty)
    }

    /// Before shader model 6.7 the votes are fetched from the other three lanes.
    pub(super) fn quad_vote(&mut self, condition: Value, needs_all: bool) -> Value {
        if self.options.interface.profile.model.at_least(6, 7) {
            let operation = self.ir.byte(needs_all.into());
            return self.ir.op(Op::QuadVote, Type::I1, &[condition, operation]);
        }
        let own = self.ir.cast(condition, Scalar::Bool, Scalar::UInt);
        let votes = (0..3).fold(own, |votes, direction| {
            let direction = self.ir.byte(direction);
            let other = self.ir.op(Op::QuadOp, Type::I32, &[own, direction]);
            if needs_all { self.ir.b().and(votes, other) } else { self.ir.b().or(votes, other) }
        });
        self.ir.cast(votes, Scalar::UInt, Scalar::Bool)
    }
}

impl Emitter {
    /// The first argument, and then the words of the second if there is one.
    pub(super) fn with_mask(&mut self, args: &BuiltinArguments) -> Values {
        let mut operands = args.values.get(1).map_or_else(Values::new, |&mask| self.lanes(mask));
        operands.insert(0, args[0]);
        operands
    }

    pub(super) fn barrier(&mut self, mode: u32) -> Value {
        let mode = self.int(mode);
        self.op(Op::Barrier, Type::VOID, &[mode])
    }

    /// Lanes match if all their elements do.
    pub(super) fn wave_match(&mut self, value: Value) -> Value {
        let mut all = None;
        for element in self.lanes(value) {
            let words = self.op(Op::WaveMatch, self.module.type_of(element), &[element]);
            let mask = self.fields_as_vector(words, 4);
            all = Some(all.map_or(mask, |all| self.b().and(all, mask)));
        }
        all.expect("a value has an element")
    }
}
