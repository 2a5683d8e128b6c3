//! Documents on their way in, and their entities on the way out.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use triad_data::{Document, Error};
use triad_resolver::{Edit, Entity, Mention, Resolution};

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
    /// With each word's code points, and the words that open sentences.
    Split {
        text: String,
        words: Vec<(usize, usize)>,
        openers: Option<Vec<usize>>,
    },
}

/// Its code points, its score and its words.
type Place = (usize, usize, f32, usize, usize);
/// The entities, each with its name, and the edits that rewrite the text.
pub(crate) type Answer = (Vec<(String, Vec<Place>)>, Vec<(usize, usize, String)>);

impl Input {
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
                openers,
            } => {
                let starts = Vec::from_iter(text.char_indices().map(|(byte, _)| byte));
                let byte = |at: usize| starts.get(at).copied().unwrap_or(text.len());
                let words = Vec::from_iter(words.iter().map(|&(from, to)| byte(from)..byte(to)));
                Document::from_words("", text, &words, openers.as_deref()).map_err(refuse)
            }
        }
    }
}

pub(crate) fn answer(resolution: &Resolution) -> Answer {
    let place = |own: &Mention| {
        let words = own.words;
        (
            own.start.0,
            own.end.0,
            own.score,
            words.start(),
            words.end(),
        )
    };
    let entity = |own: &Entity| (own.name.clone(), own.mentions.iter().map(place).collect());
    let edit = |own: Edit| (own.start.0, own.end.0, own.replacement);
    (
        resolution.entities().iter().map(entity).collect(),
        resolution.rewrite().edits.into_iter().map(edit).collect(),
    )
}
