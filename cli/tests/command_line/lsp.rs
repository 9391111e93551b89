//! `dxilc lsp`, with a real client and with a careless one.

use std::process::Command;

use serde_json::{Value, json};

use crate::Folder;

#[cfg(unix)]
#[test]
fn neovim_gets_a_definition_a_completion_and_a_rename() {
    let folder = Folder::new("neovim");
    folder.write("client.lua", include_str!("neovim.lua"));
    folder.write("light é.hlsli", "struct Light { float3 color; /* 😀 */ float range; };\n");
    folder.write("main.hlsl", "#include \"light é.hlsli\"\nfloat f(Light l) { /* 日本😀 */ return l.range; }\n");
    folder.write("closed.hlsl", "#include \"light é.hlsli\"\nfloat g(Light l) { return l.range; }\n");
    let mut neovim = Command::new("nvim");
    neovim.current_dir(&folder.0).env("DXILC", env!("CARGO_BIN_EXE_dxilc"));
    neovim.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.0.join(".neovim"))));
    let output = neovim.args(["--headless", "--clean", "-n", "main.hlsl", "-c", "luafile client.lua"]).output();
    let output = output.expect("Neovim is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap();
    let expected = json!({
        "definition": ["light é.hlsli", "range; };"],
        "completion": ["color", "reach"],
        "diagnostic": "expected identifier",
    });
    assert_eq!(seen, expected);
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    assert_eq!(text("light é.hlsli"), "struct Light { float3 color; /* 😀 */ float reach; };\n");
    assert!(text("main.hlsl").ends_with("/* 日本😀 */ return l.reach; }\n"));
    assert!(text("closed.hlsl").ends_with("return l.reach; }\n"));
}

/// Sends everything at once, and gives the exit status and the messages that came back.
fn converse(name: &str, bodies: &[String]) -> (Option<i32>, Vec<Value>) {
    let input: String = bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
    let output = Folder::new(name).run(&["lsp", "--stdio"], &input);
    let text = String::from_utf8(output.stdout).unwrap();
    let frames = text.split("Content-Length: ").skip(1).map(|frame| frame.split_once("\r\n\r\n").unwrap());
    (output.status.code(), frames.map(|(_, body)| serde_json::from_str(body).unwrap()).collect())
}

#[test]
fn bad_messages_and_bad_source_do_not_stop_the_server() {
    let request = |id: Value, method, params| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let notification = |method, params| json!({ "jsonrpc": "2.0", "method": method, "params": params });
    let text = format!("int a; static int b = a;\n\0{}", "({[".repeat(2000));
    let document = json!({ "uri": "untitled:1", "version": 7, "text": text });
    let place = json!({ "textDocument": document, "position": { "line": 0, "character": 22 } });
    let messages = [
        request(json!(1), "textDocument/definition", place.clone()),
        request(json!(2), "initialize", json!({ "capabilities": {} })),
        json!("no message"),
        notification("$/unknown", json!(null)),
        notification("textDocument/didChange", json!({ "contentChanges": 3 })),
        notification("textDocument/didOpen", json!({ "textDocument": document })),
        request(json!(3), "unknown", json!({})),
        request(json!(4), "textDocument/hover", json!({})),
        request(json!("five"), "textDocument/definition", place),
        request(json!(6), "shutdown", json!(null)),
        notification("exit", json!(null)),
    ];
    let bodies = messages.map(|message| message.to_string());
    let (status, received) = converse("careless client", &bodies);
    let answer = |id: Value| received.iter().find(|message| message.get("id") == Some(&id)).unwrap();
    let codes = [json!(1), json!(null), json!(3), json!(4)].map(|id| answer(id)["error"]["code"].clone());
    assert_eq!(codes, [-32002, -32700, -32601, -32602]);
    assert_eq!(answer(json!("five"))["result"][0]["range"]["start"]["character"], 4);
    assert_eq!(answer(json!(6)).get("result"), Some(&Value::Null));
    let published = &received.iter().find(|message| message["params"]["version"] == 7).unwrap()["params"];
    assert_eq!(published["diagnostics"][0]["range"]["start"]["line"], 1);
    assert_eq!(status, Some(0));
    assert_eq!(converse("no shutdown", &[bodies[1].clone(), bodies[10].clone()]).0, Some(1));
}
