//! Words that a hyphen splits over two lines.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use super::Sentences;
use crate::document::HYPHENS;
use crate::english::{COMPOUND_ENDS, COMPOUND_STARTS, THIRD_PERSON_PRONOUNS};

/// Makes one word of the parts of each split word, and leaves compounds such as `well-known`.
pub(crate) fn join_hyphenated(text: &str, sentences: &mut Sentences) {
    let vocabulary = LazyCell::new(|| vocabulary(text));
    for sentence in sentences {
        let mut words: Vec<Range<usize>> = Vec::with_capacity(sentence.len());
        for word in sentence.drain(..) {
            // A soft hyphen is part of the word before it, and any other is a word.
            let parts = match &words[..] {
                [.., last] if text[last.clone()].ends_with('\u{ad}') => 1,
                _ => 2,
            };
            let first = words.len().checked_sub(parts).filter(|&first| {
                let end = words[words.len() - 1].end;
                is_split(text, words[first].start..end, &word)
                    && (parts == 1 || !is_compound(text, &words[first], &word, &vocabulary))
            });
            let start = first.map_or(word.start, |first| words[first].start);
            words.truncate(first.unwrap_or(words.len()));
            words.push(start..word.end);
        }
        *sentence = words;
    }
}

/// Whether `head` is letters and a hyphen at a line's end, and `tail` could be the rest of them.
fn is_split(text: &str, head: Range<usize>, tail: &Range<usize>) -> bool {
    let (gap, tail) = (&text[head.end..tail.start], &text[tail.clone()]);
    let Some(head) = text[head].strip_suffix(HYPHENS) else {
        return false;
    };
    let is_capitals = |part: &str| part.len() > 1 && part.chars().all(char::is_uppercase);
    matches!(gap.trim_matches([' ', '\t']), "\n" | "\r\n" | "\r")
        && head.ends_with(char::is_alphabetic)
        && !head.contains(['\n', '\r', '/', '@'])
        && (tail.starts_with(char::is_lowercase) || is_capitals(head) && is_capitals(tail))
}

/// There is no dictionary, so the text's own spelling decides, and then the two parts.
fn is_compound(
    text: &str,
    head: &Range<usize>,
    tail: &Range<usize>,
    known: &HashSet<String>,
) -> bool {
    let has_more_parts = text[..head.start].ends_with('-')
        && text[..head.start - 1].ends_with(char::is_alphabetic)
        || text[tail.end..]
            .strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let [head, tail] = [head, tail].map(|part| text[part.clone()].to_lowercase());
    if known.contains(&format!("{head}{tail}")) {
        return false;
    }
    let are_words = COMPOUND_STARTS.contains(&head)
        || COMPOUND_ENDS.contains(&tail)
        || known.contains(&head) && known.contains(&tail);
    // Half a word that is taken for a pronoun would be rewritten.
    let has_pronoun = [&head, &tail]
        .iter()
        .any(|part| THIRD_PERSON_PRONOUNS.contains(part));
    known.contains(&format!("{head}-{tail}")) || (are_words || has_more_parts) && !has_pronoun
}

/// The words and compounds of a text in lower case, without those that a line break splits.
fn vocabulary(text: &str) -> HashSet<String> {
    let chunks = text.split(|c: char| !c.is_alphabetic() && !HYPHENS.contains(&c));
    let (mut known, mut is_tail) = (HashSet::new(), false);
    for chunk in chunks.filter(|chunk| !chunk.is_empty()) {
        let is_head = chunk.len() > 1 && chunk.ends_with(HYPHENS);
        if !is_head && !is_tail {
            known.insert(chunk.to_lowercase());
        }
        is_tail = is_head;
    }
    known
}
