//! Words read by a pretrained transformer, one segment of whole sentences at a time.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use super::batch::{Chunk, SpanBatch};
use super::config::{SpanRankerConfig, TransformerConfig};
use super::cuts::cut;
use super::encoder::{Widths, Words};
use super::input::SpanRankerVocabulary;
use super::scorer::EMBEDDING_BOUND;
use crate::Error;
use crate::encoder::{AdaptedEncoder, Segments};
use crate::kernels::{Engine, attend};
use crate::nn::layers::{Init, matrix, rows};
use crate::nn::rng::Mode;

/// About the most pieces that go through the layers at once, which bounds their memory.
const PIECES_PER_PASS: usize = 2048;
/// libtorch on a GPU spends more on starting an operation than on running it.
const PIECES_PER_PLAIN_PASS: usize = 8192;
/// Added to the mark of a word's case if it opens a sentence.
const OPENS_SENTENCE: usize = AdaptedEncoder::MARKS / 2;

#[derive(Module, Debug)]
pub(super) struct ContextualEncoder {
    pub(super) transformer: AdaptedEncoder,
    /// A row for each annotation scheme, which joins every word. Each has its own marks too.
    schemes: Option<Param<Tensor<2>>>,
    /// The most pieces of words in a segment.
    #[module(skip)]
    room: usize,
    #[module(skip)]
    dropout: f32,
    #[module(skip)]
    masked_words: f32,
}

/// Segments that are read together, and the rows of each of their words.
#[derive(Default)]
struct SegmentBatch {
    segments: Segments,
    words: Vec<Range<usize>>,
}

impl ContextualEncoder {
    pub(super) fn new(
        network: &SpanRankerConfig,
        config: &TransformerConfig,
        vocabulary: &SpanRankerVocabulary<'_>,
        init: &mut Init<'_>,
    ) -> Result<(Self, Widths), Error> {
        let pretrained = vocabulary.pretrained.as_ref().ok_or(Error::NoEncoder)?;
        let (longest, width) = (pretrained.longest_segment(), pretrained.width());
        if config.segment > longest {
            return Err(Error::Config {
                key: "encoder.transformer.segment",
                rule: format!("at most this encoder's {longest} pieces"),
            });
        }
        let mut transformer = AdaptedEncoder::new(pretrained, config.tuning, init)?;
        if config.int8_training {
            transformer.train_rounded()?;
        }
        let schemes = network.schemes.len();
        let encoder = Self {
            transformer: transformer.with_marks(schemes.max(1)),
            schemes: (schemes > 0).then(|| init.table(schemes, width, EMBEDDING_BOUND / 2.0)),
            room: config.segment - 2,
            dropout: network.dropout,
            masked_words: config.masked_words.unwrap_or(0.0),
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
        batch: &SpanBatch<'_>,
        device: &Device,
        mode: &mut Mode<'_>,
    ) -> Words {
        let (mut tables, mut places, mut height) = (Vec::new(), Vec::new(), 0);
        for SegmentBatch { segments, words } in self.groups(batch, device, mode) {
            let pieces = self.transformer.forward(&segments);
            let evenly = Tensor::zeros([pieces.dims()[0], 1], device);
            let means = attend(pieces, evenly, &words);
            // A device may pad each table.
            places.extend(height..height + words.len());
            height += means.dims()[0];
            tables.push(means);
        }
        let mut states = rows(Tensor::cat(tables, 0), places);
        if let Some(table) = &self.schemes {
            let scheme = |own: &Chunk<'_>| std::iter::repeat_n(own.text.scheme, own.words.len());
            states = states + rows(table.val(), batch.chunks.iter().flat_map(scheme));
        }
        let states = mode.dropout(states, batch.words, self.dropout);

        let (pretrained, mut fixed) = (&self.transformer.pretrained, Vec::new());
        for Chunk { text, words, .. } in &batch.chunks {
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

    fn groups(
        &self,
        batch: &SpanBatch<'_>,
        device: &Device,
        mode: &mut Mode<'_>,
    ) -> Vec<SegmentBatch> {
        let most = match Engine::of(device) {
            Engine::Plain => PIECES_PER_PLAIN_PASS,
            _ => PIECES_PER_PASS,
        };
        let (mut groups, pieces) = (
            Vec::<SegmentBatch>::new(),
            &self.transformer.pretrained.pieces,
        );
        for chunk in &batch.chunks {
            let lengths = (chunk.words.range()).map(|word| chunk.text.form(word).pieces.len());
            let mut opens = vec![false; chunk.words.len()];
            for sentence in chunk.sentences {
                opens[sentence.start() - chunk.words.start()] = true;
            }
            // In training the cuts move, so that no word can be known again by its position.
            let first = mode.draw(self.room);
            let mask = mode.mask(chunk.words.len(), self.masked_words);
            for words in cut(&lengths.collect::<Vec<_>>(), &opens, self.room, first) {
                let last = groups.pop_if(|last| last.segments.pieces.len() < most);
                let mut group = last.unwrap_or_default();
                let words = words.map(|at| {
                    let form = chunk.text.form(chunk.words.start() + at);
                    let mark = form.case + usize::from(opens[at]) * OPENS_SENTENCE;
                    let is_hidden = mask.as_ref().is_some_and(|own| own.kept[at] == 0);
                    let own = match is_hidden {
                        true => std::slice::from_ref(&pieces.mask),
                        false => &form.pieces,
                    };
                    (own, mark + chunk.text.scheme * AdaptedEncoder::MARKS)
                });
                group.push(words, pieces.markers);
                groups.push(group);
            }
        }
        groups
    }
}

impl SegmentBatch {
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
