//! The features that tell whether a mention corefers with its entity's name.
//!
//! Stored weights depend on what each name means here. To change a feature, add another.

use std::collections::HashMap;

use triad_data::english::Pronoun;

use super::chains::{Antecedent, Chain};
use super::phrases::Analysis;

/// Log odds count up to this size. Links further below a span's best are not kept.
pub(super) const MAX_LOG_ODDS: f32 = 7.0;

/// All that is known of one linked mention.
pub(super) struct Evidence<'a> {
    pub(super) mention: &'a Analysis<'a>,
    pub(super) name: &'a Analysis<'a>,
    pub(super) chain: Chain,
    /// Over the entity's mentions.
    pub(super) mean_link: f32,
    pub(super) antecedents: &'a [Antecedent],
    /// The probability of the likeliest other entity.
    pub(super) rival: f32,
    /// The log odds of its own link to the name, against its best to another entity's noun.
    pub(super) direct_lead: f32,
    pub(super) mention_probability: f32,
    /// How often the entity has each pronoun.
    pub(super) pronouns: &'a HashMap<Pronoun, usize>,
    /// To the name, or to its last repetition.
    pub(super) words_from_name: usize,
    pub(super) is_inside_name: bool,
    pub(super) entity_mentions: usize,
    pub(super) document_words: usize,
}

type Feature = (&'static str, fn(&Evidence<'_>) -> f32);

/// Each has its name in a model's file. Counts are capped at about the largest on dev, so that a
/// book is not scored by extrapolation.
pub(super) const FEATURES: [Feature; 27] = [
    ("bias", |_| 1.0),
    ("chain", |of| logit(of.chain.to_name)),
    ("link", |of| logit(of.chain.link)),
    ("weakest_link", |of| logit(of.chain.weakest_link)),
    ("mean_link", |of| logit(of.mean_link)),
    ("rival", |of| logit(of.rival)),
    ("direct_lead", |of| bounded(of.direct_lead)),
    ("no_antecedent", |of| logit(of.no_antecedent())),
    ("best_margin", |of| of.best_margin()),
    ("mention", |of| logit(of.mention_probability)),
    ("distance", |of| log_count(of.words_from_name, 500)),
    ("entity_size", |of| log_count(of.entity_mentions, 50)),
    ("document_length", |of| {
        log_count(of.document_words.max(150), 1000) - 5.0
    }),
    ("name_length", |of| log_count(of.name.span.len(), 20)),
    ("repeats_name", |of| of.mention.repeats(of.name).into()),
    ("inside_name", |of| of.is_inside_name.into()),
    ("before_name", |of| (of.mention.span < of.name.span).into()),
    ("number_clash", |of| of.has_other_number().into()),
    ("other_pronouns", |of| of.other_pronouns()),
    ("he_or_she", |of| of.is(&[Pronoun::He, Pronoun::She])),
    ("it", |of| of.is(&[Pronoun::It])),
    ("they", |of| of.is(&[Pronoun::They])),
    ("i_or_you", |of| {
        of.is(&[Pronoun::I, Pronoun::We, Pronoun::You])
    }),
    ("demonstrative", |of| {
        of.is(&[Pronoun::This, Pronoun::These])
    }),
    ("proper_name", |of| of.mention.is_proper_name.into()),
    ("to_proper_name", |of| of.name.is_proper_name.into()),
    ("to_pronoun", |of| of.name.pronoun.is_some().into()),
];

pub(super) type Features = [f32; FEATURES.len()];

impl Evidence<'_> {
    pub(super) fn features(&self) -> Features {
        FEATURES.map(|(_, feature)| feature(self))
    }

    fn is(&self, pronouns: &[Pronoun]) -> f32 {
        (self
            .mention
            .pronoun
            .is_some_and(|own| pronouns.contains(&own)))
        .into()
    }

    fn no_antecedent(&self) -> f32 {
        1.0 - self
            .antecedents
            .iter()
            .map(|one| one.probability)
            .sum::<f32>()
    }

    fn best_margin(&self) -> f32 {
        let best = self.antecedents.first().map_or(0.0, |best| best.margin);
        best.clamp(0.0, 2.0 * MAX_LOG_ODDS)
    }

    fn has_other_number(&self) -> bool {
        let numbers = self.mention.is_plural.zip(self.name.is_plural);
        numbers.is_some_and(|(own, names)| own != names)
    }

    /// The share of the entity's pronouns that disagree with this one.
    fn other_pronouns(&self) -> f32 {
        let all: usize = self.pronouns.values().sum();
        (self.mention.pronoun).map_or(0.0, |own| 1.0 - self.pronouns[&own] as f32 / all as f32)
    }
}

fn bounded(log_odds: f32) -> f32 {
    log_odds.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS)
}

/// A sum of probabilities may stray just outside 0 to 1.
fn logit(probability: f32) -> f32 {
    let probability = probability.clamp(0.0, 1.0);
    bounded((probability / (1.0 - probability)).ln())
}

fn log_count(count: usize, cap: usize) -> f32 {
    (count.min(cap) as f32).ln_1p()
}
