//! Where runs' records come from and go.

use std::path::{Path, PathBuf};

/// Its folders are each a corpus's own.
#[derive(Clone, Copy)]
pub(crate) struct Storage<'a> {
    /// A record in one of these stands in for its run.
    pub(crate) kept: &'a [PathBuf],
    /// If set, a record that needs no predictions is written here as soon as its run ends.
    pub(crate) output: Option<&'a Path>,
    /// Whether a run that has no record is left out, and not trained.
    pub(crate) is_partial: bool,
}
