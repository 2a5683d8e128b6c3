//! Which words lie inside quotation marks.

use crate::Document;

/// For each word, whether it is quoted. An opening mark is, and a closing mark is not.
pub fn quoted_words(document: &Document) -> Vec<bool> {
    let layout = document.layout();
    let has_space_before = |at: usize| at == 0 || !layout.gap_before(at).is_empty();
    let follow = |is_quoted: &mut bool, (at, word): (usize, &String)| {
        *is_quoted = match word.as_str() {
            "“" | "‘" | "``" => true,
            "”" | "’" | "''" => false,
            // Spacing tells them apart, since a speech of several paragraphs closes only its last.
            "\"" => match (has_space_before(at), has_space_before(at + 1)) {
                (true, false) if at + 1 < document.words().len() => true,
                (false, true) => false,
                _ => !*is_quoted,
            },
            _ => *is_quoted,
        };
        Some(*is_quoted)
    };
    document
        .words()
        .iter()
        .enumerate()
        .scan(false, follow)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(text: &str) -> String {
        let document = Document::from_text("", text);
        let words = document.words().iter().zip(quoted_words(&document));
        words
            .filter_map(|(word, is_quoted)| is_quoted.then_some(word.as_str()))
            .collect()
    }

    #[test]
    fn curly_marks_open_and_close_and_spaced_straight_ones_alternate() {
        assert_eq!(quoted("” a “ b ” c \" d \" e “ f"), "“b\"d“f");
    }

    #[test]
    fn an_unpaired_straight_mark_does_not_turn_the_rest_inside_out() {
        assert_eq!(quoted("\"a\n\n\"b\" c \"d\" e"), "\"a\"b\"d");
        assert_eq!(quoted("a 12\" pipe \"b\" c"), "\"b");
    }
}
