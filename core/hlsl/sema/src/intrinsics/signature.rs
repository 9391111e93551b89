//! Reads the text of an overload.

use hlsl_syntax::builtin::NumericType;
use smallvec::SmallVec;

use crate::objects::ObjectKind;
use crate::types::{Numeric, Scalar};

#[derive(Clone)]
pub struct Overload {
    pub result: Pattern,
    pub params: SmallVec<[(Passing, Pattern); 4]>,
    /// How many parameters cannot be left out.
    pub required: usize,
    pub is_variadic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    Ref,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Void,
    String,
    Numeric(Component, Dimensions),
    Element,
    TemplateArgument,
    Struct,
    RayDesc,
    Object(ObjectKind),
    Sampler,
    Uav,
    Records,
    /// The kind of texture that a feedback texture describes.
    Paired,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Component {
    Exactly(Scalar),
    /// An overload uses at most one class.
    Class(ScalarClass),
    Texel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimensions {
    Scalar,
    /// A coordinate or offset of one dimension: a scalar, to which a vector is truncated.
    Coordinate,
    Any,
    Vector(Size),
    Matrix(Size, Size),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Fixed(u8),
    /// 0, 1 or 2, for `N`, `R` or `C`.
    Deduced(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScalarClass {
    members: u32,
    /// What a scalar outside the class is converted to, or `None` if it is refused.
    pub fallback: Option<Scalar>,
}

impl ScalarClass {
    pub fn contains(self, scalar: Scalar) -> bool {
        self.members >> scalar as u8 & 1 != 0
    }

    fn from_name(name: &str) -> Option<ScalarClass> {
        use Scalar::*;
        let of = |scalars: &[Scalar]| scalars.iter().fold(0, |set, &scalar| set | 1 << scalar as u8);
        let floating = of(&[LiteralFloat, Min10Float, Min16Float, Float16, Half32, Float]);
        let (members, fallback) = match name {
            "any" => (!of(&[Int8x4, UInt8x4]), Some(UInt)),
            "numeric" => (!of(&[Bool, Int8x4, UInt8x4]), Some(Float)),
            "floating" => (floating, Some(Float)),
            "real" => (floating | of(&[Double]), Some(Float)),
            "integer" => (of(&[LiteralInt, Int16, UInt16, Int, UInt, Int64, UInt64]), Some(Int)),
            "unsigned" => (of(&[LiteralInt, UInt16, UInt, UInt64]), None),
            "float64" => (of(&[Double]), None),
            "bits16" => (of(&[Int16, UInt16, Float16]), None),
            "bits32" => (of(&[Int, UInt, Half32, Float]), None),
            "atomic" => (of(&[Int, UInt, Int64, UInt64]), None),
            "word" => (of(&[Int, UInt]), Some(Int)),
            "wide" => (of(&[Int64, UInt64]), Some(Int64)),
            "packable" => (of(&[Int16, UInt16, Int, UInt]), Some(Int)),
            "clampable" => (of(&[Int16, Int]), None),
            "size" => (of(&[UInt, Float]), Some(Float)),
            _ => return None,
        };
        Some(ScalarClass { members, fallback })
    }
}

impl Overload {
    /// `object` is the owner of a method.
    ///
    /// # Panics
    /// If the text is malformed. A test reads every row of the tables.
    pub fn parse(text: &str, object: Option<ObjectKind>) -> Overload {
        let (result, mut params) = split_at(&text[..text.len() - ")".len()], b'(');
        let result = pattern(result, object).expect("a result");
        let mut overload = Overload { result, params: SmallVec::new(), required: usize::MAX, is_variadic: false };
        while !params.is_empty() {
            if let Some(rest) = params.strip_prefix('[') {
                params = rest;
                overload.required = overload.params.len();
            }
            let (first, mut rest) = split_at(params, b' ');
            let passing = match first {
                "..." => {
                    overload.is_variadic = true;
                    break;
                }
                "out" => Passing::Out,
                "inout" => Passing::InOut,
                "ref" => Passing::Ref,
                _ => Passing::In,
            };
            let mut ty = first;
            if passing != Passing::In {
                (ty, rest) = split_at(rest, b' ');
            }
            (_, params) = split_at(rest, b' ');
            overload.params.extend(pattern(ty, object).map(|pattern| (passing, pattern)));
        }
        overload.required = overload.required.min(overload.params.len());
        overload
    }
}

/// The text before a separator and the text after it. For texts this short, `str::split_once` takes several times longer.
fn split_at(text: &str, separator: u8) -> (&str, &str) {
    text.bytes().position(|byte| byte == separator).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// What `<D>` and its like stand for in a method of this object.
pub fn object_size(letter: u8, object: ObjectKind) -> Option<u8> {
    match letter {
        b'D' | b'O' => Some(object.dimensions()),
        b'P' => Some(object.coordinates()),
        b'L' => Some(object.coordinates() + 1),
        _ => None,
    }
}

/// `None` for a parameter that this object's method lacks.
fn pattern(text: &str, object: Option<ObjectKind>) -> Option<Pattern> {
    let (name, sizes) = split_at(text, b'<');
    let sizes = Some(sizes.as_bytes()).filter(|sizes| !sizes.is_empty());
    let (component, shape) = match name {
        "void" => return Some(Pattern::Void),
        "string" => return Some(Pattern::String),
        "T" => return Some(Pattern::Element),
        "U" => return Some(Pattern::TemplateArgument),
        "struct" => return Some(Pattern::Struct),
        "RayDesc" => return Some(Pattern::RayDesc),
        "sampler" => return Some(Pattern::Sampler),
        "uav" => return Some(Pattern::Uav),
        "records" => return Some(Pattern::Records),
        "paired" => return Some(Pattern::Paired),
        "texel" => (Component::Texel, Dimensions::Scalar),
        _ if let Some(class) = ScalarClass::from_name(name) => (Component::Class(class), Dimensions::Scalar),
        _ if let Some(numeric) = NumericType::from_name(name) => {
            let Numeric { scalar, shape, .. } = Numeric::from_syntax(numeric, true);
            (Component::Exactly(scalar), shape.into())
        }
        _ => return Some(Pattern::Object(ObjectKind::from_name(name).expect("a known type"))),
    };
    let size = |letter: u8| match (letter, object) {
        (b'N', _) => Size::Deduced(0),
        (b'R', _) => Size::Deduced(1),
        (b'C', _) => Size::Deduced(2),
        (_, Some(object)) if let Some(size) = object_size(letter, object) => Size::Fixed(size),
        _ => Size::Fixed(letter - b'0'),
    };
    let dimensions = match sizes {
        None => shape,
        Some(b"O>") if object.is_some_and(ObjectKind::is_cube) => return None,
        Some(&[rows, b',', columns, _]) => Dimensions::Matrix(size(rows), size(columns)),
        Some(&[letter @ b'A'..=b'Z', _]) if size(letter) == Size::Fixed(1) => Dimensions::Coordinate,
        Some(&[length, _]) if size(length) == Size::Fixed(1) => Dimensions::Scalar,
        Some(&[length, _]) => Dimensions::Vector(size(length)),
        Some(_) => Dimensions::Any,
    };
    Some(Pattern::Numeric(component, dimensions))
}

impl From<crate::types::Shape> for Dimensions {
    fn from(shape: crate::types::Shape) -> Dimensions {
        use crate::types::Shape;
        match shape {
            Shape::Scalar => Dimensions::Scalar,
            Shape::Vector(length) => Dimensions::Vector(Size::Fixed(length)),
            Shape::Matrix(rows, columns) => Dimensions::Matrix(Size::Fixed(rows), Size::Fixed(columns)),
        }
    }
}
