//! Constant and structured buffers as rows of 16 bytes.

use std::ops::Range;
use std::rc::Rc;

use dxil::resource::ResourceClass;
use shader::layout::{DataType, Declaration, Form, Number, ROW_BYTES};

use super::host_structs;
use crate::json::{BufferLayout, LayoutCell};
use crate::trace::Trace;

/// Enough for every vector of the largest constant buffer.
const MOST_CELLS: usize = 4096;
/// What a buffer gets when the others have used up the budget.
const LEAST_CELLS: usize = 16;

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
        let declared = first.shader.declarations.clone();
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

/// Each buffer may take what the earlier ones left of a budget.
pub fn describe(buffers: &[Buffer]) -> Vec<BufferLayout> {
    let mut budget = 4 * MOST_CELLS;
    let describe = |buffer: &Buffer| {
        let layout = buffer.describe(budget.clamp(LEAST_CELLS, MOST_CELLS));
        budget = budget.saturating_sub(layout.cells.len());
        layout
    };
    buffers.iter().map(describe).collect()
}

impl Buffer {
    fn describe(&self, most: usize) -> BufferLayout {
        let mut members = self.members(0..u32::MAX, most);
        let truncated = members.len() > most;
        members.truncate(most);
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
        let mut cells = Vec::new();
        let mut end = 0;
        for member in members {
            if member.offset > end {
                push_by_rows(padding(end, member.offset), 4 * most, &mut cells);
            }
            end = end.max(member.offset.saturating_add(member.size));
            push_by_rows(member, 4 * most, &mut cells);
        }
        if size > end && !truncated {
            push_by_rows(padding(end, size), 4 * most, &mut cells);
        }
        let [cpp, rust] = host_structs::declare(&self.name, &self.contents, size);
        BufferLayout { name: self.name.clone(), kind: self.kind.into(), size, cells, truncated, cpp, rust }
    }

    /// The names of the members that have a byte in a range.
    pub fn members_within(&self, offset: u32, size: u32) -> Vec<String> {
        self.members(offset..offset.saturating_add(size), MOST_CELLS).into_iter().map(|cell| cell.name).collect()
    }

    /// Each scalar, vector, and row or column of a matrix that has a byte in `bytes`, by offset. It stops after `most`.
    fn members(&self, bytes: Range<u32>, most: usize) -> Vec<LayoutCell> {
        let mut collector = Collector { bytes, most, cells: Vec::new() };
        let root = if matches!(self.contents.form, Form::Struct(_)) { "" } else { "element" };
        collector.add(&self.contents, root, 0, None);
        let mut cells = collector.cells;
        cells.sort_by_key(|cell| cell.offset);
        // Bit-fields share their bytes.
        cells.dedup_by(|later, first| {
            (later.offset == first.offset).then(|| first.name += &format!(", {}", later.name)).is_some()
        });
        cells
    }
}

struct Collector {
    bytes: Range<u32>,
    most: usize,
    cells: Vec<LayoutCell>,
}

impl Collector {
    fn wants(&self, offset: u32, size: u32) -> bool {
        let end = offset.saturating_add(size);
        self.cells.len() <= self.most && offset.max(self.bytes.start) < end.min(self.bytes.end)
    }

    fn add(&mut self, ty: &DataType, name: &str, offset: u32, member: Option<u32>) {
        if !self.wants(offset, ty.size) {
            return;
        }
        let step = |stride: u32, index| offset.saturating_add(stride.saturating_mul(index));
        match &ty.form {
            Form::Number(number) => {
                let (label, lines, stride, length) = lines_of(*number);
                for line in 0..lines {
                    let offset = step(stride, line);
                    let size = length * number.component.bits() / 8;
                    if self.wants(offset, size) {
                        let name = if lines == 1 { name.into() } else { format!("{name} {label} {line}") };
                        let type_name = ty.name.clone();
                        let member = member.or(Some(0));
                        self.cells.push(LayoutCell { name, type_name, offset, size, member });
                    }
                }
            }
            Form::Array { element, length, stride } => {
                let first = self.bytes.start.saturating_sub(offset).checked_div(*stride).unwrap_or(0);
                for index in (first..*length).take(self.most + 1) {
                    if !self.wants(step(*stride, index), *stride) {
                        break;
                    }
                    self.add(element, &format!("{name}[{index}]"), step(*stride, index), member);
                }
            }
            Form::Struct(fields) => {
                for (field, index) in fields.iter().zip(0..) {
                    let path = if name.is_empty() { field.name.clone() } else { format!("{name}.{}", field.name) };
                    self.add(&field.ty, &path, offset.saturating_add(field.offset), member.or(Some(index)));
                }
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

fn push_by_rows(mut cell: LayoutCell, most: usize, cells: &mut Vec<LayoutCell>) {
    while cell.size > 0 && cells.len() < most {
        let size = cell.size.min(ROW_BYTES - cell.offset % ROW_BYTES);
        cells.push(LayoutCell { size, ..cell.clone() });
        cell.offset = cell.offset.saturating_add(size);
        cell.size -= size;
    }
}
