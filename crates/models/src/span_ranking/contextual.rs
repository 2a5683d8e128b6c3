//! Encodes words with a pretrained transformer, in segments of whole sentences.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use super::batch::{Chunk, SpanBatch};
use super::config::{SpanRankerConfig, TransformerConfig};
use super::encoder::{Widths, Words};
use super::input::SpanRankerVocabulary;
use super::scorer::EMBEDDING_BOUND;
use super::segmentation::split_at_sentences;
use crate::Error;
use crate::encoder::{AdaptedEncoder, Segments};
use crate::kernels::{Engine, attend};
use crate::nn::layers::{Init, matrix, rows};
use crate::nn::rng::Mode;

/// Roughly the most subwords that go through the layers at once, which bounds their memory.
const SUBWORDS_PER_PASS: usize = 2048;
/// A GPU spends more on starting a small operation than on running it.
const SUBWORDS_PER_GPU_PASS: usize = 8192;
/// Added to a word's case, to give its feature id, if it starts a sentence.
const STARTS_SENTENCE: usize = AdaptedEncoder::WORD_FEATURES / 2;

#[derive(Module, Debug)]
pub(super) struct ContextualEncoder {
    pub(super) transformer: AdaptedEncoder,
    /// An embedding for each annotation scheme, which is added to every word. Each scheme also has
    /// separate word feature embeddings.
    schemes: Option<Param<Tensor<2>>>,
    /// The most subwords in a segment, without the special tokens.
    #[module(skip)]
    max_length: usize,
    #[module(skip)]
    dropout: f32,
    #[module(skip)]
    masked_words: f32,
}

/// Segments that are encoded together, and the subword rows of each of their words.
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
                rule: format!("at most this encoder's {longest} subwords"),
            });
        }
        let mut transformer = AdaptedEncoder::new(pretrained, config.tuning, init)?;
        if config.int8_training {
            transformer.enable_int8_training()?;
        }
        let schemes = network.schemes.len();
        let encoder = Self {
            transformer: transformer.with_feature_sets(schemes.max(1)),
            schemes: (schemes > 0).then(|| init.table(schemes, width, EMBEDDING_BOUND / 2.0)),
            max_length: config.segment - 2,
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

    /// A word's state is the mean of its subwords' states.
    pub(super) fn forward(
        &self,
        batch: &SpanBatch<'_>,
        device: &Device,
        mode: &mut Mode<'_>,
    ) -> Words {
        let (mut tables, mut places, mut height) = (Vec::new(), Vec::new(), 0);
        for SegmentBatch { segments, words } in self.segment_batches(batch, device, mode) {
            let subwords = self.transformer.forward(&segments);
            let uniform_logits = Tensor::zeros([subwords.dims()[0], 1], device);
            let means = attend(subwords, uniform_logits, &words);
            // A device may pad each table.
            places.extend(height..height + words.len());
            height += means.dims()[0];
            tables.push(means);
        }
        let mut states = rows(Tensor::cat(tables, 0), places);
        if let Some(table) = &self.schemes {
            let scheme =
                |chunk: &Chunk<'_>| std::iter::repeat_n(chunk.input.scheme, chunk.words.len());
            states = states + rows(table.val(), batch.chunks.iter().flat_map(scheme));
        }
        let states = mode.dropout(states, batch.words, self.dropout);

        let (pretrained, mut fixed) = (&self.transformer.pretrained, Vec::new());
        for Chunk { input, words, .. } in &batch.chunks {
            for word in words.range() {
                (pretrained.embeddings).push_word(&input.word_type(word).subwords, &mut fixed);
            }
        }
        Words {
            vectors: states.clone(),
            states,
            fixed: Some(matrix(fixed, pretrained.width(), device)),
        }
    }

    fn segment_batches(
        &self,
        batch: &SpanBatch<'_>,
        device: &Device,
        mode: &mut Mode<'_>,
    ) -> Vec<SegmentBatch> {
        let most = match Engine::of(device) {
            Engine::Cpu if !self.transformer.is_offloaded() => SUBWORDS_PER_PASS,
            _ => SUBWORDS_PER_GPU_PASS,
        };
        let tokenizer = &self.transformer.pretrained.tokenizer;
        let mut segment_batches = Vec::<SegmentBatch>::new();
        for chunk in &batch.chunks {
            let lengths =
                (chunk.words.range()).map(|word| chunk.input.word_type(word).subwords.len());
            let mut starts_sentence = vec![false; chunk.words.len()];
            for sentence in chunk.sentences {
                starts_sentence[sentence.start() - chunk.words.start()] = true;
            }
            // In training the boundaries move, so that no word can be memorised by its position.
            let first = mode.draw(self.max_length);
            let mask = mode.mask(chunk.words.len(), self.masked_words);
            for words in split_at_sentences(
                &lengths.collect::<Vec<_>>(),
                &starts_sentence,
                self.max_length,
                first,
            ) {
                let last = segment_batches.pop_if(|last| last.segments.subwords.len() < most);
                let mut segment_batch = last.unwrap_or_default();
                let words = words.map(|at| {
                    let word_type = chunk.input.word_type(chunk.words.start() + at);
                    let feature_id =
                        word_type.case + usize::from(starts_sentence[at]) * STARTS_SENTENCE;
                    let is_masked = mask.as_ref().is_some_and(|mask| mask.kept[at] == 0);
                    let subwords = match is_masked {
                        true => std::slice::from_ref(&tokenizer.mask),
                        false => &word_type.subwords,
                    };
                    (
                        subwords,
                        feature_id + chunk.input.scheme * AdaptedEncoder::WORD_FEATURES,
                    )
                });
                segment_batch.push(words, tokenizer.special_tokens);
                segment_batches.push(segment_batch);
            }
        }
        segment_batches
    }
}

impl SegmentBatch {
    fn push<'a>(
        &mut self,
        words: impl Iterator<Item = (&'a [u32], usize)>,
        special_tokens: [u32; 2],
    ) {
        let Segments {
            subwords,
            feature_ids,
            rows,
        } = &mut self.segments;
        let start = subwords.len();
        subwords.push(special_tokens[0]);
        feature_ids.push(0);
        for (word, feature_id) in words {
            self.words.push(subwords.len()..subwords.len() + word.len());
            subwords.extend(word);
            feature_ids.resize(subwords.len(), feature_id);
        }
        subwords.push(special_tokens[1]);
        feature_ids.push(0);
        rows.push(start..subwords.len());
    }
}
