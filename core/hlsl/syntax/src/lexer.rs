//! Text to tokens, and the quick skipping of text that the preprocessor does not need.

use std::sync::Arc;

use diagnostics::{Diagnostic, Span, limits};
use memchr::{memchr, memchr2, memchr3};

use crate::{Interner, Symbol, Token, TokenFlags, TokenKind};

#[derive(Clone)]
pub(crate) struct Lexer {
    text: Arc<str>,
    base: u32,
    at: usize,
    /// The spacing in front of the next token.
    flags: TokenFlags,
    /// While this is set, the end of the line is [`TokenKind::End`], however often it is asked for.
    pub in_directive: bool,
    /// The `/*` of a comment that runs to the end of the file.
    pub open_comment: Option<Span>,
    /// Those about the text that has been read, in its order.
    pub warnings: Vec<Diagnostic>,
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}')
}

fn is_typographic_quote(character: char) -> bool {
    matches!(character, '“' | '”' | '„' | '″')
}

/// What may stand between a backslash and the end of the line that it splices.
const SPLICE_BLANKS: [char; 3] = [' ', '\t', '\u{a0}'];

/// The next line on, if the text after a backslash makes a splice of it.
pub(crate) fn after_splice(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(SPLICE_BLANKS);
    rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']))
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32) -> Lexer {
        Lexer {
            text,
            base,
            at: 0,
            flags: TokenFlags::LINE_START,
            in_directive: false,
            open_comment: None,
            warnings: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn next(&mut self, interner: &mut Interner) -> Token {
        self.skip_spaces();
        if matches!(self.byte(self.at), ..b' ' | b'/' | b'\\' | 0x80..) {
            self.skip_blanks();
        }
        let start = self.at;
        let (kind, symbol) = match self.text.as_bytes().get(start) {
            None if !self.in_directive => (TokenKind::FileEnd, Symbol::EMPTY),
            None | Some(b'\n' | b'\r') => (TokenKind::End, Symbol::EMPTY),
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$') => (TokenKind::Word, self.word(interner)),
            Some(b'0'..=b'9') => (TokenKind::Number, self.number(interner)),
            Some(b'.') if self.byte(start + 1).is_ascii_digit() => (TokenKind::Number, self.number(interner)),
            Some(_) => match self.punctuation() {
                Some(kind) => (kind, Symbol::EMPTY),
                None => self.rare_token(interner),
            },
        };
        Token { kind, flags: std::mem::take(&mut self.flags), symbol, span: self.span_from(start) }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Goes on in a text that starts with what has been read.
    pub fn continue_in(&mut self, text: Arc<str>) {
        self.text = text;
    }

    /// Passes the spacing of a macro that expands to nothing on to the next token.
    pub fn keep_spacing_of(&mut self, name: Token) {
        self.flags |= name.flags & TokenFlags::SPACING;
    }

    /// How far the text has been read.
    pub fn offset(&self) -> u32 {
        self.base + self.at as u32
    }

    /// Where the next token starts.
    pub fn next_offset(&mut self) -> u32 {
        self.skip_blanks();
        self.base + self.at as u32
    }

    pub fn is_finished(&mut self) -> bool {
        self.skip_blanks();
        self.at == self.text.len()
    }

    /// The rest of a directive's line, which need not consist of tokens.
    pub fn rest_of_line(&mut self) -> &str {
        self.skip_blanks();
        let start = self.at;
        let mut end = self.at;
        while self.at < self.text.len() && !matches!(self.byte(self.at), b'\n' | b'\r') {
            self.at = if self.byte(self.at) == b'"' { self.string_end(self.at) } else { self.at + 1 };
            end = self.at;
            self.skip_blanks();
        }
        &self.text[start..end]
    }

    /// `<name>` or `"name"` with its delimiters. A backslash in it escapes nothing.
    pub fn header_name(&mut self) -> Option<(String, Span)> {
        self.skip_blanks();
        let start = self.at;
        let close = match self.byte(start) {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let end = start + 1 + memchr3(close, b'\n', b'\r', &self.text.as_bytes()[start + 1..])?;
        (self.byte(end) == close).then(|| {
            self.at = end + 1;
            (self.text[start..self.at].to_owned(), self.span_from(start))
        })
    }

    /// Moves past the `#` of the next directive. Returns false at the end of the file.
    pub fn skip_to_directive(&mut self) -> bool {
        // The end of a comment that has only blanks before it on its line.
        let mut blank_until = usize::MAX;
        while let Some(offset) = memchr3(b'#', b'/', b'"', &self.text.as_bytes()[self.at..]) {
            let found = self.at + offset;
            self.at = found + 1;
            match (self.byte(found), self.byte(found + 1)) {
                (b'#', _) if self.starts_line(found, blank_until) => return true,
                (b'"', _) => self.at = self.string_end(found),
                (b'/', b'/') => self.skip_line_comment(),
                (b'/', b'*') => {
                    self.skip_block_comment(found);
                    if self.starts_line(found, blank_until) {
                        blank_until = self.at;
                    }
                }
                _ => {}
            }
        }
        self.at = self.text.len();
        false
    }

    fn starts_line(&self, at: usize, blank_until: usize) -> bool {
        let before = self.text[..at].trim_end_matches(|c: char| c.is_whitespace() && c != '\n' && c != '\r');
        before.len() == blank_until
            || before.ends_with(['\n', '\r'])
                && self.splice_before(before.len() - 1 - usize::from(before.ends_with("\r\n"))).is_none()
    }

    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn character(&self) -> char {
        self.text[self.at..].chars().next().unwrap_or('\0')
    }

    #[inline]
    fn span_from(&self, start: usize) -> Span {
        Span::new(self.base + start as u32, self.base + self.at as u32)
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while let Some(b' ' | b'\t') = bytes.get(at) {
            at += 1;
        }
        if std::mem::replace(&mut self.at, at) != at {
            self.flags |= TokenFlags::SPACE_BEFORE;
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            self.skip_spaces();
            match self.byte(self.at) {
                0x0b | 0x0c | 0x1a => self.at += 1,
                b'\n' | b'\r' if !self.in_directive => {
                    self.at += 1;
                    self.flags |= TokenFlags::LINE_START;
                }
                b'/' if self.byte(self.at + 1) == b'/' => self.skip_line_comment(),
                b'/' if self.byte(self.at + 1) == b'*' => self.skip_block_comment(self.at),
                b'\\' => match self.splice_end(self.at) {
                    Some(end) => {
                        self.at = end;
                        continue;
                    }
                    None => return,
                },
                0 | 0x80.. if self.skip_rare_blank() => {}
                _ => return,
            }
            self.flags |= TokenFlags::SPACE_BEFORE;
        }
    }

    /// Web pages put non-breaking and zero-width spaces into code, and some tools end a file with a null.
    #[cold]
    fn skip_rare_blank(&mut self) -> bool {
        let blank = self.text.get(self.at..).and_then(|rest| rest.chars().next());
        let blank = blank.filter(|&c| c == '\0' || c.is_whitespace() || is_invisible(c));
        self.at += blank.map_or(0, char::len_utf8);
        blank.is_some()
    }

    /// Where the next line starts, if the backslash at `at` is the last thing on its own.
    fn splice_end(&mut self, at: usize) -> Option<usize> {
        let end = self.text.len() - after_splice(&self.text[at + 1..])?.len();
        if matches!(self.byte(at + 1), b' ' | b'\t') {
            self.warn("backslash-newline-escape", at, "backslash and newline separated by space");
        }
        Some(end)
    }

    /// Warns of the two bytes at `at`, unless they are being read again.
    #[cold]
    fn warn(&mut self, code: &'static str, at: usize, message: &str) {
        let start = self.base + at as u32;
        if self.warnings.len() < limits::DIAGNOSTICS && self.warnings.last().is_none_or(|last| last.span.start < start)
        {
            self.warnings.push(Diagnostic::warning(code, Span::new(start, start + 2), message));
        }
    }

    /// The backslash that joins the next line to the one that ends at `line_end`.
    fn splice_before(&self, line_end: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let last = bytes[..line_end].iter().rposition(|&byte| byte != b' ' && byte != b'\t');
        last.filter(|&last| bytes[last] == b'\\' && !self.is_trail_byte(last))
    }

    /// Whether the backslash at `at` is the second byte of a Shift-JIS character, and so splices and escapes nothing.
    ///
    /// It then follows an undecodable byte. Some pairs of Shift-JIS bytes are valid UTF-8 by chance, so that byte may
    /// be anywhere in the run of text outside ASCII that ends here.
    fn is_trail_byte(&self, at: usize) -> bool {
        self.text[..at].chars().rev().take_while(|c| !c.is_ascii()).any(|c| c == char::REPLACEMENT_CHARACTER)
    }

    fn skip_line_comment(&mut self) {
        while let Some(offset) = memchr2(b'\n', b'\r', &self.text.as_bytes()[self.at..]) {
            self.at += offset;
            let Some(next_line) = self.splice_before(self.at).and_then(|at| self.splice_end(at)) else { return };
            self.at = next_line;
        }
        self.at = self.text.len();
    }

    fn skip_block_comment(&mut self, start: usize) {
        self.at = start + 2;
        while let Some(offset) = memchr(b'/', &self.text.as_bytes()[self.at..]) {
            self.at += offset + 1;
            if self.at >= start + 4 && self.byte(self.at - 2) == b'*' {
                return;
            }
            // As in DXC, `/*/*` and a `/*/` that ends the comment pass.
            if self.byte(self.at) == b'*' && self.byte(self.at + 1) != b'/' && self.at > start + 3 {
                self.warn("comment", self.at - 1, "'/*' within block comment");
            }
        }
        self.open_comment = Some(Span::new(self.base + start as u32, self.base + start as u32 + 2));
        self.at = self.text.len();
    }

    #[inline]
    fn word(&mut self, interner: &mut Interner) -> Symbol {
        let start = self.at;
        let rest = &self.text.as_bytes()[start..];
        self.at += rest.iter().position(|&byte| !IS_WORD_BYTE[usize::from(byte)]).unwrap_or(rest.len());
        match self.byte(self.at) {
            b'\\' | 0x80.. => self.rare_word(start, interner),
            _ => interner.intern(&self.text[start..self.at]),
        }
    }

    /// Finishes a word that has letters outside ASCII, or is broken by a line splice or an invisible character.
    #[cold]
    fn rare_word(&mut self, start: usize, interner: &mut Interner) -> Symbol {
        let mut word = self.text[start..self.at].to_owned();
        let mut end = self.at;
        loop {
            match self.character() {
                c if c.is_alphanumeric() || c == '_' || c == '$' => {
                    word.push(c);
                    self.at += c.len_utf8();
                    end = self.at;
                }
                c if is_invisible(c) => self.at += c.len_utf8(),
                '\\' if let Some(next_line) = self.splice_end(self.at) => self.at = next_line,
                _ => break,
            }
        }
        self.at = end;
        interner.intern(&word)
    }

    /// As in C, but a swizzle is not part of the number (`1.xxx`, `0.5.rr`), and `1.#INF` is one.
    fn number(&mut self, interner: &mut Interner) -> Symbol {
        let start = self.at;
        let is_hex = self.byte(start) == b'0' && self.byte(start + 1) | 0x20 == b'x';
        self.at += 1;
        loop {
            match self.byte(self.at) {
                b'.' if matches!(self.byte(self.at + 1), b'x' | b'r') => break,
                b'.' if self.text[self.at..].starts_with(".#INF") => self.at += 1,
                b'+' | b'-' if self.byte(self.at - 1) | 0x20 == if is_hex { b'p' } else { b'e' } => {}
                byte if byte == b'.' || IS_WORD_BYTE[usize::from(byte)] => {}
                _ => break,
            }
            self.at += 1;
        }
        interner.intern(&self.text[start..self.at])
    }

    #[inline(always)]
    fn punctuation(&mut self) -> Option<TokenKind> {
        use TokenKind::*;
        let (kind, length) = match self.text.as_bytes()[self.at..] {
            [b'(', ..] => (LParen, 1),
            [b')', ..] => (RParen, 1),
            [b'[', ..] => (LBracket, 1),
            [b']', ..] => (RBracket, 1),
            [b'{', ..] => (LBrace, 1),
            [b'}', ..] => (RBrace, 1),
            [b',', ..] => (Comma, 1),
            [b';', ..] => (Semicolon, 1),
            [b'?', ..] => (Question, 1),
            [b'~', ..] => (Tilde, 1),
            [b':', b':', ..] => (ColonColon, 2),
            [b':', ..] => (Colon, 1),
            [b'.', b'.', b'.', ..] => (Ellipsis, 3),
            [b'.', ..] => (Dot, 1),
            [b'+', b'+', ..] => (PlusPlus, 2),
            [b'+', b'=', ..] => (PlusEqual, 2),
            [b'+', ..] => (Plus, 1),
            [b'-', b'-', ..] => (MinusMinus, 2),
            [b'-', b'=', ..] => (MinusEqual, 2),
            [b'-', b'>', ..] => (Arrow, 2),
            [b'-', ..] => (Minus, 1),
            [b'*', b'=', ..] => (StarEqual, 2),
            [b'*', ..] => (Star, 1),
            [b'/', b'=', ..] => (SlashEqual, 2),
            [b'/', ..] => (Slash, 1),
            [b'%', b'=', ..] => (PercentEqual, 2),
            [b'%', ..] => (Percent, 1),
            [b'&', b'&', ..] => (AmpAmp, 2),
            [b'&', b'=', ..] => (AmpEqual, 2),
            [b'&', ..] => (Amp, 1),
            [b'|', b'|', ..] => (PipePipe, 2),
            [b'|', b'=', ..] => (PipeEqual, 2),
            [b'|', ..] => (Pipe, 1),
            [b'^', b'=', ..] => (CaretEqual, 2),
            [b'^', ..] => (Caret, 1),
            [b'!', b'=', ..] => (BangEqual, 2),
            [b'!', ..] => (Bang, 1),
            [b'=', b'=', ..] => (EqualEqual, 2),
            [b'=', ..] => (Equal, 1),
            [b'<', b'<', b'=', ..] => (ShlEqual, 3),
            [b'<', b'<', ..] => (Shl, 2),
            [b'<', b'=', ..] => (LessEqual, 2),
            [b'<', ..] => (Less, 1),
            [b'>', b'>', b'=', ..] => (ShrEqual, 3),
            [b'>', b'>', ..] => (Shr, 2),
            [b'>', b'=', ..] => (GreaterEqual, 2),
            [b'>', ..] => (Greater, 1),
            [b'#', b'#', ..] => (HashHash, 2),
            [b'#', ..] if self.flags.contains(TokenFlags::LINE_START) && !self.in_directive => (Directive, 1),
            [b'#', ..] => (Hash, 1),
            _ => return None,
        };
        self.at += length;
        Some(kind)
    }

    #[cold]
    fn rare_token(&mut self, interner: &mut Interner) -> (TokenKind, Symbol) {
        let start = self.at;
        let first = self.character();
        if first.is_alphabetic() {
            return (TokenKind::Word, self.rare_word(start, interner));
        }
        self.at += first.len_utf8();
        match first {
            '"' | '\'' => {
                let (end, is_closed) = self.quoted_end(start);
                self.at = end;
                let kind = if first == '"' { TokenKind::String } else { TokenKind::Char };
                (if is_closed { kind } else { TokenKind::Stray }, interner.intern(&self.text[start..end]))
            }
            '−' | '‐'..='—' => {
                self.flags |= TokenFlags::LOOKALIKE;
                (TokenKind::Minus, Symbol::EMPTY)
            }
            _ if is_typographic_quote(first) => {
                self.flags |= TokenFlags::LOOKALIKE;
                let rest = &self.text[self.at..];
                let length =
                    rest.find(|c| is_typographic_quote(c) || matches!(c, '"' | '\n' | '\r')).unwrap_or(rest.len());
                let symbol = interner.intern(&format!("\"{}\"", &rest[..length]));
                self.at += length;
                self.at += Some(self.character()).filter(|c| !c.is_control()).map_or(0, char::len_utf8);
                (TokenKind::String, symbol)
            }
            _ => (TokenKind::Stray, interner.intern(&self.text[start..self.at])),
        }
    }

    fn string_end(&mut self, start: usize) -> usize {
        self.quoted_end(start).0
    }

    /// The end of the literal whose quote is at `start`, and whether it is closed before its line ends.
    fn quoted_end(&mut self, start: usize) -> (usize, bool) {
        let mut at = start + 1;
        let quote = self.byte(start);
        while let Some(&byte) = self.text.as_bytes().get(at) {
            match byte {
                b'\n' | b'\r' => return (at, false),
                b'\\' if !self.is_trail_byte(at) => at = self.splice_end(at).unwrap_or(at + 2),
                _ if byte == quote => return (at + 1, true),
                _ => at += 1,
            }
        }
        (self.text.len(), false)
    }
}
