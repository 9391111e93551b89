//! The marks and the fixes of the file tests in `files/hazards`, whose messages their `.expected` files hold.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const FILES: [(&str, &str); 6] = [
    ("nonuniform", "missing-nonuniform"),
    ("barriers", "divergent-barrier"),
    ("derivatives", "divergent-derivative"),
    ("races", "groupshared-race"),
    ("bounds", "out-of-bounds"),
    ("uninitialized", "uninitialized-read"),
];

fn source_of(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/files/hazards/{name}.hlsl"))).unwrap()
}

fn dxilc(folder: &Path, args: &str) -> Vec<u8> {
    Command::new(env!("CARGO_BIN_EXE_dxilc")).current_dir(folder).args(args.split(' ')).output().unwrap().stdout
}

/// The hazards of a source, or of the container that is compiled from it.
fn hazards(source: &str, flags: &str, is_compiled_first: bool) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.hlsl"), source).unwrap();
    let mut input = format!("a.hlsl {flags}");
    if is_compiled_first {
        dxilc(folder.path(), &format!("{input} -Zi -Fo a.dxil"));
        input = "a.dxil".into();
    }
    let answer: Value = serde_json::from_slice(&dxilc(folder.path(), &format!("check {input} --json"))).unwrap();
    assert_eq!(answer["ok"], true, "{source}");
    answer["hazards"].as_array().unwrap().clone()
}

fn lines(hazards: &[Value]) -> BTreeSet<u64> {
    hazards.iter().map(|hazard| hazard["line"].as_u64().unwrap()).collect()
}

fn marked_lines(source: &str) -> BTreeSet<u64> {
    source.lines().zip(1..).filter(|(text, _)| text.ends_with("// fires")).map(|(_, number)| number).collect()
}

#[test]
fn the_marked_lines_fire_and_no_others() {
    for (name, code) in FILES {
        let source = source_of(name);
        let found = hazards(&source, "-T lib_6_8", false);
        assert_eq!(lines(&found), marked_lines(&source), "{name}");
        assert!(found.iter().all(|hazard| hazard["code"] == code), "{name}");
    }
}

/// The optimiser leaves too little of an unset variable or a subscript for the other two.
#[test]
fn a_container_with_debug_information_gives_the_same_lines() {
    for name in ["nonuniform", "barriers", "derivatives"] {
        let source = source_of(name);
        assert_eq!(lines(&hazards(&source, "-T lib_6_8", true)), marked_lines(&source), "{name}");
    }
}

#[test]
fn each_fix_removes_its_hazard() {
    for (name, least) in [("nonuniform", 19), ("derivatives", 7), ("races", 15), ("uninitialized", 9)] {
        // Lines end as on Windows, which an inserted line must follow.
        let source = source_of(name).replace('\n', "\r\n");
        let found = hazards(&source, "-T lib_6_8", false);
        let fixable: Vec<&Value> = found.iter().filter(|hazard| !hazard["fix"].is_null()).collect();
        assert!(fixable.len() >= least, "{name} has only {} fixes", fixable.len());

        let position = |place: &Value, line: &str, column: &str| {
            let before = source.split_inclusive('\n').take(place[line].as_u64().unwrap() as usize - 1);
            before.map(str::len).sum::<usize>() + place[column].as_u64().unwrap() as usize - 1
        };
        let edits = fixable.iter().flat_map(|hazard| hazard["fix"]["edits"].as_array().unwrap()).map(|edit| {
            let place = &edit["place"];
            (position(place, "line", "column"), position(place, "endLine", "endColumn"), edit["text"].as_str().unwrap())
        });
        let mut mended = source.clone();
        for (start, end, text) in edits.collect::<BTreeSet<_>>().into_iter().rev() {
            mended.replace_range(start..end, text);
        }
        assert_eq!(mended.matches('\n').count(), mended.matches("\r\n").count());
        assert_eq!(hazards(&mended, "-T lib_6_8", false).len(), found.len() - fixable.len(), "{mended}");
    }
}
