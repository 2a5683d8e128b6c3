//! Equations 2 and 3: a mention's words and tags, with their context, become one vector.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use triad_data::Span;

use crate::config::{MentionConfig, NetworkConfig};
use crate::features::cues::Cues;
use crate::features::{Example, Vocabulary};
use crate::layers::{Init, matrix, rows};
use crate::lstm::{BiLstm, States};
use crate::noise::Pass;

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
        config: &NetworkConfig,
        vocabulary: &Vocabulary,
        init: &mut Init<'_>,
    ) -> (Self, usize) {
        let sizes = &config.mention;
        let vector_width = vocabulary.vector_width;
        let tags = (!vocabulary.tags.is_empty()).then(|| TagReader {
            embeddings: init.table(
                vocabulary.tags.numbers(),
                sizes.tag_embedding,
                EMBEDDING_BOUND,
            ),
            reader: Reader::new(sizes.tag_embedding, sizes.tag_lstm, init),
        });
        let states = sizes.word_lstm + tags.as_ref().map_or(0, |_| sizes.tag_lstm);
        let read = 4 * states + 2 * vector_width + Cues::mention_width(vocabulary.genres.numbers());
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

    /// One row for each of the `mentions`.
    pub(crate) fn forward(
        &self,
        config: &NetworkConfig,
        example: &Example<'_>,
        mentions: Range<usize>,
        pass: &mut Pass<'_>,
    ) -> Tensor<2> {
        let sizes = &config.mention;
        let windows = Windows::new(&example.spans[mentions.clone()], example.words.len(), sizes);
        let words = self.vectors(example, &windows.positions);
        let mut states = vec![
            self.words
                .read(pass.dropout(words, sizes.input_dropout), &windows),
        ];
        if let Some(TagReader { embeddings, reader }) = &self.tags {
            let tags = windows.positions.iter().map(|&at| example.words[at].tag);
            let tags = pass.dropout(rows(embeddings.val(), tags), sizes.input_dropout);
            states.push(reader.read(tags, &windows));
        }
        let Some(summary) = &self.summary else {
            return Tensor::cat(
                states
                    .iter()
                    .map(|states| windows.at_ends(states))
                    .collect(),
                1,
            );
        };

        let device = self.words.markers.device();
        let profiles = &example.profiles[mentions.clone()];
        let heads: Vec<usize> = profiles.iter().map(|profile| profile.head).collect();
        let firsts: Vec<usize> = example.spans[mentions.clone()]
            .iter()
            .map(|s| s.start())
            .collect();
        let read = states.iter().flat_map(|states| windows.at_markers(states));
        let read = Tensor::cat(read.collect(), 1);
        let vectors = [heads, firsts].map(|positions| self.vectors(example, &positions));
        let vectors = pass.dropout(Tensor::cat(vectors.into(), 1), sizes.input_dropout);
        let mut cues = Cues::default();
        mentions.for_each(|mention| cues.mention(example, mention));
        let cues = matrix(cues.0, Cues::mention_width(example.genres), &device);
        relu(summary.forward(Tensor::cat(vec![read, vectors, cues], 1)))
    }

    fn vectors(&self, example: &Example<'_>, positions: &[usize]) -> Tensor<2> {
        let markers = self.words.markers.val();
        let given = matrix(
            example.vectors(positions),
            markers.dims()[1],
            &markers.device(),
        );
        match &self.word_changes {
            Some(changes) => {
                given
                    + rows(
                        changes.val(),
                        positions.iter().map(|&at| example.words[at].number),
                    )
            }
            None => given,
        }
    }
}

impl Reader {
    fn new(inputs: usize, width: usize, init: &mut Init<'_>) -> Self {
        Self {
            markers: init.table(2, inputs, EMBEDDING_BOUND),
            lstm: BiLstm::new(inputs, width, init),
        }
    }

    fn read(&self, tokens: Tensor<2>, windows: &Windows) -> States {
        self.lstm
            .read(&[self.markers.val(), tokens], &windows.sequences)
    }
}

/// The tokens that the LSTMs read for each mention.
struct Windows {
    /// The position of every word that is in any window, once.
    positions: Vec<usize>,
    /// Rows 0 and 1 are the markers, and row `2 + n` is the word at `positions[n]`.
    sequences: Vec<Vec<usize>>,
    /// Where the two markers stand in each sequence.
    markers: Vec<[usize; 2]>,
}

impl Windows {
    fn new(spans: &[Span], words: usize, config: &MentionConfig) -> Self {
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
        let row = |position| 2 + positions.partition_point(|&other| other < position);
        let (mut sequences, mut markers) = (Vec::new(), Vec::new());
        for [before, inside, after] in spans.iter().map(parts) {
            markers.push([before.len(), before.len() + 1 + inside.len()]);
            let opened = before.map(row).chain([0]).chain(inside.map(row));
            sequences.push(opened.chain([1]).chain(after.map(row)).collect());
        }
        Self {
            positions,
            sequences,
            markers,
        }
    }

    /// The paper's reading: the mean of the two directions' final states.
    fn at_ends(&self, states: &States) -> Tensor<2> {
        let last = self.sequences.iter().map(|sequence| sequence.len() - 1);
        let first = self.sequences.iter().map(|_| 0);
        (states.rightward(last) + states.leftward(first)) * 0.5
    }

    fn at_markers(&self, states: &States) -> [Tensor<2>; 4] {
        let marker = |side: usize| self.markers.iter().map(move |markers| markers[side]);
        [
            states.rightward(marker(0)),
            states.rightward(marker(1)),
            states.leftward(marker(0)),
            states.leftward(marker(1)),
        ]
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
            ..crate::tests::config(&[]).mention
        };
        let windows = Windows::new(&[Span::new(1, 2), Span::new(6, 11)], 12, &config);
        let show = |&row: &usize| match row {
            0 => "[".to_owned(),
            1 => "]".to_owned(),
            _ => windows.positions[row - 2].to_string(),
        };
        let shown = |sequence: &Vec<usize>| sequence.iter().map(show).collect::<Vec<_>>().join(" ");
        let shown: Vec<String> = windows.sequences.iter().map(shown).collect();
        assert_eq!(shown, ["0 [ 1 ] 2 3", "4 5 [ 6 7 8 ] 11"]);
        assert_eq!(windows.markers, [[1, 3], [2, 6]]);
    }
}
