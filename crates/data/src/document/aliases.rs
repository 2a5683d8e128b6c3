//! What a text calls an entity: its aliases and its pronouns.

use super::{Document, MentionKind};
use crate::english::Pronoun;
use crate::{Entity, Mention};

impl Document {
    /// The proper names that the text uses for an entity, the most frequent first.
    pub fn aliases(&self, entity: &Entity) -> Vec<String> {
        let spans = entity.mentions().iter().filter_map(Mention::span);
        let names = spans.filter_map(|span| self.name([span]));
        let mut counts = Vec::<(String, usize)>::new();
        for name in names.filter(|&name| self.kind(&name.into()) == MentionKind::Name) {
            let name = self.name_of(&Entity::new(vec![name.into()]));
            match counts.iter_mut().find(|(known, _)| *known == name) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.into_iter().map(|(name, _)| name).collect()
    }

    /// Which of `he`, `she`, `it` and `they` the text uses most for an entity, in any form.
    pub fn pronouns(&self, entity: &Entity) -> Option<&'static str> {
        let spans = entity.mentions().iter().filter_map(Mention::span);
        let words = spans
            .filter(|span| span.len() == 1)
            .map(|span| &self.words[span.start()]);
        let used = Vec::from_iter(words.filter_map(|word| Pronoun::of(&word.to_lowercase())));
        let all = [
            (Pronoun::They, "they"),
            (Pronoun::It, "it"),
            (Pronoun::She, "she"),
            (Pronoun::He, "he"),
        ];
        let counts = all.map(|(one, name)| (used.iter().filter(|&&it| it == one).count(), name));
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        counts.max_by_key(|&(count, _)| count).map(|(_, name)| name)
    }
}
