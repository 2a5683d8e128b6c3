//! Scoring with a choice of matching, singletons and rules.

use std::collections::{HashMap, HashSet};

use crate::comparison::Comparison;
use crate::mistakes::{self, Mistake};
use crate::numbered::{Numbered, Place};
use crate::{Counts, Extent, Matching, Metric, Score, conll, corefud};

/// Whether entities of one mention are scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Singletons {
    /// They count like any other entity.
    #[default]
    Keep,
    /// They are removed from both sides before mentions are matched.
    Drop,
}

/// Whose answers to give where the two official scorers differ: on a mention that is written more
/// than once, and on BLANC when the key has only one kind of pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// The CoNLL reference scorer's, as in [`score`](crate::score).
    #[default]
    Conll,
    /// The CorefUD scorer's.
    Corefud,
}

impl Rules {
    /// A metric's recall, precision and F1, in percent.
    pub fn score(self, counts: &Counts, metric: Metric) -> Score {
        match (self, metric) {
            (Self::Corefud, Metric::Blanc) => corefud::blanc(counts),
            _ => counts.score(metric),
        }
    }
}

/// Scores mentions by their positions, and explains the score.
///
/// ```
/// use triad_scoring::{Extent, Matching, Scorer};
///
/// // "The old kayak sank, but it was insured." The response has only "kayak".
/// let headed = |run, head| Extent::from(run).with_head(Some(head));
/// let key = [vec![headed(0..3, 2), headed(6..7, 6)]];
/// let response = [vec![Extent::from(2..3), Extent::from(6..7)]];
///
/// let exact = Scorer::default().compare(&key, &response);
/// assert_eq!((exact.counts().muc.score().f1, exact.mistakes().len()), (0.0, 1));
/// let partial = Scorer::default().matching(Matching::Partial).compare(&key, &response);
/// assert_eq!(partial.counts().conll(), 100.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Scorer {
    matching: Matching,
    singletons: Singletons,
    rules: Rules,
}

impl Scorer {
    /// Sets when two mentions match. One without the head that this needs matches only its equal.
    pub fn matching(self, matching: Matching) -> Self {
        Self { matching, ..self }
    }

    /// Sets whether singletons are scored.
    pub fn singletons(self, singletons: Singletons) -> Self {
        Self { singletons, ..self }
    }

    /// Sets whose conventions to follow.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Matches the mentions of one document's response with those of its key.
    pub fn compare<'a>(&self, key: &'a [Vec<Extent>], response: &'a [Vec<Extent>]) -> Matched<'a> {
        let (key, response) = (self.number(key), self.number(response));
        Matched {
            partners: self.matching.partners(&key.mentions, &response.mentions),
            key,
            response,
            rules: self.rules,
        }
    }

    fn number<'a>(&self, entities: &'a [Vec<Extent>]) -> Numbered<'a> {
        let mut side = Numbered::default();
        let mut numbers = HashMap::new();
        let identity = |mention| self.matching.identity(mention);
        for (entity, mentions) in entities.iter().enumerate() {
            let is_singleton =
                (mentions.iter()).all(|mention| identity(mention) == identity(&mentions[0]));
            if is_singleton && self.singletons == Singletons::Drop {
                continue;
            }
            let mut members = Vec::with_capacity(mentions.len());
            for (mention, extent) in mentions.iter().enumerate() {
                members.push(*numbers.entry(identity(extent)).or_insert_with(|| {
                    side.mentions.push(extent);
                    side.places.push(Place { entity, mention });
                    side.places.len() - 1
                }));
            }
            if self.rules == Rules::Corefud {
                let mut seen = HashSet::new();
                members.retain(|&number| seen.insert(number));
            }
            side.entities.push(members);
        }
        side
    }
}

/// A key and a response whose mentions have been matched.
#[derive(Debug)]
pub struct Matched<'a> {
    key: Numbered<'a>,
    response: Numbered<'a>,
    /// For each response mention, the number of its key mention.
    partners: Vec<Option<usize>>,
    rules: Rules,
}

impl Matched<'_> {
    /// The counts of every metric. [`Rules::score`] divides them.
    pub fn counts(&self) -> Counts {
        let in_key =
            |&number: &usize| self.partners[number].unwrap_or(self.key.mentions.len() + number);
        let entities = self.response.entities.iter();
        let response: Vec<Vec<usize>> = entities
            .map(|entity| entity.iter().map(in_key).collect())
            .collect();
        match self.rules {
            Rules::Conll => conll::counts(&Comparison::new(&self.key.entities, &response)),
            Rules::Corefud => corefud::counts(&self.key.entities, &response),
        }
    }

    /// Each key mention that the response has, and the response mention that stands for it.
    pub fn pairs(&self) -> impl Iterator<Item = (Place, Place)> {
        let partners = self.partners.iter().zip(&self.response.places);
        partners.filter_map(|(&partner, &place)| Some((self.key.places[partner?], place)))
    }

    /// What the response got wrong, in the order of the text.
    pub fn mistakes(&self) -> Vec<Mistake> {
        mistakes::find(&self.key, &self.response, &self.partners)
    }
}
