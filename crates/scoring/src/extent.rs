//! A mention as the positions that it covers.

use std::collections::BTreeSet;
use std::ops::Range;

/// The positions of a mention's words, which need not be contiguous, and perhaps its head.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Sorted, not empty, and with a gap after each.
    runs: Vec<Range<usize>>,
    head: Option<usize>,
    zero: Option<Box<Zero>>,
}

/// How the empty node that heads a mention attaches in its sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Zero {
    pub sentence: usize,
    /// Each governor with a relation.
    pub arcs: BTreeSet<(String, String)>,
    pub governors: BTreeSet<String>,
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
        Self {
            runs,
            head: None,
            zero: None,
        }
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

    /// Makes it a zero mention, whose head is an empty node in this sentence with these governors
    /// and relations. Zeros match by those before any mentions match by position, as in CorefUD.
    #[must_use]
    pub fn with_zero_head(
        self,
        sentence: usize,
        dependencies: impl IntoIterator<Item = (String, String)>,
    ) -> Self {
        let arcs = BTreeSet::from_iter(dependencies);
        let governors = arcs.iter().map(|(governor, _)| governor.clone()).collect();
        let zero = Some(Box::new(Zero {
            sentence,
            arcs,
            governors,
        }));
        Self { zero, ..self }
    }

    pub(crate) fn zero(&self) -> Option<&Zero> {
        self.zero.as_deref()
    }

    pub(crate) fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    /// Its first position, or 0 if it has none.
    pub fn start(&self) -> usize {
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
