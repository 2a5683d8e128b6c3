//! One document to be resolved, and the fields that it came with.

use serde::Deserialize;

use super::edit::{Original, Saved};
use crate::error::ContentError;
use crate::formats::annotated::E2E_FIELDS;
use crate::formats::annotated::json::{WrittenEntity, quotations};
use crate::formats::annotated::members::Members;
use crate::formats::annotated::records::to_json;
use crate::{Cause, Document, Encoding, Error, Format, SourceDocument};

/// One document, with the lines that it came from.
#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) document: Document,
    pub(crate) format: Format,
    /// The lines of CoNLL-2012 or CoNLL-U.
    pub(crate) source: String,
    /// The fields of JSON, in either format.
    pub(crate) members: Members,
    pub(crate) is_named: bool,
    pub(super) place: String,
    pub(super) original: Original,
    pub(super) saved: Saved,
}

/// Enough of an edit to tell ours from a user's own.
#[derive(Deserialize)]
#[expect(dead_code, reason = "only the shape is checked")]
struct WrittenEdit {
    start: usize,
    end: usize,
    replacement: String,
}

impl Input {
    pub(super) fn new(document: Document, format: Format, place: String, saved: Saved) -> Self {
        Self {
            document,
            format,
            source: String::new(),
            members: Members::default(),
            is_named: false,
            place,
            original: Original::Text,
            saved,
        }
    }

    pub(super) fn annotated(source: SourceDocument, format: Format, saved: Saved) -> Self {
        let place = format!("{}:{}", source.file(), source.line());
        Self {
            is_named: source.is_named(),
            original: Original::Tokenised,
            ..Self::new(source.into_document(), format, place, saved)
        }
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The format that it was in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The encoding that it was read in.
    pub fn encoding(&self) -> Encoding {
        self.saved.encoding
    }

    /// Its file, and its first line unless it is the whole file.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// Refuses a JSON record that would lose a field of its own if these fields were written over
    /// it. What Triad itself wrote, or an annotation in its format, may be replaced.
    ///
    /// ```
    /// use triad_data::InputReader;
    ///
    /// let line = r#"{"text": "Ilse left.", "entities": ["PERSON"]}"#;
    /// let input = InputReader::default().read(line.as_bytes(), "stdin")?.next().unwrap()?;
    /// assert!(input.check_fields(&["text", "entities"]).is_err());
    /// assert!(input.check_fields(&["text", "rewritten", "edits"]).is_ok());
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn check_fields(&self, names: &[&str]) -> Result<(), Error> {
        let Some(name) = names.iter().find(|name| self.has_own(name)) else {
            return Ok(());
        };
        let message = format!(
            "the output would replace this record's own field `{name}`: rename or remove that field"
        );
        Err(ContentError::from(Cause::Malformed(message)).in_file(&self.place))
    }

    pub(crate) fn has_own(&self, name: &str) -> bool {
        let members = &self.members;
        let is_ours = || match name {
            "text" => (members.shaped::<String>(name))
                .is_some_and(|text| text == self.document.layout().text()),
            "entities" => members.shaped::<Vec<WrittenEntity>>(name).is_some(),
            "quotations" => (members.shaped::<Vec<_>>(name))
                .zip(members.shaped::<Vec<_>>("entities"))
                .is_some_and(|(all, entities)| quotations::speakers(&all, &entities).is_some()),
            "rewritten" | "edits" => {
                members.shaped::<String>("rewritten").is_some()
                    && members.shaped::<Vec<WrittenEdit>>("edits").is_some()
            }
            _ => false,
        };
        members.has_value(name) && !is_ours()
    }

    /// The fields that a line of JSON output starts from.
    pub(crate) fn kept_members(&self) -> Members {
        let members = self.members.clone();
        match self.format {
            // A record with a text is the user's own, and its tokens are among its fields.
            Format::E2e if self.is_editable() => members,
            // A response is paired with its key by `doc_key`, which becomes the id.
            Format::E2e if members.has_value("doc_key") => {
                members.without(&E2E_FIELDS).without(&["id"])
            }
            Format::E2e => members.without(&E2E_FIELDS),
            _ => members,
        }
    }

    /// A JSON line with its id, any other fields that it came with, and those of `more`, which
    /// replace any of the same name. [`check_fields`](Self::check_fields) says whether that loses
    /// something.
    ///
    /// # Panics
    ///
    /// If `more` cannot be written as JSON.
    pub fn json_line(&self, more: &impl serde::Serialize) -> String {
        let members = self.kept_members().or_with("id", &self.document.id());
        members.with_all(Members::of(&to_json(more))).line()
    }
}
