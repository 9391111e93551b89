//! The lines of a stage's text: where each came from, and how they differ from another stage's.

use std::rc::Rc;

use diagnostics::Span;
use ir::text::Line;
use ir::{Inst, Module, Opcode};
use rustc_hash::FxHashMap;

use super::Trace;
use super::snapshots::Snapshot;
use crate::json::{Diff, Listing, RemovedLines};

impl Trace {
    /// The instruction and the source line behind each line of a stage's text.
    pub fn listing(&mut self, index: usize) -> Option<Listing> {
        let (instructions, spans): (Vec<i32>, Vec<Span>) = match self.snapshot(index) {
            Some(snapshot) => snapshot
                .listing()
                .lines
                .iter()
                .map(|&line| (instruction_id(line), span_of(&snapshot.shader.module, line)))
                .unzip(),
            None => self.preprocessed_at(index)?.lines.iter().map(|&span| (-1, span)).unzip(),
        };
        let source = |&span: &Span| self.report.sources.line(span).map_or((0, 0), |(file, line)| (file.0, line));
        let (source_files, source_lines) = spans.iter().map(source).unzip();
        let (inlined_at, calls) = self.inlined_calls(index, &instructions);
        Some(Listing { instructions, source_lines, source_files, inlined_at, calls })
    }

    /// How the text of stage `index` differs from that of stage `base`, which may be earlier or later.
    pub fn diff(&mut self, index: usize, base: usize) -> Option<Diff> {
        let new = self.snapshot(index)?;
        let old = self.snapshot(base)?;
        let mut diff = Diff { added: Vec::new(), changed: Vec::new(), removed: Vec::new() };
        if Rc::ptr_eq(&new, &old) {
            return Some(diff);
        }
        let new_rows = rows(&new);
        let old_rows = rows(&old);
        let old_positions: FxHashMap<_, usize> = old_rows.iter().enumerate().map(|(at, row)| (row.key, at)).collect();
        let common = new_rows.iter().enumerate().filter_map(|(at, row)| Some((at, *old_positions.get(&row.key)?)));
        let mut pairs = longest_rising_run(&common.collect::<Vec<_>>());
        pairs.push((new_rows.len(), old_rows.len()));

        let mut new_at = 0;
        let mut old_at = 0;
        for (new_match, old_match) in pairs {
            let gone = &old_rows[old_at..old_match];
            if !gone.is_empty() {
                diff.removed.push(RemovedLines {
                    before: new_rows.get(new_at).map_or(new.listing().lines.len() as u32 + 1, |row| row.number),
                    lines: gone.iter().map(|row| row.text.into()).collect(),
                    instructions: gone.iter().map(|row| instruction_id(row.line)).collect(),
                });
            }
            diff.added.extend(new_rows[new_at..new_match].iter().map(|row| row.number));
            if let Some(row) = new_rows
                .get(new_match)
                .filter(|row| differs(&new.shader.module, row, &old.shader.module, &old_rows[old_match]))
            {
                diff.changed.push(row.number);
            }
            new_at = new_match + 1;
            old_at = old_match + 1;
        }
        Some(diff)
    }
}

fn instruction_id(line: Line) -> i32 {
    if let Line::Inst(inst) = line { inst.index() as i32 } else { -1 }
}

fn span_of(module: &Module, line: Line) -> Span {
    match line {
        Line::Inst(inst) => module.span(inst),
        Line::Global(global) => module.global_span(global),
        Line::Metadata(md) => module.md_span(md),
        _ => Span::NONE,
    }
}

/// A line that says something.
struct Row<'a> {
    number: u32,
    line: Line,
    text: &'a str,
    /// What it shows, the words that tell it from others of its kind, and which of an instruction's lines it is.
    key: (Line, &'a str, u32),
}

fn rows(snapshot: &Snapshot) -> Vec<Row<'_>> {
    let mut rows: Vec<Row<'_>> = Vec::with_capacity(snapshot.listing().lines.len());
    let mut repeats: FxHashMap<&str, u32> = FxHashMap::default();
    for ((text, &line), number) in snapshot.listing().text.lines().zip(&snapshot.listing().lines).zip(1..) {
        let words = match (line == Line::Other).then(|| text.split_once(" = ")) {
            None => "",
            Some(None) => continue,
            // Facts of one kind share what stands before their `=`.
            Some(Some(_)) if text.starts_with(';') => text,
            Some(Some((name, value))) if name.starts_with("attributes") => value,
            Some(Some((name, _))) => name,
        };
        let part = if line == Line::Other {
            *repeats.entry(words).and_modify(|count| *count += 1).or_insert(0)
        } else {
            rows.last().filter(|last| last.line == line).map_or(0, |last| last.key.2 + 1)
        };
        rows.push(Row { number, line, text, key: (line, words, part) });
    }
    rows
}

fn differs(new: &Module, new_row: &Row<'_>, old: &Module, old_row: &Row<'_>) -> bool {
    let same_dialect = new.dialect() == old.dialect();
    match new_row.line {
        _ if new_row.text == old_row.text => false,
        Line::Inst(inst) => {
            !same_instruction(new, old, inst) || !same_dialect && !equal_but_for_numbers(new_row.text, old_row.text)
        }
        Line::Label(block) => new.name(block) != old.name(block),
        Line::Metadata(md) => new[md] != old[md],
        Line::NamedMetadata(name) => new.named_metadata(&new[name]) != old.named_metadata(&old[name]),
        Line::Global(global) if new.attrs(global) != old.attrs(global) => true,
        Line::Global(_) | Line::Type(_) | Line::Other => !equal_but_for_numbers(new_row.text, old_row.text),
    }
}

/// Ids mean the same in both modules, since one grew from the other.
fn same_instruction(new: &Module, old: &Module, inst: Inst) -> bool {
    let shape = |module: &Module| (module.opcode(inst), module.flags(inst), module.type_of(inst));
    shape(new) == shape(old)
        && new.operands(inst) == old.operands(inst)
        && new.attachments(inst) == old.attachments(inst)
        && (new.opcode(inst) != Opcode::Phi || new.incoming(inst).eq(old.incoming(inst)))
}

/// Compares two lines without the digits after each `%`, `#` and `!`.
fn equal_but_for_numbers(a: &str, b: &str) -> bool {
    fn pieces(text: &str) -> impl Iterator<Item = &str> {
        text.split(['%', '#', '!']).map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()))
    }
    pieces(a).eq(pieces(b))
}

/// The most pairs, in their order, whose second members rise too. The rest are lines that moved.
fn longest_rising_run(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair that ends the best run of that length; and for each pair, the one before it.
    let mut ends = Vec::<usize>::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run: Vec<_> =
        std::iter::successors(ends.last().copied(), |&index| before[index]).map(|index| pairs[index]).collect();
    run.reverse();
    run
}
