//! The verb after a pronoun: spelling out a contraction, and agreement with a singular name.

use triad_data::english::{
    BASE_VERBS, CLAUSE_OPENERS, FINITE_AUXILIARIES, INTRANSITIVE_PARTICIPLES,
    IRREGULAR_PARTICIPLES, MODAL_VERBS, PARTICIPLE_LIKE_BASE_FORMS, PERFECT_ADVERBS,
    SIMPLE_ADVERBS, SUBJECT_PRONOUNS, VERBS_WITH_TWO_COMPLEMENTS, is_determiner, is_past_form,
    is_present_participle, third_person_singular,
};

use super::name::Number;
use super::words::{Words, ends_phrase, is_word, nth, skip_adverbs};

/// What becomes of the word after a pronoun that is replaced.
pub(super) enum Verb {
    Stays,
    Becomes(String),
    /// A "'s" that may be "is" or "has". It is as right after a name as it was before.
    StaysContracted,
}

/// `None` if no verb is known to be right after the name, so that the pronoun has to stay.
pub(super) fn after_name(words: &Words, at: usize, number: Number) -> Option<Verb> {
    let after = words.after(at);
    let (next, rest) = (nth(after, 0), after.get(1..).unwrap_or_default());
    let spelled = match next {
        "'s" => {
            return Some(
                is_or_has(rest).map_or(Verb::StaysContracted, |verb| Verb::Becomes(verb.into())),
            );
        }
        "'d" => Some(had_or_would(rest)?),
        "'ll" => Some("will"),
        "'re" => Some("are"),
        "'ve" => Some("have"),
        _ => None,
    };
    let unchanged = spelled.map_or(Verb::Stays, |verb| Verb::Becomes(verb.into()));
    if words.lower[at] != "they" || number == Number::Plural {
        return Some(unchanged);
    }

    // In "do they know" the verb that agrees comes first.
    let before = words.beside(at, -1);
    if matches!(before, "are" | "were" | "have" | "do" | "n't") {
        return None;
    }
    let verb = spelled.unwrap_or_else(|| nth(skip_adverbs(after), 0));
    let is_modal = |word| MODAL_VERBS.contains(word) || word == "did";
    if is_modal(verb) || is_modal(before) {
        return (!has_conjoined(after, |word| matches!(word, "are" | "were" | "do")))
            .then_some(unchanged);
    }
    let agrees = |word: &str| matches!(word, "are" | "were") || BASE_VERBS.contains(word);
    if has_conjoined(after, agrees) {
        return None;
    }
    if is_past_form(verb) {
        return Some(unchanged);
    }
    let is_next = spelled.is_some() || verb == next;
    let is_verb = BASE_VERBS.contains(verb)
        || matches!(verb, "are" | "were")
        || !ends_phrase(verb)
            && !SIMPLE_ADVERBS.contains(verb)
            && verb.chars().all(char::is_alphabetic)
            && !verb.ends_with('s')
            && !is_present_participle(verb);
    let singular =
        third_person_singular(verb).filter(|_| is_next && is_verb && number == Number::Singular);
    singular.map(Verb::Becomes)
}

/// Whether the subject has a further verb, as in "they log in and reset it".
fn has_conjoined(after: &[String], is_verb: impl Fn(&str) -> bool) -> bool {
    let is_same_clause =
        |word: &&String| !SUBJECT_PRONOUNS.contains(word) || *word == "it" || *word == "you";
    let clause = &after[..after.iter().take_while(is_same_clause).count()];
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

fn is_or_has(after: &[String]) -> Option<&'static str> {
    let rest = skip_adverbs(after);
    let (verb, object) = (nth(rest, 0), nth(rest, 1));
    if verb == "own" {
        // A misspelled "its".
        return None;
    }
    if may_be_participle(verb) {
        let adverbs = &after[..after.len() - rest.len()];
        let has_object = matches!(object, "me" | "us" | "him" | "them" | "it")
            || is_determiner(object)
                && !matches!(object, "that" | "this" | "all" | "every" | "each" | "some")
                && !VERBS_WITH_TWO_COMPLEMENTS.contains(verb);
        let is_perfect = INTRANSITIVE_PARTICIPLES.contains(verb)
            || has_object
            || adverbs
                .iter()
                .any(|adverb| PERFECT_ADVERBS.contains(adverb))
                && verb != "gone";
        return is_perfect.then_some("has");
    }
    // An adverbial may hide a participle, as in "she's no doubt left".
    let is_predicate = |word: &&String| {
        is_present_participle(word)
            || CLAUSE_OPENERS.contains(word)
            || SUBJECT_PRONOUNS.contains(word)
            || FINITE_AUXILIARIES.contains(word) && *word != "had"
            || matches!(
                word.as_str(),
                "a" | "an" | "the" | "to" | "and" | "but" | "that" | "very" | "too" | "so"
            )
    };
    let mut near = rest.iter().take(4).take_while(|word| !is_predicate(word));
    (!near.any(|word| may_be_participle(word))).then_some("is")
}

fn had_or_would(after: &[String]) -> Option<&'static str> {
    match nth(skip_adverbs(after), 0) {
        verb if PARTICIPLE_LIKE_BASE_FORMS.contains(verb)
            && !matches!(verb, "open" | "listen" | "happen") =>
        {
            None
        }
        verb if BASE_VERBS.contains(verb) || verb == "rather" => Some("would"),
        verb if may_be_participle(verb) || matches!(verb, "better" | "best") => Some("had"),
        verb if is_word(verb)
            && !is_determiner(verb)
            && !after.iter().take(4).any(|word| may_be_participle(word)) =>
        {
            Some("would")
        }
        _ => None,
    }
}
