//! "Her accounts" and "Marr's accounts" are one thing if "her" is Marr. The network scores each link
//! by itself, so it cannot know that.

use std::collections::HashMap;

use super::binding::owner;
use super::entities::Entities;
use super::mentions::Mentions;

/// Further apart, "her letter" may well be another.
const NEAR_WORDS: usize = 40;

/// The owners must be in their entities already. Two phrases in the same words are left to the
/// network, which sees that they are.
pub(super) fn join(mentions: &Mentions<'_>, entities: &mut Entities<'_>) {
    let mut latest = HashMap::new();
    for (at, owned) in mentions
        .iter()
        .enumerate()
        .filter(|(_, one)| one.probability > 0.5)
    {
        let Some(owner) = owner(mentions, owned) else {
            continue;
        };
        let (span, is_pronoun) = (owned.span, mentions[owner].pronoun.is_some());
        let words = &mentions.lower[mentions[owner].span.end()..span.end()];
        if let Some((earlier, was_pronoun)) =
            latest.insert((entities.root(owner), words), (at, is_pronoun))
            && was_pronoun != is_pronoun
            && span.start() - mentions[earlier].span.start() <= NEAR_WORDS
        {
            entities.join(at, earlier);
        }
    }
}
