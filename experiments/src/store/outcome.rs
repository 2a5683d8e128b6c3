//! How one system did: its counts on each document, and its predictions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use triad_clustering::Decoding;
use triad_data::{Corpus, Split};
use triad_scoring::{Bootstrap, Counts, Difference};

use super::figure_data::{Drawn, Inspection};
use super::files::Files;
use super::predictions::{self, Prediction};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// Absent for a rule.
    pub(crate) decoding: Option<Decoding>,
    /// By document id. An ablation has none on test.
    pub(crate) dev: BTreeMap<String, Counts>,
    pub(crate) test: BTreeMap<String, Counts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) drawn: Option<Drawn>,
    /// The dev score of each candidate decoding, where a figure shows them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) searched: Option<Vec<f64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) inspection: Option<Inspection>,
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
            searched: None,
            inspection: None,
            predictions,
        }
    }

    pub(crate) fn by_document(&self, split: Split) -> &BTreeMap<String, Counts> {
        if split == Split::Dev {
            &self.dev
        } else {
            &self.test
        }
    }

    pub(crate) fn total(&self, split: Split) -> Counts {
        self.by_document(split).values().sum()
    }

    pub(crate) fn add_predictions(&self, system: &str, files: &mut Files) -> Result<()> {
        let splits = Self::SPLITS.into_iter().zip(&self.predictions);
        for (split, predictions) in splits.filter(|(_, predictions)| !predictions.is_empty()) {
            files.insert(
                predictions_path(split, system),
                predictions::to_lines(predictions)?.into(),
            );
        }
        Ok(())
    }

    /// Reads the predictions back, if they are the ones that gave these counts.
    pub(crate) fn restore_predictions(
        &mut self,
        system: &str,
        folder: &Path,
        corpus: &Corpus,
    ) -> Result<()> {
        let [dev, test] = Self::SPLITS.map(|split| {
            if split == Split::Test && self.test.is_empty() {
                return Ok(Vec::new());
            }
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

/// The sum of some systems' CoNLL scores minus that of others, as the mean over the first `seeds`.
/// Each system is its outcome with every seed.
pub(crate) fn contrast(
    plus: &[Vec<&Outcome>],
    minus: &[Vec<&Outcome>],
    split: Split,
    seeds: usize,
) -> Result<Difference> {
    let mut by_seed: Vec<Vec<(f64, Vec<&Counts>)>> = vec![Vec::new(); seeds];
    for (sign, systems) in [(1.0, plus), (-1.0, minus)] {
        for outcomes in systems {
            ensure!(outcomes.len() >= seeds, "a system has too few seeds");
            for (terms, outcome) in by_seed.iter_mut().zip(outcomes) {
                terms.push((sign, outcome.by_document(split).values().collect()));
            }
        }
    }
    let mut sizes = by_seed.iter().flatten().map(|(_, counts)| counts.len());
    let documents = sizes.next().unwrap_or(1);
    ensure!(
        sizes.all(|size| size == documents),
        "two records have different documents"
    );
    let difference = |seed: usize, draw: &[usize]| {
        let term = |(sign, counts): &(f64, Vec<&Counts>)| {
            sign * draw.iter().map(|&at| counts[at]).sum::<Counts>().conll()
        };
        by_seed[seed]
            .iter()
            .map(term)
            .fold(0.0, |total, term| total + term)
    };
    Ok(Bootstrap::default().over_seeds(documents, seeds, difference)?)
}

fn predictions_path(split: Split, system: &str) -> PathBuf {
    format!("predictions/{split}/{system}.jsonl").into()
}
