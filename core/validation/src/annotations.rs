//! The rules on `!dx.typeAnnotations`: its shape, and the layouts that it gives to constant buffers.

use dxil::resource::{ComponentType, ResourceClass};
use ir::{Md, Module, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use shader_metadata::Datum;
use shader_metadata::layout::TYPE_ANNOTATIONS;

use crate::checker::Checker;
use crate::resources::describe;
use crate::rules::*;
use crate::types::innermost;

const STRUCTS: u32 = 0;
const TEMPLATE_ARGUMENTS_TAG: u32 = 0;
const FIELD_TAGS: std::ops::RangeInclusive<u32> = 2..=13;
const MATRIX_TAG: u32 = 2;
const OFFSET_TAG: u32 = 3;
const NAME_TAG: u32 = 6;
const COMPONENT_TAG: u32 = 7;
const COLUMN_MAJOR: u32 = 2;
const ROW_BYTES: u64 = 16;

/// Each struct's annotation: its size, and then a node for each field.
type Structs<'a> = FxHashMap<Type, &'a Datum<'a>>;

pub(crate) fn check(checker: &mut Checker) {
    let module = checker.module;
    let lists = match TYPE_ANNOTATIONS.read(module) {
        Ok(lists) => lists,
        Err(error) => return checker.push(error),
    };
    let mut structs = Structs::default();
    let mut functions = FxHashSet::default();
    for list in &lists {
        if list.operands().len() < 3 {
            checker.at_span(list.span(), &MALFORMED_METADATA, "a list of type annotations cannot be empty");
        }
        for pair in list.operands().get(1..).unwrap_or_default().chunks_exact(2) {
            let is_valid = match pair[0] {
                Datum::Type(ty) if list[0].as_u32() == STRUCTS => {
                    fits_struct(module, ty, &pair[1]) && structs.insert(ty, &pair[1]).is_none()
                }
                _ => fits_function(module, &pair[0], &pair[1]) && functions.insert(pair[0].as_global(module)),
            };
            if !is_valid {
                let message = "this must be the only annotation of its subject, and have known tags for each field";
                checker.at_span(pair[1].span().or(list.span()), &MALFORMED_METADATA, message);
            }
        }
    }
    if !structs.is_empty() {
        check_constant_buffers(checker, &structs);
    }
}

fn is_field(node: &Datum) -> bool {
    *node != Datum::Null
        && node.operands().chunks_exact(2).all(|pair| FIELD_TAGS.contains(&pair[0].as_u32()) && pair[1] != Datum::Null)
}

fn fits_struct(module: &Module, ty: Type, annotation: &Datum) -> bool {
    let Some(nodes) = annotation.operands().get(1..).filter(|_| module.is_struct(ty)) else { return false };
    match nodes.split_at_checked(module.fields(ty).len()) {
        // An empty struct is `{ i8 }` or `{}`, with only its size.
        _ if nodes.is_empty() => module.fields(ty).len() <= 1,
        Some((fields, [])) => fields.iter().all(is_field),
        Some((fields, [extra])) => {
            let arguments = extra.tag(TEMPLATE_ARGUMENTS_TAG).filter(|_| extra.operands().len() == 2);
            fields.iter().all(is_field) && arguments.is_some_and(|list| are_template_arguments(module, list))
        }
        _ => false,
    }
}

/// Each is a tag, 0 for a type or 1 for an integer, and a value.
fn are_template_arguments(module: &Module, list: &Datum) -> bool {
    let Datum::Raw(list) = *list else { return false };
    let is_argument = |argument: &Option<Md>| match argument.and_then(|node| module.md_operands(node)) {
        Some(&[Some(tag), Some(_)]) => matches!(module.md_as_int(tag), Some(0 | 1)),
        _ => false,
    };
    module.md_operands(list).is_some_and(|arguments| arguments.iter().all(is_argument))
}

fn fits_function(module: &Module, symbol: &Datum, annotation: &Datum) -> bool {
    let Some(func) = symbol.as_global(module).filter(|&global| module.is_function(global)) else { return false };
    annotation.operands().len() == 1 + module.param_types(func).len()
        && annotation.operands().iter().all(|parameter| is_field(&parameter[1]) && parameter[2] != Datum::Null)
}

fn check_constant_buffers(checker: &mut Checker, structs: &Structs) {
    let module = checker.module;
    let mut seen = FxHashSet::default();
    for (resource, ty) in checker.resources.list.iter().zip(shader_metadata::recorded_types(module)) {
        let mut pending = Vec::from_iter(ty.filter(|_| resource.properties.class == ResourceClass::Cbv));
        while let Some(ty) = pending.pop().map(|ty| innermost(module, ty)) {
            if !structs.contains_key(&ty) || !seen.insert(ty) {
                continue;
            }
            pending.extend(module.fields(ty));
            if let Some((rule, field, problem)) = layout_violation(checker, structs, ty) {
                let name = field.tag(NAME_TAG).map_or("", Datum::as_text);
                let offset = field.tag_u32(OFFSET_TAG);
                let message = format!("the member '{name}' at byte {offset} of {} {problem}", describe(resource));
                checker.at_span(field.span().or(resource.span), rule, message);
            }
        }
    }
}

/// The first field of a struct that is misplaced, with the rule that it breaks and the end of a sentence about it.
fn layout_violation<'a>(
    checker: &Checker,
    structs: &Structs<'a>,
    ty: Type,
) -> Option<(&'static Rule, &'a Datum<'a>, &'static str)> {
    let module = checker.module;
    let annotation = structs[&ty];
    let mut ranges = Vec::new();
    for (&field_type, field) in module.fields(ty).iter().zip(&annotation.operands()[1..]) {
        let start = u64::from(field.tag_u32(OFFSET_TAG));
        let end = start.saturating_add(field_size(checker, structs, field_type, field));
        if module.is_array(field_type) && start % ROW_BYTES != 0 {
            return Some((&CBUFFER_LAYOUT, field, "is an array, and so must start a row"));
        }
        if end > annotation[0].as_u64() {
            return Some((&CBUFFER_LAYOUT, field, "reaches past the size of its struct"));
        }
        ranges.extend((start < end).then_some((start, end, field)));
    }
    ranges.sort_by_key(|range| range.0);
    let overlap = ranges.windows(2).find(|pair| pair[1].0 < pair[0].1)?;
    Some((&PACKOFFSET_OVERLAP, overlap[1].2, "overlaps another"))
}

