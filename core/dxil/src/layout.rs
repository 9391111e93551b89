//! What the source declared of its resources: names, types and the byte layout of buffers.
//!
//! The HLSL front end records it as named metadata that is set aside, so it is known at every stage, and also for
//! resources that are later dropped as unused.

use std::rc::Rc;

use diagnostics::{Span, limits};
use ir::{Md, Module};
use rustc_hash::FxHashMap;

use crate::resource::{ComponentType, ResourceClass};

const NAME: &str = "hlsl.declarations";

/// A resource, an array of resources, or a `cbuffer` or `tbuffer` block.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The same as the name of its [`Resource`](crate::resource::Resource), if it is used.
    pub name: String,
    pub span: Span,
    pub class: ResourceClass,
    /// As in HLSL, such as `Texture2D<float4>[8]` or `cbuffer`.
    pub type_name: String,
    /// All of a constant or texture buffer, or one element of a structured buffer, a typed buffer or a texture.
    pub contents: Option<Rc<DataType>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DataType {
    /// As in HLSL, such as `float3x4` or `Light[4]`.
    pub name: String,
    /// In bytes. In a constant buffer it leaves out the padding of the last row.
    pub size: u32,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Number(Number),
    Array {
        element: Rc<DataType>,
        length: u32,
        stride: u32,
    },
    /// A base is the first member, and has the name of its type.
    Struct(Vec<Member>),
}

/// A scalar, a vector (which has one row) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// As stored: a `bool` or a minimum-precision number takes 32 bits.
    pub component: ComponentType,
    pub rows: u32,
    pub columns: u32,
    /// The bytes from one row to the next. A matrix is column-major if this is the smaller stride.
    pub row_stride: u32,
    pub column_stride: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub span: Span,
    /// In bytes, from the start of the struct.
    pub offset: u32,
    /// The lowest bit and the width of a bit-field.
    pub bits: Option<(u32, u32)>,
    pub ty: Rc<DataType>,
}

impl Number {
    pub fn offset(self, row: u32, column: u32) -> u32 {
        row.saturating_mul(self.row_stride).saturating_add(column.saturating_mul(self.column_stride))
    }
}

impl DataType {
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
    /// Those of a module, in the order of the source. A module that is not from HLSL has none.
    pub fn all(module: &Module) -> Vec<Declaration> {
        let mut reader = Reader { module, types: FxHashMap::default() };
        module.named_metadata(NAME).unwrap_or_default().iter().filter_map(|&node| reader.declaration(node)).collect()
    }

    pub fn record(module: &mut Module, declarations: &[Declaration]) {
        let mut writer = Writer { module, types: FxHashMap::default() };
        let nodes: Vec<Md> = declarations.iter().map(|declaration| writer.declaration(declaration)).collect();
        if !nodes.is_empty() {
            module.set_named_metadata(NAME, &nodes);
            module.set_aside(NAME);
        }
    }
}

/// Every node is a name, a node of numbers, and then its other parts.
struct Writer<'m> {
    module: &'m mut Module,
    types: FxHashMap<*const DataType, Md>,
}

impl Writer<'_> {
    fn node(&mut self, name: &str, numbers: &[u32], parts: &[Md]) -> Md {
        let head = [self.module.md_string(name), self.module.md_i32_node(numbers)];
        let operands: Vec<Option<Md>> = head.iter().chain(parts).copied().map(Some).collect();
        self.module.md_node(&operands)
    }

    fn declaration(&mut self, declaration: &Declaration) -> Md {
        let mut parts = vec![self.module.md_string(&declaration.type_name)];
        parts.extend(declaration.contents.as_ref().map(|ty| self.data_type(ty)));
        let node = self.node(&declaration.name, &[declaration.class.code()], &parts);
        self.module.set_md_span(node, declaration.span);
        node
    }

    fn data_type(&mut self, ty: &Rc<DataType>) -> Md {
        if let Some(&node) = self.types.get(&Rc::as_ptr(ty)) {
            return node;
        }
        let node = match &ty.form {
            Form::Number(Number { component, rows, columns, row_stride, column_stride }) => {
                self.node(&ty.name, &[ty.size, component.code(), *rows, *columns, *row_stride, *column_stride], &[])
            }
            Form::Array { element, length, stride } => {
                let element = self.data_type(element);
                self.node(&ty.name, &[ty.size, *length, *stride], &[element])
            }
            Form::Struct(members) => {
                let members: Vec<Md> = members.iter().map(|member| self.member(member)).collect();
                self.node(&ty.name, &[ty.size], &members)
            }
        };
        self.types.insert(Rc::as_ptr(ty), node);
        node
    }

    fn member(&mut self, member: &Member) -> Md {
        let (ty, (shift, width)) = (self.data_type(&member.ty), member.bits.unwrap_or_default());
        let node = self.node(&member.name, &[member.offset, shift, width], &[ty]);
        self.module.set_md_span(node, member.span);
        node
    }
}

