//! The ids of a module's parts.

use std::fmt;
use std::num::NonZeroU32;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            #[inline(always)]
            pub const fn from_index(index: usize) -> $name {
                $name(NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// Dense from 0, for side tables.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", stringify!($name), self.index())
            }
        }
    )*};
}

ids! {
    /// An instruction.
    Inst,
    /// A basic block.
    Block,
    /// A function's parameter.
    Arg,
    /// A global variable or a function.
    Global,
    /// An interned constant.
    Const,
    /// An interned type.
    Type,
    /// The identity of a named struct.
    StructId,
    /// A metadata string, value or node.
    Md,
    /// An interned string.
    Symbol,
    /// One operand slot of an instruction. Editing the operand list of a phi or switch may move its slots.
    Use,
    /// A function, a block or an inlined copy of one, in the debug information.
    Scope,
    /// A local variable or a parameter of the source.
    Variable,
    /// A type of the source.
    SourceType,
}

/// A global that is known to be a function.
pub type Func = Global;

/// Anything that can be an operand. Constants are interned, so `==` compares them by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Inst(Inst),
    Arg(Arg),
    Block(Block),
    Const(Const),
    Global(Global),
    Metadata(Md),
}

macro_rules! value_conversions {
    ($($variant:ident($id:ident) $accessor:ident,)*) => {$(
        impl From<$id> for Value {
            #[inline(always)]
            fn from(id: $id) -> Value {
                Value::$variant(id)
            }
        }

        impl Value {
            #[inline(always)]
            pub fn $accessor(self) -> Option<$id> {
                if let Value::$variant(id) = self { Some(id) } else { None }
            }
        }
    )*};
}

value_conversions! {
    Inst(Inst) as_inst,
    Arg(Arg) as_arg,
    Block(Block) as_block,
    Const(Const) as_const,
    Global(Global) as_global,
    Metadata(Md) as_metadata,
}

impl Value {
    /// Whether the value is the same everywhere: a constant, or the address of a global.
    #[inline]
    pub fn is_constant(self) -> bool {
        matches!(self, Value::Const(_) | Value::Global(_))
    }
}
