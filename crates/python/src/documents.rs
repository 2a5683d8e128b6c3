//! Documents on their way in, and their entities on the way out.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use triad_data::{Document, Error};
use triad_resolver::{Mention, Resolution};

/// In English prose, with punctuation marks counted as words.
const BYTES_PER_WORD: usize = 5;

/// It becomes a document only on a worker, since splitting a book takes a while.
#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub(crate) enum Input {
    Text {
        text: String,
    },
    Utterances {
        utterances: Vec<(Option<String>, String)>,
    },
    /// With a speaker for each sentence.
    Sentences {
        sentences: Vec<(Option<String>, Vec<String>)>,
    },
    /// With each word's code points, and the indices of the words that start sentences.
    Split {
        text: String,
        words: Vec<(usize, usize)>,
        sentence_starts: Option<Vec<usize>>,
    },
}

/// A mention's start and end in code points, its score, and its start and end in words.
type MentionFields = (usize, usize, f32, usize, usize);
/// The entities, each with its name, and the edits that rewrite the text.
pub(crate) type Answer = (
    Vec<(String, Vec<MentionFields>)>,
    Vec<(usize, usize, String)>,
);

impl Input {
    /// Its length for the worker pool, which must know that before the text is split.
    pub fn approximate_words(&self) -> usize {
        match self {
            Self::Text { text } => text.len() / BYTES_PER_WORD,
            Self::Utterances { utterances } => {
                let bytes: usize = utterances.iter().map(|(_, text)| text.len()).sum();
                bytes / BYTES_PER_WORD
            }
            Self::Sentences { sentences } => sentences.iter().map(|(_, words)| words.len()).sum(),
            Self::Split { words, .. } => words.len(),
        }
    }

    pub fn document(self) -> PyResult<Document> {
        let refuse = |error: Error| PyValueError::new_err(error.to_string());
        match self {
            Self::Text { text } => Ok(Document::from_text("", text)),
            Self::Utterances { utterances } => {
                let said = utterances
                    .iter()
                    .map(|(who, text)| (who.as_deref(), &**text));
                Ok(Document::from_utterances("", said))
            }
            Self::Sentences { sentences } => {
                let mut builder = Document::builder("");
                for (speaker, words) in sentences {
                    let speakers = std::iter::repeat_n(speaker.as_deref(), words.len());
                    builder = builder.speakers(speakers).sentence(words);
                }
                builder.build().map_err(refuse)
            }
            Self::Split {
                text,
                words,
                sentence_starts,
            } => {
                let starts = Vec::from_iter(text.char_indices().map(|(byte, _)| byte));
                let byte = |at: usize| starts.get(at).copied().unwrap_or(text.len());
                let words = Vec::from_iter(words.iter().map(|&(from, to)| byte(from)..byte(to)));
                Document::from_words("", text, &words, sentence_starts.as_deref()).map_err(refuse)
            }
        }
    }
}

pub(crate) fn answer(resolution: &Resolution) -> Answer {
    let fields = |mention: &Mention| {
        let (start, end, words) = (mention.start.0, mention.end.0, mention.words);
        (start, end, mention.score, words.start(), words.end())
    };
    let entities = resolution.entities().iter().map(|entity| {
        let mentions = entity.mentions.iter().map(fields).collect();
        (entity.name.clone(), mentions)
    });
    let edits = resolution.rewrite().edits.into_iter();
    let edits = edits.map(|edit| (edit.start.0, edit.end.0, edit.replacement));
    (entities.collect(), edits.collect())
}
