//! The STAT part, where DXC keeps a module without code that still has the names of resources and of their fields.

use std::rc::Rc;

use diagnostics::Span;
use dxil::flags::ShaderFlags;
use dxil::resource::{ComponentType, Resource, ResourceKind};
use ir::{Md, Module, Type, TypeData};
use rustc_hash::FxHashMap;
use shader::Shader;
use shader::layout::{DataType, Declaration, Form, Member, Number, ROW_BYTES, Shape};
use shader_metadata::layout::{ROW_MAJOR, TYPE_ANNOTATIONS, field_tag};

use crate::dxbc::Dxbc;
use crate::parts;
use crate::read::program_module;

/// By `ComponentType`: the name in HLSL, and that of the minimum-precision type where it differs.
#[rustfmt::skip]
const SCALARS: [(&str, Option<&str>); 19] = [
    ("unknown", None), ("bool", None), ("int16_t", Some("min16int")), ("uint16_t", Some("min16uint")), ("int", None),
    ("uint", None), ("int64_t", None), ("uint64_t", None), ("half", Some("min16float")), ("float", None),
    ("double", None), ("snorm half", None), ("unorm half", None), ("snorm float", None), ("unorm float", None),
    ("snorm double", None), ("unorm double", None), ("int8_t4_packed", None), ("uint8_t4_packed", None),
];

/// Gives `shader` the names of its resources and the layouts of its buffers. They come from the STAT part, or else from
/// the program's own annotations.
pub(crate) fn restore(container: &Dxbc, shader: &mut Shader) {
    // Older compilers put something else in the part.
    let module = container.part(parts::REFLECTION).and_then(|part| program_module(part.data).ok());
    let Some(reflected) = module.and_then(|module| shader_metadata::import(module).into_result().ok()) else {
        shader.declarations = declarations(shader);
        return;
    };
    shader.declarations = declarations(&reflected);
    for (own, named) in shader.resources.iter_mut().zip(reflected.resources).filter(|(own, _)| own.name.is_empty()) {
        own.name = named.name;
    }
}

fn declarations(shader: &Shader) -> Vec<Declaration> {
    let module = &shader.module;
    let lists = module.named_metadata(TYPE_ANNOTATIONS.name).unwrap_or_default();
    let pairs =
        lists.iter().filter_map(|&list| module.md_operands(list)?.get(1..)).flat_map(|rest| rest.chunks_exact(2));
    let annotations = pairs.filter_map(|pair| Some((module.type_of(module.md_as_value(pair[0]?)?), pair[1]?)));
    let mut types = Types {
        module,
        annotations: annotations.collect(),
        has_16_bit_types: shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        in_rows: false,
        structs: FxHashMap::default(),
    };
    let resources = shader.resources.iter().zip(shader_metadata::recorded_types(module));
    resources.filter_map(|(resource, ty)| types.declaration(resource, ty?)).collect()
}

/// Rebuilds the types of the source from LLVM's types and their annotations.
struct Types<'m> {
    module: &'m Module,
    /// For each struct, a node of its size and then its fields.
    annotations: FxHashMap<Type, Md>,
    has_16_bit_types: bool,
    /// Whether the packing is a constant buffer's, and not a structured buffer's.
    in_rows: bool,
    structs: FxHashMap<(Type, bool), (Rc<DataType>, u32)>,
}

