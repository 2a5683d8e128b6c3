//! Finding and reading the files that an argument stands for.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Cause, Error, LayoutCause, Reader, SourceFile, list_files};

/// A file that a user named, or one in a folder that they named.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputFile {
    /// `-` is standard input.
    pub path: PathBuf,
    /// Its path below the folder that was named, or else its own name, in either case without
    /// `.gz`.
    pub relative: PathBuf,
    /// It lies in a folder, and its extension is not one of an annotated format.
    pub is_doubtful: bool,
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

impl InputFile {
    /// The files that a path stands for. A folder without any is an error.
    pub fn list(path: &Path) -> Result<Vec<Self>, Error> {
        if is_standard_input(path) || !path.is_dir() {
            let name = path.file_name().filter(|_| !is_standard_input(path));
            return Ok(vec![Self {
                path: path.to_owned(),
                relative: without_gz(name.unwrap_or("stdin".as_ref()).as_ref()),
                is_doubtful: false,
            }]);
        }
        let files = list_files(path)?;
        if files.is_empty() {
            let (path, cause) = (path.to_owned(), LayoutCause::NoFiles);
            return Err(Error::Layout { path, cause });
        }
        let file = |file: PathBuf| Self {
            relative: without_gz(file.strip_prefix(path).unwrap_or(&file)),
            is_doubtful: !has_annotated_extension(&file),
            path: file,
        };
        Ok(files.into_iter().map(file).collect())
    }

    /// `None` for a file in a folder that holds something else, such as a README.
    pub fn read(&self, reader: Reader) -> Result<Option<SourceFile>, Error> {
        let file = match is_standard_input(&self.path) {
            true => reader.read(io::stdin().lock(), "stdin"),
            false => reader.open(&self.path),
        };
        let holds_something_else = |error: &Error| match error {
            // An error with a line number is in a text file, and one in a `.gz` file is damage.
            Error::Content {
                cause: Cause::Encoding(_),
                line,
                ..
            } => line.is_none() && without_gz(&self.path) == self.path,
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

    /// What to tell the user if [`read`](Self::read) skips it.
    pub fn skipped(&self) -> String {
        format!(
            "{}: skipped, since it is in none of the formats",
            self.path.display()
        )
    }
}

/// A path without `.gz`, so that its extension is that of its content.
fn without_gz(path: &Path) -> PathBuf {
    match path.extension() {
        Some(last) if last.eq_ignore_ascii_case("gz") => path.with_extension(""),
        _ => path.to_owned(),
    }
}

fn has_annotated_extension(path: &Path) -> bool {
    let path = without_gz(path);
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    ["conll", "json", "skel", "key", "response"]
        .iter()
        .any(|known| extension.contains(known))
}
