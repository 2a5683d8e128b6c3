//! Rules of English that need no parser. They use Penn or universal tags where there are any.

/// A set of pronouns that can stand for one another, such as "she", "her" and "herself".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pronoun {
    I,
    We,
    You,
    He,
    She,
    It,
    They,
    This,
    These,
}

impl Pronoun {
    pub(crate) const COUNT: usize = 9;

    pub(crate) fn of(word: &str) -> Option<Self> {
        Some(match word {
            "i" | "me" | "my" | "mine" | "myself" => Self::I,
            "we" | "us" | "our" | "ours" | "ourselves" | "'s" | "’s" => Self::We,
            "you" | "your" | "yours" | "yourself" | "yourselves" | "ya" | "ye" | "thou"
            | "thee" | "thy" | "thine" | "thyself" => Self::You,
            "he" | "him" | "his" | "himself" => Self::He,
            "she" | "her" | "hers" | "herself" => Self::She,
            "it" | "its" | "itself" => Self::It,
            "they" | "them" | "their" | "theirs" | "themselves" | "em" | "'em" => Self::They,
            "this" | "that" => Self::This,
            "these" | "those" => Self::These,
            _ => return None,
        })
    }
}

/// The form of a mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Pronoun,
    Name,
    Definite,
    Demonstrative,
    Possessed,
    Indefinite,
    Bare,
    Verb,
}

impl Kind {
    pub(super) const COUNT: usize = 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gender {
    Masculine,
    Feminine,
}

/// The words of one mention.
pub(super) struct Phrase<'a> {
    pub(super) written: &'a [String],
    pub(super) lower: &'a [String],
    pub(super) tags: Option<&'a [String]>,
}

impl Phrase<'_> {
    fn tag(&self, index: usize) -> &str {
        self.tags.map_or("", |tags| &tags[index])
    }

    pub(super) fn pronoun(&self) -> Option<Pronoun> {
        match self.lower {
            [word] if self.written[0] != "US" && !self.is_tagged_name(0) => Pronoun::of(word),
            [word, more] if matches!(more.as_str(), "all" | "both" | "guys") => Pronoun::of(word),
            _ => None,
        }
    }

    /// The last word before anything that follows a noun: a preposition, a clause or a comma.
    pub(super) fn head(&self) -> usize {
        let mut head = 0;
        let mut has_noun = false;
        for (index, word) in self.lower.iter().enumerate() {
            let tag = self.tag(index);
            let is_hyphenated = index > 0 && self.lower[index - 1] == "-";
            let starts_clause = tag.starts_with("VB") || matches!(tag, "IN" | "TO" | "MD" | "PRP");
            if has_noun && !is_hyphenated && (starts_clause || follows_nouns(word)) {
                break;
            }
            if is_word(word) && !is_possessive_mark(word) {
                let is_noun = match self.tags {
                    Some(_) => is_nominal(tag),
                    None => !is_determiner(word),
                };
                if is_noun || !has_noun {
                    head = index;
                }
                has_noun |= is_noun;
            } else if is_possessive_mark(word) {
                has_noun = false;
            }
        }
        head
    }

    pub(super) fn kind(&self, head: usize) -> Kind {
        let first = self.lower[0].as_str();
        let is_capitalised = self.written[head].starts_with(char::is_uppercase);
        let has_possessor = self.lower[..head].iter().any(|w| is_possessive_mark(w));
        if self.pronoun().is_some() {
            Kind::Pronoun
        } else if self.is_tagged_name(head) || self.tags.is_none() && is_capitalised {
            Kind::Name
        } else if self.tag(head).starts_with('V') {
            Kind::Verb
        } else if has_possessor || is_possessive_pronoun(first) {
            Kind::Possessed
        } else if first == "the" {
            Kind::Definite
        } else if matches!(first, "this" | "that" | "these" | "those") {
            Kind::Demonstrative
        } else if is_determiner(first) {
            Kind::Indefinite
        } else {
            Kind::Bare
        }
    }

    /// `None` where the words do not say, as for "you".
    pub(super) fn is_plural(&self, head: usize) -> Option<bool> {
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
                word.ends_with('s') && !word.ends_with("ss")
                    || matches!(word, "men" | "women" | "children" | "people"),
            ),
        }
    }

    pub(super) fn is_coordinated(&self, head: usize) -> bool {
        let joined = &self.lower[..self.lower.len().min(head + 2)];
        joined.iter().any(|word| word == "and")
    }

    pub(super) fn gender(&self, head: usize) -> Option<Gender> {
        let title = gender_of_noun(self.lower[0].trim_end_matches('.'));
        match self.pronoun() {
            Some(Pronoun::He) => Some(Gender::Masculine),
            Some(Pronoun::She) => Some(Gender::Feminine),
            _ if self.kind(head) == Kind::Name => title,
            _ => gender_of_noun(&self.lower[head]),
        }
    }

    fn is_tagged_name(&self, index: usize) -> bool {
        matches!(self.tag(index), "NNP" | "NNPS" | "PROPN")
    }
}

