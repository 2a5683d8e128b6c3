//! A document's words, as the rules of grammar look at them.

use std::borrow::Cow;

use triad_data::english::{
    CLAUSE_OPENERS, MID_POSITION_ADVERBS, NEVER_AFTER_POSSESSIVE, NUMBER_WORDS, PREPOSITIONS,
    PREVERBAL_ADVERBS, SUBJECT_PRONOUNS, is_adverb_in_ly, is_determiner,
};
use triad_data::{Document, Layout, Span};

/// No rule looks further than this from a word, so that an endless sentence costs no more.
const HORIZON: usize = 40;

pub(crate) struct Words<'a> {
    pub document: &'a Document,
    pub layout: &'a Layout,
    /// In lower case, with straight apostrophes.
    pub lower: Vec<String>,
    /// False for a document that came as words, whose spaces say nothing.
    has_spacing: bool,
}

impl<'a> Words<'a> {
    pub(crate) fn new(document: &'a Document, layout: &'a Layout) -> Self {
        let lower = |word: &String| word.to_lowercase().replace('’', "'");
        Self {
            document,
            layout,
            lower: document.words().iter().map(lower).collect(),
            has_spacing: matches!(document.layout(), Cow::Borrowed(_)),
        }
    }

    pub(super) fn written(&self, at: usize) -> &'a str {
        &self.document.words()[at]
    }

    pub(super) fn tag(&self, at: usize) -> &str {
        self.document.tags().map_or("", |tags| &tags[at])
    }

    pub(super) fn is_capitalised(&self, at: usize) -> bool {
        self.written(at).contains(char::is_uppercase)
    }

    /// Whether a word's whole sentence is set in capitals.
    pub(super) fn is_in_capitals(&self, at: usize) -> bool {
        let sentence = self.sentence(at);
        let mut words = self.document.words()[sentence.range()].iter().take(HORIZON);
        sentence.len() > 2 && !words.any(|word| word.chars().take(2).any(char::is_lowercase))
    }

    pub(super) fn sentence(&self, at: usize) -> Span {
        let sentences = self.document.sentences();
        sentences[sentences.partition_point(|sentence| sentence.end() <= at)]
    }

    /// The word so many places from this one in lower case, or nothing beyond its sentence.
    pub(super) fn beside(&self, at: usize, offset: isize) -> &str {
        let other = at.checked_add_signed(offset);
        let other = other.filter(|other| self.sentence(at).range().contains(other));
        other.map_or("", |other| &self.lower[other])
    }

    /// The words that follow in the sentence, in lower case.
    pub(super) fn after(&self, at: usize) -> &[String] {
        &self.lower[at + 1..self.sentence(at).end().min(at + 1 + HORIZON)]
    }

    /// Whether no space lies between this word and the one before it.
    pub(super) fn is_joined(&self, at: usize) -> bool {
        at > 0 && at < self.lower.len() && !self.layout.gap_before(at).contains(char::is_whitespace)
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.layout.gap_before(at).contains(['\n', '\r'])
    }

    /// Whether a word is a hyphen or a slash within a compound, and not a dash.
    pub(super) fn is_hyphen(&self, at: usize) -> bool {
        let is_sign = |word: &String| word == "-" || word == "/";
        self.lower.get(at).is_some_and(is_sign)
            && (!self.has_spacing || self.is_joined(at) && self.is_joined(at + 1))
    }

    /// Whether a word is part of a compound such as "in-laws".
    pub(super) fn is_hyphenated(&self, at: usize) -> bool {
        self.is_hyphen(at + 1) || at > 0 && self.is_hyphen(at - 1)
    }
}

/// A word of a list, or nothing beyond its end.
pub(super) fn nth(words: &[String], index: usize) -> &str {
    words.get(index).map_or("", String::as_str)
}

pub(super) fn is_word(word: &str) -> bool {
    word.trim_start_matches('@')
        .starts_with(char::is_alphanumeric)
}

pub(super) fn is_contraction(word: &str) -> bool {
    matches!(word, "'s" | "'d" | "'ll" | "'re" | "'ve")
}

/// Whether a word in lower case starts a noun phrase, so that the word before it may be a verb.
pub(super) fn opens_object(word: &str) -> bool {
    is_determiner(word) && word != "that" || matches!(word, "it" | "him" | "them" | "me" | "us")
}

/// Whether a word in lower case cannot go on a noun phrase that has its determiner.
pub(super) fn ends_phrase(word: &str) -> bool {
    let lists = [
        PREPOSITIONS,
        NEVER_AFTER_POSSESSIVE,
        CLAUSE_OPENERS,
        SUBJECT_PRONOUNS,
    ];
    !is_word(word) || word == "such" || lists.iter().any(|list| list.contains(word))
}

pub(super) fn is_numeral(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit()) || NUMBER_WORDS.contains(word)
}

/// Whether a word in lower case is an adverb that may precede a verb.
pub(super) fn is_adverb(word: &str) -> bool {
    MID_POSITION_ADVERBS.contains(word) || PREVERBAL_ADVERBS.contains(word) || is_adverb_in_ly(word)
}

/// These words from the first that is no adverb.
pub(super) fn skip_adverbs(words: &[String]) -> &[String] {
    &words[words.iter().take_while(|word| is_adverb(word)).count()..]
}

/// Whether a text has capitals and no lower case.
pub(super) fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// A name in the place of a word, which may open a sentence or be set in capitals.
pub(super) fn with_capitals_of(word: &str, name: String) -> String {
    match word {
        _ if is_in_capitals(word) => name.to_uppercase(),
        _ if word.starts_with(char::is_uppercase) => capitalised(&name),
        _ => name,
    }
}

/// A name such as "iPhone" or "nina_k" keeps its spelling.
pub(super) fn capitalised(name: &str) -> String {
    let (mut letters, first_word) = (name.chars(), name.split(' ').next().unwrap_or_default());
    match letters.next() {
        Some(first)
            if !first_word.contains(|letter: char| {
                letter.is_uppercase() || matches!(letter, '_' | '.' | '@')
            }) =>
        {
            first.to_uppercase().chain(letters).collect()
        }
        _ => name.to_owned(),
    }
}

/// A first word with more capitals than one keeps them all.
pub(super) fn uncapitalised(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) if !letters.as_str().starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => name.to_owned(),
    }
}
