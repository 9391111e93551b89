//! LLVM's assembly language, both ways. `print(parse(x))` is what LLVM's own `opt -S` prints for `x`.

mod floats;
mod lexer;
mod parse;
mod print;

pub use parse::{parse, parse_into, parse_str};
pub use print::{Line, Listing, PrintOptions, Printer, print, print_listing, type_text};

use crate::Flags;

/// Starts the comment by which LLVM 3.7 labels a block that has no name.
const OLD_LABEL_PREFIX: &str = "; <label>:";
/// Debug records are held as calls to the intrinsics that they replaced: `#dbg_value` calls `llvm.dbg.value`.
const DEBUG_INTRINSIC_PREFIX: &str = "llvm.dbg.";
/// The tag of the operand bundle that holds a convergence control token.
const CONVERGENCE_BUNDLE: &str = "convergencectrl";

/// Instruction flags in printing order. A flag that an earlier keyword covers, as `fast` does, is not printed again.
const FLAG_KEYWORDS: &[(&str, Flags)] = &[
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
];

/// The flags that are written before `call`.
const TAIL_KEYWORDS: &[(&str, Flags)] =
    &[("tail", Flags::TAIL), ("musttail", Flags::MUSTTAIL), ("notail", Flags::NOTAIL)];

/// Whether a byte is allowed in a name without quotes.
fn is_name_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'$' | b'.' | b'_')
}

/// The bits of the `double` by which LLVM writes a `float`. Unlike a cast, this keeps a signalling NaN.
fn widen_float(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        value if value.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        value => f64::from(value).to_bits(),
    }
}
