//! The members of a cast as plain values.

use pyo3::prelude::*;
use triad_resolver::{Cast, CastMember, EntityType};

/// A member's name, type, aliases, pronouns, counts of mentions and quotations, and documents.
pub(crate) type MemberFields = (
    String,
    Option<String>,
    Vec<String>,
    Option<String>,
    usize,
    usize,
    Vec<String>,
);

pub(crate) fn member_fields(member: CastMember) -> MemberFields {
    (
        member.name,
        member.entity_type.map(|one| one.name().to_owned()),
        member.aliases,
        member.pronouns,
        member.mentions,
        member.quotations,
        member.documents,
    )
}

fn member(fields: MemberFields) -> CastMember {
    let (name, label, aliases, pronouns, mentions, quotations, documents) = fields;
    let mut member = CastMember::default();
    member.name = name;
    member.entity_type = label.as_deref().and_then(EntityType::named);
    member.aliases = aliases;
    member.pronouns = pronouns;
    member.mentions = mentions;
    member.quotations = quotations;
    member.documents = documents;
    member
}

/// Joins the casts of several documents by name.
#[pyfunction]
pub(crate) fn join_casts(py: Python<'_>, casts: Vec<Vec<MemberFields>>) -> Vec<MemberFields> {
    py.detach(move || {
        let mut cast = Cast::default();
        for members in casts {
            cast.add(members.into_iter().map(member).collect());
        }
        cast.members().into_iter().map(member_fields).collect()
    })
}
