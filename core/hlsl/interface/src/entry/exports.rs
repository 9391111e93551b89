//! The `-exports` flag: which functions a library offers, and under what names.

use diagnostics::{Diagnostic, Diagnostics, Span};

use super::mangle::plain_name;

struct Export<'a> {
    name: &'a str,
    /// A function's plain or decorated name.
    target: &'a str,
    is_found: bool,
}

pub struct Exports<'a>(Vec<Export<'a>>);

fn error(message: String) -> Diagnostic {
    Diagnostic::error("exports", Span::NONE, message)
}

/// A decorated name, without the byte that starts it, whether that is itself or the escape that a shell can pass.
fn unescaped(name: &str) -> &str {
    name.trim_start_matches('\x01').trim_start_matches("\\01")
}

impl<'a> Exports<'a> {
    pub fn parse(flags: &'a [String], diagnostics: &mut Diagnostics) -> Exports<'a> {
        let mut exports = Vec::<Export>::new();
        for definition in flags.iter().flat_map(|flag| flag.split(';')) {
            let (names, target) = definition.split_once('=').unwrap_or((definition, definition));
            if names.is_empty() || target.is_empty() {
                diagnostics.push(error(format!(
                    "'{definition}' is not of the form name[[,name...]=function] that -exports takes"
                )));
            }
            for name in names.split(',').filter(|name| !name.is_empty()) {
                let name = plain_name(unescaped(name));
                let target = unescaped(target);
                if !exports.iter().any(|export| (export.name, export.target) == (name, target)) {
                    exports.push(Export { name, target, is_found: false });
                }
            }
        }
        Exports(exports)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The plain names under which a function is exported.
    pub fn names_of(&mut self, plain: &'a str, decorated: &str) -> Vec<&'a str> {
        if self.is_empty() {
            return vec![plain];
        }
        let decorated = unescaped(decorated);
        let target = if self.0.iter().any(|export| export.target == decorated) { decorated } else { plain };
        let matches = self.0.iter_mut().filter(|export| export.target == target);
        matches
            .map(|export| {
                export.is_found = true;
                export.name
            })
            .collect()
    }

    pub fn report_unmatched(&self, diagnostics: &mut Diagnostics) {
        let unmatched = self.0.iter().filter(|export| !export.is_found);
        diagnostics
            .extend(unmatched.map(|export| error(format!("could not find target for export: {}", export.target))));
    }
}
