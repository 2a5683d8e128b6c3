//! Naming each entity once in a passage that is to be read by itself.

use std::collections::HashSet;
use std::ops::Range;

use triad_data::MentionKind;
use triad_data::english::{Pronoun, is_determiner};

use super::descriptions::is_capitalised_description;
use super::{Edit, Editor};
use crate::{Entity, Mention};

/// A mention, with its entity.
pub(crate) struct Reference<'a> {
    pub entity: &'a Entity,
    pub mention: &'a Mention,
}

impl<'a> Reference<'a> {
    /// In the order of the text.
    pub fn all(entities: &'a [Entity]) -> Vec<Self> {
        let of_entity = |entity: &'a Entity| {
            (entity.mentions.iter()).map(move |mention| Self { entity, mention })
        };
        let mut all = Vec::from_iter(entities.iter().flat_map(of_entity));
        all.sort_by_key(|reference| reference.mention.words);
        all
    }
}

impl<'a> Editor<'a> {
    /// One edit for each entity that these bytes refer to and do not name, at the first of its
    /// `references` that is sure enough and can take a name. The third person comes first.
    pub fn first_references(
        &self,
        passage: &Range<usize>,
        references: &[Reference<'a>],
    ) -> Vec<Edit> {
        let rewriter = &self.rewriter;
        let written = HashSet::from_iter(parts(&rewriter.words.layout.text()[passage.clone()]));
        let naming = references.iter().filter(|one| self.is_named(one, &written));
        let mut named: HashSet<usize> = naming.map(|one| one.entity.id).collect();
        let mut edits = Vec::new();
        // "I [Ilse]" reads worse than a name in place of a later "she".
        let mut references = Vec::from_iter(references);
        references.sort_by_key(|one| self.is_participant(one.mention));
        for &Reference { entity, mention } in references {
            let change = match mention.kind {
                _ if named.contains(&entity.id) => continue,
                _ if self.is_participant(mention) => rewriter.change_participant(entity, mention),
                MentionKind::Pronoun => rewriter.change(mention.words.start()),
                _ => rewriter.change_description(entity, mention),
            };
            let edit = change.and_then(|change| self.edit(change));
            if let Some(edit) = edit.filter(|edit| edit.bytes.end <= passage.end) {
                named.insert(entity.id);
                edits.push(as_insertion(edit));
            }
        }
        // Where two descriptions end together, the inner one's name comes first.
        edits.reverse();
        edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
        edits.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
        edits
    }

    fn is_participant(&self, mention: &Mention) -> bool {
        let pronoun = Pronoun::of(&self.rewriter.words.lower[mention.words.start()]);
        mention.kind == MentionKind::Pronoun
            && pronoun.is_some_and(Pronoun::is_first_or_second_person)
    }

    /// Whether a mention says which entity it is, or the passage has the entity's name `written`
    /// elsewhere. Without a proper name, any description says as much as another.
    fn is_named(
        &self,
        &Reference { entity, mention }: &Reference,
        written: &HashSet<&str>,
    ) -> bool {
        let Some(name) = self.rewriter.speller.proper_name(entity) else {
            return mention.kind != MentionKind::Pronoun;
        };
        let is_distinctive =
            |part: &&str| part.contains(char::is_uppercase) && !is_determiner(&part.to_lowercase());
        let is_name = mention.kind == MentionKind::Name
            && !is_capitalised_description(self.rewriter.words, mention.words);
        let mut distinctive = parts(&name).filter(is_distinctive).peekable();
        is_name || distinctive.peek().is_some() && distinctive.all(|part| written.contains(part))
    }
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric())
}

/// An edit that only adds a name leaves its word free for another, as in "the head of Acme
/// \[Ilse\]".
fn as_insertion(edit: Edit) -> Edit {
    match edit.replacement.strip_prefix(&edit.text) {
        Some(added) if added.starts_with(' ') => Edit {
            start: edit.end,
            text: String::new(),
            replacement: added.to_owned(),
            bytes: edit.bytes.end..edit.bytes.end,
            ..edit
        },
        _ => edit,
    }
}
