//! The documents of a split that are no use, and what to say about them.

use super::Split;
use super::split_files::count;
use crate::Document;
use crate::formats::ontonotes;

/// Decides which documents of one split to keep.
pub(super) struct Filter {
    split: Split,
    drops_unannotated: bool,
}

impl Filter {
    /// Most of OntoNotes was never annotated for coreference. The shared task left that part out,
    /// but release 12 has it, and a model would learn that those texts have no mentions. Its files
    /// are known by their names, and copies in another layout by their share of such documents.
    pub fn new<'a>(
        split: Split,
        is_release_12: bool,
        documents: impl Iterator<Item = &'a Document>,
    ) -> Self {
        let (mut all, mut unannotated) = (0, 0);
        for document in documents {
            all += 1;
            unannotated += usize::from(is_unannotated(document) && ontonotes::is_id(document.id()));
        }
        Self {
            split,
            // A test set stays whole, so that scores compare with published ones.
            drops_unannotated: split != Split::Test && (is_release_12 || 2 * unannotated > all),
        }
    }

    pub fn keeps(&self, document: &Document) -> bool {
        !(is_masked(document) || self.drops_unannotated && is_unannotated(document))
    }

    /// A blind test set would otherwise go unnoticed too.
    pub fn unannotated_note<'a>(
        &self,
        documents: impl Iterator<Item = &'a Document>,
    ) -> Option<String> {
        let documents = Vec::from_iter(documents.filter(|document| !is_masked(document)));
        let without = documents.iter().filter(|it| is_unannotated(it)).count();
        let all = count(documents.len(), &format!("{} document", self.split));
        (without > 0).then(|| match self.drops_unannotated {
            true => format!(
                "Left out {without} of {all}, for which OntoNotes has no coreference annotation"
            ),
            false => format!("No mentions are annotated in {without} of {all}"),
        })
    }
}

fn is_unannotated(document: &Document) -> bool {
    document.entities().is_empty()
}

/// GUM may not publish Reddit's text, and writes an underscore for each character.
fn is_masked(document: &Document) -> bool {
    let is_blank = |word: &String| word.bytes().all(|byte| byte == b'_');
    !document.words().is_empty() && document.words().iter().all(is_blank)
}

pub(super) fn masked_note<'a>(documents: impl Iterator<Item = &'a Document>) -> Option<String> {
    let masked = Vec::from_iter(documents.filter(|document| is_masked(document)));
    let noun = match masked.iter().all(|it| it.genre() == Some("reddit")) {
        true => "Reddit document",
        false => "document",
    };
    let documents = count(masked.len(), noun);
    (!masked.is_empty()).then(|| format!("Left out {documents}, whose words are masked"))
}
