//! The record of one run of the model search.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use triad_fetch::write_atomically;
use triad_models::{Backend, ModelFiles, Predictor, SpanRanker};
use triad_scoring::Counts;

use super::files::{VERSION, read_json, to_json};
use super::gap::GapCounts;
use crate::config::trials::Run;

/// The versions of the code that trains a model, and of that which runs it.
const CODE: [u32; 2] = [SpanRanker::VERSION, Predictor::VERSION];

/// The fingerprint of each corpus's content, by its name.
pub(crate) type Fingerprints = BTreeMap<String, String>;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TrialRecord {
    version: u32,
    key: String,
    /// Every corpus that the run trained or was scored on. Release 0.1.0 did not store them.
    #[serde(default)]
    pub(crate) corpora: Fingerprints,
    code: [u32; 2],
    pub(crate) backend: String,
    recipe: serde_json::Value,
    curve: serde_json::Value,
    /// The fingerprint of the trained model.
    model: String,
    pub(crate) dev: Measures,
}

/// A model's scores on one split of each benchmark.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Measures {
    /// By document id.
    pub(crate) ontogum: BTreeMap<String, Counts>,
    /// OntoGUM as raw text, without sentences or speakers.
    pub(crate) raw: Counts,
    /// With singletons, and in LitBank's scheme if the model has learned it.
    pub(crate) litbank: Counts,
    pub(crate) gap: GapCounts,
}

impl TrialRecord {
    pub(crate) fn new(
        run: &Run,
        corpora: Fingerprints,
        backend: Backend,
        model: &ModelFiles,
        dev: Measures,
    ) -> Result<Self> {
        Ok(Self {
            version: VERSION,
            key: run.key.clone(),
            corpora,
            code: CODE,
            backend: backend.to_string(),
            recipe: serde_json::to_value(&run.settings)?,
            curve: model.training()["curve"].clone(),
            model: model.fingerprint(),
            dev,
        })
    }

    pub(crate) fn path(run: &Run) -> PathBuf {
        format!("runs/{}.json", run.name).into()
    }

    /// The record in `folder`, or the reason why it cannot stand in for this run. The `current`
    /// corpora are loaded only if all else matches.
    pub(crate) fn read(
        folder: &Path,
        run: &Run,
        current: impl FnOnce() -> Result<Fingerprints>,
    ) -> Result<Self> {
        let record: Self = read_json(&folder.join(Self::path(run)))?;
        // A newer decoder is no reason to train for hours again. The table says so instead.
        ensure!(
            record.key == run.key && record.code[0] == CODE[0] && record.code[1] <= CODE[1],
            "its key does not match"
        );
        if !record.corpora.is_empty() {
            for (corpus, fingerprint) in current()? {
                let is_same = record.corpora.get(&corpus) == Some(&fingerprint);
                ensure!(is_same, "the corpus `{corpus}` has changed");
            }
        }
        Ok(record)
    }

    pub(crate) fn has_earlier_decoder(&self) -> bool {
        self.code[1] < CODE[1]
    }

    pub(crate) fn write(&self, folder: &Path, run: &Run) -> Result<()> {
        let path = folder.join(Self::path(run));
        Ok(write_atomically(path, to_json(self)?.as_bytes())?)
    }
}
