//! The running text, from multiword tokens, `SpaceAfter=No` and `# newpar`.

use super::sentence::Sentence;
use crate::document::Layout;

/// `None` if the file says nothing about spacing.
pub(super) fn layout(sentences: &[Sentence]) -> Option<Layout> {
    let mut layout = Layout::default();
    let (mut gap, mut is_marked) = ("", false);
    for sentence in sentences {
        is_marked |= sentence.starts_paragraph;
        if sentence.starts_paragraph && !layout.words.is_empty() {
            gap = "\n";
        }
        for (row, touches_next) in sentence.words().zip(sentence.touching()) {
            layout.push(gap, row.form);
            gap = if touches_next { "" } else { " " };
            is_marked |= touches_next;
        }
    }
    is_marked.then_some(layout)
}
