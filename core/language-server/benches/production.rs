//! Holds the server to its figures on production shaders: how many names resolve, whether a rename changes the code,
//! and how long a completion takes.
//!
//! `cargo bench -p dxilc-language-server -- FOLDER LIST...`. Each line of a list has a project as `owner/name`, a file
//! and its flags, with tabs between. The project is in `FOLDER/owner+name`, which its paths are relative to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use driver::{Files, Input, Options};
use hlsl_syntax::{Interner, Symbol, TokenFlags, TokenKind};
use language_server::{Server, to_uri};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const COMPLETIONS_PER_SHADER: usize = 6;
const RENAMES_PER_SHADER: usize = 2;
/// What a rename appends. It is taken out of the disassembly again, where names of resources and types show.
const SUFFIX: &str = "Renamed9";

/// The disk, with some files replaced.
#[derive(Default)]
struct Disk(BTreeMap<String, String>);

impl Disk {
    fn text(&mut self, path: &str) -> String {
        diagnostics::decode(&self.read(path).unwrap()).into_owned()
    }
}

impl Files for Disk {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.get(path).map(|text| text.clone().into_bytes()).or_else(|| std::fs::read(path).ok())
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect()
    }
}

#[derive(Clone)]
struct Word {
    path: String,
    text: String,
    offset: usize,
    line: u64,
    column: u64,
}

#[derive(Default)]
struct Totals {
    names: usize,
    unresolved: usize,
    renamed: usize,
    refused: usize,
    changed: usize,
    milliseconds: Vec<f64>,
}

struct Shader {
    server: Server,
    main: String,
    options: Options,
}

impl Shader {
    fn ask(&mut self, method: &str, word: &Word, disk: &mut Disk) -> Result<Value, String> {
        let params = json!({
            "textDocument": { "uri": to_uri(&word.path) },
            "position": { "line": word.line, "character": word.column },
            "newName": format!("{}{SUFFIX}", word.text),
        });
        self.server.request(&format!("textDocument/{method}"), &params, disk).map_err(|error| error.message)
    }

    /// The disassembly without its comments, and the files that were read.
    fn compile(&self, disk: &mut Disk) -> (Option<String>, Vec<String>) {
        let bytes = disk.read(&self.main).unwrap();
        let compiled = driver::compile(Input { name: &self.main, bytes: &bytes }, &self.options, disk);
        let code = compiled.container.and_then(|bytes| driver::disassemble(Input { name: "", bytes: &bytes }).ok());
        let code = code.map(|code| code.replace(SUFFIX, "").lines().filter(|line| !line.starts_with(';')).collect());
        (code, compiled.report.files_read().into_iter().map(String::from).collect())
    }

    /// The identifiers of a file's active lines that resolve: they have a colour, a definition or a hover.
    fn resolved_words(&mut self, path: &str, totals: &mut Totals) -> Vec<Word> {
        let disk = &mut Disk::default();
        let start = Word { path: path.into(), text: String::new(), offset: 0, line: 0, column: 0 };
        let data: Vec<u64> =
            serde_json::from_value(self.ask("semanticTokens/full", &start, disk).unwrap()["data"].take()).unwrap();
        let mut coloured = BTreeSet::new();
        let mut inactive = BTreeSet::new();
        let mut at = (0, 0);
        for token in data.chunks(5) {
            at = if token[0] == 0 { (at.0, at.1 + token[1]) } else { (at.0 + token[0], token[1]) };
            coloured.insert(at);
            inactive.extend((token[4] == 1 << 4).then_some(at.0));
        }
        let mut words = identifiers(path, &disk.text(path));
        words.retain(|word| !inactive.contains(&word.line));
        totals.names += words.len();
        words.retain(|word| {
            let is_resolved =
                coloured.contains(&(word.line, word.column)) || !self.ask("hover", word, disk).unwrap().is_null();
            if !is_resolved {
                totals.unresolved += 1;
                eprintln!("unresolved {path}:{}: {}", word.line + 1, word.text);
            }
            is_resolved
        });
        words
    }

    /// Just after the word's first letter is typed, so that no analysis of that text is at hand.
    fn complete(&mut self, word: &Word) -> f64 {
        let mut disk = Disk::default();
        let mut text = disk.text(&word.path);
        text.replace_range(word.offset + word.text.ceil_char_boundary(1)..word.offset + word.text.len(), "");
        disk.0.insert(word.path.clone(), text);
        let start = Instant::now();
        let answer = self.ask("completion", &Word { column: word.column + 1, ..word.clone() }, &mut disk).unwrap();
        std::hint::black_box(answer.to_string());
        start.elapsed().as_secs_f64() * 1000.0
    }

    fn rename(&mut self, word: &Word) -> Result<Disk, String> {
        let mut disk = Disk::default();
        for (uri, edits) in self.ask("rename", word, &mut disk)?["changes"].as_object().unwrap() {
            let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
            let mut lines: Vec<Vec<u16>> =
                disk.text(&path).split('\n').map(|line| line.encode_utf16().collect()).collect();
            for edit in edits.as_array().unwrap().iter().rev() {
                let number = |end: &str, part: &str| edit["range"][end][part].as_u64().unwrap() as usize;
                let new = edit["newText"].as_str().unwrap().encode_utf16();
                lines[number("start", "line")].splice(number("start", "character")..number("end", "character"), new);
            }
            disk.0.insert(path.into(), String::from_utf16_lossy(&lines.join(&u16::from(b'\n'))));
        }
        Ok(disk)
    }
}

