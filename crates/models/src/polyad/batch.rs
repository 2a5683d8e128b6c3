//! The chunks that share one forward pass.

use super::chunk::Chunk;
use super::features::PolyadInput;

/// Chunks of one or more documents. Their mentions are the rows of one tensor, as are their pairs,
/// so a pass takes as many operations for many documents as for one.
#[derive(Default)]
pub(crate) struct Batch<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    pub(crate) mentions: usize,
    pub(crate) pairs: usize,
}

pub(crate) struct Part<'a> {
    pub(crate) input: &'a PolyadInput<'a>,
    pub(crate) chunk: Chunk,
    /// The row of the chunk's first mention.
    first_mention: usize,
    /// The row of the chunk's first pair.
    pub(crate) first_pair: usize,
}

impl<'a> Batch<'a> {
    /// Leaves out the chunks that have nothing to link.
    pub(crate) fn new(chunks: impl IntoIterator<Item = (&'a PolyadInput<'a>, Chunk)>) -> Self {
        let mut batch = Self::default();
        for (input, chunk) in chunks {
            if !chunk.pairs.is_empty() {
                let (first_mention, first_pair) = (batch.mentions, batch.pairs);
                batch.mentions += chunk.mentions.len();
                batch.pairs += chunk.pairs.len();
                batch.parts.push(Part {
                    input,
                    chunk,
                    first_mention,
                    first_pair,
                });
            }
        }
        batch
    }

    /// One mention with nothing beside it.
    #[cfg(test)]
    pub(crate) fn alone(input: &'a PolyadInput<'a>, mention: usize) -> Self {
        let part = Part {
            input,
            chunk: Chunk::new(mention..mention + 1, 0),
            first_mention: 0,
            first_pair: 0,
        };
        Self {
            parts: vec![part],
            mentions: 1,
            pairs: 0,
        }
    }

    /// For every pair, the row of its earlier mention (side 0) or of its later one.
    pub(crate) fn side(&self, side: usize) -> impl Iterator<Item = usize> {
        (self.parts.iter()).flat_map(move |part| {
            (part.chunk.pairs.iter()).map(move |pair| part.mention_row(pair[side]))
        })
    }

    /// Every mention that is resolved, with its part.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&Part<'a>, usize)> {
        (self.parts.iter())
            .flat_map(|part| (part.chunk.targets.clone()).map(move |target| (part, target)))
    }

    /// The row of every pair that ends in a target.
    pub(crate) fn target_pairs(&self) -> impl Iterator<Item = usize> {
        (self.parts.iter())
            .flat_map(|part| (part.chunk.target_pairs()).map(|pair| part.first_pair + pair))
    }

    /// The most antecedents that any target has.
    pub(crate) fn most_antecedents(&self) -> usize {
        let count = |(part, target): (&Part<'_>, usize)| part.chunk.antecedents(target).len();
        self.targets().map(count).max().unwrap_or(0)
    }
}

impl Part<'_> {
    pub(crate) fn mention_row(&self, mention: usize) -> usize {
        self.first_mention + mention - self.chunk.mentions.start
    }

    /// The row of the pair of two different mentions, in either order.
    pub(crate) fn pair_row(&self, one: usize, other: usize) -> usize {
        self.first_pair + self.chunk.pair(one, other)
    }
}
