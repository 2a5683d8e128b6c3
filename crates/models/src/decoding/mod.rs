//! From the scores of a document's links to its entities. Training, the papers' tables and
//! inference all decode here.

mod attribution;
mod calibration;
mod confidence;
mod rules;
mod sparse;
mod types;

use std::collections::{HashMap, HashSet};

use triad_clustering::{Affinities, Decoder, Decoding, Scale};
use triad_data::{Document, EntityType, Quotation, Span};

use self::attribution::{Dialogue, Placed};
pub use self::attribution::{SpeakerExamples, SpeakerRanker};
pub use self::calibration::{Calibration, GoldEntities};
pub(crate) use self::sparse::Link;
use self::sparse::SparseLinks;
pub(crate) use self::types::{TypeProbabilities, vote};
use crate::Error;

/// A document's candidate mentions, and the scores of the links between them.
#[derive(Clone, Debug)]
pub struct Scores {
    spans: Vec<Span>,
    /// Each span's probability of being a mention.
    mention_probabilities: Vec<f32>,
    /// For each span, if the model has a type head.
    types: Option<Vec<TypeProbabilities>>,
    links: Links,
    calibration: Option<Calibration>,
}

#[derive(Clone, Debug)]
enum Links {
    /// Every pair within a window, which any decoding can use.
    Dense(Affinities, Scale),
    /// Each span's best few antecedents, so that memory stays small over a book.
    Sparse(SparseLinks),
}

/// A mention that a model has placed in an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScoredSpan {
    /// Its words.
    pub span: Span,
    /// The probability that it corefers with its entity's [name](Document::name), which itself has
    /// 1. A mention that stands alone has its probability of being a mention.
    ///
    /// A model without a [`Calibration`] gives the probability of the link to the entity's earlier
    /// mentions, and to the first mention the score of the second.
    pub score: f32,
}

/// All that a model finds in a document.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// In the order of their first mentions, with the singletons.
    pub entities: Vec<Vec<ScoredSpan>>,
    /// One for each entity, if the model has a type head.
    pub types: Option<Vec<EntityType>>,
    /// Each before those inside it. They are looked for only with the English rules.
    pub quotations: Option<Vec<Quotation>>,
}

/// A partition of the spans, by their indices.
#[derive(Default)]
struct Grouping {
    /// Each ascends, and they are in the order of their first spans.
    groups: Vec<Vec<usize>>,
    /// The spans that a rule placed without a link, such as those that repeat an earlier name.
    repeats: Vec<usize>,
    /// What the rules have read, until the speaker ranker takes it.
    dialogue: Option<Dialogue>,
    /// From the speaker ranker. Here a speaker is the index of one of its spans.
    quotations: Option<Vec<Quotation>>,
    placed: Vec<Placed>,
}

impl Scores {
    /// `mention_scores` are log odds, or `None` if the mentions were given.
    pub(crate) fn dense(
        spans: Vec<Span>,
        mention_scores: Option<&[f32]>,
        affinities: Affinities,
        scale: Scale,
    ) -> Self {
        Self::new(spans, mention_scores, Links::Dense(affinities, scale))
    }

    /// `mention_scores` are as for [`dense`](Self::dense). With `rules`, which are a document and
    /// the number of each word's speaker, the English rules take part in decoding.
    pub(crate) fn sparse(
        spans: Vec<Span>,
        mention_scores: Option<&[f32]>,
        links: Vec<Link>,
        rules: Option<(&Document, &[usize])>,
    ) -> Self {
        let links = SparseLinks::new(&spans, links, rules);
        Self::new(spans, mention_scores, Links::Sparse(links))
    }

    fn new(spans: Vec<Span>, mention_scores: Option<&[f32]>, links: Links) -> Self {
        let sigmoid = |log_odds: &f32| 1.0 / (1.0 + (-log_odds).exp());
        let mention_probabilities = match mention_scores {
            Some(scores) => scores.iter().map(sigmoid).collect(),
            None => vec![1.0; spans.len()],
        };
        Self {
            spans,
            mention_probabilities,
            links,
            types: None,
            calibration: None,
        }
    }

    pub(crate) fn with_types(self, types: Option<Vec<TypeProbabilities>>) -> Self {
        Self { types, ..self }
    }

    pub(crate) fn calibrated(self, calibration: Option<Calibration>) -> Self {
        Self {
            calibration,
            ..self
        }
    }

    /// The candidate mentions, in text order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The score of every pair, by indices into [`spans`](Self::spans). It is `None` from a
    /// [`Predictor`](crate::Predictor)'s span ranker, which keeps only the best links.
    pub fn affinities(&self) -> Option<&Affinities> {
        match &self.links {
            Links::Dense(affinities, _) => Some(affinities),
            Links::Sparse(_) => None,
        }
    }

