//! Buffers from CSV: a row for each element, under a header that names the fields or else in their order.

use csv::{ReaderBuilder, StringRecord, Trim};
use rustc_hash::FxHashMap;
use texture::invalid;

use super::fields::{Element, Field};
use crate::{Fallible, Value};

/// What tools call the column that numbers the rows.
const INDEX_COLUMNS: [&str; 4] = ["", "element", "index", "row"];

pub fn read(text: &str, element: &Element) -> Fallible<Vec<u8>> {
    let first_line = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#')).unwrap_or_default();
    let delimiter = *[b'\t', b';'].iter().find(|&&mark| first_line.contains(char::from(mark))).unwrap_or(&b',');
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).comment(Some(b'#')).delimiter(delimiter);
    let mut columns: Option<Vec<Option<&Field>>> = None;
    let mut decimal_mark = None;
    let mut bytes = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| invalid(error.to_string()))?;
        let at = |cause: String| invalid(format!("line {}: {cause}", line_of(text, &record)));
        let mut cells: Vec<&str> = record.iter().collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if cells.is_empty() {
            continue;
        }
        if columns.is_none() && !cells.iter().any(|cell| is_number(cell)) {
            columns = Some(named_columns(&cells, element).map_err(at)?);
            continue;
        }
        let in_order = columns.get_or_insert_with(|| {
            // Several texels may share a line, as they share a row of the picture.
            let is_repeated = element.root.parts.iter().all(|part| part.parts.is_empty()) && !element.is_single;
            let count = if is_repeated { cells.len() / element.fields.len().max(1) } else { 1 };
            (0..count.max(1)).flat_map(|_| element.fields.iter().map(Some)).collect()
        });
        if cells.len() != in_order.len() {
            return Err(at(format!("it needs {} values, and has {}", in_order.len(), cells.len())));
        }
        if element.is_single && !bytes.is_empty() {
            return Err(at("a constant buffer takes only one row of values".into()));
        }
        let values: Vec<_> = in_order.iter().zip(cells).filter_map(|(field, cell)| Some(((*field)?, cell))).collect();
        for values in values.chunks(element.fields.len().max(1)) {
            let bytes = element.append(&mut bytes)?;
            for &(field, cell) in values {
                let set = with_point(cell, delimiter, &mut decimal_mark)
                    .and_then(|text| field.set(bytes, &Value::Text(text)));
                set.map_err(|cause| at(format!("{} cannot be '{cell}': {cause}", field.name())))?;
            }
        }
    }
    if bytes.is_empty() { Err(invalid("it has no rows of values")) } else { Ok(bytes) }
}

/// A record's position is before the empty lines that precede it.
fn line_of(text: &str, record: &StringRecord) -> usize {
    let start = record.position().map_or(0, |position| position.byte() as usize);
    let rest = text.get(start..).unwrap_or_default().trim_start_matches(['\r', '\n']);
    let before = &text[..text.len() - rest.len()];
    1 + before.matches('\n').count().max(before.matches('\r').count())
}

fn is_number(cell: &str) -> bool {
    let cell = cell.to_ascii_lowercase();
    cell.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
        || matches!(cell.trim_start_matches('-'), "nan" | "inf" | "infinity" | "true" | "false")
}

/// A file that does not part its values with commas may have decimal commas, but then no decimal points.
fn with_point(cell: &str, delimiter: u8, mark_so_far: &mut Option<char>) -> Result<String, String> {
    for mark in cell.chars().filter(|c| matches!(c, '.' | ',')) {
        if mark == ',' && delimiter == b',' || *mark_so_far.get_or_insert(mark) != mark {
            return Err("the file has both commas and points in use; save it with points and no grouping".into());
        }
    }
    Ok(cell.replace(',', "."))
}

/// The field of each column. Fields that no column names stay 0.
fn named_columns<'a>(cells: &[&str], element: &'a Element) -> Result<Vec<Option<&'a Field>>, String> {
    // A loose spelling that two fields share stands for neither.
    let mut loose: FxHashMap<String, Option<usize>> = FxHashMap::default();
    for (index, field) in element.fields.iter().enumerate() {
        for spelling in spellings(field.name()) {
            loose.entry(spelling).and_modify(|shared| *shared = None).or_insert(Some(index));
        }
    }
    let exact: FxHashMap<&str, usize> = element.fields.iter().map(Field::name).zip(0..).collect();
    let mut is_taken = vec![false; element.fields.len()];
    let column = |(position, &cell): (usize, &&str)| {
        let is_lone = element.fields.len() == 1 && element.fields[0].path.is_empty() && position + 1 == cells.len();
        let found = exact.get(cell).copied().or_else(|| *loose.get(&squeezed(cell))?).or(is_lone.then_some(0));
        match found {
            Some(index) if std::mem::replace(&mut is_taken[index], true) => {
                Err(format!("the column '{cell}' comes twice"))
            }
            Some(index) => Ok(Some(&element.fields[index])),
            None if position == 0 && cells.len() > 1 && INDEX_COLUMNS.contains(&&*squeezed(cell)) => Ok(None),
            None => {
                let names: Vec<&str> = element.fields.iter().take(12).map(Field::name).collect();
                Err(format!("the header names '{cell}', which is none of the fields: {}", names.join(", ")))
            }
        }
    };
    cells.iter().enumerate().map(column).collect()
}

/// `colour.x` may also be written as `Colour_X`, `colour.r` or `colour[0]`.
fn spellings(name: &str) -> Vec<String> {
    let (stem, last) = name.rsplit_once('.').unwrap_or(("", name));
    match ["x", "y", "z", "w"].iter().position(|&letter| letter == last) {
        Some(index) => ["xyzw", "rgba", "0123"].map(|letters| squeezed(stem) + &letters[index..=index]).into(),
        None => vec![squeezed(name)],
    }
}

fn squeezed(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
