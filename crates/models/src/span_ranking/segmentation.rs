//! Splits a document into an encoder's segments, or into windows.

use std::ops::Range;

/// Splits words with the given `lengths` into ranges of at most `max_length`. The ranges have
/// similar lengths, so that the last is not left without context. Only a sentence that cannot fit
/// is split inside. `first` overrides the target length of the first range.
pub(super) fn split_at_sentences(
    lengths: &[usize],
    starts_sentence: &[bool],
    max_length: usize,
    mut first: Option<usize>,
) -> Vec<Range<usize>> {
    let (mut left, mut start, mut segments) = (lengths.iter().sum::<usize>(), 0, Vec::new());
    while start < lengths.len() {
        // Ranges end short of the maximum, so a tenth of it is not counted on.
        let target = (first.take()).unwrap_or(left / left.div_ceil(max_length - max_length / 10));
        let (mut end, mut taken, mut best) = (start, 0, None::<(usize, usize)>);
        while end < lengths.len() && (end == start || taken + lengths[end] <= max_length) {
            taken += lengths[end];
            end += 1;
            let is_nearer =
                best.is_none_or(|(_, length)| taken.abs_diff(target) < length.abs_diff(target));
            if end == lengths.len() || starts_sentence[end] && is_nearer {
                best = Some((end, taken));
            }
        }
        let (end, taken) = best.unwrap_or((end, taken));
        segments.push(start..end);
        (start, left) = (end, left - taken);
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeededRng;

    #[test]
    fn segments_hold_every_word_once_and_cut_only_sentences_that_cannot_fit() {
        for seed in 0..200 {
            let draws = SeededRng::new(&[seed]).permutation(1 + seed as usize);
            let lengths: Vec<usize> = draws.iter().map(|draw| 1 + draw % 3).collect();
            let starts_sentence: Vec<bool> = draws.iter().map(|draw| draw % 11 == 0).collect();
            let found = split_at_sentences(
                &lengths,
                &starts_sentence,
                30,
                (seed % 2 == 0).then_some(seed as usize % 30),
            );
            assert!(found.iter().cloned().flatten().eq(0..lengths.len()));
            for words in found {
                let taken: usize = lengths[words.clone()].iter().sum();
                let is_forced = || {
                    taken + lengths[words.end] > 30
                        && !starts_sentence[words.clone()][1..].contains(&true)
                };
                assert!(taken <= 30);
                assert!(words.end == lengths.len() || starts_sentence[words.end] || is_forced());
            }
        }
    }

    #[test]
    fn a_text_just_too_long_for_one_segment_is_halved() {
        assert_eq!(
            split_at_sentences(&[2; 16], &[true; 16], 30, None),
            [0..8, 8..16]
        );
    }
}
