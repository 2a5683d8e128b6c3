//! The chunk of a document's mentions that one forward pass covers.

use std::ops::Range;

/// Some mentions to resolve, the window of mentions before them, and every pair among those that is
/// within the window. A long document is many chunks, so memory does not grow with it.
pub(crate) struct Chunk {
    /// The mentions that are encoded.
    pub(crate) mentions: Range<usize>,
    /// The mentions whose links backward are scored.
    pub(crate) targets: Range<usize>,
    pub(crate) window: usize,
    /// Each pair is the earlier mention and the later. They are sorted by the later.
    pub(crate) pairs: Vec<[usize; 2]>,
    /// Where each mention's pairs with earlier ones start.
    first_pair: Vec<usize>,
}

impl Chunk {
    pub(crate) fn new(targets: Range<usize>, window: usize) -> Self {
        let mentions = targets.start.saturating_sub(window)..targets.end;
        let mut chunk = Self {
            mentions: mentions.clone(),
            targets,
            window,
            pairs: Vec::new(),
            first_pair: Vec::new(),
        };
        for later in mentions {
            chunk.first_pair.push(chunk.pairs.len());
            let antecedents = chunk.antecedents(later);
            chunk
                .pairs
                .extend(antecedents.map(|earlier| [earlier, later]));
        }
        chunk
    }

    pub(crate) fn antecedents(&self, mention: usize) -> Range<usize> {
        mention.saturating_sub(self.window).max(self.mentions.start)..mention
    }

    /// The index in `pairs` of two different mentions, in either order.
    pub(crate) fn pair(&self, one: usize, other: usize) -> usize {
        let (earlier, later) = (one.min(other), one.max(other));
        self.first_pair[later - self.mentions.start] + earlier - self.antecedents(later).start
    }

    /// The indices of the pairs that end in a target.
    pub(crate) fn target_pairs(&self) -> Range<usize> {
        self.first_pair[self.targets.start - self.mentions.start]..self.pairs.len()
    }
}
