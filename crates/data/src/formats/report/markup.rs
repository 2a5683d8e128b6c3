//! A text with its mentions as nested elements.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use crate::document::Layout;
use crate::formats::Losses;
use crate::{Document, Entity, Span};

/// Browsers flatten deep trees, and nobody can read this many boxes around a word.
const MAX_DEPTH: usize = 40;
/// A passage ends with the sentence that takes it past this many words, or at four times as many.
/// The browser lays out only the passages in view.
const PASSAGE_WORDS: usize = 80;
const COLOURS: usize = 8;

/// Text that stays text, in an element or a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            '"' => formatter.write_str("&quot;"),
            '\0' => formatter.write_char(char::REPLACEMENT_CHARACTER),
            other => formatter.write_char(other),
        })
    }
}

pub(super) fn colour(entity_number: usize) -> usize {
    entity_number % COLOURS
}

/// A document in paragraphs, divided further where the speaker changes or they grow long.
pub(super) struct Passages<'a> {
    document: &'a Document,
    layout: Cow<'a, Layout>,
}

pub(super) struct Passage<'a> {
    layout: &'a Layout,
    words: Range<usize>,
    speaker: Option<&'a str>,
}

impl<'a> Passages<'a> {
    pub fn new(document: &'a Document) -> Self {
        let layout = document.layout();
        Self { document, layout }
    }

    pub fn iter(&self) -> impl Iterator<Item = Passage<'_>> {
        let document = self.document;
        let speaker = |word: usize| document.speakers().and_then(|names| names[word].as_deref());
        let (mut end, length) = (0, document.words().len());
        std::iter::from_fn(move || {
            let start = Some(end).filter(|&start| start < length)?;
            let begins_another = |&word: &usize| {
                let sentences = document.sentences();
                let begins = sentences
                    .binary_search_by_key(&word, |sentence| sentence.start())
                    .is_ok();
                let is_new_line =
                    document.layout.is_some() && self.layout.gap_before(word).contains('\n');
                begins && (is_new_line || word - start > PASSAGE_WORDS)
                    || word - start > 4 * PASSAGE_WORDS
                    || speaker(word) != speaker(start)
            };
            end = (start + 1..length).find(begins_another).unwrap_or(length);
            Some(Passage {
                layout: &self.layout,
                words: start..end,
                speaker: speaker(start),
            })
        })
    }
}

/// What a report says about a mention.
#[derive(Default)]
pub(super) struct Annotation {
    /// The entity of its match on the other side.
    pub counterpart: Option<String>,
    pub label: Option<String>,
}

/// One run of a mention's words.
struct Mark {
    span: Span,
    attributes: String,
    is_first_part: bool,
    is_last_part: bool,
}

/// Writes the passages of a document in order. An element must close inside the one that holds it,
/// so a mention that crosses another, or the end of a passage, is drawn in several fragments.
pub(super) struct Marks {
    marks: Vec<Mark>,
    next: usize,
    open: Vec<usize>,
    hidden: usize,
}

impl Marks {
    /// `annotation` takes the indices of an entity and of a mention in it.
    pub fn new(
        entities: &[Entity],
        side: &str,
        annotation: impl Fn(usize, usize) -> Annotation,
    ) -> Self {
        let mut marks = Vec::new();
        let mut hidden = 0;
        for (number, entity) in (1..).zip(entities) {
            for (index, mention) in entity.mentions().iter().enumerate() {
                let class = colour(number);
                let mut attributes = format!(
                    "class=\"c{class}\" data-entity=\"{side}{number}\" data-n=\"{number}\""
                );
                let Annotation { counterpart, label } = annotation(number - 1, index);
                for (name, value) in [("other", counterpart), ("label", label)] {
                    if let Some(value) = value {
                        attributes += &format!(" data-{name}=\"{}\"", Escaped(&value));
                    }
                }
                let parts = mention.parts();
                hidden += usize::from(parts.is_empty());
                marks.extend(parts.iter().enumerate().map(|(part, &span)| Mark {
                    span,
                    attributes: attributes.clone(),
                    is_first_part: part == 0,
                    is_last_part: part + 1 == parts.len(),
                }));
            }
        }
        marks.sort_by_key(|mark| mark.span.outer_first());
        Self {
            marks,
            next: 0,
            open: Vec::new(),
            hidden,
        }
    }

    pub fn passage(&mut self, passage: &Passage) -> String {
        let Passage { layout, words, .. } = passage;
        let mut fragments = Fragments::default();
        fragments.text(&match passage.speaker {
            Some(name) => format!("<p dir=\"auto\" data-speaker=\"{}\">", Escaped(name)),
            None => "<p dir=\"auto\">".into(),
        });
        for word in words.clone() {
            if word > words.start {
                fragments.text(layout.gap_before(word));
            }
            self.open_at(word);
            for &mark in &self.open[fragments.open.len()..] {
                let mark = &self.marks[mark];
                fragments.open(mark, mark.is_first_part && mark.span.start() == word);
            }
            fragments.text(&Escaped(&layout.text[layout.words[word].clone()]).to_string());
            let ends = |mark: &usize| self.marks[*mark].span.last() == word;
            let outermost = self.open.iter().position(ends).unwrap_or(self.open.len());
            let kept = if word + 1 == words.end { 0 } else { outermost };
            for mark in self.open[kept..].iter().rev() {
                fragments.close(ends(mark) && self.marks[*mark].is_last_part);
            }
            self.open.retain(|mark| !ends(mark));
        }
        fragments.parts.concat() + "</p>"
    }

    pub fn hidden(&self) -> usize {
        self.hidden
    }

    pub fn record_hidden(&self, losses: &mut Losses) {
        for _ in 0..self.hidden {
            losses.count("mentions without words or inside 40 others, which are not drawn");
        }
    }

    fn open_at(&mut self, word: usize) {
        while self
            .marks
            .get(self.next)
            .is_some_and(|mark| mark.span.start() == word)
        {
            if self.open.len() < MAX_DEPTH {
                self.open.push(self.next);
            } else {
                self.hidden += 1;
            }
            self.next += 1;
        }
    }
}

/// Markup in parts, since a fragment's opening tag says whether its mention ends there.
#[derive(Default)]
struct Fragments {
    parts: Vec<String>,
    open: Vec<usize>,
}

impl Fragments {
    fn text(&mut self, markup: &str) {
        self.parts.push(markup.to_owned());
    }

    /// Only a mention's first fragment takes the focus.
    fn open(&mut self, mark: &Mark, is_first: bool) {
        let role = if is_first {
            "tabindex=\"0\""
        } else {
            "data-continued"
        };
        self.open.push(self.parts.len());
        self.parts.push(format!("<span {} {role}", mark.attributes));
    }

    fn close(&mut self, is_last: bool) {
        if let Some(tag) = self.open.pop() {
            self.parts[tag] += if is_last { ">" } else { " data-continues>" };
            self.text("</span>");
        }
    }
}
