//! Interned text. Keywords and built-in type names have fixed symbols, in a table that is built at compile time.

use crate::builtin::BuiltinType;

/// Symbols are dense, so a table by symbol can be a `Vec` of [`Interner::count`] entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

macro_rules! known_symbols {
    ($($name:ident $text:literal)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it numbers the constants of the same names")]
        enum Position { $($name,)* }

        impl Symbol {
            $(pub const $name: Symbol = Symbol(Position::$name as u32);)*
        }

        const WORDS: &[&str] = &[$($text,)*];
    };
}

known_symbols! {
    EMPTY ""

    // Keywords, from `BREAK` to `WHILE`.
    BREAK "break" CASE "case" CBUFFER "cbuffer" CENTROID "centroid" CLASS "class" COLUMN_MAJOR "column_major"
    CONST "const" CONTINUE "continue" DECLTYPE "__decltype" DEFAULT "default" DISCARD "discard" DO "do" ELSE "else"
    ENUM "enum" EXPORT "export" EXTERN "extern" FALSE "false" FOR "for" GROUPSHARED "groupshared" IF "if" IN "in"
    INLINE "inline" INOUT "inout" INTERFACE "interface" LINE "line" LINEADJ "lineadj" LINEAR "linear"
    NAMESPACE "namespace" NOINTERPOLATION "nointerpolation" NOPERSPECTIVE "noperspective" OPERATOR "operator" OUT "out"
    PACKOFFSET "packoffset" POINT "point" REGISTER "register" RETURN "return" ROW_MAJOR "row_major"
    SAMPLER_STATE "sampler_state" SHARED "shared" SIZEOF "sizeof" SNORM "snorm" STATIC "static"
    C_STATIC_ASSERT "_Static_assert" STRUCT "struct" SWITCH "switch" TBUFFER "tbuffer" TECHNIQUE "technique"
    TECHNIQUE10 "technique10" TECHNIQUE11 "technique11" TEMPLATE "template" THIS "this" TRIANGLE "triangle"
    TRIANGLEADJ "triangleadj" TRUE "true" TYPEDEF "typedef" TYPENAME "typename" UNIFORM "uniform" UNORM "unorm"
    UNSIGNED "unsigned" USING "using" VOID "void" VOLATILE "volatile" BOOL "bool" INT "int" FLOAT "float"
    DOUBLE "double"
    // The keywords of C++ that HLSL reserves and does not use, from `AUTO` to `VIRTUAL`.
    AUTO "auto" CATCH "catch" CHAR "char" CONST_CAST "const_cast" DELETE "delete" DYNAMIC_CAST "dynamic_cast"
    EXPLICIT "explicit" FRIEND "friend" GOTO "goto" LONG "long" MUTABLE "mutable" NEW "new" PRIVATE "private"
    PROTECTED "protected" PUBLIC "public" REINTERPRET_CAST "reinterpret_cast" SHORT "short" SIGNED "signed"
    STATIC_CAST "static_cast" THROW "throw" TRY "try" UNION "union" VIRTUAL "virtual"
    WHILE "while"

    // Words that are special only in some places.
    CENTER "center" GLOBALLYCOHERENT "globallycoherent" INDICES "indices" PAYLOAD "payload" PRECISE "precise"
    PRIMITIVES "primitives" SAMPLE "sample" VERTICES "vertices" READ "read" WRITE "write"
    STD "std" IS_SAME "is_same"
    LOAD "Load"

    // The preprocessor's words.
    DEFINE "define" DEFINED "defined" ELIF "elif" ENDIF "endif" ERROR "error" IFDEF "ifdef" IFNDEF "ifndef"
    INCLUDE "include" PRAGMA "pragma" UNDEF "undef" WARNING "warning" VA_ARGS "__VA_ARGS__"
    // The macros that the preprocessor computes, from `LINE_MACRO` to `PRAGMA_OPERATOR`.
    LINE_MACRO "__LINE__" FILE_MACRO "__FILE__" COUNTER_MACRO "__COUNTER__" HAS_INCLUDE "__has_include"
    HAS_FEATURE "__has_feature" HAS_EXTENSION "__has_extension" HAS_BUILTIN "__has_builtin"
    HAS_ATTRIBUTE "__has_attribute" PRAGMA_OPERATOR "_Pragma"
}

const KNOWN_COUNT: usize = WORDS.len() + BuiltinType::NAMES.len();
const INITIAL_SLOTS: usize = 4096;

impl Symbol {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn is_keyword(self) -> bool {
        (Symbol::BREAK..=Symbol::WHILE).contains(&self)
    }

    /// The words that mean something in HLSL of today, wherever they stand or only in some places.
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        let is_obsolete = |word: Symbol| {
            matches!(word, Symbol::SAMPLER_STATE | Symbol::TECHNIQUE | Symbol::TECHNIQUE10 | Symbol::TECHNIQUE11)
        };
        let words = (Symbol::BREAK.0..=Symbol::VERTICES.0).map(Symbol);
        words.filter(move |&word| !word.is_reserved() && !is_obsolete(word)).map(|word| WORDS[word.index()])
    }

    /// Whether it is a keyword of C++ that HLSL has no use for.
    pub fn is_reserved(self) -> bool {
        (Symbol::AUTO..=Symbol::VIRTUAL).contains(&self)
    }

    #[inline]
    pub fn builtin_type(self) -> Option<BuiltinType> {
        BuiltinType::ALL.get(self.index().wrapping_sub(WORDS.len())).copied()
    }
}

