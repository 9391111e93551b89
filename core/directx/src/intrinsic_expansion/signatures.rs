//! Clang reads an input and writes an output as a vector, and a `bool` as an `i1`. DXIL takes one column at a time, and
//! a `bool` as an `i32`.

use ir::{CastOp, IntPredicate, Type, Value};
use smallvec::SmallVec;

use super::Expansion;

const COLUMN: usize = 3;
const STORED_VALUE: usize = 5;

impl Expansion<'_, '_> {
    pub(super) fn load_input(&mut self) -> Option<Value> {
        let first = self.first_column(self.call.into())?;
        let scalar = self.b.scalar_type(self.ty);
        let mut columns = SmallVec::<[Value; 4]>::new();
        for lane in 0..self.len(self.call.into()) {
            let column = self.call_for_column(if scalar == Type::I1 { Type::I32 } else { scalar }, first, lane);
            columns.push(if scalar == Type::I1 { self.compare_with(IntPredicate::Ne, column, 0) } else { column });
        }
        Some(if self.b.is_vector(self.ty) { self.b.vector(&columns) } else { columns[0] })
    }

    pub(super) fn store_output(&mut self) -> Option<Value> {
        let value = self.args[STORED_VALUE];
        let first = self.first_column(value)?;
        let mut store = None;
        for lane in 0..self.len(value) {
            let column = self.lane(value, lane);
            self.args[STORED_VALUE] =
                if self.width(column) == 1 { self.b.cast(CastOp::ZExt, column, Type::I32) } else { column };
            store = Some(self.call_for_column(Type::VOID, first, lane));
        }
        store
    }

    /// None if DXIL takes `value` as it is.
    fn first_column(&self, value: Value) -> Option<u64> {
        let ty = self.b.type_of(value);
        self.b.int_value(self.args[COLUMN]).filter(|_| self.b.is_vector(ty) || ty == Type::I1)
    }

    fn call_for_column(&mut self, result: Type, first: u64, lane: u32) -> Value {
        self.args[COLUMN] = self.b.const_bits(Type::I8, first + u64::from(lane));
        self.declarations.call(self.b, self.intrinsic, result, &self.args)
    }
}
