//! Two rules of grammar that a small model breaks: no entity is both "he" and "she", and in "Bram
//! thanked her" she is not Bram.

use std::collections::HashMap;

use triad_data::english::{
    MASCULINE_HONORIFICS, PHRASE_FINAL_PUNCTUATION, POSTMODIFIER_OPENERS, Pronoun,
    THIRD_PERSON_OBJECTS, is_determiner,
};
use triad_data::{Document, Span};

use super::spelling::Name;
use super::{Choice, pronoun};

/// 1 for a mention that is plainly a man's, -1 for a woman's, and 0 for any other.
pub(super) fn gender(document: &Document, span: Span, name: Option<&Name>) -> isize {
    match (
        pronoun(document, span),
        name.and_then(|own| own.title.as_deref()),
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
    choices: &[Choice<'_>],
    groups: &[Vec<usize>],
    names: &[Option<Name>],
) -> Vec<Option<usize>> {
    let own = choices.iter().zip(names);
    let own =
        Vec::from_iter(own.map(|(choice, name)| gender(document, choice.span, name.as_ref())));
    let mut genders: Vec<isize> = vec![0; choices.len()];
    let mut group_of = vec![0; choices.len()];
    for (number, group) in groups.iter().enumerate() {
        let votes = group.iter().map(|&at| own[at]).filter(|&vote| vote != 0);
        let gender = (2 * votes.clone().sum::<isize>() + votes.take(1).sum::<isize>()).signum();
        for &at in group {
            group_of[at] = number;
            genders[at] = if own[at] == 0 { gender } else { own[at] };
        }
    }
    // The group of the outermost mention that ends at each place.
    let mentions = choices
        .iter()
        .zip(&group_of)
        .rev()
        .filter(|(own, _)| own.presence > 0.5);
    let outermost: HashMap<_, _> = mentions
        .map(|(own, &group)| (own.span.end(), group))
        .collect();
    let agreeing = |(at, choice): (usize, &Choice<'_>)| {
        let mut antecedents = choice.antecedents.iter().copied();
        let subject = subject_end(document, choice.span).and_then(|end| outermost.get(&end));
        antecedents
            .find(|&earlier| own[at] * genders[earlier] >= 0 && subject != Some(&group_of[earlier]))
    };
    choices.iter().enumerate().map(agreeing).collect()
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
    let opens = |at| {
        (document
            .sentences()
            .binary_search_by_key(&at, |own| own.start()))
        .is_ok()
    };
    let is_verb = is_word(&words[verb]) && !POSTMODIFIER_OPENERS.contains(&words[verb]);
    (is_object && is_verb && !opens(verb) && !opens(verb + 1)).then_some(verb)
}
