//! Who says each word, which decides whose "my" it is.

use triad_data::Document;
use triad_data::speakers::{quoted_words, speakers_by_layout};

pub(super) struct Voices<'a> {
    given: Option<&'a [Option<String>]>,
    /// The turns of a pasted chat or thread.
    by_layout: Option<Vec<usize>>,
    /// The first word of the quotation that each word lies in.
    quotations: Vec<Option<usize>>,
}

impl<'a> Voices<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let follow = |start: &mut Option<usize>, (at, is_quoted): (usize, bool)| {
            *start = is_quoted.then(|| start.unwrap_or(at));
            Some(*start)
        };
        let quoted = quoted_words(document).into_iter().enumerate();
        Self {
            given: document.speakers(),
            by_layout: speakers_by_layout(document),
            quotations: quoted.scan(None, follow).collect(),
        }
    }

    pub(super) fn is_quoted(&self, at: usize) -> bool {
        self.quotations[at].is_some()
    }

    /// Whether two words are known to come from one mouth.
    pub(super) fn are_same(&self, one: usize, other: usize) -> bool {
        self.quotations[one] == self.quotations[other]
            && self.given.is_none_or(|names| names[one] == names[other])
            && (self.by_layout.as_ref()).is_none_or(|turns| turns[one] == turns[other])
    }
}
