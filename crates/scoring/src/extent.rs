//! A mention as the positions that it covers.

use std::ops::Range;

/// The positions of a mention's words, which need not be contiguous, and perhaps its head.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Sorted, not empty, and with a gap after each.
    runs: Vec<Range<usize>>,
    head: Option<usize>,
}

impl Extent {
    /// The positions in any of these runs, which may touch or overlap.
    pub fn new(runs: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut runs: Vec<_> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self { runs, head: None }
    }

    /// Sets the position of the head, which partial and head matching need.
    #[must_use]
    pub fn with_head(self, head: Option<usize>) -> Self {
        Self { head, ..self }
    }

    /// The position of the head.
    pub fn head(&self) -> Option<usize> {
        self.head
    }

    pub(crate) fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    pub(crate) fn start(&self) -> usize {
        self.runs.first().map_or(0, |run| run.start)
    }

    pub(crate) fn end(&self) -> usize {
        self.runs.last().map_or(0, |run| run.end)
    }

    pub(crate) fn len(&self) -> usize {
        self.runs.iter().map(Range::len).sum()
    }

    pub(crate) fn text_order(&self) -> (usize, usize, usize) {
        (self.start(), self.end(), self.len())
    }

    pub(crate) fn holds(&self, position: usize) -> bool {
        let run = self.runs.partition_point(|run| run.end <= position);
        self.runs.get(run).is_some_and(|run| run.start <= position)
    }

    /// The number of positions that both have.
    pub(crate) fn shared(&self, other: &Self) -> usize {
        let (mut left, mut right, mut shared) = (self.runs(), other.runs(), 0);
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
            shared += a.end.min(b.end).saturating_sub(a.start.max(b.start));
            if a.end < b.end {
                left = after_a;
            } else {
                right = after_b;
            }
        }
        shared
    }
}

impl From<Range<usize>> for Extent {
    fn from(run: Range<usize>) -> Self {
        Self::new([run])
    }
}
