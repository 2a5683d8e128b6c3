//! The record of a shipped model on one corpus.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use triad_data::Corpus;

use super::files::{VERSION, read_json};
use super::outcome::Outcome;

/// Everything on which a shipped model's outcome depends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShippedKey {
    /// Fingerprints of their content.
    pub(crate) model: String,
    pub(crate) corpus: String,
    pub(crate) backend: String,
    pub(crate) model_version: u32,
    pub(crate) evaluation_version: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) without_rules: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ShippedRecord {
    version: u32,
    key: ShippedKey,
    pub(crate) outcome: Outcome,
}

impl ShippedRecord {
    pub(crate) fn new(key: ShippedKey, outcome: Outcome) -> Self {
        Self {
            version: VERSION,
            key,
            outcome,
        }
    }

    /// The record in a corpus's `folder`, or the reason why it cannot stand in.
    pub(crate) fn read(
        folder: &Path,
        name: &str,
        key: &ShippedKey,
        corpus: &Corpus,
    ) -> Result<Self> {
        let mut record: Self = read_json(&folder.join(Self::path(name)))?;
        ensure!(record.key == *key, "its key does not match");
        record.outcome.restore_predictions(name, folder, corpus)?;
        Ok(record)
    }

    pub(crate) fn path(name: &str) -> PathBuf {
        format!("runs/shipped/{name}.json").into()
    }
}
