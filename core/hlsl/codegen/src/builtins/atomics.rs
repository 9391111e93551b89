//! The `Interlocked` functions and methods.

use dxil::node::RECORD_SPACE;
use dxil::ops::Op;
use dxil::target::GROUP_SHARED_SPACE;
use hlsl_interface::packing::Packing;
use hlsl_sema::hir::ExprId;
use hlsl_sema::intrinsics::lowering::AtomicOp;
use hlsl_sema::types::TypeId;
use ir::{RmwOp, Type, Value};

use super::BuiltinArguments;
use crate::emit::{Emitter, Values};
use crate::generator::Generator;
use crate::place::{Location, Place, Selection};
use crate::types::{memory_scalar, scalar_type};

/// The instruction for memory and DXIL's number for resources. A compare-exchange has neither.
fn read_modify_write(atomic: AtomicOp, is_signed: bool) -> Option<(RmwOp, u32)> {
    Some(match atomic {
        AtomicOp::Add => (RmwOp::Add, 0),
        AtomicOp::And => (RmwOp::And, 1),
        AtomicOp::Or => (RmwOp::Or, 2),
        AtomicOp::Xor => (RmwOp::Xor, 3),
        AtomicOp::Min if is_signed => (RmwOp::Min, 4),
        AtomicOp::Max if is_signed => (RmwOp::Max, 5),
        AtomicOp::Min => (RmwOp::UMin, 6),
        AtomicOp::Max => (RmwOp::UMax, 7),
        AtomicOp::Exchange => (RmwOp::Xchg, 8),
        AtomicOp::CompareExchange => return None,
    })
}

impl Generator<'_> {
    pub(super) fn atomic_function(&mut self, atomic: AtomicOp, exprs: &[ExprId]) -> Value {
        let place = self.place(exprs[0]);
        let args = self.arguments(&exprs[1..], TypeId::VOID);
        self.atomic(atomic, place, &args.values, &args);
        self.ir.void_value()
    }

    /// `operands` are the last values of `args`.
    pub(super) fn atomic(&mut self, atomic: AtomicOp, place: Place, operands: &[Value], args: &BuiltinArguments) {
        let scalar = memory_scalar(self.numeric(place.ty).scalar);
        let given = self.numeric(args.types[args.types.len() - 1]).scalar;
        let update = read_modify_write(atomic, scalar.is_signed());
        let word = if scalar.bits() == 64 { Type::I64 } else { Type::I32 };
        let mut values = Values::new();
        for &value in operands {
            let value = self.ir.cast(value, given, scalar);
            values.push(self.ir.bitcast(value, word));
        }
        let original = match (place.at, place.selection) {
            (_, Some(Selection::Bits { .. })) => None,
            (Location::Memory(pointer, _), _)
                if matches!(self.ir.module.address_space_of(pointer), GROUP_SHARED_SPACE | RECORD_SPACE) =>
            {
                let pointer = self.element_pointers(pointer, self.in_memory_order(self.elements_of(place)))[0];
                Some(self.ir.atomic_in_memory(update.map(|(op, _)| op), pointer, &values))
            }
            _ => self.atomic_address(place).map(|mut operands| {
                operands.extend(values);
                let Some((_, number)) = update else { return self.ir.op(Op::AtomicCompareExchange, word, &operands) };
                operands.insert(1, self.ir.int(number));
                self.ir.op(Op::AtomicBinOp, word, &operands)
            }),
        };
        let Some(original) = original else {
            let message = "an atomic operation needs a whole scalar in groupshared memory, in a UAV or in a record";
            return self.error("atomic-target", message.into());
        };
        if let Some(&(_, ty)) = args.outputs.first() {
            let original = self.ir.bitcast(original, scalar_type(scalar));
            let original = self.ir.cast(original, scalar, self.numeric(ty).scalar);
            self.write_outputs(args, &[original]);
        }
    }

    /// The handle and the three coordinates of a scalar in a resource.
    fn atomic_address(&mut self, place: Place) -> Option<Values> {
        let elements = self.elements_of(place);
        match place.at {
            Location::Buffer(address) => {
                let grid = self.layouts.grid(self.numeric(elements.whole), Packing::Natural);
                let address = self.ir.move_address(address, grid, elements);
                let offset = address.offset.plus(grid.offset(elements.numbers.elements().next()?.into()));
                let [handle, first, second] = self.ir.raw_operands(address.base, offset)?;
                Some(Values::from_slice(&[handle, first, second, self.ir.module.undef(Type::I32)]))
            }
            Location::Texel(texel) if self.layouts.leaves(texel.object.element).scalars == 1 => {
                let mut operands = self.ir.padded_lanes(texel.coordinates, 3);
                operands.insert(0, texel.handle);
                Some(operands)
            }
            _ => None,
        }
    }
}

impl Emitter {
    fn atomic_in_memory(&mut self, update: Option<RmwOp>, pointer: Value, values: &[Value]) -> Value {
        let b = &mut self.b();
        match update {
            Some(op) => b.atomic_rmw(op, pointer, values[0]),
            None => {
                let outcome = b.cmpxchg(pointer, values[0], values[1]);
                b.extract_value(outcome, &[0])
            }
        }
    }
}
