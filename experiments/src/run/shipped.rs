//! The rows of the shipped models, which are scored as users get them and never trained here.

use anyhow::Result;
use rayon::prelude::*;
use triad_clustering::Decoding;
use triad_data::Document;
use triad_models::{Backend, Predictor, Scheme};
use triad_resolver::{Error, ModelSource};

use super::evaluation;
use super::inputs::Inputs;
use crate::config::{Catalogue, Profile};
use crate::console::Console;
use crate::store::predictions::{Prediction, inclusive};
use crate::store::{Outcome, ShippedKey, ShippedRecord};

pub(crate) const FAST: &str = "fast";
pub(crate) const ACCURATE: &str = "accurate";
pub(crate) const SHIPPED: [&str; 2] = [FAST, ACCURATE];

pub(crate) struct Shipped {
    pub(crate) name: &'static str,
    keeps_singletons: bool,
    predictor: Predictor,
    decoding: Decoding,
    pub(super) key: ShippedKey,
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
    SHIPPED.contains(&name)
        && inputs.profile != Profile::Smoke
        && !catalogue.systems.contains_key(name)
        && !inputs.is_sample()
        && scheme(inputs).is_some()
        && !inputs.fallbacks.contains(&left_out(name))
}

/// Those that have a row, and are available.
pub(crate) fn open(
    inputs: &mut Inputs,
    catalogue: &Catalogue,
    console: &Console,
) -> Result<Vec<Shipped>> {
    let mut all = Vec::new();
    for name in SHIPPED {
        let Some(scheme) = scheme(inputs).filter(|_| has_a_row(name, inputs, catalogue)) else {
            continue;
        };
        let files = ModelSource::named(name).files()?;
        let opened = Predictor::open(&files, &inputs.fetcher, &inputs.device()?);
        let predictor = match opened.map_err(Error::from) {
            Err(Error::Unavailable { cause, .. }) => {
                inputs.fall_back(cause, &left_out(name), console);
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
            let ends = linked.map(|entity| {
                entity
                    .iter()
                    .map(|mention| inclusive(&mention.span))
                    .collect()
            });
            anyhow::Ok(Prediction {
                doc_key: document.id().to_owned(),
                predicted_clusters: ends.collect(),
            })
        };
        let [dev, test] = Outcome::SPLITS.map(|split| match inputs.backend {
            Backend::Cpu => inputs.corpus.split(split).par_iter().map(predict).collect(),
            _ => (inputs.corpus.split(split).iter().map(predict)).collect::<Result<_>>(),
        });
        let outcome = Outcome::new(&inputs.corpus, [dev?, test?], Some(self.decoding));
        Ok(ShippedRecord::new(self.key.clone(), outcome))
    }
}
