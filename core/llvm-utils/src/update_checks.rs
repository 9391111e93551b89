//! Writes a test's `CHECK` lines from its output, in the manner of LLVM's `update_test_checks.py`.

use driver::{Files, Input, MemoryFiles};
use inspect::Trace;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{TestResult, TestVerdict};
use crate::lit::{Checked, run_and_record};

/// A directive's suffix, such as `-NEXT`, and its pattern.
type Directive = (&'static str, String);

/// The directives for one function, or for what the output has between two functions.
#[derive(PartialEq)]
struct Section {
    function: Option<String>,
    directives: Vec<Directive>,
}

/// The test with new checks in place of those that its `FileCheck`s read. An error says why there are none.
pub fn update_checks(test: Input<'_>, files: &mut dyn Files) -> Result<String, String> {
    let original = diagnostics::decode(test.bytes);
    let newline = if original.contains("\r\n") { "\r\n" } else { "\n" };
    let text = original.replace("\r\n", "\n").replace('\r', "\n");
    let (_, mut checked) = run_and_record(test.name, &text, files);
    checked.retain(|checked| checked.lines.is_some());
    let lines: Vec<&str> = text.lines().collect();
    let mut kept: Vec<Option<&str>> = lines.iter().copied().map(Some).collect();
    let mut added = vec![String::new(); lines.len() + 1];
    checked.sort_by_key(|checked| checked.lines.clone().map(|lines| (lines.start, lines.end)));
    for readers in checked.chunk_by(|a, b| a.lines == b.lines) {
        let range = readers[0].lines.clone().unwrap_or_default();
        for index in range.clone().filter(|&index| readers.iter().any(|it| it.flags.is_directive(lines[index]))) {
            kept[index] = lines[index].split_once(';').map(|(code, _)| code.trim_end()).filter(|code| !code.is_empty());
        }
        write_sections(readers, &lines[range.clone()], &mut added[range.start..=range.end])?;
    }
    let mut updated = String::new();
    for (added, line) in added.iter().zip(kept.into_iter().chain([None])) {
        updated.extend([added.as_str(), line.unwrap_or_default(), if line.is_some() { "\n" } else { "" }]);
    }
    let (result, _) = run_and_record(test.name, &updated, files);
    match problem(&result) {
        Some(problem) => Err(problem),
        None if checked.is_empty() => Err("no 'RUN:' line gives this test to FileCheck".into()),
        None => Ok(updated.replace('\n', newline)),
    }
}

/// A `RUN` line that does not pass has no checks to record, and would lose those that it has.
fn problem(result: &TestResult) -> Option<String> {
    let run = result.runs.iter().find(|run| run.verdict != TestVerdict::Passed && run.command.contains("FileCheck"))?;
    Some(format!("the checks cannot be written: {}, in '{}'", run.message.as_deref().unwrap_or_default(), run.command))
}

/// Fills in what goes before each of the `lines` of one check file, and after the last. Each section gets the first
/// prefix whose `RUN` lines all agree on it.
fn write_sections(readers: &[Checked], lines: &[&str], added: &mut [String]) -> Result<(), String> {
    let outputs: Vec<Vec<Section>> = readers.iter().map(|reader| sections(&reader.input)).collect();
    let definitions: FxHashMap<&str, usize> =
        lines.iter().zip(1..).filter_map(|(line, after)| Some((defined_function(line)?, after))).collect();
    let header = lines.iter().rposition(|line| line.contains("RUN:")).map_or(0, |last| last + 1);
    let positions: Vec<Vec<usize>> =
        outputs.iter().map(|it| positions(it, &definitions, header, lines.len())).collect();
    let mut chosen: Vec<(usize, usize, &str, &Section)> = Vec::new();
    for (reader, index) in (0..readers.len()).flat_map(|reader| (0..outputs[reader].len()).map(move |at| (reader, at)))
    {
        let section = &outputs[reader][index];
        let position = positions[reader][index];
        let agrees = |other: usize| outputs[other].get(index) == Some(section) && positions[other][index] == position;
        let is_agreed =
            |prefix: &&String| (0..readers.len()).all(|it| !readers[it].flags.prefixes.contains(prefix) || agrees(it));
        let prefix = readers[reader].flags.prefixes.iter().find(is_agreed);
        let prefix = prefix.ok_or("two 'RUN:' lines with different output need a '--check-prefix' each")?;
        chosen.push((position, index, prefix, section));
    }
    chosen.sort_by_key(|&(position, index, prefix, _)| (position, index, prefix));
    chosen.dedup_by_key(|&mut (position, index, prefix, _)| (position, index, prefix));
    let mut used: FxHashSet<&str> = FxHashSet::default();
    for (position, _, prefix, section) in chosen {
        used.insert(prefix);
        added[position].extend(section.directives.iter().map(|(suffix, text)| format!("; {prefix}{suffix}: {text}\n")));
    }
    // FileCheck refuses a prefix that the file does not use.
    for prefix in readers.iter().flat_map(|reader| &reader.flags.prefixes).filter(|prefix| used.insert(prefix)) {
        added[lines.len()] += &format!("; {prefix}: {{{{.*}}}}\n");
    }
    Ok(())
}

/// The line before which each section goes. Checks match in order, so none goes before the one that precedes it.
fn positions(sections: &[Section], definitions: &FxHashMap<&str, usize>, header: usize, end: usize) -> Vec<usize> {
    let last_function = sections.iter().rposition(|section| section.function.is_some());
    let mut position = header;
    let place = |(index, section): (usize, &Section)| {
        let own = section.function.as_deref().and_then(|name| definitions.get(name)).copied();
        position = position.max(if last_function.is_some_and(|last| index > last) { end } else { own.unwrap_or(0) });
        position
    };
    sections.iter().enumerate().map(place).collect()
}

/// The name, with its `@`, of the function whose body a line opens.
fn defined_function(line: &str) -> Option<&str> {
    let name = &line.strip_prefix("define ").filter(|_| line.contains('{'))?[line.find('@')? - "define ".len()..];
    Some(&name[..name.find('(')?])
}

fn sections(output: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut lines = output.lines();
    let mut follows = false;
    while let Some(line) = lines.next() {
        if let Some(name) = defined_function(line) {
            let body: Vec<&str> = lines.by_ref().take_while(|&line| line != "}").collect();
            sections.push(Section { function: Some(name.into()), directives: function_directives(line, &body) });
            follows = false;
            continue;
        }
        let text = checked_text(line);
        if let Some(text) = text {
            if sections.last().is_none_or(|section| section.function.is_some()) {
                sections.push(Section { function: None, directives: Vec::new() });
            }
            let directive = (if follows { "-NEXT" } else { "" }, escape(text));
            sections.last_mut().into_iter().for_each(|section| section.directives.push(directive.clone()));
        }
        follows = text.is_some();
        // A diagnostic is followed by the line that it quotes and by a caret.
        if line.contains(": error: ") || line.contains(": warning: ") || line.contains(": note: ") {
            if lines.clone().nth(1).is_some_and(|caret| caret.trim_start().starts_with('^')) {
                lines.nth(1);
            }
            follows = false;
        }
    }
    sections
}

/// What is worth checking of a line outside a function. A file's name and a place in it are not.
fn checked_text(line: &str) -> Option<&str> {
    const ROUTINE: [&str; 10] = [
        "; ModuleID",
        "source_filename",
        "target ",
        "declare ",
        "attributes #",
        "; Function Attrs",
        "; fact:",
        "  rule ",
        "  fix: ",
        "  in ",
    ];
    let message = ["error: ", "warning: ", "note: "].iter().filter_map(|label| line.find(&format!(": {label}"))).min();
    let text = message.map_or(line, |at| &line[at + ": ".len()..]).trim();
    (!matches!(text, "" | ";") && !ROUTINE.iter().any(|start| line.starts_with(start))).then_some(text)
}

/// The values that the function defines become variables, so that the checks outlive a change of names.
fn function_directives(header: &str, body: &[&str]) -> Vec<Directive> {
    let values: FxHashSet<&str> = body.iter().filter_map(|line| Some(line.trim_start().split_once(" = ")?.0)).collect();
    let mut variables: FxHashMap<&str, String> = FxHashMap::default();
    let mut taken = FxHashSet::default();
    let signature = header.trim_end_matches(" {");
    let mut directives = vec![("-LABEL", escape(signature.split_once(" #").map_or(signature, |(bare, _)| bare)))];
    let mut follows = true;
    for line in body {
        let code = line.split_once("  ; preds").map_or(*line, |(label, _)| label).trim_end();
        if !code.is_empty() {
            let mut pattern = String::new();
            for token in split_at_locals(code) {
                pattern += &match variables.get(token) {
                    Some(name) => format!("[[{name}]]"),
                    None if values.contains(token) => {
                        let name = variable_name(token, &mut taken);
                        format!("[[{}:%.*]]", variables.entry(token).or_insert(name))
                    }
                    None => escape(token),
                };
            }
            directives.push((if follows { "-NEXT" } else { "" }, pattern));
        }
        follows = !code.is_empty();
    }
    directives.push(("-NEXT", "}".into()));
    directives
}

/// Each `%name` of a line, and the text between them.
fn split_at_locals(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match line.strip_prefix('%') {
            Some(name) => name.find(|c: char| !c.is_ascii_alphanumeric() && !"._-$".contains(c)).map(|at| at + 1),
            None => line.find('%'),
        };
        let token;
        (token, line) = line.split_at(end.unwrap_or(line.len()));
        (!token.is_empty()).then_some(token)
    })
}

