//! Where a text is cut, into an encoder's segments or into windows.

use std::ops::Range;

/// Cuts words of so many pieces into runs of at most `room` pieces and of similar lengths, so that
/// the last is not left without context. Only a sentence that cannot fit is cut inside. The
/// `first` run may be given a length of its own to aim for.
pub(super) fn cut(
    lengths: &[usize],
    opens: &[bool],
    room: usize,
    mut first: Option<usize>,
) -> Vec<Range<usize>> {
    let (mut left, mut start, mut segments) = (lengths.iter().sum::<usize>(), 0, Vec::new());
    while start < lengths.len() {
        // Cuts fall short of the room, so a tenth of it is not counted on.
        let aim = (first.take()).unwrap_or(left / left.div_ceil(room - room / 10));
        let (mut end, mut taken, mut best) = (start, 0, None::<(usize, usize)>);
        while end < lengths.len() && (end == start || taken + lengths[end] <= room) {
            taken += lengths[end];
            end += 1;
            let is_nearer = best.is_none_or(|(_, own)| taken.abs_diff(aim) < own.abs_diff(aim));
            if end == lengths.len() || opens[end] && is_nearer {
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
            let opens: Vec<bool> = draws.iter().map(|draw| draw % 11 == 0).collect();
            let found = cut(
                &lengths,
                &opens,
                30,
                (seed % 2 == 0).then_some(seed as usize % 30),
            );
            assert!(found.iter().cloned().flatten().eq(0..lengths.len()));
            for words in found {
                let taken: usize = lengths[words.clone()].iter().sum();
                let is_forced = || {
                    taken + lengths[words.end] > 30 && !opens[words.clone()][1..].contains(&true)
                };
                assert!(taken <= 30);
                assert!(words.end == lengths.len() || opens[words.end] || is_forced());
            }
        }
    }

    #[test]
    fn a_text_just_too_long_for_one_segment_is_halved() {
        assert_eq!(cut(&[2; 16], &[true; 16], 30, None), [0..8, 8..16]);
    }
}
