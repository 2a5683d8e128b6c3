//! Reads the [`Dialogue`] of a document, from which the speaker ranker works.
//!
//! One thing is sure enough to be a constraint before any entity is built: in a quotation, "you",
//! "he" and "she" are not the subject of the speech verb beside it. The quoted "I" is left to the
//! ranker, since a wrong link of its own would take the speaker along.

mod references;
mod tags;
mod turns;

use triad_data::Span;
use triad_data::english::Pronoun;

use super::constraints::Constraints;
use super::mentions::Mentions;
use crate::decoding::attribution::{Dialogue, Reference};

pub(super) fn dialogue(mentions: &Mentions<'_>, quotations: &[Span]) -> Dialogue {
    let turns = turns::read(mentions, quotations);
    let references = references::read(mentions, &turns);
    Dialogue { turns, references }
}

pub(super) fn constrain(
    mentions: &Mentions<'_>,
    dialogue: &Dialogue,
    constraints: &mut Constraints,
) {
    for (number, turn) in dialogue.turns.iter().enumerate() {
        let tag = turn.tag.filter(|tag| tag.is_explicit);
        if let Some(tag) = tag.filter(|tag| can_say_i(mentions, tag.subject)) {
            let quoted = Vec::from_iter(dialogue.quoted(number));
            constrain_quoted(mentions, &quoted, tag.subject, constraints);
        }
    }
}

fn constrain_quoted(
    mentions: &Mentions<'_>,
    quoted: &[&Reference],
    speaker: usize,
    constraints: &mut Constraints,
) {
    let name = mentions[speaker].name.as_ref();
    let quoted_pronoun = |at: usize| {
        let place = quoted.binary_search_by_key(&at, |reference| reference.at);
        quoted[place.ok()?].pronoun
    };
    let is_speaker = |at: usize| {
        at == speaker
            || quoted_pronoun(at) == Some(Pronoun::I)
            || quoted.first().is_some_and(|first| at < first.at)
                && name.is_some()
                && mentions[at].name.as_ref() == name
    };
    let is_other = |at: usize| {
        matches!(
            quoted_pronoun(at),
            Some(Pronoun::You | Pronoun::He | Pronoun::She)
        )
    };
    for at in (quoted.iter().map(|reference| reference.at)).chain([speaker]) {
        // A link to an "I" that links to nothing says only what the tag does, so the next counts.
        let is_dead_end = mentions[at].antecedents.is_empty() && is_speaker(at);
        if is_dead_end && mentions[speaker].antecedents.contains(&at) {
            constraints.must_link(at, speaker);
        }
        // Only links that the model proposes are ruled out. In a novel, ruling out all lets one
        // wrong "you" drive a speaker from their entity.
        for &earlier in mentions[at].antecedents {
            if is_speaker(at) && is_other(earlier) || is_other(at) && is_speaker(earlier) {
                constraints.cannot_link(earlier, at);
            }
        }
    }
}

/// "It said" and "they said" introduce someone else's "I".
fn can_say_i(mentions: &Mentions<'_>, at: usize) -> bool {
    use Pronoun::*;
    matches!(mentions[at].pronoun, None | Some(I | You | He | She))
}
