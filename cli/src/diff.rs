//! `dxilc diff`: how two shaders differ in interface, cost, code and results.

use compiler::json::{CodeSection, Comparison, Cost, Verdict};
use compiler::{Language, Options, Status, Trace, UsageError, split_flags};

use crate::disk::{Disk, InputFile};
use crate::{Outcome, console, outputs, take_switch, take_value};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let own_flags = [take_flags(&mut args, "--flags-a")?, take_flags(&mut args, "--flags-b")?];
    let as_json = take_switch(&mut args, "--json");
    let inputs_path = take_value(&mut args, "--inputs")?;
    let seed = take_value(&mut args, "--seed")?;
    let shared = Options::parse(&args)?;
    outputs::warn_of_unwritten(&shared, &|_| false);
    let files = match &shared.inputs[..] {
        [only] if own_flags.iter().any(|flags| !flags.is_empty()) => vec![InputFile::read(only)?],
        [a, b] => vec![InputFile::read(a)?, InputFile::read(b)?],
        _ => return Err(UsageError::new("'diff' takes two files, or one with '--flags-a' or '--flags-b'")),
    };
    let inputs = match crate::run::read_inputs(inputs_path, seed)? {
        Ok(inputs) => inputs,
        Err(report) => return Ok(console::show(&report)),
    };
    let has_source = files.iter().any(|file| file.input().language() != Language::Container);
    let compile = |side: usize| {
        let input = files[side.min(files.len() - 1)].input();
        // Beside a source, the shared flags are for that source.
        let common = if has_source && input.language() == Language::Container { &shared.inputs } else { &args };
        let options = Options::parse(&[&common[..], &own_flags[side]].concat())?;
        match options.inputs.get(shared.inputs.len()) {
            Some(stray) => Err(UsageError::new(format!("'{stray}' is not a flag; flags start with '-' or '/'"))),
            None => Ok(Trace::new(input, &options, &mut Disk, &|| 0.0)),
        }
    };
    let mut a = compile(0)?;
    let mut b = compile(1)?;
    let statuses = [console::show(a.report()), console::show(b.report())];
    if let Some(failure) = statuses.into_iter().find(|&status| status != Status::Success) {
        return Ok(failure);
    }

    let comparison = a.compare(&mut b, Some(&inputs));
    let text = if as_json { format!("{}\n", serde_json::json!(comparison)) } else { to_text(&comparison) };
    console::print(text.as_bytes())?;
    let differs = !comparison.interface.is_empty() || comparison.results == Verdict::Different;
    Ok(if differs { Status::Invalid } else { Status::Success })
}

/// Removes each `--name FLAGS` from the arguments, and gives all those flags.
fn take_flags(args: &mut Vec<String>, name: &str) -> Result<Vec<String>, UsageError> {
    let mut flags = Vec::new();
    while let Some(line) = take_value::<String>(args, name)? {
        flags.extend(split_flags(&line));
    }
    Ok(flags)
}

fn to_text(comparison: &Comparison) -> String {
    let part = |title: &str, lines: Vec<String>| match &lines[..] {
        [] => format!("{title}: same\n"),
        _ => format!("{title}:\n{}", lines.iter().map(|line| format!("  {line}\n")).collect::<String>()),
    };
    let mut text = part("Interface", comparison.interface.clone());
    text.extend((!comparison.renamed.is_empty()).then(|| part("Renamed", comparison.renamed.clone())));
    if let [Some(a), Some(b)] = &comparison.cost {
        text += &part("Cost", cost_changes(a, b));
    }
    text += &part("Code", comparison.code.iter().filter(|section| section.changed).flat_map(section_lines).collect());
    let verdict = match comparison.results {
        Verdict::Same => "same",
        Verdict::Different => "different",
        _ => "not run",
    };
    text + &format!("Results: {verdict}: {}\n", comparison.results_detail)
}

fn cost_changes(a: &Cost, b: &Cost) -> Vec<String> {
    let figures = |cost: &Cost| {
        let arrays = cost.indexed_arrays.iter().fold(0, |bytes, array| array.bytes.saturating_add(bytes));
        let others = [
            ("peak of live values", cost.peak_live),
            ("loop depth", cost.loop_depth),
            ("groupshared bytes", cost.groupshared_bytes),
            ("bytes of indexed arrays", arrays),
        ];
        cost.total.named().into_iter().chain(others)
    };
    let changed = figures(a).zip(figures(b)).filter(|(old, new)| old != new);
    changed
        .map(|((name, old), (_, new))| format!("{name}: {old} -> {new} ({:+})", i64::from(new) - i64::from(old)))
        .collect()
}

fn section_lines(section: &CodeSection) -> Vec<String> {
    let sources =
        [("A", &section.a), ("B", &section.b)].into_iter().filter_map(|(side, line)| Some((side, line.as_ref()?)));
    let mut lines: Vec<String> =
        sources.map(|(side, at)| format!("{side} {}:{}: {}", at.file, at.line, at.text.trim())).collect();
    for run in section.rows.chunk_by(|one, other| one.same == other.same).filter(|run| !run[0].same) {
        lines.extend(run.iter().filter_map(|row| row.a.as_ref()).map(|line| format!("  - {}", line.text)));
        lines.extend(run.iter().filter_map(|row| row.b.as_ref()).map(|line| format!("  + {}", line.text)));
    }
    lines
}
