//! The families of intrinsics that differ only in their operation, for evaluation and expansion alike.

use ir::BinaryOp;

use super::Intrinsic;

/// What a vector reduction applies to each pair.
#[derive(Clone, Copy, Debug)]
pub enum Combiner {
    Binary(BinaryOp),
    Intrinsic(Intrinsic),
}

/// Integer arithmetic that notices overflow.
#[derive(Clone, Copy, Debug)]
pub struct CheckedArithmetic {
    /// `add`, `sub`, `mul` or `shl`.
    pub op: BinaryOp,
    pub is_signed: bool,
    /// Whether the result is clamped. Otherwise it wraps, and a second result says so.
    pub saturates: bool,
}

impl Intrinsic {
    /// For `llvm.vector.reduce.*`.
    pub fn reduction(self) -> Option<Combiner> {
        use Intrinsic::*;
        Some(match self {
            ReduceAdd => Combiner::Binary(BinaryOp::Add),
            ReduceMul => Combiner::Binary(BinaryOp::Mul),
            ReduceAnd => Combiner::Binary(BinaryOp::And),
            ReduceOr => Combiner::Binary(BinaryOp::Or),
            ReduceXor => Combiner::Binary(BinaryOp::Xor),
            ReduceFAdd => Combiner::Binary(BinaryOp::FAdd),
            ReduceFMul => Combiner::Binary(BinaryOp::FMul),
            ReduceSMax => Combiner::Intrinsic(SMax),
            ReduceSMin => Combiner::Intrinsic(SMin),
            ReduceUMax => Combiner::Intrinsic(UMax),
            ReduceUMin => Combiner::Intrinsic(UMin),
            ReduceFMax => Combiner::Intrinsic(MaxNum),
            ReduceFMin => Combiner::Intrinsic(MinNum),
            ReduceFMaximum => Combiner::Intrinsic(Maximum),
            ReduceFMinimum => Combiner::Intrinsic(Minimum),
            _ => return None,
        })
    }

    /// For `llvm.*.with.overflow` and `llvm.*.sat`.
    pub fn checked_arithmetic(self) -> Option<CheckedArithmetic> {
        use Intrinsic::*;
        let op = match self {
            SAddWithOverflow | UAddWithOverflow | SAddSat | UAddSat => BinaryOp::Add,
            SSubWithOverflow | USubWithOverflow | SSubSat | USubSat => BinaryOp::Sub,
            SMulWithOverflow | UMulWithOverflow => BinaryOp::Mul,
            SShlSat | UShlSat => BinaryOp::Shl,
            _ => return None,
        };
        Some(CheckedArithmetic {
            op,
            is_signed: matches!(
                self,
                SAddWithOverflow | SSubWithOverflow | SMulWithOverflow | SAddSat | SSubSat | SShlSat
            ),
            saturates: matches!(self, SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat),
        })
    }
}
