//! What the source declared of its resources: names, types and the byte layout of buffers.
//!
//! A type refers to others by `T`: a pointer in memory, and an index where a table of them is serialised.

mod infer;

use std::rc::Rc;

use diagnostics::Span;
use dxil::resource::{ComponentType, Resource, ResourceClass};
pub use infer::infer;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The bytes in a row of a constant buffer.
pub const ROW_BYTES: u32 = 16;

/// A resource, an array of resources, or a `cbuffer` or `tbuffer` block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declaration<T = Rc<DataType>> {
    /// The same as the name of its [`Resource`], if it is used.
    pub name: String,
    #[serde(skip)]
    pub span: Span,
    pub class: ResourceClass,
    /// As in HLSL, such as `Texture2D<float4>[8]` or `cbuffer`.
    pub type_name: String,
    /// The lengths of an array of resources, outermost first, with 0 for an unbounded one.
    pub dimensions: Vec<u32>,
    /// All of a constant or texture buffer, or one element of a structured buffer, a typed buffer or a texture.
    pub contents: Option<T>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DataType {
    /// As in HLSL, such as `float3x4` or `Light[4]`.
    pub name: String,
    /// In bytes. In a constant buffer it leaves out the padding of the last row.
    pub size: u32,
    pub form: Form,
    /// Whether it is declared with `class`, which reflection tells from `struct`.
    pub is_class: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form<T = Rc<DataType>> {
    Number(Number),
    Array {
        element: T,
        length: u32,
        stride: u32,
    },
    /// In the order of the source, which `packoffset` can make another than that of memory. A base is the first member,
    /// and has the name of its type, without namespaces and template arguments.
    Struct(Vec<Member<T>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    Scalar,
    Vector,
    RowMajor,
    ColumnMajor,
}

/// A scalar, a vector (which has one row) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    /// As stored: a `bool` or a minimum-precision number takes 32 bits.
    pub component: ComponentType,
    /// As in the source.
    pub declared: ComponentType,
    pub shape: Shape,
    pub rows: u32,
    pub columns: u32,
    /// The bytes from one row to the next.
    pub row_stride: u32,
    pub column_stride: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member<T = Rc<DataType>> {
    pub name: String,
    #[serde(skip)]
    pub span: Span,
    /// In bytes, from the start of the struct.
    pub offset: u32,
    /// Its offset by the rules of constant buffers, which is what DXC records also for a structured buffer.
    pub row_offset: u32,
    /// The lowest bit and the width of a bit-field.
    pub bits: Option<(u32, u32)>,
    pub ty: T,
}

impl Number {
    /// Whether the front end holds it as another type than DXC: a matrix as one vector, or a vector of one as a scalar.
    pub fn has_own_linked_type(self) -> bool {
        self.shape != Shape::Scalar && (self.shape != Shape::Vector || self.columns == 1)
    }

    pub fn offset(self, row: u32, column: u32) -> u32 {
        row.saturating_mul(self.row_stride).saturating_add(column.saturating_mul(self.column_stride))
    }
}

impl DataType {
    pub fn new(name: String, size: u32, form: Form) -> DataType {
        DataType { name, size, form, is_class: false }
    }

    /// The type itself, or the element of its arrays.
    pub fn innermost(&self) -> &DataType {
        if let Form::Array { element, .. } = &self.form { element.innermost() } else { self }
    }

    /// Those of a struct.
    pub fn members(&self) -> &[Member] {
        if let Form::Struct(members) = &self.form { members } else { &[] }
    }

    /// Visits each scalar, vector and matrix with its path (such as `.lights[2].color`), its byte offset and, for a
    /// bit-field, its bits. It stops once `visit` gives `false`.
    pub fn for_each_number(&self, visit: &mut NumberVisitor) {
        self.walk(&mut String::new(), 0, None, visit);
    }

    fn walk(&self, path: &mut String, offset: u32, bits: Option<(u32, u32)>, visit: &mut NumberVisitor) -> bool {
        let start = path.len();
        let mut inside = |ty: &DataType, step: &str, at: u32, bits, visit: &mut NumberVisitor| {
            path.truncate(start);
            path.push_str(step);
            ty.size == 0 || ty.walk(path, offset.saturating_add(at), bits, visit)
        };
        match &self.form {
            Form::Number(number) => visit(path, offset, *number, bits),
            Form::Array { element, length, stride } => (0..*length)
                .all(|index| inside(element, &format!("[{index}]"), index.saturating_mul(*stride), None, visit)),
            Form::Struct(members) => members
                .iter()
                .all(|member| inside(&member.ty, &format!(".{}", member.name), member.offset, member.bits, visit)),
        }
    }
}

pub type NumberVisitor<'a> = dyn FnMut(&str, u32, Number, Option<(u32, u32)>) -> bool + 'a;

impl Declaration {
    /// For each resource, the one of `declarations` that it comes from.
    pub fn of_each<'a>(declarations: &'a [Declaration], resources: &[Resource]) -> Vec<Option<&'a Declaration>> {
        let by_name: FxHashMap<_, _> = declarations.iter().map(|it| ((it.class, &*it.name), it)).collect();
        resources.iter().map(|resource| by_name.get(&(resource.properties.class, &*resource.name)).copied()).collect()
    }
}

