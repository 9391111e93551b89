//! The layouts of constant, texture and structured buffers.

use dxil::resource::{Resource, ResourceKind};
use rustc_hash::FxHashMap;
use shader::Shader;
use shader::layout::{DataType, Form, Number, Shape};

use super::Comments;
use crate::derive::resources_in_order;

/// The column of the comments that give offsets.
const OFFSET_COLUMN: usize = 52;
/// Structs that hold other structs several times over can unfold without bound, so the layouts stop at this length.
const MAX_BYTES: usize = 4 << 20;

/// Where something is printed, and what its comment says.
#[derive(Clone, Copy)]
struct Margins {
    indent: usize,
    offset: u32,
    /// Only the outermost has one.
    size: u32,
}

impl Comments {
    pub(super) fn buffers(&mut self, shader: &Shader) {
        self.heading("Buffer Definitions:");
        let contents: FxHashMap<_, _> =
            shader.declarations.iter().map(|it| ((it.class, &it.name), it.contents.as_deref())).collect();
        for (_, Resource { name, properties, .. }) in resources_in_order(shader) {
            let contents = contents.get(&(properties.class, name)).copied().flatten();
            let (title, declarator, size) = match properties.kind {
                ResourceKind::CBuffer => ("cbuffer", &name[..], properties.size),
                ResourceKind::TBuffer => ("tbuffer", &name[..], contents.map_or(0, |ty| ty.size)),
                ResourceKind::StructuredBuffer => ("Resource bind info for", "$Element", properties.stride),
                _ => continue,
            };
            self.line(&format!("{title} {name}"));
            self.line("{");
            self.blank();
            match contents {
                Some(ty) => self.member(ty, declarator, None, Margins { indent: 2, offset: 0, size }),
                None => self.line(&format!("  [{size} x i8] (type annotation not present)")),
            }
            if !self.0.ends_with("\n;\n") {
                self.blank();
            }
            self.line("}");
            self.blank();
        }
    }

    fn member(&mut self, mut ty: &DataType, name: &str, width: Option<u32>, place: Margins) {
        let mut declarator = name.to_owned();
        while let Form::Array { element, length, .. } = &ty.form {
            declarator += &format!("[{length}]");
            ty = element;
        }
        declarator.extend(width.map(|width| format!(" : {width}")));
        let indent = " ".repeat(place.indent);
        let Form::Struct(members) = &ty.form else {
            return self.placed(&format!("{indent}{}{} {declarator};", orientation(ty), ty.name), place);
        };
        self.line(&format!("{indent}struct {}", ty.name));
        self.line(&format!("{indent}{{"));
        self.blank();
        for member in members {
            if self.0.len() > MAX_BYTES {
                self.line(&format!("{indent}    /* the rest is too long to list */"));
                break;
            }
            let place =
                Margins { indent: place.indent + 4, offset: place.offset.saturating_add(member.offset), size: 0 };
            self.member(&member.ty, &member.name, member.bits.map(|bits| bits.1), place);
        }
        self.line(&indent);
        self.placed(&format!("{indent}}} {declarator};"), place);
        self.blank();
    }

    fn placed(&mut self, text: &str, Margins { offset, size, .. }: Margins) {
        let size = if size == 0 { String::new() } else { format!(" Size: {size:5}") };
        self.line(&format!("{text:OFFSET_COLUMN$}; Offset:{offset:5}{size}"));
    }
}

/// The keyword for a matrix, and nothing for any other type.
fn orientation(ty: &DataType) -> &'static str {
    match ty.form {
        Form::Number(Number { shape: Shape::ColumnMajor, .. }) => "column_major ",
        Form::Number(Number { shape: Shape::RowMajor, .. }) => "row_major ",
        _ => "",
    }
}
