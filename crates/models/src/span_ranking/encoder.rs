//! The word encoders. The rest of a span ranker knows only [`Words`] and its [`Widths`], so another
//! encoder is one more variant here and in the config.

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::batch::SpanBatch;
use super::characters::CharacterCnn;
use super::config::{Component, EncoderConfig, LstmConfig, SpanRankerConfig, no_word_inputs};
use super::contextual::ContextualEncoder;
use super::input::{SpanRankerVocabulary, WordType};
use crate::Error;
use crate::kernels::{Rows, gather};
use crate::nn::layers::{Init, matrix};
use crate::nn::lstm::BiLstm;
use crate::nn::numbering::Numbering;
use crate::nn::rng::Mode;

/// A row for each word of a batch.
pub(super) struct Words {
    /// The word in its context: the paper's `x*`.
    pub(super) states: Tensor<2>,
    /// What head attention averages: the paper's `x`.
    pub(super) vectors: Tensor<2>,
    /// The part of those that is not learned, before dropout.
    pub(super) fixed: Option<Tensor<2>>,
}

#[derive(Clone, Copy)]
pub(super) struct Widths {
    pub(super) states: usize,
    pub(super) vectors: usize,
    pub(super) fixed: usize,
}

#[derive(Module, Debug)]
pub(super) enum Encoder {
    Lstm(LstmEncoder),
    Transformer(ContextualEncoder),
}

impl Encoder {
    pub(super) fn new(
        config: &SpanRankerConfig,
        vocabulary: &SpanRankerVocabulary<'_>,
        init: &mut Init<'_>,
    ) -> Result<(Self, Widths), Error> {
        match &config.encoder {
            EncoderConfig::Lstm(sizes) => LstmEncoder::new(config, sizes, vocabulary, init)
                .map(|(encoder, widths)| (Self::Lstm(encoder), widths)),
            EncoderConfig::Transformer(transformer) => {
                ContextualEncoder::new(config, transformer, vocabulary, init)
                    .map(|(encoder, widths)| (Self::Transformer(encoder), widths))
            }
        }
    }

    /// The batch may not be empty.
    pub(super) fn forward(
        &self,
        batch: &SpanBatch<'_>,
        device: &Device,
        mode: &mut Mode<'_>,
    ) -> Words {
        match self {
            Self::Lstm(encoder) => encoder.forward(batch, device, mode),
            Self::Transformer(encoder) => encoder.forward(batch, device, mode),
        }
    }
}

/// The paper's encoder: fixed vectors and a character CNN, under a BiLSTM over each sentence.
#[derive(Module, Debug)]
pub(super) struct LstmEncoder {
    characters: Option<CharacterCnn>,
    lstm: BiLstm,
    /// The width of each table, or 0 if it is not read.
    #[module(skip)]
    tables: [usize; 2],
    #[module(skip)]
    input_dropout: f32,
    #[module(skip)]
    dropout: f32,
}

impl LstmEncoder {
    fn new(
        config: &SpanRankerConfig,
        sizes: &LstmConfig,
        vocabulary: &SpanRankerVocabulary<'_>,
        init: &mut Init<'_>,
    ) -> Result<(Self, Widths), Error> {
        let tables =
            [(0, Component::FirstVectors), (1, Component::SecondVectors)].map(|(at, component)| {
                let table = vocabulary.tables[at].filter(|_| config.has(component));
                table.map_or(0, |table| table.width())
            });
        let (fixed, has_characters) = (tables.iter().sum(), config.has(Component::Characters));
        let widths = Widths {
            states: 2 * sizes.width,
            vectors: fixed
                + usize::from(has_characters) * sizes.filters * sizes.filter_widths.len(),
            fixed,
        };
        if widths.vectors == 0 {
            return Err(no_word_inputs());
        }
        let encoder = Self {
            characters: has_characters.then(|| CharacterCnn::new(sizes, vocabulary, init)),
            lstm: BiLstm::new(widths.vectors, sizes.width, init),
            tables,
            input_dropout: sizes.input_dropout,
            dropout: config.dropout,
        };
        Ok((encoder, widths))
    }

    /// A word that recurs in a chunk is embedded, dropped out and projected only once.
    fn forward(&self, batch: &SpanBatch<'_>, device: &Device, mode: &mut Mode<'_>) -> Words {
        let (mut word_types, mut numbers) = (Vec::new(), Numbering::default());
        let mut sentences: Vec<Vec<usize>> = Vec::new();
        for (index, chunk) in batch.chunks.iter().enumerate() {
            let mut row = |&word_type: &usize| {
                let row = numbers.number((index, word_type));
                if row == word_types.len() {
                    word_types.push(&chunk.input.word_types[word_type]);
                }
                row
            };
            for sentence in chunk.sentences {
                let words = &chunk.input.words[sentence.range()];
                sentences.push(words.iter().map(&mut row).collect());
            }
        }
        let fixed = self.fixed_vectors(&word_types, device);
        let spellings = self
            .characters
            .iter()
            .flat_map(|cnn| cnn.forward(&word_types));
        let vectors = Tensor::cat(fixed.clone().into_iter().chain(spellings).collect(), 1);
        let vectors = mode.dropout(vectors, word_types.len(), self.input_dropout);
        let states = self.lstm.read_all(vectors.clone(), &sentences);
        let rows = Rows::new(sentences.into_iter().flatten(), device);
        Words {
            states: mode.dropout(states, batch.words, self.dropout),
            vectors: gather(vectors, &rows),
            fixed: fixed.map(|fixed| gather(fixed, &rows)),
        }
    }

    /// A word that a table lacks has zeros there.
    fn fixed_vectors(&self, word_types: &[&WordType<'_>], device: &Device) -> Option<Tensor<2>> {
        let width = self.tables.iter().sum();
        let mut values = Vec::with_capacity(word_types.len() * width);
        for (vector, width) in
            (word_types.iter()).flat_map(|word_type| word_type.vectors.iter().zip(self.tables))
        {
            match vector {
                Some((vector, scale)) if width > 0 => {
                    values.extend(vector.iter().map(|value| value * scale));
                }
                _ => values.resize(values.len() + width, 0.0),
            }
        }
        (width > 0).then(|| matrix(values, width, device))
    }
}
