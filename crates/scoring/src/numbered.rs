//! One side's mentions, numbered, and where each stood in the input.

use crate::Extent;

/// Where a mention stands in the key or the response that was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The index of its entity.
    pub entity: usize,
    /// Its index in that entity.
    pub mention: usize,
}

/// The scored entities of one side, with a number for each distinct mention.
#[derive(Debug, Default)]
pub(crate) struct Numbered<'a> {
    pub mentions: Vec<&'a Extent>,
    /// Where each is first written.
    pub places: Vec<Place>,
    pub entities: Vec<Vec<usize>>,
}
