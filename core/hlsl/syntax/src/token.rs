//! Tokens, as the lexer makes them and the parser takes them.

use diagnostics::Span;

use crate::ast::BinaryOp;
use crate::{Interner, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling of a word or a literal. Punctuation has [`Symbol::EMPTY`].
    pub symbol: Symbol,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        const LINE_START = 1 << 0;
        const SPACE_BEFORE = 1 << 1;
        /// A macro's name that was met inside its own expansion, and so stays as it is.
        const NEVER_EXPAND = 1 << 2;
        /// Written with a typographic dash or quote. It is an error if the token is used.
        const LOOKALIKE = 1 << 3;
    }
}

impl TokenFlags {
    pub(crate) const SPACING: TokenFlags = TokenFlags::LINE_START.union(TokenFlags::SPACE_BEFORE);
}

macro_rules! token_kinds {
    (punctuation { $($punctuator:ident $text:literal)* } others { $($(#[$doc:meta])* $other:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum TokenKind {
            $($punctuator,)*
            $($(#[$doc])* $other,)*
        }

        impl TokenKind {
            /// Empty for what is not punctuation.
            pub fn spelling(self) -> &'static str {
                [$($text,)*].get(self as usize).copied().unwrap_or("")
            }
        }
    };
}

token_kinds! {
    punctuation {
        LParen "(" RParen ")" LBracket "[" RBracket "]" LBrace "{" RBrace "}"
        Comma "," Semicolon ";" Colon ":" ColonColon "::" Dot "." Ellipsis "..." Arrow "->" Question "?"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" Shl "<<" Shr ">>"
        Tilde "~" Bang "!" PlusPlus "++" MinusMinus "--" AmpAmp "&&" PipePipe "||"
        Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
        Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
        AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShlEqual "<<=" ShrEqual ">>="
        Hash "#" HashHash "##"
    }
    others {
        /// An identifier or a keyword.
        Word,
        Number,
        Char,
        String,
        /// The end of the tokens: of the program, of a directive or of a macro's argument.
        End,
        /// The `#` that starts a directive. It and the kinds after it never leave the preprocessor.
        Directive,
        FileEnd,
        /// A character that starts no token, or a quote that is not closed.
        Stray,
        /// In a macro's body. The symbol is the parameter's position.
        Parameter,
        /// Follows the tokens of an expansion. The symbol is the macro's index.
        ExpansionEnd,
    }
}

impl TokenKind {
    /// The operator of a token that stands between two operands, the comma and assignments aside.
    #[inline]
    pub(crate) fn binary_op(self) -> Option<BinaryOp> {
        Some(match self {
            TokenKind::Star => BinaryOp::Mul,
            TokenKind::Slash => BinaryOp::Div,
            TokenKind::Percent => BinaryOp::Rem,
            TokenKind::Plus => BinaryOp::Add,
            TokenKind::Minus => BinaryOp::Sub,
            TokenKind::Shl => BinaryOp::Shl,
            TokenKind::Shr => BinaryOp::Shr,
            TokenKind::Less => BinaryOp::Less,
            TokenKind::Greater => BinaryOp::Greater,
            TokenKind::LessEqual => BinaryOp::LessEqual,
            TokenKind::GreaterEqual => BinaryOp::GreaterEqual,
            TokenKind::EqualEqual => BinaryOp::Equal,
            TokenKind::BangEqual => BinaryOp::NotEqual,
            TokenKind::Amp => BinaryOp::BitAnd,
            TokenKind::Caret => BinaryOp::BitXor,
            TokenKind::Pipe => BinaryOp::BitOr,
            TokenKind::AmpAmp => BinaryOp::And,
            TokenKind::PipePipe => BinaryOp::Or,
            _ => return None,
        })
    }

    /// The operator of a compound assignment.
    #[inline]
    pub(crate) fn assignment_op(self) -> Option<BinaryOp> {
        Some(match self {
            TokenKind::StarEqual => BinaryOp::Mul,
            TokenKind::SlashEqual => BinaryOp::Div,
            TokenKind::PercentEqual => BinaryOp::Rem,
            TokenKind::PlusEqual => BinaryOp::Add,
            TokenKind::MinusEqual => BinaryOp::Sub,
            TokenKind::ShlEqual => BinaryOp::Shl,
            TokenKind::ShrEqual => BinaryOp::Shr,
            TokenKind::AmpEqual => BinaryOp::BitAnd,
            TokenKind::CaretEqual => BinaryOp::BitXor,
            TokenKind::PipeEqual => BinaryOp::BitOr,
            _ => return None,
        })
    }
}

impl Token {
    pub(crate) fn new(kind: TokenKind, symbol: Symbol, span: Span) -> Token {
        Token { kind, flags: TokenFlags::empty(), symbol, span }
    }

    pub fn spelling(self, interner: &Interner) -> &str {
        if self.symbol == Symbol::EMPTY { self.kind.spelling() } else { interner.text(self.symbol) }
    }

    pub(crate) fn has_space_before(self) -> bool {
        self.flags.intersects(TokenFlags::SPACING)
    }

    pub(crate) fn take_spacing_of(&mut self, other: Token) {
        self.flags = (self.flags - TokenFlags::SPACING) | (other.flags & TokenFlags::SPACING);
    }
}