/// Methods that give a type also give its alignment in a structured buffer.
impl Types<'_> {
    fn declaration(&mut self, resource: &Resource, mut ty: Type) -> Option<Declaration> {
        let module = self.module;
        let properties = &resource.properties;
        let mut dimensions = Vec::new();
        while let TypeData::Array { element, len } = module[ty] {
            dimensions.push(len);
            ty = element;
        }
        self.in_rows = matches!(properties.kind, ResourceKind::CBuffer | ResourceKind::TBuffer);
        let notes = self.annotations.get(&ty).and_then(|&members| module.md_operand(members, 1));
        let contents = match (properties.kind, module.member_type(ty, 0)) {
            _ if self.in_rows => self.annotations.contains_key(&ty).then(|| self.data_type(ty, None)),
            (ResourceKind::StructuredBuffer, Some(element))
                if notes.is_some() || self.annotations.contains_key(&element) =>
            {
                Some(self.data_type(element, notes))
            }
            _ => None,
        };
        Some(Declaration {
            name: resource.name.clone(),
            span: Span::NONE,
            class: properties.class,
            type_name: match properties.kind {
                ResourceKind::CBuffer => "cbuffer".into(),
                ResourceKind::TBuffer => "tbuffer".into(),
                _ => self.source_name(ty),
            },
            dimensions,
            contents: Some(contents?.0),
        })
    }

    fn source_name(&self, ty: Type) -> String {
        let name = self.module.struct_name(ty).unwrap_or("");
        let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
        prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name)).into()
    }

    fn tag(&self, notes: Option<Md>, tag: u32) -> Option<Md> {
        self.module.md_operands(notes?)?.chunks_exact(2).find(|pair| self.int(pair[0]) == Some(tag))?[1]
    }

    fn int(&self, md: Option<Md>) -> Option<u32> {
        self.module.md_as_int(md?).map(|value| value as u32)
    }

    /// `notes` is the annotation of the field that has the type.
    fn data_type(&mut self, ty: Type, notes: Option<Md>) -> (Rc<DataType>, u32) {
        let module = self.module;
        let matrix = self
            .tag(notes, field_tag::MATRIX)
            .map(|node| [0, 1, 2].map(|at| self.int(module.md_operand(node, at)).unwrap_or(1)));
        match module[ty] {
            // A matrix is an array of vectors, or a struct around one.
            TypeData::Array { element, len } if matrix.is_none() || module.is_aggregate(element) => {
                let (element, align) = self.data_type(element, notes);
                let stride = round_up(element.size, if self.in_rows { ROW_BYTES } else { align });
                let size =
                    len.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(element.size));
                let (base, inner) = element.name.split_at(element.name.find('[').unwrap_or(element.name.len()));
                let name = format!("{base}[{len}]{inner}");
                (Rc::new(DataType::new(name, size, Form::Array { element, length: len, stride })), align)
            }
            _ if matrix.is_none() && module.is_struct(ty) => self.record(ty),
            _ => {
                let component = self.int(self.tag(notes, field_tag::COMPONENT)).and_then(ComponentType::from_code);
                self.number(ty, component.unwrap_or_default(), matrix)
            }
        }
    }

    /// `matrix` has the rows, the columns and the orientation.
    fn number(&self, ty: Type, declared: ComponentType, matrix: Option<[u32; 3]>) -> (Rc<DataType>, u32) {
        let (native, narrow) = SCALARS[declared as usize];
        let scalar = narrow.filter(|_| !self.has_16_bit_types).unwrap_or(native);
        let component = match declared {
            ComponentType::I1 => ComponentType::U32,
            ComponentType::I16 if !self.has_16_bit_types => ComponentType::I32,
            ComponentType::U16 if !self.has_16_bit_types => ComponentType::U32,
            ComponentType::F16 if !self.has_16_bit_types => ComponentType::F32,
            other => other,
        };
        let bytes = component.bits() / 8;
        let len = self.module.vector_len(ty);
        let [rows, columns, orientation] = matrix.unwrap_or([1, len.unwrap_or(1), ROW_MAJOR]);
        let [rows, columns] = [rows, columns].map(|count| count.clamp(1, 4));
        let vector = |len: u32| round_up(bytes.saturating_mul(len), if self.in_rows { ROW_BYTES } else { 1 });
        let (row_stride, column_stride) =
            if orientation == ROW_MAJOR { (vector(columns), bytes) } else { (bytes, vector(rows)) };
        let shape = match (matrix, len) {
            (Some(_), _) if orientation == ROW_MAJOR => Shape::RowMajor,
            (Some(_), _) => Shape::ColumnMajor,
            (None, Some(_)) => Shape::Vector,
            (None, None) => Shape::Scalar,
        };
        let number = Number { component, declared, shape, rows, columns, row_stride, column_stride };
        let name = match (matrix, len) {
            (Some(_), _) => format!("{scalar}{rows}x{columns}"),
            (None, Some(len)) => format!("{scalar}{len}"),
            (None, None) => scalar.into(),
        };
        let size = number.offset(rows.saturating_sub(1), columns.saturating_sub(1)).saturating_add(bytes);
        (Rc::new(DataType::new(name, size, Form::Number(number))), bytes.max(1))
    }

    fn record(&mut self, ty: Type) -> (Rc<DataType>, u32) {
        if let Some(known) = self.structs.get(&(ty, self.in_rows)) {
            return known.clone();
        }
        let module = self.module;
        let annotation = self.annotations.get(&ty).and_then(|&node| module.md_operands(node)?.get(1..));
        let mut members = Vec::new();
        let mut end = 0;
        let mut struct_align = 1;
        for (&field, &notes) in module.fields(ty).iter().zip(annotation.unwrap_or_default()) {
            let (field, align) = self.data_type(field, notes);
            let row_offset = self.int(self.tag(notes, field_tag::OFFSET)).unwrap_or(0);
            let offset = if self.in_rows { row_offset } else { round_up(end, align) };
            end = end.max(offset.saturating_add(field.size));
            struct_align = struct_align.max(align);
            let member = |notes, bits| {
                let name = self.tag(notes, field_tag::NAME).and_then(|name| module.md_as_str(name)).unwrap_or("");
                Member { name: name.into(), span: Span::NONE, offset, row_offset, bits, ty: field.clone() }
            };
            match self.tag(notes, field_tag::BIT_FIELDS).and_then(|list| module.md_operands(list)) {
                None => members.push(member(notes, None)),
                Some(bit_fields) => {
                    members.extend(bit_fields.iter().take(u64::BITS as usize).scan(0, |shift: &mut u32, &notes| {
                        let width = self.int(self.tag(notes, field_tag::BIT_WIDTH))?;
                        Some(member(notes, Some((std::mem::replace(shift, shift.saturating_add(width)), width))))
                    }))
                }
            }
        }
        let size = if self.in_rows { end } else { round_up(end, struct_align) };
        let is_class =
            module.struct_name(ty).is_some_and(|name| name.trim_start_matches("hostlayout.").starts_with("class."));
        let record = (
            Rc::new(DataType { name: self.source_name(ty), size, form: Form::Struct(members), is_class }),
            struct_align,
        );
        self.structs.insert((ty, self.in_rows), record.clone());
        record
    }
}

fn round_up(size: u32, align: u32) -> u32 {
    size.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}
