//! The layouts of constant, texture and structured buffers, from the annotations of their structs.

use dxil::flags::ShaderFlags;
mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
}
use dxil::metadata::{Datum, layout};
use dxil::resource::{Resource, ResourceKind};
use dxil::shader::Shader;
use ir::{Module, Type, TypeData};
use rustc_hash::FxHashMap;

use super::Comments;
use crate::derive::resources_in_order;
use crate::read::struct_annotations;

/// The column of the comments that give offsets.
const OFFSET_COLUMN: usize = 52;
/// Structs that hold other structs several times over can unfold without bound, so a listing stops at this length.
const MAX_BYTES: usize = 4 << 20;

/// By `ComponentType`: the name in HLSL, and that of the minimum-precision type where it differs.
#[rustfmt::skip]
const SCALARS: [(&str, Option<&str>); 19] = [
    ("unknown", None), ("bool", None), ("int16_t", Some("min16i")), ("uint16_t", Some("min16ui")), ("int", None),
    ("uint", None), ("int64_t", None), ("uint64_t", None), ("half", Some("min16float")), ("float", None), ("double", None),
    ("snorm_half", Some("snorm_min16f")), ("unorm_half", Some("unorm_min16f")), ("snorm_float", None),
    ("unorm_float", None), ("snorm_double", None), ("unorm_double", None), ("int8_t_packed", None), ("uint8_t_packed", None),
];

struct Layouts<'a> {
    out: &'a mut Comments,
    module: &'a Module,
    annotations: &'a FxHashMap<Type, Datum<'a>>,
    min_precision: bool,
    /// Whether fields are packed as in a structured buffer, or lie where their annotations say.
    is_structured: bool,
}

/// Where something is printed, and what its comment says.
#[derive(Clone, Copy)]
struct Place {
    indent: usize,
    offset: u64,
    /// Only the outermost has one.
    size: u64,
}

impl Comments {
    pub(super) fn buffers(&mut self, module: &Module, shader: &Shader) {
        self.heading("Buffer Definitions:");
        let annotations = &struct_annotations(module).into_iter().collect();
        let lists = layout::RESOURCES.read(module).unwrap_or_default();
        let records: Vec<&Datum> = lists.iter().take(1).flat_map(Datum::operands).flat_map(Datum::operands).collect();
        let min_precision = !shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
        for (index, resource) in resources_in_order(shader) {
            let Some(Datum::Symbol(symbol)) = records.get(index).map(|record| &record[1]) else { continue };
            let is_structured = resource.properties.kind == ResourceKind::StructuredBuffer;
            let mut layouts = Layouts { out: self, module, annotations, min_precision, is_structured };
            let ty = module.pointee(module.type_of(*symbol)).unwrap_or(Type::VOID);
            layouts.buffer(resource, layouts.without_arrays(ty).0);
        }
    }
}

