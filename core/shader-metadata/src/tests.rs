//! Tests of the metadata and the facts, both ways.

use expect_test::expect;
use ir::text::{parse_str, print};

use crate::*;

const HULL: &str = r#"
define void @main() { ret void }
define void @patch() { ret void }
!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1}
!0 = !{!"hs", i32 6, i32 0}
!1 = !{ptr @main, !"main", !2, null, !7}
!2 = !{null, null, !3}
!3 = !{!4}
!4 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !5, i8 0, i32 2, i8 1, i32 0, i8 3, !6}
!5 = !{i32 0, i32 1}
!6 = !{i32 3, i32 1}
!7 = !{i32 0, i64 4, i32 3, !8}
!8 = !{ptr @patch, i32 4, i32 2, i32 1, i32 1, i32 2, float 6.400000e+01}
"#;

fn outline(rows: &[Explained], depth: usize) -> String {
    let line = |row: &Explained| {
        let value = row.problem.as_ref().unwrap_or(&row.value);
        let head = format!("{:depth$}{}: {value}", "", row.name);
        format!("{}\n{}", head.trim_end(), outline(&row.operands, depth + 1))
    };
    rows.iter().map(line).collect()
}

fn import_str(text: &str) -> Imported {
    let mut sources = diagnostics::SourceMap::default();
    let file = sources.add_file("stage.ll", uncomment_metadata(text), Span::NONE);
    let file = sources.file(file);
    import_text(ir::text::parse(file).unwrap(), file)
}

#[test]
fn writing_what_was_read_changes_nothing() {
    let mut shader = import_str(HULL).into_result().unwrap();
    let before = print(&shader.module);
    assert_eq!(shader.entry().unwrap().functions().count(), 2);
    export_entries(&mut shader);
    assert_eq!(print(&shader.module), before);
}

#[test]
fn facts_hold_what_clang_cannot_say() {
    let mut shader = import_str("define void @main() { ret void }\ndefine void @patch() { ret void }").shader;
    shader.entries = import_str(HULL).shader.entries;
    shader.auto_binding_space = Some(3);
    let value = shader::SubobjectValue::Association { subobject: "root".into(), exports: vec!["a".into()] };
    shader.subobjects.push(shader::Subobject { name: "link".into(), value, span: Span::NONE });
    export_as_clang(&mut shader);

    let text = print_with_facts(&shader, Default::default()).text;
    let resumed = import_str(&text).into_result().unwrap();
    assert_eq!(resumed.entries[0].state, shader.entries[0].state);
    assert_eq!(resumed.entries[0].patch_constant.elements[0].name, "SV_TessFactor");
    assert_eq!(resumed.auto_binding_space, Some(3));
    assert_eq!(resumed.subobjects[0].value, shader.subobjects[0].value);
    let body = |text: &str| text.split_once("define").unwrap().1.to_owned();
    assert_eq!(body(&print_with_facts(&resumed, Default::default()).text), body(&text));
}

#[test]
fn an_edited_fact_is_checked() {
    let facts = [
        r#"root_signature = {"entry":{"global":"gone"},"words":[]}"#,
        r#"root_signature = {"entry":{"global":"main"},"words":[2]}"#,
        r#"type = {"name":"A","size":4,"form":{"Array":{"element":0,"length":1,"stride":4}}}"#,
        r#"stage_array = {"variable":{"global":"main"},"op":4,"leaves":[]}"#,
        r#"auto_binding_space = "one""#,
    ];
    let error = |fact| import_str(&format!("define void @main() {{ ret void }}\n; fact: {fact}")).errors.remove(0);
    expect![[r#"
        this fact cannot be read: it names a function or a variable that the module does not have
        this fact cannot be read: a record of the root signature runs past the end of the part
        this fact cannot be read: it names a type that no earlier fact gives
        this fact cannot be read: an array must be a variable
        this fact cannot be read: invalid type: string "one", expected u32
    "#]]
    .assert_eq(&facts.map(|fact| error(fact).message + "\n").concat());
}

#[test]
fn every_operand_is_explained() {
    expect![[r#"
        dx.shaderModel:
         stage: "hs"
         major: 6
         minor: 0
        dx.entryPoints:
         function: @main
         name: "main"
         signatures:
          input: none
          output: none
          patch constant:
           element:
            id: 0
            name: "SV_TessFactor"
            type: 9 (f32)
            system value: 25 (SV_TessFactor)
            indices:
             index: 0
             index: 1
            interpolation: 0 (undefined)
            rows: 2
            columns: 1
            start row: 0
            start column: 3
            properties:
             used: 0x1 (x)
         resources: none
         properties:
          flags: 0x4 (Doubles)
          hull:
           patch function: @patch
           input points: 4
           output points: 2
           domain: 1 (isoline)
           partitioning: 1 (integer)
           output: 2 (line)
           max factor: 64
    "#]]
    .assert_eq(&outline(&explain(&parse_str(HULL).unwrap()), 0));
}

#[test]
fn malformed_nodes_are_named() {
    let message = |from, to| import(parse_str(&HULL.replace(from, to)).unwrap()).errors.remove(0).message + "\n";
    let messages = [
        ("i8 25", "i8 99"),
        ("!\"main\"", "i32 1"),
        (", i8 3, !6", ""),
        ("ptr @patch,", "null,"),
        ("i32 2, i8 1", "i32 3, i8 1"),
    ];
    expect![[r#"
        malformed !dx.entryPoints: 99 is not a valid 'system value'
        malformed !dx.entryPoints: 'name' must be a string
        malformed !dx.entryPoints: the node for 'element' cannot have 9 operands
        malformed !dx.entryPoints: entry 'main' must name a function
        malformed !dx.entryPoints: the signature element 'SV_TessFactor' must have one semantic index for each row
    "#]]
    .assert_eq(&messages.map(|(from, to)| message(from, to)).concat());
}

#[test]
fn no_operand_in_any_place_causes_a_panic() {
    let nodes = HULL.find("!0 = ").unwrap();
    for (comma, _) in HULL.match_indices(", ").filter(|&(at, _)| at > nodes) {
        let end = comma + 1 + HULL[comma + 1..].find([',', '}']).unwrap();
        for operand in ["null", "i64 -1", "!\"\"", "!1", "!{}", "!{null}", "ptr @main", "[0 x i8] undef"] {
            let module = parse_str(&format!("{}, {operand}{}", &HULL[..comma], &HULL[end..])).unwrap();
            _ = (explain(&module), import(module));
        }
    }
}
