//! What the mentions of each entity say about it as a speaker.

use triad_data::english::{Gender, Pronoun};

use super::dialogue::Dialogue;

/// Counts of an entity's mentions. A quoted "I" or "you" is in none, since it may be about to move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Profile {
    pub(super) mentions: usize,
    /// Outside all speech.
    pub(super) narrated: usize,
    pub(super) names: usize,
    /// As the subject of a tag.
    pub(super) tags: usize,
    /// As the narration's "I".
    narrator: usize,
    people: usize,
    things: usize,
    plurals: usize,
    masculine: usize,
    feminine: usize,
}

/// The entities of a document.
pub(super) struct Cast {
    /// For each span.
    pub(super) entity_of: Vec<usize>,
    pub(super) profiles: Vec<Profile>,
}

impl Cast {
    /// The `groups` are a partition of the spans.
    pub(super) fn new(dialogue: &Dialogue, groups: &[Vec<usize>]) -> Self {
        let mut entity_of = vec![0; groups.iter().map(Vec::len).sum()];
        for (entity, group) in groups.iter().enumerate() {
            group.iter().for_each(|&at| entity_of[at] = entity);
        }
        let mut profiles = vec![Profile::default(); groups.len()];
        for one in dialogue.references.iter().filter(|one| !one.is_deictic()) {
            let profile = &mut profiles[entity_of[one.at]];
            profile.mentions += 1;
            profile.narrated += usize::from(one.turn.is_none());
            profile.names += usize::from(one.is_name);
            profile.narrator += usize::from(one.pronoun == Some(Pronoun::I));
            profile.people += usize::from(one.is_person);
            profile.things += usize::from(one.is_thing);
            profile.plurals += usize::from(one.is_plural);
            profile.masculine += usize::from(one.gender == Some(Gender::Masculine));
            profile.feminine += usize::from(one.gender == Some(Gender::Feminine));
        }
        for tag in dialogue.turns.iter().filter_map(|turn| turn.tag) {
            profiles[entity_of[tag.subject]].tags += 1;
        }
        Self {
            entity_of,
            profiles,
        }
    }
}

impl Profile {
    pub(super) fn is_person(&self) -> bool {
        self.people > self.things && !self.is_plural()
    }

    pub(super) fn is_thing(&self) -> bool {
        self.things > self.people
    }

    pub(super) fn is_plural(&self) -> bool {
        2 * self.plurals > self.mentions
    }

    pub(super) fn is_narrator(&self) -> bool {
        4 * self.narrator > self.mentions
    }

    pub(super) fn may_speak(&self) -> bool {
        self.tags > 0 || self.is_person() || self.names > 0 && !self.is_thing() && !self.is_plural()
    }

    pub(super) fn gender(&self) -> Option<Gender> {
        match self.masculine.cmp(&self.feminine) {
            std::cmp::Ordering::Greater => Some(Gender::Masculine),
            std::cmp::Ordering::Less => Some(Gender::Feminine),
            std::cmp::Ordering::Equal => None,
        }
    }
}
