//! Measures what the figures show, while a run still has its weights.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use triad_data::{Document, Span, Split};
use triad_models::{EncodedDocument, Model, Scores, map_documents};
use triad_training::DecodingChoice;

use super::inputs::Inputs;
use super::models::encode;
use crate::store::Outcome;
use crate::store::figure_data::{
    DENDROGRAM_SYSTEM, Drawn, HUNDREDTHS, Heads, Inspection, SPAN_RANKING, TUNED, annotated_among,
    dendrogram_document, example_document, examples, syntactic_heads,
};
use crate::store::predictions::inclusive;

/// Beside the network's own limit, recall is measured as if no span were wider than these.
const NARROWER: [usize; 3] = [1, 2, 5];

/// Adds to a system's outcome whatever a figure will need once the weights are gone.
pub(super) fn add_figure_data(
    outcome: &mut Outcome,
    system: &str,
    inputs: &Inputs,
    model: &Model,
    choice: &DecodingChoice,
    test: &[Scores],
) -> Result<()> {
    if system == DENDROGRAM_SYSTEM {
        let scores = &test[dendrogram_document(&inputs.corpus)];
        let affinities = scores.affinities().context("it has no pair scores")?;
        outcome.drawn = Some(Drawn::new(scores.spans(), affinities)?);
    }
    if TUNED.contains(&system) {
        let rounded = |score: &f64| (score * 100.0).round() / 100.0;
        outcome.searched = Some(choice.scores.iter().map(rounded).collect());
    }
    if system == SPAN_RANKING {
        outcome.inspection = Some(inspect(inputs, model)?);
    }
    Ok(())
}

/// What a trained span ranker keeps and attends to on dev.
fn inspect(inputs: &Inputs, model: &Model) -> Result<Inspection> {
    let network = model.span_ranker().context("it is no span ranker")?;
    let (dev, widest) = (
        inputs.corpus.split(Split::Dev),
        network.config().max_width(),
    );
    let tables = model.tables(dev)?;
    let encoded = encode(model, dev, &tables)?;
    let texts = encoded.iter().map(EncodedDocument::span_ranker_input);
    let texts = texts.collect::<Result<Vec<_>, _>>()?;

    let (device, mut kept) = (inputs.device()?, BTreeMap::new());
    for width in NARROWER.into_iter().filter(|&n| n < widest).chain([widest]) {
        let best = map_documents(&device, &texts, |text| network.best_spans(text, width))?;
        let found = |hundredths: usize| {
            let in_document = |(document, best): (&Document, &Vec<Span>)| {
                let count = (hundredths * document.words().len()).div_ceil(100);
                annotated_among(document, &best[..count.min(best.len())])
            };
            dev.iter().zip(&best).map(in_document).sum()
        };
        kept.insert(width, HUNDREDTHS.map(found).to_vec());
    }

    let mut heads: BTreeMap<usize, Heads> = BTreeMap::new();
    for (document, text) in dev.iter().zip(&texts) {
        let mut known = syntactic_heads(document);
        known.retain(|span, _| (2..=widest).contains(&span.len()));
        let attention = network.head_attention(text, &Vec::from_iter(known.keys().copied()))?;
        for ((span, head), shares) in known.into_iter().zip(attention.unwrap_or_default()) {
            let of_head = shares[head - span.start()];
            let counts = heads.entry(span.len()).or_default();
            counts.mentions += 1;
            counts.most_attended += usize::from(shares.iter().all(|&other| other <= of_head));
            counts.last += usize::from(head == span.last());
        }
    }

    let index = example_document(&inputs.corpus);
    let spans = examples(&dev[index]);
    let attention = network.head_attention(texts[index], &spans)?;
    let rounded = |shares: Vec<f32>| shares.iter().map(|x| (x * 100.0).round() / 100.0).collect();
    let attention = attention.into_iter().flatten().map(rounded);
    Ok(Inspection {
        kept,
        heads,
        examples: spans.iter().map(inclusive).zip(attention).collect(),
    })
}
