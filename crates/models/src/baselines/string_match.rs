//! The baseline that any network has to beat.

use std::collections::HashMap;

use triad_data::{Document, Span};

/// Groups the `mentions` whose words are equal but for case. Each group lists their indices.
///
/// # Panics
///
/// If a mention lies outside the document.
pub fn string_match(document: &Document, mentions: &[Span]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_of_text = HashMap::new();
    for (index, span) in mentions.iter().enumerate() {
        let words = &document.words()[span.range()];
        let text: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
        let group = *group_of_text.entry(text).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[group].push(index);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_whole_equal_strings_whatever_their_case() {
        let words = ["The", "owl", "saw", "the", "OWL", "and", "owl"];
        let document = Document::builder("d").sentence(words).build().unwrap();
        let mentions = [Span::new(0, 2), Span::new(3, 5), Span::new(6, 7)];
        assert_eq!(string_match(&document, &mentions), [vec![0, 1], vec![2]]);
    }
}