struct Reader<'m> {
    module: &'m Module,
    /// Each type that was read, with the height of its tree.
    types: FxHashMap<Md, (Rc<DataType>, u32)>,
}

/// A node's name, its numbers and its other parts.
type Node<'m> = (String, Vec<u32>, &'m [Option<Md>]);

impl<'m> Reader<'m> {
    fn node(&self, node: Md) -> Option<Node<'m>> {
        let [name, numbers, parts @ ..] = self.module.md_operands(node)? else { return None };
        let numbers =
            self.module.md_operands((*numbers)?)?.iter().map(|&number| Some(self.module.md_as_int(number?)? as u32));
        Some((self.module.md_as_str((*name)?)?.into(), numbers.collect::<Option<_>>()?, parts))
    }

    fn declaration(&mut self, node: Md) -> Option<Declaration> {
        let (name, numbers, parts) = self.node(node)?;
        Some(Declaration {
            name,
            span: self.module.md_span(node),
            class: ResourceClass::from_code(*numbers.first()?)?,
            type_name: self.module.md_as_str((*parts.first()?)?)?.into(),
            contents: parts.get(1).and_then(|&ty| self.data_type(ty?, 0)).map(|(ty, _)| ty),
        })
    }

    /// The text of a stage can be edited, so the nodes may be malformed, deep or cyclic.
    fn data_type(&mut self, node: Md, depth: u32) -> Option<(Rc<DataType>, u32)> {
        if let Some(known) = self.types.get(&node) {
            return Some(known.clone()).filter(|(_, height)| depth + height <= limits::NESTING);
        }
        let (name, numbers, parts) = self.node(node).filter(|_| depth < limits::NESTING)?;
        let mut height = 1;
        let mut inner = |reader: &mut Self, parts: &[Option<Md>]| {
            let (ty, below) = reader.data_type((*parts.first()?)?, depth + 1)?;
            height = height.max(below + 1);
            Some(ty)
        };
        let form = match *numbers.get(1..)? {
            [component, rows @ 1..=4, columns @ 1..=4, row_stride, column_stride] => {
                let component = ComponentType::from_code(component)?;
                Form::Number(Number { component, rows, columns, row_stride, column_stride })
            }
            [length, stride] => Form::Array { element: inner(self, parts)?, length, stride },
            _ => {
                let member = |&node: &Option<Md>| {
                    let (name, numbers, parts) = self.node(node?)?;
                    let [offset, shift, width] = numbers.try_into().ok()?;
                    let (span, bits) = (self.module.md_span(node?), (width > 0).then_some((shift, width)));
                    Some(Member { name, span, offset, bits, ty: inner(self, parts)? })
                };
                Form::Struct(parts.iter().map(member).collect::<Option<_>>()?)
            }
        };
        let read = (Rc::new(DataType { name, size: numbers[0], form }), height);
        self.types.insert(node, read.clone());
        Some(read)
    }
}

#[cfg(test)]
mod tests {
    use ir::Dialect;

    use super::*;

    fn lights() -> Declaration {
        let number = Number { component: ComponentType::F32, rows: 1, columns: 3, row_stride: 16, column_stride: 4 };
        let color = Rc::new(DataType { name: "float3".into(), size: 12, form: Form::Number(number) });
        let form = Form::Array { element: color, length: 2, stride: 16 };
        let ty = Rc::new(DataType { name: "float3[2]".into(), size: 28, form });
        let form =
            Form::Struct(vec![Member { name: "colors".into(), span: Span::new(7, 9), offset: 16, bits: None, ty }]);
        let contents = Some(Rc::new(DataType { name: "Lights".into(), size: 44, form }));
        Declaration {
            name: "Lights".into(),
            span: Span::new(1, 5),
            class: ResourceClass::Cbv,
            type_name: "cbuffer".into(),
            contents,
        }
    }

    #[test]
    fn declarations_survive_their_metadata() {
        let mut module = Module::new(Dialect::Llvm22);
        Declaration::record(&mut module, &[lights()]);
        assert_eq!(Declaration::all(&module), [lights()]);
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
