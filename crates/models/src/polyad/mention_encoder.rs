//! Equations 2 and 3: a mention's words and tags, with their context, become one vector.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use super::batch::Batch;
use super::config::{Component, PolyadConfig};
use super::features::Vocabulary;
use super::features::values::Features;
use super::windows::{Windows, WordAt};
use crate::kernels::{Activation, Rows, padded, sum};
use crate::nn::layers::{Init, apply, matrix, rows};
use crate::nn::lstm::BiLstm;
use crate::nn::rng::Mode;

/// The range of the first values of markers and tag embeddings, near that of scaled vectors.
const EMBEDDING_BOUND: f32 = 0.5;

#[derive(Module, Debug)]
pub(crate) struct MentionEncoder {
    words: Reader,
    /// What training adds to each word's vector. Words that it never saw keep their own.
    word_changes: Option<Param<Tensor<2>>>,
    /// Absent for a corpus without tags.
    tags: Option<TagReader>,
    /// Only in a ranking network, which reads more than the paper's.
    summary: Option<Linear>,
}

#[derive(Module, Debug)]
struct TagReader {
    embeddings: Param<Tensor<2>>,
    reader: Reader,
}

/// A BiLSTM, and its two tokens for the beginning and the end of a mention.
#[derive(Module, Debug)]
struct Reader {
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
        let tags = reads_tags.then(|| TagReader {
            embeddings: init.table(
                vocabulary.tags.numbers(),
                sizes.tag_embedding,
                EMBEDDING_BOUND,
            ),
            reader: Reader::new(sizes.tag_embedding, sizes.tag_lstm, init),
        });
        let states = sizes.word_lstm + tags.as_ref().map_or(0, |_| sizes.tag_lstm);
        let read =
            4 * states + 2 * vector_width + Features::mention_width(vocabulary.genres.numbers());
        let width = config.ranking.as_ref().map(|ranking| ranking.mention_width);
        let encoder = Self {
            words: Reader::new(vector_width, sizes.word_lstm, init),
            word_changes: sizes.tune_vectors.then(|| {
                let shape = [vocabulary.words.numbers(), vector_width];
                Param::from_tensor(Tensor::zeros(shape, init.device))
            }),
            tags,
            summary: width.map(|width| init.linear(read, width)),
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
        let reading = match self.summary {
            Some(_) => windows.at_markers(),
            None => windows.at_ends(),
        };
        let mut read = |reader: &Reader, tokens| {
            let tokens = mode.dropout(tokens, windows.words.len(), rate);
            (reader.lstm).read([reader.markers.val(), tokens], &windows.sequences, &reading)
        };
        let mut states = vec![read(&self.words, self.vectors(&windows.words))];
        if let Some(TagReader { embeddings, reader }) = &self.tags {
            let tags = (windows.words.iter()).map(|&(example, at)| example.words[at].tag);
            states.push(read(reader, rows(embeddings.val(), tags)));
        }
        let Some(summary) = &self.summary else {
            return Tensor::cat(states.into_iter().map(mean_of_directions).collect(), 1);
        };

        let (mut heads, mut firsts, mut cues) = (Vec::new(), Vec::new(), Features::default());
        for part in &batch.parts {
            for mention in part.excerpt.mentions.clone() {
                heads.push((part.example, part.example.profiles[mention].head));
                firsts.push((part.example, part.example.spans[mention].start()));
                cues.mention(part.example, mention);
            }
        }
        let vectors = Tensor::cat(vec![self.vectors(&heads), self.vectors(&firsts)], 1);
        states.push(mode.dropout(vectors, batch.mentions, rate));
        let width = cues.0.len() / batch.mentions;
        states.push(matrix(cues.0, width, &summary.weight.device()));
        apply(summary, Tensor::cat(states, 1), Activation::Relu)
    }

    fn vectors(&self, words: &[WordAt<'_>]) -> Tensor<2> {
        let markers = self.words.markers.val();
        let [_, width] = markers.dims();
        let mut given = Vec::with_capacity(padded(words.len(), &markers.device()) * width);
        (words.iter()).for_each(|&(example, at)| example.push_vector(at, &mut given));
        let given = matrix(given, width, &markers.device());
        let Some(changes) = &self.word_changes else {
            return given;
        };
        let numbers = words.iter().map(|&(example, at)| example.words[at].number);
        let changes = (changes.val(), Some(Rows::new(numbers, &markers.device())));
        sum([(given, None), changes], Activation::Identity, None)
    }
}

/// The paper's reading: the mean of the two directions' final states.
fn mean_of_directions(states: Tensor<2>) -> Tensor<2> {
    let width = states.dims()[1] / 2;
    (states.clone().narrow(1, 0, width) + states.narrow(1, width, width)) * 0.5
}

impl Reader {
    fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        Self {
            markers: init.table(2, inputs, EMBEDDING_BOUND),
            lstm: BiLstm::new(inputs, width, init),
        }
    }
}
