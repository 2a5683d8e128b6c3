//! What a network takes from its training documents before it is built.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use triad_data::Document;
use triad_data::vectors::WordVectors;

/// The root mean square to which the values of any table of vectors are scaled.
pub(crate) const TARGET_SCALE: f64 = 0.3;

/// The words, tags and genres of the training documents, and the scale of their word vectors.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub(crate) words: Names,
    pub(crate) tags: Names,
    pub(crate) genres: Names,
    pub(crate) vector_width: usize,
    /// Tables differ tenfold in the length of their vectors. One factor for the whole table lets
    /// one learning rate suit them all.
    pub(crate) vector_scale: f32,
    /// Lets a network refuse an example that was numbered by another vocabulary. Never stored.
    pub(crate) identity: u64,
}

impl Vocabulary {
    /// Collects the vocabulary of the training documents.
    pub fn new(documents: &[Document], vectors: &WordVectors) -> Self {
        let all = documents.iter();
        let words = Names::new(all.clone().flat_map(Document::words));
        let known = words.0.iter().filter_map(|word| vectors.get(word));
        let (count, squares) = known.flatten().fold((0.0, 0.0), |(count, sum), &value| {
            (count + 1.0, sum + f64::from(value).powi(2))
        });
        let scale = if squares > 0.0 {
            TARGET_SCALE * f64::sqrt(count / squares)
        } else {
            1.0
        };
        Self::from(StoredVocabulary {
            words,
            tags: Names::new(all.clone().filter_map(Document::tags).flatten()),
            genres: Names::new(all.filter_map(Document::genre)),
            vector_width: vectors.width(),
            vector_scale: scale as f32,
        })
    }
}

/// A vocabulary as a model's file holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredVocabulary {
    words: Names,
    tags: Names,
    genres: Names,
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

/// A sorted set of names, numbered from 1. Number 0 is any other name.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Names(Vec<String>);

impl Names {
    pub(crate) fn new<'a, T: AsRef<str> + ?Sized + 'a>(names: impl Iterator<Item = &'a T>) -> Self {
        let distinct: BTreeSet<&str> = names.map(AsRef::as_ref).collect();
        Self(distinct.into_iter().map(String::from).collect())
    }

    pub(crate) fn number(&self, name: &str) -> usize {
        let found = self.0.binary_search_by(|known| known.as_str().cmp(name));
        found.map_or(0, |index| index + 1)
    }

    /// How many numbers there are, 0 included.
    pub(crate) fn numbers(&self) -> usize {
        self.0.len() + 1
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
