//! The rows of the shipped models, which are scored as users get them and never trained here.

use anyhow::Result;
use triad_clustering::Decoding;
use triad_data::Document;
use triad_models::{InferenceOptions, Predictor, Scheme, ScoredSpan, map_documents};
use triad_resolver::{Error, ModelSource};

use super::evaluation;
use super::inputs::Inputs;
use crate::config::{Catalogue, Profile};
use crate::console::Console;
use crate::store::predictions::{Prediction, inclusive};
use crate::store::{Outcome, ShippedKey, ShippedRecord};

pub(crate) const FAST: &str = "fast";
pub(crate) const ACCURATE: &str = "accurate";
pub(crate) const FAST_NO_RULES: &str = "fast-no-rules";
pub(crate) const ACCURATE_NO_RULES: &str = "accurate-no-rules";
/// Each model's row as users get it, and its row without the English rules.
pub(crate) const SHIPPED: [[&str; 2]; 2] = [[FAST, FAST_NO_RULES], [ACCURATE, ACCURATE_NO_RULES]];

pub(crate) struct Shipped {
    pub(crate) name: &'static str,
    keeps_singletons: bool,
    predictor: Predictor,
    decoding: Decoding,
    pub(super) key: ShippedKey,
}

/// The shipped model that a row shows.
pub(crate) fn model_of(row: &str) -> Option<&'static str> {
    SHIPPED
        .iter()
        .find(|rows| rows.contains(&row))
        .map(|rows| rows[0])
}

fn left_out(name: &str) -> String {
    format!("The encoder of the shipped model {name} is unavailable, so Table 2 has no row for it.")
}

/// Another corpus that marks singletons would measure the difference between schemes.
fn scheme(inputs: &Inputs) -> Option<Scheme> {
    match inputs.corpus.marks_singletons() {
        true => (inputs.is_named() && inputs.corpus.name() == "litbank").then_some(Scheme::LitBank),
        false => Some(Scheme::OntoNotes),
    }
}

/// A smoke run and the sample corpus have no time for one, and need no download. A user's variant
/// may have taken its name.
pub(crate) fn has_a_row(name: &str, inputs: &Inputs, catalogue: &Catalogue) -> bool {
    model_of(name).is_some_and(|model| !inputs.fallbacks.contains(&left_out(model)))
        && inputs.profile != Profile::Smoke
        && !catalogue.systems.contains_key(name)
        && !inputs.is_sample()
        && scheme(inputs).is_some()
}

/// The predictor of each row whose model is available.
pub(crate) fn open(
    inputs: &mut Inputs,
    catalogue: &Catalogue,
    console: &Console,
) -> Result<Vec<Shipped>> {
    let mut all = Vec::new();
    for (model, name) in SHIPPED
        .into_iter()
        .flat_map(|rows| rows.map(|row| (rows[0], row)))
    {
        let Some(scheme) = scheme(inputs).filter(|_| has_a_row(name, inputs, catalogue)) else {
            continue;
        };
        let files = ModelSource::named(model).files()?;
        let mut options = InferenceOptions::default();
        options.rules = name == model;
        let opened = Predictor::open_with(&files, &inputs.fetcher, &inputs.device()?, options);
        let predictor = match opened.map_err(Error::from) {
            Err(Error::Unavailable { cause, .. }) => {
                inputs.fall_back(cause, &left_out(model), console);
                continue;
            }
            opened => opened?.with_scheme(scheme)?,
        };
        all.push(Shipped {
            name,
            keeps_singletons: scheme == Scheme::LitBank,
            predictor,
            decoding: files.decoding(),
            key: ShippedKey {
                model: files.fingerprint(),
                corpus: inputs.corpus.fingerprint(),
                backend: inputs.backend.to_string(),
                model_version: Predictor::VERSION,
                evaluation_version: evaluation::VERSION,
                without_rules: !options.rules,
            },
        });
    }
    Ok(all)
}

impl Shipped {
    pub(crate) fn measure(&self, inputs: &Inputs, console: &Console) -> Result<ShippedRecord> {
        console.say(format!("{}: scoring the shipped model.", self.name));
        let predict = |document: &Document| {
            let entities = self.predictor.find(document)?.into_iter();
            let linked = entities.filter(|entity| self.keeps_singletons || entity.len() > 1);
            let span = |mention: &ScoredSpan| inclusive(&mention.span);
            let clusters = linked.map(|entity| entity.iter().map(span).collect());
            anyhow::Ok(Prediction {
                doc_key: document.id().to_owned(),
                predicted_clusters: clusters.collect(),
            })
        };
        let device = inputs.device()?;
        let [dev, test] = Outcome::SPLITS
            .map(|split| map_documents(&device, inputs.corpus.split(split), predict));
        let outcome = Outcome::new(&inputs.corpus, [dev?, test?], Some(self.decoding));
        Ok(ShippedRecord::new(self.key.clone(), outcome))
    }
}
