//! The scalars of a run, under the names and in the types that the shader gives them.

use std::collections::BTreeMap;

use dxil::eval::Scalar;
use dxil::resource::{ComponentType, Resource};
use dxil::signature::Element;
use interpreter::{Cell, Location, Signedness, Slot, Value};
use shader::layout::{DataType, Form};

use crate::json::{ValueRow, ValueTable};
use crate::trace::pictures::Buffer;

const MOST_ROWS: usize = 4096;

pub type Values = BTreeMap<String, Value>;

/// What the source declares, and the later stages have forgotten.
pub struct Names {
    pub resources: Vec<Resource>,
    pub buffers: Vec<Buffer>,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
}

/// A place, as the source knows it.
struct Named {
    table: String,
    name: String,
    declared: Option<ComponentType>,
}

impl Named {
    fn key(&self) -> String {
        format!("{} {}", self.table, self.name)
    }

    fn is_64_bit(&self) -> bool {
        self.declared.is_some_and(|declared| declared.bits() == 64)
    }

    /// The type of the place, which a stage may load or store as another of the same width.
    fn type_of(&self, accessed: Scalar) -> (Scalar, Signedness) {
        let Some(declared) = self.declared.filter(|declared| declared.bits() == accessed.width()) else {
            return (accessed, Signedness::Unknown);
        };
        let ty = match (declared.is_float(), declared.bits()) {
            (true, 16) => Scalar::F16,
            (true, 32) => Scalar::F32,
            (true, _) => Scalar::F64,
            (false, width) => Scalar::Int(width),
        };
        (ty, if declared.is_signed_int() { Signedness::Signed } else { Signedness::Unsigned })
    }
}

impl Names {
    /// The bits that `values` has under the name of a place.
    pub fn given(&self, values: &Values, place: &Location, loaded: Scalar) -> Option<u64> {
        let low_word = previous_word(place).map(|low| self.name(&low)).filter(Named::is_64_bit);
        let shift = if low_word.is_some() { 32 } else { 0 };
        let named = low_word.unwrap_or_else(|| self.name(place));
        let (ty, signedness) = named.type_of(if named.is_64_bit() { Scalar::Int(64) } else { loaded });
        let bits = values.get(&named.key())?.bits(ty, signedness).ok()?;
        Some(loaded.truncate(bits >> shift))
    }

    /// A table for each slot, and one for what has none.
    pub fn tables(&self, cells: &[Cell], values: &Values) -> Vec<ValueTable> {
        let mut cells: Vec<&Cell> = cells.iter().collect();
        cells.sort_by_key(|cell| cell.place.slot());
        cells.chunk_by(|a, b| a.place.slot() == b.place.slot()).map(|cells| self.table(cells, values)).collect()
    }

    fn table(&self, cells: &[&Cell], values: &Values) -> ValueTable {
        let mut rows = Vec::new();
        let mut rest = cells;
        while let Some((&cell, later)) = rest.split_first().filter(|_| rows.len() < MOST_ROWS) {
            let named = self.name(&cell.place);
            // The interpreter lists most 64-bit numbers as their two words.
            let is_low_word = named.is_64_bit() && cell.ty.width() == 32;
            let high =
                later.first().filter(|high| is_low_word && previous_word(&high.place).as_ref() == Some(&cell.place));
            let whole =
                high.map(|high| Cell { ty: Scalar::Int(64), bits: cell.bits | high.bits << 32, ..cell.clone() });
            rows.push(row(whole.as_ref().unwrap_or(cell), named, values));
            rest = &later[usize::from(high.is_some())..];
        }
        let first = &cells[0].place;
        let slot = first.slot().map(|slot| slot.to_string()).unwrap_or_default();
        ValueTable { name: self.name(first).table, slot, rows, omitted: rest.len() as u32 }
    }

