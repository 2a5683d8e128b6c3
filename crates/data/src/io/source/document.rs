//! A document and its place in its file.

use crate::error::excerpt;
use crate::formats::annotated::{ParsedDocument, conll, scorch};
use crate::limits::OPEN_MENTIONS;
use crate::{Cause, Document, Entity, Error};

/// A document that knows its file and its lines.
#[derive(Clone, Debug)]
pub struct SourceDocument {
    file: String,
    pub(super) parsed: ParsedDocument,
}

impl SourceDocument {
    pub(crate) fn new(file: &str, parsed: ParsedDocument) -> Result<Self, Error> {
        let file = file.to_owned();
        let source = Self { file, parsed };
        let mentions = source.entities().iter().flat_map(Entity::mentions);
        let parts = mentions.flat_map(|mention| mention.parts());
        let mut ends: Vec<_> = parts
            .flat_map(|part| [(part.start(), 1), (part.end(), -1)])
            .collect();
        ends.sort_unstable();
        let mut open = 0_usize;
        for (word, change) in ends {
            open = open.wrapping_add_signed(change);
            (OPEN_MENTIONS.check(open)).map_err(|cause| source.error(word, cause))?;
        }
        Ok(source)
    }

    /// The document. For a prediction without words it is empty, and [`align`](Self::align) gives
    /// the entities.
    pub fn document(&self) -> &Document {
        &self.parsed.document
    }

    /// The path of its file, or the name given to the reader.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.parsed.line
    }

    /// The line of a word. Past the last word, it is the line on which the document ends.
    pub fn line_of(&self, word: usize) -> usize {
        let lines = &self.parsed.word_lines;
        lines
            .get(word)
            .or(lines.last())
            .map_or(self.line(), |&line| line)
    }

    /// The position of the first word on this line or after it.
    pub fn word_at(&self, line: usize) -> usize {
        self.parsed
            .word_lines
            .partition_point(|&word_line| word_line < line)
    }

    /// Whether the file gives it an id. If not, it is called after the file.
    pub fn is_named(&self) -> bool {
        self.parsed.is_named
    }

    /// Its id as a CoNLL-2012 file would give it. The whole header `(a); part 001` as a `doc_key`,
    /// and scorch's name `a-001`, both stand for `a_1`.
    pub fn normalised_id(&self) -> String {
        let id = self.document().id();
        let numbered = id
            .rsplit_once('-')
            .and_then(|(name, part)| Some(format!("{name}_{}", part.parse::<u64>().ok()?)));
        (conll::header_in(id).map(conll::document_id))
            .or(numbered.filter(|_| self.parsed.has_only_mention_ids))
            .unwrap_or_else(|| id.to_owned())
    }

    /// Whether its words and sentences were split by rule, since the file has only a text.
    pub fn is_split_by_rule(&self) -> bool {
        self.parsed.is_split_by_rule
    }

    /// In CoNLL-2012, what follows `#begin document`. The reference scorer knows it by that.
    pub fn header(&self) -> Option<&str> {
        self.parsed.header.as_deref()
    }

    /// In CoNLL-2012, the comment lines inside it. The reference scorer counts them as words.
    pub fn comment_lines(&self) -> &[usize] {
        &self.parsed.comment_lines
    }

    pub(crate) fn into_document(self) -> Document {
        self.parsed.document
    }

    pub(super) fn entities(&self) -> &[Entity] {
        (self.parsed.wordless.as_deref()).unwrap_or(self.document().entities())
    }

    pub(crate) fn require_words(&self) -> Result<(), Error> {
        if self.parsed.has_only_mention_ids {
            return Err(self.error(0, scorch::no_words()));
        }
        let message = "missing field `sentences`: a prediction without words can only be \
                       scored against a key that has them";
        match self.parsed.wordless {
            Some(_) => Err(self.error(0, Cause::Malformed(message.into()))),
            None => Ok(()),
        }
    }

    /// Whether its id is not the file's, since an earlier document has that.
    pub(crate) fn is_renamed(&self) -> bool {
        self.parsed.repeated_id.is_some()
    }

    pub(super) fn doubts(&self) -> impl Iterator<Item = String> {
        let renamed = self.parsed.repeated_id.as_deref().map(|id| {
            let (id, new) = (excerpt(id), excerpt(self.document().id()));
            format!("an earlier document has the id `{id}` too, so this one is called `{new}`")
        });
        let own = renamed.into_iter().chain(self.parsed.warning.clone());
        let all = own
            .map(|doubt| (self.line(), doubt))
            .chain(self.parsed.skipped.clone());
        all.map(|(line, doubt)| format!("{}:{line}: {doubt}", self.file))
    }

    pub(super) fn error(&self, word: usize, cause: Cause) -> Error {
        cause.at(self.line_of(word)).in_file(&self.file)
    }
}
