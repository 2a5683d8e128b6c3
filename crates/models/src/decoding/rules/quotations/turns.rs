//! Each quotation's place in its dialogue.

use std::collections::HashMap;
use std::ops::Range;

use triad_data::Span;
use triad_data::english::is_speech_verb;
use triad_data::speakers::{is_quotation_mark, paragraph_starts};

use super::super::mentions::Mentions;
use super::tags;
use crate::decoding::attribution::{Gap, Tag, Turn};

/// After more words of narration than this, a conversation may well be another.
const SHORT_NARRATION_WORDS: usize = 40;
/// How far back a speech verb may stand from the part of a sentence that it reports.
const MAX_REPORT_WORDS: usize = 30;

struct Text<'a, 'b> {
    mentions: &'a Mentions<'b>,
    /// Their first words. A text of one paragraph may have lost its breaks, so it has none.
    paragraphs: Option<Vec<usize>>,
}

pub(super) fn read(mentions: &Mentions<'_>, spans: &[Span]) -> Vec<Turn> {
    if spans.is_empty() {
        return Vec::new();
    }
    let paragraphs = paragraph_starts(mentions.document).filter(|starts| starts.len() > 1);
    let text = Text {
        mentions,
        paragraphs,
    };
    let (mut turns, mut around) = (Vec::<Turn>::new(), Vec::<usize>::new());
    // The latest speech inside each quotation, and outside all.
    let mut latest = HashMap::<Option<usize>, usize>::new();
    for (number, &span) in spans.iter().enumerate() {
        around.retain(|&outer| spans[outer].contains(span));
        let parent = around.last().copied();
        let previous = latest.get(&parent).map(|&previous| &turns[previous]);
        let mut room = parent.map_or(0..mentions.lower.len(), |outer| {
            spans[outer].start() + 1..spans[outer].end()
        });
        room.start = previous.map_or(room.start, |previous| previous.span.end());
        let next = spans.get(spans.partition_point(|other| other.start() < span.end()));
        room.end = next.map_or(room.end, |next| room.end.min(next.start()));
        let turn = text.turn(span, parent, previous, room);
        if turn.is_speech {
            around.push(number);
            latest.insert(parent, number);
        }
        turns.push(turn);
    }
    turns
}

impl Text<'_, '_> {
    fn sentence(&self, at: usize) -> Span {
        let sentences = self.mentions.document.sentences();
        sentences[sentences.partition_point(|sentence| sentence.end() <= at)]
    }

    fn paragraph(&self, at: usize) -> Option<Range<usize>> {
        let starts = self.paragraphs.as_ref()?;
        let next = starts.partition_point(|&start| start <= at);
        Some(
            starts[next - 1]
                ..starts
                    .get(next)
                    .copied()
                    .unwrap_or(self.mentions.lower.len()),
        )
    }

    /// The `room` is the words between the quotations on either side.
    fn turn(
        &self,
        span: Span,
        parent: Option<usize>,
        previous: Option<&Turn>,
        room: Range<usize>,
    ) -> Turn {
        let mentions = self.mentions;
        // What ends in a colon introduces the next sentence, or the next paragraph.
        let is_pause = |&at: &usize| tags::is_pause(mentions.word(at));
        let pauses = (0..span.start()).rev().take(2).take_while(is_pause);
        let colon = pauses
            .filter(|&at| matches!(mentions.word(at), ":" | ","))
            .last();
        let first = self.sentence(colon.unwrap_or(span.start()));
        let lead_in = first.start().max(room.start)..span.start();
        let paragraph = (self
            .paragraph(first.start())
            .zip(self.paragraph(span.last())))
        .map(|(first, last)| first.start..last.end);
        let end = paragraph
            .as_ref()
            .map_or(room.end, |own| own.end.min(room.end));
        let tag = tags::after(mentions, span, span.end()..end);
        // The words between two quotations of one sentence may be the first one's tag.
        let earlier = previous.and_then(|previous| previous.tag.filter(|tag| tag.is_after));
        let is_new = |tag: &Tag| {
            earlier.is_none_or(|earlier| {
                mentions[earlier.subject].span.start() < lead_in.start
                    || tag.is_explicit && tag.subject != earlier.subject
            })
        };
        let own_lead_in = tags::before(mentions, lead_in.clone()).filter(is_new);
        let is_embedded = !lead_in.is_empty()
            && (mentions.word_before(span.start())).ends_with(char::is_alphanumeric);
        let tag = match (own_lead_in, tag) {
            (Some(before), _) if before.is_explicit => Some(before),
            (before, after) => after
                .filter(|tag| tag.is_explicit || !is_embedded)
                .or(before),
        };
        let tag = tags::signature(mentions, span).or(tag);
        let mut turn = Turn {
            span,
            parent,
            is_speech: self.is_speech(span, &lead_in, is_embedded, tag.is_some()),
            tag: None,
            gap: Gap::LongNarration,
            is_question: mentions.word_before(span.last()) == "?",
            sentence: lead_in.start..self.sentence(span.last()).end().min(end),
            paragraph,
            room,
        };
        turn.tag = tag.filter(|_| turn.is_speech);
        if let Some(previous) = previous {
            turn.gap = self.gap(previous, &turn);
        }
        turn
    }

