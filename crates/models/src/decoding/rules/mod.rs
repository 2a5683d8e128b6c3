//! Best-antecedent decoding under the constraints of English grammar.
//!
//! Most rules only state [`Constraints`] on mentions. They are checked on whole entities as these
//! are built, so no chain of links can join what one link could not. A mention whose best
//! antecedent is ruled out takes the next.
//!
//! | Module | Keeps apart | Joins |
//! |---|---|---|
//! | [`agreement`] | Genders, numbers, and people and things | |
//! | [`types`] | People and things, by the type head | |
//! | [`binding`] | A subject and its object, and an owner and what is owned | |
//! | [`possessions`] | | "Her accounts" and "Marr's accounts" |
//! | [`contrast`] | "The old van" and "the new van", and a buyer and a seller | |
//! | [`terms`] | A contract's defined terms | A party and its term |
//! | [`speakers`] | Two speakers, and a speaker and their "you", "he" or "she" | A speaker's label, "I", and the other party's "you" |
//! | [`quotations`] | A speaker and a quoted "you", "he" or "she" | |
//! | [`names`] | People with different names, titles or generations | The mentions of a name, and its short forms and nicknames |
//! | [`narrator`] | A narrator and those whom the narrative names | Every "I" of a narrative, and the narrator's name |

mod agreement;
mod binding;
mod constraints;
mod contrast;
mod entities;
mod head;
mod mentions;
mod names;
mod narrator;
mod possessions;
mod quotations;
mod speakers;
mod terms;
#[cfg(test)]
mod tests;
mod types;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use triad_data::english::Pronoun;
use triad_data::speakers::quotations as find_quotations;
use triad_data::{Document, Span};

use self::agreement::Referents;
use self::constraints::Constraints;
use self::entities::Entities;
use self::mentions::Mentions;
use self::names::Usage;
pub(crate) use self::speakers::SpeakerConstraints;
use super::{Dialogue, Grouping, TypeProbabilities};

/// A candidate mention, with the model's predictions for it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) span: Span,
    /// The antecedents that score above the threshold, best first.
    pub(crate) antecedents: &'a [usize],
    /// Its probability of being a mention.
    pub(crate) mention_probability: f32,
    /// Present if the model has a type head.
    pub(crate) types: Option<&'a TypeProbabilities>,
}

/// The `candidates` are in text order.
pub(super) fn group(
    document: &Document,
    candidates: &[Candidate<'_>],
    speakers: &SpeakerConstraints,
) -> Grouping {
    let mut mentions = Mentions::new(document, candidates);
    let mut constraints = Constraints::new(candidates.len());
    terms::constrain(&mut mentions, &mut constraints);
    names::constrain(&mentions, &mut constraints);
    constrain_characters(&mentions, speakers, &mut constraints);
    binding::constrain(&mentions, &mut constraints);
    contrast::constrain(&mentions, &mut constraints);
    types::constrain(&mentions, &mut constraints);
    speakers.constrain(&mentions, &mut constraints);
    let dialogue = quotations::dialogue(&mentions, &find_quotations(document));
    quotations::constrain(&mentions, &dialogue, &mut constraints);

    // If an entity's first pronoun fixed its gender, one early mistake would turn away all the
    // right ones. So a first pass, in which no pronoun conflicts, lets them vote on the names.
    let referents = agreement::referents(&mentions);
    let of_nouns = |(at, referents): (usize, &Referents)| match mentions[at].pronoun {
        Some(_) => Referents::ANY,
        None => *referents,
    };
    let of_nouns = Vec::from_iter(referents.iter().enumerate().map(of_nouns));
    let first = link(
        &mentions,
        &constraints.without_pronoun_features(&mentions),
        &of_nouns,
    );
    names::link_variants(&mentions, &first.groups, &mut constraints);
    let referents = agreement::narrow_names(&mentions, referents, &first.groups);
    Grouping {
        dialogue: Some(dialogue),
        ..link(&mentions, &constraints, &referents)
    }
}

/// The dialogue of a document whose mentions and quotations are given, in text order.
pub(super) fn given_dialogue(document: &Document, spans: &[Span], quotations: &[Span]) -> Dialogue {
    let candidate = |&span: &Span| Candidate {
        span,
        antecedents: &[],
        mention_probability: 1.0,
        types: None,
    };
    let candidates = Vec::from_iter(spans.iter().map(candidate));
    quotations::dialogue(&Mentions::new(document, &candidates), quotations)
}

/// The rules that count over the whole document. They see only names and their pronouns, since
/// among a character's thousands of other mentions some wrong one would conflict with anything.
fn constrain_characters<'a>(
    mentions: &'a Mentions<'a>,
    speakers: &SpeakerConstraints,
    constraints: &mut Constraints,
) {
    let usage = Usage::new(mentions);
    names::cooccurrence::constrain(&usage, constraints);
    let narrator = match speakers.has_several_speakers() {
        true => None,
        false => narrator::constrain(mentions, &usage, constraints),
    };
    let mut entities = Entities::new(mentions, constraints, &vec![Referents::ANY; mentions.len()]);
    for (at, first) in names::repetitions(mentions) {
        entities.join(at, first);
    }
    for (at, mention) in mentions.iter().enumerate() {
        if mention
            .pronoun
            .is_some_and(|it| !it.is_first_or_second_person())
            && let Some(&earlier) = mention.antecedents.first()
        {
            entities.join(at, earlier);
        }
    }
    names::variants::resolve(&usage, &mut entities, constraints);
    if let Some(narrator) = narrator {
        narrator::name(narrator, &usage, &mut entities, constraints);
    }
}