impl<T> Declaration<T> {
    /// Whether it is a `cbuffer` or `tbuffer` block, whose members are variables of their own.
    pub fn is_block(&self) -> bool {
        matches!(&*self.type_name, "cbuffer" | "tbuffer")
    }

    /// The same with another way to refer to its type, unless `convert` fails.
    pub fn try_map<U>(&self, convert: impl FnOnce(&T) -> Option<U>) -> Option<Declaration<U>> {
        let contents = match &self.contents {
            Some(ty) => Some(convert(ty)?),
            None => None,
        };
        let Declaration { span, class, .. } = *self;
        Some(Declaration {
            name: self.name.clone(),
            span,
            class,
            type_name: self.type_name.clone(),
            dimensions: self.dimensions.clone(),
            contents,
        })
    }
}

impl<T> Form<T> {
    /// The same with another way to refer to its types, unless `convert` fails.
    pub fn try_map<U>(&self, mut convert: impl FnMut(&T) -> Option<U>) -> Option<Form<U>> {
        Some(match *self {
            Form::Number(number) => Form::Number(number),
            Form::Array { ref element, length, stride } => Form::Array { element: convert(element)?, length, stride },
            Form::Struct(ref members) => {
                let convert_member = |member: &Member<T>| {
                    let Member { span, offset, row_offset, bits, .. } = *member;
                    Some(Member { name: member.name.clone(), span, offset, row_offset, bits, ty: convert(&member.ty)? })
                };
                Form::Struct(members.iter().map(convert_member).collect::<Option<_>>()?)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lights() -> Declaration {
        let number = Number {
            component: ComponentType::F32,
            declared: ComponentType::F32,
            shape: Shape::Vector,
            rows: 1,
            columns: 3,
            row_stride: 16,
            column_stride: 4,
        };
        let color = Rc::new(DataType::new("float3".into(), 12, Form::Number(number)));
        let form = Form::Array { element: color, length: 2, stride: 16 };
        let ty = Rc::new(DataType::new("float3[2]".into(), 28, form));
        let form = Form::Struct(vec![Member {
            name: "colors".into(),
            span: Span::new(7, 9),
            offset: 16,
            row_offset: 16,
            bits: None,
            ty,
        }]);
        let contents = Some(Rc::new(DataType::new("Lights".into(), 44, form)));
        Declaration {
            name: "Lights".into(),
            span: Span::new(1, 5),
            class: ResourceClass::Cbv,
            type_name: "cbuffer".into(),
            dimensions: Vec::new(),
            contents,
        }
    }

    #[test]
    fn numbers_have_paths_and_offsets() {
        let mut found = vec![];
        lights().contents.unwrap().for_each_number(&mut |path, offset, _, _| {
            found.push(format!("{path} {offset}"));
            true
        });
        assert_eq!(found, [".colors[0] 16", ".colors[1] 32"]);
    }
}
