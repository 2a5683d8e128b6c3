//! How the spelling of one personal name can stand for another.

use triad_data::english::{
    NounClass, PLACE_NOUNS, SURNAME_TITLES, is_common_word, is_nickname, usual_gender,
};

use super::Name;

/// What a name has of a fuller one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    /// "Marr" of "Mr. Marr", and "Ilse Marr" of "Miss Ilse Greta Marr".
    Whole,
    GivenName,
    Surname,
    Nickname,
}

impl Name {
    /// How it shortens a person's name, if it does.
    pub(super) fn variant_of(&self, full: &Self) -> Option<Variant> {
        let (own, words) = (self.personal_words()?, full.personal_words()?);
        let (given, surname) = (words.first()?, words.last()?);
        let [only] = own else {
            let is_shorter = self.resembles(full) && own.len() <= words.len();
            return (is_shorter && own.last() == Some(surname)).then_some(Variant::Whole);
        };
        if own == words {
            return (!self.has_title()).then_some(Variant::Whole);
        }
        // In "Mrs. Alan Marr" the given name is her husband's.
        let genders = usual_gender(given).zip(full.gender());
        let may_be_given = !self.is_surname()
            && !full.is_surname()
            && genders.is_none_or(|(usual, shown)| usual == shown);
        match only {
            _ if only == given => may_be_given.then_some(Variant::GivenName),
            _ if only == surname => {
                (self.title.as_deref() != Some("sir")).then_some(Variant::Surname)
            }
            _ => (may_be_given && is_nickname(only, given)).then_some(Variant::Nickname),
        }
    }

    /// Without a rank, or a place as in "Ilse Marr of Oslo". A list and "the Duke of Oslo" have
    /// none.
    pub(super) fn personal_words(&self) -> Option<&[String]> {
        let words = self.without_rank();
        match words.iter().position(|word| word == "of") {
            _ if self.is_list() => None,
            Some(of) => (of > 1).then(|| &words[..of]),
            None => Some(words),
        }
    }

    /// Whether it is a given name and a surname, which "Victoria Street" is not.
    pub(super) fn looks_personal(&self) -> bool {
        let is_noun = |word: &String| {
            NounClass::of(word).is_some() || PLACE_NOUNS.contains(word) || is_common_word(word)
        };
        self.usual_gender().is_some() && !self.words.last().is_some_and(is_noun)
    }

    pub(super) fn has_title(&self) -> bool {
        self.title.is_some() || self.without_rank().len() < self.words.len()
    }

    /// As in "Mr. James" and "Colonel James", but not "Sir James".
    pub(super) fn is_surname(&self) -> bool {
        let title = self.title.as_ref().or(self.words.first());
        self.has_title()
            && self.without_rank().len() == 1
            && title.is_some_and(|title| SURNAME_TITLES.contains(title))
    }
}
