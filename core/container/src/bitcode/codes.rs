//! The numbers that LLVM 3.7 gives to blocks, records, operations and attributes.

pub use dxil::llvm37::{ATTRIBUTES, attribute_code, decode_flags, encode_flags};
use ir::{Linkage, Visibility};

pub mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const SECTION_NAME: u32 = 5;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;
    pub const OLD_ALIAS: u32 = 9;
    pub const ALIAS: u32 = 14;

    /// The version in which operands count back from the instruction that uses them.
    pub const RELATIVE_OPERANDS: u64 = 1;
    /// Set in a variable whose type field is that of its contents, not of its address.
    pub const EXPLICIT_TYPE: u64 = 2;
}

pub mod attribute {
    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;

    pub const FUNCTION_SLOT: u64 = u32::MAX as u64;
    pub const FLAG: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
}

pub mod types {
    pub const COUNT: u32 = 1;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;

    /// The records that have no fields.
    pub const PLAIN: [(u32, ir::Type); 6] = {
        use ir::Type;
        [(2, Type::VOID), (3, Type::F32), (4, Type::F64), (5, Type::LABEL), (10, Type::F16), (16, Type::METADATA)]
    };
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const CAST: u32 = 11;
    pub const GEP: u32 = 12;
    pub const INBOUNDS_GEP: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const LOCATION: u32 = 7;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const EXPRESSION: u32 = 29;

    /// The kinds of attachment that have the same number in every module.
    #[rustfmt::skip]
    pub const FIXED_KINDS: [&str; 14] = [
        "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
        "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
    ];
}

pub mod symbol {
    pub const VALUE: u32 = 1;
    pub const BLOCK: u32 = 2;
}

pub mod inst {
    pub const DECLARE_BLOCKS: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RET: u32 = 10;
    pub const BR: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const FENCE: u32 = 36;
    pub const ATOMIC_RMW: u32 = 38;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const CMPXCHG: u32 = 46;

    pub const FIRST_INT_PREDICATE: u64 = 32;
    /// Set beside the alignment of an `alloca` whose type field is that of its contents.
    pub const ALLOCA_EXPLICIT_TYPE: u64 = 1 << 6;
    /// Set beside the convention of a call that states its function type.
    pub const CALL_EXPLICIT_TYPE: u64 = 1 << 15;
    /// The scope of every atomic operation that we read or write.
    pub const ALL_THREADS: u64 = 1;
}

/// The code of each of `BinaryOp::ALL`. Floating-point operations share those of signed integers.
pub const BINARY_OPS: [u8; 18] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 1, 2, 4, 6];

/// Where a linkage has two codes, the first is written.
#[rustfmt::skip]
pub const LINKAGES: [(u64, Linkage); 15] = [
    (0, Linkage::External), (2, Linkage::Appending), (3, Linkage::Internal), (7, Linkage::ExternWeak),
    (8, Linkage::Common), (9, Linkage::Private), (12, Linkage::AvailableExternally), (16, Linkage::Weak),
    (17, Linkage::WeakOdr), (18, Linkage::LinkOnce), (19, Linkage::LinkOnceOdr), (1, Linkage::Weak),
    (4, Linkage::LinkOnce), (10, Linkage::WeakOdr), (11, Linkage::LinkOnceOdr),
];

pub const VISIBILITIES: [Visibility; 3] = [Visibility::Default, Visibility::Hidden, Visibility::Protected];

pub const CALLING_CONVENTIONS: [(u64, &str); 2] = [(8, "fastcc"), (9, "coldcc")];

/// Signed fields keep their magnitude above their sign.
pub fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub fn decode_signed(field: u64) -> i64 {
    match ((field >> 1) as i64, field & 1) {
        (magnitude, 0) => magnitude,
        (0, _) => i64::MIN,
        (magnitude, _) => -magnitude,
    }
}
