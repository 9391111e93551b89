//! The `Interlocked` functions and methods.

use dxil::ops::Op;
use dxil::target::GROUP_SHARED_SPACE;
use ir::{RmwOp, Type, Value};

use super::Arguments;
use crate::emit::Values;
use crate::generator::Generator;
use crate::packing::Packing;
use crate::place::{Location, Place, Selection};
use crate::types::{memory_scalar, scalar_type};

#[derive(Clone, Copy)]
pub enum Atomic {
    /// `Min` and `Max` stand for their unsigned forms too.
    Update(RmwOp),
    CompareExchange,
}

/// In the order of DXIL's numbers.
const UPDATES: [RmwOp; 9] =
    [RmwOp::Add, RmwOp::And, RmwOp::Or, RmwOp::Xor, RmwOp::Min, RmwOp::Max, RmwOp::UMin, RmwOp::UMax, RmwOp::Xchg];

/// The operation of a function or a method. They share their names, up to a suffix for the type.
pub fn named(name: &str) -> Option<Atomic> {
    const STEMS: [(&str, Atomic); 8] = [
        ("Add", Atomic::Update(RmwOp::Add)),
        ("And", Atomic::Update(RmwOp::And)),
        ("Or", Atomic::Update(RmwOp::Or)),
        ("Xor", Atomic::Update(RmwOp::Xor)),
        ("Min", Atomic::Update(RmwOp::Min)),
        ("Max", Atomic::Update(RmwOp::Max)),
        ("Exchange", Atomic::Update(RmwOp::Xchg)),
        ("Compare", Atomic::CompareExchange),
    ];
    let rest = name.strip_prefix("Interlocked")?;
    STEMS.iter().find(|(stem, _)| rest.starts_with(stem)).map(|&(_, atomic)| atomic)
}

impl Generator<'_> {
    /// `operands` are the last values of `args`.
    pub(super) fn atomic(&mut self, atomic: Atomic, place: Place, operands: &[Value], args: &Arguments) {
        let scalar = memory_scalar(self.numeric(place.ty).scalar);
        let given = self.numeric(args.types[args.types.len() - 1]).scalar;
        let atomic = match atomic {
            Atomic::Update(RmwOp::Min) if !scalar.is_signed() => Atomic::Update(RmwOp::UMin),
            Atomic::Update(RmwOp::Max) if !scalar.is_signed() => Atomic::Update(RmwOp::UMax),
            other => other,
        };
        let word = if scalar.bits() == 64 { Type::I64 } else { Type::I32 };
        let mut values = Values::new();
        for &value in operands {
            let value = self.cast(value, given, scalar);
            values.push(self.bitcast(value, word));
        }
        let original = match (place.at, place.selection) {
            (_, Some(Selection::Bits { .. })) => None,
            (Location::Memory(pointer, _), _) if self.module.address_space_of(pointer) == GROUP_SHARED_SPACE => {
                let pointer = self.element_pointers(pointer, self.in_memory_order(self.elements_of(place)))[0];
                Some(self.atomic_in_memory(atomic, pointer, &values))
            }
            _ => self.atomic_address(place).map(|mut operands| {
                operands.extend(values);
                let Atomic::Update(update) = atomic else { return self.op(Op::AtomicCompareExchange, word, &operands) };
                operands.insert(1, self.int(UPDATES.iter().position(|&known| known == update).unwrap_or(0) as u32));
                self.op(Op::AtomicBinOp, word, &operands)
            }),
        };
        let Some(original) = original else {
            let message = "an atomic operation needs a whole scalar in groupshared memory or in a UAV";
            return self.error("atomic-target", message.into());
        };
        if let Some(&(_, ty)) = args.outputs.first() {
            let original = self.bitcast(original, scalar_type(scalar));
            let original = self.cast(original, scalar, self.numeric(ty).scalar);
            self.write_outputs(args, &[original]);
        }
    }

    fn atomic_in_memory(&mut self, atomic: Atomic, pointer: Value, values: &[Value]) -> Value {
        let b = &mut self.b();
        match atomic {
            Atomic::Update(op) => b.atomic_rmw(op, pointer, values[0]),
            Atomic::CompareExchange => {
                let outcome = b.cmpxchg(pointer, values[0], values[1]);
                b.extract_value(outcome, &[0])
            }
        }
    }

    /// The handle and the three coordinates of a scalar in a resource.
    fn atomic_address(&mut self, place: Place) -> Option<Values> {
        let elements = self.elements_of(place);
        match place.at {
            Location::Buffer(address) => {
                let grid = self.layouts.grid(self.numeric(elements.whole), Packing::Natural);
                let address = self.move_address(address, grid, elements);
                let offset = address.offset.plus(grid.offset(elements.numbers.elements().next()?.into()));
                let [handle, first, second] = self.raw_operands(address.base, offset)?;
                Some(Values::from_slice(&[handle, first, second, self.module.undef(Type::I32)]))
            }
            Location::Texel(texel) if self.layouts.leaves(texel.object.element).scalars == 1 => {
                let mut operands = self.padded_lanes(texel.coordinates, 3);
                operands.insert(0, texel.handle);
                Some(operands)
            }
            _ => None,
        }
    }
}
