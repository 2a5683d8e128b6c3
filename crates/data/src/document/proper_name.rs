//! Finding the proper name within a mention.

use super::Document;
use crate::Span;
use crate::english::{
    COORDINATORS, ENDEARMENTS, INDEFINITE_DETERMINERS, JOB_TITLES, NAME_PARTICLES, NAME_SUFFIXES,
    POSSESSIVE_MARKERS, POSTMODIFIER_OPENERS, PREPOSITIONS, Pronoun, is_common_modifier,
    is_determiner, is_form_of_address, is_personal_title, is_present_participle, usual_gender,
};

/// A name is looked for among this many of a mention's first words.
const MAX_WORDS: usize = 16;

impl Document {
    /// The words that name what a mention refers to, with their article: "Ilse" in "my dear Ilse's",
    /// and none in "Ilse's boat" or "a letter about Ilse".
    pub(super) fn proper_name(&self, mention: Span) -> Option<Span> {
        let first_words = mention.end().min(mention.start() + MAX_WORDS);
        (mention.start()..first_words).find(|&at| self.has_capital(at))?;
        let core = self.core(Span::new(mention.start(), first_words));
        let end = self.name_end(core)?;
        let is_part = |&at: &usize| self.has_capital(at) || self.continues_name(at, core);
        let run = (core.start()..end - 1).rev().take_while(is_part).last();
        let run = Span::new(run.unwrap_or(end - 1), end);
        let name = self.without_office(self.without_modifiers(run)?);
        let prefix = &self.words[core.start()..name.start()];
        let has_title = is_form_of_address(&self.words[name.start()].to_lowercase());
        if name.len() == 1 && has_title || !introduces_name(prefix, has_title) {
            return None;
        }
        let has_article = matches!(prefix, [only] if only.eq_ignore_ascii_case("the"));
        Some(Span::new(name.start() - usize::from(has_article), end))
    }

    /// The position after the phrase's head, if that is a proper noun.
    fn name_end(&self, phrase: Span) -> Option<usize> {
        let ends_phrase = |&at: &usize| {
            let word = self.words[at].as_str();
            let is_pronoun = word == "I" || Pronoun::of(word).is_some();
            let is_opener = POSTMODIFIER_OPENERS.contains(word)
                || PREPOSITIONS.contains(word)
                || is_pronoun && !POSSESSIVE_MARKERS.contains(word) && !self.has_capital(at - 1)
                || word.ends_with("self");
            is_opener && self.words[at - 1] != "-" && !self.continues_name(at, phrase)
        };
        let stop = (phrase.start() + 1..phrase.end()).find(ends_phrase);
        let stop = stop.unwrap_or(phrase.end());
        if stop < phrase.end() && COORDINATORS.contains(&self.words[stop]) {
            return None;
        }
        let is_word = |&at: &usize| {
            let word = &self.words[at];
            word.contains(char::is_alphanumeric) && !POSSESSIVE_MARKERS.contains_ignore_case(word)
        };
        let last = (phrase.start()..stop).rfind(is_word)?;
        let head = match &self.words[phrase.start()..=last] {
            // As in "Apollo 11" and "Hye-jin".
            [.., _, number] if number.starts_with(char::is_numeric) => last - 1,
            [.., _, hyphen, tail] if hyphen == "-" && tail.len() <= 4 => {
                last - 2 * usize::from(!self.has_capital(last))
            }
            _ => last,
        };
        self.is_proper_noun(head).then_some(last + 1)
    }

    /// Whether a word without a capital stands inside a name, as in "Bank of the North", "St
    /// Anne's College" and "Acme, Inc."
    fn continues_name(&self, at: usize, phrase: Span) -> bool {
        let word = |at: usize| match phrase.range().contains(&at) {
            true => self.words[at].as_str(),
            false => "",
        };
        let has_capital = |at: usize| !word(at).is_empty() && self.has_capital(at);
        let before = at.wrapping_sub(1);
        let is_inside = |before: usize, after: usize| has_capital(before) && has_capital(after);
        match word(at) {
            "-" => !word(before).is_empty() && !word(at + 1).is_empty(),
            "," => {
                let is_list = (at..phrase.end()).any(|at| word(at) == "and");
                let next = word(at + 1).trim_end_matches('.');
                is_inside(before, at + 1) && (is_list || NAME_SUFFIXES.contains_ignore_case(next))
            }
            "of" | "for" => {
                // "Ilse Marr" needs no "of Oslo".
                let given = word(at.wrapping_sub(2)).to_lowercase();
                let is_whole = usual_gender(&given).is_some() || is_form_of_address(&given);
                !is_whole && is_inside(before, at + 1 + usize::from(word(at + 1) == "the"))
            }
            "the" => matches!(word(before), "of" | "for") && self.continues_name(before, phrase),
            "and" | "&" => is_inside(before, at + 1),
            "al" | "el" => word(at + 1) == "-",
            particle if POSSESSIVE_MARKERS.contains(particle) => is_inside(before, at + 1),
            particle => NAME_PARTICLES.contains(particle) && !word(at + 1).is_empty(),
        }
    }

    /// Leaves out what has a capital only by its place, as in "Poor Ilse" and "Old Mr. Marr".
    /// "Little Rock" is whole.
    fn without_modifiers(&self, run: Span) -> Option<Span> {
        let is_modifier = |&at: &usize| {
            let word = self.words[at].to_lowercase();
            let is_last = at == run.last();
            let next = self.words[run.last().min(at + 1)].to_lowercase();
            let precedes_person = is_personal_title(&next) || usual_gender(&next).is_some();
            let is_function_word =
                is_determiner(&word) && self.is_capital_forced(at) || word == "the" || word == "-";
            !is_last
                && (is_function_word
                    || ENDEARMENTS.contains(&word)
                    || precedes_person && (is_common_modifier(&word) || word == "young")
                    || !self.is_proper_noun(at) && matches!(&*next, "of" | "for"))
        };
        let start = run.range().find(|at| !is_modifier(at))?;
        // As "of" is, after the first word of "Letters of Ilse".
        let is_left_over = POSTMODIFIER_OPENERS.contains(&self.words[start]);
        (!is_left_over).then(|| Span::new(start, run.end()))
    }

    /// "Oslo Mayor Ilse Marr" is "Ilse Marr". A title of one word is part of a name.
    fn without_office(&self, name: Span) -> Span {
        let ends_office = |&at: &usize| {
            JOB_TITLES.contains_ignore_case(&self.words[at]) && self.has_capital(at + 1)
        };
        let office = (name.start() + 1..name.end().saturating_sub(2)).rfind(ends_office);
        office.map_or(name, |office| Span::new(office + 1, name.end()))
    }
}

/// Whether the words before a name leave it the phrase's head. They do not in "an Italian" or "the
/// man following Ilse".
fn introduces_name(prefix: &[String], has_title: bool) -> bool {
    match prefix {
        [.., verb] if matches!(verb.as_str(), "called" | "named") => true,
        [first, ..] if INDEFINITE_DETERMINERS.contains_ignore_case(first) => has_title,
        [_, _, .., last] => !is_present_participle(last) || ENDEARMENTS.contains(last),
        _ => true,
    }
}
