//! The name that each entity is given: which mention it comes from, and its form when repeated.

mod capitals;
mod definite;
mod number;
mod phrase;
mod proper;
mod referent;
mod shorten;

use std::collections::HashMap;

use triad_data::Span;
use triad_data::english::{POSSESSIVE_DETERMINERS, PRONOUN_ACRONYMS, PRONOUNS, Pronoun};

use self::capitals::Capitals;
pub(super) use self::number::Number;
pub(super) use self::referent::Referent;
use self::shorten::{MAX_EXTENDED_WORDS, shorten};
use super::words::{Words, is_word};
use crate::Entity;

/// A longer description says less than the pronoun did.
const MAX_NAME_WORDS: usize = 14;
/// No longer name is used, so that the output stays in proportion to the input.
pub(super) const MAX_NAME_BYTES: usize = 300;
/// How many of an entity's mentions are tried as its name.
const MAX_CANDIDATES: usize = 4;

/// Words of the text that can stand for an entity.
pub(super) struct Name {
    /// The mention that they lie in, and its place among the entity's.
    pub mention: Span,
    pub index: usize,
    /// The probability that this mention belongs with the one that the scores are about.
    pub score: f64,
    /// What goes before the words, as "the" does in place of "a".
    pub determiner: Option<&'static str>,
    pub words: Span,
    /// More words, if these alone would name another entity as well.
    pub longer: Option<Span>,
    /// Whether the first word loses its capital in the middle of a sentence.
    pub is_common: bool,
    pub is_list: bool,
    pub number: Number,
    /// Whether it is a plural that "it" or "she" cannot be, as they can "the United States".
    pub is_only_plural: bool,
}

/// Where a mention ends without its clause or aside.
pub(super) fn noun_phrase_end(words: &Words, mention: Span, referent: Referent) -> Option<usize> {
    shorten(words, mention, referent).map(|short| short.words.end())
}

pub(super) struct Namer<'a> {
    words: &'a Words<'a>,
    pub capitals: Capitals<'a>,
    /// For each pair of adjacent words, the two that follow it, unless they vary.
    continuations: HashMap<&'a [String], Option<&'a [String]>>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(words: &'a Words<'a>) -> Self {
        let mut continuations = HashMap::new();
        for window in words.lower.windows(4) {
            let (pair, rest) = window.split_at(2);
            let known = continuations.entry(pair).or_insert(Some(rest));
            *known = known.filter(|&known| known == rest);
        }
        Self {
            words,
            capitals: Capitals::new(words),
            continuations,
        }
    }

    /// From the mention that the document names the entity by, or else from the next best.
    pub(super) fn name(&self, entity: &Entity, referent: Referent) -> Option<Name> {
        let document = self.words.document;
        let mut left = Vec::from_iter(
            entity
                .mentions
                .iter()
                .map(|mention| mention.words)
                .enumerate(),
        );
        for attempt in 0..MAX_CANDIDATES {
            let core = document.name(left.iter().map(|&(_, span)| span))?;
            let holders = left
                .iter()
                .filter(|(_, span)| span.start() <= core.start() && core.end() <= span.end());
            let &(index, mention) = holders.min_by_key(|(_, span)| span.len())?;
            let name = self.of_mention(mention, index, referent);
            if let Some(name) = name.filter(|_| document.can_name(core)) {
                let link = entity.mentions[index].score.into();
                let score = if attempt == 0 { 1.0 } else { link };
                return Some(Name { score, ..name });
            }
            left.retain(|&(other, _)| other != index);
        }
        None
    }

    fn of_mention(&self, mention: Span, index: usize, referent: Referent) -> Option<Name> {
        let short = shorten(self.words, mention, referent)?;
        let is_common = self.capitals.is_common(short.words, referent);
        let (is_list, number) = (short.is_list(), short.number(is_common));
        let (determiner, start) = short.definite(is_common, number);
        let words = Span::non_empty(start, short.words.end())?;
        let is_mismatch = match referent {
            Referent::Person => is_list,
            Referent::Thing => false,
            Referent::Plural => number == Number::Singular && short.drops_conjunct(),
        };
        let is_usable = !is_mismatch
            && self.is_short(words, MAX_NAME_WORDS)
            && self.is_balanced(words)
            && !words.range().any(|at| self.is_fixed_pronoun(at, words));
        is_usable.then(|| Name {
            mention,
            index,
            score: 1.0,
            determiner,
            words,
            longer: self.longer(words, short.whole),
            is_common: is_common && start == short.words.start(),
            is_list,
            number,
            is_only_plural: number == Number::Plural && short.is_only_plural(is_common),
        })
    }

    fn is_short(&self, name: Span, max_words: usize) -> bool {
        let bytes = name.range().map(|at| self.words.written(at).len());
        name.len() <= max_words && bytes.sum::<usize>() <= MAX_NAME_BYTES
    }

    /// Whether its quotation marks and brackets are paired.
    fn is_balanced(&self, name: Span) -> bool {
        let words = &self.words.lower[name.range()];
        let count = |signs: &[char]| words.iter().filter(|word| word.starts_with(signs)).count();
        count(&['"', '“', '”']) % 2 == 0 && count(&['(', '[']) == count(&[')', ']'])
    }

    /// Whether a word is a personal pronoun that would stay in the name. A possessive that opens a
    /// phrase is replaced in turn.
    fn is_fixed_pronoun(&self, at: usize, name: Span) -> bool {
        let (words, word) = (self.words, self.words.lower[at].as_str());
        let is_demonstrative = matches!(Pronoun::of(word), Some(Pronoun::This | Pronoun::These));
        let is_in_title = at > name.start() && words.is_capitalised(at);
        let is_noun = word == "mine" || PRONOUN_ACRONYMS.contains(words.written(at));
        let opens_phrase = at < name.last() && (at == name.start() || !words.is_joined(at));
        let is_owner = opens_phrase && POSSESSIVE_DETERMINERS.contains(word);
        PRONOUNS.contains(word) && !(is_demonstrative || is_in_title || is_noun || is_owner)
    }

    /// "The office in Leeds", if the text has "the office in York" too.
    fn longer(&self, name: Span, whole: Span) -> Option<Span> {
        let (lower, longer) = (&self.words.lower, Span::new(name.start(), whole.end()));
        let rest = &lower[name.end()..whole.end()];
        let is_plain = |word: &String| is_word(word) && !PRONOUNS.contains(word);
        let is_short = rest.len() > 1
            && self.is_short(longer, MAX_EXTENDED_WORDS)
            && rest.iter().all(is_plain);
        let has_rival = || self.continuations.get(&lower[name.last()..=name.end()]) == Some(&None);
        (is_short && !self.words.is_capitalised(name.last()) && has_rival()).then_some(longer)
    }
}
