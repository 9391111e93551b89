//! A case for every HLSL intrinsic, method and DXIL operation, and for rules of the language.
//!
//! The cases are the lines of the files in `tests/builtins`.
//!
//! - `== FLAGS` starts a group. The indented lines after it are the group's source, in which `$` stands for the case.
//! - `CODE => NUMBERS` runs the case in four lanes. `|` separates the lanes' numbers where they differ. A number with a
//!   decimal point may be off by rounding. `v(x)` is `x`, once as a constant and once hidden from the optimiser.
//! - `CODE => error: TEXT` must be refused with this text.
//! - `CODE => Operation(OPERANDS); ...` finds these `dx.op` calls, in order. `_` is an operand that is not constant.
//!
//! In a source with `$results`, a case is `STATEMENTS; EXPRESSIONS`, and the expressions' scalars are its results.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use compiler::json::Reference;
use compiler::{Inputs, LlvmTool, MemoryFiles, Style, ToolOptions};

use crate::{input, last_stage, options, trace};

const LANES: usize = 4;

struct Case {
    /// `file:line`.
    position: String,
    flags: String,
    code: String,
    source: String,
    expected: String,
}

/// A `dx.op` call in a listing.
struct Call {
    name: String,
    operands: Vec<String>,
}

#[test]
fn every_intrinsic_method_and_operation_has_a_passing_case() {
    let reference = compiler::reference();
    let cases = read_cases();
    let mut checked_operations = BTreeSet::new();
    let mut failures = vec![];
    for case in &cases {
        let expects_calls = case.expected.starts_with(|first: char| first.is_ascii_uppercase());
        match if expects_calls { check_calls(case, &reference) } else { check_values(case, &reference) } {
            Ok(operations) => checked_operations.extend(operations),
            Err(problem) => failures.push(format!("{}: {}\n    {problem}", case.position, case.code)),
        }
    }
    let is_called = |name: &str, is_method: bool| cases.iter().any(|case| calls(&case.code, name, is_method));
    let intrinsics = reference.intrinsics.iter().map(|term| &term.name).filter(|name| !is_called(name, false));
    let methods = reference.methods.iter().map(|term| &term.name).filter(|name| !is_called(name, true));
    let operations = reference.operations.iter().map(|op| &op.name).filter(|name| !checked_operations.contains(*name));
    failures.extend(intrinsics.map(|name| format!("the intrinsic '{name}' has no case in tests/builtins")));
    failures.extend(methods.map(|name| format!("the method '{name}' has no case in tests/builtins")));
    failures.extend(operations.map(|name| format!("the operation '{name}' has no passing case in tests/builtins")));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn calls(code: &str, name: &str, is_method: bool) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let before = code[..at].chars().next_back().unwrap_or(' ');
        let starts_name = !before.is_alphanumeric() && before != '_';
        starts_name && (before == '.') == is_method && code[at + name.len()..].starts_with(['(', '<'])
    })
}

fn read_cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/builtins");
    let mut cases = vec![];
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let mut flags = String::new();
        let mut template = String::new();
        for (index, line) in fs::read_to_string(&path).unwrap().lines().enumerate() {
            if let Some(group_flags) = line.strip_prefix("== ") {
                flags = group_flags.into();
                template.clear();
            } else if line.starts_with(' ') {
                template += &format!("{line}\n");
            } else if !line.is_empty() && !line.starts_with('#') {
                let position = format!("{}:{}", path.file_name().unwrap().display(), index + 1);
                let (code, expected) = line.split_once(" => ").unwrap_or_else(|| panic!("{position}: expected '=>'"));
                let source = fill_template(&template, code);
                cases.push(Case {
                    position,
                    flags: flags.clone(),
                    code: code.into(),
                    source,
                    expected: expected.into(),
                });
            }
        }
    }
    cases
}

fn fill_template(template: &str, code: &str) -> String {
    if !template.contains("$results") {
        return template.replace('$', code);
    }
    let (statements, expressions) = code.split_at(code.rfind(';').map_or(0, |at| at + 1));
    template.replace("$results", if expressions.is_empty() { "0" } else { expressions }).replace('$', statements)
}

