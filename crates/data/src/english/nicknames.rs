//! The short forms and diminutives of given names.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{EXCLAMATIONS, WordList};

/// Short forms that the spelling does not show, each after its full name and a colon.
const IRREGULAR: WordList = WordList(
    "andrew:andy ann:nan anne:nan anthony:tony barbara:babs catherine:kate catherine:kit \
     charles:chuck christopher:kit dorothy:doll dorothy:dot edward:ned edward:ted edmund:ned \
     eleanor:nell eleanor:nora elisabeth:bess elisabeth:bet elisabeth:liz elizabeth:bess \
     elizabeth:bet elizabeth:betsy elizabeth:libby ellen:nell frances:fanny francis:frank \
     harriet:hatty helen:nell henry:hal henry:hank henry:harry james:jem james:jim john:jack \
     joseph:joe katharine:kit katherine:kit laurence:larry lawrence:larry margaret:madge \
     margaret:mag margaret:meg margaret:peg martha:patty mary:molly mary:polly michael:mick \
     michael:mike nathaniel:nate rebecca:beck richard:dick richard:rick robert:bob sarah:sal \
     stephen:steve susan:sue theodore:ted thomas:tom virginia:ginny william:bill",
);
/// A shorter stem opens too many names.
const MIN_STEM: usize = 3;
/// A longer word is no given name.
const MAX_LETTERS: usize = 20;

/// Whether `short` can be a familiar form of the given name `full`. Both are in lower case.
///
/// It is the start of the name, a later syllable of a long one, or irregular, and may then take -y
/// or -ie: "Eliza", "Beth", "Lizzy" and "Bessie". Many such forms are names in their own right, so
/// the spelling proves nothing by itself.
pub fn is_nickname(short: &str, full: &str) -> bool {
    static PAIRS: LazyLock<HashSet<(&str, &str)>> =
        LazyLock::new(|| (IRREGULAR.words().filter_map(|pair| pair.split_once(':'))).collect());
    let is_word = |word: &str| word.len() <= MAX_LETTERS && word.chars().all(char::is_alphabetic);
    if short == full || EXCLAMATIONS.contains(short) || !is_word(short) || !is_word(full) {
        return false;
    }
    let stems = diminutive_stems(short);
    let is_irregular = |form: &str| PAIRS.contains(&(full, form));
    let is_clipped = |form: &str| {
        // "Paul" is not short for "Paula", nor "Ann" for "Anna".
        form.len() >= MIN_STEM && form.len() + 2 <= full.len() && is_syllable_of(form, full)
    };
    // "Annie", "Johnny", "Eddie" and "Rosie" keep all or nearly all of the name.
    let opens = |stem: &str| stem.len() >= MIN_STEM - 1 && full.starts_with(stem);
    let is_doubled = stems.len() > 1;
    is_irregular(short)
        || is_clipped(short)
        || stems.iter().any(|stem| {
            is_irregular(stem)
                || is_clipped(stem)
                || opens(stem) && (is_doubled || stem.len() >= MIN_STEM)
        })
}

/// "Lizz" and "Liz" for "Lizzy", and nothing for a word without such an ending.
fn diminutive_stems(word: &str) -> Vec<&str> {
    let endings = ["ie", "ey", "y"];
    let Some(stem) = endings.iter().find_map(|end| word.strip_suffix(end)) else {
        return Vec::new();
    };
    let mut letters = stem.char_indices().rev();
    match (letters.next(), letters.next()) {
        (Some((at, last)), Some((_, before))) if last == before || (before, last) == ('c', 'k') => {
            vec![stem, &stem[..at]]
        }
        _ => vec![stem],
    }
}

/// Whether it opens the name, or ends it, or starts at its second letter after a vowel.
fn is_syllable_of(form: &str, full: &str) -> bool {
    // "Nick" is spelled "Nic" in "Nicholas".
    let form = form
        .strip_suffix('k')
        .filter(|rest| rest.ends_with('c'))
        .unwrap_or(form);
    let after_vowel = full.strip_prefix(['a', 'e', 'i', 'o', 'u']);
    full.starts_with(form)
        || full.len() >= form.len() + 3 && full.ends_with(form)
        || after_vowel.is_some_and(|rest| rest.starts_with(form))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nickname_is_clipped_or_irregular_and_may_be_a_diminutive() {
        let pairs = "eliza:elizabeth lizzy:elizabeth beth:elizabeth bessie:elizabeth annie:ann \
                     johnny:john eddie:edward rosie:rose nick:nicholas vicky:victoria \
                     kitty:catherine billy:william tommy:thomas bella:isabella gwen:gwendolyn \
                     charlie:charles zoëy:zoë";
        for (short, full) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert!(is_nickname(short, full), "{short}");
        }
    }

    #[test]
    fn names_that_only_look_alike_are_none() {
        let pairs = "paul:paula ann:anna jane:janet lydia:lizzy al:alice amy:amos ilse:ilse \
                     elizabeth:beth god:godfrey y:yves :ann liz:felizitas r2:r2d2";
        for (short, full) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert!(!is_nickname(short, full), "{short}");
        }
    }
}
