//! The words of English that tell a gender, but for names.

/// Masculine, then feminine. Where a word is in two pairs, the first counts.
const PAIRS: &str = "he she him her his her his hers himself herself man woman men women boy girl \
    boys girls father mother fathers mothers son daughter sons daughters brother sister brothers \
    sisters husband wife husbands wives king queen kings queens prince princess duke duchess \
    emperor empress uncle aunt nephew niece gentleman lady gentlemen ladies lord lady sir madam \
    mr. mrs. mr mrs mr. ms. mr ms mr. miss actor actress dad mom daddy mommy papa mamma grandfather \
    grandmother grandpa grandma grandson granddaughter boyfriend girlfriend stepfather stepmother \
    widower widow male female guy gal master mistress monsieur madame chairman chairwoman \
    spokesman spokeswoman businessman businesswoman congressman congresswoman";

/// Before one of these, `her` is an object.
const NO_NOUN: &str = "a an the this that these those to of in on at by for from with into as \
    about after before up down out off away over through and or but if when while than so not \
    again now then there here is was were had has have would could will he she it they i we you his \
    her my what how all very";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// `Some(true)` for a feminine pronoun.
pub(super) fn of_pronoun(word: &str) -> Option<bool> {
    let is_feminine = is_in("she her hers herself", word);
    (is_feminine || is_in("he him his himself", word)).then_some(is_feminine)
}

pub(super) fn is_gendered(word: &str) -> bool {
    is_in(PAIRS, word)
}

/// Gives every such word the other gender.
pub(super) fn swap(words: &mut [String], tags: Option<&[String]>) {
    let listed = Vec::from_iter(PAIRS.split(' '));
    for at in 0..words.len() {
        let has_noun = || match tags {
            Some(tags) if tags[at].starts_with("PRP") => tags[at] == "PRP$",
            _ => (words.get(at + 1)).is_some_and(|next| {
                next.starts_with(char::is_alphanumeric) && !is_in(NO_NOUN, next)
            }),
        };
        let lower = words[at].to_lowercase();
        let other = match lower.as_str() {
            "her" if has_noun() => "his",
            "his" if !has_noun() && words.get(at + 1).is_none_or(|next| next != "very") => "hers",
            "miss" if lower == words[at] => continue,
            _ => match listed.iter().position(|&own| own == lower) {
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
