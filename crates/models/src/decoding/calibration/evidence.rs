//! Gathers all that is known of each linked mention, for its [features](super::features).

use std::collections::HashMap;

use triad_data::Document;

use super::chains::{Antecedent, chains, distributions};
use super::features::{Evidence, Features, MAX_LOG_ODDS};
use super::phrases::{Analysis, Words, name_among};
use crate::decoding::{Grouping, Links, Scores};

/// A mention other than its entity's name. `at` and `name` are indices of spans.
pub(super) struct Linked {
    pub(super) at: usize,
    pub(super) name: usize,
    pub(super) features: Features,
}

struct Decoded<'a> {
    document: &'a Document,
    scores: &'a Scores,
    words: &'a Words<'a>,
    mentions: Vec<Analysis<'a>>,
    antecedents: Vec<Vec<Antecedent>>,
    group_of: Vec<usize>,
}

/// Only a [`Predictor`](crate::Predictor)'s span ranker has any.
pub(super) fn linked_mentions(
    scores: &Scores,
    document: &Document,
    grouping: &Grouping,
    threshold: f32,
) -> Vec<Linked> {
    let Links::Sparse(links) = &scores.links else {
        return Vec::new();
    };
    let margins =
        (links.pairs()).map(|(earlier, later, score)| (earlier, later, score - threshold));
    let mut group_of = vec![0; scores.spans.len()];
    for (number, group) in grouping.groups.iter().enumerate() {
        group.iter().for_each(|&at| group_of[at] = number);
    }
    let words = &Words::new(document);
    let decoded = Decoded {
        document,
        scores,
        words,
        mentions: scores
            .spans
            .iter()
            .map(|&span| words.analyse(span))
            .collect(),
        antecedents: distributions(scores.spans.len(), margins),
        group_of,
    };
    let entities = grouping.groups.iter().filter(|group| group.len() > 1);
    entities.flat_map(|group| decoded.entity(group)).collect()
}

impl Decoded<'_> {
    fn entity(&self, group: &[usize]) -> Vec<Linked> {
        let spans = Vec::from_iter(group.iter().map(|&at| self.scores.spans[at]));
        let (name_place, core) = name_among(self.document, &spans);
        let (name, name_at) = (&self.words.analyse(core), group[name_place]);
        let is_name =
            |place: usize| name.is_proper_name && self.mentions[group[place]].repeats(name);
        let chains = chains(group, &self.antecedents, name_place, is_name);
        let mean_link = chains.iter().map(|chain| chain.link).sum::<f32>() / group.len() as f32;
        let mut pronouns = HashMap::new();
        for pronoun in group.iter().filter_map(|&at| self.mentions[at].pronoun) {
            *pronouns.entry(pronoun).or_insert(0) += 1;
        }
        let (mut linked, mut last_named) = (Vec::new(), core);
        for (&at, chain) in group.iter().zip(chains).filter(|(at, _)| **at != name_at) {
            let mention = &self.mentions[at];
            let evidence = Evidence {
                mention,
                name,
                chain,
                mean_link,
                antecedents: &self.antecedents[at],
                rival: self.rival(at),
                direct_lead: self.direct_lead(at, name_at, name),
                mention_probability: self.scores.mention_probabilities[at],
                pronouns: &pronouns,
                words_from_name: mention.span.start().abs_diff(last_named.start()),
                is_inside_name: spans[name_place].contains(mention.span),
                entity_mentions: group.len(),
                document_words: self.document.words().len(),
            };
            linked.push(Linked {
                at,
                name: name_at,
                features: evidence.features(),
            });
            if mention.repeats(name) {
                last_named = mention.span;
            }
        }
        linked
    }

    /// The probability of the likeliest entity other than a mention's own.
    fn rival(&self, at: usize) -> f32 {
        let mut by_group = HashMap::new();
        for one in &self.antecedents[at] {
            *by_group.entry(self.group_of[one.at]).or_insert(0.0) += one.probability;
        }
        by_group.remove(&self.group_of[at]);
        by_group.into_values().fold(0.0, f32::max)
    }

    /// By how much a mention's own link to the name beats its best to a noun of another entity.
    fn direct_lead(&self, at: usize, name_at: usize, name: &Analysis<'_>) -> f32 {
        let choices = &self.antecedents[at];
        let pruned = choices.first().map_or(0.0, |best| best.margin.max(0.0)) - MAX_LOG_ODDS;
        let best = |is_wanted: &dyn Fn(usize) -> bool| {
            let found = choices.iter().find(|one| is_wanted(one.at));
            found.map_or(pruned, |one| one.margin)
        };
        let is_own = |other: usize| self.group_of[other] == self.group_of[at];
        let is_name =
            |other| other == name_at || is_own(other) && self.mentions[other].repeats(name);
        // A span with the name's words and other ends is no rival.
        let is_rival = |other: usize| {
            let Analysis { span, pronoun, .. } = self.mentions[other];
            let overlaps = span.contains(name.span) || self.scores.spans[name_at].contains(span);
            !is_own(other) && pronoun.is_none() && !overlaps
        };
        best(&is_name) - best(&is_rival)
    }
}
