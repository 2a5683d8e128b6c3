//! The protocol: choose a decoding on dev, and only then look at test.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::Result;
use triad_data::{Corpus, Document, Span, Split};
use triad_models::string_match;

use super::decoding::{Choice, Scored, choose};
use super::families::{Prepared, Weights};
use super::figure_data::keep_sources;
use crate::config::System;
use crate::store::Outcome;
use crate::store::predictions::Prediction;

/// Changes whenever the same weights would give another row, so that records can go stale.
pub(crate) const VERSION: u32 = 1;

/// Scores a network once for all its systems that differ only in their decoding.
pub(crate) fn evaluate(
    prepared: &Prepared<'_>,
    weights: &Weights,
    systems: &BTreeMap<String, System>,
) -> Result<BTreeMap<String, Outcome>> {
    let (mut scores, mut outcomes) = (HashMap::new(), BTreeMap::new());
    for (name, system) in systems {
        let key = |split| (split, system.window, system.pooling);
        for &split in splits(system) {
            if let Entry::Vacant(entry) = scores.entry(key(split)) {
                entry.insert(prepared.score(weights, prepared.documents(split), system)?);
            }
        }
        let own = |split| scores.get(&key(split)).map_or(&[][..], Vec::as_slice);
        let own = [
            own(Split::Dev),
            if system.dev_only {
                &[]
            } else {
                own(Split::Test)
            },
        ];
        let (mut outcome, choice) = decode(&prepared.inputs.corpus, system, own)?;
        keep_sources(name, &mut outcome, (prepared, weights), (&choice, own[1]))?;
        outcomes.insert(name.clone(), outcome);
    }
    Ok(outcomes)
}

/// An ensemble, or a system that links the mentions of its `finder`.
pub(crate) fn evaluate_joint(
    prepared: &Prepared<'_>,
    weights: &Weights,
    system: &System,
    finder: Option<&Outcome>,
) -> Result<Outcome> {
    let mut scores = [Vec::new(), Vec::new()];
    for (index, &split) in splits(system).iter().enumerate() {
        scores[index] = match finder {
            Some(found) => {
                prepared.score_found(weights, (split, &found.predictions[index]), system)?
            }
            None => prepared.score(weights, prepared.documents(split), system)?,
        };
    }
    let scores = scores.each_ref().map(Vec::as_slice);
    Ok(decode(&prepared.inputs.corpus, system, scores)?.0)
}

fn splits(system: &System) -> &'static [Split] {
    &Outcome::SPLITS[..if system.dev_only { 1 } else { 2 }]
}

/// From the scores on dev and on test, where there may be none.
fn decode(corpus: &Corpus, system: &System, scores: [&[Scored]; 2]) -> Result<(Outcome, Choice)> {
    let choice = choose(corpus.split(Split::Dev), scores[0], system.decoding)?;
    let decoding = [choice.decoding];
    let [dev, test] = [0, 1].map(|index| {
        let documents = corpus
            .split(Outcome::SPLITS[index])
            .iter()
            .zip(scores[index]);
        (documents.flat_map(|(document, scored)| scored.predictions(document, &decoding)))
            .collect::<Result<Vec<_>, _>>()
    });
    let outcome = Outcome::new(corpus, [dev?, test?], Some(choice.decoding));
    Ok((outcome, choice))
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
