//! Which of the kept spans are scored against each other.

use std::ops::Range;

use super::passage::Candidate;
use crate::excerpt::runs;

/// The most spans in a block, which bounds its memory.
const TARGETS_PER_BLOCK: usize = 320;

/// Some spans of one stretch to resolve, by their indices among the kept spans.
#[derive(Clone)]
pub(super) struct Block {
    pub(super) targets: Range<usize>,
    /// The first span that any of them can link to.
    pub(super) first: usize,
    antecedents: usize,
}

impl Block {
    /// Blocks in which each span is a target once, with at most so many `antecedents`.
    pub(super) fn all(spans: &[Candidate], antecedents: usize) -> Vec<Self> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        for own in spans.chunk_by(|one, other| one.stretch == other.stretch) {
            blocks.extend(runs(own.len(), TARGETS_PER_BLOCK).map(|targets| Self {
                first: start + targets.start.saturating_sub(antecedents),
                targets: start + targets.start..start + targets.end,
                antecedents,
            }));
            start += own.len();
        }
        blocks
    }

    /// The targets and all their antecedents.
    pub(super) fn spans(&self) -> Range<usize> {
        self.first..self.targets.end
    }

    /// The same block, if its own spans were the only ones.
    pub(super) fn alone(&self) -> Self {
        Self {
            targets: self.targets.start - self.first..self.targets.end - self.first,
            first: 0,
            antecedents: self.antecedents,
        }
    }

    pub(super) fn antecedents(&self, target: usize) -> Range<usize> {
        target.saturating_sub(self.antecedents).max(self.first)..target
    }

    /// Each pair is the earlier span and the later. They are sorted by the later.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = |later| self.antecedents(later).map(move |earlier| [earlier, later]);
        self.targets.clone().flat_map(pairs)
    }
}