    /// The entities of the scored `document` under each of the `decodings` in turn, in the order
    /// of their first mentions. A span that is linked to nothing is an entity if it is more likely
    /// a mention than not.
    pub fn decode(
        &self,
        document: &Document,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Vec<Vec<ScoredSpan>>, Error>> {
        self.scored_entities(Some(document), decodings)
    }

    pub(crate) fn prediction(
        &self,
        document: &Document,
        decoding: Decoding,
    ) -> Result<Prediction, Error> {
        SpeakerRanker::default().predict(document, self, decoding)
    }

    fn prediction_of(
        &self,
        document: &Document,
        grouping: &Grouping,
        decoding: Decoding,
    ) -> Prediction {
        let groups = self.kept_groups(grouping, true);
        let types = self.types.as_ref().map(|of_spans| {
            let vote = |group: &&Vec<usize>| vote(group.iter().map(|&at| &of_spans[at]));
            groups.iter().map(vote).collect()
        });
        let quotations = grouping.quotations.as_ref().map(|quotations| {
            let mut entity_of = HashMap::new();
            for (entity, group) in groups.iter().enumerate() {
                entity_of.extend(group.iter().map(|&at| (at, entity)));
            }
            let by_entity =
                |one: &Quotation| Quotation::new(one.span, one.speaker.map(|at| entity_of[&at]));
            quotations.iter().map(by_entity).collect()
        });
        Prediction {
            entities: self.with_confidence(Some(document), grouping, decoding),
            types,
            quotations,
        }
    }

    /// Like [`decode`](Self::decode), as a scorer's response: spans only, and singletons only if
    /// they are asked for.
    pub fn clusters(
        &self,
        document: &Document,
        decodings: &[Decoding],
        keep_singletons: bool,
    ) -> impl Iterator<Item = Result<Vec<Vec<Span>>, Error>> {
        let spans = |group: &Vec<usize>| group.iter().map(|&at| self.spans[at]).collect();
        self.groupings(Some(document), decodings)
            .map(move |grouping| {
                let grouping = grouping?;
                let kept = self.kept_groups(&grouping, keep_singletons);
                Ok(kept.into_iter().map(spans).collect())
            })
    }

    pub(crate) fn scored_entities(
        &self,
        document: Option<&Document>,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Vec<Vec<ScoredSpan>>, Error>> {
        let groupings = self.groupings(document, decodings).zip(decodings);
        groupings.map(move |(grouping, &decoding)| {
            Ok(self.with_confidence(document, &grouping?, decoding))
        })
    }

    fn groupings(
        &self,
        document: Option<&Document>,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Grouping, Error>> {
        let ranker = SpeakerRanker::default();
        (self.linked_groupings(document, decodings))
            .map(move |grouping| Ok(ranker.attribute(grouping?)))
    }

    fn linked_grouping(&self, document: &Document, decoding: Decoding) -> Result<Grouping, Error> {
        let grouping = self.linked_groupings(Some(document), &[decoding]).next();
        grouping.expect("one decoding gives one grouping")
    }

    /// Before the speaker ranker has its say.
    fn linked_groupings(
        &self,
        document: Option<&Document>,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Grouping, Error>> {
        // One decoder serves all the decodings, since it reuses a dendrogram for every cut.
        let mut decoder = None;
        decodings.iter().map(move |&decoding| match &self.links {
            Links::Dense(affinities, scale) => {
                let decoder = decoder.get_or_insert_with(|| Decoder::new(affinities, *scale));
                Ok(Grouping::from(decoder.groups(decoding)?))
            }
            Links::Sparse(links) => {
                let threshold = best_antecedent_threshold(decoding)?;
                let probabilities = &self.mention_probabilities;
                Ok(links.group(
                    document,
                    &self.spans,
                    probabilities,
                    self.types.as_deref(),
                    threshold,
                ))
            }
        })
    }

    /// A singleton is one if it is more likely a mention than not, or if it speaks.
    fn kept_groups<'a>(
        &self,
        grouping: &'a Grouping,
        keep_singletons: bool,
    ) -> Vec<&'a Vec<usize>> {
        let quotations = grouping.quotations.iter().flatten();
        let speakers = HashSet::<_>::from_iter(quotations.filter_map(|one| one.speaker));
        let is_likely = |at: usize| self.mention_probabilities[at] > 0.5 || speakers.contains(&at);
        let is_entity =
            |group: &&Vec<usize>| group.len() > 1 || keep_singletons && is_likely(group[0]);
        grouping.groups.iter().filter(is_entity).collect()
    }
}

/// Sparse links allow no other decoding.
pub(crate) fn best_antecedent_threshold(decoding: Decoding) -> Result<f32, Error> {
    match decoding {
        Decoding::BestAntecedent { threshold } => Ok(threshold),
        _ => Err(Error::Config {
            key: "decoding.method",
            rule: "`best-antecedent` for a span ranker".into(),
        }),
    }
}

impl From<Vec<Vec<usize>>> for Grouping {
    fn from(groups: Vec<Vec<usize>>) -> Self {
        Self {
            groups,
            ..Self::default()
        }
    }
}

impl Grouping {
    /// With each mention that the speaker ranker moved standing alone, since no link vouches for it.
    fn without_moves(&self) -> Self {
        let moves = || self.placed.iter().filter(|one| one.has_moved);
        let moved = HashSet::<_>::from_iter(moves().map(|one| one.at));
        let mut groups = self.groups.clone();
        (groups.iter_mut()).for_each(|group| group.retain(|at| !moved.contains(at)));
        groups.extend(moves().map(|one| vec![one.at]));
        Self {
            repeats: self.repeats.clone(),
            ..groups.into()
        }
    }
}
