//! What a network takes from its training documents before it is built.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use triad_data::Document;
use triad_data::vectors::WordVectors;

use crate::nn::TARGET_RMS;
use crate::nn::numbering::LabelSet;

/// The words, tags and genres of the training documents, and the scale of their word vectors.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub(crate) words: LabelSet,
    pub(crate) tags: LabelSet,
    pub(crate) genres: LabelSet,
    pub(crate) vector_width: usize,
    /// Tables differ tenfold in the length of their vectors. One factor for the whole table lets
    /// one learning rate suit them all.
    pub(crate) vector_scale: f32,
    /// Lets a network refuse an input that was encoded with another vocabulary. Never stored.
    pub(crate) identity: u64,
}

impl Vocabulary {
    /// Collects the vocabulary of the training documents.
    pub fn new(documents: &[Document], vectors: &WordVectors) -> Self {
        let all = documents.iter();
        let words = LabelSet::new(all.clone().flat_map(Document::words));
        let known = words.iter().filter_map(|word| vectors.get(word));
        let (count, squares) = known.flatten().fold((0.0, 0.0), |(count, sum), &value| {
            (count + 1.0, sum + f64::from(value).powi(2))
        });
        let scale = if squares > 0.0 {
            TARGET_RMS * f64::sqrt(count / squares)
        } else {
            1.0
        };
        Self::from(StoredVocabulary {
            words,
            tags: LabelSet::new(all.clone().filter_map(Document::tags).flatten()),
            genres: LabelSet::new(all.filter_map(Document::genre)),
            vector_width: vectors.width(),
            vector_scale: scale as f32,
        })
    }
}

/// A vocabulary as a model's file holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredVocabulary {
    words: LabelSet,
    tags: LabelSet,
    genres: LabelSet,
    vector_width: usize,
    vector_scale: f32,
}

impl From<StoredVocabulary> for Vocabulary {
    fn from(stored: StoredVocabulary) -> Self {
        let mut identity = DefaultHasher::new();
        (&stored.words, &stored.tags, &stored.genres).hash(&mut identity);
        (stored.vector_width, stored.vector_scale.to_bits()).hash(&mut identity);
        Self {
            words: stored.words,
            tags: stored.tags,
            genres: stored.genres,
            vector_width: stored.vector_width,
            vector_scale: stored.vector_scale,
            identity: identity.finish(),
        }
    }
}

impl Vocabulary {
    pub(crate) fn stored(&self) -> StoredVocabulary {
        StoredVocabulary {
            words: self.words.clone(),
            tags: self.tags.clone(),
            genres: self.genres.clone(),
            vector_width: self.vector_width,
            vector_scale: self.vector_scale,
        }
    }
}
