//! Words that tell a gender, apart from given names.

use super::WordList;

/// The order of the variants indexes learned weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gender {
    Masculine,
    Feminine,
}

impl Gender {
    /// The gender of a noun or title in lower case.
    pub fn of_noun(word: &str) -> Option<Self> {
        if MASCULINE_NOUNS.contains(word) {
            Some(Self::Masculine)
        } else {
            FEMININE_NOUNS.contains(word).then_some(Self::Feminine)
        }
    }

    /// The gender of a pronoun in any case.
    pub fn of_pronoun(word: &str) -> Option<Self> {
        if MASCULINE_PRONOUNS.contains_ignore_case(word) {
            Some(Self::Masculine)
        } else {
            FEMININE_PRONOUNS
                .contains_ignore_case(word)
                .then_some(Self::Feminine)
        }
    }
}

const MASCULINE_PRONOUNS: WordList = WordList("he him his himself");
const FEMININE_PRONOUNS: WordList = WordList("she her hers herself");
const MASCULINE_NOUNS: WordList = WordList(
    "mr sir lord king prince duke man boy gentleman father dad son brother husband uncle nephew \
     grandfather guy",
);
const FEMININE_NOUNS: WordList = WordList(
    "mrs ms miss madam lady queen princess duchess woman girl mother mom daughter sister wife \
     aunt niece grandmother",
);

/// Pairs for gender swapping, each masculine and then feminine. Where a word is in two pairs, the
/// first counts.
pub const GENDER_PAIRS: WordList = WordList(
    "he she him her his her his hers himself herself man woman men women boy girl boys girls \
     father mother fathers mothers son daughter sons daughters brother sister brothers sisters \
     husband wife husbands wives king queen kings queens prince princess duke duchess emperor \
     empress uncle aunt nephew niece gentleman lady gentlemen ladies lord lady sir madam mr. mrs. \
     mr mrs mr. ms. mr ms mr. miss actor actress dad mom daddy mommy papa mamma grandfather \
     grandmother grandpa grandma grandson granddaughter boyfriend girlfriend stepfather \
     stepmother widower widow male female guy gal master mistress monsieur madame chairman \
     chairwoman spokesman spokeswoman businessman businesswoman congressman congresswoman",
);
