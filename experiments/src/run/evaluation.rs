//! The protocol: choose a decoding on dev, and only then look at test.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::{Context, Result, ensure};
use triad_data::{Corpus, Document, Span, Split};
use triad_models::{Model, Scores, string_match};
use triad_training::{DecodingChoice, select_decoding};

use super::entity_ratio;
use super::figure_data::add_figure_data;
use super::inputs::Inputs;
use super::training_data::text_of;
use crate::config::System;
use crate::store::Outcome;
use crate::store::predictions::Prediction;

/// Changes whenever the same weights would give another row, so that records can go stale.
pub(crate) const VERSION: u32 = 1;

/// Scores a model once for all its systems that differ only in their decoding.
pub(crate) fn evaluate(
    inputs: &Inputs,
    model: &Model,
    systems: &BTreeMap<String, System>,
) -> Result<BTreeMap<String, Outcome>> {
    let (mut cache, mut outcomes) = (HashMap::new(), BTreeMap::new());
    for (name, system) in systems {
        let key = |split| (split, system.window, system.pooling);
        for &split in splits(system) {
            if let Entry::Vacant(entry) = cache.entry(key(split)) {
                let documents = inputs.corpus.split(split);
                entry.insert(inputs.score(std::slice::from_ref(model), documents, system)?);
            }
        }
        let [dev, test] = Outcome::SPLITS.map(|split| match splits(system).contains(&split) {
            true => &cache[&key(split)][..],
            false => &[],
        });
        let (mut outcome, choice) = decode(inputs, model, system, [dev, test])?;
        add_figure_data(&mut outcome, name, inputs, model, &choice, test)?;
        outcomes.insert(name.clone(), outcome);
    }
    Ok(outcomes)
}

/// An ensemble, or a system that links the mentions of its `finder`.
pub(crate) fn evaluate_joint(
    inputs: &Inputs,
    members: &[Model],
    system: &System,
    finder: Option<&Outcome>,
) -> Result<Outcome> {
    let mut scores = [Vec::new(), Vec::new()];
    for (index, &split) in splits(system).iter().enumerate() {
        let documents = inputs.corpus.split(split);
        scores[index] = match finder {
            Some(finder) => {
                let found = (documents.iter().zip(&finder.predictions[index]))
                    .map(|(document, found)| {
                        with_mentions(document, found).context(found.doc_key.clone())
                    })
                    .collect::<Result<Vec<_>>>()?;
                inputs.score(members, &found, system)?
            }
            None => inputs.score(members, documents, system)?,
        };
    }
    let scores = scores.each_ref().map(Vec::as_slice);
    Ok(decode(inputs, &members[0], system, scores)?.0)
}

pub(crate) fn evaluate_string_match(corpus: &Corpus) -> Outcome {
    let predict = |document: &Document| {
        let mut mentions: Vec<Span> = document.clusters().concat();
        mentions.sort();
        let spans = |group: Vec<usize>| group.into_iter().map(|at| mentions[at]).collect();
        let groups = string_match(document, &mentions).into_iter();
        Prediction::new(document, &Vec::from_iter(groups.map(spans)))
    };
    let predictions =
        Outcome::SPLITS.map(|split| corpus.split(split).iter().map(predict).collect());
    Outcome::new(corpus, predictions, None)
}

fn splits(system: &System) -> &'static [Split] {
    &Outcome::SPLITS[..if system.dev_only { 1 } else { 2 }]
}

/// From the scores on dev and on test, where there may be none.
fn decode(
    inputs: &Inputs,
    model: &Model,
    system: &System,
    scores: [&[Scores]; 2],
) -> Result<(Outcome, DecodingChoice)> {
    let (corpus, keep_singletons) = (&inputs.corpus, inputs.keeps_singletons(model, system));
    let dev = corpus.split(Split::Dev);
    let choice = select_decoding(dev, scores[0], system.decoding, keep_singletons)?;
    let decoding = match system.entity_ratio {
        Some(ratio) => entity_ratio::cut_for(ratio, dev, scores[0])?,
        None => choice.decoding,
    };
    let mut predictions = [Vec::new(), Vec::new()];
    for (index, split) in Outcome::SPLITS.into_iter().enumerate() {
        for (document, scores) in corpus.split(split).iter().zip(scores[index]) {
            for clusters in scores.clusters(document, &[decoding], keep_singletons) {
                predictions[index].push(Prediction::new(document, &clusters?));
            }
        }
    }
    let outcome = Outcome::new(corpus, predictions, Some(decoding));
    Ok((outcome, choice))
}

/// The [`text_of`] a document, with each found mention as an entity of its own.
fn with_mentions(document: &Document, found: &Prediction) -> Result<Document> {
    let mut builder = text_of(document);
    for &[first, last] in found.predicted_clusters.iter().flatten() {
        ensure!(first <= last, "a mention ends before it starts");
        builder = builder.entity([Span::inclusive(first, last)]);
    }
    Ok(builder.build()?)
}
