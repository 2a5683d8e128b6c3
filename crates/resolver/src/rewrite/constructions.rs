//! Places where English allows a pronoun and no name.

use triad_data::english::{
    FINITE_AUXILIARIES, Gender, MODAL_VERBS, POSSESSIVE_IDIOMS, PREPOSITIONS, STYLES_OF_ADDRESS,
    THIRD_PERSON_POSSESSIVES, THIRD_PERSON_PRONOUNS, is_determiner,
};

use super::name::{Name, Number};
use super::words::{Words, is_numeral, is_word};

/// Whether the pronoun is part of a larger word or title, and so refers to nothing by itself:
/// "he or she", "s/he", "she-wolf", "Her Majesty".
pub(super) fn is_compound(words: &Words, at: usize) -> bool {
    let word = |offset| words.beside(at, offset);
    let is_possessive = |pronoun| THIRD_PERSON_POSSESSIVES.contains(pronoun);
    let is_alternative = |side: isize| {
        let (one, other) = (word(0), word(2 * side));
        word(side) == "or"
            && THIRD_PERSON_PRONOUNS.contains(other)
            && Gender::of_pronoun(one) != Gender::of_pronoun(other)
            && (is_possessive(one) == is_possessive(other) || one == "her" || other == "her")
    };
    let is_title = !word(1).is_empty() && STYLES_OF_ADDRESS.contains(words.written(at + 1));
    words.is_hyphenated(at)
        || is_alternative(1)
        || is_alternative(-1)
        || word(-1) == ")" && words.is_joined(at)
        || is_title
}

/// Whether a name in place of the pronoun would be bad English.
pub(super) fn needs_pronoun(words: &Words, at: usize, name: Option<&Name>) -> bool {
    let word = |offset| words.beside(at, offset);
    let is_object = matches!(word(0), "them" | "it");
    let has_quantifier =
        is_object && matches!(word(1), "all" | "both" | "each") && !is_determiner(word(2));
    let is_idiom = POSSESSIVE_IDIOMS.contains(&format!("{}_{}", word(-1), word(1)))
        && (word(1) != "own"
            || !is_word(word(2))
            || PREPOSITIONS.contains(word(2))
            || matches!(word(2), "and" | "but" | "now" | "accord"));
    // "The two of them" and "both of them" count a plural, and cannot count a list.
    let is_counted = is_partitive(words, at)
        && (name.is_none_or(|name| name.is_list || name.number != Number::Plural)
            || word(-3) == "the" && is_numeral(word(-2)));
    has_quantifier
        || is_idiom
        || name.is_some_and(|name| is_pro_verb(words, at, name))
        || is_counted
        || is_tag_question(words, at)
        || matches!(word(0), "he" | "she" | "they") && word(1) == "who"
        || name
            .is_some_and(|name| is_equated(words, at, name) || is_introduced_later(words, at, name))
}

/// As in "two of them".
pub(super) fn is_partitive(words: &Words, at: usize) -> bool {
    let quantifier = words.beside(at, -2);
    words.lower[at] == "them"
        && words.beside(at, -1) == "of"
        && (is_numeral(quantifier)
            || is_determiner(quantifier)
            || matches!(
                quantifier,
                "either"
                    | "neither"
                    | "none"
                    | "most"
                    | "many"
                    | "several"
                    | "few"
                    | "half"
                    | "which"
            ))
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
    let between = words.lower.get(at + 1..name.mention.start());
    between.is_some_and(|between| match between {
        [verb] => matches!(
            verb.as_str(),
            "is" | "was" | "are" | "were" | "'s" | "'re" | "became"
        ),
        [one, other] => one == "name" || matches!(other.as_str(), "called" | "named"),
        _ => false,
    })
}

/// "The man" cannot come before "a man" is complete, as in "a man with his hat".
fn is_introduced_later(words: &Words, at: usize, name: &Name) -> bool {
    at < name.mention.end() && matches!(words.lower[name.mention.start()].as_str(), "a" | "an")
}
