//! Telling the formats apart by content.

use serde::de::IgnoredAny;

use super::raw::RawObject;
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
            } else if !line.is_empty() && !line.starts_with('#') {
                return Err(Cause::UnknownFormat.at(number));
            }
        }
        Err(Cause::NoDocuments.into())
    }

    /// For a file that is known to be annotated, and so cannot be prose that quotes a document.
    pub(crate) fn of_annotated(text: &str) -> Result<Self, ContentError> {
        Self::recognise(text).or_else(|error| match conll::follows_banner(text) {
            true => Ok(Self::Conll),
            false => Err(error),
        })
    }

    fn of_json(text: &str) -> Self {
        let first = records::objects::<Fields>(text).next().and_then(Result::ok);
        let record = RawObject::of(first.map_or("", |object| object.source));
        // Without these, its tokens are only fields of the user's own, beside a text.
        let marks = ["doc_key", "clusters", "predicted_clusters"];
        match has_text(&record) && !marks.into_iter().any(|name| record.has(name)) {
            true => Self::Json,
            false => Self::of_record(&record),
        }
    }

    /// Beside a text, `sentences` and `tokens` often mean something else, such as a count.
    pub(super) fn of_record(record: &RawObject) -> Self {
        let counts_words = match record.has("sentences") {
            true => {
                (record.shaped::<Vec<Vec<String>>>("sentences")).is_some_and(|it| !it.is_empty())
            }
            false => record.shaped::<Vec<IgnoredAny>>("tokens").is_some(),
        } || record.has("predicted_clusters");
        let is_annotated_as_e2e = record.has("doc_key") && counts_words && !record.has("words");
        let has_offsets = record.has("entities") && !is_annotated_as_e2e;
        match has_text(record) && (has_offsets || !counts_words) {
            true => Self::Json,
            false => Self::E2e,
        }
    }
}

pub(super) fn has_text(record: &RawObject) -> bool {
    (["text", "utterances", "messages"].into_iter()).any(|name| record.has(name))
}
