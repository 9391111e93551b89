//! Buffers from JSON: an array of elements, each nested as its type is.

use serde_json::Value as Json;
use texture::invalid;

use super::fields::{Element, Part};
use crate::{Fallible, Value};

/// Parses JSON, or gives the offset of the error and its cause.
pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, (usize, String)> {
    serde_json::from_str(text).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let own_words = || error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        (at, cause(text, at).unwrap_or_else(own_words))
    })
}

/// Names what people paste or type where JSON does not allow it, if that is what stands `at` an error.
fn cause(text: &str, at: usize) -> Option<String> {
    let cause = match (text.trim_start().chars().next(), text[at..].chars().next()) {
        (None, _) => "the file is empty; the least that it can hold is {}",
        (Some('0'..='9'), _) => "this looks like a listing with line numbers; copy the JSON without them",
        (_, Some('`')) => "this is a Markdown fence; copy only what is inside it",
        (_, Some('/' | '#')) => "JSON has no comments",
        _ if text[at..].starts_with("NaN") || text[at..].starts_with("Inf") => {
            "JSON has no NaN or Infinity; put it in quotes"
        }
        (_, Some(found @ ('\u{2010}'..='\u{201f}' | '\u{2212}' | '\u{a0}'))) => {
            let code = u32::from(found);
            return Some(format!(
                "U+{code:04X} is a typographic quote, dash or space, as web pages make them; JSON needs plain ones"
            ));
        }
        _ => return None,
    };
    Some(cause.into())
}

pub fn read_text(text: &str, element: &Element) -> Fallible<Vec<u8>> {
    let located = |(at, cause)| invalid(format!("line {}: {cause}", text[..at].split('\n').count()));
    read(&parse_json(text).map_err(located)?, element)
}

pub fn read(json: &Json, element: &Element) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    let width = element.fields.len().max(1);
    let at = |index: usize| move |cause| invalid(format!("element {index}: {cause}"));
    match json {
        _ if element.is_single => write(element, &element.root, json, element.append(&mut bytes)?).map_err(invalid)?,
        Json::Array(items) if items.iter().all(is_scalar) && items.len() % width != 0 => {
            return Err(invalid(format!("its {} numbers do not fill elements of {width} each", items.len())));
        }
        Json::Array(items) if items.iter().all(is_scalar) => {
            for (index, scalars) in items.chunks(width).enumerate() {
                write_scalars(element, &element.root, scalars, element.append(&mut bytes)?).map_err(at(index))?;
            }
        }
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                write(element, &element.root, item, element.append(&mut bytes)?).map_err(at(index))?;
            }
        }
        _ => return Err(invalid("it must be an array, with an item for each element of the buffer")),
    }
    Ok(bytes)
}

fn is_scalar(json: &Json) -> bool {
    !json.is_array() && !json.is_object()
}

/// Members that are left out, and the end of an array, stay 0.
fn write(element: &Element, part: &Part, json: &Json, bytes: &mut [u8]) -> Result<(), String> {
    let name = if part.name.is_empty() { "the element".into() } else { format!("'{}'", part.name) };
    match json {
        Json::Object(members) => members.iter().try_for_each(|(key, value)| {
            let member = part.parts.iter().find(|member| member.name == *key).ok_or_else(|| {
                let names: Vec<&str> = part.parts.iter().take(12).map(|member| &*member.name).collect();
                format!("{name} has no member '{key}'; it has: {}", names.join(", "))
            })?;
            write(element, member, value, bytes)
        }),
        Json::Array(items) if items.len() == part.fields.len() && items.iter().all(is_scalar) => {
            write_scalars(element, part, items, bytes)
        }
        Json::Array(items) if items.len() == part.parts.len() || part.is_array && items.len() < part.parts.len() => {
            part.parts.iter().zip(items).try_for_each(|(part, item)| write(element, part, item, bytes))
        }
        Json::Array(items) => {
            Err(format!("{name} holds {} numbers, and {} items are given", part.fields.len(), items.len()))
        }
        _ if part.fields.len() == 1 => write_scalars(element, part, std::slice::from_ref(json), bytes),
        _ => Err(format!("{name} holds {} numbers, and only {json} is given", part.fields.len())),
    }
}

fn write_scalars(element: &Element, part: &Part, scalars: &[Json], bytes: &mut [u8]) -> Result<(), String> {
    element.fields[part.fields.clone()].iter().zip(scalars).try_for_each(|(field, json)| {
        let value = Value::Text(json.as_str().map_or_else(|| json.to_string(), str::to_owned));
        field.set(bytes, &value).map_err(|cause| format!("{} cannot be {json}: {cause}", field.name()))
    })
}
