//! The file formats, and telling them apart by content.

mod brackets;
mod conll;
mod conllu;
mod e2e;
mod ontonotes;

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

pub use e2e::ClusterField;

use crate::error::Fault;
use crate::{Cause, Document, Error, text};

/// Reads a CoNLL-2012, CoNLL-U or e2e-coref file, telling which it is from its content.
///
/// JSON lines that have `predicted_clusters` are refused, because taking their `clusters` for the
/// prediction would score 100. Choose between the two with [`read_e2e`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<Document>, Error> {
    let path = path.as_ref();
    let text = text::read_path(path)?;
    DocumentIds::default().parse(&text, &path.display().to_string())
}

/// Reads CoNLL-2012 or one of its dialects. `name` stands for the file in errors.
///
/// Brackets are paired as the reference scorer pairs them.
pub fn read_conll(reader: impl Read, name: &str) -> Result<Vec<Document>, Error> {
    DocumentIds::default().parse_as(Format::Conll, &text::read(reader, name)?, name)
}

/// Reads CoNLL-U with CorefUD entities. `name` stands for the file in errors.
pub fn read_conllu(reader: impl Read, name: &str) -> Result<Vec<Document>, Error> {
    DocumentIds::default().parse_as(Format::Conllu, &text::read(reader, name)?, name)
}

/// Reads e2e-coref JSON lines, with entities from `field`. `name` stands for the file in errors.
///
/// Word pieces with a `subtoken_map` are joined into words.
pub fn read_e2e(
    reader: impl Read,
    name: &str,
    field: ClusterField,
) -> Result<Vec<Document>, Error> {
    DocumentIds::default().parse_as(Format::E2e(Some(field)), &text::read(reader, name)?, name)
}

#[derive(Clone, Copy)]
enum Format {
    Conll,
    Conllu,
    E2e(Option<ClusterField>),
}

impl Format {
    /// Decides by the first line that is neither blank nor a plain comment.
    fn recognise(text: &str) -> Result<Self, Fault> {
        for (number, line) in text::numbered_lines(text) {
            let line = line.trim();
            if conll::is_header(line) {
                return Ok(Self::Conll);
            } else if line.starts_with('{') {
                return Ok(Self::E2e(None));
            } else if conllu::is_opening(line) {
                return Ok(Self::Conllu);
            } else if !line.is_empty() && !line.starts_with('#') {
                return Err(Cause::UnknownFormat.at(number));
            }
        }
        Err(Cause::NoDocuments.into())
    }
}

/// A document and the line on which it starts.
struct Located {
    line: usize,
    document: Document,
}

/// Parses files, and remembers where each document id was used so as to refuse a second use.
#[derive(Default)]
pub(crate) struct DocumentIds {
    places: HashMap<String, String>,
}

impl DocumentIds {
    /// Parses decoded text in any format.
    pub fn parse(&mut self, text: &str, name: &str) -> Result<Vec<Document>, Error> {
        let format = Format::recognise(text).map_err(|fault| fault.in_file(name))?;
        self.parse_as(format, text, name)
    }

    fn parse_as(&mut self, format: Format, text: &str, name: &str) -> Result<Vec<Document>, Error> {
        let documents = match format {
            Format::Conll => conll::parse(text),
            Format::Conllu => conllu::parse(text),
            Format::E2e(field) => e2e::parse(text, field),
        };
        documents
            .and_then(|documents| self.register(documents, name))
            .map_err(|fault| fault.in_file(name))
    }

    fn register(&mut self, located: Vec<Located>, name: &str) -> Result<Vec<Document>, Fault> {
        if located.is_empty() {
            return Err(Cause::NoDocuments.into());
        }
        let only_one = located.len() == 1;
        let mut documents = Vec::with_capacity(located.len());
        for Located { line, mut document } in located {
            if document.id.is_empty() {
                document.id = id_from_file(name, (!only_one).then_some(documents.len()));
            }
            if let Some(first) = self
                .places
                .insert(document.id.clone(), format!("{name}:{line}"))
            {
                let id = document.id;
                return Err(Cause::DuplicateId { id, first }.at(line));
            }
            documents.push(document);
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

/// The value of a column, unless it is a placeholder.
fn known(value: &str) -> Option<String> {
    (!matches!(value, "" | "-" | "_")).then(|| value.to_owned())
}
