//! What a finished run leaves behind: small enough to commit, and enough to rebuild its rows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use triad_data::{Corpus, Split};
use triad_scoring::Counts;
use triad_training::Curve;

use crate::catalogue::{Model, System};
use crate::decoding::Decoding;
use crate::figures::Drawn;
use crate::output::Files;
use crate::predictions::{self, Prediction};

const VERSION: u32 = 1;

/// Everything on which a run's weights depend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub(crate) config: Model,
    /// The system that `config.choose_epoch_by` names.
    pub(crate) chooser: System,
    pub(crate) seed: u64,
    /// Fingerprints of their content.
    pub(crate) corpus: String,
    pub(crate) vectors: String,
    pub(crate) backend: String,
    pub(crate) model_version: u32,
    pub(crate) evaluation_version: u32,
}

impl Recipe {
    pub(crate) fn key(&self) -> Result<String> {
        // The candidates decide each epoch's dev score, and so which epoch is kept.
        let content = (self, self.chooser.decoding.candidates());
        let digest = Sha256::digest(serde_json::to_vec(&content)?);
        Ok(digest[..12]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    key: String,
    pub(crate) recipe: Recipe,
    pub(crate) curve: Curve,
    systems: BTreeMap<String, System>,
    pub(crate) outcomes: BTreeMap<String, Outcome>,
}

/// How one system did.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// Absent for a rule.
    pub(crate) decoding: Option<Decoding>,
    /// By document id.
    pub(crate) dev: BTreeMap<String, Counts>,
    pub(crate) test: BTreeMap<String, Counts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) drawn: Option<Drawn>,
    /// For dev and test. They have files of their own, and only the first seed's are written.
    #[serde(skip)]
    pub(crate) predictions: [Vec<Prediction>; 2],
}

impl Outcome {
    pub(crate) const SPLITS: [Split; 2] = [Split::Dev, Split::Test];

    pub(crate) fn new(
        corpus: &Corpus,
        predictions: [Vec<Prediction>; 2],
        decoding: Option<Decoding>,
    ) -> Self {
        let [dev, test] = [0, 1].map(|index| {
            let pairs = corpus
                .split(Self::SPLITS[index])
                .iter()
                .zip(&predictions[index]);
            pairs
                .map(|(document, response)| {
                    (
                        response.doc_key.clone(),
                        response.score(&predictions::key(document)),
                    )
                })
                .collect()
        });
        Self {
            decoding,
            dev,
            test,
            drawn: None,
            predictions,
        }
    }

    pub(crate) fn add_predictions(&self, system: &str, files: &mut Files) -> Result<()> {
        for (split, predictions) in Self::SPLITS.into_iter().zip(&self.predictions) {
            files.insert(
                predictions_path(split, system),
                predictions::to_lines(predictions)?.into(),
            );
        }
        Ok(())
    }

    /// Reads the predictions back, if they are the ones that gave these counts.
    fn restore_predictions(&mut self, system: &str, folder: &Path, corpus: &Corpus) -> Result<()> {
        let [dev, test] = Self::SPLITS.map(|split| {
            let path = folder.join(predictions_path(split, system));
            let lines = predictions::from_lines(&fs_err::read_to_string(&path)?);
            lines.with_context(|| path.display().to_string())
        });
        let rescored = Self::new(corpus, [dev?, test?], None);
        ensure!(
            (&rescored.dev, &rescored.test) == (&self.dev, &self.test),
            "the predictions of {system} are not those of this record"
        );
        self.predictions = rescored.predictions;
        Ok(())
    }
}

fn predictions_path(split: Split, system: &str) -> PathBuf {
    format!("predictions/{split}/{system}.jsonl").into()
}

impl Record {
    pub(crate) fn new(
        recipe: Recipe,
        curve: Curve,
        systems: BTreeMap<String, System>,
        outcomes: BTreeMap<String, Outcome>,
    ) -> Result<Self> {
        Ok(Self {
            version: VERSION,
            key: recipe.key()?,
            recipe,
            curve,
            systems,
            outcomes,
        })
    }

    pub(crate) fn path(recipe: &Recipe) -> PathBuf {
        format!("runs/{}-seed{}.json", recipe.chooser.model, recipe.seed).into()
    }

    /// The record in a corpus's `folder`, or the reason why it cannot stand in for this run.
    pub(crate) fn read(
        folder: &Path,
        recipe: &Recipe,
        systems: &BTreeMap<String, System>,
        corpus: &Corpus,
    ) -> Result<Self> {
        let text = fs_err::read_to_string(folder.join(Self::path(recipe)))?;
        let version = &serde_json::from_str::<Value>(&text)?["version"];
        ensure!(
            *version == VERSION,
            "it has format {version}, and this release reads {VERSION}"
        );
        let mut record: Self = serde_json::from_str(&text)?;
        ensure!(
            record.key == recipe.key()? && record.recipe == *recipe,
            "its key does not match"
        );
        ensure!(
            record.systems == *systems && record.outcomes.keys().eq(systems.keys()),
            "it was scored for other systems"
        );
        let epochs = recipe.config.schedule.epochs.get();
        ensure!(
            record.curve.epochs.len() == epochs && (1..=epochs).contains(&record.curve.chosen),
            "its learning curve is damaged"
        );
        if recipe.seed == 1 {
            for (system, outcome) in &mut record.outcomes {
                outcome.restore_predictions(system, folder, corpus)?;
            }
        }
        Ok(record)
    }

    /// JSON with a line for each document, which keeps it short and its changes readable.
    pub(crate) fn to_json(&self) -> Result<String> {
        // By way of text, or each `f32` would be widened to seventeen digits.
        let value: Value = serde_json::from_str(&serde_json::to_string(self)?)?;
        Ok(indented(&value, 0) + "\n")
    }
}

fn indented(value: &Value, depth: usize) -> String {
    let (items, open, close): (Vec<String>, _, _) = match value {
        Value::Object(fields)
            if depth < 4 && fields.values().any(|v| v.is_object() || v.is_array()) =>
        {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(&**key), indented(value, depth + 1))
            };
            (fields.iter().map(field).collect(), '{', '}')
        }
        Value::Array(items) if depth < 4 && items.iter().any(Value::is_object) => (
            items.iter().map(|item| indented(item, depth + 1)).collect(),
            '[',
            ']',
        ),
        _ => return value.to_string(),
    };
    let margin = "  ".repeat(depth);
    format!(
        "{open}\n{margin}  {}\n{margin}{close}",
        items.join(&format!(",\n{margin}  "))
    )
}
