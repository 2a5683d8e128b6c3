//! Short ways to write fixtures and expectations.

use std::fmt::Debug;
use std::fs;

use tempfile::TempDir;
use triad_data::{Cause, ClusterField, Document, Entity, Error, Reader, SourceFile};

/// A document's clusters, each span as its first and last word.
pub fn ends(document: &Document) -> Vec<Vec<(usize, usize)>> {
    let clusters = document.clusters().into_iter();
    clusters
        .map(|spans| {
            spans
                .iter()
                .map(|span| (span.start(), span.last()))
                .collect()
        })
        .collect()
}

/// The line and cause of an error in a file's content.
#[track_caller]
pub fn content_error<T: Debug>(result: Result<T, Error>) -> (Option<usize>, Cause) {
    match result {
        Err(Error::Content { line, cause, .. }) => (line, cause),
        other => panic!("expected an error in the content, but got {other:?}"),
    }
}

/// Checks the line of an error, and a part of its message.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T, Error>, line: usize, words: &str) {
    let (found, cause) = content_error(result);
    assert_eq!(found, Some(line), "{cause}");
    assert!(cause.to_string().contains(words), "{cause}");
}

/// A temporary folder with these files.
pub fn folder_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub fn source(text: &str) -> Result<SourceFile, Error> {
    let reader = Reader::default().preferring(ClusterField::Predicted);
    reader.read(text.as_bytes(), "file")
}

/// The text of each entity's mentions.
pub fn quoted(document: &Document, entities: &[Entity]) -> Vec<Vec<String>> {
    let quote = |entity: &Entity| {
        entity
            .mentions()
            .iter()
            .map(|mention| document.quote(mention))
            .collect()
    };
    entities.iter().map(quote).collect()
}
