//! The row of the shipped model, which is scored as users get it and never trained here.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use triad_clustering::Decoding;
use triad_data::{Corpus, Document};
use triad_models::{Backend, Predictor};
use triad_resolver::{Error, ModelSource};

use crate::catalogue::Catalogue;
use crate::cli::Profile;
use crate::console::Console;
use crate::evaluation;
use crate::inputs::Inputs;
use crate::outcome::Outcome;
use crate::predictions::{Prediction, inclusive};
use crate::record::{VERSION, read_json};

pub(crate) const FAST: &str = "fast";
const LEFT_OUT: &str =
    "The shipped model's encoder could not be had, so Table 2 has no row for it.";

pub(crate) struct Shipped {
    predictor: Predictor,
    decoding: Decoding,
    key: Key,
}

/// Everything on which its outcome depends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Key {
    /// Fingerprints of their content.
    model: String,
    corpus: String,
    backend: String,
    model_version: u32,
    evaluation_version: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ShippedRecord {
    version: u32,
    key: Key,
    pub(crate) outcome: Outcome,
}

/// It follows OntoNotes's scheme, so a corpus that marks singletons would measure the difference
/// between schemes. A smoke run and the sample corpus have no time for it, and need no download.
/// A user's variant may have taken its name.
pub(crate) fn has_a_row(inputs: &Inputs, catalogue: &Catalogue) -> bool {
    inputs.profile != Profile::Smoke
        && !catalogue.systems.contains_key(FAST)
        && !inputs.is_sample()
        && !inputs.corpus.marks_singletons()
        && !inputs.fallbacks.iter().any(|taken| taken == LEFT_OUT)
}

/// `None` if it has no row, or cannot be had.
pub(crate) fn open(
    inputs: &mut Inputs,
    catalogue: &Catalogue,
    console: &Console,
) -> Result<Option<Shipped>> {
    if !has_a_row(inputs, catalogue) {
        return Ok(None);
    }
    let files = ModelSource::Fast.files()?;
    let opened = Predictor::open(&files, &inputs.fetcher, &inputs.device()?);
    let predictor = match opened.map_err(Error::from) {
        Err(Error::Unavailable { cause, .. }) => {
            inputs.fall_back(cause, LEFT_OUT, console);
            return Ok(None);
        }
        opened => opened?,
    };
    Ok(Some(Shipped {
        predictor,
        decoding: files.decoding(),
        key: Key {
            model: files.fingerprint(),
            corpus: inputs.corpus.fingerprint(),
            backend: inputs.backend.to_string(),
            model_version: Predictor::VERSION,
            evaluation_version: evaluation::VERSION,
        },
    }))
}

impl Shipped {
    pub(crate) fn measure(&self, inputs: &Inputs, console: &Console) -> Result<ShippedRecord> {
        console.say(format!("{FAST}: scoring the shipped model."));
        let predict = |document: &Document| {
            let entities = self.predictor.find(document)?.into_iter();
            let linked = entities.filter(|entity| entity.len() > 1);
            let ends =
                linked.map(|own| own.iter().map(|mention| inclusive(&mention.span)).collect());
            anyhow::Ok(Prediction {
                doc_key: document.id().to_owned(),
                predicted_clusters: ends.collect(),
            })
        };
        let [dev, test] = Outcome::SPLITS.map(|split| match inputs.backend {
            Backend::Cpu => inputs.corpus.split(split).par_iter().map(predict).collect(),
            _ => (inputs.corpus.split(split).iter().map(predict)).collect::<Result<_>>(),
        });
        Ok(ShippedRecord {
            version: VERSION,
            key: self.key.clone(),
            outcome: Outcome::new(&inputs.corpus, [dev?, test?], Some(self.decoding)),
        })
    }

    /// The record in a corpus's `folder`, or the reason why it cannot stand in.
    pub(crate) fn read(&self, folder: &Path, corpus: &Corpus) -> Result<ShippedRecord> {
        let mut record: ShippedRecord = read_json(&folder.join(ShippedRecord::path()))?;
        ensure!(record.key == self.key, "its key does not match");
        record.outcome.restore_predictions(FAST, folder, corpus)?;
        Ok(record)
    }
}

impl ShippedRecord {
    pub(crate) fn path() -> PathBuf {
        format!("runs/shipped/{FAST}.json").into()
    }
}
