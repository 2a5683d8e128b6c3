//! Files together with their lines, for scoring and converting them.

mod align;
mod document;
mod mention_ids;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::Read;
use std::path::Path;

pub use align::{Aligned, Disagreement};
pub use document::SourceDocument;

use crate::error::excerpt;
use crate::formats::annotated::records::all_fields;
use crate::formats::annotated::{ClusterChoice, DocumentParser, ParsedDocument, prepared};
use crate::io::text;
use crate::limits::FILE_BYTES;
use crate::{ClusterField, Document, Encoding, Error, Format};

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
        let (format, text) = prepared(text.into()).map_err(|error| error.in_file(name))?;
        let fields = match format {
            Format::E2e | Format::Json => all_fields(&text),
            _ => BTreeSet::new(),
        };
        let chosen = self.preferred.map(|field| field.or_other(&fields));
        let choice = chosen.map_or(ClusterChoice::Unambiguous, ClusterChoice::WordsOptional);
        let mut parser = DocumentParser::allowing_repeated_ids();
        let mut parsed = parser.parse_as(format, choice, &text, name)?;
        number_repeated_ids(&mut parsed);
        let documents = parsed
            .into_iter()
            .map(|parsed| SourceDocument::new(name, parsed));
        Ok(SourceFile {
            documents: documents.collect::<Result<_, _>>()?,
            cluster_field: (format == Format::E2e).then(|| chosen.unwrap_or(ClusterField::Gold)),
            format,
            text: text.into_owned(),
            is_whole: true,
            fields,
            guessed: Some(encoding).filter(|it| self.encoding.is_none() && !it.is_unicode()),
        })
    }
}

/// Files that were joined may use an id again. The second document with the id `a` becomes `a.2`.
fn number_repeated_ids(documents: &mut [ParsedDocument]) {
    let mut taken = HashSet::<String>::from_iter(documents.iter().map(|it| it.document.id.clone()));
    let mut uses = HashMap::new();
    for parsed in documents {
        let id = &mut parsed.document.id;
        let number = uses.entry(id.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{id}.{number}")) {
                *number += 1;
            }
            let numbered = format!("{id}.{number}");
            parsed.repeated_id = Some(std::mem::replace(id, numbered));
        }
    }
}

/// A file's documents, and the lines that they came from.
#[derive(Clone, Debug)]
pub struct SourceFile {
    format: Format,
    pub(crate) text: String,
    documents: Vec<SourceDocument>,
    /// Whether `documents` are all those in `text`.
    pub(crate) is_whole: bool,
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

    /// The file with only some of its documents, or `None` if that leaves none.
    pub(crate) fn filtered(mut self, is_kept: impl Fn(&Document) -> bool) -> Option<Self> {
        let all = self.documents.len();
        self.documents.retain(|source| is_kept(source.document()));
        self.is_whole &= self.documents.len() == all;
        (!self.documents.is_empty()).then_some(self)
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
            // These repeat `clusters`, as text in fastcoref and as heads in wl-coref.
            let is_repeat = field == "clusters_strings"
                || field == "word_clusters" && self.has_field("clusters");
            is_other_side || field == read || is_repeat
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
        (guess.into_iter().chain(fields))
            .chain(self.documents.iter().flat_map(SourceDocument::doubts))
    }
}
