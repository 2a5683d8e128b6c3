//! What rules can tell about each mention, worked out once for a document.

use std::collections::HashMap;
use std::hash::Hash;

use triad_data::vectors::WordVectors;
use triad_data::{Document, Span};

use super::english::{self, Gender, Kind, Phrase, Pronoun};

/// The most words of a mention that are compared with another's.
const MAX_COMPARED_WORDS: usize = 40;

/// Facts about one mention. Equal numbers stand for equal strings.
#[derive(Debug)]
pub(crate) struct Profile {
    /// The head's position in the document.
    pub(crate) head: usize,
    pub(super) kind: Kind,
    pub(super) pronoun: Option<Pronoun>,
    pub(super) is_plural: Option<bool>,
    pub(super) gender: Option<Gender>,
    pub(super) is_possessive: bool,
    pub(super) is_reflexive: bool,
    pub(super) is_coordinated: bool,
    pub(super) place: Place,
    pub(super) wording: Wording,
    /// How many mentions hold this one.
    pub(super) depth: usize,
    /// How many mentions open before this one in its sentence.
    pub(super) order_in_sentence: usize,
    pub(super) same_text: Recurrence,
    /// Pronouns of one set count as one head.
    pub(super) same_head: Recurrence,
}

/// Where a word stands in the discourse.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) sentence: usize,
    pub(super) in_sentence: usize,
    pub(super) speaker: Option<usize>,
    /// How often the speaker has changed.
    pub(super) turn: usize,
    /// How many quotations have opened.
    pub(super) quotation: usize,
    pub(super) is_quoted: bool,
}

#[derive(Debug)]
pub(super) struct Wording {
    pub(super) text: usize,
    pub(super) up_to_head: usize,
    pub(super) head: usize,
    pub(super) head_stem: usize,
    pub(super) initials: Option<usize>,
    pub(super) content: Vec<usize>,
    pub(super) modifiers: Vec<usize>,
    pub(super) numerals: Vec<usize>,
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    /// Both of length 1, or zero.
    pub(super) head_vector: Vec<f32>,
    pub(super) mean_vector: Vec<f32>,
}

/// A mention's place among those that share something with it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recurrence {
    pub(super) group: usize,
    pub(super) earlier: usize,
    pub(super) later: usize,
}

impl Profile {
    pub(crate) fn shares_speaker(&self, other: &Self) -> bool {
        self.place.speaker == other.place.speaker
    }
}

/// The profiles of `spans`, which are in text order.
pub(super) fn profiles(document: &Document, spans: &[Span], vectors: &WordVectors) -> Vec<Profile> {
    let words = document.words();
    let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let places = places(document);
    let mut strings = Numbering::default();
    let mut open: Vec<Span> = Vec::new();
    let mut profiles: Vec<Profile> = Vec::with_capacity(spans.len());
    for &span in spans {
        let phrase = Phrase {
            written: &words[span.range()],
            lower: &lower[span.range()],
            tags: document.tags().map(|tags| &tags[span.range()]),
        };
        let head = phrase.head();
        let place = places[span.start()];
        let last_word = &lower[span.last()];
        let previous = profiles
            .last()
            .filter(|p| p.place.sentence == place.sentence);
        open.retain(|outer| outer.contains(span));
        profiles.push(Profile {
            head: span.start() + head,
            kind: phrase.kind(head),
            pronoun: phrase.pronoun(),
            is_plural: phrase.is_plural(head),
            gender: phrase.gender(head),
            is_possessive: english::is_possessive_mark(last_word)
                || english::is_possessive_pronoun(last_word),
            is_reflexive: last_word.ends_with("self") || last_word.ends_with("selves"),
            is_coordinated: phrase.is_coordinated(head),
            place,
            wording: Wording::new(&phrase, span, &lower, &mut strings, vectors),
            depth: open.len(),
            order_in_sentence: previous.map_or(0, |previous| previous.order_in_sentence + 1),
            same_text: Recurrence::default(),
            same_head: Recurrence::default(),
        });
        open.push(span);
    }
    let texts = recurrences(profiles.iter().map(|profile| profile.wording.text));
    let heads = recurrences(profiles.iter().map(|p| p.pronoun.ok_or(p.wording.head)));
    for ((profile, text), head) in profiles.iter_mut().zip(texts).zip(heads) {
        (profile.same_text, profile.same_head) = (text, head);
    }
    profiles
}