/// The bytes from a field's start to the end of its last element, as the validator counts them.
fn field_size(checker: &Checker, structs: &Structs, ty: Type, field: &Datum) -> u64 {
    let module = checker.module;
    let element = innermost(module, ty);
    let element_size = match (structs.get(&element), field.tag(MATRIX_TAG)) {
        (Some(annotation), _) => annotation[0].as_u64(),
        (None, Some(matrix)) if module.is_struct(element) => {
            let [rows, columns] = if matrix[2].as_u32() == COLUMN_MAJOR { [1, 0] } else { [0, 1] };
            u64::from(matrix[rows].as_u32().saturating_sub(1)) * ROW_BYTES + u64::from(matrix[columns].as_u32()) * 4
        }
        _ if module.is_struct(element) => 0,
        _ => {
            let component = match ComponentType::from_code(field.tag_u32(COMPONENT_TAG)).map(ComponentType::bits) {
                Some(64) => 8,
                Some(16) if checker.settings.has_native_16_bit_types() => 2,
                _ => 4,
            };
            component * u64::from(module.vector_len(element).unwrap_or(1))
        }
    };
    let arrays = std::iter::successors(Some(ty), |&ty| module.member_type(ty, 0)).take_while(|&ty| module.is_array(ty));
    let count = arrays.fold(1u64, |count, ty| count.saturating_mul(module.member_count(ty).into()));
    let stride = element_size.checked_next_multiple_of(ROW_BYTES).unwrap_or(u64::MAX);
    count.saturating_sub(1).saturating_mul(stride).saturating_add(element_size)
}
