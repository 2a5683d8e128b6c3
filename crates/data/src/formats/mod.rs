//! The file formats, and telling them apart by content.

mod annotate;
mod brackets;
mod cells;
mod conll;
mod conllu;
mod e2e;
mod format;
mod html;
mod json;
mod line;
mod losses;
mod members;
mod ontonotes;
mod records;
mod writer;

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

pub(crate) use e2e::ClusterChoice;
pub use e2e::ClusterField;
pub use format::Format;
pub use html::{Report, ReportSide};
pub use json::{CodePoint, Offsets};
pub(crate) use line::parse_line;
pub use losses::Losses;
pub(crate) use ontonotes::unescaped;
pub(crate) use records::all_fields;
pub use writer::Writer;

use crate::error::Fault;
use crate::{Cause, Document, Entity, Error, text};

/// Reads a CoNLL-2012, CoNLL-U or JSON lines file, telling which it is from its content.
///
/// JSON lines that have `predicted_clusters` are refused, because taking their `clusters` for the
/// prediction would score 100. Choose between the two with [`read_e2e`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<Document>, Error> {
    let path = path.as_ref();
    let text = text::read_text(path)?;
    DocumentIds::default().parse(&text, &path.display().to_string())
}

/// Reads CoNLL-2012 or one of its dialects. `name` stands for the file in errors.
///
/// Brackets are paired as the reference scorer pairs them.
pub fn read_conll(reader: impl Read, name: &str) -> Result<Vec<Document>, Error> {
    read_as(Format::Conll, ClusterChoice::default(), reader, name)
}

/// Reads CoNLL-U with CorefUD entities. `name` stands for the file in errors.
pub fn read_conllu(reader: impl Read, name: &str) -> Result<Vec<Document>, Error> {
    read_as(Format::Conllu, ClusterChoice::default(), reader, name)
}

/// Reads e2e-coref JSON lines, with entities from `field`. `name` stands for the file in errors.
///
/// Word pieces with a `subtoken_map` are joined into words.
pub fn read_e2e(
    reader: impl Read,
    name: &str,
    field: ClusterField,
) -> Result<Vec<Document>, Error> {
    read_as(Format::E2e, ClusterChoice::Only(field), reader, name)
}

fn read_as(
    format: Format,
    choice: ClusterChoice,
    reader: impl Read,
    name: &str,
) -> Result<Vec<Document>, Error> {
    let text = text::read(reader, name)?;
    DocumentIds::default()
        .locate(format, choice, &text, name)
        .map(documents)
}

fn documents(located: Vec<Located>) -> Vec<Document> {
    located.into_iter().map(|at| at.document).collect()
}

/// A document and what its file says around it.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub line: usize,
    pub document: Document,
    pub is_named: bool,
    pub is_split_here: bool,
    pub header: Option<String>,
    /// Empty if the document is one line. It may end with the line that closes the document.
    pub word_lines: Vec<usize>,
    pub comment_lines: Vec<usize>,
    /// The entities of a prediction that has no words for them to lie in.
    pub wordless: Option<Vec<Entity>>,
    pub doubt: Option<String>,
}

impl Located {
    fn new(line: usize, document: Document) -> Self {
        Self {
            line,
            document,
            is_named: true,
            is_split_here: false,
            header: None,
            word_lines: Vec::new(),
            comment_lines: Vec::new(),
            wordless: None,
            doubt: None,
        }
    }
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
        self.locate(format, ClusterChoice::default(), text, name)
            .map(documents)
    }

    pub fn locate(
        &mut self,
        format: Format,
        choice: ClusterChoice,
        text: &str,
        name: &str,
    ) -> Result<Vec<Located>, Error> {
        let documents = match format {
            Format::Conll => conll::parse(text),
            Format::Conllu => conllu::parse(text),
            Format::E2e => e2e::parse(text, choice),
            Format::Json => json::parse(text),
            Format::Text | Format::Html => Err(Cause::UnknownFormat.into()),
        };
        documents
            .and_then(|documents| self.register(documents, name))
            .map_err(|fault| fault.in_file(name))
    }

    fn register(&mut self, mut located: Vec<Located>, name: &str) -> Result<Vec<Located>, Fault> {
        if located.is_empty() {
            return Err(Cause::NoDocuments.into());
        }
        let only_one = located.len() == 1;
        for (index, at) in located.iter_mut().enumerate() {
            let (id, line) = (&mut at.document.id, at.line);
            if id.is_empty() {
                at.is_named = false;
                *id = id_from_file(name, (!only_one).then_some(index));
            }
            if let Some(first) = self.places.insert(id.clone(), format!("{name}:{line}")) {
                let id = id.clone();
                return Err(Cause::DuplicateId { id, first }.at(line));
            }
        }
        Ok(located)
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
pub(crate) fn known(value: &str) -> Option<String> {
    (!matches!(value, "" | "-" | "_")).then(|| value.to_owned())
}
