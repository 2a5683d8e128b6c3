//! What the study measures of a run's pair scores, before they are clustered.

use serde::{Deserialize, Serialize};

/// The greatest distance, in mentions, of each band.
pub(crate) const DISTANCES: [usize; 3] = [5, 15, 40];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Diagnostics {
    pub(crate) training_words: usize,
    /// The CoNLL score on as many training documents as dev has.
    pub(crate) training_conll: f64,
    /// For each dev document.
    pub(crate) dev: Vec<PairCounts>,
}

/// A pair is a link if the paper's cut would join it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PairCounts {
    /// The triples within the window that have three links, and those that have exactly two.
    pub(crate) triples: [usize; 2],
    /// For each of the [`DISTANCES`].
    pub(crate) by_distance: [LinkCounts; 3],
    /// By whether the later mention is a pronoun, a name or a nominal.
    pub(crate) by_kind: [LinkCounts; 3],
}

/// The links that are right, those that are predicted, and those in the key.
pub(crate) type LinkCounts = [usize; 3];
