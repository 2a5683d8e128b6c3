//! The record of one run of the model search.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use triad_models::{Predictor, SpanRanker};
use triad_scoring::Counts;

use super::files::read_json;
use super::gap::GapCounts;
use crate::config::trials::Run;

/// The versions of the code that trains a model, and of that which runs it.
pub(crate) const CODE: [u32; 2] = [SpanRanker::VERSION, Predictor::VERSION];

/// What a finished run leaves behind.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TrialRecord {
    pub(crate) version: u32,
    pub(crate) key: String,
    pub(crate) code: [u32; 2],
    pub(crate) backend: String,
    pub(crate) recipe: serde_json::Value,
    pub(crate) curve: serde_json::Value,
    /// The fingerprint of the model that came out.
    pub(crate) model: String,
    pub(crate) dev: Measures,
}

/// On one split of each.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Measures {
    /// By document id.
    pub(crate) ontogum: BTreeMap<String, Counts>,
    /// The same documents as running text, without sentences or speakers.
    pub(crate) raw: Counts,
    /// With singletons, and in LitBank's scheme if the model has learned it.
    pub(crate) litbank: Counts,
    pub(crate) gap: GapCounts,
}

impl TrialRecord {
    pub(crate) fn path(folder: &Path, run: &Run) -> PathBuf {
        folder.join(format!("runs/{}.json", run.name))
    }

    /// `None` unless there is one of this very run.
    pub(crate) fn read(folder: &Path, run: &Run) -> Option<Self> {
        (read_json(&Self::path(folder, run)).ok())
            .filter(|own: &Self| own.key == run.key && own.code == CODE)
    }
}
