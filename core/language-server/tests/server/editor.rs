//! A client with files in memory, which gives answers as short text.

use std::collections::BTreeMap;

use driver::MemoryFiles;
use language_server::{Error, Server};
use serde_json::{Value, json};

pub struct Editor {
    pub server: Server,
    pub disk: MemoryFiles,
    /// The name and the text of the open document.
    pub open: (String, String),
    cursor: Value,
}

pub fn uri(name: &str) -> String {
    format!("file:///project/{name}")
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
    let mut units = position["character"].as_u64().unwrap() as usize;
    let before =
        text[start..].chars().take_while(|c| units.checked_sub(c.len_utf16()).map(|left| units = left).is_some());
    start + before.map(char::len_utf8).sum::<usize>()
}

impl Editor {
    /// A line `//- name` starts another file than `main.hlsl`. `$0` is the cursor, and its file is open and not on disk.
    pub fn new(fixture: &str) -> Editor {
        let mut server = Server::default();
        let mut disk = MemoryFiles::default();
        let symbols = json!({ "hierarchicalDocumentSymbolSupport": true });
        let params = json!({ "rootUri": uri(""), "capabilities": { "textDocument": { "documentSymbol": symbols } } });
        server.request("initialize", &params, &mut disk).unwrap();
        let mut editor = Editor { server, disk, open: Default::default(), cursor: Value::Null };
        let fixture = format!("//- main.hlsl\n{fixture}");
        for (name, text) in fixture.split("//- ").skip(1).filter_map(|part| part.split_once('\n')) {
            if text.contains("$0") || name == "main.hlsl" && !fixture.contains("$0") {
                editor.open(name, text);
            } else {
                editor.disk.0.push((format!("/project/{name}"), text.into()));
            }
        }
        editor
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.cursor = position(text, text.find("$0").unwrap_or(0));
        self.open = (name.into(), text.replace("$0", ""));
        let document = json!({ "uri": uri(name), "languageId": "hlsl", "version": 1, "text": self.open.1 });
        self.server.notify("textDocument/didOpen", &json!({ "textDocument": document }));
    }

    /// `params` are added to the document and the cursor.
    pub fn request(&mut self, method: &str, mut params: Value) -> Result<Value, Error> {
        params["textDocument"] = json!({ "uri": uri(&self.open.0) });
        if params["position"].is_null() {
            params["position"] = self.cursor.clone();
        }
        self.server.request(&format!("textDocument/{method}"), &params, &mut self.disk)
    }

    pub fn ask(&mut self, method: &str) -> Value {
        self.request(method, json!({})).unwrap()
    }

    /// The diagnostics that are now published, by the file's name.
    pub fn check(&mut self) -> BTreeMap<String, Vec<Value>> {
        while self.server.check_next(&mut self.disk) {}
        let published = self.server.take_notifications().into_iter().map(|each| each.params);
        published.map(|each| (name(&each["uri"]).into(), items(&each["diagnostics"]).to_vec())).collect()
    }

    pub fn text(&self, name: &str) -> &str {
        let on_disk = || &self.disk.0.iter().find(|(path, _)| *path == format!("/project/{name}")).unwrap().1;
        if self.open.0 == name { &self.open.1 } else { on_disk() }
    }

    /// The line of a range, with the range between `«` and `»`.
    pub fn show(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        let [start, end] = ["start", "end"].map(|end| offset(text, &range[end]));
        let before = text[..start].rsplit('\n').next().unwrap().trim_start();
        format!("{name}: {before}«{}»{}", &text[start..end], text[end..].lines().next().unwrap_or_default())
    }

    /// One line for each location that a request gives.
    pub fn locations(&mut self, method: &str) -> Vec<String> {
        items(&self.ask(method)).iter().map(|location| self.show(name(&location["uri"]), &location["range"])).collect()
    }

    /// The files that a workspace edit changes, in the form of a fixture.
    pub fn apply(&self, edit: &Value) -> String {
        let files = edit["changes"].as_object().unwrap().iter().map(|(uri, edits)| {
            let name = uri.strip_prefix("file:///project/").unwrap();
            let old = self.text(name);
            let mut edits = items(edits).to_vec();
            edits.sort_by_key(|edit| offset(old, &edit["range"]["start"]));
            let mut text = old.to_owned();
            for edit in edits.iter().rev() {
                let [start, end] = ["start", "end"].map(|end| offset(old, &edit["range"][end]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            format!("//- {name}\n{text}")
        });
        files.collect::<String>().trim_start_matches("//- main.hlsl\n").into()
    }
}

pub fn name(uri: &Value) -> &str {
    uri.as_str().unwrap().strip_prefix("file:///project/").unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn strings<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| item[field].as_str().unwrap()).collect()
}
