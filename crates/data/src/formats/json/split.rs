//! The sentences of a text, each as the bytes of its words.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Ends;
use super::offsets::Offsets;
use crate::Cause;
use crate::error::excerpt;

type Sentences = Vec<Vec<Range<usize>>>;

/// The words that the file gives, which must be all of the text, in order.
pub(super) fn given(sentences: &[Vec<Ends>], offsets: &Offsets) -> Result<Sentences, Cause> {
    let words = |ends: &Vec<Ends>| ends.iter().map(|&ends| offsets.bytes(ends)).collect();
    let sentences: Sentences = sentences.iter().map(words).collect::<Result<_, _>>()?;
    let length = offsets.text.len();
    let mut end = 0;
    for word in sentences.iter().flatten().chain([&(length..length)]) {
        let problem = match offsets.text.get(end..word.start).map(str::trim) {
            Some("") => {
                end = word.end;
                continue;
            }
            Some(left_out) => format!("leaves out `{}`", excerpt(left_out)),
            None => format!("goes back at offset {}", offsets.code_points(word)[0]),
        };
        return Err(Cause::Malformed(format!("`words` {problem}")));
    }
    Ok(sentences)
}

/// Unicode's word boundaries. A sentence ends at a line break, or at a stop that no lower-case word
/// follows, but never inside a mention.
pub(super) fn by_rule<'a>(
    text: &str,
    mentions: impl Iterator<Item = &'a Range<usize>>,
) -> Sentences {
    let mut mentions: Vec<_> = mentions.collect();
    mentions.sort_unstable_by_key(|mention| mention.start);
    let mut mentions = mentions.into_iter().peekable();
    let mut sentences = vec![Vec::new()];
    let (mut end, mut mentions_end, mut after_stop) = (0, 0, false);
    for (start, piece) in text.split_word_bound_indices() {
        let word = piece.trim();
        if word.is_empty() {
            continue;
        }
        let start = start + piece.len() - piece.trim_start().len();
        while let Some(mention) = mentions.next_if(|mention| mention.start < end) {
            mentions_end = mention.end.max(mentions_end);
        }
        let gap = &text[end..start];
        let goes_on = gap.is_empty() || word.starts_with(char::is_lowercase);
        if (gap.contains('\n') || after_stop && !goes_on) && mentions_end <= start {
            sentences.push(Vec::new());
        }
        end = start + word.len();
        let last = sentences.len() - 1;
        sentences[last].push(start..end);
        let closes = gap.is_empty() && matches!(word, "\"" | "'" | "”" | "’" | ")" | "]");
        after_stop = matches!(word, "." | "?" | "!" | "…") || after_stop && closes;
    }
    sentences
}
