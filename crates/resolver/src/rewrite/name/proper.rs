//! Finding the proper name within a mention that describes its bearer too.

use triad_data::Span;
use triad_data::english::{
    CLASSIFYING_NOUNS, DEMONSTRATIVES, JOB_TITLES, LONG_TITLE_ENDS, NAME_PARTICLES, OFFICES,
    ROLE_NOUNS, TIME_NOUNS, is_common_modifier, is_determiner, is_form_of_address, is_person_noun,
};

use super::Referent;
use super::phrase::Phrase;
use crate::rewrite::words::is_word;

fn is_title(word: &str) -> bool {
    [OFFICES, JOB_TITLES, LONG_TITLE_ENDS]
        .iter()
        .any(|list| list.contains(word))
}

impl Phrase<'_> {
    /// The name in "the new boat, the Petrel" or "a man called Bram", given the words up to the head.
    pub(super) fn apposed_name(&self, head: Span) -> Option<Span> {
        let separates = |&at: &usize| {
            matches!(
                self.word(at),
                "," | "—" | "–" | "--" | ":" | "called" | "named"
            )
        };
        let separator = (head.end()..self.span.end()).find(separates)?;
        let name = self.name_at(separator + 1)?;
        let is_person = self.referent == Referent::Person;
        // "The Royal Infirmary, Leeds" is no description of Leeds, nor "the office in Austin, Texas".
        let is_description = !self.is_capitalised(head.last())
            || is_person
                && (is_determiner(self.word(head.start())) || is_title(self.word(head.last())));
        let is_about_head = separator == head.end()
            || is_person
                && name.len() > 1
                && !matches!(self.word(head.end()), "in" | "from" | "near");
        let is_other = name.range().any(|at| OFFICES.contains(self.word(at)))
            || !is_person && TIME_NOUNS.contains(self.word(name.start()))
            || self.next_and(head.start()).is_some();
        (is_description && is_about_head && !is_other).then_some(name)
    }

    /// A run of capitalised words that starts here, perhaps with "the", and ends at punctuation.
    fn name_at(&self, start: usize) -> Option<Span> {
        let first = start + usize::from(self.word(start) == "the");
        let is_part = |&at: &usize| {
            self.is_capitalised(at) || at > first && NAME_PARTICLES.contains(self.word(at))
        };
        let end = first + (first..).take_while(is_part).count();
        let is_whole = end > first && !is_word(self.word(end)) && self.word(end) != "'s";
        is_whole.then(|| Span::new(start, end))
    }

    /// What follows "of" in "Bank of Oslo governor Ann Roe", whose head is not "Bank".
    pub(super) fn after_employer(&self, head: Span) -> Option<Self> {
        let (first, noun) = (self.word(head.start()), self.word(head.last()));
        let is_employer = self.referent == Referent::Person
            && self.word(head.end()) == "of"
            && self.is_capitalised(head.last())
            && !(is_determiner(first) || is_person_noun(noun) || is_title(noun));
        let rest = self.starting_at(head.end() + 1).filter(|_| is_employer)?;
        let person = rest.up_to_head()?;
        (person.start()..person.last())
            .any(|at| is_title(self.word(at)))
            .then_some(rest)
    }

    /// Whether a person's name needs nothing that follows it, as "Duke" needs "of York".
    pub(super) fn is_full_name(&self, name: Span) -> bool {
        self.referent == Referent::Person
            && name.len() > 1
            && name.range().all(|at| self.is_capitalised(at))
            && !is_determiner(self.word(name.start()))
            && !is_title(self.word(name.last()))
    }

    /// Where the name starts in "former chief executive Paul Renner", given the words up to the head.
    pub(super) fn name_start(&self, head: Span) -> usize {
        let is_in_name = |&at: &usize| match self.word(at) {
            "of" | "and" => false,
            // As in "al-Hajj" and "Hye-jin".
            "-" => self.is_capitalised(at + 1) || at + 1 == head.last(),
            _ if self.word(at + 1) == "-" && self.is_capitalised(at + 2) => true,
            _ if at == head.last() && self.words.is_hyphenated(at) => {
                self.is_capitalised(at) || self.is_capitalised(at.saturating_sub(2))
            }
            word if NAME_PARTICLES.contains(word) => {
                at < head.last() && self.is_capitalised(at + 1)
            }
            word => self.is_capitalised(at) && !is_determiner(word),
        };
        let run = head.range().rev().take_while(is_in_name).last();
        let name = run.map(|start| Span::new(start, head.end()));
        let name =
            name.filter(|&name| !is_title(self.word(name.last())) && !self.ends_list(head, name));
        let start = name.and_then(|name| {
            let is_described = name != head && self.is_described(head, name);
            self.after_title(head, name)
                .or(is_described.then_some(name.start()))
        });
        start.unwrap_or(head.start())
    }

    /// As in "Mr. and Mrs. Marr", but not in "President and CEO Ilse Marr".
    fn ends_list(&self, head: Span, name: Span) -> bool {
        let joins_names = |at: usize| {
            at + 1 == name.start() && self.is_capitalised(at - 1) && !is_title(self.word(at - 1))
        };
        (head.start() + 1..name.start()).any(|at| {
            self.word(at) == "and" && (self.referent == Referent::Plural || joins_names(at))
        })
    }

    /// Where a person's name starts within a run of capitalised words. A title of one word, as in
    /// "Judge Amy Wu", is part of the name.
    fn after_title(&self, head: Span, run: Span) -> Option<usize> {
        let start = Some(run.start()).filter(|_| self.referent == Referent::Person)?;
        let before_two_words = head.start() + 1..run.end().saturating_sub(2);
        let title = before_two_words
            .rev()
            .find(|&at| at >= start && is_title(self.word(at)));
        let first = self.word(start);
        // These have a capital only at the start of a sentence.
        let is_description = ROLE_NOUNS.contains(first)
            || first.ends_with("ist")
            || first == "former"
            || is_common_modifier(first) && is_form_of_address(self.word(start + 1));
        match title {
            Some(title) => Some(title + 1),
            None if is_form_of_address(first) => Some(start),
            None => (is_description && run.len() > 2).then_some(start + 1),
        }
    }

    /// Whether the words before a name say what its bearer is. In "the young American" and "the new
    /// Honda" they do not.
    fn is_described(&self, head: Span, name: Span) -> bool {
        let (first, before) = (self.word(head.start()), self.word(name.start() - 1));
        let is_role = is_person_noun(before) || is_title(before);
        let has_article = matches!(first, "a" | "an" | "the") || DEMONSTRATIVES.contains(first);
        match self.referent {
            _ if !is_word(before) || is_determiner(before) || matches!(before, "and" | "of") => {
                false
            }
            Referent::Person => is_role || !has_article || name.len() > 1,
            _ => is_role || CLASSIFYING_NOUNS.contains(before),
        }
    }
}
