//! Compares the manual's tables of commands, flags, statuses and fields with the product's.

use std::collections::BTreeSet;

use compiler::{FLAGS, Status};
use serde_json::Value;

use super::{Page, code_spans};
use crate::Folder;

/// The words that follow `dxilc` and name a command.
fn commands<'a>(forms: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let words = forms.into_iter().filter_map(|form| form.trim_start().strip_prefix("dxilc ")?.split(' ').next());
    words.filter(|word| !word.starts_with("FILE")).collect()
}

#[test]
fn the_commands_are_those_of_the_help() {
    let help = Folder::for_manual("help").succeed("dxilc --help");
    assert_eq!(commands(Page::read("docs/cli.md").names_in("| Form |")), commands(help.lines()));
}

#[test]
fn the_exit_statuses_are_those_of_the_compiler() {
    let page = Page::read("docs/cli.md");
    let listed: Vec<u8> = page.table("| Exit status |").iter().map(|row| row[0].parse().unwrap()).collect();
    assert_eq!(listed, [Status::Success, Status::Invalid, Status::Usage, Status::Unsupported].map(|it| it as u8));
}

#[test]
fn flags_without_an_effect_get_the_answer_of_their_row() {
    let folder = Folder::for_manual("inert flags");
    for row in Page::read("docs/cli.md").table("| Flags | Result |") {
        let expected = match row[1] {
            "Accepted" => (Some(0), false),
            "Exit status 3" => (Some(3), true),
            _ => (Some(0), true),
        };
        for flag in code_spans(row[0]).filter(|flag| !flag.ends_with('*')) {
            // A flag that takes a value takes the last word for it.
            let output = folder.shell(format!("dxilc shader.hlsl -T ps_6_6 -WX {flag} -nologo"));
            assert_eq!((output.status.code(), !output.stderr.is_empty()), expected, "{flag}");
        }
    }
}

#[test]
fn every_flag_that_a_page_names_is_known() {
    let folder = Folder::for_manual("flags");
    let help = folder.succeed("dxilc --help");
    let mut names = BTreeSet::new();
    for page in Page::all() {
        // These lines have the flags of other programs.
        let prose: String = page
            .prose()
            .split_inclusive('\n')
            .filter(|line| !line.starts_with("| `FileCheck`") && !line.contains("Clang's `-g"))
            .collect();
        let words = code_spans(&prose).filter_map(|span| span.split([' ', '=', '[']).next());
        let is_flag = |word: &&str| word.starts_with('-') && word.contains(char::is_alphabetic) && !word.ends_with('*');
        names.extend(words.filter(is_flag).map(str::to_owned));
    }
    assert!(names.len() > FLAGS.len() / 2);
    let is_known = |name: &String| {
        help.split([' ', '=', '[', ']', '\n']).any(|word| word == name)
            || !compiler::Options::parse(&[name.as_str(), "1"]).is_err_and(|error| error.message.contains("unknown"))
    };
    assert!(!is_known(&"-quickly".into()));
    assert_eq!(names.iter().filter(|name| !is_known(name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_field_of_an_inputs_file_is_described() {
    let folder = Folder::for_manual("input fields");
    let text = ["running", "stages", "debugging"].map(|name| Page::read(format!("docs/{name}.md")).text).concat();
    for outer in [r#"@"#, r#"{"bindings":[@]}"#, r#"{"draw":@}"#, r#"{"scene":[@]}"#, r#"{"watch":@}"#] {
        // The message about an unknown field lists those that there are.
        folder.write("in.json", &outer.replace('@', r#"{"?":0}"#));
        let message =
            String::from_utf8(folder.shell("dxilc run shader.hlsl -T cs_6_6 --inputs in.json").stderr).unwrap();
        let (_, fields) = message.lines().next().unwrap().split_once("expected").unwrap();
        let fields: Vec<&str> = fields.split(['`', '\'']).skip(1).step_by(2).collect();
        assert!(fields.len() >= 4, "{message}");
        for field in fields {
            assert!(text.contains(&format!("`{field}`")) || text.contains(&format!("\"{field}\"")), "{field}");
        }
    }
}

#[test]
fn the_listed_fields_are_in_the_json() {
    let folder = Folder::for_manual("output fields");
    for (page, header, command, pointer) in [
        ("analysis", "| Count | Of |", "cost shader.hlsl --json", "/total"),
        ("analysis", "| Field | Holds |", "diff shader.hlsl --flags-b '-D RAYS' --json", ""),
        ("debugging", "| Field of a step |", "debug shader.hlsl --stage gvn --thread 0,0,0 --json", "/steps/0"),
        ("reflection", "| Field | Holds |", "reflect shader.hlsl", ""),
    ] {
        let json = folder.json(&format!("dxilc {command} -T cs_6_6"));
        let fields = json.pointer(pointer).and_then(Value::as_object).unwrap();
        for name in Page::read(format!("docs/{page}.md")).names_in(header) {
            assert!(fields.contains_key(name), "'{command}' gives no '{name}'");
        }
    }
}
