//! Whether a name is singular or plural.

use triad_data::english::{
    NUMBER_WORDS, has_plural_form, is_common_word, is_determiner, is_form_of_address,
    is_proper_plural,
};

use super::Referent;
use super::shorten::Short;
use crate::rewrite::words::{is_numeral, is_word};

/// The grammatical number of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rewrite) enum Number {
    Singular,
    Plural,
    /// As for "Barclays" and "James".
    Unknown,
}

impl Number {
    /// The number of a name that the input gave, which only its spelling can tell.
    pub(in crate::rewrite) fn of_given(name: &str) -> Self {
        let last = name.rsplit(' ').next().unwrap_or_default();
        match has_plural_form(&last.to_lowercase()) {
            _ if name.contains(" and ") => Self::Plural,
            true if last.starts_with(char::is_lowercase) => Self::Plural,
            true => Self::Unknown,
            false => Self::Singular,
        }
    }
}

impl Short<'_> {
    /// "Mr. and Mrs. Marr" are two. "The founder and chair" may be one, and so is "the health and
    /// safety team".
    pub(super) fn is_list(&self) -> bool {
        let (phrase, head) = (&self.phrase, self.head);
        let has_article = is_determiner(phrase.word(head.start()));
        let joins = |at: usize| {
            let joins_names = phrase.is_capitalised(at - 1) && phrase.is_capitalised(at + 1);
            let joins_phrases = is_determiner(phrase.word(at + 1))
                || is_form_of_address(phrase.word(at - 1))
                || phrase.word(at - 1) == ",";
            match phrase.referent {
                Referent::Thing => false,
                Referent::Person => joins_phrases || joins_names && !has_article,
                Referent::Plural => {
                    let joins_heads =
                        at + 1 == head.last() || joins_names && phrase.is_capitalised(head.last());
                    joins_phrases || joins_heads || !has_article
                }
            }
        };
        let is_and = |&at: &usize| phrase.word(at) == "and" && !phrase.words.is_hyphenated(at);
        (head.start() + 1..head.last()).filter(is_and).any(joins)
    }

    fn head_noun(&self) -> usize {
        let noun = self.head.range().rfind(|&at| is_word(self.phrase.word(at)));
        noun.unwrap_or(self.head.start())
    }

    fn has_common_head(&self, is_common: bool) -> bool {
        let head = self.head_noun();
        !self.phrase.is_capitalised(head) || is_common && head == self.head.start()
    }

    /// `is_common` says whether its first word is a common one.
    pub(super) fn number(&self, is_common: bool) -> Number {
        let (phrase, head) = (&self.phrase, self.head_noun());
        let (first, noun) = (phrase.word(self.head.start()), phrase.word(head));
        let is_counted = NUMBER_WORDS.contains(first) && first != "one" && self.head.len() > 1;
        // As in "chapters one and two".
        let is_numbered = is_numeral(noun) && has_plural_form(phrase.word(head.saturating_sub(1)));
        if self.is_list() || is_counted || is_numbered {
            return Number::Plural;
        }
        // As "APIs" is, though "apis" would not be.
        let is_plural_acronym = phrase.words.written(head).ends_with("Is");
        if !has_plural_form(noun) && !is_plural_acronym {
            let may_be_list =
                (head.saturating_sub(1)..self.words.end()).any(|at| phrase.word(at) == "and");
            return if may_be_list {
                Number::Unknown
            } else {
                Number::Singular
            };
        }
        let is_plural = self.has_common_head(is_common)
            || is_determiner(first)
            || is_proper_plural(noun)
            || is_common_word(noun);
        if is_plural {
            Number::Plural
        } else {
            Number::Unknown
        }
    }

    /// Whether a plural can have no singular pronoun, as an amount such as "300 metres" can. One
    /// word may be a person's name in lower case.
    pub(super) fn is_only_plural(&self, is_common: bool) -> bool {
        let is_amount = is_numeral(self.phrase.word(self.head.start())) && self.words != self.head;
        let may_be_name = self.phrase.referent == Referent::Person && self.words.len() == 1;
        self.has_common_head(is_common) && !self.is_list() && !is_amount && !may_be_name
    }

    /// As "the manager" would, cut from "the manager in Leeds and her deputy".
    pub(super) fn drops_conjunct(&self) -> bool {
        let words = self.phrase.words;
        (self.words.end()..self.whole.last()).any(|at| {
            let is_phrase = is_determiner(&words.lower[at + 1]) || words.is_capitalised(at + 1);
            words.lower[at] == "and" && (is_phrase || !is_word(&words.lower[at - 1]))
        })
    }
}
