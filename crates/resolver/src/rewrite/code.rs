//! The code and links in a chat, whose messages are usually Markdown.

use std::collections::HashSet;

use triad_data::{Document, Format, Span};

/// The first byte of each word that may be changed, or `None` if all may.
pub(super) fn prose_starts(document: &Document, text: &str) -> Option<HashSet<usize>> {
    if document.speakers().is_none() || !(text.contains('`') || text.contains("](")) {
        return None;
    }
    let markdown = Document::from_markup("", text, Format::Markdown).ok()?;
    let layout = markdown.layout();
    let words = (0..markdown.words().len()).map(|at| Span::new(at, at + 1));
    Some(
        words
            .filter_map(|word| Some(layout.edit(word, "it")?.0.start))
            .collect(),
    )
}
