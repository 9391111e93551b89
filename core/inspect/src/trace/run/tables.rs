//! The scalars of a run, under the names and in the types that the shader gives them.

use dxil::eval::Scalar;
use dxil::resource::{ComponentType, Resource};
use interpreter::{Cell, Place, Slot};
use shader::layout::{DataType, Form};

use crate::json::{ValueRow, ValueTable};
use crate::trace::pictures::Buffer;

const MOST_ROWS: usize = 4096;

pub struct Names<'a> {
    pub resources: &'a [Resource],
    pub buffers: Vec<Buffer>,
}

impl Names<'_> {
    /// A table for each slot, and one for what has none.
    pub fn tables(&self, cells: &[Cell]) -> Vec<ValueTable> {
        let mut cells: Vec<&Cell> = cells.iter().collect();
        cells.sort_by_key(|cell| cell.place.slot());
        cells.chunk_by(|a, b| a.place.slot() == b.place.slot()).map(|cells| self.table(cells)).collect()
    }

    fn table(&self, cells: &[&Cell]) -> ValueTable {
        let slot = cells[0].place.slot();
        let bound = slot.and_then(|slot| self.resource_at(slot));
        let name = match (bound, slot, &cells[0].place) {
            (Some((resource, _)), ..) if resource.binding.size == 1 && !resource.name.is_empty() => {
                resource.name.clone()
            }
            (Some((resource, index)), ..) if !resource.name.is_empty() => format!("{}[{index}]", resource.name),
            (_, Some(slot), _) => slot.to_string(),
            (_, None, Place::Signature { output: false, .. }) => "Inputs".into(),
            (_, None, _) => "Outputs".into(),
        };
        let resource = bound.map(|bound| bound.0);
        let buffer = resource.and_then(|resource| self.buffers.iter().find(|buffer| buffer.name == resource.name));
        let is_wide = |cell: &Cell| {
            describe(&cell.place, resource, buffer).1.is_some_and(|declared| declared.bits() == 64)
                && cell.ty.width() == 32
        };
        let (mut rows, mut rest) = (Vec::new(), cells);
        while let Some((&cell, later)) = rest.split_first().filter(|_| rows.len() < MOST_ROWS) {
            // The interpreter lists most 64-bit numbers as their two words.
            let high = later.first().filter(|high| is_wide(cell) && is_next_word(&cell.place, &high.place));
            let whole =
                high.map(|high| Cell { ty: Scalar::Int(64), bits: cell.bits | high.bits << 32, ..cell.clone() });
            rows.push(row(whole.as_ref().unwrap_or(cell), resource, buffer));
            rest = &later[usize::from(high.is_some())..];
        }
        ValueTable {
            name,
            slot: slot.map(|slot| slot.to_string()).unwrap_or_default(),
            rows,
            omitted: rest.len() as u32,
        }
    }

    /// The resource, and which element of it the slot is.
    fn resource_at(&self, slot: Slot) -> Option<(&Resource, u32)> {
        let Slot::Register { class, space, register } = slot else { return None };
        let holds = |resource: &&Resource| {
            let binding = resource.binding;
            (resource.properties.class, binding.space) == (class, space)
                && (binding.lower_bound..=binding.upper_bound()).contains(&register)
        };
        self.resources.iter().find(holds).map(|resource| (resource, register - resource.binding.lower_bound))
    }
}

fn is_next_word(low: &Place, high: &Place) -> bool {
    match (low, high) {
        (Place::Bytes { offset, .. }, Place::Bytes { offset: next, .. }) => offset + 4 == *next,
        (Place::Texel { channel, .. }, Place::Texel { channel: next, .. }) => channel % 2 == 0 && channel + 1 == *next,
        _ => false,
    }
}

