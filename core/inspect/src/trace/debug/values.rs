//! The values of variables and instructions, in one lane.

use std::collections::BTreeMap;

use diagnostics::limits;
use dxil::eval::Scalar;
use dxil::resource::is_handle_type;
use interpreter::Probe;
use ir::debug::{DebugInfo, Element, SourceTypeKind};
use ir::{Module, SourceType, Value};
use rustc_hash::FxHashMap;

use super::symbols::{Instance, Symbols};
use crate::json::{DebugValue, SourceValue};

/// One scalar of a variable.
#[derive(Clone, Copy)]
pub enum Held {
    Bits(Scalar, u64),
    Unset,
    Removed,
}

/// What the marks that a lane has passed say of its variables, by offset.
#[derive(Default)]
pub struct Variables(FxHashMap<Instance, BTreeMap<u64, Held>>);

impl Variables {
    pub fn assign(&mut self, instance: Instance, offset: u64, held: Held) {
        self.0.entry(instance).or_default().insert(offset, held);
    }

    /// `budget` is how many more scalars may be read.
    pub fn read(
        &self,
        symbols: &Symbols,
        instance: Instance,
        wave: &mut Probe<'_, '_>,
        lane: usize,
        budget: &mut usize,
    ) -> SourceValue {
        let assigned = self.0.get(&instance);
        let memory = symbols.memory.get(&instance).map_or(&[][..], Vec::as_slice);
        let mut scalar = |offset: u64, ty: Scalar| {
            let part = memory[..memory.partition_point(|part| part.offset <= offset)].last();
            if let Some(part) = part.filter(|part| offset - part.offset < part.bytes) {
                let pointer = wave.scalar(part.pointer, 0, lane);
                let bits =
                    pointer.and_then(|pointer| wave.load(pointer, part.distance + offset - part.offset, ty, lane));
                return bits.map_or(Held::Unset, |bits| Held::Bits(ty, bits));
            }
            assigned.and_then(|parts| parts.get(&offset)).copied().unwrap_or(Held::Removed)
        };
        let mut reader =
            Reader { info: &symbols.info, scalar: &mut scalar, left: limits::DEBUG_SCALARS, found_any: false };
        let value = reader.read(symbols.info[instance.0].ty, 0);
        *budget = budget.saturating_sub(1 + limits::DEBUG_SCALARS - reader.left);
        if reader.found_any { value } else { SourceValue::Removed }
    }
}

impl Held {
    pub fn of(module: &Module, element: Option<Element>, wave: &Probe<'_, '_>, lane: usize) -> Held {
        let Some(Element { value, lane: index }) = element else { return Held::Removed };
        let ty = module.type_of(value);
        let member = module.fields(ty).get(index.unwrap_or(0) as usize).copied();
        match (Scalar::of(module, member.unwrap_or(ty)), wave.scalar(value, index.unwrap_or(0), lane)) {
            (Some(ty), Some(bits)) => Held::Bits(ty, bits),
            _ => Held::Unset,
        }
    }
}

struct Reader<'a> {
    info: &'a DebugInfo,
    scalar: &'a mut dyn FnMut(u64, Scalar) -> Held,
    /// How many more parts are shown.
    left: usize,
    found_any: bool,
}

