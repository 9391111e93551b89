//! The code of two shaders side by side: source lines are matched by their text, and then instructions within them.

use std::collections::BTreeMap;

use driver::Report;
use dxil::ops::Op;
use imara_diff::{Algorithm, Diff, Token};
use ir::{Inst, Module, Opcode};
use shader::Shader;

use super::readable::Speller;
use super::sites::Sites;
use crate::json::{CodeLine, CodeRow, CodeSection, Language, SourceLine};

pub struct Side<'a> {
    pub shader: &'a Shader,
    pub report: &'a Report,
    /// The names and texts of its sources, the main one first.
    pub files: Vec<(String, String)>,
    pub language: Language,
}

/// An instruction, with its text as it is compared.
type Instruction = (CodeLine, String);

/// A shader's instructions by file and line. Those from no line are under an empty name.
type Code = BTreeMap<String, BTreeMap<u32, Vec<Instruction>>>;

pub fn compare(sides: [Side<'_>; 2]) -> Vec<CodeSection> {
    // DXC puts an entry's outputs on the line of its `return`, and we put them on the lines that declare them.
    let is_one_kind = sides[0].language == sides[1].language;
    let mut codes =
        sides.each_ref().map(|side| code_of(side, &|inst| is_one_kind || !ends_entry(&side.shader.module, inst)));
    let has_lines = |code: &Code| code.keys().any(|file| !file.is_empty());
    let is_one_ir = (sides[0].language == Language::Ir) != (sides[1].language == Language::Ir);
    if is_one_ir || !codes.iter().all(has_lines) {
        codes = sides.each_ref().map(|side| code_of(side, &|_| false));
    }
    let mut sections = Vec::new();
    for names in paired_files(&sides, &codes) {
        let mut lines =
            [0, 1].map(|side| names[side].as_ref().and_then(|it| codes[side].remove(it)).unwrap_or_default());
        let texts = [0, 1].map(|side| {
            let file = sides[side].files.iter().find(|file| Some(&file.0) == names[side].as_ref());
            file.map_or(Vec::new(), |file| file.1.lines().collect())
        });
        for numbers in paired_lines(&texts, &lines) {
            let [a, b] = [0, 1].map(|side| {
                let (file, line) = names[side].clone().zip(numbers[side]).filter(|(_, line)| *line > 0)?;
                Some(SourceLine { file, line, text: texts[side].get(line as usize - 1).copied().unwrap_or("").into() })
            });
            let code = [0, 1].map(|side| numbers[side].and_then(|it| lines[side].remove(&it)).unwrap_or_default());
            let rows = rows(&code);
            sections.extend((!rows.is_empty()).then(|| CodeSection {
                a,
                b,
                changed: rows.iter().any(|it| !it.same),
                rows,
            }));
        }
    }
    sections
}

/// Whether an instruction writes an output of the stage, or returns.
fn ends_entry(module: &Module, inst: Inst) -> bool {
    let is_output = matches!(Op::of(module, inst), Some(Op::StoreOutput | Op::StorePatchConstant));
    is_output || module.opcode(inst) == Opcode::Ret
}

fn code_of(side: &Side<'_>, is_by_line: &dyn Fn(Inst) -> bool) -> Code {
    let module = &side.shader.module;
    let sites = Sites::new(module, side.report);
    let mut speller = Speller::new(side.shader, side.report);
    let mut code = Code::new();
    for inst in module.functions().flat_map(|func| module.function_insts(func)) {
        let texts = [false, true].map(|is_anonymous| {
            speller.is_anonymous = is_anonymous;
            speller.line(inst)
        });
        let [Some(text), Some(compared)] = texts else { continue };
        let line = sites.of(inst).line.filter(|_| is_by_line(inst));
        let (file, number) = line.map_or(("", 0), |line| (&sites.files[line.file as usize], line.number));
        let instruction = (CodeLine { text, instruction: inst.index() as u32 }, compared);
        code.entry(file.into()).or_default().entry(number).or_default().push(instruction);
    }
    code
}

/// The main files, then others of the same name whatever their folders, and last the code from no file.
fn paired_files(sides: &[Side<'_>; 2], codes: &[Code; 2]) -> Vec<[Option<String>; 2]> {
    let mut pairs: BTreeMap<(u8, &str), Vec<[Option<String>; 2]>> = BTreeMap::new();
    for side in 0..2 {
        for name in codes[side].keys() {
            let key = match sides[side].files.first() {
                _ if name.is_empty() => (2, ""),
                Some((main, _)) if main == name => (0, ""),
                _ => (1, name.rsplit(['/', '\\']).next().unwrap_or_default()),
            };
            let namesakes = pairs.entry(key).or_default();
            if namesakes.iter().all(|pair| pair[side].is_some()) {
                namesakes.push([None, None]);
            }
            namesakes
                .iter_mut()
                .filter(|pair| pair[side].is_none())
                .take(1)
                .for_each(|it| it[side] = Some(name.clone()));
        }
    }
    pairs.into_values().flatten().collect()
}

/// The numbers of the lines that go together. Of lines that were edited, those with code are paired in order.
fn paired_lines(texts: &[Vec<&str>; 2], code: &[BTreeMap<u32, Vec<Instruction>>; 2]) -> Vec<[Option<u32>; 2]> {
    let trimmed = [0, 1].map(|side| texts[side].iter().map(|line| line.trim()).collect::<Vec<_>>());
    let has_code = |side: usize, index: usize| code[side].contains_key(&(index as u32 + 1));
    let matched = if trimmed.iter().any(Vec::is_empty) { Vec::new() } else { align(&trimmed, &has_code) };
    let mut pairs: Vec<_> = matched.into_iter().map(|pair| pair.map(|index| Some(index? as u32 + 1))).collect();
    // What is left has no text to go by. The caller takes each line's code only once.
    let mut rest: Vec<u32> = code.iter().flat_map(|lines| lines.keys().copied()).collect();
    rest.sort_unstable();
    pairs.extend(rest.into_iter().map(|number| [Some(number); 2]));
    pairs
}

fn rows(code: &[Vec<Instruction>; 2]) -> Vec<CodeRow> {
    let compared = [0, 1].map(|side| code[side].iter().map(|instruction| &*instruction.1).collect::<Vec<_>>());
    let row = |indices: [Option<usize>; 2]| {
        let [a, b] = [0, 1].map(|side| indices[side].map(|index| &code[side][index]));
        let same = a.zip(b).is_some_and(|(a, b)| a.1 == b.1);
        CodeRow { a: a.map(|it| it.0.clone()), b: b.map(|it| it.0.clone()), same }
    };
    align(&compared, &|_, _| true).into_iter().map(row).collect()
}

/// The indices of two lists in step. Between equal items, those that `counts` allows are paired in order.
fn align(lists: &[Vec<&str>; 2], counts: &dyn Fn(usize, usize) -> bool) -> Vec<[Option<usize>; 2]> {
    // The library's own interner would bring a second hash table into the wasm.
    let mut texts = ir::Indexed::default();
    lists.iter().flatten().for_each(|&text| _ = texts.insert(text));
    let tokens = |list: &Vec<&str>| list.iter().filter_map(|&text| texts.number(text)).map(Token).collect::<Vec<_>>();
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &tokens(&lists[0]), &tokens(&lists[1]), texts.items.len() as u32);

    let mut pairs = Vec::new();
    let mut next = [0, 0];
    let ends = lists.each_ref().map(|list| list.len() as u32..list.len() as u32);
    for changed in diff.hunks().map(|hunk| [hunk.before, hunk.after]).chain([ends]) {
        let equal = (next[0]..changed[0].start as usize).zip(next[1]..);
        pairs.extend(equal.map(|(a, b)| [Some(a), Some(b)]));
        next = changed.each_ref().map(|range| range.end as usize);
        let mut edited =
            [0, 1].map(|side| changed[side].clone().map(|at| at as usize).filter(move |&at| counts(side, at)));
        pairs.extend(std::iter::from_fn(|| Some(edited.each_mut().map(Iterator::next)).filter(|it| *it != [None; 2])));
    }
    pairs
}
