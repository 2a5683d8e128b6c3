//! Measures the transitivity and the accuracy of a run's pair scores.

use std::collections::HashMap;
use std::slice;

use anyhow::{Context, Result};
use triad_clustering::{Affinities, PAPER_CUT};
use triad_data::{Document, MentionKind, Span, Split};
use triad_models::Model;
use triad_training::select_decoding;

use super::inputs::Inputs;
use crate::store::RunSpec;
use crate::store::diagnostics::{DISTANCES, Diagnostics, PairCounts};

/// A mention's entity in the key, and the index of its kind in [`PairCounts::by_kind`].
type Label = (usize, usize);

pub(super) fn diagnose(inputs: &Inputs, model: &Model, spec: &RunSpec) -> Result<Diagnostics> {
    let (system, members) = (&spec.chooser, slice::from_ref(model));
    let (train, dev) = (
        inputs.training_documents(spec)?,
        inputs.corpus.split(Split::Dev),
    );
    let seen = Vec::from_iter(
        train
            .iter()
            .step_by(train.len().div_ceil(dev.len()))
            .cloned(),
    );
    let scores = inputs.score(members, &seen, system)?;
    let keep_singletons = inputs.keeps_singletons(model, system);
    let mut counts = Vec::new();
    for (document, scores) in dev.iter().zip(inputs.score(members, dev, system)?) {
        let affinities = scores.affinities().context("it has no pair scores")?;
        counts.push(count(affinities, &labels(document, scores.spans())?));
    }
    Ok(Diagnostics {
        training_words: train.iter().map(|document| document.words().len()).sum(),
        training_conll: select_decoding(&seen, &scores, system.decoding, keep_singletons)?.score,
        dev: counts,
    })
}

fn labels(document: &Document, mentions: &[Span]) -> Result<Vec<Label>> {
    let mut labels = HashMap::new();
    for (entity, spans) in document.clusters().into_iter().enumerate() {
        for span in spans {
            let kind = match document.kind(&span.into()) {
                MentionKind::Pronoun => 0,
                MentionKind::Name => 1,
                _ => 2,
            };
            labels.insert(span, (entity, kind));
        }
    }
    let label = |span| {
        labels
            .get(span)
            .copied()
            .context("a mention is not in the key")
    };
    mentions.iter().map(label).collect()
}

fn count(affinities: &Affinities, labels: &[Label]) -> PairCounts {
    let is_link = |score: f32| f64::from(score) * PAPER_CUT >= 1.0;
    let links = |one, other| usize::from(affinities.get(one, other).is_some_and(is_link));
    let mut counts = PairCounts::default();
    for (earlier, later, score) in affinities.pairs() {
        let (predicted, in_key) = (is_link(score), labels[earlier].0 == labels[later].0);
        let band = DISTANCES[..2].partition_point(|&most| most < later - earlier);
        for total in [
            &mut counts.by_distance[band],
            &mut counts.by_kind[labels[later].1],
        ] {
            for (total, holds) in total
                .iter_mut()
                .zip([predicted && in_key, predicted, in_key])
            {
                *total += usize::from(holds);
            }
        }
        for middle in earlier + 1..later {
            match usize::from(predicted) + links(earlier, middle) + links(middle, later) {
                3 => counts.triples[0] += 1,
                2 => counts.triples[1] += 1,
                _ => {}
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_side_violates_transitivity_and_a_far_link_has_its_own_band() {
        // 0, 1 and 2 are all linked. 7 is linked to 1 alone, which 0.58 is too low to change.
        let mut affinities = Affinities::new(8, 7);
        for later in 1..8 {
            (0..later).for_each(|earlier| affinities.set(earlier, later, 0.58).unwrap());
        }
        for (earlier, later) in [(0, 1), (1, 2), (0, 2), (1, 7)] {
            affinities.set(earlier, later, 0.59).unwrap();
        }
        let labels = [
            (0, 1),
            (0, 0),
            (1, 2),
            (2, 2),
            (3, 2),
            (4, 2),
            (5, 2),
            (0, 0),
        ];
        let expected = PairCounts {
            triples: [1, 2],
            by_distance: [[1, 3, 1], [1, 1, 2], [0; 3]],
            by_kind: [[2, 2, 3], [0; 3], [0, 2, 0]],
        };
        assert_eq!(count(&affinities, &labels), expected);
    }
}
