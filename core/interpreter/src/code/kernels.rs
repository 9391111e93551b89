//! Chooses the kernels for an instruction: for every move, and for the common arithmetic on 32 bits.

use dxil::eval::Scalar;
use dxil::ops::Op;
use ir::{BinaryOp, CastOp, FloatPredicate, Inst, IntPredicate, Module, Type, Value, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::{self, Kernel, Operation};
use crate::machine::Call;
use crate::program::{Program, Register};

const SIGN: u32 = 1 << 31;

pub struct Emitter<'a> {
    module: &'a Module,
    program: &'a Program,
    pub kernels: Vec<Kernel>,
    pub kernel_insts: Vec<Inst>,
    pub constant_rows: FxHashMap<u32, u32>,
    pub rows: u32,
    inst: Inst,
    /// Rows for what lasts only as long as one instruction, and how many of them it has taken.
    temporaries: Vec<u32>,
    taken: usize,
    /// The rows of registers that cannot hold a denormal.
    flushed: FxHashSet<u32>,
}

impl<'a> Emitter<'a> {
    pub fn new(module: &'a Module, program: &'a Program) -> Emitter<'a> {
        Emitter {
            module,
            program,
            kernels: Vec::new(),
            kernel_insts: Vec::new(),
            constant_rows: FxHashMap::default(),
            rows: program.rows,
            inst: Inst::from_index(0),
            temporaries: Vec::new(),
            taken: 0,
            flushed: FxHashSet::default(),
        }
    }

    /// Starts an instruction, and gives the index of its first kernel.
    pub fn begin(&mut self, inst: Inst) -> usize {
        self.inst = inst;
        self.taken = 0;
        self.kernels.len()
    }

    /// False, with nothing emitted, if the instruction has no kernels.
    pub fn instruction(&mut self, inst: Inst, view: View<'_>) -> bool {
        let module = self.module;
        let result = self.program.register(inst);
        let operands = module.operands(inst);
        let [a, b, c] =
            [0, 1, 2].map(|at| operands.get(at).map_or(Register::default(), |&it| self.program.register(it)));
        let ty = operands.first().map_or(Scalar::I32, |&first| self.program.scalar(module.type_of(first)));
        let to = self.program.scalar(module.type_of(inst));
        match view {
            View::Fence => {}
            View::Freeze(_) | View::Cast { op: CastOp::AddrSpaceCast, .. } => self.copy(result, a),
            View::Cast { op: CastOp::Bitcast, .. } if a.len == result.len => self.copy(result, a),
            View::Cast { op: CastOp::ZExt, .. } => self.copy(result, a),
            View::Select { .. } => (0..result.len).for_each(|index| {
                let condition = self.row(a, index);
                self.select(result.part(index, 1), condition, scalar(b, index), scalar(c, index));
            }),
            View::ExtractElement { index, .. } => match module.int_value(index) {
                Some(index) => self.copy(result, element(a, index)),
                None => (0..a.len).for_each(|index| {
                    let is_chosen = self.equals(b, index);
                    self.select(
                        result,
                        is_chosen,
                        scalar(a, index),
                        if index == 0 { Register::default() } else { result },
                    );
                }),
            },
            View::InsertElement { index: chosen, .. } => (0..result.len).for_each(|index| {
                if let Some(chosen) = module.int_value(chosen) {
                    return self
                        .copy(result.part(index, 1), if chosen == u64::from(index) { b } else { scalar(a, index) });
                }
                let is_chosen = self.equals(c, index);
                self.select(result.part(index, 1), is_chosen, b, scalar(a, index));
            }),
            View::ShuffleVector { mask, .. } => (0..result.len).for_each(|index| {
                let source = match module.mask_lane(mask, index) {
                    Some(lane) if lane < a.len => scalar(a, lane),
                    Some(lane) => scalar(b, lane - a.len),
                    None => Register::default(),
                };
                self.copy(result.part(index, 1), source);
            }),
            View::ExtractValue { aggregate, indices } => {
                self.copy(result, a.part(self.first_scalar(aggregate, indices), result.len))
            }
            View::InsertValue { aggregate, indices, .. } => {
                self.copy(result, a);
                self.copy(result.part(self.first_scalar(aggregate, indices), b.len), b);
            }
            _ if ty.width() > 32 || to.width() > 32 => return false,
            View::FNeg(_) if ty == Scalar::F32 => self.with_constant(Operation::Xor, result, a, SIGN),
            View::Cast { op: CastOp::Trunc, .. } => self.with_constant(Operation::And, result, a, to.all_ones() as u32),
            _ => {
                let Some((operation, is_swapped)) = operation_of(view, ty, to) else { return false };
                let sources = if is_swapped { [b, a] } else { [a, b] };
                self.each(operation, result, &sources[..operands.len()], ty.is_float());
            }
        }
        true
    }

    /// The same for a call.
    pub fn call(&mut self, call: &Call) -> bool {
        use Operation::*;
        let Some(op) = call.op else { return false };
        let result = call.result;
        let ty = call.operand_type(0);
        let count = op.info().class.params.len();
        let operands: Vec<Register> = (0..count).map(|index| call.operand(index)).collect();
        if result.wide || (0..count).any(|index| call.operand_type(index) != ty) {
            return false;
        }
        match (op, ty) {
            (Op::FAbs, Scalar::F32) => self.with_constant(And, result, operands[0], !SIGN),
            (Op::FMad, Scalar::F32) | (Op::IMad | Op::UMad, Scalar::I32) => (0..result.len).for_each(|index| {
                let (multiply, add) = if ty.is_float() { (FMul, FAdd) } else { (Mul, Add) };
                let [a, b, c] = [0, 1, 2].map(|at| self.operand(operands[at], index, ty.is_float()));
                let product = self.temporary(multiply, &[a, b]);
                self.emit(add, result.row(index), &[product, c]);
            }),
            (Op::Dot2 | Op::Dot3 | Op::Dot4, Scalar::F32) if result.len == 1 => {
                for index in 0..count / 2 {
                    let factors = [index, count / 2 + index].map(|at| self.operand(operands[at], 0, true));
                    if index == 0 {
                        self.emit(FMul, result.start, &factors);
                    } else {
                        let product = self.temporary(FMul, &factors);
                        self.emit(FAdd, result.start, &[result.start, product]);
                    }
                }
            }
            _ => {
                let Some(operation) = operation_of_op(op, ty) else { return false };
                self.each(operation, result, &operands, ty.is_float());
            }
        }
        true
    }

    pub fn copy(&mut self, to: Register, from: Register) {
        for index in 0..to.len {
            for word in 0..=u32::from(to.wide) {
                let source = self.word(from, index, word);
                self.emit(Operation::Copy, to.row(index) + word, &[source]);
            }
        }
    }

    /// A copy of a register in new rows.
    pub fn save(&mut self, register: Register) -> Register {
        let saved = Register { start: self.rows, ..register };
        self.rows = saved.row(saved.len);
        self.copy(saved, register);
        saved
    }

    /// The row with the low 32 bits of a scalar.
    pub fn row(&mut self, register: Register, index: u32) -> u32 {
        self.word(register, index, 0)
    }

    fn word(&mut self, register: Register, index: u32, word: u32) -> u32 {
        match scalar(register, index) {
            Register { len: 0, .. } => self.constant(0),
            Register { varying: false, start, .. } => {
                self.constant((self.program.constants[start as usize] >> (32 * word)) as u32)
            }
            Register { wide: false, .. } if word == 1 => self.constant(0),
            Register { start, .. } => start + word,
        }
    }

    fn constant(&mut self, bits: u32) -> u32 {
        *self.constant_rows.entry(bits).or_insert_with(|| {
            if kernel::flush(bits) == bits {
                self.flushed.insert(self.rows);
            }
            self.rows += 1;
            self.rows - 1
        })
    }

    fn operand(&mut self, register: Register, index: u32, is_float: bool) -> u32 {
        let row = self.row(register, index);
        if is_float && !self.flushed.contains(&row) { self.temporary(Operation::Flush, &[row]) } else { row }
    }

    fn each(&mut self, operation: Operation, result: Register, operands: &[Register], are_floats: bool) {
        for index in 0..result.len {
            let rows: Vec<u32> = operands.iter().map(|&operand| self.operand(operand, index, are_floats)).collect();
            self.emit(operation, result.row(index), &rows);
        }
    }

    fn with_constant(&mut self, operation: Operation, result: Register, operand: Register, bits: u32) {
        for index in 0..result.len {
            let rows = [self.row(operand, index), self.constant(bits)];
            self.emit(operation, result.row(index), &rows);
        }
    }

    fn equals(&mut self, register: Register, number: u32) -> u32 {
        let rows = [self.row(register, 0), self.constant(number)];
        self.temporary(Operation::Eq, &rows)
    }

    fn select(&mut self, result: Register, condition: u32, if_true: Register, if_false: Register) {
        for word in 0..=u32::from(result.wide) {
            let rows = [condition, self.word(if_true, 0, word), self.word(if_false, 0, word)];
            self.emit(Operation::Select, result.start + word, &rows);
        }
    }

    fn temporary(&mut self, operation: Operation, operands: &[u32]) -> u32 {
        if self.taken == self.temporaries.len() {
            self.temporaries.push(self.rows);
            self.rows += 1;
        }
        let row = self.temporaries[self.taken];
        self.taken += 1;
        self.emit(operation, row, operands);
        row
    }

    fn emit(&mut self, operation: Operation, result: u32, operands: &[u32]) {
        if operation.is_float_arithmetic() && result < self.program.rows {
            self.flushed.insert(result);
        }
        let operands = [0, 1, 2].map(|index| operands[index.min(operands.len() - 1)]);
        self.kernels.push(Kernel { operation, result, operands });
        self.kernel_insts.push(self.inst);
    }

    /// How many scalars of an aggregate come before a member.
    fn first_scalar(&self, aggregate: Value, path: &[u32]) -> u32 {
        let count = |ty: Type| self.program.leaves(ty).len() as u32;
        let mut ty = self.module.type_of(aggregate);
        let mut first = 0;
        for &index in path {
            let member = self.module.member_type(ty, index).unwrap_or(ty);
            let earlier_fields = self.module.fields(ty).iter().take(index as usize).map(|&field| count(field));
            first += if self.module.is_struct(ty) { earlier_fields.sum() } else { index * count(member) };
            ty = member;
        }
        first
    }
}

