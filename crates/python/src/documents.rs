//! Documents on their way in.

use pyo3::prelude::*;
use triad_data::Document;
use triad_resolver::{EntityType, Resolution};

use crate::errors::of_data;
use crate::files::{Record, byte_offsets, format_named};

/// In English prose, with punctuation marks counted as words.
const BYTES_PER_WORD: usize = 5;

/// An entity's type, and the start, end and score of each mention.
pub(crate) type StoredEntity = (Option<String>, Vec<(usize, usize, f32)>);

/// It becomes a document only on a worker, since splitting a book takes a while.
#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub(crate) enum Input {
    Text {
        text: String,
    },
    Markup {
        text: String,
        format: String,
    },
    Read {
        record: Record,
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

impl Input {
    /// Its length for the worker pool, which must know that before the text is split.
    pub fn approximate_words(&self) -> usize {
        match self {
            Self::Text { text } | Self::Markup { text, .. } => text.len() / BYTES_PER_WORD,
            Self::Read { record } => record.0.document().words().len(),
            Self::Utterances { utterances } => {
                let bytes: usize = utterances.iter().map(|(_, text)| text.len()).sum();
                bytes / BYTES_PER_WORD
            }
            Self::Sentences { sentences } => sentences.iter().map(|(_, words)| words.len()).sum(),
            Self::Split { words, .. } => words.len(),
        }
    }

    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Read { record } => Some(record),
            _ => None,
        }
    }

    /// Its earlier resolution, from what Python has kept of it.
    pub fn restore(self, entities: Vec<StoredEntity>) -> PyResult<Resolution> {
        let typed = |(label, mentions): StoredEntity| {
            (label.as_deref().and_then(EntityType::named), mentions)
        };
        let entities = Vec::from_iter(entities.into_iter().map(typed));
        Ok(Resolution::restored(self.document()?, &entities))
    }

    pub fn document(self) -> PyResult<Document> {
        match self {
            Self::Text { text } => Ok(Document::from_text("", text)),
            Self::Markup { text, format } => {
                Document::from_markup(&format, text, format_named(&format)?).map_err(of_data)
            }
            Self::Read { record } => Ok(record.0.document().clone()),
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
                builder.build().map_err(of_data)
            }
            Self::Split {
                text,
                words,
                sentence_starts,
            } => {
                let byte = byte_offsets(&text);
                let words = Vec::from_iter(words.iter().map(|&(from, to)| byte(from)..byte(to)));
                Document::from_words("", text, &words, sentence_starts.as_deref()).map_err(of_data)
            }
        }
    }
}
