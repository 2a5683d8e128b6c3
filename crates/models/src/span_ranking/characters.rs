//! A convolution over each word's characters.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::config::LstmConfig;
use super::input::{SpanRankerVocabulary, WordType};
use super::scorer::EMBEDDING_BOUND;
use crate::kernels::{Activation, Rows, gather, largest, padded};
use crate::nn::layers::{Init, apply};

/// Pads a word on the left, and on the right as far as the filter needs.
const EDGE: usize = 0;

#[derive(Module, Debug)]
pub(super) struct CharacterCnn {
    embeddings: Param<Tensor<2>>,
    /// One for each filter width, over the concatenated embeddings of that many characters.
    filters: Vec<Linear>,
}

impl CharacterCnn {
    pub(super) fn new(
        config: &LstmConfig,
        vocabulary: &SpanRankerVocabulary<'_>,
        init: &mut Init<'_>,
    ) -> Self {
        let embedding = config.character_embedding;
        Self {
            embeddings: init.table(vocabulary.character_numbers(), embedding, EMBEDDING_BOUND),
            filters: (config.filter_widths.iter())
                .map(|width| init.linear(width * embedding, config.filters))
                .collect(),
        }
    }

    /// A block of columns for each filter width, with a row for each word type.
    pub(super) fn forward(&self, word_types: &[&WordType<'_>]) -> impl Iterator<Item = Tensor<2>> {
        self.filters.iter().map(move |filter| {
            let [inputs, _] = filter.weight.dims();
            let width = inputs / self.embeddings.dims()[1];
            let (mut cells, mut groups) = (Vec::new(), Vec::new());
            for word_type in word_types {
                let mut spelling = [&[EDGE], &word_type.characters[..], &[EDGE]].concat();
                spelling.resize(spelling.len().max(width), EDGE);
                let first = cells.len() / width;
                cells.extend(spelling.windows(width).flatten());
                groups.push(first..cells.len() / width);
            }
            let rows = padded(cells.len() / width, &self.embeddings.device());
            cells.resize(rows * width, Rows::ZEROS);
            let windows = gather(self.embeddings.val(), &Rows::exact(cells));
            let windows = windows.reshape([rows, inputs]);
            largest(apply(filter, windows, Activation::Relu), &groups)
        })
    }
}
