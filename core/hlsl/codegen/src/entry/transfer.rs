//! Moves values between a shader and its signatures, one component at a time.

use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::Op;
use hlsl_interface::entry::{Route, Slot, footprint, instances};
use hlsl_sema::hir::ExprId;
use hlsl_sema::types::{Scalar, TypeId};
use ir::{Type, Value};

use crate::emit::Values;
use crate::generator::Generator;
use crate::place::{Location, Place};
use crate::types::{memory_scalar, scalar_type};

impl Generator<'_> {
    /// Visits each scalar, vector and matrix of a value with its slot, and its number among the instances of that.
    pub(super) fn for_each_instance(
        &mut self,
        place: Place,
        slots: &[Slot],
        visit: &mut dyn FnMut(&mut Self, Place, Slot, u32),
    ) {
        if slots.is_empty() {
            return;
        }
        let mut instances = instances(self.layouts, place.ty).into_iter();
        self.for_each_leaf(place, &mut |this, leaf| {
            let instance = instances.next().expect("both walks meet the same leaves");
            let slot = slots[instance.leaf as usize];
            this.ir.span = slot.span;
            visit(this, leaf, slot, instance.number);
        });
    }

    fn cell(&mut self, element: Value, row: u32, column: u32) -> Values {
        [element, self.ir.int(row), self.ir.byte(column as u8)].into_iter().collect()
    }

    /// Reads one instance of a leaf, with `load` unless it is a system value that has an operation of its own.
    pub(super) fn read_leaf(&mut self, ty: TypeId, slot: Slot, number: u32, load: Op) -> Value {
        let wanted = self.numeric(ty).scalar;
        let given = match slot.route {
            Route::Op(Some(Op::DomainLocation), _) => Scalar::Float,
            Route::Op(..) => Scalar::UInt,
            _ => memory_scalar(wanted),
        };
        self.ir.span = slot.span;
        let mut lanes = Values::new();
        for (row, column) in slot.footprint.cells() {
            let (op, args) = match slot.route {
                Route::Op(Some(op), count) if column < count => {
                    let selector = if op == Op::DomainLocation { Type::I8 } else { Type::I32 };
                    let component = self.ir.module.const_bits(selector, column.into());
                    (op, Values::from_elem(component, op.info().class.params.len()))
                }
                Route::Op(..) => {
                    lanes.push(self.ir.module.zero(scalar_type(given)));
                    continue;
                }
                Route::Element(id) | Route::Elements(id) => {
                    let id = self.ir.int(id);
                    let mut args = self.cell(id, number * slot.footprint.rows + row, column);
                    args.extend((load == Op::LoadInput).then(|| self.ir.module.undef(Type::I32)));
                    (load, args)
                }
            };
            lanes.push(call_op(&mut self.ir.b(), op, scalar_type(given), &args));
        }
        let value = self.ir.vector(&lanes);
        self.ir.cast(value, given, wanted)
    }

    /// Writes one instance of a leaf to its rows of an element.
    pub(super) fn write_leaf(&mut self, leaf: Place, element: Value, number: u32, store: Op) {
        let leaf = if matches!(leaf.at, Location::Value(_)) { leaf } else { self.as_stored(leaf) };
        let numeric = self.numeric(leaf.ty);
        let footprint = footprint(self.types, numeric);
        let value = self.load(leaf);
        let value = self.ir.cast(value, numeric.scalar, memory_scalar(numeric.scalar));
        for ((row, column), lane) in footprint.cells().zip(0..) {
            let mut args = self.cell(element, number * footprint.rows + row, column);
            args.push(self.ir.lane(value, lane));
            call_op(&mut self.ir.b(), store, Type::VOID, &args);
        }
    }

    /// `Append` with a vertex, or `RestartStrip` without.
    ///
    /// A stream is a pair of its number and the id of its first element. Both are constants once calls are inlined.
    pub fn stream_method(&mut self, stream: ExprId, vertex: Option<ExprId>) {
        let declared = self.types.object(self.program[stream].ty).expect("a stream is an object").element;
        let stream = self.value(stream);
        if let Some(vertex) = vertex {
            // The stream's own type says the orientation of its matrices.
            let given = self.place(vertex);
            let first = self.ir.lane(stream, 1);
            let vertex = if given.ty == declared { given } else { self.copy_as(given, declared) };
            let mut instances = instances(self.layouts, declared).into_iter();
            self.for_each_leaf(vertex, &mut |this, leaf| {
                let Some(instance) = instances.next() else { return };
                let offset = this.ir.int(instance.leaf);
                let element = this.ir.b().add(first, offset);
                this.write_leaf(leaf, element, instance.number, Op::StoreOutput);
            });
        }
        let number = self.ir.lane(stream, 0);
        let number = self.ir.b().resize_int(number, Type::I8, false);
        call_op(&mut self.ir.b(), if vertex.is_some() { Op::EmitStream } else { Op::CutStream }, Type::VOID, &[number]);
    }

    /// `EvaluateAttribute*` or `GetAttributeAtVertex`. Which input is meant is found after optimisation.
    pub fn evaluate_attribute(&mut self, op: Op, args: &[ExprId]) -> Value {
        let scalar = self.numeric(self.program[args[0]].ty).scalar;
        let input = self.value(args[0]);
        let mut operands = [
            self.ir.cast(input, scalar, memory_scalar(scalar)),
            self.ir.int(op.opcode()),
            self.ir.int(0),
            self.ir.int(0),
        ];
        if let Some(&position) = args.get(1) {
            let count = self.numeric(self.program[position].ty).shape.count();
            let value = self.value(position);
            (0..count).for_each(|lane| operands[2 + lane as usize] = self.ir.lane(value, lane));
        }
        let value = self.ir.intrinsic(Intrinsic::EvaluateAttribute, self.ir.module.type_of(operands[0]), &operands);
        self.ir.cast(value, memory_scalar(scalar), scalar)
    }
}
