//! Opens a file of vectors, plain, gzipped or zipped.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::lines::peek;
use super::{Error, Problem, WordVectors, text};
use crate::io::text::GZIP_MAGIC;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// Streams a GloVe, word2vec or fastText text file and keeps the vectors of the `wanted` words.
///
/// A word that the file lacks takes the vector of its lower-cased form, or is left out. Values are
/// kept as written. Every row is checked, wanted or not. The file may be gzipped or, with the
/// feature `fetch`, alone in a zip archive. A line may have 1 MiB, and a vector 16,384 numbers.
pub fn read_file(path: impl AsRef<Path>, wanted: &BTreeSet<String>) -> Result<WordVectors, Error> {
    let path = path.as_ref();
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Problem::NotFound.in_file(path),
        _ => Problem::Io(error).in_file(path),
    };
    let file = File::open(path).map_err(unreadable)?;
    // Without seeking, so that a pipe works too.
    let (magic, content) = peek(&file, ZIP_MAGIC.len()).map_err(unreadable)?;
    if magic == ZIP_MAGIC {
        return read_zip(&file, path, wanted);
    }
    let content: Box<dyn Read> = if magic.starts_with(&GZIP_MAGIC) {
        Box::new(MultiGzDecoder::new(content))
    } else {
        Box::new(content)
    };
    text::read(content, path, wanted)
}

#[cfg(feature = "fetch")]
fn read_zip(file: &File, path: &Path, wanted: &BTreeSet<String>) -> Result<WordVectors, Error> {
    let unusable =
        |error| Problem::Container(format!("unreadable zip archive: {error}")).in_file(path);
    let mut archive = zip::ZipArchive::new(file).map_err(unusable)?;
    let mut members = Vec::new();
    for (index, name) in archive.file_names().enumerate() {
        let name = name.map_err(unusable)?;
        if may_hold_vectors(&name) {
            members.push((index, name.into_owned()));
        }
    }
    let [(index, name)] = members.as_slice() else {
        let names: Vec<&str> = members
            .iter()
            .take(8)
            .map(|(_, name)| name.as_str())
            .collect();
        let cause = match members.len() {
            0 => "the zip archive holds no file of vectors".to_owned(),
            count => format!(
                "the zip archive holds {count} files ({}); unpack the one to use",
                names.join(", ")
            ),
        };
        return Err(Problem::Container(cause).in_file(path));
    };
    let member = archive.by_index(*index).map_err(unusable)?;
    text::read(member, &path.join(name.trim_start_matches('/')), wanted)
}

/// Rules out folders, hidden files, what macOS adds to an archive, and accompanying notes.
#[cfg(feature = "fetch")]
fn may_hold_vectors(member: &str) -> bool {
    let name = member.rsplit('/').next().unwrap_or(member).to_lowercase();
    !name.is_empty()
        && ![".", "readme", "license", "licence"]
            .iter()
            .any(|start| name.starts_with(start))
}

#[cfg(not(feature = "fetch"))]
fn read_zip(_: &File, path: &Path, _: &BTreeSet<String>) -> Result<WordVectors, Error> {
    let cause = "this build lacks the feature `fetch` and cannot read zip archives; unpack it";
    Err(Problem::Container(cause.to_owned()).in_file(path))
}
