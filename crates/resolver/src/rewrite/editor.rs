//! Turning changes of the prose into edits of the source.

use std::collections::HashSet;
use std::ops::Range;

use triad_data::Offsets;

use super::rewriter::{Change, Rewriter};
use super::words::Words;
use super::{Edit, RewriteOptions, code};
use crate::Entity;

pub(crate) struct Editor<'a> {
    pub(super) rewriter: Rewriter<'a>,
    pub offsets: Offsets<'a>,
    /// Where an edit may start, if that is not everywhere.
    prose_starts: Option<HashSet<usize>>,
}

impl<'a> Editor<'a> {
    pub fn new(words: &'a Words<'a>, entities: &'a [Entity], options: &RewriteOptions) -> Self {
        let text = words.layout.text();
        Self {
            rewriter: Rewriter::new(words, entities, options),
            offsets: Offsets::new(text),
            prose_starts: code::prose_starts(words.document, text),
        }
    }

    /// `None` if it would change code or markup.
    pub(super) fn edit(&self, change: Change) -> Option<Edit> {
        let layout = self.rewriter.words.layout;
        let (bytes, replacement) = layout.edit(change.words, &change.prose)?;
        let is_prose = (self.prose_starts.as_ref()).is_none_or(|all| all.contains(&bytes.start));
        let [start, end] = self.offsets.code_points(&bytes);
        is_prose.then(|| Edit {
            start,
            end,
            text: layout.text()[bytes.clone()].to_owned(),
            replacement,
            score: change.score,
            entity: change.entity.id,
            source: change.source.map(|mention| mention.start..mention.end),
            bytes,
        })
    }
}

/// Some bytes of `old`, with the edits that lie in them.
pub(crate) fn edited(old: &str, bytes: Range<usize>, edits: &[Edit]) -> String {
    let (mut text, mut done) = (String::new(), bytes.start);
    for edit in edits {
        text.extend([&old[done..edit.bytes.start], &edit.replacement]);
        done = edit.bytes.end;
    }
    text + &old[done..bytes.end]
}
