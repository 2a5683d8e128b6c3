//! Equations 2 and 3: a mention's words and tags, with their context, become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::batch::Batch;
use super::config::{Component, PolyadConfig};
use super::features::Vocabulary;
use super::features::values::Features;
use super::windows::{Windows, WordAt};
use crate::kernels::{Activation, Rows, largest, padded, sum};
use crate::nn::layers::{Init, apply, matrix, rows};
use crate::nn::lstm::BiLstm;
use crate::nn::rng::Mode;

/// The initial range of the markers and tag embeddings, near that of scaled word vectors.
const EMBEDDING_BOUND: f32 = 0.5;

#[derive(Module, Debug)]
pub(crate) struct MentionEncoder {
    words: SequenceEncoder,
    /// Trained deltas to the word vectors. The field's name is stored in saved models.
    word_changes: Option<Param<Tensor<2>>>,
    /// Absent for a corpus without tags.
    tags: Option<TagEncoder>,
    /// Only in a ranking network, which reads more than the paper's.
    summary: Option<Linear>,
}

#[derive(Module, Debug)]
struct TagEncoder {
    embeddings: Param<Tensor<2>>,
    reader: SequenceEncoder,
}

/// A BiLSTM, and the embeddings of the two markers around a mention.
#[derive(Module, Debug)]
struct SequenceEncoder {
    markers: Param<Tensor<2>>,
    lstm: BiLstm,
}

impl MentionEncoder {
    /// The encoder, and the width of its output.
    pub(crate) fn new(
        config: &PolyadConfig,
        vocabulary: &Vocabulary,
        init: &mut Init<'_>,
    ) -> (Self, usize) {
        let sizes = &config.mention;
        let vector_width = vocabulary.vector_width;
        let reads_tags = config.has(Component::Tags) && !vocabulary.tags.is_empty();
        let tags = reads_tags.then(|| TagEncoder {
            embeddings: init.table(
                vocabulary.tags.numbers(),
                sizes.tag_embedding,
                EMBEDDING_BOUND,
            ),
            reader: SequenceEncoder::new(sizes.tag_embedding, sizes.tag_lstm, init),
        });
        let states = sizes.word_lstm + tags.as_ref().map_or(0, |_| sizes.tag_lstm);
        let inputs =
            4 * states + 2 * vector_width + Features::mention_width(vocabulary.genres.numbers());
        let width = config.ranking.as_ref().map(|ranking| ranking.mention_width);
        let encoder = Self {
            words: SequenceEncoder::new(vector_width, sizes.word_lstm, init),
            word_changes: sizes.tune_vectors.then(|| {
                let shape = [vocabulary.words.numbers(), vector_width];
                Param::from_tensor(Tensor::zeros(shape, init.device))
            }),
            tags,
            summary: width.map(|width| init.linear(inputs, width)),
        };
        (encoder, width.unwrap_or(states))
    }

    /// One row for each mention of the batch.
    pub(crate) fn forward(
        &self,
        config: &PolyadConfig,
        batch: &Batch<'_>,
        mode: &mut Mode<'_>,
    ) -> Tensor<2> {
        let (windows, rate) = (
            Windows::new(batch, &config.mention),
            config.mention.input_dropout,
        );
        let positions = match self.summary {
            Some(_) => windows.at_markers(),
            None => windows.at_ends(),
        };
        let mut read = |reader: &SequenceEncoder, tokens| {
            let tokens = mode.dropout(tokens, windows.words.len(), rate);
            let tables = [reader.markers.val(), tokens];
            if config.mention.max_pooling {
                let states = reader.lstm.read_all_of(tables, &windows.sequences);
                return largest(mean_of_directions(states), &windows.ranges());
            }
            let states = reader.lstm.read(tables, &windows.sequences, &positions);
            match self.summary {
                Some(_) => states,
                None => mean_of_directions(states),
            }
        };
        let mut states = vec![read(&self.words, self.vectors(&windows.words))];
        if let Some(TagEncoder { embeddings, reader }) = &self.tags {
            let tags = (windows.words.iter()).map(|&(input, at)| input.words[at].tag);
            states.push(read(reader, rows(embeddings.val(), tags)));
        }
        let Some(summary) = &self.summary else {
            return Tensor::cat(states, 1);
        };

        let (mut heads, mut firsts, mut features) = (Vec::new(), Vec::new(), Features::default());
        for part in &batch.parts {
            for mention in part.chunk.mentions.clone() {
                heads.push((part.input, part.input.attributes[mention].head));
                firsts.push((part.input, part.input.spans[mention].start()));
                features.mention(part.input, mention);
            }
        }
        let vectors = Tensor::cat(vec![self.vectors(&heads), self.vectors(&firsts)], 1);
        states.push(mode.dropout(vectors, batch.mentions, rate));
        let width = features.0.len() / batch.mentions;
        states.push(matrix(features.0, width, &summary.weight.device()));
        apply(summary, Tensor::cat(states, 1), Activation::Relu)
    }

    fn vectors(&self, words: &[WordAt<'_>]) -> Tensor<2> {
        let markers = self.words.markers.val();
        let [_, width] = markers.dims();
        let mut pretrained = Vec::with_capacity(padded(words.len(), &markers.device()) * width);
        (words.iter()).for_each(|&(input, at)| input.push_vector(at, &mut pretrained));
        let pretrained = matrix(pretrained, width, &markers.device());
        let Some(deltas) = &self.word_changes else {
            return pretrained;
        };
        let numbers = words.iter().map(|&(input, at)| input.words[at].number);
        let deltas = (deltas.val(), Some(Rows::new(numbers, &markers.device())));
        sum([(pretrained, None), deltas], Activation::Identity, None)
    }
}

/// The paper's output of a BiLSTM: the mean of its two directions' states.
fn mean_of_directions(states: Tensor<2>) -> Tensor<2> {
    let width = states.dims()[1] / 2;
    (states.clone().narrow(1, 0, width) + states.narrow(1, width, width)) * 0.5
}

impl SequenceEncoder {
    fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        Self {
            markers: init.table(2, inputs, EMBEDDING_BOUND),
            lstm: BiLstm::new(inputs, width, init),
        }
    }
}
