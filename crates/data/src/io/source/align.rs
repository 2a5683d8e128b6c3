//! Aligning a response's tokenisation with its key's.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use super::{SourceDocument, mention_ids};
use crate::document::Layout;
use crate::error::excerpt;
use crate::formats::ontonotes::unescaped;
use crate::{Cause, Document, Entity, Error, Mention, Span};

/// A key and a response over the same words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aligned<'a> {
    /// The key. A word of it is divided where a mention of the response starts or ends inside it.
    pub key: Cow<'a, Document>,
    /// The response's entities. Their empty nodes are still those of the response's own document.
    pub response: Cow<'a, [Entity]>,
    /// How the words differ, if they do so in a way that leaves the positions meaningful.
    pub disagreement: Option<Disagreement>,
}

/// A difference between the words of a key and a response. It displays with both their lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disagreement(String);

impl fmt::Display for Disagreement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl SourceDocument {
    /// Puts the entities of `response` on the words of this key.
    ///
    /// One text that is split into other words is matched by its characters. Other words in equal
    /// number are matched by position, unless they show a shift. Anything else is an error at the
    /// first word that differs. Mentions that have only ids, as in scorch's files, are matched by those.
    pub fn align<'a>(&'a self, response: &'a Self) -> Result<Aligned<'a>, Error> {
        if let Some(aligned) = mention_ids::align(self, response)? {
            return Ok(aligned);
        }
        self.require_words()?;
        let mut aligned = Aligned {
            key: Cow::Borrowed(self.document()),
            response: Cow::Borrowed(response.entities()),
            disagreement: None,
        };
        let (key_words, response_words) = (self.document().words(), response.document().words());
        if response.parsed.wordless.is_some() {
            return response.check_range(key_words.len()).map(|()| aligned);
        }
        let differs = |&at: &usize| !same(key_words.get(at), response_words.get(at));
        let Some(first) = (0..key_words.len().max(response_words.len())).find(differs) else {
            return Ok(aligned);
        };
        let is_raw = self.is_split_by_rule() || response.is_split_by_rule();
        let disagreement = |what: String| {
            let (file, line) = (response.file(), response.line_of(first));
            let contrast = self.contrast(first, response, first);
            Some(Disagreement(format!("{file}:{line}: {contrast}: {what}")))
        };
        let (key_position, response_position) =
            match first_other_character(key_words, response_words) {
                None => {
                    (aligned.key, aligned.response) = by_characters(self.document(), response)?;
                    let what =
                        "the words are split differently, and are matched by their characters";
                    aligned.disagreement = disagreement(what.into()).filter(|_| !is_raw);
                    return Ok(aligned);
                }
                Some(words) if is_raw => words,
                Some(_) => match find_shift(key_words, response_words) {
                    Some(start) => (start, start),
                    None if key_words.len() != response_words.len() => (first, first),
                    None => {
                        let (count, all) = (
                            (first..key_words.len()).filter(differs).count(),
                            key_words.len(),
                        );
                        let what =
                            format!("{count} of {all} words differ, and are matched by position");
                        aligned.disagreement = disagreement(what);
                        return Ok(aligned);
                    }
                },
            };
        let message = format!(
            "{}: the texts differ, which would shift later mentions \
             (the response has {} words, and the key {})",
            self.contrast(key_position, response, response_position),
            response_words.len(),
            key_words.len(),
        );
        Err(response.error(response_position, Cause::Malformed(message)))
    }

    /// Quotes one word of each side, for a message.
    fn contrast(&self, word: usize, response: &Self, response_word: usize) -> String {
        let quote = |source: &Self, at: usize| match source.document().words().get(at) {
            Some(word) => format!("`{}`", excerpt(word)),
            None => "no more words".into(),
        };
        let (in_key, in_response) = (quote(self, word), quote(response, response_word));
        let (file, line) = (self.file(), self.line_of(word));
        format!("the response has {in_response} where the key has {in_key} ({file}:{line})")
    }

    fn check_range(&self, words: usize) -> Result<(), Error> {
        let mentions = self.entities().iter().flat_map(Entity::mentions);
        match mentions
            .filter_map(Mention::span)
            .find(|span| span.end() > words)
        {
            Some(span) => {
                let (first, last) = (span.start(), span.last());
                Err(self.error(0, Cause::SpanOutOfRange { first, last, words }))
            }
            None => Ok(()),
        }
    }
}