impl Reader<'_> {
    fn read(&mut self, ty: SourceType, offset: u64) -> SourceValue {
        let info = self.info;
        let at = |element: SourceType, index: u32| offset + u64::from(index) * info[element].bytes;
        match info[ty].kind {
            SourceTypeKind::Vector { element, len } => {
                SourceValue::Vector((0..len).map(|index| self.number(element, at(element, index), None)).collect())
            }
            SourceTypeKind::Matrix { element, rows, columns, is_by_columns } => {
                let index = |row, column| if is_by_columns { column * rows + row } else { row * columns + column };
                let mut row = |row| {
                    (0..columns).map(|column| self.number(element, at(element, index(row, column)), None)).collect()
                };
                SourceValue::Vector((0..rows).map(|index| SourceValue::Vector(row(index))).collect())
            }
            SourceTypeKind::Array { element, len } => {
                let items = (0..len).map_while(|index| (self.left > 0).then(|| self.read(element, at(element, index))));
                SourceValue::Array(items.collect(), len)
            }
            SourceTypeKind::Struct(ref members) if members.is_empty() => {
                self.left = self.left.saturating_sub(1);
                self.found_any = true;
                SourceValue::Object(info[ty].name.clone())
            }
            SourceTypeKind::Struct(ref members) => {
                let mut fields = Vec::new();
                for member in members {
                    let unit = 8 * info[member.ty].bytes.max(1);
                    let value = match member.width {
                        _ if self.left == 0 => break,
                        Some(width) => {
                            let shift = member.offset_bits % unit;
                            self.number(
                                member.ty,
                                offset + (member.offset_bits - shift) / 8,
                                Some((shift as u32, width.into())),
                            )
                        }
                        None => self.read(member.ty, offset + member.offset_bits / 8),
                    };
                    match value {
                        SourceValue::Struct(inherited) if member.name.is_empty() => fields.extend(inherited),
                        _ if member.name.is_empty() => {}
                        _ => fields.push((member.name.clone(), value)),
                    }
                }
                SourceValue::Struct(fields)
            }
            _ => self.number(ty, offset, None),
        }
    }

    /// `bit_field` is its shift and its width.
    fn number(&mut self, ty: SourceType, offset: u64, bit_field: Option<(u32, u32)>) -> SourceValue {
        let described = &self.info[ty];
        let is_float = matches!(described.kind, SourceTypeKind::Float);
        let width = 8 * described.bytes.clamp(1, 8) as u32;
        self.left = self.left.saturating_sub(1);
        let held = (self.scalar)(offset, if is_float { float_of(width) } else { Scalar::Int(width) });
        self.found_any |= !matches!(held, Held::Removed);
        // A number of minimum precision may be held in fewer bits than its type has.
        let (ty, bits) = match (held, bit_field) {
            (Held::Unset, _) => return SourceValue::Unset,
            (Held::Removed, _) => return SourceValue::Removed,
            (Held::Bits(_, bits), Some((shift, width))) => (Scalar::Int(width.clamp(1, 64)), bits >> (shift % 64)),
            (Held::Bits(ty, bits), None) => (ty, bits),
        };
        match described.kind {
            SourceTypeKind::Float => float(float_of(ty.width()), bits),
            SourceTypeKind::Bool => SourceValue::Bool(ty.truncate(bits) != 0),
            SourceTypeKind::Signed if ty.width() > 1 || bit_field.is_some() => {
                SourceValue::Integer(ty.signed(bits).into())
            }
            _ => SourceValue::Integer(ty.truncate(bits).into()),
        }
    }
}

fn float_of(width: u32) -> Scalar {
    match width {
        16 => Scalar::F16,
        64 => Scalar::F64,
        _ => Scalar::F32,
    }
}

fn float(ty: Scalar, bits: u64) -> SourceValue {
    SourceValue::Float(match ty {
        Scalar::F32 => format!("{:e}", f32::from_bits(bits as u32)).parse().unwrap_or(f64::NAN),
        _ => ty.float(bits),
    })
}

pub fn describe(info: &DebugInfo, name: &str, ty: SourceType, value: SourceValue) -> DebugValue {
    let removed = value == SourceValue::Removed;
    DebugValue { name: name.into(), type_name: info[ty].name.clone(), text: value.to_string(), value, removed }
}

/// A scalar, vector or matrix in a register, in a source type.
pub fn in_source_type(
    info: &DebugInfo,
    ty: SourceType,
    module: &Module,
    value: Value,
    wave: &Probe<'_, '_>,
) -> SourceValue {
    let step = match info[ty].kind {
        SourceTypeKind::Vector { element, .. } | SourceTypeKind::Matrix { element, .. } => info[element].bytes,
        _ => info[ty].bytes,
    };
    let mut scalar = |offset: u64, _| {
        Held::of(module, Some(Element { value, lane: Some((offset / step.max(1)) as u32) }), wave, wave.lane)
    };
    Reader { info, scalar: &mut scalar, left: limits::DEBUG_SCALARS, found_any: false }.read(ty, 0)
}

/// The value of an instruction or an operand in the observed lane, as text. Integers are signed, as LLVM prints them.
pub fn in_words(module: &Module, value: Value, wave: &Probe<'_, '_>) -> String {
    const MOST_SHOWN: usize = 16;
    let is_handle = is_handle_type(module, module.type_of(value));
    let scalar = |(ty, index): (Option<Scalar>, u32)| match (ty, wave.scalar(value, index, wave.lane)) {
        (_, None) => SourceValue::Unset.to_string(),
        (_, Some(bits)) if is_handle => wave.describe_handle(bits),
        (None, Some(bits)) => wave.describe_pointer(bits),
        (Some(Scalar::Int(1)), Some(bits)) => (bits != 0).to_string(),
        (Some(ty @ Scalar::Int(_)), Some(bits)) => ty.signed(bits).to_string(),
        (Some(ty), Some(bits)) => float(ty, bits).to_string(),
    };
    let mut scalars: Vec<String> = wave.types(value).zip(0..).take(MOST_SHOWN + 1).map(scalar).collect();
    scalars.iter_mut().skip(MOST_SHOWN).for_each(|last| *last = "...".into());
    if scalars.len() > 1 { format!("({})", scalars.join(", ")) } else { scalars.concat() }
}
