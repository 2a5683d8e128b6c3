//! Giving a file back with edits, in its own format and encoding.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::Input;
use crate::error::ContentError;
use crate::formats::annotated::json::{self, Literal};
use crate::formats::documents::{Docx, Table};
use crate::{Cause, Encoding, Error, Format};

type Edit = (Range<usize>, String);

/// What it takes to write a document's part of its file again.
#[derive(Clone, Debug)]
pub(super) enum Original {
    /// It has words, and no text of its own.
    Tokenised,
    /// The document's text is the file's.
    Text,
    /// A JSON record with what lies around it, and the strings there that hold the text.
    Record(String, Vec<Literal>),
    Row(Arc<Table>, usize),
    Docx(Arc<Docx>),
}

/// How a document's part of its file was saved.
#[derive(Clone, Debug)]
pub(super) struct Saved {
    pub encoding: Encoding,
    /// The bytes before it that belong to no document, such as UTF-16's byte order mark.
    pub before: Vec<u8>,
}

impl Saved {
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Cause> {
        let bytes = self.encoding.encode(text).ok_or_else(|| {
            Cause::Malformed(format!(
                "an edit has a character that {} lacks: save the file as UTF-8",
                self.encoding
            ))
        })?;
        Ok([self.before.as_slice(), &bytes].concat())
    }
}

impl Input {
    /// Whether [`edited`](Self::edited) can give it back. Tokens without a text cannot be edited.
    pub fn is_editable(&self) -> bool {
        !matches!(self.original, Original::Tokenised)
    }

    /// This document's part of its file, with some edits and no other change.
    ///
    /// An edit is some bytes of [`Layout::text`](crate::Layout::text) and what replaces them, as
    /// [`Layout::edit`](crate::Layout::edit) returns it. Edits are in order, and do not overlap.
    /// The parts of all documents and then [`Inputs::ending`](crate::Inputs::ending) make the whole
    /// file, decompressed, with its own encoding, byte order mark and line endings.
    ///
    /// ```
    /// use triad_data::{Format, InputReader, Span};
    ///
    /// let table = "id,note\r\n7,Ilse sold her kayak.\r\n".as_bytes();
    /// let reader = InputReader::default().expecting(Format::Csv);
    /// let mut inputs = reader.read(table, "notes.csv")?.with_field("note");
    /// let mut file = Vec::new();
    /// for input in &mut inputs {
    ///     let input = input?;
    ///     let edit = input.document().layout().edit(Span::new(2, 3), "a red, old");
    ///     file.extend(input.edited(edit)?);
    /// }
    /// file.extend(inputs.ending());
    /// assert_eq!(file, b"id,note\r\n7,\"Ilse sold a red, old kayak.\"\r\n");
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn edited(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, String)>,
    ) -> Result<Vec<u8>, Error> {
        (self.apply(edits.into_iter().collect())).map_err(|error| error.in_file(&self.place))
    }

    fn apply(&self, edits: Vec<Edit>) -> Result<Vec<u8>, ContentError> {
        let refusal = |message: &str| Cause::Malformed(message.into());
        let (layout, mut end) = (self.document.layout(), 0);
        for (bytes, _) in &edits {
            if bytes.start < end || layout.text().get(bytes.clone()).is_none() {
                return Err(refusal("the edits are not in order, or not in the text").into());
            }
            end = bytes.end;
        }
        let text = match &self.original {
            Original::Tokenised => return Err(refusal("it has tokens, and no text to edit").into()),
            Original::Docx(docx) => return docx.write(&edits),
            Original::Row(table, row) => table.write_row(*row, &edits),
            Original::Text if matches!(self.format, Format::Text | Format::Srt) => {
                spliced(layout.text(), &edits)
            }
            Original::Text => spliced(layout.text(), &self.with_references(layout.text(), edits)),
            Original::Record(record, literals) => {
                let is_ascii = record.is_ascii() || !self.saved.encoding.is_unicode();
                let edits = json::record_edits(record, literals, &edits, is_ascii);
                let edits =
                    edits.ok_or_else(|| refusal("an edit runs from one turn to the next"))?;
                spliced(record, &edits)
            }
        };
        Ok(self.saved.encode(&text)?)
    }

    /// A character that the file has only as a reference, such as `&eacute;`, may not be in its
    /// encoding, or in the one that a page declares. It is put in as a reference too.
    fn with_references(&self, source: &str, edits: Vec<Edit>) -> Vec<Edit> {
        if self.format != Format::Html && self.saved.encoding.is_unicode() {
            return edits;
        }
        let written: HashSet<char> = source.chars().filter(|it| !it.is_ascii()).collect();
        let spelled = |character: char| match character.is_ascii() || written.contains(&character) {
            true => character.to_string(),
            false => format!("&#{};", u32::from(character)),
        };
        let edit = |(bytes, new): Edit| (bytes, new.chars().map(spelled).collect());
        edits.into_iter().map(edit).collect()
    }
}

fn spliced(text: &str, edits: &[Edit]) -> String {
    let (mut new, mut done) = (String::with_capacity(text.len()), 0);
    for (bytes, replacement) in edits {
        new.extend([&text[done..bytes.start], replacement]);
        done = bytes.end;
    }
    new + &text[done..]
}
