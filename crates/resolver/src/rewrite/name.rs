//! The name that each entity is given: which mention it comes from, and its form when repeated.

use std::collections::HashMap;

use triad_data::Span;
use triad_data::english::{
    FINITE_AUXILIARIES, FORMS_OF_ADDRESS, NUMBER_WORDS, POSSESSIVE_DETERMINERS, PRONOUNS,
    ROLE_NOUNS, VAGUE_QUANTIFIERS, has_plural_form, is_common_word, is_determiner, is_past_form,
    is_proper_plural,
};

use super::capitals::Capitals;
use super::shorten::{MAX_EXTENDED_WORDS, Short, shorten};
use super::words::{Words, is_numeral, is_word, nth, skip_adverbs};
use crate::{Entity, Mention};

/// A longer description says less than the pronoun did.
const MAX_NAME_WORDS: usize = 14;
/// How many of an entity's mentions are tried as its name.
const MAX_CANDIDATES: usize = 4;

/// What most of an entity's pronouns say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Referent {
    /// "He" or "she".
    Person,
    /// "It".
    Thing,
    /// "They", which may be one person or organisation too.
    Plural,
}

impl Referent {
    pub(super) fn of(words: &Words, entity: &Entity) -> Option<Self> {
        let referent = |mention: &Mention| match words.lower[mention.words.range()] {
            [ref word] => match word.as_str() {
                "he" | "him" | "his" | "she" | "her" | "hers" => Some(Self::Person),
                "it" | "its" => Some(Self::Thing),
                "they" | "them" | "their" | "theirs" => Some(Self::Plural),
                _ => None,
            },
            _ => None,
        };
        let all = Vec::from_iter(entity.mentions.iter().filter_map(referent));
        let count = |kind: &Self| all.iter().filter(|&other| other == kind).count();
        let kinds = [Self::Thing, Self::Plural, Self::Person].into_iter();
        kinds.max_by_key(count).filter(|_| !all.is_empty())
    }
}

/// The grammatical number of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Singular,
    Plural,
    /// As for "Barclays" and "James".
    Unknown,
}

/// Words of the text that can stand for an entity.
pub(super) struct Name {
    /// The mention that they lie in.
    pub mention: Span,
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
    /// Whether its head is a common noun in the plural, which "it" or "she" cannot be.
    pub is_common_plural: bool,
}

