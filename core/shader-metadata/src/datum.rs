//! Metadata as plain values, checked against its layout on the way in and typed by it on the way out.

use diagnostics::{Diagnostic, Span};
use ir::{Constant, Global, Md, Metadata, Module, Type, Value};
use smallvec::SmallVec;

use crate::{Field, Kind};

/// An operand of a node. What [`Field::decode`] gives fits its layout, so the accessors have no failure to report.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum<'a> {
    Null,
    Int(u64),
    Float(f32),
    Text(&'a str),
    Symbol(Value),
    Type(Type),
    Array(Vec<u32>),
    /// With the place in the input that it describes.
    Node(Vec<Datum<'a>>, Span),
    /// Metadata that is taken as it is.
    Raw(Md),
}

impl<'a> Datum<'a> {
    pub fn node(operands: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
        Datum::Node(operands.into_iter().collect(), Span::NONE)
    }

    #[must_use]
    pub fn at(self, span: Span) -> Datum<'a> {
        if let Datum::Node(operands, _) = self { Datum::Node(operands, span) } else { self }
    }

    pub fn span(&self) -> Span {
        if let Datum::Node(_, span) = *self { span } else { Span::NONE }
    }

    /// A node, or null in place of an empty one.
    pub fn list(operands: impl IntoIterator<Item = Datum<'a>>) -> Datum<'a> {
        match Datum::node(operands) {
            Datum::Node(operands, _) if operands.is_empty() => Datum::Null,
            node => node,
        }
    }

    pub fn ints(values: &[u32]) -> Datum<'a> {
        Datum::node(values.iter().map(|&value| value.into()))
    }

    /// A list of tags and values, without those that are null.
    pub fn tags(pairs: impl IntoIterator<Item = (u32, Datum<'a>)>) -> Datum<'a> {
        let mut operands = Vec::new();
        for (tag, value) in pairs.into_iter().filter(|pair| !matches!(pair.1, Datum::Null)) {
            operands.reserve(8);
            operands.extend([tag.into(), value]);
        }
        if operands.is_empty() { Datum::Null } else { Datum::Node(operands, Span::NONE) }
    }

    /// A node that holds an array of bytes, or null for none.
    pub fn bytes(bytes: &[u8]) -> Datum<'a> {
        Datum::list((!bytes.is_empty()).then(|| Datum::Array(bytes.iter().map(|&byte| byte.into()).collect())))
    }

    pub fn as_u64(&self) -> u64 {
        if let Datum::Int(value) = *self { value } else { 0 }
    }

    pub fn as_u32(&self) -> u32 {
        self.as_u64() as u32
    }

    pub fn as_text(&self) -> &'a str {
        if let Datum::Text(text) = *self { text } else { "" }
    }

    pub fn as_global(&self, module: &Module) -> Option<Global> {
        if let Datum::Symbol(value) = *self { module.base_global(value) } else { None }
    }

    pub fn as_array(&self) -> &[u32] {
        if let Datum::Array(values) = self { values } else { &[] }
    }

    pub fn as_bytes(&self) -> Vec<u8> {
        self[0].as_array().iter().map(|&byte| byte as u8).collect()
    }

    /// The operands of a node; null has none.
    pub fn operands(&self) -> &[Datum<'a>] {
        if let Datum::Node(operands, _) = self { operands } else { &[] }
    }

    /// The value of a tag in a list of tags.
    pub fn tag(&self, tag: u32) -> Option<&Datum<'a>> {
        self.operands().chunks_exact(2).find(|pair| pair[0].as_u32() == tag).map(|pair| &pair[1])
    }

    /// The integer under a tag, or 0.
    pub fn tag_u32(&self, tag: u32) -> u32 {
        self.tag(tag).map_or(0, Datum::as_u32)
    }
}

/// An operand of a node, or null beyond its end.
impl<'a> std::ops::Index<usize> for Datum<'a> {
    type Output = Datum<'a>;

    fn index(&self, position: usize) -> &Datum<'a> {
        self.operands().get(position).unwrap_or(&Datum::Null)
    }
}

impl From<u32> for Datum<'_> {
    fn from(value: u32) -> Self {
        Datum::Int(value.into())
    }
}

impl<'a> From<&'a str> for Datum<'a> {
    fn from(text: &'a str) -> Self {
        Datum::Text(text)
    }
}

impl<'a, T: Into<Datum<'a>>> From<Option<T>> for Datum<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Datum::Null, T::into)
    }
}

impl Field {
    /// Whether the module has the named metadata that this field describes.
    pub fn is_in(&self, module: &Module) -> bool {
        module.named_metadata(self.name).is_some()
    }

