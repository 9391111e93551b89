//! Completion in code that `#if` leaves out, which is analysed as if its conditions held.

use std::ops::Range;

use hlsl_syntax::{Interner, Symbol, TokenFlags, TokenKind};

/// The text with the conditionals around an offset rewritten to choose the group that it is in. None if there are none.
pub fn activate(text: &str, offset: usize) -> Option<String> {
    let tokens = hlsl_syntax::raw_tokens(text[..offset].into(), &mut Interner::default());
    // For each open conditional, its directives so far.
    let mut open: Vec<Vec<Range<usize>>> = Vec::new();
    for line in tokens.chunk_by(|_, next| !next.flags.contains(TokenFlags::LINE_START)) {
        let ([hash, name, ..], [.., last]) = (line, line) else { continue };
        let directive = hash.span.start as usize..last.span.end as usize;
        match name.symbol {
            _ if hash.kind != TokenKind::Directive => {}
            Symbol::IF | Symbol::IFDEF | Symbol::IFNDEF => open.push(vec![directive]),
            Symbol::ELIF | Symbol::ELSE if let Some(innermost) = open.last_mut() => innermost.push(directive),
            Symbol::ENDIF => _ = open.pop(),
            _ => {}
        }
    }
    let mut active = String::new();
    let mut copied = 0;
    for directives in &open {
        for (index, directive) in directives.iter().enumerate() {
            let name = if index == 0 { "#if " } else { "#elif " };
            active.extend([
                &text[copied..directive.start],
                name,
                if index + 1 == directives.len() { "1" } else { "0" },
            ]);
            copied = directive.end;
        }
    }
    (!open.is_empty()).then(|| active + &text[copied..])
}