impl Wording {
    fn new(
        phrase: &Phrase<'_>,
        span: Span,
        document: &[String],
        strings: &mut Numbering<String>,
        vectors: &WordVectors,
    ) -> Self {
        let head = phrase.head();
        let words = phrase.lower;
        let mut content: Vec<usize> = (0..words.len())
            .filter(|&index| english::is_content(&words[index]))
            .take(MAX_COMPARED_WORDS)
            .collect();
        if content.is_empty() {
            content.push(head);
        }
        let mut numbers = |keep: &dyn Fn(usize) -> bool| {
            let kept = content.iter().filter(|&&index| keep(index));
            kept.map(|&index| strings.number(words[index].clone()))
                .collect()
        };
        let initials: String = (content.iter().map(|&index| &phrase.written[index]))
            .filter_map(|word| word.chars().next().filter(|first| first.is_uppercase()))
            .collect();
        let joined = |end: usize| {
            let kept = content.iter().filter(|&&index| index < end);
            kept.map(|&index| words[index].as_str())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let word_at = |position: Option<usize>| document.get(position?).cloned();
        Self {
            content: numbers(&|_| true),
            modifiers: numbers(&|index| index < head),
            numerals: numbers(&|index| words[index].contains(char::is_numeric)),
            text: strings.number(joined(words.len())),
            up_to_head: strings.number(joined(head + 1)),
            head: strings.number(words[head].replace('.', "")),
            head_stem: strings.number(words[head].trim_end_matches('s').chars().take(5).collect()),
            initials: (initials.chars().count() > 1)
                .then(|| strings.number(initials.to_lowercase())),
            before: word_at(span.start().checked_sub(1)).map(|word| strings.number(word)),
            after: word_at(Some(span.end())).map(|word| strings.number(word)),
            head_vector: direction(&[head], phrase, vectors),
            mean_vector: direction(&content, phrase, vectors),
        }
    }
}

/// The sum of some words' vectors, at length 1.
fn direction(indices: &[usize], phrase: &Phrase<'_>, vectors: &WordVectors) -> Vec<f32> {
    let mut sum = vec![0.0; vectors.width()];
    for vector in indices
        .iter()
        .filter_map(|&index| vectors.get(&phrase.written[index]))
    {
        sum.iter_mut()
            .zip(vector)
            .for_each(|(sum, value)| *sum += value);
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
    if length > 0.0 {
        sum.iter_mut().for_each(|value| *value /= length);
    }
    sum
}

fn places(document: &Document) -> Vec<Place> {
    let mut speakers = Numbering::default();
    let mut places: Vec<Place> = Vec::with_capacity(document.words().len());
    let (mut turn, mut quotation, mut is_quoted) = (0, 0, false);
    for (sentence, span) in document.sentences().iter().enumerate() {
        for (in_sentence, position) in span.range().enumerate() {
            let speaker = document
                .speakers()
                .and_then(|names| names[position].as_ref());
            let speaker = speaker.map(|name| speakers.number(name));
            turn += usize::from(places.last().is_some_and(|last| last.speaker != speaker));
            let tag = document.tags().map(|tags| tags[position].as_str());
            let was_quoted = is_quoted;
            is_quoted = match (document.words()[position].as_str(), tag) {
                ("“" | "``", _) | ("\"", Some("``")) => true,
                ("”" | "''", _) | ("\"", Some("''")) => false,
                ("\"", _) => !is_quoted,
                _ => is_quoted,
            };
            quotation += usize::from(is_quoted && !was_quoted);
            places.push(Place {
                sentence,
                in_sentence,
                speaker,
                turn,
                quotation,
                is_quoted,
            });
        }
    }
    places
}

fn recurrences<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<Recurrence> {
    let mut numbering = Numbering::default();
    let groups: Vec<usize> = keys.map(|key| numbering.number(key)).collect();
    let mut totals = vec![0; groups.len()];
    groups.iter().for_each(|&group| totals[group] += 1);
    let mut seen = vec![0; groups.len()];
    let recurrence = |group: usize| {
        seen[group] += 1;
        Recurrence {
            group,
            earlier: seen[group] - 1,
            later: totals[group] - seen[group],
        }
    };
    groups.into_iter().map(recurrence).collect()
}

/// Numbers things in the order in which they are first seen.
struct Numbering<K>(HashMap<K, usize>);

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash> Numbering<K> {
    fn number(&mut self, key: K) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }
}