pub(super) struct Namer<'a> {
    words: &'a Words<'a>,
    pub capitals: Capitals<'a>,
    /// For each pair of adjacent words, the words that follow it, unless they vary.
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
        let mut left = Vec::from_iter(&entity.mentions);
        for attempt in 0..MAX_CANDIDATES {
            let core = document.name(left.iter().map(|mention| mention.words))?;
            let holds = |&index: &usize| {
                let span = left[index].words;
                span.start() <= core.start() && core.end() <= span.end()
            };
            let index = (0..left.len())
                .filter(holds)
                .min_by_key(|&index| left[index].words.len())?;
            let mention = left.remove(index);
            let name = self.of_mention(mention.words, referent);
            if let Some(name) = name.filter(|_| document.can_name(core)) {
                let score = if attempt == 0 {
                    1.0
                } else {
                    mention.score.into()
                };
                return Some(Name { score, ..name });
            }
        }
        None
    }

    fn of_mention(&self, mention: Span, referent: Referent) -> Option<Name> {
        let short = shorten(self.words, mention, referent)?;
        let head = Span::new(short.words.start(), short.head_end);
        let is_list = self.is_list(head, referent);
        let is_common = self.capitals.is_common(short.words, referent);
        let number = self.number(&short, is_list, is_common);
        let (determiner, start) = self.definite(&short, referent, is_common, number);
        let words = Span::non_empty(start, short.words.end())?;
        let is_mismatch = match referent {
            Referent::Person => is_list,
            Referent::Thing => false,
            Referent::Plural => number == Number::Singular && self.drops_conjunct(&short),
        };
        let is_usable = words.len() <= MAX_NAME_WORDS && self.is_repeatable(words) && !is_mismatch;
        is_usable.then(|| Name {
            mention,
            score: 1.0,
            determiner,
            words,
            longer: self.longer(words, short.whole),
            is_common: is_common && start == short.words.start(),
            is_list,
            number,
            is_common_plural: number == Number::Plural
                && !is_list
                && (!self.words.is_capitalised(head.last()) || is_common && head.len() == 1),
        })
    }

    /// "The founder and chair" is one person, and "Mr. and Mrs. Marr" are two.
    fn is_list(&self, head: Span, referent: Referent) -> bool {
        let words = self.words;
        let joins = |at: usize| {
            let is_title = FORMS_OF_ADDRESS.contains(words.lower[at - 1].trim_end_matches('.'));
            let has_article = is_determiner(&words.lower[head.start()]);
            let joins_names = words.is_capitalised(at - 1) && words.is_capitalised(at + 1);
            match referent {
                _ if words.lower[at] != "and" || words.is_hyphenated(at) => false,
                Referent::Thing => false,
                Referent::Person => {
                    is_title || is_determiner(&words.lower[at + 1]) || joins_names && !has_article
                }
                // "The health and safety team" is one.
                Referent::Plural => {
                    !has_article
                        || at + 2 == head.end()
                        || joins_names && words.is_capitalised(head.last())
                        || is_determiner(&words.lower[at + 1])
                        || words.lower[at - 1] == ","
                }
            }
        };
        (head.start() + 1..head.last()).any(joins)
    }

    fn number(&self, short: &Short, is_list: bool, is_common: bool) -> Number {
        let (words, start) = (self.words, short.words.start());
        let head = (start..short.head_end).rfind(|&at| is_word(&words.lower[at]));
        let head = head.unwrap_or(start);
        let noun = &words.lower[head];
        let is_proper = words.is_capitalised(head) && !(head == start && is_common);
        let has_conjunct = (short.words.range())
            .any(|at| words.lower[at] == "and" && (at > head || at + 1 == head));
        if is_list
            || NUMBER_WORDS.contains(&words.lower[start])
                && words.lower[start] != "one"
                && head > start
        {
            Number::Plural
        } else if !has_plural_form(noun) && !words.written(head).ends_with("Is") {
            if has_conjunct {
                Number::Unknown
            } else {
                Number::Singular
            }
        } else if !is_proper
            || is_determiner(&words.lower[start])
            || is_proper_plural(noun)
            || is_common_word(noun)
        {
            Number::Plural
        } else {
            Number::Unknown
        }
    }

    /// The determiner that an indefinite has when it is repeated, and the word that follows it.
    fn definite(
        &self,
        short: &Short,
        referent: Referent,
        is_common: bool,
        number: Number,
    ) -> (Option<&'static str>, usize) {
        let (words, start) = (self.words, short.words.start());
        let head = &words.lower[start..short.head_end];
        let is_owned = head.iter().any(|word| word == "'s" || word == "'");
        let is_cut = start > short.whole.start();
        let quantifiers = head
            .iter()
            .take_while(|word| VAGUE_QUANTIFIERS.contains(word))
            .count();
        let is_count = number == Number::Plural && is_numeral(&head[0]) && head.len() > 1;
        match head[0].as_str() {
            _ if !is_common || words.is_hyphenated(start) && quantifiers > 0 => (None, start),
            // "The" would suggest that there is no other.
            "another" | "one" if head.len() > 1 => (
                Some(if is_count { "the" } else { "that" }),
                start + usize::from(head[0] != "one" || !is_count),
            ),
            _ if quantifiers > 0 => (Some("the"), start + quantifiers),
            first if is_determiner(first) || is_owned => (None, start),
            // "The 200 staff" would be exact where "about 200 staff" was not.
            _ if is_count && is_cut => (
                Some("the"),
                start + head.iter().take_while(|word| is_numeral(word)).count(),
            ),
            _ if is_count => (Some("the"), start),
            _ if head.iter().any(|word| word == "and") => (None, start),
            _ if number == Number::Plural
                && (is_cut
                    || short.whole.end() > short.words.end()
                    || self.is_in_past(short.whole)) =>
            {
                (Some("the"), start)
            }
            _ if referent != Referent::Thing && ROLE_NOUNS.contains(&head[head.len() - 1]) => {
                (Some("the"), start)
            }
            _ => (None, start),
        }
    }

    /// A bare plural means certain things in "Engineers came", and all of them in "Dogs bark".
    fn is_in_past(&self, phrase: Span) -> bool {
        let after = skip_adverbs(self.words.after(phrase.last()));
        let (verb, before) = (nth(after, 0), self.words.beside(phrase.start(), -1));
        let is_perfect = FINITE_AUXILIARIES.contains(verb)
            && verb != "are"
            && is_past_form(nth(skip_adverbs(&after[1..]), 0));
        is_past_form(verb) || verb == "were" || is_perfect || is_past_form(before)
    }

    /// As "the head of sales" would, cut from "the head of sales in Leeds and her deputy".
    fn drops_conjunct(&self, short: &Short) -> bool {
        let words = self.words;
        (short.words.end()..short.whole.last()).any(|at| {
            let is_phrase = is_determiner(&words.lower[at + 1]) || words.is_capitalised(at + 1);
            words.lower[at] == "and" && (is_phrase || !is_word(&words.lower[at - 1]))
        })
    }

    /// Whether its quotation marks and brackets are paired, and its only pronouns are possessives
    /// that open a phrase, which can be replaced in turn.
    fn is_repeatable(&self, name: Span) -> bool {
        let lower = &self.words.lower;
        let count = |signs: &[&str]| {
            lower[name.range()]
                .iter()
                .filter(|word| signs.contains(&word.as_str()))
                .count()
        };
        let is_fixed = |at: usize| {
            let is_pronoun = PRONOUNS.contains(&lower[at]) && !lower[at].starts_with("th")
                || matches!(lower[at].as_str(), "they" | "them" | "their");
            let is_in_title = self.words.is_capitalised(at)
                && (at > name.start()
                    || self.words.written(at).len() == 2
                        && lower[at] != "my"
                        && !self.words.written(at).contains(char::is_lowercase));
            let is_possessive = POSSESSIVE_DETERMINERS.contains(&lower[at])
                && at < name.last()
                && (at == name.start() || !self.words.is_joined(at));
            !is_pronoun || is_in_title || is_possessive || lower[at] == "mine"
        };
        count(&["\"", "“", "”"]) % 2 == 0
            && count(&["(", "["]) == count(&[")", "]"])
            && name.range().all(is_fixed)
    }

    /// "The office in Leeds", if the text has "the office in York" too.
    fn longer(&self, name: Span, whole: Span) -> Option<Span> {
        let longer = Span::new(name.start(), whole.end());
        let lower = &self.words.lower;
        let rest = &lower[name.end()..whole.end()];
        let is_plain = |word: &String| is_word(word) && !PRONOUNS.contains(word);
        let is_short =
            rest.len() > 1 && longer.len() <= MAX_EXTENDED_WORDS && rest.iter().all(is_plain);
        let has_rival = || self.continuations.get(&lower[name.last()..=name.end()]) == Some(&None);
        (is_short && !self.words.is_capitalised(name.last()) && has_rival()).then_some(longer)
    }
}
