//! Calibrated confidence: the probability that a mention corefers with its entity's name.
//!
//! A link's own probability is not that. A pronoun may link confidently into a chain that went wrong
//! earlier, and the network is overconfident on new text. So a logistic regression, fitted on dev,
//! weighs several [`features`] of the whole chain.

mod chains;
mod evidence;
mod features;
mod labels;
mod phrases;
mod regression;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use triad_clustering::Decoding;
use triad_data::Document;

use self::evidence::linked_mentions;
use self::features::{FEATURES, Features};
pub use self::labels::GoldEntities;
use super::{Grouping, Scores};
use crate::Error;

/// The weights that turn a span ranker's link scores into calibrated probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<String, f32>", into = "BTreeMap<String, f32>")]
pub struct Calibration {
    weights: Features,
}

/// The chain's probability as it is.
impl Default for Calibration {
    fn default() -> Self {
        let weights = FEATURES.map(|(name, _)| f32::from(name == "chain"));
        Self { weights }
    }
}

impl Calibration {
    /// Fits the weights to the annotated `dev` documents, whose `scores` come from a span ranker's
    /// [`Predictor`](crate::Predictor). The fewer they are, the nearer the result stays to `self`.
    pub fn fitted(
        &self,
        dev: &[Document],
        scores: &[Scores],
        decoding: Decoding,
    ) -> Result<Self, Error> {
        let examples = examples_by_document(dev, scores, decoding)?.concat();
        let weights = regression::fit(&examples, &self.weights);
        Ok(Self { weights })
    }

    /// Like [`fitted`](Self::fitted), for a `self` that is already good and a few long documents.
    /// It moves only as far from `self` as cross-validation over the documents supports.
    #[doc(hidden)]
    pub fn adapted(
        &self,
        dev: &[Document],
        scores: &[Scores],
        decoding: Decoding,
    ) -> Result<Self, Error> {
        let documents = examples_by_document(dev, scores, decoding)?;
        let weights = regression::cross_validated_fit(&documents, &self.weights);
        Ok(Self { weights })
    }

    /// The score of each span that is linked. An entity's name has 1.
    pub(super) fn probabilities(
        &self,
        scores: &Scores,
        document: &Document,
        grouping: &Grouping,
        decoding: Decoding,
    ) -> Vec<f32> {
        let mut probabilities = vec![1.0; scores.spans.len()];
        for mention in linked_mentions(scores, document, grouping, decoding.threshold()) {
            probabilities[mention.at] = regression::predict(&self.weights, &mention.features);
        }
        probabilities
    }
}

/// The features of each linked mention, and whether it corefers with its entity's name.
fn examples_by_document(
    dev: &[Document],
    scores: &[Scores],
    decoding: Decoding,
) -> Result<Vec<Vec<(Features, bool)>>, Error> {
    let of_document = |(document, scores): (&Document, &Scores)| {
        let (gold, mut examples) = (GoldEntities::new(document), Vec::new());
        for grouping in scores.groupings(Some(document), &[decoding]) {
            let grouping = grouping?.without_moves();
            let linked = linked_mentions(scores, document, &grouping, decoding.threshold());
            examples.extend(linked.into_iter().map(|mention| {
                let [span, name] = [mention.at, mention.name].map(|at| scores.spans[at]);
                (mention.features, gold.corefer(span, name))
            }));
        }
        Ok(examples)
    };
    dev.iter().zip(scores).map(of_document).collect()
}

impl TryFrom<BTreeMap<String, f32>> for Calibration {
    type Error = String;

    /// A feature that is left out weighs nothing, so a later release may add some.
    fn try_from(mut named: BTreeMap<String, f32>) -> Result<Self, String> {
        let weights = FEATURES.map(|(name, _)| named.remove(name).unwrap_or_default());
        match named.keys().next() {
            Some(name) => Err(format!("the calibration has an unknown feature, `{name}`")),
            None => Ok(Self { weights }),
        }
    }
}

impl From<Calibration> for BTreeMap<String, f32> {
    fn from(calibration: Calibration) -> Self {
        let names = FEATURES.map(|(name, _)| name.to_owned());
        names.into_iter().zip(calibration.weights).collect()
    }
}
