//! Must-link and cannot-link constraints on mentions.

use super::mentions::{Mention, Mentions};

/// Something of which an entity has only one value. Two mentions with different values of a feature
/// are never in one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Feature {
    /// Which speaker it is.
    Speaker,
    /// Whether it is this speaker.
    IsSpeaker(usize),
    /// Whether it is the narrator.
    IsNarrator,
    /// Whether it is a person or a thing.
    IsPerson,
    /// Which definition in a contract introduced it.
    Definition,
    /// Whether it is the father or the son.
    Generation,
    /// Which side it is, in this set of roles.
    Role(usize),
    /// Which word of a set modifies this noun.
    Modifier { noun: usize, set: usize },
    /// Which number or letter stands before this noun.
    Number { noun: usize },
    /// Which stands after it.
    Label { noun: usize },
    /// Which of these two mentions it has.
    Pair(usize, usize),
}

/// Mentions are given by their indices.
pub(super) struct Constraints {
    features: Vec<Vec<(Feature, usize)>>,
    must_links: Vec<(usize, usize)>,
}

impl Constraints {
    pub(super) fn new(mentions: usize) -> Self {
        Self {
            features: vec![Vec::new(); mentions],
            must_links: Vec::new(),
        }
    }

    pub(super) fn set(&mut self, mention: usize, feature: Feature, value: impl Into<usize>) {
        self.features[mention].push((feature, value.into()));
    }

    pub(super) fn cannot_link(&mut self, one: usize, other: usize) {
        self.set(one, Feature::Pair(one, other), one);
        self.set(other, Feature::Pair(one, other), other);
    }

    /// Places `mention` in the entity of `anchor`, unless a cannot-link constraint forbids it.
    pub(super) fn must_link(&mut self, mention: usize, anchor: usize) {
        if mention != anchor {
            self.must_links.push((mention, anchor));
        }
    }

    /// The same, but that nothing is known of the pronouns except which are the narrator.
    pub(super) fn without_pronoun_features(&self, mentions: &Mentions<'_>) -> Self {
        let is_sure = |&(feature, _): &(Feature, usize)| feature == Feature::IsNarrator;
        let kept =
            |(features, mention): (&Vec<(Feature, usize)>, &Mention<'_>)| match mention.pronoun {
                Some(_) => Vec::from_iter(features.iter().copied().filter(is_sure)),
                None => features.clone(),
            };
        Self {
            features: self
                .features
                .iter()
                .zip(mentions.iter())
                .map(kept)
                .collect(),
            must_links: self.must_links.clone(),
        }
    }

    pub(super) fn features(&self, mention: usize) -> &[(Feature, usize)] {
        &self.features[mention]
    }

    /// Each mention with its anchor.
    pub(super) fn must_links(&self) -> &[(usize, usize)] {
        &self.must_links
    }
}
