//! From the files of each split, however they were found, to a checked corpus.

use std::path::{Path, PathBuf};

use super::credit::Origin;
use super::left_out::{Filter, masked_note};
use super::{Corpus, Split};
use crate::formats::annotated::DocumentParser;
use crate::io::text;
use crate::split::BySplit;
use crate::{Document, Error, LayoutCause};

/// Where a corpus has no dev split, one training document in this many is held out as one.
const HELD_OUT: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Needs all three splits.
    Evaluation,
    /// Needs only documents to train on.
    Training,
    /// Needs only documents to train on, and holds none out as a dev split.
    TrainingWithoutDev,
}

/// The files of each split, before they are read.
pub(super) struct SplitFiles {
    pub root: PathBuf,
    origin: Origin,
    pub files: BySplit<Vec<PathBuf>>,
    pub notes: Vec<String>,
    /// Whether the files are named as in release 12 of OntoNotes.
    pub is_release_12: bool,
}

impl SplitFiles {
    pub fn new(root: &Path, origin: Origin) -> Self {
        Self {
            root: root.to_owned(),
            origin,
            files: BySplit::default(),
            notes: Vec::new(),
            is_release_12: false,
        }
    }

    pub fn of_file(path: &Path) -> Self {
        let mut listing = Self::new(path, Origin::Unknown);
        listing.files[Split::Train].push(path.to_owned());
        listing
    }

    /// Adds a file that `list` names, and which therefore has to exist.
    pub fn add_listed(&mut self, split: Split, file: PathBuf, list: &Path) -> Result<(), Error> {
        if !file.is_file() {
            return Err(Error::layout(
                &file,
                LayoutCause::MissingDocument(list.to_owned()),
            ));
        }
        self.files[split].push(file);
        Ok(())
    }

    pub fn read(self, name: String, purpose: Purpose) -> Result<Corpus, Error> {
        let Self {
            root,
            origin,
            mut files,
            mut notes,
            is_release_12,
        } = self;
        let empty = |split| Error::layout(&root, LayoutCause::EmptySplit(split));
        let is_needed = |split| split == Split::Train || purpose == Purpose::Evaluation;
        // Before any reading, which takes a while for a large corpus.
        if let Some(split) = Split::ALL
            .into_iter()
            .find(|&split| files[split].is_empty() && is_needed(split))
        {
            return Err(empty(split));
        }
        let mut documents = BySplit::<Vec<Document>>::default();
        let mut parser = DocumentParser::default();
        let mut left_out = Vec::new();
        for split in Split::ALL {
            files[split].sort();
            for file in &files[split] {
                documents[split]
                    .extend(parser.parse(&text::read_text(file)?, &file.display().to_string())?);
            }
            let filter = Filter::new(split, is_release_12, documents[split].iter());
            notes.extend(filter.unannotated_note(documents[split].iter()));
            left_out.extend(documents[split].extract_if(.., |document| !filter.keeps(document)));
            if documents[split].is_empty() && is_needed(split) {
                return Err(empty(split));
            }
        }
        notes.extend(masked_note(left_out.iter()));
        if documents[Split::Dev].is_empty() && purpose != Purpose::TrainingWithoutDev {
            let too_few = || Error::layout(&root, LayoutCause::OneDocument);
            documents[Split::Dev] = hold_out(&mut documents[Split::Train]).ok_or_else(too_few)?;
            let held = count(documents[Split::Dev].len(), "training document");
            notes.push(format!("Held out {held}, as there is no dev split"));
        }
        Ok(Corpus {
            name,
            documents,
            notes,
            origin,
        })
    }
}

/// Counts from the last document, so that any two give a split.
fn hold_out(train: &mut Vec<Document>) -> Option<Vec<Document>> {
    let mut is_held = (0..train.len()).rev().map(|after| after % HELD_OUT == 0);
    let held = train
        .extract_if(.., |_| is_held.next() == Some(true))
        .collect();
    (!train.is_empty()).then_some(held)
}

/// "1 file" or "2 files".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
