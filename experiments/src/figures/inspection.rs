//! What a trained span ranker keeps and attends to on dev. It holds no text.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use triad_data::{Corpus, Document, Entity, Span, Split};
use triad_models::{Error, SpanRanker};

use crate::families::Prepared;
use crate::predictions::inclusive;

/// Recall is measured at so many hundredths of a span for each word.
pub(super) const HUNDREDTHS: [usize; 10] = [5, 10, 15, 20, 25, 30, 35, 40, 45, 50];
/// Beside the network's own limit, recall is measured as if no span were wider than these.
const NARROWER: [usize; 3] = [1, 2, 5];
/// The widths of the mentions that are shown as examples.
const EXAMPLE_WIDTHS: [usize; 7] = [2, 3, 4, 5, 6, 8, 10];

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// For each limit on width, the annotated mentions that are kept at each of the `HUNDREDTHS`.
    pub(super) kept: BTreeMap<usize, Vec<usize>>,
    /// By the width of the annotated mentions whose syntactic head is known.
    pub(super) heads: BTreeMap<usize, Heads>,
    /// Mentions of the [`example_document`], each with the attention that its words get.
    pub(super) examples: Vec<([usize; 2], Vec<f32>)>,
}

/// How many mentions there are, and in how many the syntactic head is a certain word.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Heads {
    pub(super) mentions: usize,
    pub(super) most_attended: usize,
    pub(super) last: usize,
}

impl Inspection {
    pub(super) fn new(prepared: &Prepared<'_>, network: &SpanRanker) -> Result<Self, Error> {
        let (corpus, texts) = (
            &prepared.inputs.corpus,
            prepared.documents(Split::Dev).texts,
        );
        let (dev, widest) = (corpus.split(Split::Dev), network.config().max_width());
        let mut kept = BTreeMap::new();
        for width in NARROWER.into_iter().filter(|&n| n < widest).chain([widest]) {
            let best = prepared.each(texts, |text| network.best_spans(text, width))?;
            let found = |hundredths: usize| {
                let own = |(document, best): (&Document, &Vec<Span>)| {
                    let count = (hundredths * document.words().len()).div_ceil(100);
                    annotated_among(document, &best[..count.min(best.len())])
                };
                dev.iter().zip(&best).map(own).sum()
            };
            kept.insert(width, HUNDREDTHS.map(found).to_vec());
        }

        let mut heads: BTreeMap<usize, Heads> = BTreeMap::new();
        for (document, text) in dev.iter().zip(texts) {
            let mut known = syntactic_heads(document);
            known.retain(|span, _| (2..=widest).contains(&span.len()));
            let attention = network.head_attention(text, &Vec::from_iter(known.keys().copied()))?;
            for ((span, head), shares) in known.into_iter().zip(attention.unwrap_or_default()) {
                let own = shares[head - span.start()];
                let counts = heads.entry(span.len()).or_default();
                counts.mentions += 1;
                counts.most_attended += usize::from(shares.iter().all(|&other| other <= own));
                counts.last += usize::from(head == span.last());
            }
        }

        let index = example_document(corpus);
        let spans = examples(&dev[index]);
        let attention = network.head_attention(&texts[index], &spans)?;
        let rounded =
            |shares: Vec<f32>| shares.iter().map(|x| (x * 100.0).round() / 100.0).collect();
        let attention = attention.into_iter().flatten().map(rounded);
        Ok(Self {
            kept,
            heads,
            examples: spans.iter().map(inclusive).zip(attention).collect(),
        })
    }
}

/// How many of some distinct spans are annotated mentions.
pub(super) fn annotated_among(document: &Document, spans: &[Span]) -> usize {
    let annotated: HashSet<Span> = document.clusters().into_iter().flatten().collect();
    spans.iter().filter(|span| annotated.contains(span)).count()
}

pub(super) fn syntactic_heads(document: &Document) -> BTreeMap<Span, usize> {
    let mentions = document.entities().iter().flat_map(Entity::mentions);
    let heads = mentions.filter_map(|mention| mention.span().zip(mention.head()));
    heads
        .filter(|(span, head)| span.range().contains(head))
        .collect()
}

/// The dev document that is shown, whatever the attention: one that may be quoted if there is any,
/// with mentions of the most widths.
pub(super) fn example_document(corpus: &Corpus) -> usize {
    let suitability = |document| {
        (
            corpus.quotable(document).is_some(),
            examples(document).len(),
        )
    };
    let documents = corpus.split(Split::Dev).iter().enumerate().rev();
    let best = documents.max_by_key(|(_, document)| suitability(document));
    best.map_or(0, |(index, _)| index)
}

/// The first annotated mention of each width.
fn examples(document: &Document) -> Vec<Span> {
    let mentions = document.clusters().concat();
    let first = |width| mentions.iter().filter(|span| span.len() == width).min();
    EXAMPLE_WIDTHS
        .into_iter()
        .filter_map(first)
        .copied()
        .collect()
}
