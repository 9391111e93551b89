//! A range of source text.

/// Byte offsets into the one space that a [`SourceMap`](crate::SourceMap) lays over all files and macro expansions.
///
/// The two ends are resolved apart, so a span may start in a macro expansion and end outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place at all. Offset 0 belongs to no file.
    pub const NONE: Span = Span { start: 0, end: 0 };

    #[inline]
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    #[inline]
    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// From the start of this span to the end of `last`.
    #[inline]
    pub const fn to(self, last: Span) -> Span {
        match (self.is_none(), last.is_none()) {
            (true, _) => last,
            (_, true) => self,
            _ => Span::new(self.start, last.end),
        }
    }

    #[inline]
    pub const fn or(self, fallback: Span) -> Span {
        if self.is_none() { fallback } else { self }
    }
}