impl Layouts<'_> {
    fn buffer(&mut self, Resource { name, properties, .. }: &Resource, ty: Type) {
        let (title, size) = match properties.kind {
            ResourceKind::CBuffer => ("cbuffer", properties.size),
            ResourceKind::TBuffer => ("tbuffer", self.annotations.get(&ty).map_or(0, |members| members[0].as_u32())),
            ResourceKind::StructuredBuffer => ("Resource bind info for", properties.stride),
            _ => return,
        };
        self.out.line(&format!("{title} {name}"));
        self.out.line("{");
        self.out.blank();
        let place = Place { indent: 2, offset: 0, size: size.into() };
        // A structured buffer's type wraps its element.
        let element = self.module.member_type(ty, 0).filter(|_| self.is_structured);
        let (ty, name) =
            element.filter(|&element| self.is_record(element)).map_or((ty, &name[..]), |element| (element, "$Element"));
        match (self.annotations.get(&ty), element.filter(|&element| element != ty)) {
            (None, _) => {
                self.out.line(&format!("  [{size} x i8] (type annotation not present)"));
                self.out.blank();
            }
            (Some(members), Some(element)) => {
                self.field(element, &members[1], "$Element", place);
                self.out.blank();
            }
            (Some(_), None) => self.record(ty, name, place),
        }
        self.out.line("}");
        self.out.blank();
    }

    /// Whether a type is a struct of the source, and not the one that wraps a matrix.
    fn is_record(&self, ty: Type) -> bool {
        self.module.is_struct(ty) && !self.module.struct_name(ty).is_some_and(|name| name.starts_with("class.matrix."))
    }

    /// The element of nested arrays, with how many there are of it and how deep they nest.
    fn without_arrays(&self, mut ty: Type) -> (Type, u64, u32) {
        let (mut count, mut depth) = (1u64, 0);
        while let TypeData::Array { element, len } = self.module[ty] {
            (ty, count, depth) = (element, count.saturating_mul(len.into()), depth + 1);
        }
        (ty, count, depth)
    }

    fn placed(&mut self, text: &str, Place { indent, offset, size }: Place) {
        let size = if size == 0 { String::new() } else { format!(" Size: {size:5}") };
        let text = format!("{:indent$}{text}", "");
        self.out.line(&format!("{text:OFFSET_COLUMN$}; Offset:{offset:5}{size}"));
    }

    fn record(&mut self, ty: Type, name: &str, place: Place) {
        let (module, indent) = (self.module, " ".repeat(place.indent));
        self.out.line(&format!("{indent}struct {}", module.struct_name(ty).unwrap_or("")));
        self.out.line(&format!("{indent}{{"));
        self.out.blank();
        let members = self.annotations.get(&ty).and_then(|members| members.operands().get(1..));
        if members.is_none() {
            self.out.line(&format!("{indent}    /* empty struct */"));
        }
        for ((&field, packed), notes) in
            module.fields(ty).iter().zip(module.field_offsets(ty)).zip(members.unwrap_or(&[]))
        {
            if self.out.0.len() > MAX_BYTES {
                self.out.line(&format!("{indent}    /* the rest is too long to list */"));
                break;
            }
            let offset = if self.is_structured { packed } else { notes.tag_u32(tag::OFFSET).into() };
            let place = Place { indent: place.indent + 4, offset: place.offset.saturating_add(offset), size: 0 };
            self.field(field, notes, notes.tag(tag::NAME).map_or("", Datum::as_text), place);
        }
        self.out.line(&indent);
        self.placed(&format!("}} {name};"), place);
        self.out.blank();
    }

    fn field(&mut self, ty: Type, notes: &Datum, name: &str, place: Place) {
        let (element, mut count, mut depth) = self.without_arrays(ty);
        let scalar = SCALARS.get(notes.tag_u32(tag::COMPONENT) as usize).unwrap_or(&SCALARS[0]);
        let scalar = scalar.1.filter(|_| self.min_precision).unwrap_or(scalar.0);
        let matrix = notes.tag(tag::MATRIX).map(|matrix| [0, 1, 2].map(|position| matrix[position].as_u32()));
        let type_name = match matrix {
            Some([rows, columns, orientation]) => {
                let (keyword, vectors) = if orientation == 1 { ("row_major", rows) } else { ("column_major", columns) };
                // In a buffer's layout, the innermost array is the matrix itself.
                if !self.module.is_struct(element) && depth > 0 {
                    (count, depth) = (count / u64::from(vectors.max(1)), depth - 1);
                }
                format!("{keyword} {scalar}{rows}x{columns}")
            }
            None => self.module.vector_len(element).map_or(scalar.into(), |len| format!("{scalar}{len}")),
        };
        let declarator = if depth > 0 && count > 0 { format!("{name}[{count}]") } else { name.into() };
        if matrix.is_none() && self.is_record(element) {
            self.record(element, &declarator, place);
        } else {
            self.placed(&format!("{type_name} {declarator};"), place);
        }
    }
}
