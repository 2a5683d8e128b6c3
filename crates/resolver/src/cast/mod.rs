//! Who is in a document, or in several.
//!
//! `select` picks a document's members, and `join` makes one member of those that share a name.

mod join;
mod select;
#[cfg(test)]
mod tests;

use serde::Serialize;
use triad_data::EntityType;

use crate::Resolution;

/// A person or an organisation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CastMember {
    /// Its entity's name. One who is only ever "I" has that name, or its speaker's label.
    pub name: String,
    /// Its type, unless the model has no type head.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub entity_type: Option<EntityType>,
    /// Its proper names. A member without any is never joined to another.
    pub aliases: Vec<String>,
    /// Which of `he`, `she`, `it` and `they` is used most for it.
    pub pronouns: Option<String>,
    /// How often it is mentioned.
    pub mentions: usize,
    /// How many quotations it says.
    pub quotations: usize,
    /// The ids of the documents that it is in.
    pub documents: Vec<String>,
}

impl Resolution {
    /// The people and organisations, the most mentioned first.
    ///
    /// All that have a proper name are listed, even those mentioned once. One without a name is
    /// listed if it has a part to play: a narrator, or "the doctor" who speaks or keeps returning.
    /// Without types, every named entity is listed.
    pub fn cast(&self) -> Vec<CastMember> {
        by_frequency(select::members(self))
    }
}

/// The casts of several documents, joined by name.
///
/// ```no_run
/// # let resolver = triad_resolver::Resolver::new()?;
/// use triad_resolver::{Cast, Document};
///
/// let mut cast = Cast::default();
/// for (id, text) in [("a", "Ilse Marr sold her kayak."), ("b", "Bram thanked Dr. Ilse Marr.")] {
///     cast.add(resolver.resolve_document(Document::from_text(id, text))?.cast());
/// }
/// assert_eq!(cast.members()[0].documents, ["a", "b"]);
/// # Ok::<(), triad_resolver::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cast {
    documents: Vec<Vec<CastMember>>,
}

impl Cast {
    /// Adds the [cast](Resolution::cast) of one document.
    pub fn add(&mut self, members: Vec<CastMember>) {
        self.documents.push(members);
    }

    /// How many documents were added.
    pub fn documents(&self) -> usize {
        self.documents.len()
    }

    /// The members, the most mentioned first.
    ///
    /// Those of different documents are one if they have the same name and type, unless one is "he"
    /// and the other "she". Case does not count, nor does a title before a full name. An alias
    /// joins nothing, since many people are "Marr".
    pub fn members(&self) -> Vec<CastMember> {
        by_frequency(join::members(&self.documents))
    }
}

/// Equals stay in their order.
fn by_frequency(mut members: Vec<CastMember>) -> Vec<CastMember> {
    members.sort_by_key(|member| std::cmp::Reverse(member.mentions));
    members
}
