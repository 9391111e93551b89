//! The shape of a row in the table of intrinsics.

use crate::ops::{Effect, Op, Traits};

/// What an operand or a result must be. Each `Any*` adds its type to the function's name, results first; "the
/// overload" is the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Any,
    /// An integer or a vector of them.
    AnyInt,
    /// A float or a vector of them.
    AnyFloat,
    AnyPtr,
    /// The overload.
    Same,
    /// The type of the first parameter, where that is not the overload.
    SameAsFirstParam,
    /// An `i32`, or a texel's coordinates. Only a vector adds its type to the name, as LLVM 22 has no overload here.
    Index,
    /// The overload's element.
    Element,
    /// As many `i1` as the overload has elements.
    EachI1,
    EachI32,
    EachF32,
    EachF64,
    I1,
    I8,
    I32,
    I64,
    F16,
    F32,
    F64,
    TwoI32,
    ThreeI32,
    FourI32,
    Ptr,
    Token,
    Metadata,
}

impl Pattern {
    pub const fn is_named(self) -> bool {
        matches!(self, Pattern::Any | Pattern::AnyInt | Pattern::AnyFloat | Pattern::AnyPtr)
    }
}

/// Where an operand of a DXIL operation comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The intrinsic's argument at this index.
    Arg(u8),
    /// An element of the argument at an index. It is `undef` past the argument's length, and a scalar has one element.
    Lane(u8, u8),
    Const(u8),
    Undef,
}

/// Which of LLVM's sets of attributes a declaration has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// It touches no memory and cannot trap, so it may be hoisted.
    Speculatable,
    /// As `Speculatable`, and it gives poison only for poison.
    Total,
    None,
    /// As `None`, without LLVM's default attributes, which the thread ids lack.
    ThreadConstant,
    Read,
    Write,
    /// It reads and writes only what its pointer arguments lead to.
    Arguments,
    /// As `Arguments`, and it may be volatile.
    Copy,
    /// As `Copy`, but it only writes.
    Fill,
    /// It reads and writes only state that the module cannot reach.
    Hidden,
    HiddenWrite,
    ArgumentsOrHidden,
    Any,
}

impl Memory {
    /// LLVM's function attributes, other than `convergent` and those on returning.
    pub(super) fn attributes(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            Memory::Speculatable => &["speculatable", "memory(none)"],
            Memory::Total => &["nocreateundeforpoison", "speculatable", "memory(none)"],
            Memory::None | Memory::ThreadConstant => &["memory(none)"],
            Memory::Read => &["memory(read)"],
            Memory::Write => &["memory(write)"],
            Memory::Arguments | Memory::Copy => &["memory(argmem: readwrite)"],
            Memory::Fill => &["memory(argmem: write)"],
            Memory::Hidden => &["memory(inaccessiblemem: readwrite)"],
            Memory::HiddenWrite => &["memory(inaccessiblemem: write)"],
            Memory::ArgumentsOrHidden => &["memory(argmem: readwrite, inaccessiblemem: readwrite)"],
            Memory::Any => &[],
        };
        let defaults: &[&str] = match self {
            Memory::ThreadConstant => &["nounwind"],
            Memory::Copy | Memory::Fill => &["nocallback", "nofree", "nounwind"],
            _ => &["nocallback", "nofree", "nosync", "nounwind"],
        };
        defaults.iter().chain(own).copied()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The name after `llvm.`, without the overload types.
    pub name: &'static str,
    pub results: &'static [Pattern],
    pub params: &'static [Pattern],
    pub memory: Memory,
    pub traits: Traits,
    pub op: Option<Op>,
    /// The operation's operands. It is empty when they are the arguments, in order.
    pub sources: &'static [Source],
    pub help: &'static str,
}

impl Row {
    pub const fn new(
        name: &'static str,
        params: &'static [Pattern],
        results: &'static [Pattern],
        memory: Memory,
    ) -> Row {
        Row { name, results, params, memory, traits: Traits::empty(), op: None, sources: &[], help: "" }
    }

    pub const fn each(self) -> Row {
        Row { traits: self.traits.union(Traits::ELEMENTWISE), ..self }
    }

    pub const fn wave(self) -> Row {
        Row { traits: self.traits.union(Traits::WAVE), ..self }
    }

    pub const fn op(self, op: Op) -> Row {
        Row { op: Some(op), ..self }
    }

    pub const fn with(self, sources: &'static [Source]) -> Row {
        Row { sources, ..self }
    }

    pub const fn help(self, help: &'static str) -> Row {
        Row { help, ..self }
    }
}

impl From<Effect> for Memory {
    fn from(effect: Effect) -> Memory {
        match effect {
            Effect::Pure => Memory::None,
            Effect::Reads => Memory::Read,
            Effect::Writes => Memory::Any,
        }
    }
}

/// Declares `Intrinsic` from rows of `Variant "name" (params) -> (results) Memory .modifiers();`. A row that names an
/// operation takes its help and its traits from it.
macro_rules! intrinsics {
    ($($variant:ident $name:literal ($($param:ident),*) -> ($($result:ident),*) $memory:ident
        $(.$modifier:ident($($arg:expr)?))*;)*) => {
        /// A function named `llvm.*`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, "`")] $variant,)*
            /// The intrinsic derived from an operation that LLVM has none for. `Intrinsic::from` picks between the two.
            Op(Op),
        }

        /// The indices of the named intrinsics in `ROWS`.
        enum RowIndex {
            $($variant,)*
        }

        pub(super) static ROWS: &[(Intrinsic, Row)] = &[$((
            Intrinsic::$variant,
            Row::new($name, &[$(Pattern::$param),*], &[$(Pattern::$result),*], Memory::$memory)$(.$modifier($($arg)?))*,
        )),*];

        impl Intrinsic {
            /// Its index in `ROWS`, or the operation that it is derived from.
            #[inline(always)]
            pub(super) const fn index(self) -> Result<usize, Op> {
                match self {
                    $(Intrinsic::$variant => Ok(RowIndex::$variant as usize),)*
                    Intrinsic::Op(op) => Err(op),
                }
            }
        }
    };
}

pub(super) use intrinsics;
