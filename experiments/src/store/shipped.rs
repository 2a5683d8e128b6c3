//! The record of a shipped model on one corpus.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::outcome::Outcome;

/// Everything on which its outcome depends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShippedKey {
    /// Fingerprints of their content.
    pub(crate) model: String,
    pub(crate) corpus: String,
    pub(crate) backend: String,
    pub(crate) model_version: u32,
    pub(crate) evaluation_version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ShippedRecord {
    pub(crate) version: u32,
    pub(crate) key: ShippedKey,
    pub(crate) outcome: Outcome,
}

impl ShippedRecord {
    pub(crate) fn path(name: &str) -> PathBuf {
        format!("runs/shipped/{name}.json").into()
    }
}
