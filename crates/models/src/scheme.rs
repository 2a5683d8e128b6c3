//! The annotation schemes that one model can learn side by side.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A corpus's definition of what is a mention, and of which mentions corefer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scheme {
    /// Anything that is referred to twice, events included. An apposition is one mention.
    OntoNotes,
    /// People, places, organisations and vehicles, even if they are mentioned once.
    LitBank,
}

impl Scheme {
    /// Every scheme.
    pub const ALL: &[Self] = &[Self::OntoNotes, Self::LitBank];

    /// Its name in a config and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::OntoNotes => "ontonotes",
            Self::LitBank => "litbank",
        }
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
