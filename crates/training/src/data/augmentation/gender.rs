//! Gender swapping of pronouns, nouns and titles.

use triad_data::english::{AFTER_OBJECT_HER, GENDER_PAIRS, Gender};

/// `Some(true)` for a feminine pronoun.
pub(super) fn of_pronoun(word: &str) -> Option<bool> {
    Gender::of_pronoun(word).map(|gender| gender == Gender::Feminine)
}

pub(super) fn is_gendered(word: &str) -> bool {
    GENDER_PAIRS.contains_ignore_case(word)
}

/// Gives every such word the other gender.
pub(super) fn swap(words: &mut [String], tags: Option<&[String]>) {
    let listed = Vec::from_iter(GENDER_PAIRS.words());
    for at in 0..words.len() {
        let has_noun = || match tags {
            Some(tags) if tags[at].starts_with("PRP") => tags[at] == "PRP$",
            _ => (words.get(at + 1)).is_some_and(|next| {
                next.starts_with(char::is_alphanumeric)
                    && !AFTER_OBJECT_HER.contains_ignore_case(next)
            }),
        };
        let lower = words[at].to_lowercase();
        let other = match lower.as_str() {
            "her" if has_noun() => "his",
            "his" if !has_noun() && words.get(at + 1).is_none_or(|next| next != "very") => "hers",
            "miss" if lower == words[at] => continue,
            _ => match listed.iter().position(|&word| word == lower) {
                Some(place) => listed[place ^ 1],
                None => continue,
            },
        };
        words[at] = match words[at].starts_with(char::is_uppercase) {
            true => other[..1].to_uppercase() + &other[1..],
            false => other.into(),
        };
    }
}
