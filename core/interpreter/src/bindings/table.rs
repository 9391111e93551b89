//! Buffers from CSV: a row for each element, under a header that names the fields or else in their order.

use csv::{ReaderBuilder, StringRecord, Trim};
use rustc_hash::FxHashMap;
use texture::invalid;

use super::fields::{Element, Field};
use crate::{Fallible, Value};

/// A line that starts so is a comment. Without the space it may be a spreadsheet's error, such as `#DIV/0!`.
const COMMENT: &str = "# ";

pub fn read(text: &str, element: &Element) -> Fallible<Vec<u8>> {
    let first_line =
        text.lines().find(|line| !line.trim().is_empty() && !line.starts_with(COMMENT)).unwrap_or_default();
    let delimiter = *[b'\t', b';'].iter().find(|&&mark| first_line.contains(char::from(mark))).unwrap_or(&b',');
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter);
    let mut columns: Option<Vec<Option<&Field>>> = None;
    let mut decimal_mark = None;
    let mut bytes = Vec::new();
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| invalid(error.to_string()))?;
        let at = |cause: String| invalid(format!("line {}: {cause}", line_of(text, &record)));
        let mut cells: Vec<&str> = record.iter().collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        // Excel reads the delimiter from a first line such as `sep=;`.
        if cells.first().is_none_or(|first| first.starts_with(COMMENT) || first.starts_with("sep=")) {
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
        let needed = in_order.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if !(needed..=in_order.len()).contains(&cells.len()) {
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
    cell.trim_start_matches(['-', '\u{2212}', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
        || matches!(cell.trim_start_matches('-'), "nan" | "inf" | "infinity" | "true" | "false")
}

/// A file that does not part its values with commas may have decimal commas, but then no decimal points.
fn with_point(cell: &str, delimiter: u8, mark_so_far: &mut Option<char>) -> Result<String, String> {
    for mark in cell.chars().filter(|c| matches!(c, '.' | ',')) {
        if mark == ',' && delimiter == b',' || *mark_so_far.get_or_insert(mark) != mark {
            return Err("the file has both commas and points in use; save it with points and no grouping".into());
        }
    }
    Ok(cell.replace(',', ".").replace('\u{2212}', "-"))
}

/// The field of each column. Other columns are passed over, so every field but padding must have one.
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
    let is_lone = matches!(&element.fields[..], [field] if field.path.is_empty());
    let column = |(position, &cell): (usize, &&str)| {
        let is_word = cell.chars().all(|c| c.is_alphanumeric() || " _.".contains(c));
        let lone = (is_lone && is_word && position + 1 == cells.len()).then_some(0);
        match exact.get(cell).copied().or_else(|| *loose.get(&squeezed(cell))?).or(lone) {
            Some(index) if std::mem::replace(&mut is_taken[index], true) => {
                Err(format!("the column '{cell}' comes twice"))
            }
            index => Ok(index.map(|index| &element.fields[index])),
        }
    };
    let columns = cells.iter().enumerate().map(column).collect::<Result<Vec<_>, _>>()?;
    let is_missing = |(field, is_taken): &(&Field, bool)| !is_taken && !field.path.to_ascii_lowercase().contains("pad");
    let missing: Vec<&str> =
        element.fields.iter().zip(is_taken).filter(is_missing).take(12).map(|it| it.0.name()).collect();
    if missing.is_empty() && columns.iter().any(Option::is_some) {
        return Ok(columns);
    }
    Err(format!("the header, which starts with '{}', has no column for {}", cells[0], missing.join(", ")))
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
