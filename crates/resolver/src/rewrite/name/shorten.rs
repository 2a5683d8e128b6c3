//! Cutting a mention down to the words that name its entity.

use triad_data::Span;
use triad_data::english::{
    APPROXIMATORS, EMPTY_HEADS, FINITE_AUXILIARIES, MODAL_VERBS, NUMBER_WORDS, POSSESSIVE_MARKERS,
    PREPOSITIONS, PRONOUN_ACRONYMS, PRONOUNS, QUANTITY_NOUNS, TIME_NOUNS, is_determiner,
    is_form_of_address,
};

use super::Referent;
use super::phrase::Phrase;
use crate::rewrite::words::{Words, is_numeral, is_word};

/// The words of a mention that are looked at.
const MAX_MENTION_WORDS: usize = 40;
/// A name keeps what follows its head only up to this length.
pub(super) const MAX_EXTENDED_WORDS: usize = 9;

/// The part of a mention that names its entity.
pub(super) struct Short<'a> {
    /// The mention without a possessive ending.
    pub whole: Span,
    /// The noun phrase within that.
    pub phrase: Phrase<'a>,
    pub words: Span,
    /// The words up to the head noun, which a phrase with "of" may follow.
    pub head: Span,
}

/// `None` for a clause, and for a phrase such as "those who came".
pub(super) fn shorten<'a>(
    words: &'a Words<'a>,
    mention: Span,
    referent: Referent,
) -> Option<Short<'a>> {
    let whole = trimmed(words, mention, referent)?;
    let mut phrase = Phrase {
        words,
        span: whole,
        referent,
    };
    phrase = phrase.starting_at(phrase.counted_start())?;
    let mut head = phrase.up_to_head()?;
    let apposed = phrase
        .apposed_name(head)
        .map(|span| Phrase { span, ..phrase });
    if let Some(inner) = apposed.or_else(|| phrase.after_employer(head)) {
        phrase = inner;
        head = phrase.up_to_head()?;
    }
    if !phrase.has_noun(head) {
        return None;
    }
    let head = Span::new(phrase.name_start(head), head.end());
    let end = match phrase.is_full_name(head) {
        true => head.end(),
        false => phrase.complement_end(head),
    };
    Some(Short {
        whole,
        phrase,
        words: Span::new(head.start(), end),
        head,
    })
}

/// Without a possessive ending, or punctuation at either end other than quotation marks.
fn trimmed(words: &Words, mention: Span, referent: Referent) -> Option<Span> {
    let is_kept = |&at: &usize| {
        !words.lower[at]
            .chars()
            .all(|sign| ",.:;?-—–*•([".contains(sign))
    };
    let start = mention.range().find(is_kept)?;
    let last = (start..mention.end().min(start + MAX_MENTION_WORDS)).rfind(is_kept)?;
    let has_ending = match words.lower[last].as_str() {
        "'" => !(start..last).any(|at| matches!(words.written(at), "‘" | "'")),
        "'s" if referent != Referent::Person && last > start => !is_part_of_name(words, last),
        ending => POSSESSIVE_MARKERS.contains(ending),
    };
    Span::non_empty(start, last + usize::from(!has_ending))
}

/// Whether a "'s" is followed by nothing that could be owned, as in "McDonald's has closed".
fn is_part_of_name(words: &Words, ending: usize) -> bool {
    let next = words.beside(ending, 1);
    let is_verb = FINITE_AUXILIARIES.contains(next)
        || MODAL_VERBS.contains(next)
        || matches!(next, "said" | "says");
    words.is_capitalised(ending - 1) && (is_verb || matches!(next, "," | "." | "in" | "on" | "for"))
}

impl Phrase<'_> {
    /// Where the thing starts that "a lot of", "all", "only" or "more than" is about.
    fn counted_start(&self) -> usize {
        let start = self.span.start();
        let (first, second) = (self.word(start), self.word(start + 1));
        let approximators = (start..).take_while(|&at| APPROXIMATORS.contains(self.word(at)));
        let (numeral, noun) = (
            start + approximators.count(),
            start + usize::from(first == "a"),
        );
        let is_focused = APPROXIMATORS.contains(first) && !PREPOSITIONS.contains(first);
        if is_numeral(self.word(numeral)) && self.word(numeral + 1) != "of" {
            numeral
        } else if QUANTITY_NOUNS.contains(self.word(noun)) && self.word(noun + 1) == "of" {
            noun + 2
        } else if matches!(first, "all" | "both") {
            start + usize::from(is_determiner(second) || self.is_capitalised(start + 1))
        } else {
            start
                + usize::from(
                    is_focused
                        && (is_determiner(second)
                            || self.is_capitalised(start + 1) && !self.is_capitalised(start)),
                )
        }
    }

    /// "The red one" has one, but not "the one", "two" or "the latter".
    fn has_noun(&self, head: Span) -> bool {
        let Some(at) = head.range().rfind(|&at| is_word(self.word(at))) else {
            return false;
        };
        let word = self.word(at);
        let is_name = at > head.start() && self.is_capitalised(at)
            || PRONOUN_ACRONYMS.contains(self.words.written(at));
        let is_empty = EMPTY_HEADS.contains(word) || is_determiner(word) || PRONOUNS.contains(word);
        let is_count = NUMBER_WORDS.contains(word)
            || word == "ones"
            || is_numeral(word) && self.word(at + 1) == "of";
        let is_bare = (head.start()..at).all(|at| is_determiner(self.word(at)));
        // As in "all but five".
        let is_exception = self.word(head.start() + 1) == "but";
        !is_form_of_address(word)
            && !is_exception
            && (is_name || !(is_empty || is_count && is_bare))
    }

    /// The end of "the mayor of Dunmere" or "the Centre for Ageing", given the words up to the head.
    fn complement_end(&self, head: Span) -> usize {
        let mut end = head.end();
        while let Some(object) = self
            .complement(end)
            .filter(|object| object.end() - head.start() <= MAX_EXTENDED_WORDS)
        {
            end = object.end();
        }
        end
    }

    /// The object of a preposition, if a name would be incomplete without it.
    fn complement(&self, preposition: usize) -> Option<Span> {
        let rest = Phrase {
            referent: Referent::Thing,
            ..self.starting_at(preposition + 1)?
        };
        let object = rest.up_to_head().filter(|&object| rest.has_noun(object))?;
        let is_in_name = self.is_capitalised(preposition - 1)
            && self.is_capitalised(object.last())
            && !TIME_NOUNS.contains(self.word(object.last()));
        match self.word(preposition) {
            "of" => Some(object),
            "for" | "on" | "upon" if is_in_name => Some(object),
            "in" if is_in_name && object.len() > 1 && self.referent == Referent::Thing => {
                Some(object)
            }
            _ => None,
        }
    }
}
