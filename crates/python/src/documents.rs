//! Documents on their way in, and their entities on the way out.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use triad_data::{Document, Format};
use triad_resolver::{Entity, EntityType, Mention, Quotation, Resolution};

use crate::cast::{MemberFields, member_fields};
use crate::errors::of_data;
use crate::files::Record;
use crate::rewriting::{EditFields, Rewriting};

/// In English prose, with punctuation marks counted as words.
const BYTES_PER_WORD: usize = 5;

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

/// A mention's start and end in code points, its score, its start and end in words, and its kind.
type MentionFields = (usize, usize, f32, usize, usize, &'static str);
/// An entity's name, mentions, type, aliases and pronouns.
type EntityFields = (
    String,
    Vec<MentionFields>,
    Option<&'static str>,
    Vec<String>,
    Option<&'static str>,
);
/// A quotation's start and end in code points, its speaker, and its start and end in words.
type QuotationFields = (usize, usize, Option<usize>, usize, usize);
/// The entities, the edits that rewrite the text, the quotations and the cast.
pub(crate) type Answer = (
    Vec<EntityFields>,
    Vec<EditFields>,
    Option<Vec<QuotationFields>>,
    Vec<MemberFields>,
);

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

/// Turns a position in code points into one in bytes.
pub(crate) fn byte_offsets(text: &str) -> impl Fn(usize) -> usize + use<> {
    let (starts, end) = (
        Vec::from_iter(text.char_indices().map(|(byte, _)| byte)),
        text.len(),
    );
    move |at| starts.get(at).copied().unwrap_or(end)
}

pub(crate) fn format_named(name: &str) -> PyResult<Format> {
    let found = Format::ALL.iter().find(|format| format.name() == name);
    found.copied().ok_or_else(|| {
        let names = Vec::from_iter(Format::ALL.iter().map(|format| format.name())).join(", ");
        PyValueError::new_err(format!("there is no format `{name}`: give one of {names}"))
    })
}

pub(crate) fn answer(resolution: &Resolution, rewriting: &Rewriting) -> Answer {
    let quotations = resolution.quotations();
    (
        resolution.entities().iter().map(entity_fields).collect(),
        rewriting.edits(resolution),
        quotations.map(|all| all.iter().map(quotation_fields).collect()),
        resolution.cast().into_iter().map(member_fields).collect(),
    )
}

fn entity_fields(entity: &Entity) -> EntityFields {
    (
        entity.name.clone(),
        entity.mentions.iter().map(mention_fields).collect(),
        entity.entity_type.map(EntityType::name),
        entity.aliases.clone(),
        entity.pronouns,
    )
}

fn mention_fields(mention: &Mention) -> MentionFields {
    let (start, end, words) = (mention.start.0, mention.end.0, mention.words);
    let kind = mention.kind.label();
    (start, end, mention.score, words.start(), words.end(), kind)
}

fn quotation_fields(quotation: &Quotation) -> QuotationFields {
    let (start, end, words) = (quotation.start.0, quotation.end.0, quotation.words);
    (start, end, quotation.speaker, words.start(), words.end())
}
