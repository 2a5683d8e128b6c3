//! Two rules of grammar that a small model breaks: no entity is both "he" and "she", and in "Bram
//! thanked her" she is not Bram.

use std::collections::HashMap;

use triad_data::english::{
    MASCULINE_HONORIFICS, PHRASE_FINAL_PUNCTUATION, POSTMODIFIER_OPENERS, Pronoun,
    THIRD_PERSON_OBJECTS, is_determiner,
};
use triad_data::{Document, Span};

use super::names::Name;
use super::{Candidate, pronoun};

/// 1 for a mention that is clearly masculine, -1 for a feminine one, and 0 for any other.
pub(super) fn gender(document: &Document, span: Span, name: Option<&Name>) -> isize {
    match (
        pronoun(document, span),
        name.and_then(|name| name.title.as_deref()),
    ) {
        (Some(Pronoun::He), _) => 1,
        (_, Some(title)) if MASCULINE_HONORIFICS.contains(title) => 1,
        (Some(Pronoun::She), _) | (_, Some(_)) => -1,
        _ => 0,
    }
}

/// Each span's best antecedent that the rules allow. An entity has the gender of most of its
/// pronouns and titles in the `groups`, or else of its first.
pub(super) fn agreeing_antecedents(
    document: &Document,
    candidates: &[Candidate<'_>],
    groups: &[Vec<usize>],
    names: &[Option<Name>],
) -> Vec<Option<usize>> {
    let mentions = candidates.iter().zip(names);
    let mention_genders = Vec::from_iter(
        mentions.map(|(candidate, name)| gender(document, candidate.span, name.as_ref())),
    );
    let mut genders: Vec<isize> = vec![0; candidates.len()];
    let mut group_of = vec![0; candidates.len()];
    for (number, group) in groups.iter().enumerate() {
        let votes = group
            .iter()
            .map(|&at| mention_genders[at])
            .filter(|&vote| vote != 0);
        let gender = (2 * votes.clone().sum::<isize>() + votes.take(1).sum::<isize>()).signum();
        for &at in group {
            group_of[at] = number;
            genders[at] = if mention_genders[at] == 0 {
                gender
            } else {
                mention_genders[at]
            };
        }
    }
    // The group of the outermost mention that ends at each position.
    let mentions = candidates
        .iter()
        .zip(&group_of)
        .rev()
        .filter(|(candidate, _)| candidate.mention_probability > 0.5);
    let outermost: HashMap<_, _> = mentions
        .map(|(candidate, &group)| (candidate.span.end(), group))
        .collect();
    let agreeing = |(at, candidate): (usize, &Candidate<'_>)| {
        let mut antecedents = candidate.antecedents.iter().copied();
        let subject = subject_end(document, candidate.span).and_then(|end| outermost.get(&end));
        antecedents.find(|&earlier| {
            mention_genders[at] * genders[earlier] >= 0 && subject != Some(&group_of[earlier])
        })
    };
    candidates.iter().enumerate().map(agreeing).collect()
}

/// For an object pronoun after a verb, where that verb's subject would end in its sentence.
fn subject_end(document: &Document, span: Span) -> Option<usize> {
    let (words, verb) = (document.words(), span.start().checked_sub(1)?);
    let is_word = |word: &str| word.starts_with(char::is_alphanumeric);
    let after = |places: usize| words.get(span.end() + places).map_or(".", String::as_str);
    let is_no_noun = |word: &str| {
        PHRASE_FINAL_PUNCTUATION.contains(word)
            || (is_determiner(word) || POSTMODIFIER_OPENERS.contains(word))
                && is_word(word)
                && word != "every"
    };
    let is_object = match &words[span.range()] {
        [word] if word == "her" => is_no_noun(after(0)) && after(1) != "-",
        [word] => THIRD_PERSON_OBJECTS.contains(word),
        _ => false,
    };
    let starts_sentence = |at| {
        (document
            .sentences()
            .binary_search_by_key(&at, |sentence| sentence.start()))
        .is_ok()
    };
    let is_verb = is_word(&words[verb]) && !POSTMODIFIER_OPENERS.contains(&words[verb]);
    (is_object && is_verb && !starts_sentence(verb) && !starts_sentence(verb + 1)).then_some(verb)
}
