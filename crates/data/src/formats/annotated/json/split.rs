//! The sentences of a text, each as the bytes of its words.

use std::ops::Range;

use super::Ends;
use super::offsets::Offsets;
use crate::Cause;
use crate::error::excerpt;
use crate::segment::{Sentences, is_blank, segment};

/// The words that the file gives, which must be all of the text, in order.
pub(super) fn given(sentences: &[Vec<Ends>], offsets: &Offsets) -> Result<Sentences, Cause> {
    let words = |ends: &Vec<Ends>| ends.iter().map(|&ends| offsets.bytes(ends)).collect();
    let sentences: Sentences = sentences.iter().map(words).collect::<Result<_, _>>()?;
    let length = offsets.text.len();
    let mut end = 0;
    for word in sentences.iter().flatten().chain([&(length..length)]) {
        let problem = match offsets
            .text
            .get(end..word.start)
            .map(|gap| gap.trim_matches(is_blank))
        {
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

/// Segments each of the `passages`, but ends no sentence inside a mention.
pub(crate) fn by_rule<'a>(
    text: &str,
    passages: Vec<Range<usize>>,
    mentions: impl Iterator<Item = &'a Range<usize>>,
) -> Sentences {
    let mut mentions: Vec<_> = mentions.collect();
    mentions.sort_unstable_by_key(|mention| mention.start);
    let (mut mentions, mut mentions_end) = (mentions.into_iter().peekable(), 0);
    let mut sentences = segment(text, passages);
    sentences.dedup_by(|next, kept| {
        let end = kept.last().map_or(0, |word| word.end);
        while let Some(mention) = mentions.next_if(|mention| mention.start < end) {
            mentions_end = mention.end.max(mentions_end);
        }
        let is_crossed = mentions_end > next[0].start;
        if is_crossed {
            kept.append(next);
        }
        is_crossed
    });
    sentences
}
