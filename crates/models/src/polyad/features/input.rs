//! A document and its given mentions, prepared once for every pass over them.

use triad_data::vectors::WordVectors;
use triad_data::{Document, Span};

use super::Vocabulary;
use super::attributes::{MentionAttributes, attributes};
use crate::Error;

/// A document with its annotated mentions, as numbers.
#[derive(Debug)]
pub struct PolyadInput<'a> {
    pub(crate) words: Vec<Word<'a>>,
    pub(crate) spans: Vec<Span>,
    pub(crate) attributes: Vec<MentionAttributes>,
    /// Each mention's entity. Only losses read it.
    pub(crate) entities: Vec<usize>,
    pub(crate) genre: usize,
    pub(crate) genres: usize,
    pub(crate) vocabulary: u64,
    vector_width: usize,
    vector_scale: f32,
}

#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub(crate) number: usize,
    pub(crate) tag: usize,
    vector: Option<&'a [f32]>,
}

impl<'a> PolyadInput<'a> {
    /// Prepares a document whose annotated mentions are to be linked.
    pub fn new(
        document: &Document,
        vocabulary: &Vocabulary,
        vectors: &'a WordVectors,
    ) -> Result<Self, Error> {
        if vectors.width() != vocabulary.vector_width {
            return Err(Error::VectorWidth {
                expected: vocabulary.vector_width,
                found: vectors.width(),
            });
        }
        let mut mentions: Vec<(Span, usize)> = Vec::new();
        for (entity, spans) in document.clusters().into_iter().enumerate() {
            mentions.extend(spans.into_iter().map(|span| (span, entity)));
        }
        // An outer mention comes before those that start with it: "[[her] kayak]" opens first.
        mentions.sort_by_key(|(span, _)| (span.start(), std::cmp::Reverse(span.end())));
        let (spans, entities): (Vec<Span>, Vec<usize>) = mentions.into_iter().unzip();
        let word = |(position, word): (usize, &String)| Word {
            number: vocabulary.words.number(word),
            tag: (document.tags()).map_or(0, |tags| vocabulary.tags.number(&tags[position])),
            vector: vectors.get(word),
        };
        Ok(Self {
            words: document.words().iter().enumerate().map(word).collect(),
            attributes: attributes(document, &spans),
            spans,
            entities,
            genre: (document.genre()).map_or(0, |genre| vocabulary.genres.number(genre)),
            genres: vocabulary.genres.numbers(),
            vocabulary: vocabulary.identity,
            vector_width: vocabulary.vector_width,
            vector_scale: vocabulary.vector_scale,
        })
    }

    /// The mentions in text order. Scores and groups refer to them by their index here.
    pub fn mentions(&self) -> &[Span] {
        &self.spans
    }

    /// Appends the vector of the word at `position`. A word without one has zeros.
    pub(crate) fn push_vector(&self, position: usize, values: &mut Vec<f32>) {
        match self.words[position].vector {
            Some(vector) => values.extend(vector.iter().map(|x| x * self.vector_scale)),
            None => values.resize(values.len() + self.vector_width, 0.0),
        }
    }

    /// The sum of the vectors of the words at `positions`, at unit length.
    pub(super) fn unit_vector(&self, positions: &[usize]) -> Vec<f32> {
        let mut sum = vec![0.0; self.vector_width];
        for vector in positions.iter().filter_map(|&at| self.words[at].vector) {
            (sum.iter_mut().zip(vector)).for_each(|(sum, value)| *sum += value);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if length > 0.0 {
            sum.iter_mut().for_each(|value| *value /= length);
        }
        sum
    }

    pub(crate) fn corefer(&self, first: usize, second: usize) -> bool {
        self.entities[first] == self.entities[second]
    }
}
