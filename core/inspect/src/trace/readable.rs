//! A stage's text in the short form, line by line beside the exact one.

use dxil::ops::Op;
use ir::text::Line;
use ir::{Dialect, Inst, Module};
use rustc_hash::FxHashMap;

use super::Trace;
use super::snapshots::Snapshot;
use crate::analysis::readable::Speller;
use crate::analysis::sites::Sites;
use crate::json::{Diff, InlinedCall, Listing, Readable, RemovedLines};

/// A line of the short form, with the number of the exact line that it stands for, or 0.
type Row = (String, u32);

impl Trace {
    /// A stage's code in a short form for people, with how it differs from that of stage `base`.
    pub fn readable(&mut self, index: usize, base: Option<usize>) -> Option<Readable> {
        let exact = self.listing(index)?;
        let diff = base.and_then(|base| self.diff(index, base));
        self.readable_from(index, &exact, base.zip(diff.as_ref()))
    }

    /// The same, for a caller that already has the stage's listing, and its diff from a base.
    pub fn readable_from(&mut self, index: usize, exact: &Listing, diff: Option<(usize, &Diff)>) -> Option<Readable> {
        let snapshot = self.snapshot(index)?;
        let rows = rows(&snapshot, &mut Speller::new(&snapshot.shader, &self.report));
        let exact_lines: Vec<u32> = rows.iter().map(|row| row.1).collect();
        let listing = Listing {
            instructions: pick(&exact.instructions, &exact_lines, -1),
            source_lines: pick(&exact.source_lines, &exact_lines, 0),
            source_files: pick(&exact.source_files, &exact_lines, 0),
            inlined_at: pick(&exact.inlined_at, &exact_lines, -1),
            calls: exact.calls.clone(),
        };
        let diff = diff.and_then(|(base, diff)| self.readable_diff(base, diff, &rows, &listing.instructions));
        let text = rows.iter().flat_map(|row| [&*row.0, "\n"]).collect();
        Some(Readable { text, listing, exact_lines, diff, is_default: is_lowered(&snapshot.shader.module) })
    }

    /// Whether [`Trace::readable`] is the better form in which to show a stage.
    pub fn prefers_readable(&mut self, index: usize) -> bool {
        self.snapshot(index).is_some_and(|snapshot| is_lowered(&snapshot.shader.module))
    }

    /// The exact difference, without what the short form does not show.
    fn readable_diff(&mut self, base: usize, exact: &Diff, rows: &[Row], instructions: &[i32]) -> Option<Diff> {
        let old = self.snapshot(base)?;
        let mut speller = None;
        let numbered: Vec<(u32, u32)> = rows.iter().map(|row| row.1).zip(1..).filter(|pair| pair.0 > 0).collect();
        let at_or_after = |exact: u32| numbered.get(numbered.partition_point(|pair| pair.0 < exact));
        let shown = |&exact: &u32| at_or_after(exact).filter(|pair| pair.0 == exact).map(|pair| pair.1);
        let mut old_line = |id: i32| {
            let speller = speller.get_or_insert_with(|| Speller::new(&old.shader, &self.report));
            speller.line(Inst::from_index(id.try_into().ok()?)).map(indented)
        };

        let mut changed: Vec<u32> = exact.changed.iter().filter_map(shown).collect();
        changed.retain(|&line| {
            let id = instructions[line as usize - 1];
            id >= 0 && old_line(id).is_none_or(|old| old != rows[line as usize - 1].0)
        });
        let mut removed: Vec<RemovedLines> = Vec::new();
        for gone in &exact.removed {
            let before = at_or_after(gone.before).map_or(rows.len() as u32 + 1, |pair| pair.1);
            let ids = gone.instructions.chunk_by(|a, b| a == b).map(|lines| lines[0]);
            for (id, text) in ids.filter_map(|id| Some((id, old_line(id)?))) {
                if removed.last().is_none_or(|last| last.before != before) {
                    removed.push(RemovedLines { before, lines: Vec::new(), instructions: Vec::new() });
                }
                let run = removed.last_mut()?;
                run.lines.push(text);
                run.instructions.push(id);
            }
        }
        Some(Diff { added: exact.added.iter().filter_map(shown).collect(), changed, removed })
    }

    /// For each of `instructions`, the call that it was inlined at; and those calls.
    pub(super) fn inlined_calls(&mut self, index: usize, instructions: &[i32]) -> (Vec<i32>, Vec<InlinedCall>) {
        let Some(snapshot) = self.snapshot(index).filter(|snapshot| snapshot.shader.module.debug_info().is_some())
        else {
            return (vec![-1; instructions.len()], Vec::new());
        };
        let sites = Sites::new(&snapshot.shader.module, &self.report);
        let mut calls = Vec::new();
        let mut numbers: FxHashMap<usize, i32> = FxHashMap::default();
        for (frame, call) in sites.frames.iter().enumerate().filter_map(|(at, frame)| Some((at, frame.call?))) {
            let Some(line) = call.line else { continue };
            let inlined_at = numbers.get(&call.frame).copied().unwrap_or(-1);
            numbers.insert(frame, calls.len() as i32);
            calls.push(InlinedCall { file: line.file, line: line.number, inlined_at });
        }
        let number = |&id: &i32| numbers.get(&sites.of(Inst::from_index(id.try_into().ok()?)).frame).copied();
        (instructions.iter().map(|id| number(id).unwrap_or(-1)).collect(), calls)
    }
}

fn indented(text: String) -> String {
    ["  ", &text].concat()
}

fn is_lowered(module: &Module) -> bool {
    module.dialect() == Dialect::Dxil37 || module.functions().any(|func| Op::is_function(module, func))
}

/// The entries of a list for some of its lines, where line 0 gives `none`.
fn pick<T: Copy>(by_line: &[T], lines: &[u32], none: T) -> Vec<T> {
    lines.iter().map(|&line| line.checked_sub(1).map_or(none, |at| by_line[at as usize])).collect()
}

fn rows(snapshot: &Snapshot, speller: &mut Speller<'_>) -> Vec<Row> {
    let module = &snapshot.shader.module;
    let listing = snapshot.listing();
    let mut rows: Vec<Row> = Vec::new();
    let mut previous = Line::Other;
    for ((&line, exact), number) in listing.lines.iter().zip(listing.text.lines()).zip(1..) {
        let text = match line {
            Line::Other if exact == "}" => Some("}".into()),
            _ if line == previous => None,
            Line::Global(variable) if !module.is_function(variable) => speller.variable(variable),
            Line::Global(func) if !module.is_declaration(func) => {
                rows.extend((!rows.is_empty()).then(|| (String::new(), 0)));
                Some(speller.function(func))
            }
            Line::Label(block) => Some(format!("{}:", speller.value(block.into()).trim_start_matches('%'))),
            Line::Inst(inst) => speller.line(inst).map(indented),
            _ => None,
        };
        rows.extend(text.map(|text| (text, number)));
        previous = line;
    }
    rows
}
