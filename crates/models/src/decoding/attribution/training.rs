//! Fitting the weights to annotated speakers.

use std::collections::BTreeMap;

use triad_data::english::Pronoun;
use triad_data::{Document, Span};

use super::candidates::steps;
use super::cast::Cast;
use super::chain::{Candidate, Party, Step, TRANSITIONS, marginals};
use super::dialogue::Dialogue;
use super::weights::Weights;
use crate::decoding::GoldEntities;

/// How many quotations on either side may show who is addressed.
const NEIGHBOURS: usize = 3;
const EPOCHS: usize = 40;
const BATCH_SIZE: usize = 16;
const LEARNING_RATE: f64 = 0.4;
/// The precision of the Gaussian prior.
const PRIOR_PRECISION: f64 = 1.0;

/// A conversation, with the candidates that the annotation allows for each step's roles.
pub(super) struct Example {
    steps: Vec<Step>,
    allowed: Vec<[Vec<bool>; 2]>,
}

/// The annotated speaker of the quotation that a span mostly is, if there is one.
fn gold_speaker(document: &Document, span: Span) -> Option<usize> {
    let shared =
        |other: Span| (other.end().min(span.end())).saturating_sub(other.start().max(span.start()));
    let mut quotations = document.quotations()?.iter();
    quotations
        .find(|gold| 2 * shared(gold.span) > gold.span.len().max(span.len()))?
        .speaker
}

/// The `groups` partition the `spans`. An addressee is not annotated, but a "you" or a vocative is.
pub(super) fn examples(
    document: &Document,
    dialogue: &Dialogue,
    spans: &[Span],
    groups: &[Vec<usize>],
) -> Vec<Example> {
    let (gold, cast) = (GoldEntities::new(document), Cast::new(dialogue, groups));
    let mut votes = vec![BTreeMap::new(); groups.len()];
    for one in dialogue.references.iter().filter(|one| !one.is_deictic()) {
        if let Some(entity) = gold.entity(one.span) {
            *votes[cast.entity_of[one.at]].entry(entity).or_insert(0) += 1;
        }
    }
    let is = |candidate: &Candidate, wanted: usize| {
        let Party::Entity(entity) = candidate.party else {
            return false;
        };
        let commonest = votes[entity].iter().max_by_key(|(_, count)| **count);
        commonest.is_some_and(|(&entity, _)| entity == wanted)
            || candidate.mention.and_then(|at| gold.entity(spans[at])) == Some(wanted)
    };
    let speaker = |turn: usize| gold_speaker(document, dialogue.turns[turn].span);
    let you = |turn: usize| {
        let yous = (dialogue.quoted(turn))
            .filter(|one| one.pronoun == Some(Pronoun::You) || one.is_vocative);
        yous.filter_map(|one| gold.entity(one.span)).next()
    };
    let allowed = |turns: &[usize], place: usize, step: &Step| {
        let among = |wanted: &[usize]| {
            let is_wanted = |one: &Candidate| wanted.iter().any(|&wanted| is(one, wanted));
            Some(Vec::from_iter(step.candidates.iter().map(is_wanted)))
                .filter(|all| all.contains(&true))
        };
        let own = speaker(turns[place]);
        let is_unknown = |one: &Candidate| own.is_none() || one.mention.is_none();
        let speakers = among(own.as_slice());
        // Without either, it is whoever else spoke last, or speaks next.
        let other = |&turn: &usize| speaker(turn).filter(|&other| Some(other) != own);
        let neighbours = [
            turns[..place].iter().rev().take(NEIGHBOURS).find_map(other),
            turns[place + 1..].iter().take(NEIGHBOURS).find_map(other),
        ];
        let you = you(turns[place]).filter(|&you| Some(you) != own);
        let addressees = among(you.as_slice())
            .or_else(|| among(&Vec::from_iter(neighbours.into_iter().flatten())));
        [
            speakers.unwrap_or_else(|| step.candidates.iter().map(is_unknown).collect()),
            addressees.unwrap_or_else(|| vec![true; step.candidates.len()]),
        ]
    };
    // One entity may hold both of two characters, and cannot address itself.
    let feasible = |[speakers, mut addressees]: [Vec<bool>; 2]| {
        if speakers == addressees && speakers.iter().filter(|&&one| one).count() == 1 {
            addressees.fill(true);
        }
        [speakers, addressees]
    };
    let example = |turns: Vec<usize>| {
        let steps = steps(dialogue, &cast, &turns);
        let allowed = (steps.iter().enumerate())
            .map(|(place, step)| feasible(allowed(&turns, place, step)))
            .collect();
        Example { steps, allowed }
    };
    dialogue.conversations().into_iter().map(example).collect()
}

impl Example {
    /// Of the log probability of the allowed pairs: their expected features, less those of all.
    fn add_gradient(&self, weights: &Weights, gradient: &mut Weights) {
        let wanted = marginals(weights, &self.steps, |at, role, one| {
            self.allowed[at][role][one]
        });
        let found = marginals(weights, &self.steps, |_, _, _| true);
        for ((step, wanted), found) in self.steps.iter().zip(wanted).zip(found) {
            for role in 0..2 {
                for (at, candidate) in step.candidates.iter().enumerate() {
                    let error = wanted.roles[role][at] - found.roles[role][at];
                    gradient.add_candidate(role, &candidate.features, error);
                }
            }
            for kind in 0..TRANSITIONS.len() {
                let error = wanted.transitions[kind] - found.transitions[kind];
                gradient.add_transition(kind, &step.change, error);
            }
        }
    }
}

/// The maximum a posteriori weights, by Adagrad, rounded as they are stored. They are the mean over
/// the later half of the steps, since the last batch alone would move a score by points.
pub(super) fn fit(examples: &[&Example]) -> Weights {
    let [mut weights, mut squares, mut mean] = [Weights::ZERO; 3];
    // Every batch has examples from all over the corpus.
    let batches = examples.len().div_ceil(BATCH_SIZE);
    let averaged = EPOCHS / 2 * batches;
    for step in 0..2 * averaged {
        let mut gradient = Weights::ZERO;
        for example in examples.iter().skip(step % batches).step_by(batches) {
            example.add_gradient(&weights, &mut gradient);
        }
        for ((weight, square), slope) in weights.0.iter_mut().zip(&mut squares.0).zip(gradient.0) {
            let slope = slope - PRIOR_PRECISION * *weight / batches as f64;
            *square += slope * slope;
            *weight += LEARNING_RATE * slope / (*square + 1.0).sqrt();
        }
        if step >= averaged {
            (mean.0.iter_mut().zip(weights.0))
                .for_each(|(mean, one)| *mean += one / averaged as f64);
        }
    }
    Weights(mean.0.map(|weight| (weight * 1000.0).round() / 1000.0))
}
