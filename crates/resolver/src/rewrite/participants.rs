//! Putting a proper name after "I", "we" or "you", which no name can replace.

use triad_data::english::{POSSESSIVE_DETERMINERS, PRONOUNS, Pronoun};

use super::constructions;
use super::rewriter::{Change, Rewriter};
use crate::{Entity, Mention};

impl<'a> Rewriter<'a> {
    /// `None` if the entity has no proper name.
    pub(super) fn change_participant(
        &self,
        entity: &'a Entity,
        mention: &Mention,
    ) -> Option<Change<'a>> {
        let (at, index) = (mention.words.start(), entity.id - 1);
        let word = &self.words.lower[at];
        let copied = self.speller.name(index);
        let disagrees = Pronoun::of(word) == Some(Pronoun::I)
            && copied.is_some_and(|name| name.is_only_plural || name.is_list);
        // The "'s" of "let's" is not in the list.
        let is_whole = PRONOUNS.contains(word) && !constructions::is_compound(self.words, at);
        if disagrees || !is_whole || self.speller.proper_name(entity).is_none() {
            return None;
        }
        let is_possessive = POSSESSIVE_DETERMINERS.contains(word)
            || matches!(word.as_str(), "mine" | "ours" | "yours");
        let (name, score) = self.speller.spell_for(index, mention, is_possessive)?;
        let (words, prose) = self.annotation(at, &name);
        Some(Change {
            words,
            prose,
            score,
            entity,
            source: copied.map(|name| &entity.mentions[name.index]),
        })
    }
}