/// One scalar of a register. A scalar stands for each element of a vector.
fn scalar(register: Register, index: u32) -> Register {
    register.len.checked_sub(1).map_or(register, |last| register.part(index.min(last), 1))
}

/// One element of a vector, or nothing past its end.
fn element(vector: Register, index: u64) -> Register {
    if index < vector.len.into() { vector.part(index as u32, 1) } else { Register::default() }
}

/// The kernel for an instruction on at most 32 bits, and whether it takes the operands in reverse.
pub(super) fn operation_of(view: View<'_>, from: Scalar, to: Scalar) -> Option<(Operation, bool)> {
    use Operation::*;
    let operation = match (view, from) {
        (View::Binary { op, .. }, _) => match (op, from) {
            (BinaryOp::And, _) => And,
            (BinaryOp::Or, _) => Or,
            (BinaryOp::Xor, _) => Xor,
            (BinaryOp::Add, Scalar::I32) => Add,
            (BinaryOp::Sub, Scalar::I32) => Sub,
            (BinaryOp::Mul, Scalar::I32) => Mul,
            (BinaryOp::UDiv, Scalar::I32) => UDiv,
            (BinaryOp::URem, Scalar::I32) => URem,
            (BinaryOp::Shl, Scalar::I32) => Shl,
            (BinaryOp::LShr, Scalar::I32) => LShr,
            (BinaryOp::AShr, Scalar::I32) => AShr,
            (BinaryOp::FAdd, Scalar::F32) => FAdd,
            (BinaryOp::FSub, Scalar::F32) => FSub,
            (BinaryOp::FMul, Scalar::F32) => FMul,
            (BinaryOp::FDiv, Scalar::F32) => FDiv,
            _ => return None,
        },
        (View::ICmp { predicate, .. }, _) => {
            use IntPredicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
            let operation = match predicate {
                IntPredicate::Eq => Eq,
                IntPredicate::Ne => Ne,
                Ult | Ugt => ULt,
                Ule | Uge => ULe,
                _ if from != Scalar::I32 => return None,
                Slt | Sgt => SLt,
                Sle | Sge => SLe,
            };
            return Some((operation, matches!(predicate, Ugt | Uge | Sgt | Sge)));
        }
        (View::FCmp { predicate, .. }, Scalar::F32) => match predicate {
            FloatPredicate::Oeq => FEq,
            FloatPredicate::Olt => FLt,
            FloatPredicate::Ole => FLe,
            FloatPredicate::Ogt => return Some((FLt, true)),
            FloatPredicate::Oge => return Some((FLe, true)),
            other => FCmp(other as u8),
        },
        (View::Cast { op, .. }, _) => match (op, from, to) {
            (CastOp::SiToFp, Scalar::I32, Scalar::F32) => SiToFp,
            (CastOp::UiToFp, _, Scalar::F32) => UiToFp,
            (CastOp::FpToSi, Scalar::F32, Scalar::I32) => FpToSi,
            (CastOp::FpToUi, Scalar::F32, Scalar::I32) => FpToUi,
            _ => return None,
        },
        _ => return None,
    };
    Some((operation, false))
}

pub(super) fn operation_of_op(op: Op, ty: Scalar) -> Option<Operation> {
    use Operation::*;
    Some(match (op, ty) {
        (Op::IMin, Scalar::I32) => SMin,
        (Op::IMax, Scalar::I32) => SMax,
        (Op::UMin, Scalar::I32) => UMin,
        (Op::UMax, Scalar::I32) => UMax,
        _ if ty != Scalar::F32 => return None,
        (Op::FMin, _) => FMin,
        (Op::FMax, _) => FMax,
        (Op::Saturate, _) => Saturate,
        (Op::Sqrt, _) => Sqrt,
        (Op::Rsqrt, _) => Rsqrt,
        (Op::Round_ne, _) => Round,
        (Op::Round_ni, _) => Floor,
        (Op::Round_pi, _) => Ceil,
        (Op::Frc, _) => Frac,
        (Op::Sin, _) => Sin,
        (Op::Cos, _) => Cos,
        (Op::Exp, _) => Exp2,
        (Op::Log, _) => Log2,
        _ => return None,
    })
}