const fn known_text(index: usize) -> &'static str {
    if index < WORDS.len() { WORDS[index] } else { BuiltinType::NAMES[index - WORDS.len()] }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    /// [`Symbol::EMPTY`] marks a free slot.
    symbol: Symbol,
}

const FREE: Slot = Slot { hash: 0, symbol: Symbol::EMPTY };

static KNOWN_SLOTS: [Slot; INITIAL_SLOTS] = {
    let mut slots = [FREE; INITIAL_SLOTS];
    let mut index = 1;
    while index < KNOWN_COUNT {
        insert(&mut slots, Slot { hash: hash(known_text(index).as_bytes()), symbol: Symbol(index as u32) });
        index += 1;
    }
    slots
};

const fn insert(slots: &mut [Slot], slot: Slot) {
    let mask = slots.len() - 1;
    let mut at = slot.hash as usize & mask;
    while slots[at].symbol.0 != 0 {
        at = (at + 1) & mask;
    }
    slots[at] = slot;
}

#[inline]
const fn hash(mut bytes: &[u8]) -> u32 {
    const fn mix(state: u64, word: u64) -> u64 {
        (state.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
    let mut state = bytes.len() as u64;
    while let Some((word, rest)) = bytes.split_first_chunk::<8>() {
        state = mix(state, u64::from_le_bytes(*word));
        bytes = rest;
    }
    (mix(mix(state, short_word(bytes)), 0) >> 32) as u32
}

/// A number that tells apart all texts of one length, up to 8 bytes.
#[inline(always)]
const fn short_word(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        (Some(low), Some(high)) => u32::from_le_bytes(*low) as u64 | (u32::from_le_bytes(*high) as u64) << 32,
        _ if bytes.is_empty() => 0,
        _ => (bytes[0] as u64) << 8 | (bytes[bytes.len() / 2] as u64) << 16 | (bytes[bytes.len() - 1] as u64) << 24,
    }
}

/// Most words are too short to be worth a call to `memcmp`.
#[inline(always)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && if left.len() <= 8 { short_word(left) == short_word(right) } else { left == right }
}

/// An open-addressing table over one buffer of text.
#[derive(Clone)]
pub struct Interner {
    slots: Vec<Slot>,
    text: String,
    /// Where each symbol after the known ones starts in `text`, and where the last ends.
    bounds: Vec<u32>,
}

impl Default for Interner {
    fn default() -> Interner {
        let mut bounds = Vec::with_capacity(1024);
        bounds.push(0);
        Interner { slots: KNOWN_SLOTS.to_vec(), text: String::with_capacity(16 << 10), bounds }
    }
}

impl Interner {
    /// Moves the table out. What stays behind is cheap, and may not be used until the table is put back.
    #[must_use]
    pub fn take(&mut self) -> Interner {
        std::mem::replace(self, Interner { slots: Vec::new(), text: String::new(), bounds: Vec::new() })
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text.as_bytes());
        self.find(text, hash).unwrap_or_else(|| self.add(text, hash))
    }

    /// The symbol of a text that has been interned.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(text, hash(text.as_bytes()))
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        match symbol.index().checked_sub(KNOWN_COUNT) {
            Some(index) => &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize],
            None => known_text(symbol.index()),
        }
    }

    /// Like [`Interner::text`], without its checks for the boundaries of characters.
    #[inline(always)]
    fn bytes(&self, symbol: Symbol) -> &[u8] {
        match symbol.index().checked_sub(KNOWN_COUNT) {
            Some(index) => &self.text.as_bytes()[self.bounds[index] as usize..self.bounds[index + 1] as usize],
            None => known_text(symbol.index()).as_bytes(),
        }
    }

    pub fn count(&self) -> usize {
        KNOWN_COUNT + self.bounds.len() - 1
    }

    #[inline(always)]
    fn find(&self, text: &str, hash: u32) -> Option<Symbol> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot.symbol == Symbol::EMPTY {
                return text.is_empty().then_some(Symbol::EMPTY);
            }
            if slot.hash == hash && same_bytes(self.bytes(slot.symbol), text.as_bytes()) {
                return Some(slot.symbol);
            }
            at = (at + 1) & mask;
        }
    }

    fn add(&mut self, text: &str, hash: u32) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        if self.count() * 2 > self.slots.len() {
            let larger = vec![FREE; self.slots.len() * 4];
            for slot in std::mem::replace(&mut self.slots, larger) {
                if slot.symbol != Symbol::EMPTY {
                    insert(&mut self.slots, slot);
                }
            }
        }
        insert(&mut self.slots, Slot { hash, symbol });
        symbol
    }
}
