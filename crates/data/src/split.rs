//! The three parts of a corpus.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A part of a corpus. It displays as `train`, `dev` or `test`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Split {
    /// For fitting models.
    Train,
    /// For choosing among them.
    Dev,
    /// For scoring the choice.
    Test,
}

impl Split {
    /// The three splits, in order.
    pub const ALL: [Split; 3] = [Self::Train, Self::Dev, Self::Test];

    /// The split that a word in lower case stands for in the name of a folder or file.
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word {
            "train" | "training" => Some(Self::Train),
            "dev" | "devel" | "development" | "val" | "valid" | "validation" => Some(Self::Dev),
            "test" | "testing" => Some(Self::Test),
            _ => None,
        }
    }
}

impl fmt::Display for Split {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Train => "train",
            Self::Dev => "dev",
            Self::Test => "test",
        })
    }
}

/// One value for each split.
#[derive(Clone, Debug, Default)]
pub(crate) struct BySplit<T>([T; 3]);

impl<T> Index<Split> for BySplit<T> {
    type Output = T;

    fn index(&self, split: Split) -> &T {
        &self.0[split as usize]
    }
}

impl<T> IndexMut<Split> for BySplit<T> {
    fn index_mut(&mut self, split: Split) -> &mut T {
        &mut self.0[split as usize]
    }
}
