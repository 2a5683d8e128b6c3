//! The formats, and telling them apart by content.

use super::records::{self, Fields};
use super::{conll, conllu};
use crate::error::Fault;
use crate::{Cause, text};

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// CoNLL-2012 and its dialects.
    Conll,
    /// CoNLL-U with CorefUD entities.
    Conllu,
    /// The JSON lines of e2e-coref, with words and their positions.
    E2e,
    /// JSON lines with a text and character offsets.
    Json,
    /// The text alone. Only an [`InputReader`](crate::InputReader) reads it.
    Text,
    /// A page that shows the mentions in the text. It is only written.
    Html,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Conll,
        Self::Conllu,
        Self::E2e,
        Self::Json,
        Self::Text,
        Self::Html,
    ];

    /// Its name on the command line, such as `conllu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conll => "conll",
            Self::Conllu => "conllu",
            Self::E2e => "e2e",
            Self::Json => "json",
            Self::Text => "text",
            Self::Html => "html",
        }
    }

    /// The extension of a file in it.
    pub fn extension(self) -> &'static str {
        match self {
            Self::E2e => "jsonlines",
            Self::Json => "jsonl",
            Self::Text => "txt",
            _ => self.name(),
        }
    }

    /// Decides by the first line that is neither blank nor a plain comment.
    pub(crate) fn recognise(text: &str) -> Result<Self, Fault> {
        for (number, line) in text::numbered_lines(text) {
            let line = line.trim();
            if conll::is_header(line) {
                return Ok(Self::Conll);
            } else if line.starts_with('{') {
                return Ok(Self::of_json(text));
            } else if conllu::is_opening(line) {
                return Ok(Self::Conllu);
            } else if line == "["
                || line
                    .strip_prefix('[')
                    .is_some_and(|rest| rest.trim_start().starts_with('{'))
            {
                let message =
                    "this is one JSON list: write one object a line, as `jq -c '.[]'` does";
                return Err(Fault::malformed(number, message));
            } else if !line.is_empty() && !line.starts_with('#') {
                return Err(Cause::UnknownFormat.at(number));
            }
        }
        Err(Cause::NoDocuments.into())
    }

    pub(super) fn of_json(text: &str) -> Self {
        let first = records::objects::<Fields>(text).next().and_then(Result::ok);
        let fields = first.map(|object| object.value).unwrap_or_default();
        let has = |field: &str| fields.contains_key(field);
        let counts_words = ["sentences", "tokens", "predicted_clusters"]
            .into_iter()
            .any(has);
        let has_offsets = has("entities") && !(has("doc_key") && counts_words);
        match (has("text") || has("utterances")) && (has_offsets || !counts_words) {
            true => Self::Json,
            false => Self::E2e,
        }
    }
}
