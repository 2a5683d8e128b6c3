//! Telling the formats apart by content.

use super::records::{self, Fields};
use super::{conll, conllu};
use crate::Cause;
use crate::error::ContentError;
use crate::formats::{Format, numbered_lines};

impl Format {
    /// Decides by the first line that is neither blank nor a plain comment.
    pub(crate) fn recognise(text: &str) -> Result<Self, ContentError> {
        for (number, line) in numbered_lines(text) {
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
                return Err(ContentError::malformed(number, message));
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
