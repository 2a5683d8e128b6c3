//! A document in the pieces that a page lays out.

use std::borrow::Cow;
use std::ops::Range;

use crate::Document;
use crate::document::Layout;

/// A document in paragraphs, divided further where the speaker changes or they grow long. The
/// browser lays out only the passages in view.
pub(super) struct Passages<'a> {
    document: &'a Document,
    layout: Cow<'a, Layout>,
    length: usize,
    /// How many line breaks end a paragraph.
    breaks: usize,
}

pub(super) struct Passage<'a> {
    pub layout: &'a Layout,
    pub words: Range<usize>,
    pub speaker: Option<&'a str>,
}

impl<'a> Passages<'a> {
    /// A passage ends with the sentence that takes it past `length` words, or at four times as many.
    pub fn new(document: &'a Document, length: usize) -> Self {
        let layout = document.layout();
        let breaks = 1 + usize::from(is_hard_wrapped(document, &layout));
        Self {
            document,
            layout,
            length,
            breaks,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Passage<'_>> {
        let document = self.document;
        let speaker = |word: usize| document.speakers().and_then(|names| names[word].as_deref());
        let (mut end, words) = (0, document.words().len());
        std::iter::from_fn(move || {
            let start = Some(end).filter(|&start| start < words)?;
            let begins_another = |&word: &usize| {
                let is_new_paragraph =
                    document.layout.is_some() && line_breaks(&self.layout, word) >= self.breaks;
                (is_new_paragraph || word - start > self.length) && begins_sentence(document, word)
                    || word - start > 4 * self.length
                    || speaker(word) != speaker(start)
            };
            end = (start + 1..words).find(begins_another).unwrap_or(words);
            Some(Passage {
                layout: &self.layout,
                words: start..end,
                speaker: speaker(start),
            })
        })
    }
}

fn line_breaks(layout: &Layout, word: usize) -> usize {
    layout.gap_before(word).matches('\n').count()
}

fn begins_sentence(document: &Document, word: usize) -> bool {
    let sentences = document.sentences();
    (sentences.binary_search_by_key(&word, |sentence| sentence.start())).is_ok()
}

/// Whether most lines end inside a sentence, so that only a blank one ends a paragraph.
fn is_hard_wrapped(document: &Document, layout: &Layout) -> bool {
    let starts = (1..document.words().len()).filter(|&word| line_breaks(layout, word) == 1);
    let inside = (starts.clone()).filter(|&word| !begins_sentence(document, word));
    2 * inside.count() > starts.count()
}
