//! A mention's words, in the forms in which they are compared with another's.

use triad_data::Span;
use triad_data::english::{Phrase, is_content_word};

use crate::nn::numbering::Numbering;

/// The most words of a mention that are compared with another's.
const MAX_COMPARED_WORDS: usize = 40;

/// Equal numbers stand for equal strings.
#[derive(Debug)]
pub(super) struct LexicalForms {
    pub(super) exact: usize,
    /// The content words only.
    pub(super) text: usize,
    pub(super) up_to_head: usize,
    pub(super) head: usize,
    pub(super) head_stem: usize,
    pub(super) head_start: usize,
    pub(super) initials: Option<usize>,
    pub(super) content: Vec<usize>,
    pub(super) modifiers: Vec<usize>,
    pub(super) numerals: Vec<usize>,
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    /// Where the content words stand in the document.
    pub(super) content_positions: Vec<usize>,
}

impl LexicalForms {
    pub(super) fn new(
        phrase: &Phrase<'_>,
        head: usize,
        span: Span,
        document: &[String],
        strings: &mut Numbering<String>,
    ) -> Self {
        let words = phrase.lower;
        let mut content: Vec<usize> = (0..words.len())
            .filter(|&index| is_content_word(&words[index]))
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
            exact: strings.number(words[..words.len().min(MAX_COMPARED_WORDS)].join(" ")),
            head_start: strings.number(words[head].chars().take(3).collect()),
            text: strings.number(joined(words.len())),
            up_to_head: strings.number(joined(head + 1)),
            head: strings.number(words[head].replace('.', "")),
            head_stem: strings.number(words[head].trim_end_matches('s').chars().take(5).collect()),
            initials: (initials.chars().count() > 1)
                .then(|| strings.number(initials.to_lowercase())),
            before: word_at(span.start().checked_sub(1)).map(|word| strings.number(word)),
            after: word_at(Some(span.end())).map(|word| strings.number(word)),
            content_positions: content.iter().map(|index| span.start() + index).collect(),
        }
    }
}
