//! The scalars of a buffer's element, which tables are read into.

use diagnostics::{Diagnostic, Span, limits};
use dxil::eval::Scalar;
use shader::layout::{DataType, Form};

use crate::program::{read_bytes, write_bytes};
use crate::{Fallible, Location, Signedness, Value};

/// One scalar.
pub struct Field {
    /// From the element, such as `.colour.x`. Empty if the element is a scalar.
    pub path: String,
    pub offset: u32,
    pub ty: Scalar,
    signedness: Signedness,
    /// The lowest bit and the width of a bit-field.
    bits: Option<(u32, u32)>,
}

/// A struct, an array, a matrix, one of its rows, a vector or a scalar.
pub struct Part {
    /// A member's name, a component's letter or an index.
    pub name: String,
    pub fields: std::ops::Range<usize>,
    pub parts: Vec<Part>,
    pub is_array: bool,
}

pub struct Element {
    /// In the order of the source, and matrices by rows.
    pub fields: Vec<Field>,
    pub root: Part,
    pub stride: usize,
    /// Whether the element is a whole constant buffer.
    pub is_single: bool,
}

impl Element {
    pub fn declared(ty: &DataType, stride: u32, is_single: bool) -> Fallible<Element> {
        let mut fields = Vec::new();
        let root = part(&mut fields, ty, String::new(), "", 0, None)?;
        Ok(Element { fields, root, stride: stride as usize, is_single })
    }

    /// A scalar or a vector.
    pub fn vector(ty: Scalar, signedness: Signedness, length: u32) -> Element {
        let mut fields = Vec::new();
        let field = |column| Field { path: String::new(), offset: column * ty.width() / 8, ty, signedness, bits: None };
        let root = vector(&mut fields, String::new(), "", length, &field);
        Element { fields, root, stride: (length * ty.width() / 8) as usize, is_single: false }
    }

    /// Adds an element of zeros to a buffer, and gives its bytes.
    pub fn append<'a>(&self, bytes: &'a mut Vec<u8>) -> Fallible<&'a mut [u8]> {
        let start = bytes.len();
        bytes.resize(checked_size(start as u64 + self.stride as u64)?, 0);
        Ok(&mut bytes[start..])
    }
}

pub fn checked_size(bytes: u64) -> Fallible<usize> {
    if bytes > limits::RUN_RESOURCE_BYTES as u64 {
        let message = format!("it is past the limit of {} bytes for a run's resources", limits::RUN_RESOURCE_BYTES);
        return Err(Diagnostic::limit(Span::NONE, message).into());
    }
    Ok(bytes as usize)
}

fn part(
    fields: &mut Vec<Field>,
    ty: &DataType,
    name: String,
    path: &str,
    offset: u32,
    bits: Option<(u32, u32)>,
) -> Fallible<Part> {
    let start = fields.len();
    if start >= limits::STRUCT_FIELDS as usize
        || matches!(ty.form, Form::Array { length, .. } if length > limits::STRUCT_FIELDS)
    {
        let message = format!("an element that is given by its fields is limited to {} of them", limits::STRUCT_FIELDS);
        return Err(Diagnostic::limit(Span::NONE, message).into());
    }
    let mut parts = Vec::new();
    match &ty.form {
        Form::Number(number) => {
            let (ty, signedness) = Signedness::with_scalar(number.component);
            let at = |row, column| offset.saturating_add(number.offset(row, column));
            let field = |row, column| Field { path: String::new(), offset: at(row, column), ty, signedness, bits };
            if number.rows == 1 {
                return Ok(vector(fields, name, path, number.columns, &|column| field(0, column)));
            }
            for row in 0..number.rows {
                let first = fields.len();
                parts.push(vector(fields, row.to_string(), path, number.columns, &|column| field(row, column)));
                (0..).zip(&mut fields[first..]).for_each(|(column, it)| it.path = format!("{path}[{row}][{column}]"));
            }
        }
        Form::Array { element, length, stride } => {
            for index in (0..*length).filter(|_| element.size > 0) {
                let offset = offset.saturating_add(index.saturating_mul(*stride));
                parts.push(part(fields, element, index.to_string(), &format!("{path}[{index}]"), offset, None)?);
            }
        }
        Form::Struct(members) => {
            for member in members {
                let path = format!("{path}.{}", member.name);
                let offset = offset.saturating_add(member.offset);
                parts.push(part(fields, &member.ty, member.name.clone(), &path, offset, member.bits)?);
            }
        }
    }
    Ok(Part { name, fields: start..fields.len(), parts, is_array: matches!(ty.form, Form::Array { .. }) })
}

fn vector(fields: &mut Vec<Field>, name: String, path: &str, length: u32, field: &dyn Fn(u32) -> Field) -> Part {
    let start = fields.len();
    let mut parts = Vec::new();
    for (column, letter) in (0..length).zip(Location::CHANNELS) {
        let own = fields.len()..fields.len() + 1;
        parts.extend((length > 1).then(|| Part {
            name: letter.into(),
            fields: own,
            parts: Vec::new(),
            is_array: false,
        }));
        fields.push(Field { path: if length > 1 { format!("{path}.{letter}") } else { path.into() }, ..field(column) });
    }
    Part { name, fields: start..fields.len(), parts, is_array: false }
}

impl Field {
    /// For messages.
    pub fn name(&self) -> &str {
        if self.path.is_empty() { "the element" } else { self.path.trim_start_matches('.') }
    }

    /// Writes the field of an element, or says why its type cannot hold the value.
    pub fn set(&self, element: &mut [u8], value: &Value) -> Result<(), String> {
        let mut bits =
            value.bits(self.bits.map_or(self.ty, |(_, width)| Scalar::Int(width.max(1))), self.signedness)?;
        if let Some((low, width)) = self.bits {
            let others =
                read_bytes(element, self.offset.into(), self.ty) & !(Scalar::Int(width.max(1)).all_ones() << low);
            bits = others | bits << low;
        }
        write_bytes(element, self.offset.into(), self.ty, bits);
        Ok(())
    }
}