fn is_word(word: &str) -> bool {
    word.chars().any(char::is_alphanumeric)
}

/// Whether a word says something about what a mention refers to.
pub(super) fn is_content(word: &str) -> bool {
    is_word(word) && !is_determiner(word) && !follows_nouns(word) && !is_possessive_mark(word)
}

pub(super) fn is_possessive_mark(word: &str) -> bool {
    matches!(word, "'s" | "’s" | "'" | "’")
}

pub(super) fn is_possessive_pronoun(word: &str) -> bool {
    is_one_of(word, "my your his her its our their thy")
}

pub(crate) fn is_determiner(word: &str) -> bool {
    let determiners = "the a an this that these those some any each every no all both another";
    is_one_of(word, determiners) || is_possessive_pronoun(word)
}

fn is_nominal(tag: &str) -> bool {
    tag.starts_with("NN") || matches!(tag, "PRP" | "CD" | "NOUN" | "PROPN" | "PRON" | "NUM")
}

pub(crate) fn follows_nouns(word: &str) -> bool {
    is_one_of(
        word,
        "of in on at by for from with without to about into over under between near like as \
         who whom whose which that where when and or but , ( [ : ; -- — –",
    )
}

fn gender_of_noun(word: &str) -> Option<Gender> {
    let masculine = "mr sir lord king prince duke man boy gentleman father dad son brother \
                     husband uncle nephew grandfather guy";
    let feminine = "mrs ms miss madam lady queen princess duchess woman girl mother mom daughter \
                    sister wife aunt niece grandmother";
    if is_one_of(word, masculine) {
        Some(Gender::Masculine)
    } else {
        is_one_of(word, feminine).then_some(Gender::Feminine)
    }
}

pub(crate) fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The head, kind and number of a phrase written as `word/TAG`, or without tags.
    fn analyse(text: &str) -> (String, Kind, Option<bool>) {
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
                Kind::Definite,
                true,
            ),
            (
                "a/DT painted/VBN boat/NN sold/VBN here/RB",
                "boat",
                Kind::Indefinite,
                false,
            ),
            ("Ilse/NNP 's/POS", "Ilse", Kind::Name, false),
            (
                "Ilse/NNP 's/POS folding/VBG kayak/NN",
                "kayak",
                Kind::Possessed,
                false,
            ),
            ("Ilse/NNP and/CC Omar/NNP", "Ilse", Kind::Name, true),
            ("US/NNP", "US", Kind::Name, false),
            ("sank/VBD", "sank", Kind::Verb, false),
            ("that man who rowed", "man", Kind::Demonstrative, false),
            ("her two sisters", "sisters", Kind::Possessed, true),
            ("them", "them", Kind::Pronoun, true),
        ];
        for (text, head, kind, plural) in cases {
            assert_eq!(analyse(text), (head.into(), kind, Some(plural)), "{text}");
        }
    }
}
