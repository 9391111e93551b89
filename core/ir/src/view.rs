//! Instructions with their operands named, for matching.

use crate::*;

#[derive(Clone, Copy, Debug)]
pub enum View<'m> {
    Ret(Option<Value>),
    Jump(Block),
    Branch {
        condition: Value,
        if_true: Block,
        if_false: Block,
    },
    /// `cases` alternates constants and blocks.
    Switch {
        value: Value,
        default: Block,
        cases: &'m [Value],
    },
    Unreachable,
    FNeg(Value),
    Freeze(Value),
    Binary {
        op: BinaryOp,
        left: Value,
        right: Value,
    },
    Cast {
        op: CastOp,
        operand: Value,
    },
    ICmp {
        predicate: IntPredicate,
        left: Value,
        right: Value,
    },
    FCmp {
        predicate: FloatPredicate,
        left: Value,
        right: Value,
    },
    Select {
        condition: Value,
        if_true: Value,
        if_false: Value,
    },
    Phi,
    ExtractElement {
        vector: Value,
        index: Value,
    },
    InsertElement {
        vector: Value,
        element: Value,
        index: Value,
    },
    ShuffleVector {
        left: Value,
        right: Value,
        mask: Value,
    },
    ExtractValue {
        aggregate: Value,
        indices: &'m [u32],
    },
    InsertValue {
        aggregate: Value,
        element: Value,
        indices: &'m [u32],
    },
    Alloca {
        allocated: Type,
        count: Option<Value>,
    },
    Load {
        pointer: Value,
    },
    Store {
        value: Value,
        pointer: Value,
    },
    Gep {
        source: Type,
        pointer: Value,
        indices: &'m [Value],
    },
    AtomicRmw {
        op: RmwOp,
        pointer: Value,
        value: Value,
    },
    CmpXchg {
        pointer: Value,
        expected: Value,
        replacement: Value,
    },
    Fence,
    Call {
        callee: Func,
        args: &'m [Value],
    },
}

impl Module {
    #[inline]
    pub fn view(&self, inst: Inst) -> View<'_> {
        self.view_of(self.opcode(inst), self.operands(inst)).expect("the operands fit the opcode")
    }

    /// The view of an instruction or constant expression; none for any other value.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<View<'_>> {
        let (opcode, operands) = self.operation(value)?;
        self.view_of(opcode, operands)
    }

    /// Likewise its opcode and operands. Where only one opcode is of interest, this is quicker than a view.
    #[inline]
    pub fn operation(&self, value: Value) -> Option<(Opcode, &[Value])> {
        match value {
            Value::Inst(inst) => Some((self.opcode(inst), self.operands(inst))),
            Value::Const(constant) => match self[constant] {
                Constant::Expr { opcode, operands, .. } => Some((opcode, &self[operands])),
                _ => None,
            },
            _ => None,
        }
    }

    /// The pointer that `pointer` is computed from by `getelementptr` and pointer casts.
    pub fn underlying_object(&self, pointer: Value) -> Value {
        self.pointer_bases(pointer).last().unwrap_or(pointer)
    }

    /// Each pointer on the way there.
    pub(crate) fn pointer_bases(&self, mut pointer: Value) -> impl Iterator<Item = Value> {
        // Unreachable code may define a value from itself.
        (0..=self.inst_ids() + self.const_ids()).map_while(move |_| {
            let (opcode, operands) = self.operation(pointer)?;
            let is_step = matches!(opcode, Opcode::Gep { .. } | Opcode::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast));
            pointer = *operands.first().filter(|_| is_step)?;
            Some(pointer)
        })
    }

    /// None where the number or kind of the operands does not fit the opcode.
    #[inline]
    pub(crate) fn view_of<'m>(&'m self, opcode: Opcode, operands: &'m [Value]) -> Option<View<'m>> {
        Some(match (opcode, operands) {
            (Opcode::Ret, [] | [_]) => View::Ret(operands.first().copied()),
            (Opcode::Br, &[Value::Block(target)]) => View::Jump(target),
            (Opcode::Br, &[condition, Value::Block(if_true), Value::Block(if_false)]) => {
                View::Branch { condition, if_true, if_false }
            }
            (Opcode::Switch, &[value, Value::Block(default), ref cases @ ..]) => View::Switch { value, default, cases },
            (Opcode::Unreachable, []) => View::Unreachable,
            (Opcode::FNeg, &[operand]) => View::FNeg(operand),
            (Opcode::Freeze, &[operand]) => View::Freeze(operand),
            (Opcode::Binary(op), &[left, right]) => View::Binary { op, left, right },
            (Opcode::Cast(op), &[operand]) => View::Cast { op, operand },
            (Opcode::ICmp(predicate), &[left, right]) => View::ICmp { predicate, left, right },
            (Opcode::FCmp(predicate), &[left, right]) => View::FCmp { predicate, left, right },
            (Opcode::Select, &[condition, if_true, if_false]) => View::Select { condition, if_true, if_false },
            (Opcode::Phi, _) => View::Phi,
            (Opcode::ExtractElement, &[vector, index]) => View::ExtractElement { vector, index },
            (Opcode::InsertElement, &[vector, element, index]) => View::InsertElement { vector, element, index },
            (Opcode::ShuffleVector, &[left, right, mask]) => View::ShuffleVector { left, right, mask },
            (Opcode::ExtractValue(path), &[aggregate]) => View::ExtractValue { aggregate, indices: &self[path] },
            (Opcode::InsertValue(path), &[aggregate, element]) => {
                View::InsertValue { aggregate, element, indices: &self[path] }
            }
            (Opcode::Alloca { allocated, .. }, [] | [_]) => {
                View::Alloca { allocated, count: operands.first().copied() }
            }
            (Opcode::Load(_), &[pointer]) => View::Load { pointer },
            (Opcode::Store(_), &[value, pointer]) => View::Store { value, pointer },
            (Opcode::Gep { source }, &[pointer, ref indices @ ..]) => View::Gep { source, pointer, indices },
            (Opcode::AtomicRmw { op, .. }, &[pointer, value]) => View::AtomicRmw { op, pointer, value },
            (Opcode::CmpXchg { .. }, &[pointer, expected, replacement]) => {
                View::CmpXchg { pointer, expected, replacement }
            }
            (Opcode::Fence(_), []) => View::Fence,
            (Opcode::Call(_), &[ref args @ .., Value::Global(callee)]) => View::Call { callee, args },
            _ => return None,
        })
    }
}
