//! What a run's record keeps for the figures, and which documents they show. It holds no text.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use triad_clustering::Affinities;
use triad_data::{Corpus, Document, Entity, Span, Split};

use super::predictions::inclusive;

/// The system whose scores are kept for the dendrograms.
pub(crate) const DENDROGRAM_SYSTEM: &str = "triad-40";
/// The span ranker that is inspected.
pub(crate) const SPAN_RANKING: &str = "span-ranking";
/// The systems whose dev score is kept for every cut.
pub(crate) const TUNED: [&str; 2] = ["dyad-40-tuned", "triad-40-tuned"];

/// Recall is measured at so many hundredths of a span for each word.
pub(crate) const HUNDREDTHS: [usize; 10] = [5, 10, 15, 20, 25, 30, 35, 40, 45, 50];
/// The widths of the mentions that are shown as examples.
const EXAMPLE_WIDTHS: [usize; 7] = [2, 3, 4, 5, 6, 8, 10];
const IDEAL_DRAWN_MENTIONS: usize = 45;
const MAX_DRAWN_MENTIONS: usize = 64;

/// The first mentions of the drawn document and their scores. It holds no text.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Drawn {
    pub(crate) mentions: Vec<[usize; 2]>,
    pub(crate) affinities: Affinities,
}

impl Drawn {
    pub(crate) fn new(mentions: &[Span], scores: &Affinities) -> Result<Self> {
        let mentions = &mentions[..mentions.len().min(MAX_DRAWN_MENTIONS)];
        let mut affinities = Affinities::new(mentions.len(), scores.window());
        for (earlier, later, score) in scores.pairs().take_while(|pair| pair.1 < mentions.len()) {
            affinities.set(earlier, later, score)?;
        }
        Ok(Self {
            mentions: mentions.iter().map(inclusive).collect(),
            affinities,
        })
    }
}

/// The test document that is drawn, whatever the scores: one that may be quoted if there is any,
/// whose mentions all fit and fill the page.
pub(crate) fn dendrogram_document(corpus: &Corpus) -> usize {
    let unsuitability = |document: &Document| {
        let mentions: usize = document.clusters().iter().map(Vec::len).sum();
        (
            corpus.quotable(document).is_none(),
            mentions > MAX_DRAWN_MENTIONS,
            mentions.abs_diff(IDEAL_DRAWN_MENTIONS),
        )
    };
    let documents = corpus.split(Split::Test).iter().enumerate();
    documents
        .min_by_key(|(_, document)| unsuitability(document))
        .map_or(0, |(index, _)| index)
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// For each limit on width, the annotated mentions that are kept at each of the `HUNDREDTHS`.
    pub(crate) kept: BTreeMap<usize, Vec<usize>>,
    /// By the width of the annotated mentions whose syntactic head is known.
    pub(crate) heads: BTreeMap<usize, Heads>,
    /// Mentions of the [`example_document`], each with the attention that its words get.
    pub(crate) examples: Vec<([usize; 2], Vec<f32>)>,
}

/// How many mentions there are, and in how many the syntactic head is a certain word.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Heads {
    pub(crate) mentions: usize,
    pub(crate) most_attended: usize,
    pub(crate) last: usize,
}

/// How many of some distinct spans are annotated mentions.
pub(crate) fn annotated_among(document: &Document, spans: &[Span]) -> usize {
    let annotated: HashSet<Span> = document.clusters().into_iter().flatten().collect();
    spans.iter().filter(|span| annotated.contains(span)).count()
}

pub(crate) fn syntactic_heads(document: &Document) -> BTreeMap<Span, usize> {
    let mentions = document.entities().iter().flat_map(Entity::mentions);
    let heads = mentions.filter_map(|mention| mention.span().zip(mention.head()));
    heads
        .filter(|(span, head)| span.range().contains(head))
        .collect()
}

/// The dev document that is shown, whatever the attention: one that may be quoted if there is any,
/// with mentions of the most widths.
pub(crate) fn example_document(corpus: &Corpus) -> usize {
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
pub(crate) fn examples(document: &Document) -> Vec<Span> {
    let mentions = document.clusters().concat();
    let first = |width| mentions.iter().filter(|span| span.len() == width).min();
    EXAMPLE_WIDTHS
        .into_iter()
        .filter_map(first)
        .copied()
        .collect()
}