fn row(cell: &Cell, resource: Option<&Resource>, buffer: Option<&Buffer>) -> ValueRow {
    let (name, declared) = describe(&cell.place, resource, buffer);
    let declared = declared.filter(|declared| declared.bits() == cell.ty.width());
    let ty = if declared.is_some_and(|declared| declared.is_float() && declared.bits() == 64) {
        Scalar::F64
    } else {
        cell.ty
    };
    let is_signed = declared.is_some_and(ComponentType::is_signed_int);
    let kind = if ty.is_float() {
        'f'
    } else if is_signed {
        'i'
    } else {
        'u'
    };
    ValueRow {
        label: cell.place.to_string(),
        name,
        type_name: format!("{kind}{}", ty.width()),
        value: decimal(ty, cell.bits, is_signed),
    }
}

/// The name of a place within its table, and the type that is declared there.
fn describe(place: &Place, resource: Option<&Resource>, buffer: Option<&Buffer>) -> (String, Option<ComponentType>) {
    let letter = |index: u32| Place::CHANNELS[index as usize % 4];
    match *place {
        Place::Bytes { offset, .. } => {
            let member = buffer.and_then(|buffer| {
                let stride =
                    Some(u64::from(buffer.contents.size)).filter(|&size| size > 0 && buffer.kind == "structured");
                let mut path = stride.map(|stride| format!("[{}]", offset / stride)).unwrap_or_default();
                let component = scalar_at(
                    &buffer.contents,
                    stride.map_or(offset, |stride| offset % stride).try_into().ok()?,
                    &mut path,
                )?;
                Some((path.trim_start_matches('.').to_owned(), Some(component)))
            });
            member.unwrap_or_else(|| (format!("byte {offset}"), None))
        }
        Place::Texel { coordinates, channel, .. } => {
            let properties = resource.map(|resource| resource.properties);
            let count = properties.map_or(3, |properties| properties.kind.coordinates().clamp(1, 3)) as usize;
            let index: Vec<String> = coordinates[..count].iter().map(u32::to_string).collect();
            let words = properties.map_or(1, |properties| properties.component.bits().div_ceil(32).max(1));
            let component = if properties.is_some_and(|properties| properties.components == 1) {
                String::new()
            } else {
                format!(".{}", letter(channel / words))
            };
            let level = if coordinates[3] == 0 { String::new() } else { format!(" of level {}", coordinates[3]) };
            (format!("[{}]{component}{level}", index.join(", ")), properties.map(|properties| properties.component))
        }
        Place::Counter { .. } => ("counter".into(), None),
        Place::Signature { invocation, ref semantic, index, column, .. } => {
            (format!("[{invocation}].{semantic}{index}.{}", letter(column)), None)
        }
        Place::Discarded { invocation } => (format!("[{invocation}] is discarded"), None),
    }
}

/// The type of the scalar that starts at an offset. Its path is appended to `path`.
fn scalar_at(ty: &DataType, offset: u32, path: &mut String) -> Option<ComponentType> {
    match &ty.form {
        Form::Number(number) => {
            let mut positions = (0..number.rows).flat_map(|row| (0..number.columns).map(move |column| (row, column)));
            match positions.find(|&(row, column)| number.offset(row, column) == offset)? {
                _ if number.rows * number.columns == 1 => {}
                (_, column) if number.rows == 1 => path.extend(['.', Place::CHANNELS[column as usize % 4]]),
                (row, column) => *path += &format!("[{row}][{column}]"),
            }
            Some(number.component)
        }
        Form::Array { element, stride, .. } => {
            *path += &format!("[{}]", offset.checked_div(*stride)?);
            scalar_at(element, offset % stride, path)
        }
        Form::Struct(members) => {
            let member = members
                .iter()
                .find(|member| offset.checked_sub(member.offset).is_some_and(|inside| inside < member.ty.size))?;
            *path += &format!(".{}", member.name);
            scalar_at(&member.ty, offset - member.offset, path)
        }
    }
}

pub fn decimal(ty: Scalar, bits: u64, is_signed: bool) -> String {
    match ty {
        Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::F16 => format!("{:?}", ty.float(bits) as f32),
        Scalar::Int(_) if is_signed => ty.signed(bits).to_string(),
        Scalar::Int(_) => bits.to_string(),
    }
}
