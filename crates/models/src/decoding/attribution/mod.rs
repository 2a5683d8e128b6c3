//! Quotation attribution: who speaks each quotation, and to whom.
//!
//! The rules read a document's [`Dialogue`]. Once its entities are built, each quotation gets a few
//! of them as [`candidates`], with [`features`] after Muzny et al. (EACL 2017). A [`chain`] ranks
//! them for a whole conversation at once, and its answers are the [`feedback`] for "I" and "you".

mod candidates;
mod cast;
mod chain;
mod dialogue;
mod features;
mod feedback;
#[cfg(test)]
mod tests;
mod training;
mod weights;

use triad_clustering::Decoding;
use triad_data::{Document, Span};

pub(super) use self::dialogue::{Dialogue, Gap, Reference, Tag, Turn};
pub(super) use self::feedback::Placed;
use self::training::Example;
use self::weights::{SHIPPED, Weights};
use super::{Grouping, Prediction, Scores, rules};
use crate::Error;

/// The weights that give quotations their speakers. The default is the one that every model uses.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeakerRanker(Weights);

/// What a [`SpeakerRanker`] learns from one document, whose quotations are annotated and
/// whose entities are in the order of its [`clusters`](Document::clusters).
pub struct SpeakerExamples(Vec<Example>);

impl Default for SpeakerRanker {
    fn default() -> Self {
        Self(SHIPPED.clone())
    }
}

impl SpeakerRanker {
    /// The weights that fit the `examples` best.
    pub fn fitted<'a>(examples: impl IntoIterator<Item = &'a SpeakerExamples>) -> Self {
        let examples = Vec::from_iter(examples.into_iter().flat_map(|of_document| &of_document.0));
        Self(training::fit(&examples))
    }

    /// The text of `weights.json` in this module.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// What a [`Predictor`](crate::Predictor) would predict with these weights.
    pub fn predict(
        &self,
        document: &Document,
        scores: &Scores,
        decoding: Decoding,
    ) -> Result<Prediction, Error> {
        let grouping = self.attribute(scores.linked_grouping(document, decoding)?);
        Ok(scores.prediction_of(document, &grouping, decoding))
    }

    /// The speaker of each of a document's annotated quotations, as an index into its
    /// [`clusters`](Document::clusters).
    pub fn speakers_among_gold(&self, document: &Document) -> Vec<Option<usize>> {
        let (_, entity_of, grouping) = gold_grouping(document);
        let quotations = self.attribute(grouping).quotations.unwrap_or_default();
        (quotations.iter().map(|one| Some(entity_of[one.speaker?]))).collect()
    }

    /// A grouping without a dialogue, which the rules did not make, stays as it is.
    pub(super) fn attribute(&self, mut grouping: Grouping) -> Grouping {
        match grouping.dialogue.take() {
            Some(dialogue) => feedback::attribute(&self.0, &dialogue, grouping),
            None => grouping,
        }
    }
}

impl SpeakerExamples {
    /// With the annotated quotations and entities.
    pub fn of_gold(document: &Document) -> Self {
        let (spans, _, grouping) = gold_grouping(document);
        Self::new(document, &spans, &grouping)
    }

    /// With the quotations that are found, and the entities that a model's `scores` give.
    pub fn of_scores(
        document: &Document,
        scores: &Scores,
        decoding: Decoding,
    ) -> Result<Self, Error> {
        let grouping = scores.linked_grouping(document, decoding)?;
        Ok(Self::new(document, &scores.spans, &grouping))
    }

    fn new(document: &Document, spans: &[Span], grouping: &Grouping) -> Self {
        let examples = |dialogue| training::examples(document, dialogue, spans, &grouping.groups);
        Self(grouping.dialogue.as_ref().map(examples).unwrap_or_default())
    }
}

/// The annotated mentions in order, the entity of each, and their grouping. In that, each quoted
/// "I" and "you" stands alone, since its entity would give the answer away.
fn gold_grouping(document: &Document) -> (Vec<Span>, Vec<usize>, Grouping) {
    let (clusters, mut mentions) = (document.clusters(), Vec::new());
    for (entity, cluster) in clusters.iter().enumerate() {
        mentions.extend(cluster.iter().map(|&span| (span, entity)));
    }
    mentions.sort_unstable();
    let (spans, entity_of): (Vec<_>, Vec<_>) = mentions.into_iter().unzip();
    let quotations = document.quotations().unwrap_or_default().iter();
    let quotations = Vec::from_iter(quotations.map(|quotation| quotation.span));
    let dialogue = rules::given_dialogue(document, &spans, &quotations);
    let mut groups = vec![Vec::new(); clusters.len()];
    let mut hidden = (dialogue.references.iter().filter(|one| one.is_deictic())).peekable();
    for (at, &entity) in entity_of.iter().enumerate() {
        match hidden.next_if(|one| one.at == at) {
            Some(_) => groups.push(vec![at]),
            None => groups[entity].push(at),
        }
    }
    let grouping = Grouping {
        dialogue: Some(dialogue),
        ..groups.into()
    };
    (spans, entity_of, grouping)
}
