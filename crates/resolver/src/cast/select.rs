//! Which entities of a document belong in its cast.

use std::collections::HashSet;

use triad_data::english::Pronoun;
use triad_data::{EntityType, MentionKind, ScoredEntity};

use super::CastMember;
use crate::resolution::unscored;
use crate::{Entity, Mention, Resolution};

/// One without a name needs one in so many of all the candidates' mentions. A novel has thousands
/// of short chains such as "her sister, she, her", and a short note may have nothing else.
const SHARE: usize = 100;
/// A chain of "he" or "she" alone tells a reader little, unless the story is about it.
const PRONOUN_SHARE: usize = 10;
const MIN_PRONOUNS: usize = 20;

/// In the order of the entities, and then the names that were dropped as singletons.
pub(super) fn members(resolution: &Resolution) -> Vec<CastMember> {
    let selection = Selection::new(resolution);
    let entities = resolution.entities().iter();
    let mut members = Vec::from_iter(entities.filter_map(|entity| selection.member(entity)));
    let aliases = members.iter().flat_map(|member| &member.aliases);
    let mut listed: HashSet<String> = aliases.cloned().collect();
    let singletons = resolution.singletons.iter();
    let singletons = singletons.filter_map(|entity| named_singleton(resolution, entity));
    // A name that the model linked to nothing is no second person of that name.
    members.extend(singletons.filter(|member| listed.insert(member.name.clone())));
    members.retain(|member| member.quotations > 0 || !is_coordination(member));
    members
}

/// "Ilse and Bram" are in the cast each by themselves. "Marr and Venn" may be a firm.
fn is_coordination(member: &CastMember) -> bool {
    member.entity_type == Some(EntityType::Person) && member.name.contains(" and ")
}

fn is_candidate(entity_type: Option<EntityType>) -> bool {
    matches!(
        entity_type,
        None | Some(EntityType::Person | EntityType::Organisation)
    )
}

fn named_singleton(resolution: &Resolution, scored: &ScoredEntity) -> Option<CastMember> {
    let entity = is_candidate(scored.entity_type).then(|| unscored(scored))?;
    let document = resolution.document();
    let aliases = document.aliases(&entity);
    (!aliases.is_empty()).then(|| CastMember {
        name: document.name_of(&entity),
        entity_type: scored.entity_type,
        aliases,
        mentions: 1,
        documents: vec![document.id().to_owned()],
        ..CastMember::default()
    })
}

struct Selection<'a> {
    resolution: &'a Resolution,
    /// For each entity, the number of its quotations.
    said: Vec<usize>,
    /// For each word.
    is_quoted: Vec<bool>,
    /// Those of all candidates that are mentioned more than once.
    mentions: usize,
}

impl<'a> Selection<'a> {
    fn new(resolution: &'a Resolution) -> Self {
        let entities = resolution.entities();
        let mut said = vec![0; entities.len()];
        let (mut is_quoted, mut end) = (vec![false; resolution.document().words().len()], 0);
        for quotation in resolution.quotations().into_iter().flatten() {
            if let Some(id) = quotation.speaker {
                said[id - 1] += 1;
            }
            let start = quotation.words.start().max(end);
            end = quotation.words.end().max(end);
            is_quoted[start..end].fill(true);
        }
        let candidates = entities.iter().filter(|one| is_candidate(one.entity_type));
        let sizes = candidates.map(|entity| entity.mentions.len());
        Self {
            resolution,
            said,
            is_quoted,
            mentions: sizes.filter(|&size| size > 1).sum(),
        }
    }

    fn member(&self, entity: &Entity) -> Option<CastMember> {
        let mut aliases = is_candidate(entity.entity_type).then(|| entity.aliases.clone())?;
        let is_proper = entity.has_given_name && entity.name.starts_with(char::is_uppercase);
        if aliases.is_empty() && is_proper {
            aliases.push(entity.name.clone());
        }
        let name = match aliases.is_empty() {
            true => self.name_of_unnamed(entity)?,
            false => entity.name.clone(),
        };
        Some(CastMember {
            name,
            entity_type: entity.entity_type,
            aliases,
            pronouns: entity.pronouns.map(String::from),
            mentions: entity.mentions.len(),
            quotations: self.said[entity.id - 1],
            documents: vec![self.resolution.document().id().to_owned()],
        })
    }

    /// It is `None` for one that is not listed.
    fn name_of_unnamed(&self, entity: &Entity) -> Option<String> {
        let has_share = |count: usize, share: usize| count > 1 && count * share >= self.mentions;
        let (size, speaks) = (entity.mentions.len(), self.said[entity.id - 1] > 0);
        let is_described = entity.has_given_name
            || (entity.mentions.iter()).any(|mention| mention.kind != MentionKind::Pronoun);

        let narrating = Vec::from_iter(entity.mentions.iter().filter(|one| self.narrates(one)));
        if has_share(narrating.len(), SHARE) {
            let speakers = self.resolution.document().speakers();
            let label = speakers.and_then(|names| names[narrating[0].words.start()].clone());
            return Some(match label {
                _ if entity.has_given_name => entity.name.clone(),
                Some(label) => label,
                None => "I".into(),
            });
        }
        let is_person = speaks || matches!(entity.pronouns, Some("he" | "she"));
        let is_listed = match is_described {
            true => speaks || has_share(size, SHARE) && (is_person || entity.entity_type.is_some()),
            false => is_person && size >= MIN_PRONOUNS && has_share(size, PRONOUN_SHARE),
        };
        is_listed.then(|| entity.name.clone())
    }

    /// Whether it is "I", "me" or "my" outside every quotation.
    fn narrates(&self, mention: &Mention) -> bool {
        let word = mention.words.start();
        let lower = || self.resolution.document().words()[word].to_lowercase();
        mention.kind == MentionKind::Pronoun
            && !self.is_quoted[word]
            && Pronoun::of(&lower()) == Some(Pronoun::I)
    }
}
