//! Where the head of a noun phrase ends, told without tags.

use triad_data::Span;
use triad_data::english::{
    BASE_VERBS, CLAUSE_OPENERS, FINITE_AUXILIARIES, FURTHER_POSTMODIFIERS, IRREGULAR_PAST_TENSES,
    MODAL_VERBS, NAME_SUFFIXES, POSSESSIVE_MARKERS, PREPOSITIONS, SIMPLE_PREPOSITIONS,
    SUBJECT_PRONOUNS, TIME_NOUNS, has_plural_form, is_common_modifier, is_determiner, is_past_form,
    is_present_participle,
};

use super::Referent;
use crate::rewrite::words::{Words, is_adverb, is_numeral, is_word, opens_object};

/// The most words from an opening bracket to a closing one that a name may hold.
const MAX_BRACKETED_WORDS: usize = 4;

/// A noun phrase, or a clause that a corpus took for one.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub words: &'a Words<'a>,
    pub span: Span,
    pub referent: Referent,
}

fn is_function_word(word: &str) -> bool {
    let lists = [
        PREPOSITIONS,
        CLAUSE_OPENERS,
        SUBJECT_PRONOUNS,
        FURTHER_POSTMODIFIERS,
    ];
    is_determiner(word) || lists.iter().any(|list| list.contains(word))
}

