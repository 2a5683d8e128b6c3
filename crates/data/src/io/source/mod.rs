//! Files together with their lines, for scoring and converting them.

mod align;
mod document;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

pub use align::{Aligned, Disagreement};
pub use document::SourceDocument;

use crate::error::excerpt;
use crate::formats::annotated::records::all_fields;
use crate::formats::annotated::{ClusterChoice, DocumentParser, lists};
use crate::io::text;
use crate::limits::FILE_BYTES;
use crate::{ClusterField, Encoding, Error, Format};

/// Reads a file in any format, telling which it is from its content.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reader {
    preferred: Option<ClusterField>,
    encoding: Option<Encoding>,
}

impl Reader {
    /// Reads this field of e2e-coref lines, unless the file has only the other one. A line may then
    /// lack its words. Without a preference, a file with `predicted_clusters` is refused.
    pub fn preferring(self, field: ClusterField) -> Self {
        let preferred = Some(field);
        Self { preferred, ..self }
    }

    /// Reads a file without a byte order mark in this encoding, instead of guessing one.
    pub fn with_encoding(self, encoding: Encoding) -> Self {
        let encoding = Some(encoding);
        Self { encoding, ..self }
    }

    /// Reads the file at `path`.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<SourceFile, Error> {
        let path = path.as_ref();
        let decoded = text::open(path, FILE_BYTES.max, self.encoding)?;
        self.parse(decoded, &path.display().to_string())
    }

    /// Reads all of `reader`. `name` stands for the file in errors.
    pub fn read(&self, reader: impl Read, name: &str) -> Result<SourceFile, Error> {
        self.parse(
            text::read_in(reader, name, FILE_BYTES, self.encoding)?,
            name,
        )
    }

    fn parse(&self, (text, encoding): (String, Encoding), name: &str) -> Result<SourceFile, Error> {
        let objects = lists::flattened(&text).map_err(|error| error.in_file(name))?;
        let text = objects.unwrap_or(text);
        let format = Format::recognise(&text).map_err(|error| error.in_file(name))?;
        let fields = match format {
            Format::E2e | Format::Json => all_fields(&text),
            _ => BTreeSet::new(),
        };
        let chosen = self.preferred.map(|field| field.or_other(&fields));
        let choice = chosen.map_or(ClusterChoice::Unambiguous, ClusterChoice::WordsOptional);
        let parsed = DocumentParser::default().parse_as(format, choice, &text, name)?;
        let documents = parsed
            .into_iter()
            .map(|parsed| SourceDocument::new(name, parsed));
        Ok(SourceFile {
            documents: documents.collect::<Result<_, _>>()?,
            cluster_field: (format == Format::E2e).then(|| chosen.unwrap_or(ClusterField::Gold)),
            format,
            text,
            fields,
            guessed: Some(encoding).filter(|it| self.encoding.is_none() && !it.is_unicode()),
        })
    }
}

/// A file's documents, and the lines that they came from.
#[derive(Clone, Debug)]
pub struct SourceFile {
    format: Format,
    pub(crate) text: String,
    documents: Vec<SourceDocument>,
    /// The field names of all its JSON objects.
    pub(crate) fields: BTreeSet<String>,
    cluster_field: Option<ClusterField>,
    /// Its encoding, if that is only a guess.
    guessed: Option<Encoding>,
}

impl SourceFile {
    /// The format that it is in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its documents, of which there is at least one.
    pub fn documents(&self) -> &[SourceDocument] {
        &self.documents
    }

    /// Its documents, without the rest of the file.
    pub fn into_documents(self) -> Vec<SourceDocument> {
        self.documents
    }

    /// For e2e-coref lines, the field that the entities came from.
    pub fn cluster_field(&self) -> Option<ClusterField> {
        self.cluster_field
    }

    /// Whether any of its JSON objects has this field.
    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains(name)
    }

    /// Warnings that the file may mean something other than what was read, each with its location.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let read = match self.cluster_field {
            Some(field) => field.name(),
            None if self.has_field("entities") => "entities",
            None => "clusters",
        };
        let is_known = move |field: &str| {
            let is_other_side =
                self.format == Format::E2e && matches!(field, "clusters" | "predicted_clusters");
            is_other_side || field == read || field == "clusters_strings"
        };
        let fields = self
            .fields
            .iter()
            .filter(move |field| field.contains("cluster") && !is_known(field));
        let fields = fields.map(move |field| {
            let (file, field) = (self.documents[0].file(), excerpt(field));
            format!("{file}: the entities are read from `{read}`, and `{field}` is ignored")
        });
        let guess = self.guessed.map(|encoding| {
            let file = self.documents[0].file();
            format!("{file}: it is not UTF-8, and is read as {encoding}")
        });
        (guess.into_iter().chain(fields)).chain(self.documents.iter().filter_map(|source| {
            let warning = source.parsed.warning.as_ref()?;
            Some(format!("{}:{}: {warning}", source.file(), source.line()))
        }))
    }
}
