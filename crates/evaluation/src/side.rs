//! Reading a key and its responses.

use std::collections::HashMap;
use std::path::Path;
use std::thread;

use triad_data::{
    ClusterField, CorpusSplit, Format, InputFile, Locations, Reader, SourceDocument, SourceFile,
};

use crate::{Diagnostics, Error, Level, place};

/// The documents of a key or a response.
#[derive(Debug)]
pub struct Side {
    /// The path that it was read from, or a corpus and its split.
    pub name: String,
    /// In the order of its files.
    pub documents: Vec<SourceDocument>,
    pub(crate) is_conllu: bool,
    /// What was left out, such as the files of its folder that hold no documents.
    notes: Vec<String>,
    warnings: Vec<String>,
    errors: Vec<String>,
}

impl Side {
    /// Reads the key and each response, in parallel. Each is a file, a folder, or `-` for standard
    /// input. Any broken file means no score.
    pub fn read_all(
        key: &Path,
        responses: &[&Path],
        diagnostics: &mut Diagnostics,
    ) -> Result<(Self, Vec<Self>), Error> {
        Self::read_with(
            || Self::read(key, ClusterField::Gold),
            responses,
            diagnostics,
        )
    }

    /// As [`read_all`](Self::read_all), with a split of a corpus as the key.
    pub fn read_with_corpus(
        key: &CorpusSplit,
        locations: &Locations,
        responses: &[&Path],
        diagnostics: &mut Diagnostics,
    ) -> Result<(Self, Vec<Self>), Error> {
        let read_key = || {
            let field = ClusterField::Gold;
            let (files, notes) = key.read(locations, Reader::default().preferring(field))?;
            let files = files.into_iter().map(Ok);
            Ok(Self {
                notes,
                ..Self::of_files(key.to_string(), files, field)
            })
        };
        Self::read_with(read_key, responses, diagnostics)
    }

    fn read_with(
        read_key: impl FnOnce() -> Result<Self, Error>,
        responses: &[&Path],
        diagnostics: &mut Diagnostics,
    ) -> Result<(Self, Vec<Self>), Error> {
        let (key, responses) = thread::scope(|scope| {
            let start = |&path| scope.spawn(move || Self::read(path, ClusterField::Predicted));
            let readers: Vec<_> = responses.iter().map(start).collect();
            let key = read_key();
            let results = readers
                .into_iter()
                .map(|reader| reader.join().expect("readers do not panic"));
            (key, results.collect::<Result<Vec<_>, _>>())
        });
        let (key, responses) = (key?, responses?);
        let sides = || std::iter::once(&key).chain(&responses);
        diagnostics.add(Level::Note, sides().flat_map(|side| side.notes.clone()));
        diagnostics.add(
            Level::Warning,
            sides().flat_map(|side| side.warnings.clone()),
        );
        diagnostics.add(Level::Error, sides().flat_map(|side| side.errors.clone()));
        if sides().any(|side| !side.errors.is_empty()) {
            return Err(Error::Faults);
        }
        if let Some(side) = sides().find(|side| side.documents.is_empty()) {
            return Err(Error::NoDocuments(side.name.clone()));
        }
        Ok((key, responses))
    }

    fn read(path: &Path, field: ClusterField) -> Result<Self, Error> {
        let mut notes = Vec::new();
        let files = InputFile::list(path)?.into_iter().filter_map(|file| {
            let source = file.read(Reader::default().preferring(field)).transpose();
            notes.extend(source.is_none().then(|| file.skipped()));
            source
        });
        let side = Self::of_files(path.display().to_string(), files, field);
        Ok(Self { notes, ..side })
    }

    fn of_files(
        name: String,
        files: impl Iterator<Item = Result<SourceFile, triad_data::Error>>,
        field: ClusterField,
    ) -> Self {
        let mut side = Self {
            name,
            documents: Vec::new(),
            is_conllu: true,
            notes: Vec::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
        };
        let (mut has_preferred, mut lacking) = (false, Vec::new());
        for file in files {
            match file {
                Ok(source) => {
                    side.is_conllu &= source.format() == Format::Conllu;
                    side.warnings.extend(source.doubts());
                    match source.cluster_field() {
                        Some(read) if read != field => lacking.push(place(&source.documents()[0])),
                        read => has_preferred |= read.is_some(),
                    }
                    side.documents.extend(source.into_documents());
                }
                Err(error) => side.errors.push(error.to_string()),
            }
        }
        // A file without its prediction would be scored by its copy of the key.
        let lacks = |place| {
            format!(
                "{place}: there is no `{}`, though other files have it",
                field.name()
            )
        };
        side.errors
            .extend(lacking.iter().filter(|_| has_preferred).map(lacks));
        let mut firsts = HashMap::new();
        for source in &side.documents {
            let id = source.document().id();
            side.errors.extend(firsts.insert(id, source).map(|first| {
                format!(
                    "{}: duplicate document id `{id}`, first used at {}",
                    place(source),
                    place(first)
                )
            }));
        }
        side
    }
}