impl Phrase<'_> {
    /// A word in lower case, or nothing outside the phrase.
    pub(super) fn word(&self, at: usize) -> &str {
        match self.span.range().contains(&at) {
            true => &self.words.lower[at],
            false => "",
        }
    }

    pub(super) fn is_capitalised(&self, at: usize) -> bool {
        self.span.range().contains(&at) && self.words.is_capitalised(at)
    }

    pub(super) fn starting_at(self, start: usize) -> Option<Self> {
        let span = Span::non_empty(start, self.span.end())?;
        Some(Self { span, ..self })
    }

    /// The next "and", if the phrase may be a list.
    pub(super) fn next_and(&self, from: usize) -> Option<usize> {
        let and = (from..self.span.end()).find(|&at| self.word(at) == "and");
        and.filter(|_| self.referent == Referent::Plural)
    }

    /// The phrase up to its head, without what follows that. A clause has none.
    pub(super) fn up_to_head(&self) -> Option<Span> {
        let start = Some(self.span.start()).filter(|_| !self.opens_as_clause())?;
        let (mut at, mut has_noun) = (start, false);
        while at < self.span.end() {
            let word = self.word(at);
            if self.words.is_hyphen(at) || self.words.is_hyphenated(at) && !self.opens_aside(at) {
                has_noun = is_word(word);
            } else if let Some(end) = self.inner_bracket_end(at) {
                at = end;
            } else if self.awaits_noun(at) {
                has_noun = false;
            } else if at > start && (self.opens_aside(at) || !has_noun && self.ends_nounless(at)) {
                break;
            } else if has_noun && self.is_finite_verb(at) {
                return self.before_subject(at);
            } else if has_noun && self.opens_postmodifier(at) {
                let before_subject = self.before_subject(at).filter(|_| is_past_form(word));
                return before_subject.or(Span::non_empty(start, at));
            } else if is_word(word) {
                let is_adverb = !has_noun && is_adverb(word) && !self.is_capitalised(at);
                has_noun = !is_determiner(word) && !is_adverb;
            }
            at += 1;
        }
        Span::non_empty(start, at)
    }

    /// As in "to close the mine", "closing the mine" and "that the mine closed".
    fn opens_as_clause(&self) -> bool {
        let start = self.span.start();
        let (first, second) = (self.word(start), self.word(start + 1));
        let is_in_name =
            self.is_capitalised(start) && (second.is_empty() || self.is_capitalised(start + 1));
        let is_verb =
            BASE_VERBS.contains(first) || is_present_participle(first) || is_past_form(first);
        let lists = [
            CLAUSE_OPENERS,
            SUBJECT_PRONOUNS,
            FINITE_AUXILIARIES,
            SIMPLE_PREPOSITIONS,
        ];
        let opens = lists.iter().any(|list| list.contains(first))
            || (is_verb || first == "that") && opens_object(second);
        opens && !is_in_name && !self.words.is_hyphenated(start)
    }

    /// Whether the head is still to come after this word.
    fn awaits_noun(&self, at: usize) -> bool {
        match self.word(at) {
            "and" | "or" | "&" => true,
            "," => self.is_inner_comma(at),
            word => POSSESSIVE_MARKERS.contains(word),
        }
    }

    fn opens_aside(&self, at: usize) -> bool {
        let word = self.word(at);
        !word.is_empty() && word.chars().all(|sign| ",([<-—–:;|".contains(sign))
    }

    /// As in "some of" and "those who", but not in "the above address".
    fn ends_nounless(&self, at: usize) -> bool {
        let word = self.word(at);
        let ends =
            CLAUSE_OPENERS.contains(word) || SIMPLE_PREPOSITIONS.contains(word) || word == "that";
        ends && !self.is_capitalised(at)
    }

    /// The closing bracket, in a phrase such as "the protective equipment (PPE) policy".
    fn inner_bracket_end(&self, at: usize) -> Option<usize> {
        let end = (at..at + MAX_BRACKETED_WORDS)
            .find(|&end| self.word(at) == "(" && self.word(end) == ")")?;
        (is_word(self.word(end + 1)) && !self.opens_postmodifier(end + 1)).then_some(end)
    }

    /// As in "Corvane, Inc.", "Ilse, Bram and Cor" and "a big, red boat".
    fn is_inner_comma(&self, at: usize) -> bool {
        let (start, next) = (self.span.start(), self.word(at + 1));
        if NAME_SUFFIXES.contains(next.trim_end_matches('.')) {
            return true;
        }
        if let Some(and) = self.next_and(at) {
            // The items of a list are alike, and an apposition is unlike the name before it.
            let is_alike = self.is_capitalised(at - 1) == self.is_capitalised(at + 1)
                || is_determiner(self.word(start)) && is_determiner(next);
            let is_plain = |at| {
                !PREPOSITIONS.contains(self.word(at)) && !CLAUSE_OPENERS.contains(self.word(at))
            };
            return and == at + 1 || is_alike && (at + 1..and).all(is_plain);
        }
        let is_lower_case =
            |at| self.word(at).starts_with(char::is_alphabetic) && !self.is_capitalised(at);
        (is_lower_case(at - 1) || at - 1 == start && is_common_modifier(self.word(start)))
            && is_lower_case(at + 1)
            && !self.opens_postmodifier(at + 1)
            && (is_word(self.word(at + 2)) || self.word(at + 2) == "," && is_common_modifier(next))
    }

    fn is_finite_verb(&self, at: usize) -> bool {
        let (word, next) = (self.word(at), self.word(at + 1));
        match word {
            _ if self.is_capitalised(at) || word == "am" => false,
            _ if FINITE_AUXILIARIES.contains(word) || IRREGULAR_PAST_TENSES.contains(word) => true,
            // As against "the last will" and "a tin can of beans".
            _ if MODAL_VERBS.contains(word) => !matches!(next, "" | "of"),
            _ if FURTHER_POSTMODIFIERS.contains(word) => false,
            _ => {
                is_past_form(word) && is_determiner(next) && !TIME_NOUNS.contains(self.word(at + 2))
            }
        }
    }

    /// "The report" in "the report Anna wrote", given the verb.
    fn before_subject(&self, verb: usize) -> Option<Span> {
        let start = self.span.start();
        let noun = (start..verb).rfind(|&at| !self.is_capitalised(at))?;
        let word = self.word(noun);
        let is_noun = has_plural_form(word)
            || is_word(word)
                && !is_common_modifier(word)
                && noun > start
                && is_determiner(self.word(start));
        let has_subject = noun + 1 < verb && self.word(verb + 1) != "by";
        (is_noun && has_subject).then(|| Span::new(start, noun + 1))
    }

    /// As in "last week" and "next door".
    fn opens_adverbial(&self, at: usize) -> bool {
        let next = self.word(at + 1);
        matches!(self.word(at), "last" | "next") && (TIME_NOUNS.contains(next) || next == "door")
    }

    /// Whether a word that follows a noun starts a phrase or a clause about it.
    fn opens_postmodifier(&self, at: usize) -> bool {
        let (word, next) = (self.word(at), self.word(at + 1));
        if self.is_capitalised(at) && !self.words.document.is_title(at) {
            return word == "i" && !next.is_empty() && !self.is_capitalised(at - 1);
        }
        match word {
            // As against "the follow up call" and "the check in".
            "up" | "off" | "out" | "down" => {
                is_determiner(next) || matches!(next, "of" | "to" | "there")
            }
            _ if next.is_empty() && (word == "in" || word.ends_with("ing")) => false,
            "next" | "close" if next == "to" => true,
            _ if is_function_word(word) || self.opens_adverbial(at) || next == "than" => true,
            _ if is_adverb(word) => {
                next.is_empty()
                    || FURTHER_POSTMODIFIERS.contains(next)
                    || self.is_postposed_participle(at + 1)
            }
            _ => self.is_postposed_participle(at),
        }
    }

    /// As in "the report published today" and "the man standing there", but not in "the new
    /// improved model".
    fn is_postposed_participle(&self, at: usize) -> bool {
        let (before, word, next) = (self.word(at - 1), self.word(at), self.word(at + 1));
        let follows_plural =
            has_plural_form(before) && before != "sales" && !self.is_capitalised(at - 1);
        if is_present_participle(word) {
            return follows_plural || is_function_word(next) && next != "of";
        }
        let has_complement = is_function_word(next)
            || is_adverb(next)
            || is_numeral(next)
            || self.opens_adverbial(at + 1);
        let is_last = !is_word(next) && !matches!(next, "," | "-");
        is_past_form(word) && (follows_plural || has_complement || is_last)
    }
}