    /// Decodes each operand of the named metadata that this field describes. It has none if it is absent.
    pub fn read<'m>(&self, module: &'m Module) -> Result<Vec<Datum<'m>>, Diagnostic> {
        let decode = |&md| {
            self.decode(module, Some(md))
                .map_err(|problem| Diagnostic { span: module.md_span(md), ..self.malformed(&problem) })
        };
        module.named_metadata(self.name).unwrap_or_default().iter().map(decode).collect()
    }

    /// Sets the named metadata that this field describes.
    pub fn write(&self, module: &mut Module, operands: &[Datum]) {
        let operands: Vec<Md> = operands.iter().filter_map(|operand| self.encode(module, operand)).collect();
        module.set_named_metadata(self.name, &operands);
    }

    pub fn malformed(&self, problem: &str) -> Diagnostic {
        Diagnostic::error("malformed-metadata", Span::NONE, format!("malformed !{}: {problem}", self.name))
    }

    /// Fails with what is wrong. The recursion is only as deep as the layout, whatever the metadata.
    pub fn decode<'m>(&self, module: &'m Module, md: Option<Md>) -> Result<Datum<'m>, String> {
        let (Kind::Node(node), Some(operands)) = (self.kind, md.and_then(|md| module.md_operands(md))) else {
            return self.decode_leaf(module, md);
        };
        let integer = |position| Some(module.md_as_int((*operands.get(position)?)?)? as u32);
        let mut decoded = Vec::with_capacity(operands.len());
        for (position, &operand) in operands.iter().enumerate() {
            let field = node.field(position, &integer);
            // Most operands are plain integers.
            decoded.push(match (field.kind, operand.and_then(|md| module.md_as_int(md))) {
                (Kind::Int(_) | Kind::Mask(..), Some(value)) => Datum::Int(value),
                _ => field.decode(module, operand)?,
            });
        }
        if !node.fits(operands.len(), &integer) {
            return Err(format!("the node for '{}' cannot have {} operands", self.name, operands.len()));
        }
        Ok(Datum::Node(decoded, md.map_or(Span::NONE, |md| module.md_span(md))))
    }

    pub(crate) fn decode_leaf<'m>(&self, module: &'m Module, md: Option<Md>) -> Result<Datum<'m>, String> {
        let value = md.and_then(|md| module.md_as_value(md));
        let integer = value.and_then(|value| module.int_value(value));
        let (datum, wanted) = match self.kind {
            Kind::Code(_, name) if integer.is_some_and(|code| u32::try_from(code).ok().and_then(name).is_none()) => {
                return Err(format!("{} is not a valid '{}'", integer.unwrap_or_default(), self.name));
            }
            Kind::Int(_) | Kind::Code(..) | Kind::Mask(..) => (integer.map(Datum::Int), "an integer"),
            Kind::Signed(_) => {
                (value.and_then(|value| module.signed_value(value)).map(|value| Datum::Int(value as u64)), "an integer")
            }
            Kind::Float => {
                (value.and_then(|value| module.float_value(value)).map(|value| Datum::Float(value as f32)), "a float")
            }
            Kind::Text => (md.and_then(|md| module.md_as_str(md)).map(Datum::Text), "a string"),
            Kind::Symbol => {
                let is_value = md.is_none_or(|md| matches!(module[md], Metadata::Value(_)));
                (is_value.then(|| value.map_or(Datum::Null, Datum::Symbol)), "a function or a variable")
            }
            Kind::Type => (value.map(|value| Datum::Type(module.type_of(value))), "a constant"),
            Kind::Array(_) => (value.and_then(|value| array(module, value)).map(Datum::Array), "an array of integers"),
            Kind::Node(_) => (md.is_none().then_some(Datum::Null), "a node"),
            Kind::Unknown => (Some(md.map_or(Datum::Null, Datum::Raw)), ""),
        };
        datum.ok_or_else(|| format!("'{}' must be {wanted}", self.name))
    }

    pub fn encode(&self, module: &mut Module, datum: &Datum) -> Option<Md> {
        let int_type = |module: &mut Module| match self.kind {
            Kind::Int(bits) | Kind::Signed(bits) | Kind::Code(bits, _) | Kind::Mask(bits, _) | Kind::Array(bits) => {
                module.int_type(bits)
            }
            _ => Type::I32,
        };
        let value = match *datum {
            Datum::Null => return None,
            Datum::Raw(md) => return Some(md),
            Datum::Text(text) => return Some(module.md_string(text)),
            Datum::Node(ref operands, span) => {
                let Kind::Node(node) = self.kind else { unreachable!("'{}' is not a node", self.name) };
                let integer = |position: usize| Some(operands.get(position)?.as_u32());
                let mut encoded = SmallVec::<[Option<Md>; 16]>::with_capacity(operands.len());
                for (position, operand) in operands.iter().enumerate() {
                    let field = node.field(position, &integer);
                    // Most operands are plain integers.
                    encoded.push(match (field.kind, operand) {
                        (Kind::Int(32), &Datum::Int(value)) => Some(module.md_i32(value as u32)),
                        _ => field.encode(module, operand),
                    });
                }
                let node = module.md_node(&encoded);
                if !span.is_none() {
                    module.set_md_span(node, span);
                }
                return Some(node);
            }
            Datum::Int(value) => {
                let ty = int_type(module);
                module.const_bits(ty, value)
            }
            Datum::Float(value) => module.const_float(Type::F32, value.into()),
            Datum::Symbol(value) => value,
            Datum::Type(ty) => module.undef(ty),
            Datum::Array(ref values) => {
                let element = int_type(module);
                let members: Vec<_> = values.iter().map(|&value| module.const_bits(element, value.into())).collect();
                let ty = module.array_type(element, members.len() as u32);
                module.const_aggregate(ty, &members)
            }
        };
        Some(module.md_value(value))
    }
}

fn array(module: &Module, value: Value) -> Option<Vec<u32>> {
    /// Far above any real array here; a `zeroinitializer` could otherwise ask for gigabytes.
    const MAX_ZEROS: u32 = 1 << 16;
    let ty = Some(module.type_of(value)).filter(|&ty| module.is_array(ty))?;
    match module.constant(value)? {
        Constant::Zero if module.member_count(ty) <= MAX_ZEROS => Some(vec![0; module.member_count(ty) as usize]),
        Constant::Aggregate(members) => {
            module[members].iter().map(|&each| Some(module.int_value(each)? as u32)).collect()
        }
        _ => None,
    }
}
