//! Tests of the preprocessor and the parser, through their public interface.

mod outline;
mod parser;
mod preprocessor;
mod robustness;

use diagnostics::{Diagnostics, SourceMap, Span, Style, render};
use hlsl_syntax::ast::Ast;
use hlsl_syntax::{MemoryFiles, Options, Preprocessed, explain_foreign_source, parse, preprocess};

struct Run {
    sources: SourceMap,
    diagnostics: Diagnostics,
    preprocessed: Preprocessed,
}

impl Run {
    fn new(text: &str) -> Run {
        Run::with(text, &Options::default(), &[])
    }

    fn with(text: &str, options: &Options, files: &[(&str, &str)]) -> Run {
        let mut sources = SourceMap::default();
        let mut diagnostics = Diagnostics::default();
        let main = sources.add_file("src/main.hlsl", text, Span::NONE);
        let mut files = MemoryFiles(files.iter().map(|&(path, text)| (path.into(), text.into())).collect());
        let preprocessed = preprocess(main, options, &mut files, &mut sources, &mut diagnostics);
        Run { sources, diagnostics, preprocessed }
    }

    fn parse(&mut self) -> Ast {
        let ast = parse(&mut self.preprocessed, &mut self.diagnostics);
        explain_foreign_source(&self.sources, &mut self.diagnostics);
        ast
    }

    fn messages(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| render(diagnostic, &self.sources, Style::Brief)).collect()
    }

    /// The preprocessed text, and then the messages.
    fn text(&self) -> String {
        self.preprocessed.print(&self.sources, false).text + &self.messages()
    }
}
