//! The scalars of a run, under the names and in the types that the shader gives them.

use std::collections::BTreeMap;

use dxil::eval::Scalar;
use dxil::resource::{ComponentType, Resource};
use dxil::signature::Element;
use interpreter::{Cell, Declared, Location, Part, Signedness, Slot, Value};
use shader::layout::{DataType, Declaration, Form, Number};

use crate::json::{Member, ValueRow, ValueTable};
use crate::trace::pictures::Buffer;

pub const MOST_ROWS: usize = 4096;

pub type Values = BTreeMap<String, Value>;

/// What the source declares, and the later stages have forgotten.
pub struct Names {
    pub resources: Vec<Resource>,
    pub declarations: Vec<Declaration>,
    pub buffers: Vec<Buffer>,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    /// Patch constants, or the outputs of a mesh's primitives.
    pub constants: Vec<Element>,
}

/// A place, as the source knows it.
struct Named {
    table: String,
    name: String,
    declared: Option<ComponentType>,
    member: Option<Member>,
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
        Signedness::with_scalar(declared)
    }
}

impl Names {
    pub fn declared(&self) -> Declared<'_> {
        Declared { resources: &self.resources, declarations: &self.declarations }
    }

    /// What the source calls the resource in a slot, or else the slot.
    pub fn of_slot(&self, slot: Slot) -> String {
        let named = self.declared().resource_at(slot).filter(|(resource, _)| !resource.name.is_empty());
        named.map_or_else(|| slot.to_string(), |(resource, index)| Slot::name_in(resource, index))
    }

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
        let bound = place.slot().and_then(|slot| self.declared().resource_at(slot));
        let table = match (place.slot(), place) {
            (Some(slot), _) => self.of_slot(slot),
            (None, Location::Signature { output: false, .. }) => "Inputs".into(),
            (None, Location::Item { item, .. }) if !item.is_output() => "Inputs".into(),
            (None, _) => "Outputs".into(),
        };
        let resource = bound.map(|(resource, _)| resource);
        let buffer = resource.and_then(|resource| self.buffers.iter().find(|buffer| buffer.name == resource.name));
        if let Location::Bytes { offset, .. } = *place
            && let Some((name, declared, member)) = buffer.and_then(|buffer| member_at(buffer, offset))
        {
            return Named { table, name, declared: Some(declared), member: Some(member) };
        }
        let (name, declared) = describe(place, resource);
        Named { table, name, declared: declared.or_else(|| self.signature_type(place)), member: None }
    }

    fn signature_type(&self, place: &Location) -> Option<ComponentType> {
        let Location::Signature { output, part, semantic, index, .. } = place else { return None };
        let elements = match part {
            Part::Patch | Part::Primitive(_) => &self.constants,
            _ if *output => &self.outputs,
            _ => &self.inputs,
        };
        let holds = |element: &&Element| element.name.eq_ignore_ascii_case(semantic) && element.indices.contains(index);
        elements.iter().find(holds).map(|element| element.component)
    }
}

/// Adds what another shader of the same draw has read. A table that both have gets the rows of each.
pub fn merge(tables: &mut Vec<ValueTable>, other: ValueTable) {
    match tables.iter_mut().find(|table| table.name == other.name) {
        Some(table) => {
            let known: rustc_hash::FxHashSet<String> = table.rows.iter().map(|row| row.key.clone()).collect();
            table.rows.extend(other.rows.into_iter().filter(|row| !known.contains(&row.key)));
        }
        None => tables.push(other),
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
        member: named.member,
        label,
        key,
    }
}

/// The name of a place within its table, and the type that is declared there.
fn describe(place: &Location, resource: Option<&Resource>) -> (String, Option<ComponentType>) {
    let letter = |index: u32| Location::CHANNELS[index as usize % 4];
    match *place {
        Location::Bytes { offset, .. } => (format!("byte {offset}"), None),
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
        Location::Signature { invocation, part, ref semantic, index, column, .. } => {
            (format!("[{invocation}].{part}{semantic}{index}.{}", letter(column)), None)
        }
        Location::Item { invocation, item } => (format!("[{invocation}].{item}"), None),
        Location::Discarded { invocation } => (format!("[{invocation}] is discarded"), None),
    }
}

/// The name and the type of the scalar that starts at an offset, and the variable that it is part of.
fn member_at(buffer: &Buffer, offset: u64) -> Option<(String, ComponentType, Member)> {
    let stride = Some(u64::from(buffer.contents.size)).filter(|&size| size > 0 && buffer.kind == "structured");
    let mut path = String::new();
    let within = stride.map_or(offset, |stride| offset % stride);
    let (ty, number, [row, column]) = scalar_at(&buffer.contents, within.try_into().ok()?, &mut path)?;
    let element = stride.map(|stride| offset / stride);
    let start = element.map(|index| format!("[{index}]")).unwrap_or_default();
    let end = match number.rows {
        1 if number.columns == 1 => String::new(),
        1 => format!(".{}", Location::CHANNELS[column as usize % 4]),
        _ => format!("[{row}][{column}]"),
    };
    let member = Member {
        name: path.trim_start_matches('.').into(),
        type_name: ty.name.clone(),
        element: element.map(|index| index as u32),
        size: [number.rows, number.columns],
        position: [row, column],
    };
    Some((format!("{start}{path}{end}").trim_start_matches('.').into(), number.component, member))
}

/// The scalar, vector or matrix at an offset, and the row and column that start there. Its path is appended to `path`.
fn scalar_at<'a>(ty: &'a DataType, offset: u32, path: &mut String) -> Option<(&'a DataType, Number, [u32; 2])> {
    match &ty.form {
        Form::Number(number) => {
            let mut positions = (0..number.rows).flat_map(|row| (0..number.columns).map(move |column| [row, column]));
            Some((ty, *number, positions.find(|&[row, column]| number.offset(row, column) == offset)?))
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
