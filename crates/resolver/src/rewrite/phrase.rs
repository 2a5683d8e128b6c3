//! Where the head of a noun phrase ends, told without tags.

use triad_data::Span;
use triad_data::english::{
    CLAUSE_OPENERS, FINITE_AUXILIARIES, FURTHER_POSTMODIFIERS, IRREGULAR_PAST_TENSES, MODAL_VERBS,
    NAME_SUFFIXES, POSSESSIVE_MARKERS, PREPOSITIONS, SUBJECT_PRONOUNS, TIME_NOUNS, has_plural_form,
    is_determiner, is_past_form, is_present_participle,
};

use super::words::{Words, is_adverb, is_numeral, is_word};

/// A noun phrase, or a clause that a corpus took for one.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub words: &'a Words<'a>,
    pub span: Span,
    /// Whether its commas may separate the items of a list.
    pub may_be_list: bool,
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

    /// The phrase up to its head, without what follows that. A clause has none.
    pub(super) fn up_to_head(&self) -> Option<Span> {
        let (mut at, mut has_noun) = (self.span.start(), false);
        while at < self.span.end() {
            let word = self.word(at);
            if self.words.is_hyphen(at) || self.words.is_hyphenated(at) && !self.opens_aside(at) {
                has_noun = is_word(word);
            } else if let Some(end) = self.inner_bracket_end(at) {
                at = end;
            } else if POSSESSIVE_MARKERS.contains(word) || matches!(word, "and" | "or" | "&") {
                has_noun = false;
            } else if word == "," && self.is_inner_comma(at) {
                has_noun = false;
            } else if at > self.span.start() && self.opens_aside(at) {
                break;
            } else if has_noun && self.is_finite_verb(at) {
                return self.before_subject(at);
            } else if has_noun && self.opens_postmodifier(at) {
                let subject = self.before_subject(at).filter(|_| is_past_form(word));
                return subject.or(Span::non_empty(self.span.start(), at));
            } else if !has_noun && self.ends_at_determiner(at) {
                break;
            } else if is_word(word) {
                has_noun = !is_determiner(word)
                    && (has_noun || !is_adverb(word) || self.is_capitalised(at));
            }
            at += 1;
        }
        Span::non_empty(self.span.start(), at)
    }

    fn opens_aside(&self, at: usize) -> bool {
        matches!(
            self.word(at),
            "," | "(" | "[" | "<" | "-" | "--" | "—" | "–" | ":" | ";" | "|"
        )
    }

    /// As in "some of" and "those who", but not "the above address".
    fn ends_at_determiner(&self, at: usize) -> bool {
        let word = self.word(at);
        at > self.span.start()
            && (CLAUSE_OPENERS.contains(word) && !self.is_capitalised(at)
                || matches!(word, "of" | "in" | "with" | "from" | "that"))
    }

    /// The closing bracket, in a phrase such as "the protective equipment (PPE) policy".
    fn inner_bracket_end(&self, at: usize) -> Option<usize> {
        let end = (at..at + 4).find(|&end| self.word(at) == "(" && self.word(end) == ")")?;
        (is_word(self.word(end + 1)) && !self.opens_postmodifier(end + 1)).then_some(end)
    }

    /// As in "Corvane, Inc.", "a big, red boat" and "Ilse, Bram and Cor".
    fn is_inner_comma(&self, at: usize) -> bool {
        let next = self.word(at + 1);
        if NAME_SUFFIXES.contains(next.trim_end_matches('.')) {
            return true;
        }
        let start = self.span.start();
        let Some(and) = (at + 1..self.span.end())
            .find(|&and| self.word(and) == "and")
            .filter(|_| self.may_be_list)
        else {
            let is_modifier =
                |at| !self.is_capitalised(at) && self.word(at).starts_with(char::is_alphabetic);
            return is_modifier(at + 1)
                && (is_modifier(at - 1)
                    || at - 1 == start
                        && !self.is_capitalised(at + 2)
                        && self.word(at + 2) != "of")
                && !self.opens_postmodifier(at + 1)
                && is_word(self.word(at + 2));
        };
        // The items of a list are alike, and an apposition is unlike the name before it.
        let is_plain = |item: usize| {
            !PREPOSITIONS.contains(self.word(item)) && !CLAUSE_OPENERS.contains(self.word(item))
        };
        let is_alike = self.is_capitalised(at - 1) == self.is_capitalised(at + 1)
            || is_determiner(self.word(start)) && is_determiner(next);
        and == at + 1 || is_alike && (at + 1..and).all(is_plain)
    }

    fn is_finite_verb(&self, at: usize) -> bool {
        let (word, next) = (self.word(at), self.word(at + 1));
        !self.is_capitalised(at)
            && (FINITE_AUXILIARIES.contains(word) && word != "am"
                || MODAL_VERBS.contains(word) && !next.is_empty() && next != "of"
                || IRREGULAR_PAST_TENSES.contains(word)
                || is_past_form(word)
                    && is_determiner(next)
                    && !FURTHER_POSTMODIFIERS.contains(word)
                    && !TIME_NOUNS.contains(self.word(at + 2)))
    }

    /// "The report" in "the report Anna wrote", given the verb.
    fn before_subject(&self, verb: usize) -> Option<Span> {
        let start = self.span.start();
        let noun = (start + 1..verb)
            .rev()
            .find(|&at| !self.is_capitalised(at))?;
        let has_subject =
            noun + 1 < verb && is_word(self.word(noun)) && self.word(verb + 1) != "by";
        (has_subject && is_determiner(self.word(start))).then(|| Span::new(start, noun + 1))
    }

    /// Whether a word that follows a noun starts a phrase or a clause about it.
    fn opens_postmodifier(&self, at: usize) -> bool {
        let (word, next) = (self.word(at), self.word(at + 1));
        if self.is_capitalised(at) && !self.words.document.is_title(at) {
            return word == "i" && !next.is_empty() && !self.is_capitalised(at - 1);
        }
        let is_function_word = |word: &str| {
            is_determiner(word)
                || [
                    PREPOSITIONS,
                    CLAUSE_OPENERS,
                    SUBJECT_PRONOUNS,
                    FURTHER_POSTMODIFIERS,
                ]
                .iter()
                .any(|list| list.contains(word))
        };
        let is_time = |at| {
            matches!(self.word(at), "last" | "next")
                && (TIME_NOUNS.contains(self.word(at + 1)) || self.word(at + 1) == "door")
        };
        if matches!(word, "up" | "off" | "out" | "down" | "in")
            && !is_determiner(next)
            && (word != "in" || next.is_empty())
        {
            // As in "the follow up call".
            return next == "of" || next == "to";
        }
        if is_function_word(word) || is_time(at) {
            true
        } else if is_adverb(word) {
            is_past_form(next) && self.opens_postmodifier(at + 1)
                || next.is_empty() && word.ends_with("ly")
                || FURTHER_POSTMODIFIERS.contains(next)
        } else if is_past_form(word) {
            (!is_word(next) && next != "," && next != "-")
                || is_function_word(next)
                || is_adverb(next)
                || is_numeral(next)
                || is_time(at + 1)
                || has_plural_form(self.word(at - 1)) && !self.is_capitalised(at - 1)
        } else {
            is_present_participle(word)
                && (is_function_word(next) && next != "of"
                    || !next.is_empty()
                        && has_plural_form(self.word(at - 1))
                        && !self.is_capitalised(at - 1)
                        && self.word(at - 1) != "sales")
        }
    }
}
