//! The tokens that the LSTMs read for each mention.

use std::ops::Range;

use triad_data::Span;

use super::batch::Batch;
use super::config::MentionConfig;
use super::features::PolyadInput;
use crate::nn::lstm::StatePositions;

/// A document, and the position of a word in it.
pub(crate) type WordAt<'a> = (&'a PolyadInput<'a>, usize);

#[derive(Default)]
pub(crate) struct Windows<'a> {
    /// Every word that is in any window, once.
    pub(crate) words: Vec<WordAt<'a>>,
    /// Rows 0 and 1 are the markers, and row `2 + n` is `words[n]`.
    pub(crate) sequences: Vec<Vec<usize>>,
    /// Where the two markers stand in each sequence.
    markers: Vec<[usize; 2]>,
}

impl<'a> Windows<'a> {
    pub(crate) fn new(batch: &Batch<'a>, config: &MentionConfig) -> Self {
        let mut windows = Self::default();
        for part in &batch.parts {
            let spans = &part.input.spans[part.chunk.mentions.clone()];
            let positions = windows.add(spans, part.input.words.len(), config);
            (windows.words).extend(positions.into_iter().map(|at| (part.input, at)));
        }
        windows
    }

    /// Adds the sequences of a document that is `words` long, and returns the positions in them.
    fn add(&mut self, spans: &[Span], words: usize, config: &MentionConfig) -> Vec<usize> {
        let parts = |span: &Span| {
            [
                span.start().saturating_sub(config.context_words)..span.start(),
                span.start()..span.end().min(span.start() + config.max_words),
                span.end()..words.min(span.end().saturating_add(config.context_words)),
            ]
        };
        let mut positions: Vec<usize> = spans.iter().flat_map(parts).flatten().collect();
        positions.sort_unstable();
        positions.dedup();
        let first_row = 2 + self.words.len();
        let row = |position| first_row + positions.partition_point(|&other| other < position);
        for [before, inside, after] in spans.iter().map(parts) {
            (self.markers).push([before.len(), before.len() + 1 + inside.len()]);
            let opened = before.map(row).chain([0]).chain(inside.map(row));
            (self.sequences).push(opened.chain([1]).chain(after.map(row)).collect());
        }
        positions
    }

    /// Where each sequence lies when all are laid end to end.
    pub(crate) fn ranges(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let range = |sequence: &Vec<usize>| {
            end += sequence.len();
            end - sequence.len()..end
        };
        self.sequences.iter().map(range).collect()
    }

    /// Each direction's final state.
    pub(crate) fn at_ends(&self) -> StatePositions {
        let last = self.sequences.iter().map(|sequence| sequence.len() - 1);
        StatePositions {
            forward: vec![last.collect()],
            backward: vec![vec![0; self.sequences.len()]],
        }
    }

    /// Each direction's states at both markers.
    pub(crate) fn at_markers(&self) -> StatePositions {
        let marker = |side: usize| self.markers.iter().map(|markers| markers[side]).collect();
        StatePositions {
            forward: vec![marker(0), marker(1)],
            backward: vec![marker(0), marker(1)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_context_markers_and_the_first_words_of_the_mention() {
        let config = MentionConfig {
            context_words: 2,
            max_words: 3,
            ..crate::polyad::tests::config(&[]).mention
        };
        let mut windows = Windows::default();
        let positions = windows.add(&[Span::new(1, 2), Span::new(6, 11)], 12, &config);
        let show = |&row: &usize| match row {
            0 => "[".to_owned(),
            1 => "]".to_owned(),
            _ => positions[row - 2].to_string(),
        };
        let shown = |sequence: &Vec<usize>| sequence.iter().map(show).collect::<Vec<_>>().join(" ");
        let shown: Vec<String> = windows.sequences.iter().map(shown).collect();
        assert_eq!(shown, ["0 [ 1 ] 2 3", "4 5 [ 6 7 8 ] 11"]);
        assert_eq!(windows.markers, [[1, 3], [2, 6]]);
        assert_eq!(windows.ranges(), [0..6, 6..14]);
    }
}
