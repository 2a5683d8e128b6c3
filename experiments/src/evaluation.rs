//! The protocol: choose a decoding on dev, and only then look at test.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use triad_clustering::{Affinities, Pooling};
use triad_data::{Corpus, Document, Span, Split};
use triad_models::{Backend, Error, Example, Network, Vocabulary, string_match};
use triad_scoring::Counts;

use crate::catalogue::System;
use crate::decoding::{Decoder, Decoding, Search};
use crate::figures;
use crate::inputs::Inputs;
use crate::predictions::{self, Prediction};
use crate::record::Outcome;

/// Changes whenever the same weights would give another row, so that records can go stale.
pub(crate) const VERSION: u32 = 1;

/// The corpus as the networks see it, prepared once for all runs.
pub(crate) struct Prepared<'a> {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) train: Vec<Example<'a>>,
    dev: Vec<Example<'a>>,
    pub(crate) test: Vec<Example<'a>>,
    corpus: &'a Corpus,
    backend: Backend,
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(inputs: &'a Inputs) -> Result<Self, Error> {
        let Inputs {
            corpus, vectors, ..
        } = inputs;
        let vocabulary = Vocabulary::new(corpus.split(Split::Train), vectors);
        let examples = |split| -> Result<_, Error> {
            let example = |document| Example::new(document, &vocabulary, vectors);
            corpus.split(split).iter().map(example).collect()
        };
        Ok(Self {
            train: examples(Split::Train)?,
            dev: examples(Split::Dev)?,
            test: examples(Split::Test)?,
            vocabulary,
            corpus,
            backend: inputs.backend,
        })
    }

    /// The CoNLL score on dev of the system's best decoding.
    pub(crate) fn dev_score(&self, network: &Network, system: &System) -> Result<f64, Error> {
        let scores = self.affinities(network, &self.dev, system.window)?;
        Ok(self.choose(&scores, system.decoding)?.1)
    }

    pub(crate) fn evaluate(
        &self,
        network: &Network,
        systems: &BTreeMap<String, System>,
    ) -> Result<BTreeMap<String, Outcome>> {
        let mut by_window = BTreeMap::new();
        for window in systems.values().map(|system| system.window) {
            if let std::collections::btree_map::Entry::Vacant(entry) = by_window.entry(window) {
                let dev = self.affinities(network, &self.dev, window)?;
                entry.insert((dev, self.affinities(network, &self.test, window)?));
            }
        }
        let mut outcomes = BTreeMap::new();
        for (name, system) in systems {
            let (dev, test) = &by_window[&system.window];
            let (decoding, _) = self.choose(dev, system.decoding)?;
            let predict = |split, examples: &[Example<'_>], scores: &[Affinities]| {
                let documents = self.corpus.split(split).iter().zip(examples).zip(scores);
                let predictions = documents.map(|((document, example), scores)| {
                    let groups = Decoder::new(scores).groups(decoding)?;
                    Ok(Prediction::new(document, example.mentions(), &groups))
                });
                predictions.collect::<Result<Vec<_>>>()
            };
            let predictions = [
                predict(Split::Dev, &self.dev, dev)?,
                predict(Split::Test, &self.test, test)?,
            ];
            let mut outcome = Outcome::new(self.corpus, predictions, Some(decoding));
            if name == figures::DENDROGRAM_SYSTEM {
                let index = figures::dendrogram_document(self.corpus);
                outcome.drawn = Some(figures::Drawn::new(
                    self.test[index].mentions(),
                    &test[index],
                )?);
            }
            outcomes.insert(name.clone(), outcome);
        }
        Ok(outcomes)
    }

    pub(crate) fn affinities(
        &self,
        network: &Network,
        examples: &[Example<'_>],
        window: usize,
    ) -> Result<Vec<Affinities>, Error> {
        let score = |example| network.affinities(example, window, Pooling::Mean);
        match self.backend {
            // libtorch has threads of its own.
            Backend::Torch => examples.iter().map(score).collect(),
            _ => examples.par_iter().map(score).collect(),
        }
    }

    /// The first of the best candidates, and its score.
    fn choose(&self, scores: &[Affinities], search: Search) -> Result<(Decoding, f64), Error> {
        let candidates = search.candidates();
        let mut totals = vec![Counts::default(); candidates.len()];
        let documents = self.corpus.split(Split::Dev).iter().zip(&self.dev);
        for ((document, example), scores) in documents.zip(scores) {
            let key = predictions::key(document);
            let mut decoder = Decoder::new(scores);
            for (total, &decoding) in totals.iter_mut().zip(&candidates) {
                let groups = decoder.groups(decoding)?;
                *total += Prediction::new(document, example.mentions(), &groups).score(&key);
            }
        }
        let scored = candidates.into_iter().zip(totals.iter().map(Counts::conll));
        let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
        Ok(best.expect("every search has a candidate"))
    }
}

pub(crate) fn evaluate_string_match(corpus: &Corpus) -> Outcome {
    let predict = |document: &Document| {
        let mut mentions: Vec<Span> = document.clusters().concat();
        mentions.sort();
        Prediction::new(document, &mentions, &string_match(document, &mentions))
    };
    let predictions =
        Outcome::SPLITS.map(|split| corpus.split(split).iter().map(predict).collect());
    Outcome::new(corpus, predictions, None)
}