/// Returns the operations that the values passed through.
fn check_values(case: &Case, reference: &Reference) -> Result<Vec<String>, String> {
    if let Some(message) = case.expected.strip_prefix("error: ") {
        let error = listing(case).err().ok_or("it compiles")?;
        return if error.contains(message) { Ok(vec![]) } else { Err(error) };
    }
    let inputs = Inputs::parse(input(r#"{ "seed": 1, "waveSize": 4 }"#)).unwrap();
    let mut operations = vec![];
    for flags in [format!("{} -D CONSTANT", case.flags), case.flags.clone()] {
        let mut trace = trace(&flags, &case.source);
        if !trace.summary().ok {
            return Err(trace.report().render(Style::Brief));
        }
        let stage = last_stage(&trace);
        let run = trace.run(stage, &inputs, &mut |_, _| {});
        let table = run.outputs.iter().find(|table| table.name == "Results").ok_or(format!("{:?}", run.error))?;
        let found: Vec<&str> = table.rows.iter().map(|row| &*row.value).collect();
        let expected: Vec<&str> =
            case.expected.split('|').cycle().take(LANES).flat_map(str::split_whitespace).collect();
        if found.len() != expected.len() || !found.iter().zip(expected).all(|(found, wanted)| is_close(found, wanted)) {
            return Err(format!("with {flags}, the lanes give {}", found.join(" ")));
        }
        operations = find_calls(&trace.stage(stage).unwrap().ir, reference).into_iter().map(|call| call.name).collect();
    }
    Ok(operations)
}

fn is_close(found: &str, expected: &str) -> bool {
    let tolerance = if expected.contains('.') { 1e-5 } else { 0.0 };
    let [found, expected] = [found, expected].map(|number| number.parse::<f64>().unwrap());
    (found - expected).abs() <= tolerance * expected.abs().max(1.0)
}

/// Returns the operations that the case names.
fn check_calls(case: &Case, reference: &Reference) -> Result<Vec<String>, String> {
    let found = find_calls(&listing(case)?, reference);
    let text = |call: &Call| format!("{}({})", call.name, call.operands.join(", "));
    let mut rest = found.iter();
    let mut find = |expected: &str| {
        let call = rest.find(|call| text(call) == expected).map(|call| call.name.clone());
        call.ok_or_else(|| format!("no {expected} in {}", found.iter().map(text).collect::<Vec<_>>().join("; ")))
    };
    case.expected.split("; ").map(&mut find).collect()
}

fn listing(case: &Case) -> Result<String, String> {
    if let Some(flags) = case.flags.strip_prefix("opt ") {
        let options = ToolOptions::parse(LlvmTool::Opt, &compiler::split_flags(flags)).unwrap();
        let source = format!("{}\n{}", case.source, declaration_of(&case.code));
        let result = compiler::run_tool(input(&source), &options);
        return Ok(String::from_utf8(result.output.ok_or_else(|| result.report.render(Style::Brief))?).unwrap());
    }
    let compiled = compiler::compile(input(&case.source), &options(&case.flags), &mut MemoryFiles::default());
    let bytes = compiled.container.ok_or_else(|| compiled.report.render(Style::Brief))?;
    Ok(compiler::disassemble(compiler::Input { name: "shader", bytes: &bytes }).unwrap())
}

/// The declaration that `TYPE @name(ARGUMENTS)` needs.
fn declaration_of(call: &str) -> String {
    let (callee, arguments) = call.split_once('(').unwrap();
    let types: Vec<_> =
        split_operands(arguments).iter().filter_map(|operand| Some(operand.rsplit_once(' ')?.0)).collect();
    format!("declare {callee}({})", types.join(", "))
}

fn find_calls(listing: &str, reference: &Reference) -> Vec<Call> {
    let call = |line: &str| {
        let (_, operands) = line.split_once("call ")?.1.split_once("@dx.op.")?.1.split_once('(')?;
        let mut operands = split_operands(operands).into_iter().map(operand_value);
        let opcode: u32 = operands.next()?.parse().ok()?;
        let name = reference.operations.iter().find(|op| op.opcode == opcode)?.name.clone();
        Some(Call { name, operands: operands.collect() })
    };
    listing.lines().filter_map(call).collect()
}

/// Splits at the outermost commas, up to the closing parenthesis.
fn split_operands(text: &str) -> Vec<&str> {
    let mut operands = vec![];
    let mut depth = 0;
    let mut start = 0;
    for (at, character) in text.char_indices() {
        match character {
            ',' | ')' if depth == 0 => {
                operands.push(text[start..at].trim());
                start = at + 1;
                if character == ')' {
                    break;
                }
            }
            '(' | '{' => depth += 1,
            ')' | '}' => depth -= 1,
            _ => {}
        }
    }
    operands
}

fn operand_value(operand: &str) -> String {
    let value = operand.rsplit(' ').next().unwrap();
    match value.parse::<f64>() {
        Ok(number) => number.to_string(),
        Err(_) if matches!(value, "true" | "false" | "undef") => value.into(),
        Err(_) => "_".into(),
    }
}