fn same(one: Option<&String>, other: Option<&String>) -> bool {
    one == other
        || (one.zip(other)).is_some_and(|(one, other)| visible_chars(one).eq(visible_chars(other)))
}

/// The visible characters, with the treebank's escapes undone and quotation marks made straight.
fn visible_chars(word: &str) -> impl Iterator<Item = char> {
    let shown = unescaped(word).chars().filter(|c| !c.is_whitespace());
    shown.map(|character| match character {
        '“' | '”' => '"',
        '‘' | '’' | '`' => '\'',
        other => other,
    })
}

/// The word on each side in which the two texts first differ.
fn first_other_character(
    key_words: &[String],
    response_words: &[String],
) -> Option<(usize, usize)> {
    fn characters(words: &[String]) -> impl Iterator<Item = (Option<char>, usize)> {
        let numbered = words.iter().enumerate();
        let characters =
            numbered.flat_map(|(at, word)| visible_chars(word).map(move |c| (Some(c), at)));
        characters.chain([(None, words.len())])
    }
    let mut pairs = characters(key_words).zip(characters(response_words));
    pairs.find_map(|((a, in_key), (b, in_response))| (a != b).then_some((in_key, in_response)))
}

/// Where three words in a row differ from the key's, and equal its words a few places away. The
/// position is that at which the differences begin.
fn find_shift(key_words: &[String], response_words: &[String]) -> Option<usize> {
    let differs = |at: usize| !same(key_words.get(at), response_words.get(at));
    let is_moved = |at: usize, by: isize| {
        let there = at
            .checked_add_signed(by)
            .and_then(|there| key_words.get(there));
        differs(at) && same(there, response_words.get(at))
    };
    let shows = |start: usize| (-3..=3).any(|by| (start..start + 3).all(|at| is_moved(at, by)));
    let found = (0..response_words.len().saturating_sub(2)).find(|&start| shows(start))?;
    (0..=found).rev().take_while(|&at| differs(at)).last()
}

type Sides<'a> = (Cow<'a, Document>, Cow<'a, [Entity]>);

/// For two documents with the same characters.
fn by_characters<'a>(key: &Document, response: &SourceDocument) -> Result<Sides<'a>, Error> {
    let bytes = character_bytes(key, &key.layout());
    let mut starts = vec![0];
    for word in response.document().words() {
        starts.push(starts[starts.len() - 1] + visible_chars(word).count());
    }
    let in_key = |span: Span| match &bytes[starts[span.start()]..starts[span.end()]] {
        [] => None,
        all => Some(all[0].start..all[all.len() - 1].end),
    };
    let mentions = || response.entities().iter().flat_map(Entity::mentions);
    let mut cuts = BTreeSet::new();
    for &part in mentions().flat_map(Mention::parts) {
        let message = "this mention is blank, so it has no place among the key's words";
        let blank = || response.error(part.start(), Cause::Malformed(message.into()));
        let bytes = in_key(part).ok_or_else(blank)?;
        cuts.extend([bytes.start, bytes.end]);
    }
    let key = key.split_words_at(&cuts);
    let layout = key.layout();
    let place = |span: Span| layout.touched(&in_key(span)?);
    let entity = |entity: &Entity| {
        Entity::new(
            entity
                .mentions()
                .iter()
                .map(|mention| mention.remapped(place))
                .collect(),
        )
    };
    let entities = response.entities().iter().map(entity).collect();
    Ok((Cow::Owned(key), Cow::Owned(entities)))
}

/// The bytes of each visible character. An escape is one character.
fn character_bytes(document: &Document, layout: &Layout) -> Vec<Range<usize>> {
    let mut bytes = Vec::new();
    for (word, place) in document.words().iter().zip(&layout.words) {
        if unescaped(word) == word {
            let shown = word.char_indices().filter(|(_, c)| !c.is_whitespace());
            // A word that is split over two lines is shorter than its place.
            let written = &layout.text[place.clone()];
            let same = (word.bytes().zip(written.bytes()))
                .take_while(|(a, b)| a == b)
                .count();
            let split = written.len().saturating_sub(word.len());
            let start = |at: usize| place.start + at + if at < same { 0 } else { split };
            bytes.extend(shown.map(|(at, c)| start(at)..start(at) + c.len_utf8()));
        } else {
            bytes.push(place.clone());
        }
    }
    bytes
}
