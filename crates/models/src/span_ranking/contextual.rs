//! Words read by a pretrained transformer, one segment of whole sentences at a time.

use std::ops::Range;

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::config::TransformerConfig;
use super::encoder::{Widths, Words};
use super::passage::{Passage, Stretch};
use super::text::Lexicon;
use crate::Error;
use crate::kernels::attend;
use crate::layers::{Init, matrix, rows};
use crate::noise::Pass;
use crate::transformer::{Segments, Tuned};

/// About the most pieces that go through the layers at once, which bounds their memory.
const PIECES_PER_PASS: usize = 2048;
/// Added to the mark of a word's case if it opens a sentence.
const OPENS_SENTENCE: usize = Tuned::MARKS / 2;

#[derive(Module, Debug)]
pub(super) struct ContextualEncoder {
    pub(super) transformer: Tuned,
    /// The most pieces of words in a segment.
    #[module(skip)]
    room: usize,
    #[module(skip)]
    dropout: f32,
}

/// Segments that are read together, and the rows of each of their words.
#[derive(Default)]
struct Batch {
    segments: Segments,
    words: Vec<Range<usize>>,
}

impl ContextualEncoder {
    pub(super) fn new(
        config: &TransformerConfig,
        dropout: f32,
        lexicon: &Lexicon<'_>,
        init: &mut Init<'_>,
    ) -> Result<(Self, Widths), Error> {
        let pretrained = lexicon.pretrained.as_ref().ok_or(Error::NoEncoder)?;
        let (longest, width) = (pretrained.longest_segment(), pretrained.width());
        if config.segment > longest {
            return Err(Error::Config {
                key: "encoder.transformer.segment",
                rule: format!("at most this encoder's {longest} pieces"),
            });
        }
        let encoder = Self {
            transformer: Tuned::new(pretrained, config.tuning, init)?,
            room: config.segment - 2,
            dropout,
        };
        let widths = Widths {
            states: width,
            vectors: width,
            fixed: width,
        };
        Ok((encoder, widths))
    }

    /// A word is the mean of its pieces.
    pub(super) fn forward(
        &self,
        passage: &Passage<'_>,
        device: &Device,
        pass: &mut Pass<'_>,
    ) -> Words {
        let (mut tables, mut places, mut height) = (Vec::new(), Vec::new(), 0);
        for Batch { segments, words } in self.batches(passage, pass) {
            let pieces = self.transformer.forward(&segments);
            let evenly = Tensor::zeros([pieces.dims()[0], 1], device);
            let means = attend(pieces, evenly, &words);
            // A device may pad each table.
            places.extend(height..height + words.len());
            height += means.dims()[0];
            tables.push(means);
        }
        let states = rows(Tensor::cat(tables, 0), places);
        let states = pass.dropout(states, passage.words, self.dropout);

        let (pretrained, mut fixed) = (&self.transformer.pretrained, Vec::new());
        for Stretch { text, words, .. } in &passage.stretches {
            for word in words.range() {
                (pretrained.embeddings).push_word(&text.form(word).pieces, &mut fixed);
            }
        }
        Words {
            vectors: states.clone(),
            states,
            fixed: Some(matrix(fixed, pretrained.width(), device)),
        }
    }

    fn batches(&self, passage: &Passage<'_>, pass: &mut Pass<'_>) -> Vec<Batch> {
        let mut batches: Vec<Batch> = Vec::new();
        for stretch in &passage.stretches {
            let lengths = (stretch.words.range()).map(|word| stretch.text.form(word).pieces.len());
            let mut opens = vec![false; stretch.words.len()];
            for sentence in stretch.sentences {
                opens[sentence.start() - stretch.words.start()] = true;
            }
            // In training the cuts move, so that no word can be known again by its position.
            let first = pass.draw(self.room);
            for words in segments(&lengths.collect::<Vec<_>>(), &opens, self.room, first) {
                let last = batches.pop_if(|last| last.segments.pieces.len() < PIECES_PER_PASS);
                let mut batch = last.unwrap_or_default();
                let words = words.map(|at| {
                    let form = stretch.text.form(stretch.words.start() + at);
                    let mark = form.case + usize::from(opens[at]) * OPENS_SENTENCE;
                    (&form.pieces[..], mark)
                });
                batch.push(words, self.transformer.pretrained.pieces.markers);
                batches.push(batch);
            }
        }
        batches
    }
}

impl Batch {
    fn push<'a>(&mut self, words: impl Iterator<Item = (&'a [u32], usize)>, markers: [u32; 2]) {
        let Segments {
            pieces,
            marks,
            rows,
        } = &mut self.segments;
        let start = pieces.len();
        pieces.push(markers[0]);
        marks.push(0);
        for (own, mark) in words {
            self.words.push(pieces.len()..pieces.len() + own.len());
            pieces.extend(own);
            marks.resize(pieces.len(), mark);
        }
        pieces.push(markers[1]);
        marks.push(0);
        rows.push(start..pieces.len());
    }
}

/// Cuts words of so many pieces into runs of at most `room` pieces and of similar lengths, so that
/// the last is not left without context. Only a sentence that cannot fit is cut inside. The
/// `first` run may be given a length of its own to aim for.
fn segments(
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
    use crate::Noise;

    #[test]
    fn segments_hold_every_word_once_and_cut_only_sentences_that_cannot_fit() {
        for seed in 0..200 {
            let draws = Noise::new(&[seed]).permutation(1 + seed as usize);
            let lengths: Vec<usize> = draws.iter().map(|draw| 1 + draw % 3).collect();
            let opens: Vec<bool> = draws.iter().map(|draw| draw % 11 == 0).collect();
            let found = segments(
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
        assert_eq!(segments(&[2; 16], &[true; 16], 30, None), [0..8, 8..16]);
    }
}
