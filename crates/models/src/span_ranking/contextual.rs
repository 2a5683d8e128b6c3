//! Words read by a pretrained transformer, one segment of whole sentences at a time.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use super::config::{SpanRankerConfig, TransformerConfig};
use super::cuts::cut;
use super::encoder::{Widths, Words};
use super::passage::{Passage, Stretch};
use super::scorer::EMBEDDING_BOUND;
use super::text::Lexicon;
use crate::Error;
use crate::kernels::{Engine, attend};
use crate::layers::{Init, matrix, rows};
use crate::noise::Pass;
use crate::transformer::{Segments, Tuned};

/// About the most pieces that go through the layers at once, which bounds their memory.
const PIECES_PER_PASS: usize = 2048;
/// libtorch on a GPU spends more on starting an operation than on running it.
const PIECES_PER_PLAIN_PASS: usize = 8192;
/// Added to the mark of a word's case if it opens a sentence.
const OPENS_SENTENCE: usize = Tuned::MARKS / 2;

#[derive(Module, Debug)]
pub(super) struct ContextualEncoder {
    pub(super) transformer: Tuned,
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
struct Batch {
    segments: Segments,
    words: Vec<Range<usize>>,
}

impl ContextualEncoder {
    pub(super) fn new(
        network: &SpanRankerConfig,
        config: &TransformerConfig,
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
        let mut transformer = Tuned::new(pretrained, config.tuning, init)?;
        if config.train_in_8_bits {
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
        passage: &Passage<'_>,
        device: &Device,
        pass: &mut Pass<'_>,
    ) -> Words {
        let (mut tables, mut places, mut height) = (Vec::new(), Vec::new(), 0);
        for Batch { segments, words } in self.batches(passage, device, pass) {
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
            let scheme = |own: &Stretch<'_>| std::iter::repeat_n(own.text.scheme, own.words.len());
            states = states + rows(table.val(), passage.stretches.iter().flat_map(scheme));
        }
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

    fn batches(&self, passage: &Passage<'_>, device: &Device, pass: &mut Pass<'_>) -> Vec<Batch> {
        let most = match Engine::of(device) {
            Engine::Plain => PIECES_PER_PLAIN_PASS,
            _ => PIECES_PER_PASS,
        };
        let (mut batches, pieces) = (Vec::<Batch>::new(), &self.transformer.pretrained.pieces);
        for stretch in &passage.stretches {
            let lengths = (stretch.words.range()).map(|word| stretch.text.form(word).pieces.len());
            let mut opens = vec![false; stretch.words.len()];
            for sentence in stretch.sentences {
                opens[sentence.start() - stretch.words.start()] = true;
            }
            // In training the cuts move, so that no word can be known again by its position.
            let first = pass.draw(self.room);
            let mask = pass.mask(stretch.words.len(), self.masked_words);
            for words in cut(&lengths.collect::<Vec<_>>(), &opens, self.room, first) {
                let last = batches.pop_if(|last| last.segments.pieces.len() < most);
                let mut batch = last.unwrap_or_default();
                let words = words.map(|at| {
                    let form = stretch.text.form(stretch.words.start() + at);
                    let mark = form.case + usize::from(opens[at]) * OPENS_SENTENCE;
                    let is_hidden = mask.as_ref().is_some_and(|own| own.kept[at] == 0);
                    let own = match is_hidden {
                        true => std::slice::from_ref(&pieces.mask),
                        false => &form.pieces,
                    };
                    (own, mark + stretch.text.scheme * Tuned::MARKS)
                });
                batch.push(words, pieces.markers);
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
