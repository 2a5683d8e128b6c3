//! Places where English allows a pronoun and no name.

use triad_data::english::{
    COPULAS, FINITE_AUXILIARIES, Gender, MODAL_VERBS, PARTITIVE_QUANTIFIERS, POSSESSIVE_IDIOMS,
    STYLES_OF_ADDRESS, THIRD_PERSON_POSSESSIVES, THIRD_PERSON_PRONOUNS, TIME_NOUNS,
    UNITS_OF_MEASURE, is_determiner,
};

use super::name::{Name, Number};
use super::words::{Words, ends_phrase, is_numeral, is_word};

/// Whether the pronoun is part of a larger word or title, and so refers to nothing by itself:
/// "he or she", "s/he", "(s)he", "she-wolf", "Her Majesty".
pub(super) fn is_compound(words: &Words, at: usize) -> bool {
    let word = |offset| words.beside(at, offset);
    let is_title = !word(1).is_empty() && STYLES_OF_ADDRESS.contains(words.written(at + 1));
    let has_alternative =
        |side: isize| word(side) == "or" && are_alternatives(word(0), word(2 * side));
    words.is_hyphenated(at)
        || word(-1) == ")" && words.is_joined(at)
        || has_alternative(1)
        || has_alternative(-1)
        || is_title
}

/// As in "his or her", but not in "him or his guests".
fn are_alternatives(one: &str, other: &str) -> bool {
    let is_possessive = |pronoun| THIRD_PERSON_POSSESSIVES.contains(pronoun);
    THIRD_PERSON_PRONOUNS.contains(other)
        && Gender::of_pronoun(one) != Gender::of_pronoun(other)
        && (is_possessive(one) == is_possessive(other) || one == "her" || other == "her")
}

/// Whether a name in place of the pronoun would be bad English. `name` is absent if the input
/// gave it.
pub(super) fn needs_pronoun(words: &Words, at: usize, name: Option<&Name>) -> bool {
    let is_unfit = |name| {
        is_pro_verb(words, at, name)
            || is_equated(words, at, name)
            || is_introduced_later(words, at, name)
    };
    let has_clause =
        matches!(words.beside(at, 0), "he" | "she" | "they") && words.beside(at, 1) == "who";
    has_clause
        || has_quantifier(words, at)
        || is_idiom(words, at)
        || is_tag_question(words, at)
        || is_partitive(words, at) && !can_be_counted(words, at, name)
        || name.is_some_and(is_unfit)
}

/// As in "ate them all", but not in "gave them all the money" or "watched them all night".
fn has_quantifier(words: &Words, at: usize) -> bool {
    let next = words.beside(at, 2);
    matches!(words.beside(at, 0), "them" | "it")
        && matches!(words.beside(at, 1), "all" | "both" | "each")
        && !(is_determiner(next) || TIME_NOUNS.contains(next) || UNITS_OF_MEASURE.contains(next))
}

/// As in "did her best" and "on its own", but not in "on its own land".
fn is_idiom(words: &Words, at: usize) -> bool {
    let word = |offset| words.beside(at, offset);
    POSSESSIVE_IDIOMS.contains(&format!("{}_{}", word(-1), word(1)))
        && (word(1) != "own" || ends_phrase(word(2)) || word(2) == "accord")
}

/// As in "two of them".
pub(super) fn is_partitive(words: &Words, at: usize) -> bool {
    let quantifier = words.beside(at, -2);
    words.lower[at] == "them"
        && words.beside(at, -1) == "of"
        && (is_numeral(quantifier) || PARTITIVE_QUANTIFIERS.contains(quantifier))
}

/// "Both of the twins" will do, but not "both of Ilse and Bram" or "the two of the twins".
fn can_be_counted(words: &Words, at: usize, name: Option<&Name>) -> bool {
    words.beside(at, -3) != "the"
        && name.is_some_and(|name| name.number == Number::Plural && !name.is_list)
}

/// As in "It works, doesn't it?"
fn is_tag_question(words: &Words, at: usize) -> bool {
    let word = |offset| words.beside(at, offset);
    let verb = if word(-1) == "n't" { -2 } else { -1 };
    let end = if word(1) == "not" { 2 } else { 1 };
    (FINITE_AUXILIARIES.contains(word(verb)) || MODAL_VERBS.contains(word(verb)))
        && (verb == -2 || matches!(word(-2), "," | "-" | "—" | "–"))
        && !is_word(word(end))
}

/// "Do it" stands for a verb, which a bare word would be.
fn is_pro_verb(words: &Words, at: usize, name: &Name) -> bool {
    let does = matches!(words.beside(at, -1), "do" | "done" | "doing");
    does && words.lower[at] == "it" && name.mention.len() == 1
}

/// As in "She is the mayor" and "Her name is Ilse", which would say nothing.
fn is_equated(words: &Words, at: usize, name: &Name) -> bool {
    match words.lower.get(at + 1..name.mention.start()) {
        Some([verb]) => COPULAS.contains(verb),
        Some([one, other]) => one == "name" || matches!(other.as_str(), "called" | "named"),
        _ => false,
    }
}

/// "The man" cannot come before "a man" is complete, as in "a man with his hat".
fn is_introduced_later(words: &Words, at: usize, name: &Name) -> bool {
    at < name.mention.end() && matches!(words.lower[name.mention.start()].as_str(), "a" | "an")
}
