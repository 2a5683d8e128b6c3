//! The protocol: choose a decoding on dev, and only then look at test.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::Result;
use triad_clustering::{Affinities, Decoder, Decoding, Scale, Search};
use triad_data::{Corpus, Document, Span, Split};
use triad_models::{Error, string_match};
use triad_scoring::Counts;

use crate::catalogue::System;
use crate::families::{Prepared, Weights};
use crate::figures;
use crate::outcome::Outcome;
use crate::predictions::{self, Prediction};

/// Changes whenever the same weights would give another row, so that records can go stale.
pub(crate) const VERSION: u32 = 1;

/// One document's mentions and the scores of their pairs.
pub(crate) struct Scored {
    pub(crate) mentions: Vec<Span>,
    pub(crate) affinities: Affinities,
    pub(crate) scale: Scale,
    /// Whether each mention is in the response even if it is linked to nothing.
    pub(crate) stands_alone: Vec<bool>,
}

/// The first of the best candidates of a search.
pub(crate) struct Choice {
    decoding: Decoding,
    pub(crate) score: f64,
    /// The score of every candidate in turn.
    pub(crate) scores: Vec<f64>,
}

impl Scored {
    /// The response with each of the `decodings` in turn.
    fn predictions(
        &self,
        document: &Document,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Prediction, Error>> {
        let mut decoder = Decoder::new(&self.affinities, self.scale);
        decodings.iter().map(move |&decoding| {
            let mut groups = decoder.groups(decoding)?;
            groups.retain(|group| group.len() > 1 || self.stands_alone[group[0]]);
            Ok(Prediction::new(document, &self.mentions, &groups))
        })
    }
}

pub(crate) fn choose(dev: &[Document], scores: &[Scored], search: Search) -> Result<Choice, Error> {
    let candidates = search.candidates();
    let mut totals = vec![Counts::default(); candidates.len()];
    for (document, scored) in dev.iter().zip(scores) {
        let key = predictions::key(document);
        for (total, response) in totals
            .iter_mut()
            .zip(scored.predictions(document, &candidates))
        {
            *total += response?.score(&key);
        }
    }
    let scores: Vec<f64> = totals.iter().map(Counts::conll).collect();
    let scored = candidates.into_iter().zip(scores.iter().copied());
    let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
    let (decoding, score) = best.expect("every search has a candidate");
    Ok(Choice {
        decoding,
        score,
        scores,
    })
}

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
        figures::keep_sources(name, &mut outcome, (prepared, weights), (&choice, own[1]))?;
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
