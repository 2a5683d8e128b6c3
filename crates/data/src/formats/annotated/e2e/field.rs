//! Choosing between the annotation and the prediction.

use std::collections::BTreeSet;

/// Which field of a JSON line holds the entities.
///
/// A prediction repeats its input, so it has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterField {
    /// `clusters`, the annotation. A line without it has no entities.
    Gold,
    /// `predicted_clusters`, a system's output. A line without it is an error.
    Predicted,
}

impl ClusterField {
    /// Its name in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gold => "clusters",
            Self::Predicted => "predicted_clusters",
        }
    }

    /// This field, unless a file with these `fields` has only the other. It holds for the whole
    /// file, so that a line which lacks its prediction is not scored by its copy of the key.
    pub(crate) fn or_other(self, fields: &BTreeSet<String>) -> Self {
        match [Self::Gold, Self::Predicted].map(|field| fields.contains(field.name())) {
            [_, false] => Self::Gold,
            [false, true] => Self::Predicted,
            [true, true] => self,
        }
    }
}

/// Which field is read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum ClusterChoice {
    /// `clusters`, from lines that have nothing else.
    #[default]
    Unambiguous,
    Only(ClusterField),
    /// As `Only`, from lines that may lack their words.
    WordsOptional(ClusterField),
}
