//! Constant and structured buffers as rows of 16 bytes.

use std::rc::Rc;

use dxil::layout::{DataType, Declaration, Form, Number};
use dxil::resource::ResourceClass;

use super::{host_structs, ir_layouts};
use crate::json::{BufferLayout, LayoutCell};
use crate::trace::Trace;

pub const ROW_BYTES: u32 = 16;
/// Enough for every vector of the largest constant buffer.
const MOST_CELLS: usize = 4096;

/// A buffer whose members are known.
pub struct Buffer {
    pub name: String,
    pub kind: &'static str,
    pub contents: Rc<DataType>,
}

impl Trace {
    /// No pass changes a layout, and the first stage knows most about them.
    pub(in crate::trace) fn buffers(&mut self) -> Vec<Buffer> {
        let Some(first) = self.snapshot(self.first_module_stage()) else { return Vec::new() };
        let declared = Declaration::all(&first.module);
        if declared.is_empty() {
            return ir_layouts::buffers(&first.module);
        }
        let buffer = |declared: Declaration| {
            let kind = match &*declared.type_name {
                _ if declared.class == ResourceClass::Cbv => "cbuffer",
                name if name.starts_with("tbuffer") || name.starts_with("TextureBuffer") => "tbuffer",
                name => name.contains("StructuredBuffer").then_some("structured")?,
            };
            Some(Buffer { name: declared.name, kind, contents: declared.contents? })
        };
        declared.into_iter().filter_map(buffer).collect()
    }
}

impl Buffer {
    pub fn describe(&self) -> BufferLayout {
        let mut members = self.members();
        let truncated = members.len() > MOST_CELLS;
        members.truncate(MOST_CELLS);
        let size = if self.kind == "structured" {
            self.contents.size
        } else {
            self.contents.size.checked_next_multiple_of(ROW_BYTES).unwrap_or(u32::MAX)
        };
        let padding = |offset, end: u32| LayoutCell {
            name: String::new(),
            type_name: String::new(),
            offset,
            size: end - offset,
            member: None,
        };
        let (mut cells, mut end) = (Vec::new(), 0);
        for member in members {
            if member.offset > end {
                push_by_rows(padding(end, member.offset), &mut cells);
            }
            end = end.max(member.offset.saturating_add(member.size));
            push_by_rows(member, &mut cells);
        }
        if size > end && !truncated {
            push_by_rows(padding(end, size), &mut cells);
        }
        let [cpp, rust] = host_structs::declare(&self.name, &self.contents, size);
        BufferLayout { name: self.name.clone(), kind: self.kind.into(), size, cells, truncated, cpp, rust }
    }

    /// The names of the members that have a byte in a range.
    pub fn members_within(&self, offset: u32, size: u32) -> Vec<String> {
        let is_inside = |cell: &LayoutCell| {
            cell.offset < offset.saturating_add(size) && offset < cell.offset.saturating_add(cell.size)
        };
        self.members().into_iter().filter(is_inside).map(|cell| cell.name).collect()
    }

    /// Each scalar, vector, and row or column of a matrix, by offset.
    fn members(&self) -> Vec<LayoutCell> {
        let mut cells = Vec::new();
        let root = if matches!(self.contents.form, Form::Struct(_)) { "" } else { "element" };
        add_cells(&self.contents, root, 0, None, &mut cells);
        cells.sort_by_key(|cell| cell.offset);
        // Bit-fields share their bytes.
        cells.dedup_by(|later, first| {
            (later.offset == first.offset).then(|| first.name += &format!(", {}", later.name)).is_some()
        });
        cells
    }
}

fn add_cells(ty: &DataType, name: &str, offset: u32, member: Option<u32>, cells: &mut Vec<LayoutCell>) {
    if cells.len() > MOST_CELLS || ty.size == 0 {
        return;
    }
    match &ty.form {
        Form::Number(number) => {
            let (label, lines, stride, length) = lines_of(*number);
            cells.extend((0..lines).map(|line| LayoutCell {
                name: if lines == 1 { name.into() } else { format!("{name} {label} {line}") },
                type_name: ty.name.clone(),
                offset: offset.saturating_add(stride.saturating_mul(line)),
                size: length * number.component.bits() / 8,
                member: member.or(Some(0)),
            }));
        }
        Form::Array { element, length, stride } => {
            for index in 0..(*length).min(MOST_CELLS as u32 + 1) {
                add_cells(
                    element,
                    &format!("{name}[{index}]"),
                    offset.saturating_add(stride.saturating_mul(index)),
                    member,
                    cells,
                );
            }
        }
        Form::Struct(fields) => {
            for (field, index) in fields.iter().zip(0..) {
                let path = if name.is_empty() { field.name.clone() } else { format!("{name}.{}", field.name) };
                add_cells(&field.ty, &path, offset.saturating_add(field.offset), member.or(Some(index)), cells);
            }
        }
    }
}

/// The runs of adjacent components in a number: what each is, how many there are, their stride and their length.
pub fn lines_of(number: Number) -> (&'static str, u32, u32, u32) {
    let is_adjacent = |count, stride| count == 1 || stride == number.component.bits() / 8;
    if is_adjacent(number.columns, number.column_stride)
        && (number.rows == 1 || !is_adjacent(number.rows, number.row_stride))
    {
        ("row", number.rows, number.row_stride, number.columns)
    } else {
        ("column", number.columns, number.column_stride, number.rows)
    }
}

fn push_by_rows(mut cell: LayoutCell, cells: &mut Vec<LayoutCell>) {
    while cell.size > 0 && cells.len() < 4 * MOST_CELLS {
        let size = cell.size.min(ROW_BYTES - cell.offset % ROW_BYTES);
        cells.push(LayoutCell { size, ..cell.clone() });
        (cell.offset, cell.size) = (cell.offset.saturating_add(size), cell.size - size);
    }
}
