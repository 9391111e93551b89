//! What an instruction is made of.

use diagnostics::Span;

use crate::{AttrList, Inst, List, Scope, Type, Value};

/// Declares an enum together with its spelling in LLVM's text.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident $keyword:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$meta])*
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// In declaration order, so `ALL[x as usize] == x`.
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub fn keyword(self) -> &'static str {
                [$($keyword,)*][self as usize]
            }

            pub fn from_keyword(keyword: &str) -> Option<$name> {
                match keyword {
                    $($keyword => Some($name::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use keywords;

keywords!(BinaryOp {
    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
});

keywords!(
    /// In the order of LLVM's bitcode numbers.
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
        FpTrunc "fptrunc", FpExt "fpext", PtrToInt "ptrtoint", IntToPtr "inttoptr", Bitcast "bitcast",
        AddrSpaceCast "addrspacecast",
    }
);

keywords!(
    /// In LLVM's order, which starts at 32.
    IntPredicate {
        Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle",
    }
);

keywords!(
    /// In LLVM's order: the bits from low to high mean equal, greater, less and unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
);

keywords!(
    /// In the order of LLVM's bitcode numbers.
    RmwOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin",
    }
);

keywords!(
    /// In the order of LLVM's bitcode numbers, which start at 1.
    Ordering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release", AcqRel "acq_rel",
        SeqCst "seq_cst",
    }
);

impl BinaryOp {
    pub fn is_float(self) -> bool {
        self as u8 >= BinaryOp::FAdd as u8
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Add | Mul | And | Or | Xor | FAdd | FMul)
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> IntPredicate {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> IntPredicate {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    pub fn is_signed(self) -> bool {
        self as u8 >= IntPredicate::Sgt as u8
    }
}

impl FloatPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> FloatPredicate {
        FloatPredicate::ALL[self as usize ^ 0b1111]
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> FloatPredicate {
        let bits = self as usize;
        FloatPredicate::ALL[bits & 0b1001 | (bits & 0b0010) << 1 | (bits & 0b0100) >> 1]
    }
}

/// An alignment, or none, which only the DXIL dialect leaves unsaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(
    /// As in bitcode: 0 for none, and otherwise one more than the logarithm.
    pub u8,
);

impl Align {
    pub const NONE: Align = Align(0);

    /// The largest power of two that divides `bytes`; none for 0.
    pub const fn of_bytes(bytes: u64) -> Align {
        Align(if bytes == 0 { 0 } else { bytes.trailing_zeros() as u8 + 1 })
    }

    /// 0 for none.
    pub const fn bytes(self) -> u64 {
        if self.0 == 0 { 0 } else { 1 << ((self.0 - 1) & 63) }
    }
}

/// An operation with everything but its operands, which are listed here in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    /// `[]` or `[value]`
    Ret,
    /// `[target]` or `[condition, if_true, if_false]`
    Br,
    /// `[value, default, (constant, target)...]`
    Switch,
    Unreachable,
    /// `[operand]`
    FNeg,
    /// `[operand]`
    Freeze,
    /// `[left, right]`
    Binary(BinaryOp),
    /// `[operand]`
    Cast(CastOp),
    /// `[left, right]`
    ICmp(IntPredicate),
    /// `[left, right]`
    FCmp(FloatPredicate),
    /// `[condition, if_true, if_false]`
    Select,
    /// `[values...]`. The incoming blocks are not operands: see [`Module::incoming`](crate::Module::incoming).
    Phi,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, element, index]`
    InsertElement,
    /// `[left, right, constant mask]`
    ShuffleVector,
    /// `[aggregate]`
    ExtractValue(List<u32>),
    /// `[aggregate, element]`
    InsertValue(List<u32>),
    /// `[]`, or `[count]` where that is not `i32 1`
    Alloca {
        allocated: Type,
        align: Align,
    },
    /// `[pointer]`
    Load(Align),
    /// `[value, pointer]`
    Store(Align),
    /// `[pointer, indices...]`
    Gep {
        source: Type,
    },
    /// `[pointer, value]`
    AtomicRmw {
        op: RmwOp,
        ordering: Ordering,
        align: Align,
    },
    /// `[pointer, expected, replacement]`
    CmpXchg {
        success: Ordering,
        failure: Ordering,
        align: Align,
    },
    Fence(Ordering),
    /// `[arguments..., callee]`. The callee is always a function: shaders have no indirect calls. Until
    /// `strip-convergence-intrinsics`, the token of a `"convergencectrl"` bundle is one more argument.
    Call(AttrList),
}

impl Opcode {
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Opcode::Ret | Opcode::Br | Opcode::Switch | Opcode::Unreachable)
    }

    /// Whether it makes a variable or an address, or reads or writes through one. Calls do not count.
    #[inline]
    pub fn handles_memory(self) -> bool {
        use Opcode::*;
        matches!(self, Alloca { .. } | Load(_) | Store(_) | Gep { .. } | AtomicRmw { .. } | CmpXchg { .. })
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Opcode::Ret => "ret",
            Opcode::Br => "br",
            Opcode::Switch => "switch",
            Opcode::Unreachable => "unreachable",
            Opcode::FNeg => "fneg",
            Opcode::Freeze => "freeze",
            Opcode::Binary(op) => op.keyword(),
            Opcode::Cast(op) => op.keyword(),
            Opcode::ICmp(_) => "icmp",
            Opcode::FCmp(_) => "fcmp",
            Opcode::Select => "select",
            Opcode::Phi => "phi",
            Opcode::ExtractElement => "extractelement",
            Opcode::InsertElement => "insertelement",
            Opcode::ShuffleVector => "shufflevector",
            Opcode::ExtractValue(_) => "extractvalue",
            Opcode::InsertValue(_) => "insertvalue",
            Opcode::Alloca { .. } => "alloca",
            Opcode::Load(_) => "load",
            Opcode::Store(_) => "store",
            Opcode::Gep { .. } => "getelementptr",
            Opcode::AtomicRmw { .. } => "atomicrmw",
            Opcode::CmpXchg { .. } => "cmpxchg",
            Opcode::Fence(_) => "fence",
            Opcode::Call(_) => "call",
        }
    }
}

bitflags::bitflags! {
    /// The keywords that qualify an instruction.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const TAIL = 1;
        const MUSTTAIL = 1 << 1;
        const NOTAIL = 1 << 2;
        const WEAK = 1 << 3;
        const VOLATILE = 1 << 4;
        const INBOUNDS = 1 << 5;
        const NUSW = 1 << 6;
        const NUW = 1 << 7;
        const NSW = 1 << 8;
        const EXACT = 1 << 9;
        const DISJOINT = 1 << 10;
        const NNEG = 1 << 11;
        const SAMESIGN = 1 << 12;
        const REASSOC = 1 << 13;
        const NNAN = 1 << 14;
        const NINF = 1 << 15;
        const NSZ = 1 << 16;
        const ARCP = 1 << 17;
        const CONTRACT = 1 << 18;
        const AFN = 1 << 19;
        /// Every fast-math flag.
        const FAST = 0x7f << 13;
    }
}

/// Where an instruction came from and where it went. It outlives the instruction, and is no part of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub span: Span,
    /// Set only in a module with debug information.
    pub scope: Option<Scope>,
    /// The instruction that this one was made from or for.
    pub from: Option<Inst>,
    /// The value that took over this one's uses.
    pub replaced_by: Option<Value>,
    /// The step, as given to [`Module::begin_step`](crate::Module::begin_step), that made it.
    pub made_in: u16,
    pub erased_in: Option<u16>,
}
