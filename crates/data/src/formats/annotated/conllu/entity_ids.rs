//! Entity ids that hold for a whole file, as CorefUD and Udapi take them to.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::{comment, is_new_document};
use crate::Document;
use crate::formats::Losses;
use crate::formats::annotated::brackets;
use crate::formats::annotated::raw::place;

/// The ids for the entities of a document that is being written.
pub(super) struct NewIds {
    earlier: usize,
    digest: String,
}

impl NewIds {
    /// Entities are numbered after the `earlier` ones of the output. A digest of the document keeps
    /// them apart from those of other outputs, which may be joined later.
    pub fn new(document: &Document, earlier: usize) -> Self {
        let mut digest = Sha256::new_with_prefix(document.id());
        for word in document.words() {
            digest.update("\n");
            digest.update(word);
        }
        let bytes = digest.finalize();
        let digest = bytes[..5]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Self { earlier, digest }
    }

    pub fn of(&self, entity: usize) -> String {
        format!("e{}.{}", self.earlier + entity + 1, self.digest)
    }
}

/// The ids of the documents that an output has taken over with their own lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct UsedIds {
    ids: HashSet<String>,
    documents: usize,
}

impl UsedIds {
    /// Appends clean CoNLL-U to `out`. A document that repeats an id of an earlier one has a suffix
    /// added to all its ids.
    pub fn append(&mut self, text: &str, out: &mut String, losses: &mut Losses) {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let starts_document = |line| comment(line).is_some_and(|(key, _)| is_new_document(key));
        let mut field = Some(0);
        for document in lines.chunk_by(|_, next| !starts_document(next)) {
            let mut ids = HashSet::new();
            for_each_id(document, &mut field.clone(), |_, id| ids.extend(id));
            self.documents += 1;
            let mut suffix = String::new();
            while (ids.iter()).any(|id| self.ids.contains(&format!("{id}{suffix}"))) {
                suffix += &format!(".{}", self.documents);
            }
            if !suffix.is_empty() {
                losses.count("documents' entity ids that an earlier one has, which get a suffix");
            }
            (self.ids).extend(ids.iter().map(|id| format!("{id}{suffix}")));
            for_each_id(document, &mut field, |text, id| {
                out.extend([text, id.map_or("", |_| &suffix)]);
            });
        }
    }
}

/// Gives all the text of `lines` in parts, each with the id that it ends in. `field` is the place
/// of `eid` in a bracket, or `None` while the ids are `GRP`, which holds for one document.
fn for_each_id<'a>(
    lines: &[&'a str],
    field: &mut Option<usize>,
    mut visit: impl FnMut(&'a str, Option<&'a str>),
) {
    for &line in lines {
        let mut done = 0;
        match (comment(line), *field) {
            (Some(("global.Entity", names)), _) => {
                *field = names.split('-').position(|name| name == "eid");
            }
            (None, Some(field)) => {
                let misc = line.trim_end().rsplit('\t').next().unwrap_or_default();
                for id in misc.split('|').flat_map(|item| ids_in(item, field)) {
                    let end = place(line, id).end;
                    visit(&line[done..end], Some(id));
                    done = end;
                }
            }
            _ => {}
        }
        visit(&line[done..], None);
    }
}

/// The entity ids in one attribute of MISC, from left to right.
fn ids_in(item: &str, field: usize) -> Vec<&str> {
    let ids: Vec<&str> = match item.split_once('=') {
        Some(("Entity", cell)) => {
            let brackets = brackets::split(cell).unwrap_or_default();
            let labels = brackets.iter().filter_map(|bracket| match bracket.opens {
                true => bracket.label.split('-').nth(field),
                false => Some(bracket.label),
            });
            labels.collect()
        }
        Some(("Bridge" | "SplitAnte" | "Split", links)) => links.split([',', '<']).collect(),
        _ => Vec::new(),
    };
    // The part of a discontinuous mention and the type of a bridge follow the id.
    let ids = ids.iter().filter_map(|id| id.split(['[', ':']).next());
    ids.filter(|id| !id.is_empty()).collect()
}