/// The words that are not keywords, the names of directives, or the free text of `#include`, `#pragma` and `#error`.
fn identifiers(path: &str, text: &str) -> Vec<Word> {
    let names = &mut Interner::default();
    let tokens = hlsl_syntax::raw_tokens(text.into(), names);
    let line_starts: Vec<usize> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let lines = tokens.chunk_by(|_, next| !next.flags.contains(TokenFlags::LINE_START));
    let code = lines.flat_map(|line| match line {
        [hash, name, rest @ ..] if hash.kind == TokenKind::Directive => match name.symbol {
            Symbol::INCLUDE | Symbol::PRAGMA | Symbol::ERROR | Symbol::WARNING => &[],
            _ => rest,
        },
        _ => line,
    });
    let keywords: Vec<&str> = Symbol::keywords().chain(["defined"]).collect();
    let words = code.filter(|token| token.kind == TokenKind::Word && !keywords.contains(&token.spelling(names)));
    let word = |token: &hlsl_syntax::Token| {
        let offset = token.span.start as usize;
        let line = line_starts.partition_point(|&start| start <= offset) - 1;
        let column = text[line_starts[line]..offset].encode_utf16().count() as u64;
        Word { path: path.into(), text: token.spelling(names).into(), offset, line: line as u64, column }
    };
    words.map(word).collect()
}

fn measure(path: &str, flags: &str, random: &mut fastrand::Rng, totals: &mut Totals) {
    let mut flags = driver::split_flags(flags);
    // Debug information has columns in it, which a rename moves.
    flags.retain(|flag| !matches!(&**flag, "-Zi" | "-Qembed_debug"));
    let mut shader = Shader { server: Server::default(), main: path.into(), options: Options::parse(&flags).unwrap() };
    shader.server.request("initialize", &json!({}), &mut Disk::default()).unwrap();
    shader.server.set_project(path, &flags);
    let (code, files) = shader.compile(&mut Disk::default());
    let words: Vec<Word> = files.iter().flat_map(|file| shader.resolved_words(file, totals)).collect();
    let own: Vec<&Word> = words.iter().filter(|word| word.path == path).collect();
    for round in 0..COMPLETIONS_PER_SHADER {
        // Half are in any file. One in a header gains less from the preamble.
        let word = if round % 2 == 0 { random.choice(&own).copied() } else { random.choice(&words) };
        totals.milliseconds.extend(word.map(|word| shader.complete(word)));
    }
    // The flags name the entry point and perhaps macros, and a rename cannot change those.
    let mut declared = words.clone();
    declared.retain(|word| word.text != shader.options.entry() && !flags.contains(&word.text));
    random.shuffle(&mut declared);
    declared.retain({
        let mut left = RENAMES_PER_SHADER;
        let shader = &mut shader;
        move |word| {
            left > 0 && shader.ask("prepareRename", word, &mut Disk::default()).is_ok() && {
                left -= 1;
                true
            }
        }
    });
    for word in declared.iter().filter(|_| code.is_some()) {
        match shader.rename(word).map(|mut disk| shader.compile(&mut disk).0) {
            Ok(renamed) if renamed == code => totals.renamed += 1,
            Ok(_) => {
                totals.changed += 1;
                eprintln!("changed {path}: {}:{}: {}", word.path, word.line + 1, word.text);
            }
            Err(message) => {
                totals.refused += 1;
                eprintln!("refused {}:{}: {message}", word.path, word.line + 1);
            }
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((folder, lists)) = arguments.split_first() else { return println!("give a folder and lists of shaders") };
    let folder = std::path::absolute(folder).unwrap();
    let cases: String = lists.iter().map(|list| std::fs::read_to_string(list).unwrap()).collect();
    let mut totals = Totals::default();
    let random = &mut fastrand::Rng::with_seed(0);
    for case in cases.lines() {
        let [project, path, flags, ..] = case.split('\t').collect::<Vec<_>>()[..] else { continue };
        std::env::set_current_dir(folder.join(project.replace('/', "+"))).unwrap();
        measure(path, flags, random, &mut totals);
    }
    let Totals { names, unresolved, renamed, refused, changed, mut milliseconds } = totals;
    milliseconds.sort_by(f64::total_cmp);
    let resolved = 100.0 * (names - unresolved) as f64 / names as f64;
    let [median, slow] = [50, 95].map(|percent| milliseconds[milliseconds.len() * percent / 100]);
    println!("{resolved:.2}% of {names} identifiers resolve");
    println!("renames: {renamed} left the code unchanged, {changed} changed it, {refused} were refused");
    println!("{} completions: median {median:.1} ms, 95th percentile {slow:.1} ms", milliseconds.len());
    assert!(resolved >= 99.0 && changed == 0 && slow <= 20.0, "a figure is past its budget");
}
