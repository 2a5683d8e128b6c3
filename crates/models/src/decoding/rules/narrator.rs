//! In a first-person narrative, every "I" outside the quotations is one person: the one whom the
//! others call by a name that the narrative itself does not use.

use std::collections::HashSet;

use triad_data::english::{
    LETTER_CLOSINGS, NAMING_WORDS, Pronoun, SALUTATIONS, is_person_noun, is_personal_title,
};

use super::constraints::{Constraints, Feature};
use super::entities::Entities;
use super::mentions::Mentions;
use super::names::{Usage, Use, Uses};

/// A narrative has "I" in at least half of its passages of this many words.
const PASSAGE_WORDS: usize = 500;
/// In fewer passages, the links reach from each "I" to the next.
const FEWEST_PASSAGES: usize = 3;
/// An "I" within so many words of a "you" may be a letter's, or in dialogue without marks.
const ADDRESS_WORDS: usize = 40;
/// A letter that has no closing is taken to end here.
const LONGEST_LETTER: usize = 1000;
/// A name must be called out so often to be the narrator's.
const FEWEST_VOCATIVES: usize = 3;

/// Returns the narrator's first mention, if the text has a narrator. It must have only one speaker.
pub(super) fn constrain(
    mentions: &Mentions<'_>,
    usage: &Usage<'_>,
    constraints: &mut Constraints,
) -> Option<usize> {
    let pronoun = |at: usize| {
        let mention = &mentions[at];
        (mention.pronoun).filter(|_| !usage.are_quoted[mention.span.start()])
    };
    let all = (0..mentions.len()).filter(|&at| pronoun(at) == Some(Pronoun::I));
    let all = Vec::from_iter(all.filter(|&at| mentions[at].is_likely && !is_numeral(mentions, at)));
    let own = narrating(mentions, usage, &all)?;
    for &at in &own {
        constraints.must_link(at, own[0]);
        constraints.set(at, Feature::IsNarrator, true);
    }
    // Only links that the model proposes are ruled out, so that one wrong "he" with the narrator's
    // name cannot keep the name from the narrator.
    let is_third_person = |&at: &usize| matches!(pronoun(at), Some(Pronoun::He | Pronoun::She));
    for at in (0..mentions.len()).filter(is_third_person) {
        let antecedents = mentions[at].antecedents.iter();
        for &earlier in antecedents.filter(|earlier| own.binary_search(earlier).is_ok()) {
            constraints.cannot_link(earlier, at);
        }
    }
    for uses in &usage.names {
        if 4 * usage.count(uses, |it| is_narrated(mentions, it)) > uses.len() {
            constraints.set(uses.first, Feature::IsNarrator, false);
        }
    }
    Some(own[0])
}

/// Joins the narrator to the name that is most often called out, of those that can be theirs.
pub(super) fn name(
    narrator: usize,
    usage: &Usage<'_>,
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let is_called = |uses: &&Uses<'_>| {
        let is_common = |word: &String| {
            is_person_noun(word) || is_personal_title(word) || SALUTATIONS.contains(word)
        };
        uses.vocatives >= FEWEST_VOCATIVES
            && !uses.name.words.iter().all(is_common)
            && !uses.name.is_exclamation()
            && entities.may_be_one_person(narrator, uses.first)
    };
    let called = usage.names.iter().filter(is_called);
    if let Some(uses) = called.max_by_key(|uses| uses.vocatives) {
        entities.join(narrator, uses.first);
        constraints.must_link(uses.first, narrator);
    }
}

/// Those of `all` that surely are the narrator, if they are most of them and occur throughout.
fn narrating(mentions: &Mentions<'_>, usage: &Usage<'_>, all: &[usize]) -> Option<Vec<usize>> {
    let passages = mentions.lower.len() / PASSAGE_WORDS;
    if passages < FEWEST_PASSAGES || 2 * all.len() < passages {
        return None;
    }
    let is_addressed = addressed_words(mentions, &usage.are_quoted);
    let start = |at: usize| mentions[at].span.start();
    let own = Vec::from_iter(all.iter().copied().filter(|&at| !is_addressed[start(at)]));
    let covered = HashSet::<_>::from_iter(own.iter().map(|&at| start(at) / PASSAGE_WORDS));
    (2 * own.len() > all.len() && 2 * covered.len() > passages).then_some(own)
}

/// Whether each word is near an unquoted "you", or in a letter.
fn addressed_words(mentions: &Mentions<'_>, are_quoted: &[bool]) -> Vec<bool> {
    let length = mentions.lower.len();
    let (mut is_addressed, mut letter_end) = (vec![false; length], 0);
    for at in (0..length).filter(|&at| !are_quoted[at]) {
        let word = mentions.word(at);
        if Pronoun::of(word) == Some(Pronoun::You) {
            is_addressed[at.saturating_sub(ADDRESS_WORDS)..length.min(at + ADDRESS_WORDS)]
                .fill(true);
        }
        if opens_letter(mentions, at) {
            letter_end = at + LONGEST_LETTER;
        } else if at < letter_end && LETTER_CLOSINGS.contains(word) && mentions.starts_line(at) {
            letter_end = at;
        }
        is_addressed[at] |= at < letter_end;
    }
    is_addressed
}

/// As "Dear Ilse," and "My dear Sir:" do at the start of a line.
fn opens_letter(mentions: &Mentions<'_>, at: usize) -> bool {
    let greeting = at + usize::from(mentions.word(at) == "my");
    let has_capital = |at: usize| {
        let word = mentions.document.words().get(at);
        word.is_some_and(|word| word.starts_with(char::is_uppercase))
    };
    let ends = |at: usize| matches!(mentions.word(at), "," | ":" | "—" | "--");
    has_capital(at)
        && SALUTATIONS.contains(mentions.word(greeting))
        && (greeting + 2..greeting + 5).any(ends)
        && (at == 0 || mentions.starts_line(at))
}

/// Whether the narrative uses a name, other than to say "They called me Ilse".
fn is_narrated(mentions: &Mentions<'_>, name: &Use) -> bool {
    let start = mentions[name.mention].span.start();
    let before = &mentions.lower[start.saturating_sub(3)..start];
    let is_apposition = matches!(before, [.., pronoun, comma] if pronoun == "i" && comma == ",");
    !name.is_quoted && !is_apposition && !before.iter().any(|word| NAMING_WORDS.contains(word))
}

/// As in "Chapter I".
fn is_numeral(mentions: &Mentions<'_>, at: usize) -> bool {
    let start = mentions[at].span.start();
    let follows_capital = start > 0 && {
        let before = &mentions.document.words()[start - 1];
        before.starts_with(char::is_uppercase) && !mentions.starts_sentence(start)
    };
    let next = mentions.word(start + 1);
    mentions.word(start) == "i"
        && follows_capital
        && (!next.starts_with(char::is_alphabetic) && !next.starts_with(['\'', '’'])
            || mentions.starts_sentence(start + 1))
}
