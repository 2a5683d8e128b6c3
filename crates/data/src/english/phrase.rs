//! The head, type, number and gender of a noun phrase, by rules that need no parser. They use Penn
//! or universal tags where there are any.

use super::function_words::is_word;
use super::{
    DEMONSTRATIVES, Gender, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS, POSTMODIFIER_OPENERS,
    PRONOUN_QUANTIFIERS, Pronoun, WordList, is_determiner,
};

const IRREGULAR_PLURALS: WordList = WordList("men women children people");

/// A mention's type, as a model feature. The order of the variants indexes learned weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhraseKind {
    Pronoun,
    Name,
    Definite,
    Demonstrative,
    Possessed,
    Indefinite,
    Bare,
    Verb,
}

impl PhraseKind {
    /// The number of variants.
    pub const COUNT: usize = 8;
}

/// The words of one mention.
pub struct Phrase<'a> {
    /// As they stand in the text.
    pub written: &'a [String],
    /// In lower case.
    pub lower: &'a [String],
    /// Their part-of-speech tags.
    pub tags: Option<&'a [String]>,
}

impl Phrase<'_> {
    fn tag(&self, index: usize) -> &str {
        self.tags.map_or("", |tags| &tags[index])
    }

    /// The pronoun, if the whole phrase is one.
    pub fn pronoun(&self) -> Option<Pronoun> {
        match self.lower {
            [word] if self.written[0] != "US" && !self.is_tagged_name(0) => Pronoun::of(word),
            [word, more] if PRONOUN_QUANTIFIERS.contains(more) => Pronoun::of(word),
            _ => None,
        }
    }

    /// The last word before anything that follows a noun: a preposition, a clause or a comma.
    pub fn head(&self) -> usize {
        let mut head = 0;
        let mut has_noun = false;
        for (index, word) in self.lower.iter().enumerate() {
            let tag = self.tag(index);
            let is_hyphenated = index > 0 && self.lower[index - 1] == "-";
            let starts_clause = tag.starts_with("VB") || matches!(tag, "IN" | "TO" | "MD" | "PRP");
            if has_noun && !is_hyphenated && (starts_clause || POSTMODIFIER_OPENERS.contains(word))
            {
                break;
            }
            if is_word(word) && !POSSESSIVE_MARKERS.contains(word) {
                let is_noun = match self.tags {
                    Some(_) => is_nominal(tag),
                    None => !is_determiner(word),
                };
                if is_noun || !has_noun {
                    head = index;
                }
                has_noun |= is_noun;
            } else if POSSESSIVE_MARKERS.contains(word) {
                has_noun = false;
            }
        }
        head
    }

    /// Its type, given its [`head`](Self::head).
    pub fn kind(&self, head: usize) -> PhraseKind {
        let first = self.lower[0].as_str();
        let is_capitalised = self.written[head].starts_with(char::is_uppercase);
        let has_possessor = self.lower[..head]
            .iter()
            .any(|word| POSSESSIVE_MARKERS.contains(word));
        if self.pronoun().is_some() {
            PhraseKind::Pronoun
        } else if self.is_tagged_name(head) || self.tags.is_none() && is_capitalised {
            PhraseKind::Name
        } else if self.tag(head).starts_with('V') {
            PhraseKind::Verb
        } else if has_possessor || POSSESSIVE_DETERMINERS.contains(first) {
            PhraseKind::Possessed
        } else if first == "the" {
            PhraseKind::Definite
        } else if DEMONSTRATIVES.contains(first) {
            PhraseKind::Demonstrative
        } else if is_determiner(first) {
            PhraseKind::Indefinite
        } else {
            PhraseKind::Bare
        }
    }

    /// `None` where the words do not say, as for "you".
    pub fn is_plural(&self, head: usize) -> Option<bool> {
        match self.pronoun() {
            Some(Pronoun::You) => return None,
            Some(Pronoun::We | Pronoun::They | Pronoun::These) => return Some(true),
            Some(_) => return Some(false),
            None => {}
        }
        if self.is_coordinated(head) {
            return Some(true);
        }
        let word = self.lower[head].as_str();
        match self.tag(head) {
            "NNS" | "NNPS" => Some(true),
            "NN" | "NNP" => Some(false),
            "CD" | "NUM" => None,
            _ => Some(
                word.ends_with('s') && !word.ends_with("ss") || IRREGULAR_PLURALS.contains(word),
            ),
        }
    }

    /// Whether "and" stands before the head or right after it.
    pub fn is_coordinated(&self, head: usize) -> bool {
        let joined = &self.lower[..self.lower.len().min(head + 2)];
        joined.iter().any(|word| word == "and")
    }

    /// The gender that its pronoun, title or head noun shows.
    pub fn gender(&self, head: usize) -> Option<Gender> {
        let title = Gender::of_noun(self.lower[0].trim_end_matches('.'));
        match self.pronoun() {
            Some(Pronoun::He) => Some(Gender::Masculine),
            Some(Pronoun::She) => Some(Gender::Feminine),
            _ if self.kind(head) == PhraseKind::Name => title,
            _ => Gender::of_noun(&self.lower[head]),
        }
    }

    fn is_tagged_name(&self, index: usize) -> bool {
        matches!(self.tag(index), "NNP" | "NNPS" | "PROPN")
    }
}

fn is_nominal(tag: &str) -> bool {
    tag.starts_with("NN") || matches!(tag, "PRP" | "CD" | "NOUN" | "PROPN" | "PRON" | "NUM")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The head, kind and number of a phrase written as `word/TAG`, or without tags.
    fn analyse(text: &str) -> (String, PhraseKind, Option<bool>) {
        let (written, tags): (Vec<String>, Vec<String>) = (text.split(' '))
            .map(|token| token.split_once('/').unwrap_or((token, "")))
            .map(|(word, tag)| (word.to_owned(), tag.to_owned()))
            .unzip();
        let lower: Vec<String> = written.iter().map(|word| word.to_lowercase()).collect();
        let phrase = Phrase {
            written: &written,
            lower: &lower,
            tags: text.contains('/').then_some(&tags[..]),
        };
        let head = phrase.head();
        (
            written[head].clone(),
            phrase.kind(head),
            phrase.is_plural(head),
        )
    }

    #[test]
    fn finds_the_head_kind_and_number_with_and_without_tags() {
        let cases = [
            (
                "the/DT old/JJ boats/NNS of/IN Oslo/NNP",
                "boats",
                PhraseKind::Definite,
                true,
            ),
            (
                "a/DT painted/VBN boat/NN sold/VBN here/RB",
                "boat",
                PhraseKind::Indefinite,
                false,
            ),
            ("Ilse/NNP 's/POS", "Ilse", PhraseKind::Name, false),
            (
                "Ilse/NNP 's/POS folding/VBG kayak/NN",
                "kayak",
                PhraseKind::Possessed,
                false,
            ),
            ("Ilse/NNP and/CC Omar/NNP", "Ilse", PhraseKind::Name, true),
            ("US/NNP", "US", PhraseKind::Name, false),
            ("sank/VBD", "sank", PhraseKind::Verb, false),
            (
                "that man who rowed",
                "man",
                PhraseKind::Demonstrative,
                false,
            ),
            ("her two sisters", "sisters", PhraseKind::Possessed, true),
            ("them", "them", PhraseKind::Pronoun, true),
        ];
        for (text, head, kind, plural) in cases {
            assert_eq!(analyse(text), (head.into(), kind, Some(plural)), "{text}");
        }
    }
}
