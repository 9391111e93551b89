//! What the server and a client tell each other that they can do, and the forms of errors and parameters.
//!
//! Parameters are read field by field. Deriving `Deserialize` for all that a client may send would add more to the wasm
//! than the server itself, and a field that we do not use could make a request fail.

use lsp_types::{Documentation, MarkupContent, MarkupKind, Position, Range};
use serde_json::{Value, json};

use crate::features::semantic_tokens::{MODIFIERS, TYPES};

/// The error of a response.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

impl Error {
    pub(crate) const INVALID_REQUEST: i32 = -32600;
    pub(crate) const METHOD_NOT_FOUND: i32 = -32601;
    pub(crate) const INVALID_PARAMS: i32 = -32602;
    pub(crate) const NOT_INITIALIZED: i32 = -32002;
    pub(crate) const REQUEST_FAILED: i32 = -32803;

    pub(crate) fn new(code: i32, message: impl Into<String>) -> Error {
        Error { code, message: message.into() }
    }
}

/// A message to the client that needs no answer.
#[derive(Clone, Debug)]
pub struct Notification {
    pub method: &'static str,
    pub params: Value,
}

/// The capabilities of a client that change our answers.
#[derive(Clone, Copy, Default)]
pub struct Client {
    pub reads_markdown: bool,
    pub nests_symbols: bool,
    pub has_label_offsets: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Client {
        let document = &capabilities["textDocument"];
        let formats = document["hover"]["contentFormat"].as_array();
        let parameters = &document["signatureHelp"]["signatureInformation"]["parameterInformation"];
        Client {
            reads_markdown: formats.is_some_and(|formats| formats.iter().any(|format| format == "markdown")),
            nests_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            has_label_offsets: parameters["labelOffsetSupport"] == true,
        }
    }

    /// A block of HLSL, and then paragraphs of plain text. Empty ones are left out.
    pub fn markup(self, code: &str, paragraphs: &[String]) -> MarkupContent {
        let mut blocks: Vec<String> = paragraphs.iter().filter(|text| !text.is_empty()).cloned().collect();
        if !self.reads_markdown {
            blocks.insert(0, code.into());
            return MarkupContent { kind: MarkupKind::PlainText, value: blocks.join("\n\n") };
        }
        for block in &mut blocks {
            *block = ['\\', '*', '<', '['].iter().fold(block.clone(), |text, &c| text.replace(c, &format!("\\{c}")));
        }
        let fence = "`".repeat(3 + code.matches('`').count());
        blocks.insert(0, format!("{fence}hlsl\n{code}\n{fence}"));
        MarkupContent { kind: MarkupKind::Markdown, value: blocks.join("\n\n") }
    }
}

pub fn documentation(text: &str) -> Option<Documentation> {
    (!text.is_empty()).then(|| Documentation::String(text.into()))
}

pub fn initialize_result() -> Value {
    json!({
        "serverInfo": { "name": "dxilc", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": 2, "save": { "includeText": false } },
            "completionProvider": { "triggerCharacters": [".", ":", "\"", "<", "/", "[", "#"] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "declarationProvider": true,
            "typeDefinitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentLinkProvider": {},
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TYPES, "tokenModifiers": MODIFIERS },
                "full": true,
                "range": true,
            },
            "inlayHintProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

fn missing(what: &str) -> Error {
    Error::new(Error::INVALID_PARAMS, format!("the parameters lack {what}"))
}

pub fn string<'a>(params: &'a Value, pointer: &str) -> Result<&'a str, Error> {
    params.pointer(pointer).and_then(Value::as_str).ok_or_else(|| missing(&format!("the string '{pointer}'")))
}

pub fn position(value: &Value) -> Result<Position, Error> {
    let number = |name| Some(value[name].as_i64()?.clamp(0, u32::MAX.into()) as u32);
    let (line, character) = number("line").zip(number("character")).ok_or_else(|| missing("a position"))?;
    Ok(Position { line, character })
}

pub fn range(value: &Value) -> Result<Range, Error> {
    Ok(Range::new(position(&value["start"])?, position(&value["end"])?))
}