    /// A title, a term or a scare quote is a few words inside a sentence that nobody reports.
    fn is_speech(
        &self,
        span: Span,
        lead_in: &Range<usize>,
        is_embedded: bool,
        has_tag: bool,
    ) -> bool {
        let mentions = self.mentions;
        let words = Vec::from_iter(
            span.range()
                .filter(|&at| !is_quotation_mark(mentions.word(at))),
        );
        let is_word = |at: &usize| mentions.word(*at).starts_with(char::is_alphanumeric);
        let is_capitalised =
            |at: &usize| mentions.document.words()[*at].starts_with(char::is_uppercase);
        let count = words.iter().copied().filter(is_word).count();
        let capitals = words.iter().copied().filter(is_capitalised).count();
        let last = words.last().map_or("", |&last| mentions.word(last));
        let is_punctuated = !last.is_empty() && !last.ends_with(char::is_alphanumeric);
        let follows_verb = is_speech_verb(mentions.word_before(span.start()));
        if !is_embedded || follows_verb && mentions.word_before(span.start()) != "called" {
            return count > 0
                && (has_tag || is_punctuated || count > 5)
                && mentions.word_before(span.start()) != "(";
        }
        let is_title = 2 * capitals > count;
        let mut reporting = lead_in.clone().rev().take(MAX_REPORT_WORDS);
        let is_reported = has_tag || reporting.any(|at| is_speech_verb(mentions.word(at)));
        let is_sentence = is_punctuated && words.first().is_some_and(is_capitalised);
        !is_title && (is_reported && count > 1 || is_sentence && count > 3)
    }

    fn gap(&self, previous: &Turn, turn: &Turn) -> Gap {
        let (end, start) = (previous.span.end(), turn.span.start());
        let has_tag_between = previous.tag.is_some_and(|tag| tag.is_after);
        let is_one_sentence = turn.sentence.start == end && turn.tag.is_none();
        let is_short = start - end <= SHORT_NARRATION_WORDS;
        let paragraphs = previous.paragraph.as_ref().zip(turn.paragraph.as_ref());
        match paragraphs {
            _ if start == end => Gap::None,
            _ if previous.tag.is_some() && turn.tag.is_some() && is_short => Gap::BetweenTags,
            Some((earlier, own)) if own.start < earlier.end && turn.tag.is_none() => {
                Gap::Resumption
            }
            Some((earlier, _)) if earlier.end == start && is_short => Gap::None,
            _ if is_one_sentence && has_tag_between => Gap::Resumption,
            _ if is_one_sentence => Gap::Interruption,
            None if has_tag_between && self.sentence(end).end() == start => {
                match previous.is_question || self.mentions.starts_line(start) {
                    true => Gap::Tag,
                    false => Gap::Resumption,
                }
            }
            _ if is_short => Gap::ShortNarration,
            _ => Gap::LongNarration,
        }
    }
}