    fn name(&self, place: &Location) -> Named {
        let bound = place.slot().and_then(|slot| self.resource_at(slot));
        let table = match (bound.filter(|(resource, _)| !resource.name.is_empty()), place.slot(), place) {
            (Some((resource, _)), ..) if resource.binding.size == 1 => resource.name.clone(),
            (Some((resource, index)), ..) => format!("{}[{index}]", resource.name),
            (None, Some(slot), _) => slot.to_string(),
            (None, None, Location::Signature { output: false, .. }) => "Inputs".into(),
            (None, None, _) => "Outputs".into(),
        };
        let resource = bound.map(|(resource, _)| resource);
        let buffer = resource.and_then(|resource| self.buffers.iter().find(|buffer| buffer.name == resource.name));
        let (name, declared) = describe(place, resource, buffer);
        Named { table, name, declared: declared.or_else(|| self.signature_type(place)) }
    }

    fn signature_type(&self, place: &Location) -> Option<ComponentType> {
        let Location::Signature { output, semantic, index, .. } = place else { return None };
        let elements = if *output { &self.outputs } else { &self.inputs };
        let holds = |element: &&Element| element.name.eq_ignore_ascii_case(semantic) && element.indices.contains(index);
        elements.iter().find(holds).map(|element| element.component)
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

/// Where the low word is, if this place is the high word of a 64-bit number.
fn previous_word(place: &Location) -> Option<Location> {
    match *place {
        Location::Bytes { slot, offset } => Some(Location::Bytes { slot, offset: offset.checked_sub(4)? }),
        Location::Texel { slot, coordinates, channel } if channel % 2 == 1 => {
            Some(Location::Texel { slot, coordinates, channel: channel - 1 })
        }
        _ => None,
    }
}

fn row(cell: &Cell, named: Named, values: &Values) -> ValueRow {
    let (ty, signedness) = named.type_of(cell.ty);
    let is_ambiguous =
        signedness == Signedness::Unknown && !ty.is_float() && ty.width() > 1 && ty.signed(cell.bits) < 0;
    let is_signed = signedness == Signedness::Signed || is_ambiguous;
    let kind = match (ty.is_float(), is_signed) {
        (true, _) => 'f',
        (false, true) => 'i',
        (false, false) => 'u',
    };
    let label = cell.place.to_string();
    let key = named.key();
    let by_label = || values.get(&label).map(|value| value.bits(cell.ty, Signedness::Unknown));
    let wanted = values.get(&key).map(|value| value.bits(ty, signedness)).or_else(by_label);
    ValueRow {
        type_name: format!("{kind}{}", ty.width()),
        value: decimal(ty, cell.bits, is_signed),
        unsigned: is_ambiguous.then(|| cell.bits.to_string()),
        given: wanted == Some(Ok(cell.bits)),
        refusal: wanted.and_then(Result::err),
        name: named.name,
        label,
        key,
    }
}

/// The name of a place within its table, and the type that is declared there.
fn describe(place: &Location, resource: Option<&Resource>, buffer: Option<&Buffer>) -> (String, Option<ComponentType>) {
    let letter = |index: u32| Location::CHANNELS[index as usize % 4];
    match *place {
        Location::Bytes { offset, .. } => {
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
        Location::Texel { coordinates, channel, .. } => {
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
        Location::Counter { .. } => ("counter".into(), Some(ComponentType::U32)),
        Location::Signature { invocation, ref semantic, index, column, .. } => {
            (format!("[{invocation}].{semantic}{index}.{}", letter(column)), None)
        }
        Location::Discarded { invocation } => (format!("[{invocation}] is discarded"), None),
    }
}

/// The type of the scalar that starts at an offset. Its path is appended to `path`.
fn scalar_at(ty: &DataType, offset: u32, path: &mut String) -> Option<ComponentType> {
    match &ty.form {
        Form::Number(number) => {
            let mut positions = (0..number.rows).flat_map(|row| (0..number.columns).map(move |column| (row, column)));
            match positions.find(|&(row, column)| number.offset(row, column) == offset)? {
                _ if number.rows * number.columns == 1 => {}
                (_, column) if number.rows == 1 => path.extend(['.', Location::CHANNELS[column as usize % 4]]),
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