fn variable_name(value: &str, taken: &mut FxHashSet<String>) -> String {
    let mut name = value[1..].to_ascii_uppercase().replace(['.', '-', '$'], "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        name.insert_str(0, "TMP");
    }
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

/// Hides what FileCheck would take for the start of a regular expression or a variable, and lit for a keyword.
fn escape(text: &str) -> String {
    let escaped = text.replace("{{", r"{{\{\{}}").replace("[[", r"{{\[\[}}");
    ["RUN:", "DEFINE:", "XFAIL:"].iter().fold(escaped, |text, word| text.replace(word, &word.replace(':', "{{:}}")))
}

/// A test that gives a stage's IR to the next pass that changes it, and checks what that pass makes.
pub fn test_for_next_pass(trace: &mut Trace, index: usize) -> Result<String, String> {
    let stages = &trace.summary().stages;
    let is_last = |at: usize| at + 1 == stages.len() && !trace.summary().ok;
    let mut later = stages.iter().enumerate().skip(index + 1);
    let (at, next) =
        later.find(|&(at, stage)| stage.changed || is_last(at)).ok_or("no later pass changes this stage")?;
    let pass = next.pass.as_deref().ok_or("this stage has no IR")?;
    let command = match is_last(at) && next.first_error.is_some() {
        true => format!("not opt -S -passes='{pass}' %s 2>&1"),
        false => format!("opt -S -passes='{pass}' %s"),
    };
    let ir = trace.stage(index).map(|stage| stage.ir).unwrap_or_default();
    let is_routine = |line: &&str| line.starts_with("; ModuleID") || line.starts_with("source_filename");
    let ir: String = ir.split_inclusive('\n').filter(|line| !is_routine(line)).collect();
    let test = format!("; RUN: {command} | FileCheck %s\n\n{}", ir.trim_start());
    update_checks(Input { name: "test.ll", bytes: test.as_bytes() }, &mut MemoryFiles::default())
}
