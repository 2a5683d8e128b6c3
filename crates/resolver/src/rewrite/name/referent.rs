//! What an entity's pronouns say of it.

use triad_data::english::Pronoun;
use triad_data::{EntityType, MentionKind};

use crate::rewrite::words::Words;
use crate::{Entity, Mention};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rewrite) enum Referent {
    /// "He" or "she".
    Person,
    /// "It".
    Thing,
    /// "They", which may be one person or organisation too.
    Plural,
}

impl Referent {
    /// By most of its pronouns. An entity that is only "I" or "you" is a person, one that is only
    /// "we" is plural, and one without any pronoun goes by its type.
    pub(in crate::rewrite) fn of(words: &Words, entity: &Entity) -> Self {
        let has_pronoun = (entity.mentions.iter()).any(|one| one.kind == MentionKind::Pronoun);
        if !has_pronoun && entity.entity_type != Some(EntityType::Person) {
            return Self::Thing;
        }
        let referent = |mention: &Mention| match &words.lower[mention.words.range()] {
            [word] => match Pronoun::of(word)? {
                Pronoun::He | Pronoun::She => Some(Self::Person),
                Pronoun::It => Some(Self::Thing),
                Pronoun::They => Some(Self::Plural),
                _ => None,
            },
            _ => None,
        };
        let all = Vec::from_iter(entity.mentions.iter().filter_map(referent));
        let is_we = |mention: &Mention| {
            mention.kind == MentionKind::Pronoun
                && Pronoun::of(&words.lower[mention.words.start()]) == Some(Pronoun::We)
        };
        if all.is_empty() && entity.mentions.iter().any(is_we) {
            return Self::Plural;
        }
        let count = |kind: &Self| all.iter().filter(|&other| other == kind).count();
        let kinds = [Self::Thing, Self::Plural, Self::Person].into_iter();
        kinds.max_by_key(count).unwrap_or(Self::Person)
    }
}
