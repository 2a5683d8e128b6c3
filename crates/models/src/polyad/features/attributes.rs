//! The rule-based attributes of each mention, computed once for a document.

use std::collections::HashMap;
use std::hash::Hash;

use triad_data::english::{
    Gender, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS, Phrase, PhraseKind, Pronoun,
};
use triad_data::{Document, Span};

use super::discourse::{DiscoursePosition, positions};
use super::lexical::LexicalForms;
use crate::nn::numbering::Numbering;

/// The most speakers whose names are looked for in a document's mentions.
const MAX_NAMED_SPEAKERS: usize = 100;

/// The attributes of one mention.
#[derive(Debug)]
pub(crate) struct MentionAttributes {
    /// The head's position in the document.
    pub(crate) head: usize,
    pub(super) kind: PhraseKind,
    pub(super) pronoun: Option<Pronoun>,
    pub(super) is_plural: Option<bool>,
    pub(super) gender: Option<Gender>,
    pub(super) is_possessive: bool,
    pub(super) is_reflexive: bool,
    pub(super) is_coordinated: bool,
    pub(super) position: DiscoursePosition,
    pub(super) lexical: LexicalForms,
    /// The speaker whose name contains this mention's head.
    pub(super) named_speaker: Option<usize>,
    pub(super) context: Context,
}

/// How a mention relates to the document's other mentions.
#[derive(Debug, Default)]
pub(super) struct Context {
    /// How many mentions contain this one.
    pub(super) depth: usize,
    /// The smallest mention that contains this one, and the first that it contains.
    pub(super) parent: Option<usize>,
    pub(super) child: Option<usize>,
    /// How many mentions open before this one in its sentence.
    pub(super) order_in_sentence: usize,
    pub(super) same_text: Recurrence,
    /// Pronouns of one set count as one head.
    pub(super) same_head: Recurrence,
    /// Among mentions of the same person and number.
    pub(super) same_agreement: Recurrence,
    /// For each content word, how many mentions have it.
    pub(super) word_counts: Vec<usize>,
}

/// A mention's place among those that share something with it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Recurrence {
    pub(super) group: usize,
    pub(super) earlier: usize,
    pub(super) later: usize,
}

impl MentionAttributes {
    pub(crate) fn shares_speaker(&self, other: &Self) -> bool {
        self.position.speaker == other.position.speaker
    }
}

/// The attributes of `spans`, which are in text order.
pub(super) fn attributes(document: &Document, spans: &[Span]) -> Vec<MentionAttributes> {
    let words = document.words();
    let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let positions = positions(document);
    let speakers = speaker_names(document, &positions);
    let mut strings = Numbering::default();
    let describe = |&span: &Span| {
        let phrase = Phrase {
            written: &words[span.range()],
            lower: &lower[span.range()],
            tags: document.tags().map(|tags| &tags[span.range()]),
        };
        let head = phrase.head();
        let (kind, head_word, last_word) =
            (phrase.kind(head), &phrase.lower[head], &lower[span.last()]);
        let is_in = |name: &String| {
            kind == PhraseKind::Name && head_word.len() > 2 && name.contains(head_word)
        };
        MentionAttributes {
            head: span.start() + head,
            kind,
            pronoun: phrase.pronoun(),
            is_plural: phrase.is_plural(head),
            gender: phrase.gender(head),
            is_possessive: POSSESSIVE_MARKERS.contains(last_word)
                || POSSESSIVE_DETERMINERS.contains(last_word),
            is_reflexive: last_word.ends_with("self") || last_word.ends_with("selves"),
            is_coordinated: phrase.is_coordinated(head),
            position: positions[span.start()],
            lexical: LexicalForms::new(&phrase, head, span, &lower, &mut strings),
            named_speaker: speakers.iter().position(is_in),
            context: Context::default(),
        }
    };
    let mut attributes: Vec<MentionAttributes> = spans.iter().map(describe).collect();
    add_nesting(&mut attributes, spans);
    add_recurrences(&mut attributes);
    attributes
}

/// The speakers' names in lower case, by their numbers.
fn speaker_names(document: &Document, positions: &[DiscoursePosition]) -> Vec<String> {
    let mut names = Vec::new();
    for (name, position) in document
        .speakers()
        .unwrap_or_default()
        .iter()
        .zip(positions)
    {
        if position.speaker == Some(names.len()) && names.len() < MAX_NAMED_SPEAKERS {
            names.extend(name.as_deref().map(str::to_lowercase));
        }
    }
    names
}

fn add_nesting(attributes: &mut [MentionAttributes], spans: &[Span]) {
    let mut open: Vec<usize> = Vec::new();
    for (index, &span) in spans.iter().enumerate() {
        open.retain(|&outer| spans[outer].contains(span));
        if let Some(&parent) = open.last() {
            attributes[parent].context.child.get_or_insert(index);
        }
        let (earlier, later) = attributes.split_at_mut(index);
        let MentionAttributes {
            context, position, ..
        } = &mut later[0];
        let previous = earlier
            .last()
            .filter(|previous| previous.position.sentence == position.sentence);
        context.order_in_sentence =
            previous.map_or(0, |previous| previous.context.order_in_sentence + 1);
        (context.depth, context.parent) = (open.len(), open.last().copied());
        open.push(index);
    }
}

fn add_recurrences(attributes: &mut [MentionAttributes]) {
    let is_participant = |mention: &MentionAttributes| {
        mention
            .pronoun
            .is_some_and(Pronoun::is_first_or_second_person)
    };
    let texts = recurrences(attributes.iter().map(|mention| mention.lexical.text));
    let heads = recurrences(
        attributes
            .iter()
            .map(|mention| mention.pronoun.ok_or(mention.lexical.head)),
    );
    let agreements = recurrences(
        attributes
            .iter()
            .map(|mention| (is_participant(mention), mention.is_plural)),
    );
    let mut counts: HashMap<usize, usize> = HashMap::new();
    for &word in attributes
        .iter()
        .flat_map(|mention| &mention.lexical.content)
    {
        *counts.entry(word).or_default() += 1;
    }
    for (
        index,
        MentionAttributes {
            context, lexical, ..
        },
    ) in attributes.iter_mut().enumerate()
    {
        context.same_text = texts[index];
        context.same_head = heads[index];
        context.same_agreement = agreements[index];
        context.word_counts = lexical.content.iter().map(|word| counts[word]).collect();
    }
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
