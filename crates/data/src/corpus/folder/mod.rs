//! A corpus whose splits show in the names of its folders or files, as in OntoNotes.

mod candidate;

use std::collections::HashSet;
use std::path::Path;

use self::candidate::{Candidate, candidates, holds_documents};
use super::Split;
use super::credit::Origin;
use super::split_files::{Purpose, SplitFiles, count};
use crate::error::ContentError;
use crate::{Cause, Error, LayoutCause};

/// Release 12 of OntoNotes has the shared task's test set in this folder, and a superset in `test`.
const SHARED_TASKS_TEST: &str = "conll-2012-test";

pub(super) fn split_files(root: &Path, purpose: Purpose) -> Result<SplitFiles, Error> {
    let mut files = candidates(root, holds_documents)?;
    if purpose != Purpose::Evaluation && !is_in_splits(&files) {
        files = candidates(root, |name| {
            holds_documents(name) || name.ends_with(".json")
        })?;
        for file in &mut files {
            file.split = file.certain_split().or(Some(Split::Train));
        }
    }
    if files.is_empty() {
        return Err(Error::layout(root, LayoutCause::EmptyFolder));
    }
    let mut listing = SplitFiles::new(root, Origin::Unknown);
    drop_converted_skeletons(&mut files);
    if files.iter().any(|file| file.is_marked("english")) {
        let is_english = |file: &Candidate| !file.is_marked("chinese") && !file.is_marked("arabic");
        note(
            &mut listing,
            prefer(&mut files, is_english),
            "in other languages than English",
        );
    }
    let unplaced: Vec<_> = files.extract_if(.., |file| file.split.is_none()).collect();
    if files.is_empty() {
        return Err(Error::layout(root, LayoutCause::NoSplits));
    }
    note(&mut listing, unplaced.len(), "outside train, dev and test");

    let has_two_test_sets = files.iter().any(|file| file.is_marked(SHARED_TASKS_TEST));
    let is_release_12 = |file: &Candidate| match file.release() {
        Some(release) => release >= 12,
        None => has_two_test_sets || file.annotation() == Some("gold"),
    };
    let mut superseded = 0;
    for split in Split::ALL {
        let mut chosen: Vec<_> = files
            .extract_if(.., |file| file.split == Some(split))
            .collect();
        superseded += keep_one_edition(&mut chosen);
        if let Some(skeleton) = chosen.iter().find(|file| file.converted_path().is_some()) {
            return Err(ContentError::from(Cause::Skeleton).in_file(skeleton.path.display()));
        }
        listing.is_release_12 |= split != Split::Test && chosen.iter().any(is_release_12);
        listing.files[split] = chosen.into_iter().map(|file| file.path).collect();
    }
    note(
        &mut listing,
        superseded,
        "that repeat or extend a preferred edition",
    );
    Ok(listing)
}

/// Whether words such as "train" in the files' names are there by design.
fn is_in_splits(files: &[Candidate]) -> bool {
    let count = |split| files.iter().filter(|file| file.split == split).count();
    let [train, dev, test] = Split::ALL.map(|split| count(Some(split)));
    files
        .iter()
        .any(|file| file.certain_split() == Some(Split::Train))
        || train > 0 && dev + test > 0 && train + dev + test > count(None)
}

/// The shared task's script leaves each skeleton beside the file that it makes from it.
fn drop_converted_skeletons(files: &mut Vec<Candidate>) {
    let paths: HashSet<_> = files.iter().map(Candidate::plain_path).collect();
    files.retain(|file| {
        !file
            .converted_path()
            .is_some_and(|path| paths.contains(&path))
    });
}

/// OntoNotes has the same documents several times over. Keeps the edition that published results
/// use, and returns how many files that leaves out.
fn keep_one_edition(files: &mut Vec<Candidate>) -> usize {
    let mut dropped = prefer(files, |file| file.annotation() == Some("gold"));
    dropped += prefer(files, |file| file.annotation() == Some("auto"));
    // The test key is v4, and v9 is the blind test input.
    let earliest = files.iter().filter_map(Candidate::release).min();
    dropped += prefer(files, |file| file.release() == earliest);
    dropped + prefer(files, |file| file.is_marked(SHARED_TASKS_TEST))
}

/// Keeps only the preferred files, if there are any, and returns how many others there were.
fn prefer(files: &mut Vec<Candidate>, is_preferred: impl Fn(&Candidate) -> bool) -> usize {
    let before = files.len();
    if files.iter().any(&is_preferred) {
        files.retain(is_preferred);
    }
    before - files.len()
}

fn note(listing: &mut SplitFiles, files: usize, reason: &str) {
    if files > 0 {
        listing
            .notes
            .push(format!("Left out {} {reason}", count(files, "file")));
    }
}
