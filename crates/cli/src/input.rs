//! Finding and reading the files that an argument stands for.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use triad_data::{Cause, Error, Reader, SourceFile, list_files};

pub(crate) struct InputFile {
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its own name.
    pub relative: PathBuf,
    /// It lies in a folder, and its name does not promise documents.
    pub is_doubtful: bool,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn files(path: &Path) -> Result<Vec<InputFile>> {
    if is_standard_stream(path) || !path.is_dir() {
        let name = path.file_name().filter(|_| !is_standard_stream(path));
        return Ok(vec![InputFile {
            path: path.to_owned(),
            relative: name.unwrap_or("stdin".as_ref()).into(),
            is_doubtful: false,
        }]);
    }
    let files = list_files(path)?;
    ensure!(
        !files.is_empty(),
        "{}: the folder holds no files",
        path.display()
    );
    let file = |file: PathBuf| InputFile {
        relative: file.strip_prefix(path).unwrap_or(&file).to_owned(),
        is_doubtful: !promises_documents(&file),
        path: file,
    };
    Ok(files.into_iter().map(file).collect())
}

impl InputFile {
    /// `None` for a file in a folder that holds something else, such as a README.
    pub fn read(&self, reader: Reader) -> Result<Option<SourceFile>, Error> {
        let file = match is_standard_stream(&self.path) {
            true => reader.read(io::stdin().lock(), "stdin"),
            false => reader.open(&self.path),
        };
        let holds_something_else = |error: &Error| match error {
            // A fault with a line is in text, and a packed file is damaged.
            Error::Content {
                cause: Cause::Encoding(_),
                line,
                ..
            } => line.is_none() && unpacked(&self.path) == self.path,
            Error::Content { cause, .. } => {
                matches!(cause, Cause::UnknownFormat | Cause::NoDocuments)
            }
            _ => false,
        };
        match file {
            Err(error) if self.is_doubtful && holds_something_else(&error) => Ok(None),
            file => file.map(Some),
        }
    }

    pub fn skipped(&self) -> String {
        format!(
            "{}: skipped, since it is in none of the formats",
            self.path.display()
        )
    }
}

/// A path without `.gz`, so that its extension is that of its content.
pub(crate) fn unpacked(path: &Path) -> PathBuf {
    match path.extension() {
        Some(last) if last.eq_ignore_ascii_case("gz") => path.with_extension(""),
        _ => path.to_owned(),
    }
}

fn promises_documents(path: &Path) -> bool {
    let path = unpacked(path);
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    ["conll", "json", "skel", "key", "response"]
        .iter()
        .any(|mark| extension.contains(mark))
}
