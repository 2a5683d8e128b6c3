//! The verb after a pronoun: spelling out a contraction, and agreement with a singular name.

use triad_data::english::{
    BASE_VERBS, CLAUSE_OPENERS, INTRANSITIVE_PARTICIPLES, IRREGULAR_PARTICIPLES, MODAL_VERBS,
    PERFECT_ADVERBS, PREDICATE_OPENERS, SIMPLE_ADVERBS, SUBJECT_PRONOUNS, UNCHANGED_PARTICIPLES,
    VERBS_WITH_TWO_COMPLEMENTS, is_determiner, is_past_form, is_present_participle,
    third_person_singular,
};

use super::name::Number;
use super::words::{Words, ends_phrase, is_word, nth, skip_adverbs};

/// The longest adverbial that is looked through for a participle, as in "she's at long last left".
const MAX_ADVERBIAL_WORDS: usize = 3;

/// What becomes of the word after a pronoun that is replaced.
pub(super) enum Verb {
    Stays,
    Becomes(String),
    /// A "'s" that may be "is" or "has". It is as right after a name as it was before.
    StaysContracted,
}

impl From<&str> for Verb {
    fn from(verb: &str) -> Self {
        Self::Becomes(verb.into())
    }
}

/// `None` if no verb is known to be right after the name, so that the pronoun has to stay.
pub(super) fn after_name(words: &Words, at: usize, number: Number) -> Option<Verb> {
    let after = words.after(at);
    let spelled = match nth(after, 0) {
        "'s" => return Some(is_or_has(&after[1..]).map_or(Verb::StaysContracted, Verb::from)),
        "'d" => Some(had_or_would(&after[1..])?),
        "'ll" => Some("will"),
        "'re" => Some("are"),
        "'ve" => Some("have"),
        _ => None,
    };
    let verb = spelled.unwrap_or_else(|| nth(skip_adverbs(after), 0));
    if words.lower[at] != "they" || number == Number::Plural || has_no_agreement(words, at, verb) {
        return Some(spelled.map_or(Verb::Stays, Verb::from));
    }
    let is_next = spelled.is_some() || verb == nth(after, 0);
    let is_only =
        !is_plural_auxiliary(words.beside(at, -1)) && !has_conjoined(after, is_present_tense);
    let can_agree = number == Number::Singular && is_next && is_only && may_be_verb(verb);
    third_person_singular(verb)
        .filter(|_| can_agree)
        .map(Verb::Becomes)
}

/// What agrees with "they" before it, as in "do they know".
fn is_plural_auxiliary(word: &str) -> bool {
    matches!(word, "are" | "were" | "have" | "do" | "n't")
}

fn is_present_tense(word: &str) -> bool {
    matches!(word, "are" | "were") || BASE_VERBS.contains(word)
}

/// Whether all of a subject's verbs are the same in the singular: modals and past tenses.
fn has_no_agreement(words: &Words, at: usize, verb: &str) -> bool {
    let (before, after) = (words.beside(at, -1), words.after(at));
    let is_modal = |word| MODAL_VERBS.contains(word) || word == "did";
    if is_plural_auxiliary(before) {
        false
    } else if is_modal(verb) || is_modal(before) {
        !has_conjoined(after, |word| matches!(word, "are" | "were" | "do"))
    } else {
        is_past_form(verb) && !has_conjoined(after, is_present_tense)
    }
}

/// What follows a subject is a verb in the present tense, unless it is known to be something else.
fn may_be_verb(word: &str) -> bool {
    let lists = [SIMPLE_ADVERBS, MODAL_VERBS];
    let is_other = ends_phrase(word)
        || lists.iter().any(|list| list.contains(word))
        || word.ends_with('s')
        || is_past_form(word)
        || is_present_participle(word);
    is_present_tense(word) || !is_other && word.chars().all(char::is_alphabetic)
}

/// Whether the subject has a further verb, as in "they log in and reset it".
fn has_conjoined(after: &[String], is_verb: impl Fn(&str) -> bool) -> bool {
    let is_subject =
        |word: &String| SUBJECT_PRONOUNS.contains(word) && word != "it" && word != "you";
    let clause = &after[..after.iter().position(is_subject).unwrap_or(after.len())];
    (0..clause.len()).any(|at| {
        matches!(nth(clause, at), "and" | "or" | "but" | "," | "then")
            && is_verb(nth(skip_adverbs(&clause[at + 1..]), 0))
    })
}

fn may_be_participle(word: &str) -> bool {
    is_past_form(word)
        || IRREGULAR_PARTICIPLES.contains(word)
        || word.len() > 4 && word.ends_with("en")
}

/// Whether a participle comes before anything that could follow "is" or "would".
fn has_participle(words: &[String]) -> bool {
    let lists = [PREDICATE_OPENERS, CLAUSE_OPENERS, SUBJECT_PRONOUNS];
    let ends =
        |word: &str| is_present_participle(word) || lists.iter().any(|list| list.contains(word));
    let near = words.iter().take(MAX_ADVERBIAL_WORDS + 1);
    (near.take_while(|word| !ends(word))).any(|word| may_be_participle(word))
}

fn is_or_has(after: &[String]) -> Option<&'static str> {
    let rest = skip_adverbs(after);
    let (verb, object) = (nth(rest, 0), nth(rest, 1));
    if !may_be_participle(verb) {
        // "It's own" is a misspelled possessive.
        return (verb != "own" && !has_participle(rest)).then_some("is");
    }
    let has_object = match object {
        "me" | "us" | "him" | "them" | "it" => true,
        // These open adverbials too, as in "it's closed all week".
        "that" | "this" | "all" | "every" | "each" | "some" => false,
        _ => is_determiner(object) && !VERBS_WITH_TWO_COMPLEMENTS.contains(verb),
    };
    let adverbs = &after[..after.len() - rest.len()];
    let is_perfect = verb != "gone" && adverbs.iter().any(|word| PERFECT_ADVERBS.contains(word));
    (INTRANSITIVE_PARTICIPLES.contains(verb) || has_object || is_perfect).then_some("has")
}

fn had_or_would(after: &[String]) -> Option<&'static str> {
    let rest = skip_adverbs(after);
    match nth(rest, 0) {
        verb if UNCHANGED_PARTICIPLES.contains(verb) => None,
        verb if BASE_VERBS.contains(verb) || verb == "rather" => Some("would"),
        verb if may_be_participle(verb) || matches!(verb, "better" | "best") => Some("had"),
        verb => (is_word(verb) && !is_determiner(verb) && !has_participle(rest)).then_some("would"),
    }
}
