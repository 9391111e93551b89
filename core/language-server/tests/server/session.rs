//! The order of messages, and the documents over the disk.

use driver::MemoryFiles;
use language_server::Server;
use serde_json::json;

use crate::editor::{Editor, uri};

#[test]
fn requests_out_of_turn_get_the_errors_of_the_protocol() {
    let mut server = Server::default();
    let mut code =
        |method| server.request(method, &json!({}), &mut MemoryFiles::default()).err().map(|error| error.code);
    let methods =
        ["textDocument/hover", "initialize", "initialize", "unknown", "textDocument/hover", "shutdown", "shutdown"];
    assert_eq!(
        methods.map(&mut code),
        [Some(-32002), None, Some(-32600), Some(-32601), Some(-32602), None, Some(-32600)]
    );
}

#[test]
fn an_unsaved_header_overrides_the_disk_until_it_is_closed() {
    let mut editor = Editor::new("#include \"a.hlsli\"\nstatic int b = a;\n//- a.hlsli\nstatic int a;");
    assert!(editor.check()["main.hlsl"].is_empty());
    editor.open("a.hlsli", "static int renamed;");
    assert_eq!(editor.check()["main.hlsl"][0]["code"], "undeclared-name");
    editor.server.notify("textDocument/didClose", &json!({ "textDocument": { "uri": uri("a.hlsli") } }));
    assert!(editor.check()["main.hlsl"].is_empty());
    editor.disk.0[0].1.clear();
    editor.server.notify("workspace/didChangeWatchedFiles", &json!({ "changes": [] }));
    assert_eq!(editor.check()["main.hlsl"].len(), 1);
}

#[test]
fn incremental_changes_count_utf16_and_apply_in_order() {
    let mut editor = Editor::new("\u{feff}/*😀*/int a;\r\nint b = a;");
    let change = |line, start, end, text| {
        let range = json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } });
        json!({ "range": range, "text": text })
    };
    let changes = [change(0, 11, 12, "né"), change(1, 0, 0, "\n"), change(2, 8, 999, "né;")];
    let document = json!({ "uri": uri("main.hlsl"), "version": 2 });
    editor.server.notify("textDocument/didChange", &json!({ "textDocument": document, "contentChanges": changes }));
    editor.open.1 = "\u{feff}/*😀*/int né;\r\n\nint b = né;".into();
    let found = editor.request("definition", json!({ "position": { "line": 2, "character": 9 } })).unwrap();
    assert_eq!(editor.show("main.hlsl", &found[0]["range"]), "main.hlsl: \u{feff}/*😀*/int «né»;");
}

#[test]
fn a_document_need_not_be_a_file() {
    let mut editor = Editor::new("");
    let document = json!({ "uri": "untitled:Untitled-1", "version": 1, "text": "int a; int b = a;" });
    editor.server.notify("textDocument/didOpen", &json!({ "textDocument": document }));
    let params = json!({ "textDocument": document, "position": { "line": 0, "character": 15 } });
    let found = editor.server.request("textDocument/definition", &params, &mut editor.disk).unwrap();
    assert_eq!(found[0]["uri"], "untitled:Untitled-1");
}
