//! Which of the kept spans are scored against each other.

use std::ops::Range;

use burn::tensor::Tensor;

use super::batch::Candidate;
use crate::kernels::{Activation, dense};
use crate::nn::even_ranges;
use crate::nn::layers::rows;

/// The paper's buckets are 1, 2, 3, 4, 5–7, 8–15, 16–31, 32–63 and 64 or more spans apart.
pub(super) const DISTANCE_BUCKETS: usize = 9;
/// The most spans in a block, which bounds its memory.
const TARGETS_PER_BLOCK: usize = 320;
const TARGETS_PER_PART: usize = 96;

/// Some spans of one chunk to resolve, by their indices among the kept spans.
#[derive(Clone)]
pub(super) struct Block {
    pub(super) targets: Range<usize>,
    /// The first span that any of them can link to.
    pub(super) first: usize,
    antecedents: usize,
}

impl Block {
    /// Blocks in which each span is a target once, with at most `antecedents` antecedents.
    pub(super) fn all(spans: &[Candidate], antecedents: usize) -> Vec<Self> {
        let (mut blocks, mut start) = (Vec::new(), 0);
        for in_chunk in spans.chunk_by(|one, other| one.chunk == other.chunk) {
            blocks.extend(Self::of(start..start + in_chunk.len(), start, antecedents));
            start += in_chunk.len();
        }
        blocks
    }

    /// Blocks for some `targets`, which link to no span before the `earliest`.
    pub(super) fn of(
        targets: Range<usize>,
        earliest: usize,
        antecedents: usize,
    ) -> impl Iterator<Item = Self> {
        let start = targets.start;
        even_ranges(targets.len(), TARGETS_PER_BLOCK).map(move |range| Self {
            first: (start + range.start)
                .saturating_sub(antecedents)
                .max(earliest),
            targets: start + range.start..start + range.end,
            antecedents,
        })
    }

    /// The targets and all their antecedents.
    pub(super) fn spans(&self) -> Range<usize> {
        self.first..self.targets.end
    }

    /// This block with its spans numbered from 0.
    pub(super) fn alone(&self) -> Self {
        Self {
            targets: self.targets.start - self.first..self.targets.end - self.first,
            first: 0,
            antecedents: self.antecedents,
        }
    }

    /// Smaller blocks with the same pairs. Fewer of their cells are outside every span's window.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        even_ranges(self.targets.len(), TARGETS_PER_PART).map(|range| {
            let targets = self.targets.start + range.start..self.targets.start + range.end;
            Self {
                first: self.antecedents(targets.start).start,
                targets,
                antecedents: self.antecedents,
            }
        })
    }

    /// The dot products of the targets' rows in one table with all its spans' rows in another.
    pub(super) fn products(&self, [as_earlier, as_later]: [&Tensor<2>; 2]) -> Tensor<2> {
        let later = rows(as_later.clone(), self.targets.clone());
        let earlier = rows(as_earlier.clone(), self.spans()).transpose();
        dense(later, earlier, None, Activation::Identity)
    }

    /// Where a pair is among the [`products`](Self::products), whose rows are `width` long.
    pub(super) fn cell(&self, [earlier, later]: [usize; 2], width: usize) -> usize {
        (later - self.targets.start) * width + earlier - self.first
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

pub(super) fn distance_bucket(distance: usize) -> usize {
    match distance {
        ..=4 => distance - 1,
        _ => (distance.ilog2() as usize + 2).min(DISTANCE_BUCKETS - 1),
    }
}

/// A column with each pair's dot product of the earlier span's row in one table and the later's in
/// another. A block's all come from one product.
pub(super) fn products([as_earlier, as_later]: [Tensor<2>; 2], blocks: &[Block]) -> Tensor<2> {
    let (mut tables, mut cells, mut first_cell) = (Vec::new(), Vec::new(), 0);
    for block in blocks {
        let table = block.products([&as_earlier, &as_later]);
        let [height, width] = table.dims();
        cells.extend(
            block
                .pairs()
                .map(|pair| first_cell + block.cell(pair, width)),
        );
        first_cell += height * width;
        tables.push(table.reshape([height * width, 1]));
    }
    rows(Tensor::cat(tables, 0), cells)
}
