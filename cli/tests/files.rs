//! Runs each input under `tests/files` whose first line is `; RUN: ARGS` or `// RUN: ARGS` as `dxilc ARGS FILE`, and
//! compares what it prints with the `.expected` file beside it. `UPDATE_EXPECT=1` rewrites those files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let trial = |path: PathBuf| {
        let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
        let args = text.lines().next()?.trim_start_matches([';', '/', ' ']).strip_prefix("RUN:")?.to_owned();
        Some(Trial::test(path.strip_prefix(&root).unwrap().display().to_string(), move || {
            expect_test::expect_file![path.with_extension("expected")].assert_eq(&transcript(&path, &args));
            Ok(())
        }))
    };
    libtest_mimic::run(&Arguments::from_args(), files_under(&root).into_iter().filter_map(trial).collect()).exit();
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Standard error, standard output without the lines that every module has, and the exit status unless it is 0.
fn transcript(path: &Path, args: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dxilc"));
    command.current_dir(path.parent().unwrap()).args(args.split_whitespace()).arg(path.file_name().unwrap());
    let output = command.output().unwrap();
    let mut text = String::from_utf8_lossy(&output.stderr).into_owned();
    let is_routine =
        |line: &str| ["; ModuleID", "source_filename", "target datalayout"].iter().any(|start| line.starts_with(start));
    text.extend(String::from_utf8_lossy(&output.stdout).split_inclusive('\n').filter(|line| !is_routine(line)));
    match output.status.code() {
        Some(0) => text,
        Some(status @ 1..=3) => format!("{text}exit {status}\n"),
        _ => panic!("dxilc crashed:\n{text}"),
    }
}
