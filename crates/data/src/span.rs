//! The one convention for a run of words.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

/// A non-empty run of words, by their 0-based positions in the document.
///
/// Spans are ordered by start, then by end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: usize,
    end: usize,
}

#[expect(clippy::len_without_is_empty, reason = "a span is never empty")]
impl Span {
    /// The words from `start` up to, but not including, `end`.
    ///
    /// # Panics
    ///
    /// If `end` is not after `start`.
    pub const fn new(start: usize, end: usize) -> Self {
        assert!(start < end, "a span holds at least one word");
        Self { start, end }
    }

    /// The words from `first` to `last`, both included, as e2e-coref writes them.
    ///
    /// # Panics
    ///
    /// If `last` is before `first`.
    pub const fn inclusive(first: usize, last: usize) -> Self {
        Self::new(first, last + 1)
    }

    /// The span from `start` up to `end`, if that holds a word.
    #[doc(hidden)]
    pub fn non_empty(start: usize, end: usize) -> Option<Self> {
        (start < end).then_some(Self { start, end })
    }

    /// The position of the first word.
    pub const fn start(self) -> usize {
        self.start
    }

    /// The position after the last word.
    pub const fn end(self) -> usize {
        self.end
    }

    /// The position of the last word.
    pub const fn last(self) -> usize {
        self.end - 1
    }

    /// The number of words.
    pub const fn len(self) -> usize {
        self.end - self.start
    }

    /// The positions, for slicing a document's words.
    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether every word of `other` is in this span.
    pub const fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// A sort key by start that puts a span before those nested in it, as their brackets open.
    pub(crate) fn outer_first(self) -> (usize, Reverse<usize>) {
        (self.start, Reverse(self.end))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_conventions_name_the_same_words() {
        let span = Span::inclusive(2, 4);
        assert_eq!(span, Span::new(2, 5));
        assert_eq!((span.last(), span.len(), span.range()), (4, 3, 2..5));
    }

    #[test]
    fn a_span_contains_itself_but_not_one_that_crosses_it() {
        let span = Span::new(2, 5);
        assert!(span.contains(span) && span.contains(Span::new(3, 4)));
        assert!(!span.contains(Span::new(4, 6)) && !span.contains(Span::new(1, 3)));
    }
}
