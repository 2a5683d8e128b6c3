//! A text with its mentions as nested elements.

use std::fmt::{self, Write};

use super::passages::Passage;
use crate::formats::Losses;
use crate::{Entity, Span};

/// Browsers flatten deep trees, and nobody can read this many boxes around a word.
const MAX_DEPTH: usize = 40;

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

/// How a page draws a mention.
#[derive(Default)]
pub(super) struct Appearance {
    /// It gives the colour.
    pub class: String,
    /// The entity of its match on the other side.
    pub counterpart: Option<String>,
    pub label: Option<String>,
}

/// One run of a mention's words, or a quotation.
struct Mark {
    is_quotation: bool,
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
    /// `appearance` takes the indices of an entity and of a mention in it.
    pub fn new(
        entities: &[Entity],
        side: &str,
        appearance: impl Fn(usize, usize) -> Appearance,
    ) -> Self {
        let mut marks = Vec::new();
        let mut hidden = 0;
        for (number, entity) in (1..).zip(entities) {
            for (index, mention) in entity.mentions().iter().enumerate() {
                let Appearance {
                    class,
                    counterpart,
                    label,
                } = appearance(number - 1, index);
                let mut attributes =
                    format!("class=\"{class}\" data-entity=\"{side}{number}\" data-n=\"{number}\"");
                for (name, value) in [("other", counterpart), ("label", label)] {
                    if let Some(value) = value {
                        attributes += &format!(" data-{name}=\"{}\"", Escaped(&value));
                    }
                }
                let parts = mention.parts();
                hidden += usize::from(parts.is_empty());
                marks.extend(parts.iter().enumerate().map(|(part, &span)| Mark {
                    is_quotation: false,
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

    /// Each quotation comes with its attributes. One that is also a mention lies around it.
    pub fn with_quotations(mut self, quotations: impl Iterator<Item = (Span, String)>) -> Self {
        let mark = |(span, attributes)| Mark {
            is_quotation: true,
            span,
            attributes,
            is_first_part: true,
            is_last_part: true,
        };
        self.marks.extend(quotations.map(mark));
        (self.marks).sort_by_key(|mark| (mark.span.outer_first(), !mark.is_quotation));
        self
    }

    pub fn passage(&mut self, passage: &Passage) -> String {
        let Passage { layout, words, .. } = passage;
        let mut fragments = Fragments::default();
        fragments.text(&format!("<p dir=\"auto\" data-word=\"{}\"", words.start));
        fragments.text(&match passage.speaker {
            Some(name) => format!(" data-speaker=\"{}\">", Escaped(name)),
            None => ">".into(),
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
    /// The place of each open tag, and the tag that closes it.
    open: Vec<(usize, &'static str)>,
}

impl Fragments {
    fn text(&mut self, markup: &str) {
        self.parts.push(markup.to_owned());
    }

    /// Only a mention's first fragment takes the focus.
    fn open(&mut self, mark: &Mark, is_first: bool) {
        let (opening, closing) = match mark.is_quotation {
            true => ("<q", "</q>"),
            false => ("<span", "</span>"),
        };
        let role = match (is_first, mark.is_quotation) {
            (false, _) => " data-continued",
            (true, false) => " tabindex=\"0\"",
            (true, true) => "",
        };
        self.open.push((self.parts.len(), closing));
        self.parts
            .push(format!("{opening} {}{role}", mark.attributes));
    }

    fn close(&mut self, is_last: bool) {
        if let Some((tag, closing)) = self.open.pop() {
            self.parts[tag] += if is_last { ">" } else { " data-continues>" };
            self.text(closing);
        }
    }
}
