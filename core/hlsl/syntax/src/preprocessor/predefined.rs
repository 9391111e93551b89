//! The macros that no file defines: DXC's constants, `-D`, and those that are computed at each use.

use std::fmt::Write;

use diagnostics::Span;

use super::{OrFatal, Preprocessor};
use crate::{Symbol, Token, TokenKind};

/// Shaders test these to choose their dialect, so they are those of DXC 1.8.2405.
const CONSTANTS: &str = "\
#define __hlsl_dx_compiler 1
#define __clang__ 1
#define __llvm__ 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 8
#define __DXC_VERSION_RELEASE 2405
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __FLT_MAX__ 3.40282347e+38F
#define __FLT_MIN__ 1.17549435e-38F
#define __FLT_EPSILON__ 1.19209290e-7F
#define __INT_MAX__ 2147483647
";

impl Preprocessor<'_> {
    pub(super) fn enter_predefined(&mut self) {
        let options = self.options;
        let mut text = String::with_capacity(1024) + CONSTANTS;
        for (name, value) in [
            ("__HLSL_VERSION", options.language_version),
            ("__SHADER_TARGET_STAGE", options.stage),
            ("__SHADER_TARGET_MAJOR", options.shader_model.0),
            ("__SHADER_TARGET_MINOR", options.shader_model.1),
        ] {
            let _ = writeln!(text, "#define {name} {value}");
        }
        if options.enable_16bit_types {
            text.push_str("#define __HLSL_ENABLE_16_BIT 1\n");
        }
        for define in options.defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            // The blank line keeps a value that ends in a backslash from swallowing the next definition.
            text.extend(["#define ", name, " ", value.lines().next().unwrap_or(""), "\n\n"]);
        }
        let id = self.sources.add_file("<command line>", text, Span::NONE);
        self.enter_file(id, 0);
    }

    /// Turns the name of a computed macro into its value. Returns true for `_Pragma`, which leaves no token.
    pub(super) fn compute(&mut self, name: &mut Token) -> OrFatal<bool> {
        let (kind, text) = match name.symbol {
            Symbol::LINE_MACRO => (TokenKind::Number, self.presumed_place(name.span).1.to_string()),
            Symbol::FILE_MACRO => {
                (TokenKind::String, format!("\"{}\"", self.presumed_place(name.span).0.replace('\\', "\\\\")))
            }
            Symbol::COUNTER_MACRO => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            Symbol::PRAGMA_OPERATOR => return self.pragma_operator(*name).map(|()| true),
            Symbol::HAS_INCLUDE => {
                self.expect_in_operator(*name, TokenKind::LParen)?;
                let (header, span) = self.header()?;
                let is_found = self.find_header(&header, span)?.is_some();
                self.expect_in_operator(*name, TokenKind::RParen)?;
                (TokenKind::Number, u8::from(is_found).to_string())
            }
            _ => {
                for kind in [TokenKind::LParen, TokenKind::Word, TokenKind::RParen] {
                    self.expect_in_operator(*name, kind)?;
                }
                (TokenKind::Number, "0".to_owned())
            }
        };
        self.spend_text(text.len(), name.span)?;
        name.kind = kind;
        name.symbol = self.interner.intern(&text);
        Ok(false)
    }

    pub(super) fn expect_in_operator(&mut self, operator: Token, kind: TokenKind) -> OrFatal<Token> {
        let token = self.next_raw();
        if token.kind == kind {
            return Ok(token);
        }
        let message = format!("'{}' takes one operand in parentheses", self.interner.text(operator.symbol));
        Err(self.fatal(operator.span, message))
    }

    fn presumed_place(&self, span: Span) -> (&str, u32) {
        let end = self.sources.written(Span::new(span.end, span.end)).end;
        self.sources.line(Span::new(end, end)).map_or(("", 0), |(file, line)| self.sources.file(file).presumed(line))
    }
}
