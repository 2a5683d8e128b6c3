//! What each mention's words, and those beside it, say about who it may be in a dialogue.

use std::collections::HashSet;

use triad_data::english::{
    Gender, HONORIFICS, NounClass, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS, PREPOSITIONS,
    Phrase, Pronoun, SUBJECT_PRONOUNS, TERMS_OF_ADDRESS, VOCATIVE_OPENERS, is_determiner,
    is_plural_noun,
};

use super::super::mentions::Mentions;
use crate::decoding::attribution::{Reference, Turn};

/// A longer phrase is no vocative.
const MAX_VOCATIVE_WORDS: usize = 5;

pub(super) fn read(mentions: &Mentions<'_>, turns: &[Turn]) -> Vec<Reference> {
    if !turns.iter().any(|turn| turn.is_speech) {
        return Vec::new();
    }
    let mut turn_of = vec![None; mentions.lower.len()];
    for (number, turn) in turns.iter().enumerate().filter(|(_, turn)| turn.is_speech) {
        turn_of[turn.span.range()].fill(Some(number));
    }
    let subjects = HashSet::<_>::from_iter(turns.iter().filter_map(|turn| Some(turn.tag?.subject)));
    let likely = (0..mentions.len()).filter(|at| mentions[*at].is_likely || subjects.contains(at));
    likely
        .map(|at| reference(mentions, at, turn_of[mentions[at].span.start()]))
        .collect()
}

fn reference(mentions: &Mentions<'_>, at: usize, turn: Option<usize>) -> Reference {
    let mention = &mentions[at];
    let (span, name) = (mention.span, mention.name.as_ref());
    let phrase = Phrase {
        written: &mentions.document.words()[span.range()],
        lower: &mentions.lower[span.range()],
        tags: None,
    };
    let head = if span.len() > 1 { phrase.head() } else { 0 };
    let (first, noun) = (phrase.lower[0].as_str(), phrase.lower[head].as_str());
    let class = NounClass::of(noun);
    let gender = match (mention.pronoun, class) {
        (Some(Pronoun::He), _) => Some(Gender::Masculine),
        (Some(Pronoun::She), _) => Some(Gender::Feminine),
        (_, Some(NounClass::Person(gender))) if name.is_none() => gender,
        _ => name.and_then(|name| name.gender().or_else(|| name.usual_gender())),
    };
    let is_person = gender.is_some()
        || mention.pronoun == Some(Pronoun::I)
        || matches!(class, Some(NounClass::Person(_)))
        || name.is_some() && HONORIFICS.contains(first.trim_end_matches('.'));
    let is_subject = match mention.pronoun {
        Some(_) => SUBJECT_PRONOUNS.contains(first),
        None => {
            !PREPOSITIONS.contains(mentions.word_before(span.start()))
                && !POSSESSIVE_MARKERS.contains(mentions.word(span.end()))
                && !POSSESSIVE_MARKERS.contains(mentions.word(span.last()))
        }
    };
    let is_word = |word: &str| word.contains(char::is_alphanumeric);
    let is_set_off = || {
        let before = mentions.word_before(span.start());
        (!is_word(before) || VOCATIVE_OPENERS.contains(before))
            && !is_word(mentions.word(span.end()))
    };
    let can_address = || {
        (first == "my" || !is_determiner(first) && !POSSESSIVE_DETERMINERS.contains(first))
            && (is_person || name.is_some() || TERMS_OF_ADDRESS.contains(noun))
    };
    let is_plural = match mention.pronoun {
        Some(pronoun) => matches!(pronoun, Pronoun::We | Pronoun::They | Pronoun::These),
        None => phrase.is_coordinated(head) || name.is_none() && is_plural_noun(noun),
    };
    let sentences = mentions.document.sentences();
    Reference {
        at,
        span,
        sentence: sentences.partition_point(|sentence| sentence.end() <= span.start()),
        turn,
        pronoun: mention.pronoun,
        gender,
        is_person,
        is_thing: mention.pronoun == Some(Pronoun::It)
            || name.is_none() && matches!(class, Some(NounClass::Thing | NounClass::Organisation)),
        is_name: name.is_some(),
        is_plural,
        is_subject,
        is_silent: is_subject && turn.is_none() && keeps_silent(mentions, span.end()),
        is_vocative: turn.is_some()
            && mention.pronoun.is_none()
            && span.len() <= MAX_VOCATIVE_WORDS
            && is_set_off()
            && can_address(),
    }
}

/// Whether the predicate that starts here says that nothing is said.
fn keeps_silent(mentions: &Mentions<'_>, start: usize) -> bool {
    let words = [0, 1, 2].map(|offset| mentions.word(start + offset));
    matches!(
        words,
        ["said" | "answered" | "replied", "nothing", _]
            | [_, "silent", _]
            | [
                _,
                "no" | "not" | "n't" | "n’t",
                "answer" | "reply" | "response" | "speak"
            ]
    )
}
