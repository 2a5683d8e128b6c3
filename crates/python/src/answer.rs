//! A resolution as plain values.

use triad_resolver::{Entity, EntityType, Mention, Quotation, Resolution};

use crate::cast::{MemberFields, member_fields};
use crate::rewriting::{EditFields, Rewriting};

/// A mention's start and end in code points, its score, its start and end in words, and its kind.
type MentionFields = (usize, usize, f32, usize, usize, &'static str);
/// An entity's name, mentions, type, aliases and pronouns.
type EntityFields = (
    String,
    Vec<MentionFields>,
    Option<&'static str>,
    Vec<String>,
    Option<&'static str>,
);
/// A quotation's start and end in code points, its speaker, and its start and end in words.
type QuotationFields = (usize, usize, Option<usize>, usize, usize);
/// The entities, the edits that rewrite the text, the quotations and the cast.
pub(crate) type Answer = (
    Vec<EntityFields>,
    Vec<EditFields>,
    Option<Vec<QuotationFields>>,
    Vec<MemberFields>,
);

pub(crate) fn answer(resolution: &Resolution, rewriting: &Rewriting) -> Answer {
    let quotations = resolution.quotations();
    (
        resolution.entities().iter().map(entity_fields).collect(),
        rewriting.edits(resolution),
        quotations.map(|all| all.iter().map(quotation_fields).collect()),
        resolution.cast().into_iter().map(member_fields).collect(),
    )
}

fn entity_fields(entity: &Entity) -> EntityFields {
    (
        entity.name.clone(),
        entity.mentions.iter().map(mention_fields).collect(),
        entity.entity_type.map(EntityType::name),
        entity.aliases.clone(),
        entity.pronouns,
    )
}

fn mention_fields(mention: &Mention) -> MentionFields {
    let (start, end, words) = (mention.start.0, mention.end.0, mention.words);
    let kind = mention.kind.label();
    (start, end, mention.score, words.start(), words.end(), kind)
}

fn quotation_fields(quotation: &Quotation) -> QuotationFields {
    let (start, end, words) = (quotation.start.0, quotation.end.0, quotation.words);
    (start, end, quotation.speaker, words.start(), words.end())
}
