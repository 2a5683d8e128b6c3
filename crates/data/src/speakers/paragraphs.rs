//! Where paragraphs start.

use crate::Document;

/// So many sentences with a line each are a corpus's layout, and no writer's.
const SENTENCE_LINES: usize = 20;

/// The first word of each paragraph, unless the layout does not tell.
///
/// Hard-wrapped text has blank lines between its paragraphs. Other text has one line for each.
pub fn paragraph_starts(document: &Document) -> Option<Vec<usize>> {
    let layout = document.layout.as_ref()?;
    let mut starts_sentence = vec![false; document.words.len()];
    (document.sentences.iter()).for_each(|sentence| starts_sentence[sentence.start()] = true);
    let (mut blank, mut between_sentences, mut wraps) = (Vec::new(), Vec::new(), 0);
    for (at, &starts_sentence) in starts_sentence.iter().enumerate().skip(1) {
        match line_breaks(layout.gap_before(at)) {
            0 => {}
            1 if starts_sentence => between_sentences.push(at),
            1 => wraps += 1,
            _ => blank.push(at),
        }
    }
    let lines = between_sentences.len() + 1;
    if blank.is_empty() && lines >= SENTENCE_LINES && lines == document.sentences.len() {
        return None;
    }
    let is_wrapped = !blank.is_empty() && wraps > between_sentences.len();
    let mut starts = [vec![0], blank].concat();
    if !is_wrapped {
        starts.extend(between_sentences);
        starts.sort_unstable();
    }
    Some(starts)
}

fn line_breaks(gap: &str) -> usize {
    match gap {
        "" | " " => 0,
        _ if gap.contains(['\u{c}', '\u{2029}']) => 2,
        // CR LF counts once.
        _ if gap.contains('\n') => gap.matches('\n').count(),
        _ => gap.matches(['\r', '\u{85}', '\u{2028}']).count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(text: &str) -> Option<Vec<usize>> {
        paragraph_starts(&Document::from_text("", text))
    }

    #[test]
    fn a_line_is_a_paragraph_unless_the_text_is_wrapped() {
        assert_eq!(starts("Go. Now.\r\nNo.\n\nYes."), Some(vec![0, 4, 6]));
        let wrapped = "It was\nlate.\nWe all\nleft.\n\nSo.";
        assert_eq!(starts(wrapped), Some(vec![0, 8]));
    }

    #[test]
    fn a_corpus_with_a_line_for_each_sentence_has_no_known_paragraphs() {
        assert_eq!(starts("Go .\nNo ."), None);
        assert_eq!(starts(&"Go.\n".repeat(SENTENCE_LINES)), None);
    }
}
