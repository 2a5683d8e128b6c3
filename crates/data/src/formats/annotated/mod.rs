//! The formats that carry coreference annotation: CoNLL-2012, CoNLL-U, e2e-coref's JSON lines, and
//! JSON lines with character offsets.

mod brackets;
mod cells;
pub(crate) mod conll;
pub(crate) mod conllu;
mod detect;
pub(crate) mod e2e;
mod joined;
pub(crate) mod json;
mod line;
pub(crate) mod lists;
pub(crate) mod members;
mod raw;
pub(crate) mod records;
pub(crate) mod scorch;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

pub(crate) use e2e::ClusterChoice;
pub use e2e::ClusterField;
pub use json::{CodePoint, Offsets};
pub(crate) use line::{E2E_FIELDS, parse_record};

use super::Format;
use crate::error::ContentError;
use crate::{Cause, Document, Entity, Error};

/// A document, with its position in its file and what else the file says about it.
#[derive(Clone, Debug)]
pub(crate) struct ParsedDocument {
    pub line: usize,
    pub document: Document,
    pub is_named: bool,
    pub is_split_by_rule: bool,
    pub header: Option<String>,
    /// Empty if the document is one line. It may end with the line that closes the document.
    pub word_lines: Vec<usize>,
    pub comment_lines: Vec<usize>,
    /// The entities of a prediction that has no words for them to lie in.
    pub wordless: Option<Vec<Entity>>,
    /// Its words are the ids of its mentions, as in scorch's files.
    pub has_only_mention_ids: bool,
    /// The id that the file gives it, if an earlier document has that too.
    pub repeated_id: Option<String>,
    pub warning: Option<String>,
    /// The first line of its file that is outside any document, and what to say about it.
    pub skipped: Option<(usize, String)>,
}

impl ParsedDocument {
    fn new(line: usize, document: Document) -> Self {
        Self {
            line,
            document,
            is_named: true,
            is_split_by_rule: false,
            header: None,
            word_lines: Vec::new(),
            comment_lines: Vec::new(),
            wordless: None,
            has_only_mention_ids: false,
            repeated_id: None,
            warning: None,
            skipped: None,
        }
    }
}

/// The format of a file, and its text as that format's parser takes it: JSON is a stream of objects,
/// and other tools' lines are e2e-coref's.
pub(crate) fn prepared(text: Cow<'_, str>) -> Result<(Format, Cow<'_, str>), ContentError> {
    let text = lists::flattened(&text)?.map_or(text, Cow::Owned);
    Ok(match Format::of_annotated(&text)? {
        Format::E2e => {
            let translated = e2e::dialects::translated_file(&text)?;
            (Format::E2e, translated.map_or(text, Cow::Owned))
        }
        format => (format, text),
    })
}

/// Parses files, and remembers where each document id was used so as to refuse a second use.
#[derive(Default)]
pub(crate) struct DocumentParser {
    places: HashMap<String, String>,
    allows_repeats: bool,
}

impl DocumentParser {
    /// For documents that are taken one by one, and not looked up by their ids.
    pub fn allowing_repeated_ids() -> Self {
        Self {
            allows_repeats: true,
            ..Self::default()
        }
    }

    /// Parses decoded text in any format.
    pub fn parse(&mut self, text: &str, name: &str) -> Result<Vec<Document>, Error> {
        let (format, text) = prepared(text.into()).map_err(|error| error.in_file(name))?;
        let parsed = self.parse_as(format, ClusterChoice::default(), &text, name)?;
        Ok(parsed.into_iter().map(|parsed| parsed.document).collect())
    }

    /// Parses decoded text in a known format.
    pub fn parse_as(
        &mut self,
        format: Format,
        choice: ClusterChoice,
        text: &str,
        name: &str,
    ) -> Result<Vec<ParsedDocument>, Error> {
        let documents = match format {
            Format::Conll => conll::parse(text),
            Format::Conllu => conllu::parse(text),
            Format::E2e if scorch::is_opening(text) => match choice {
                ClusterChoice::WordsOptional(_) => scorch::parse(text),
                _ => Err(scorch::no_words().into()),
            },
            Format::E2e => e2e::parse(text, choice),
            Format::Json => json::parse(text),
            _ => Err(Cause::UnknownFormat.into()),
        };
        documents
            .and_then(|documents| self.register(documents, name))
            .map_err(|error| error.in_file(name))
    }

    fn register(
        &mut self,
        mut documents: Vec<ParsedDocument>,
        name: &str,
    ) -> Result<Vec<ParsedDocument>, ContentError> {
        if documents.is_empty() {
            return Err(Cause::NoDocuments.into());
        }
        let only_one = documents.len() == 1;
        for (index, parsed) in documents.iter_mut().enumerate() {
            let (id, line) = (&mut parsed.document.id, parsed.line);
            if id.is_empty() {
                parsed.is_named = false;
                *id = id_from_file(name, (!only_one).then_some(index));
            }
            if let Some(first) = self.places.insert(id.clone(), format!("{name}:{line}"))
                && !self.allows_repeats
            {
                let id = id.clone();
                return Err(Cause::DuplicateId { id, first }.at(line));
            }
        }
        Ok(documents)
    }
}

/// A document without a name is known by its file, and by its index if the file has several.
fn id_from_file(name: &str, index: Option<usize>) -> String {
    let mut path = Path::new(name);
    if path
        .extension()
        .is_some_and(|last| last.eq_ignore_ascii_case("gz"))
    {
        path = Path::new(path.file_stem().unwrap_or_default());
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    match index {
        Some(index) => format!("{stem}_{index}"),
        None => stem.into_owned(),
    }
}
