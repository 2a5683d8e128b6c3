//! The excerpts that share one pass through a network.

use super::excerpt::Excerpt;
use super::features::PolyadInput;

/// Excerpts of one or more documents. Their mentions are the rows of one tensor, as are their
/// pairs, so a pass takes as many operations for many documents as for one.
#[derive(Default)]
pub(crate) struct Batch<'a> {
    pub(crate) parts: Vec<Part<'a>>,
    pub(crate) mentions: usize,
    pub(crate) pairs: usize,
}

pub(crate) struct Part<'a> {
    pub(crate) example: &'a PolyadInput<'a>,
    pub(crate) excerpt: Excerpt,
    /// The row of the excerpt's first mention.
    first_mention: usize,
    /// The row of the excerpt's first pair.
    pub(crate) first_pair: usize,
}

impl<'a> Batch<'a> {
    /// Leaves out the excerpts that have nothing to link.
    pub(crate) fn new(excerpts: impl IntoIterator<Item = (&'a PolyadInput<'a>, Excerpt)>) -> Self {
        let mut batch = Self::default();
        for (example, excerpt) in excerpts {
            if !excerpt.pairs.is_empty() {
                let (first_mention, first_pair) = (batch.mentions, batch.pairs);
                batch.mentions += excerpt.mentions.len();
                batch.pairs += excerpt.pairs.len();
                batch.parts.push(Part {
                    example,
                    excerpt,
                    first_mention,
                    first_pair,
                });
            }
        }
        batch
    }

    /// One mention with nothing beside it.
    #[cfg(test)]
    pub(crate) fn alone(example: &'a PolyadInput<'a>, mention: usize) -> Self {
        let part = Part {
            example,
            excerpt: Excerpt::new(mention..mention + 1, 0),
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
            (part.excerpt.pairs.iter()).map(move |pair| part.mention_row(pair[side]))
        })
    }

    /// Every mention that is resolved, with its part.
    pub(crate) fn targets(&self) -> impl Iterator<Item = (&Part<'a>, usize)> {
        (self.parts.iter())
            .flat_map(|part| (part.excerpt.targets.clone()).map(move |target| (part, target)))
    }

    /// The row of every pair that ends in a target.
    pub(crate) fn target_pairs(&self) -> impl Iterator<Item = usize> {
        (self.parts.iter())
            .flat_map(|part| (part.excerpt.target_pairs()).map(|pair| part.first_pair + pair))
    }

    /// The most antecedents that any target has.
    pub(crate) fn most_antecedents(&self) -> usize {
        let count = |(part, target): (&Part<'_>, usize)| part.excerpt.antecedents(target).len();
        self.targets().map(count).max().unwrap_or(0)
    }
}

impl Part<'_> {
    pub(crate) fn mention_row(&self, mention: usize) -> usize {
        self.first_mention + mention - self.excerpt.mentions.start
    }

    /// The row of the pair of two different mentions, in either order.
    pub(crate) fn pair_row(&self, one: usize, other: usize) -> usize {
        self.first_pair + self.excerpt.pair(one, other)
    }
}
