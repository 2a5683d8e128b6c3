//! Reading a whole annotated file into documents, without keeping its lines.

use std::io::Read;
use std::path::Path;

use super::text;
use crate::formats::annotated::{ClusterChoice, DocumentParser, e2e};
use crate::{ClusterField, Document, Error, Format};

/// Reads a CoNLL-2012, CoNLL-U or JSON lines file, telling which it is from its content.
///
/// JSON lines that have `predicted_clusters` are refused, because taking their `clusters` for the
/// prediction would score 100. Choose between the two with [`read_e2e`].
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<Document>, Error> {
    let path = path.as_ref();
    let text = text::read_text(path)?;
    DocumentParser::default().parse(&text, &path.display().to_string())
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
/// Subwords with a `subtoken_map` are joined into words. The lines of wl-coref, PreCo and fastcoref
/// are read too.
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
    let mut text = text::read(reader, name)?;
    if format == Format::E2e {
        let translated = e2e::dialects::translated_file(&text);
        text = (translated.map_err(|error| error.in_file(name))?).unwrap_or(text);
    }
    let parsed = DocumentParser::default().parse_as(format, choice, &text, name)?;
    Ok(parsed.into_iter().map(|parsed| parsed.document).collect())
}
