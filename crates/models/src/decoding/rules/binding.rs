//! Mentions that syntax keeps apart: in "Bram thanked her" she is not Bram, and in "his son" he is
//! not the son.

use triad_data::english::{
    LINKING_WORDS, PHRASE_FINAL_PUNCTUATION, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS,
    POSTMODIFIER_OPENERS, PREPOSITIONS, STYLES_OF_ADDRESS, THIRD_PERSON_OBJECTS, is_determiner,
};

use super::constraints::Constraints;
use super::mentions::{Mention, Mentions};

pub(super) fn constrain(mentions: &Mentions<'_>, constraints: &mut Constraints) {
    for (at, mention) in mentions.iter().enumerate() {
        if mention.is_likely {
            let others = [subject(mentions, mention), owner(mentions, mention)];
            for other in others.into_iter().flatten() {
                constraints.cannot_link(other, at);
            }
        }
    }
}

/// For an object pronoun or a name after a verb, the mention just before that verb.
fn subject(mentions: &Mentions<'_>, object: &Mention<'_>) -> Option<usize> {
    let verb = object.span.start().checked_sub(1)?;
    let (subject, word) = (mentions.ending_at(verb)?, mentions.word(verb));
    let is_verb = is_word(word)
        && !POSTMODIFIER_OPENERS.contains(word)
        && !mentions.starts_sentence(verb)
        && !mentions.starts_sentence(verb + 1);
    let are_names = || {
        let before = mentions.word_before(verb);
        let is_subject = matches!(before, "he" | "she" | "they")
            || mentions[subject].name.is_some()
                && mentions.starts_sentence(mentions[subject].span.start())
                && !POSSESSIVE_MARKERS.contains(before);
        let is_transitive = mentions.document.words()[verb].starts_with(char::is_lowercase)
            && (word.ends_with('s') || word.ends_with("ed"))
            && !LINKING_WORDS.contains(word)
            && !PREPOSITIONS.contains(word);
        let end = object.span.end();
        let is_object =
            !POSSESSIVE_MARKERS.contains(mentions.word_before(end)) && ends_object(mentions, end);
        object.name.is_some() && is_subject && is_transitive && is_object
    };
    (is_verb && (is_object_pronoun(mentions, object) || are_names())).then_some(subject)
}

fn is_object_pronoun(mentions: &Mentions<'_>, mention: &Mention<'_>) -> bool {
    match &mentions.document.words()[mention.span.range()] {
        [word] if word == "her" => ends_object(mentions, mention.span.end()),
        [word] => THIRD_PERSON_OBJECTS.contains(word),
        _ => false,
    }
}

/// Whether what stands at a position is surely no noun that the words before it modify.
fn ends_object(mentions: &Mentions<'_>, at: usize) -> bool {
    let word = mentions.word(at);
    let opens_phrase = (is_determiner(word) || POSTMODIFIER_OPENERS.contains(word))
        && is_word(word)
        && word != "every";
    (word.is_empty() || PHRASE_FINAL_PUNCTUATION.contains(word) || opens_phrase)
        && mentions.word(at + 1) != "-"
}

/// The possessive that opens a mention, as in "his son" and "Bram's son".
pub(super) fn owner(mentions: &Mentions<'_>, owned: &Mention<'_>) -> Option<usize> {
    let is_owner = |&at: &usize| {
        let (mention, end) = (&mentions[at], mentions[at].span.end());
        let last = mentions.word_before(end);
        let is_possessive = POSSESSIVE_MARKERS.contains(last)
            || mention.pronoun.is_some() && POSSESSIVE_DETERMINERS.contains(last);
        mention.is_likely && end < owned.span.end() && is_possessive
    };
    // "His old self" and "your Ladyship" are their owners.
    let last = mentions.word_before(owned.span.end());
    let is_same = matches!(last, "self" | "selves") || STYLES_OF_ADDRESS.contains_ignore_case(last);
    let mut inner = mentions.all_starting_at(owned.span.start());
    inner.find(is_owner).filter(|_| !is_same)
}

fn is_word(word: &str) -> bool {
    word.starts_with(char::is_alphanumeric)
}
