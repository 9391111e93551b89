//! The attributes and instruction flags that LLVM 3.7 has, with their codes in its bitcode.

use ir::{BinaryOp, Flags, Opcode};

/// By code, from 1.
#[rustfmt::skip]
pub const ATTRIBUTES: [&str; 45] = [
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
    "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind",
    "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq",
    "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent",
    "safestack", "argmemonly",
];

pub fn attribute_code(name: &str) -> Option<u64> {
    ATTRIBUTES.iter().position(|&known| known == name).map(|index| index as u64 + 1)
}

/// The flags that an operation can have, each with its bit in the field that holds them.
fn flag_bits(opcode: Opcode) -> &'static [(u64, Flags)] {
    use BinaryOp::*;
    const FAST_MATH: &[(u64, Flags)] =
        &[(1, Flags::FAST), (2, Flags::NNAN), (4, Flags::NINF), (8, Flags::NSZ), (16, Flags::ARCP)];
    match opcode {
        Opcode::Binary(Add | Sub | Mul | Shl) => &[(1, Flags::NUW), (2, Flags::NSW)],
        Opcode::Binary(UDiv | SDiv | LShr | AShr) => &[(1, Flags::EXACT)],
        Opcode::Binary(FAdd | FSub | FMul | FDiv | FRem) | Opcode::FCmp(_) => FAST_MATH,
        Opcode::Gep { .. } => &[(1, Flags::INBOUNDS)],
        Opcode::Load(_) | Opcode::Store(_) | Opcode::AtomicRmw { .. } => &[(1, Flags::VOLATILE)],
        // The two bits are stored in separate fields.
        Opcode::CmpXchg { .. } => &[(1, Flags::VOLATILE), (2, Flags::WEAK)],
        Opcode::Call(_) => &[(1, Flags::TAIL), (1 << 14, Flags::MUSTTAIL)],
        _ => &[],
    }
}

pub fn encode_flags(opcode: Opcode, flags: Flags) -> u64 {
    flag_bits(opcode).iter().filter(|row| flags.contains(row.1)).fold(0, |bits, row| bits | row.0)
}

pub fn decode_flags(opcode: Opcode, bits: u64) -> Flags {
    flag_bits(opcode).iter().filter(|row| bits & row.0 != 0).fold(Flags::empty(), |flags, row| flags | row.1)
}

/// What LLVM 3.7 can keep of an instruction's flags. Its only way to allow reassociation is `fast`.
pub fn expressible_flags(opcode: Opcode, flags: Flags) -> Flags {
    let flags = if flags.contains(Flags::REASSOC) { flags | Flags::FAST } else { flags };
    decode_flags(opcode, encode_flags(opcode, flags))
}
