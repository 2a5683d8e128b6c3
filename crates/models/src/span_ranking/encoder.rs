//! Words in, vectors out. The rest of a span ranker knows only [`Words`] and its [`Widths`], so
//! another encoder is one more variant here and in the config.

use burn::module::Module;
use burn::tensor::{Device, Tensor};

use super::batch::SpanBatch;
use super::characters::CharacterCnn;
use super::config::{Component, EncoderConfig, LstmConfig, SpanRankerConfig, nothing_to_read};
use super::contextual::ContextualEncoder;
use super::input::{Form, SpanRankerVocabulary};
use crate::Error;
use crate::kernels::{Rows, gather};
use crate::nn::layers::{Init, matrix};
use crate::nn::lstm::BiLstm;
use crate::nn::numbering::Numbering;
use crate::nn::rng::Mode;

/// A row for each word of a passage.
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
            EncoderConfig::Transformer(own) => {
                ContextualEncoder::new(config, own, vocabulary, init)
                    .map(|(encoder, widths)| (Self::Transformer(encoder), widths))
            }
        }
    }

    /// The passage may not be empty.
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

/// The paper's: fixed vectors and a character CNN, read by a BiLSTM one sentence at a time.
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
        let (fixed, spells) = (tables.iter().sum(), config.has(Component::Characters));
        let widths = Widths {
            states: 2 * sizes.width,
            vectors: fixed + usize::from(spells) * sizes.filters * sizes.filter_widths.len(),
            fixed,
        };
        if widths.vectors == 0 {
            return Err(nothing_to_read());
        }
        let encoder = Self {
            characters: spells.then(|| CharacterCnn::new(sizes, vocabulary, init)),
            lstm: BiLstm::new(widths.vectors, sizes.width, init),
            tables,
            input_dropout: sizes.input_dropout,
            dropout: config.dropout,
        };
        Ok((encoder, widths))
    }

    /// A word that recurs in a stretch is embedded, dropped out and projected only once.
    fn forward(&self, batch: &SpanBatch<'_>, device: &Device, mode: &mut Mode<'_>) -> Words {
        let (mut forms, mut numbers) = (Vec::new(), Numbering::default());
        let mut sentences: Vec<Vec<usize>> = Vec::new();
        for (index, chunk) in batch.chunks.iter().enumerate() {
            let mut row = |&form: &usize| {
                let row = numbers.number((index, form));
                if row == forms.len() {
                    forms.push(&chunk.text.forms[form]);
                }
                row
            };
            for sentence in chunk.sentences {
                let words = &chunk.text.words[sentence.range()];
                sentences.push(words.iter().map(&mut row).collect());
            }
        }
        let fixed = self.fixed_vectors(&forms, device);
        let spellings = self.characters.iter().flat_map(|cnn| cnn.forward(&forms));
        let vectors = Tensor::cat(fixed.clone().into_iter().chain(spellings).collect(), 1);
        let vectors = mode.dropout(vectors, forms.len(), self.input_dropout);
        let states = self.lstm.read_all(vectors.clone(), &sentences);
        let rows = Rows::new(sentences.into_iter().flatten(), device);
        Words {
            states: mode.dropout(states, batch.words, self.dropout),
            vectors: gather(vectors, &rows),
            fixed: fixed.map(|fixed| gather(fixed, &rows)),
        }
    }

    /// A word that a table lacks has zeros there.
    fn fixed_vectors(&self, forms: &[&Form<'_>], device: &Device) -> Option<Tensor<2>> {
        let width = self.tables.iter().sum();
        let mut values = Vec::with_capacity(forms.len() * width);
        for (vector, width) in (forms.iter()).flat_map(|form| form.vectors.iter().zip(self.tables))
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
