//! The life of a session, and the dispatch of its messages.

use std::collections::{BTreeMap, BTreeSet};

use driver::Files;
use lsp_types::{Diagnostic, PublishDiagnosticsParams};
use serde::Serialize;
use serde_json::{Value, json};

use crate::features::*;
use crate::protocol::{self, Client, Error, Notification};
use crate::uri::to_path;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    New,
    Running,
    ShutDown,
}

/// Answers one client. Each call takes the files on disk, which the open documents override.
#[derive(Default)]
pub struct Server {
    phase: Phase,
    client: Client,
    workspace: Workspace,
    /// The open documents whose diagnostics may have changed. The last is checked first.
    unchecked: Vec<String>,
    /// The documents that get their diagnostics even if those are as before.
    awaited: BTreeSet<String>,
    published: BTreeMap<String, Vec<Diagnostic>>,
    outbox: Vec<Notification>,
}

impl Server {
    /// Whether the answer to a request may take a whole compile, and not only the front end.
    pub fn needs_build(method: &str) -> bool {
        matches!(method, "textDocument/hover" | "textDocument/inlayHint" | "textDocument/codeAction")
    }

    /// For a client that knows which file is compiled, and how. It takes the place of the configuration file.
    pub fn set_project(&mut self, main: &str, flags: &[String]) {
        self.workspace.set_project(main, flags);
    }

    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    pub fn request(&mut self, method: &str, params: &Value, disk: &mut dyn Files) -> Result<Value, Error> {
        match (self.phase, method) {
            (Phase::New, "initialize") => Ok(self.initialize(params)),
            (Phase::New, _) => Err(Error::new(Error::NOT_INITIALIZED, "the first request must be 'initialize'")),
            (Phase::ShutDown, _) => Err(Error::new(Error::INVALID_REQUEST, "the server has been shut down")),
            (Phase::Running, "initialize") => Err(Error::new(Error::INVALID_REQUEST, "the server is initialized")),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, _) => self.answer(method, params, disk),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Running;
        self.client = Client::new(&params["capabilities"]);
        self.workspace.folders = folders(&params["workspaceFolders"]);
        if self.workspace.folders.is_empty() {
            self.workspace.folders.extend(params["rootUri"].as_str().or(params["rootPath"].as_str()).map(to_path));
        }
        protocol::initialize_result()
    }

    fn answer(&mut self, method: &str, params: &Value, disk: &mut dyn Files) -> Result<Value, Error> {
        let context = &mut Context { workspace: &mut self.workspace, disk, client: self.client, params };
        match method.strip_prefix("textDocument/").unwrap_or(method) {
            "completion" => to_json(completion::complete(context)),
            "signatureHelp" => to_json(signature_help::signature_help(context)),
            "hover" => to_json(hover::hover(context)),
            "definition" => to_json(navigation::definition(context)),
            "declaration" => to_json(navigation::declaration(context)),
            "typeDefinition" => to_json(navigation::type_definition(context)),
            "documentLink" => to_json(navigation::document_links(context)),
            "references" => to_json(references::references(context)),
            "documentHighlight" => to_json(references::highlights(context)),
            "prepareRename" => to_json(rename::prepare(context)),
            "rename" => to_json(rename::rename(context, &mut self.outbox)),
            "documentSymbol" => to_json(symbols::document_symbols(context)),
            "workspace/symbol" => to_json(symbols::workspace_symbols(context)),
            "semanticTokens/full" | "semanticTokens/range" => to_json(semantic_tokens::semantic_tokens(context)),
            "inlayHint" => to_json(inlay_hints::inlay_hints(context)),
            "codeAction" => to_json(problems::code_actions(context)),
            _ => Err(Error::new(Error::METHOD_NOT_FOUND, format!("'{method}' is not supported"))),
        }
    }

    /// One that is malformed or unknown is ignored, as there is no way to answer it.
    pub fn notify(&mut self, method: &str, params: &Value) {
        if self.phase != Phase::Running {
            return;
        }
        let document = &params["textDocument"];
        let uri = document["uri"].as_str().unwrap_or_default();
        let path = to_path(uri);
        let version = document["version"].as_i64().map(|version| version as i32);
        match method {
            "textDocument/didOpen" if let Some(text) = document["text"].as_str() => {
                self.workspace.open(&path, uri, text, version);
            }
            "textDocument/didChange" => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    if let Some(text) = change["text"].as_str() {
                        self.workspace.edit(&path, protocol::range(&change["range"]).ok(), text, version);
                    }
                }
            }
            "textDocument/didClose" => {
                self.publish(&path, Vec::new());
                self.published.remove(&path);
                self.workspace.close(&path);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(&params["event"]["removed"]);
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(folders(&params["event"]["added"]));
                self.workspace.forget_includers();
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.workspace.forget_includers(),
            _ => return,
        }
        self.unchecked = self.workspace.open_paths().cloned().collect();
        self.unchecked.sort_by_key(|each| *each == path);
        if self.unchecked.last() == Some(&path) {
            self.awaited.insert(path);
        }
    }

    /// Finds the diagnostics of one document whose files have changed. Returns false if there is none.
    pub fn check_next(&mut self, disk: &mut dyn Files) -> bool {
        let Some(path) = self.unchecked.pop().filter(|_| self.phase == Phase::Running) else { return false };
        let context = &mut Context { workspace: &mut self.workspace, disk, client: self.client, params: &Value::Null };
        let diagnostics = problems::diagnostics(context, &path);
        if self.awaited.remove(&path) || self.published.get(&path) != Some(&diagnostics) {
            self.publish(&path, diagnostics);
        }
        true
    }

    fn publish(&mut self, path: &str, diagnostics: Vec<Diagnostic>) {
        self.published.insert(path.into(), diagnostics.clone());
        let version = self.workspace.version(path);
        let params = json!(PublishDiagnosticsParams { uri: self.workspace.uri(path), diagnostics, version });
        self.outbox.push(Notification { method: "textDocument/publishDiagnostics", params });
    }

    /// What is to be sent to the client.
    pub fn take_notifications(&mut self) -> Vec<Notification> {
        std::mem::take(&mut self.outbox)
    }
}

fn folders(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(to_path).collect()
}

fn to_json(result: Result<impl Serialize, Error>) -> Result<Value, Error> {
    result.map(|value| json!(value))
}
