//! Scalars, vectors and matrices.

use hlsl_syntax::builtin::{self, Shape};

macro_rules! scalars {
    ($($(#[$doc:meta])* $scalar:ident $name:literal $bits:literal)*) => {
        /// Promotion goes by this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Scalar { $($(#[$doc])* $scalar),* }

        impl Scalar {
            pub(crate) const ALL: &[Scalar] = &[$(Scalar::$scalar),*];

            pub const fn name(self) -> &'static str {
                match self { $(Scalar::$scalar => $name),* }
            }

            /// The width in a register. For the width in a buffer, see [`Types::storage_bytes`](super::Types::storage_bytes).
            pub const fn bits(self) -> u32 {
                match self { $(Scalar::$scalar => $bits),* }
            }
        }
    };
}

scalars! {
    Bool "bool" 1
    /// The type of `1`. No expression of a checked program has it.
    LiteralInt "literal int" 64
    Min12Int "min12int" 16
    Min16Int "min16int" 16
    Min16UInt "min16uint" 16
    Int16 "int16_t" 16
    UInt16 "uint16_t" 16
    Int "int" 32
    UInt "uint" 32
    /// Held as a `uint`, as is the next.
    Int8x4 "int8_t4_packed" 32
    UInt8x4 "uint8_t4_packed" 32
    Int64 "int64_t" 64
    UInt64 "uint64_t" 64
    /// The type of `1.0`. No expression of a checked program has it.
    LiteralFloat "literal float" 64
    Min10Float "min10float" 16
    Min16Float "min16float" 16
    /// `float16_t`, and `half` when 16-bit types are enabled.
    Float16 "half" 16
    /// `half` when 16-bit types are not enabled: a `float` in all but overloading.
    Half32 "half" 32
    Float "float" 32
    Double "double" 64
}

impl Scalar {
    pub const fn is_float(self) -> bool {
        self as u8 >= Scalar::LiteralFloat as u8
    }

    /// `bool` is not an integer.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Scalar::Bool)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        use Scalar::*;
        matches!(self, LiteralInt | Min12Int | Min16Int | Int16 | Int | Int64)
    }

    pub const fn is_unsigned(self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    pub const fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    /// With 16-bit types enabled, these are ordinary 16-bit types.
    pub const fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16UInt | Min10Float | Min16Float)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    Snorm,
    Unorm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
    pub norm: Option<Norm>,
    /// As declared. [`Types::is_row_major`](super::Types::is_row_major) applies the default.
    pub orientation: Option<Orientation>,
}

impl Numeric {
    pub const fn new(scalar: Scalar, shape: Shape) -> Numeric {
        Numeric { scalar, shape, norm: None, orientation: None }
    }

    pub(crate) fn from_syntax(ty: builtin::NumericType, native_16bit: bool) -> Numeric {
        use builtin::ScalarName as Name;
        let scalar = match ty.scalar {
            Name::Bool => Scalar::Bool,
            Name::Int => Scalar::Int,
            Name::Uint => Scalar::UInt,
            Name::Half if !native_16bit => Scalar::Half32,
            Name::Half | Name::Float16 => Scalar::Float16,
            Name::Float => Scalar::Float,
            Name::Double => Scalar::Double,
            Name::Min10Float => Scalar::Min10Float,
            Name::Min16Float => Scalar::Min16Float,
            Name::Min12Int => Scalar::Min12Int,
            Name::Min16Int => Scalar::Min16Int,
            Name::Min16Uint => Scalar::Min16UInt,
            Name::Int16 => Scalar::Int16,
            Name::Uint16 => Scalar::UInt16,
            Name::Int64 => Scalar::Int64,
            Name::Uint64 => Scalar::UInt64,
            Name::Int8x4Packed => Scalar::Int8x4,
            Name::Uint8x4Packed => Scalar::UInt8x4,
        };
        Numeric::new(scalar, ty.shape)
    }
}