/// Antecedents are only sought within a limited distance, so in a book a returning character would
/// be a new entity. And one wrong pronoun in thousands would merge two characters. So the mentions
/// of one name are one entity, and the links of mentions that a rule has placed are taken as votes.
fn link(mentions: &Mentions<'_>, constraints: &Constraints, referents: &[Referents]) -> Grouping {
    let mut entities = Entities::new(mentions, constraints, referents);
    let (mut is_placed, mut repeats) = (vec![false; mentions.len()], Vec::new());
    for (at, anchor) in names::repetitions(mentions).chain(constraints.must_links().iter().copied())
    {
        if entities.join(at, anchor) {
            is_placed[at] = true;
            repeats.push(at.max(anchor));
        }
    }

    // Who chooses first wins a conflict. So a pronoun goes before a phrase that holds it, and
    // "you", which the models link worst, goes last.
    let mut in_order = Vec::from_iter(mentions.iter().enumerate());
    in_order.sort_by_key(|(_, mention)| {
        (
            mention.pronoun == Some(Pronoun::You),
            mention.span.end(),
            mention.span.len(),
        )
    });
    let mut votes = Vec::new();
    for (at, mention) in in_order {
        // Another span's name is not known, so it could be carried into the wrong person's entity.
        let counts = |&at: &usize| mentions[at].is_likely && !mentions[at].is_duplicate;
        let mut antecedents = mention.antecedents.iter().copied().filter(counts);
        if mention.name.is_some() || is_placed[at] {
            let allowed = antecedents.find(|&earlier| entities.are_compatible(at, earlier));
            votes.extend(allowed.map(|earlier| [at, earlier]));
        } else {
            antecedents
                .find(|&earlier| !entities.are_one(at, earlier) && entities.join(at, earlier));
        }
    }
    join_by_votes(&mut entities, votes);
    for (short, full) in names::short_forms(mentions) {
        if entities.is_person(full[0]) && full.iter().all(|&at| entities.are_one(at, full[0])) {
            entities.join_if_names_agree(full[0], short);
        }
    }
    possessions::join(mentions, &mut entities);
    let groups = entities.groups();
    Grouping {
        repeats,
        ..groups.into()
    }
}

/// A vote is a link between two mentions. The pairs of entities with most votes are tried first.
fn join_by_votes(entities: &mut Entities<'_>, votes: Vec<[usize; 2]>) {
    let mut counts = BTreeMap::new();
    for pair in votes {
        let [one, other] = pair.map(|at| entities.root(at));
        *counts.entry([one.min(other), one.max(other)]).or_insert(0) += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    for ([one, other], _) in counts {
        entities.join_if_names_agree(one, other);
    }
}
