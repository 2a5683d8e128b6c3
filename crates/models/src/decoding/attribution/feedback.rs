//! Gives each quotation its speaker, and moves its "I" and "you" to those whom they mean.

use triad_data::Quotation;
use triad_data::english::Pronoun;

use super::candidates::steps;
use super::cast::Cast;
use super::chain::{Step, marginals};
use super::dialogue::Dialogue;
use super::weights::Weights;
use crate::decoding::Grouping;

/// A quotation whose likeliest speaker is less probable than this has none.
const SPEAKER_THRESHOLD: f32 = 0.3;
/// The least probability at which "you" goes to the addressee.
const ADDRESSEE_THRESHOLD: f32 = 0.5;
/// The least at which "I" goes to someone whom no tag in the document shows speaking.
const UNTAGGED_THRESHOLD: f32 = 0.9;

/// A quoted "I" or "you" that the ranker has placed. Mentions are given by their spans' indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub(crate) at: usize,
    /// The mention near the quotation by which its referent is known.
    pub(crate) anchor: usize,
    /// That the two corefer.
    pub(crate) probability: f32,
    /// Whether the links had it in another entity.
    pub(crate) has_moved: bool,
}

/// A mention of the likeliest entity for a role, and its probability.
fn likeliest(step: &Step, probabilities: &[f64]) -> Option<(usize, f32)> {
    let known = (step.candidates.iter().zip(probabilities))
        .filter_map(|(candidate, &probability)| Some((candidate.mention?, probability as f32)));
    known.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

pub(super) fn attribute(weights: &Weights, dialogue: &Dialogue, grouping: Grouping) -> Grouping {
    let mut cast = Cast::new(dialogue, &grouping.groups);
    let (mut speakers, mut placed) = (vec![None; dialogue.turns.len()], Vec::new());
    // The outer come first, since the "I" of "I said" may be a speaker inside them.
    for turns in dialogue.conversations() {
        let steps = steps(dialogue, &cast, &turns);
        let marginals = marginals(weights, &steps, |at, role, candidate| {
            // The weights leave a little doubt even about "said Ilse".
            let tag = dialogue.turns[turns[at]]
                .tag
                .filter(|tag| tag.is_explicit && role == 0);
            tag.is_none_or(|tag| steps[at].candidates[candidate].mention == Some(tag.subject))
        });
        for ((&turn, step), marginals) in turns.iter().zip(&steps).zip(marginals) {
            let [speaker, addressee] = marginals.roles.map(|role| likeliest(step, &role));
            let roles = [speaker, addressee.filter(|_| !step.is_public)];
            speakers[turn] = roles[0].filter(|speaker| speaker.1 >= SPEAKER_THRESHOLD);
            place(dialogue, turn, roles, &mut cast, &mut placed);
        }
    }
    let mut groups = vec![Vec::new(); grouping.groups.len()];
    (cast.entity_of.iter().enumerate()).for_each(|(at, &entity)| groups[entity].push(at));
    groups.retain(|group| !group.is_empty());
    groups.sort_unstable_by_key(|group| group[0]);
    let quotations = (dialogue.turns.iter().zip(speakers))
        .map(|(turn, speaker)| Quotation::new(turn.span, speaker.map(|(at, _)| at)));
    Grouping {
        groups,
        quotations: Some(quotations.collect()),
        placed,
        ..grouping
    }
}

fn place(
    dialogue: &Dialogue,
    turn: usize,
    roles: [Option<(usize, f32)>; 2],
    cast: &mut Cast,
    placed: &mut Vec<Placed>,
) {
    let [speaker, addressee] = [0, 1].map(|role| {
        roles[role].filter(|&(anchor, probability)| {
            let profile = cast.profiles[cast.entity_of[anchor]];
            let threshold = match (role, profile.tags) {
                (0, 0) => UNTAGGED_THRESHOLD,
                (0, _) => SPEAKER_THRESHOLD,
                _ => ADDRESSEE_THRESHOLD,
            };
            // "The sign said" and "they said" introduce someone else's "I".
            probability >= threshold && !profile.is_thing() && !profile.is_plural()
        })
    });
    let entity = |role: Option<(usize, f32)>| role.map(|(anchor, _)| cast.entity_of[anchor]);
    let addressee = addressee.filter(|_| entity(addressee) != entity(roles[0]));
    for one in dialogue.quoted(turn) {
        let referent = match one.pronoun {
            Some(Pronoun::I) => speaker,
            Some(Pronoun::You) => addressee,
            _ => None,
        };
        if let Some((anchor, probability)) = referent {
            let entity = cast.entity_of[anchor];
            placed.push(Placed {
                at: one.at,
                anchor,
                probability,
                has_moved: std::mem::replace(&mut cast.entity_of[one.at], entity) != entity,
            });
        }
    }
}
