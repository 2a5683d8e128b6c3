//! What a text calls an entity: its aliases and its pronouns.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Document, MentionKind};
use crate::english::Pronoun;
use crate::{Entity, Mention, Span};

/// The uses of one proper name, in any case and with or without its article.
pub(super) struct Alias {
    /// In lower case, and without the article or full stops.
    pub(super) words: Vec<String>,
    pub(super) uses: usize,
    /// Where it first stands.
    pub(super) first: Span,
    /// The use whose spelling is shown.
    pub(super) spelling: Span,
}

impl Document {
    /// The distinct proper names that the text uses for an entity, the most frequent first.
    ///
    /// "Poor Ilse", "ILSE" and "Ilse's" are all "Ilse".
    ///
    /// # Panics
    ///
    /// If a mention lies outside this document.
    pub fn aliases(&self, entity: &Entity) -> Vec<String> {
        let aliases = self.counted_aliases(entity);
        aliases.iter().map(|alias| self.spelled(alias)).collect()
    }

    /// Which of `he`, `she`, `it` and `they` the text uses most for an entity, in any form. Of two
    /// that it uses equally often, the earlier in that list.
    ///
    /// # Panics
    ///
    /// If a mention lies outside this document.
    pub fn pronouns(&self, entity: &Entity) -> Option<&'static str> {
        let mut counts = HashMap::new();
        for mention in entity.mentions() {
            if let Some(span) = mention.span().filter(|span| span.len() == 1)
                && self.kind_by_head(mention) == MentionKind::Pronoun
            {
                let pronoun = Pronoun::of(&self.words[span.start()].to_lowercase());
                *counts.entry(pronoun).or_insert(0) += 1;
            }
        }
        let all = [
            (Pronoun::He, "he"),
            (Pronoun::She, "she"),
            (Pronoun::It, "it"),
            (Pronoun::They, "they"),
        ];
        let used = |(pronoun, name)| Some((*counts.get(&Some(pronoun))?, name));
        let most = (all.into_iter().filter_map(used)).min_by_key(|&(count, _)| Reverse(count));
        most.map(|(_, name)| name)
    }

    /// The most frequent first, and of equals the earlier.
    pub(super) fn counted_aliases(&self, entity: &Entity) -> Vec<Alias> {
        let mentions = entity.mentions().iter();
        let mentions =
            mentions.filter(|mention| self.kind_by_head(mention) != MentionKind::Pronoun);
        let spans = mentions.filter_map(Mention::span);
        let mut uses = HashMap::<_, Vec<Span>>::new();
        for name in spans.filter_map(|span| self.proper_name(span)) {
            uses.entry(self.normalised(name)).or_default().push(name);
        }
        let alias = |(words, uses): (Vec<String>, Vec<Span>)| {
            let rank = |&name: &Span| {
                let is_in_capitals = |word: &String| !word.contains(char::is_lowercase);
                let has_forced_article = self.words[name.start()] == "The";
                let is_shouted = self.words[name.range()].iter().all(is_in_capitals);
                (
                    self.is_title(name.start()),
                    is_shouted,
                    has_forced_article,
                    name,
                )
            };
            Some(Alias {
                words,
                uses: uses.len(),
                first: *uses.iter().min()?,
                spelling: uses.iter().copied().min_by_key(rank)?,
            })
        };
        let mut aliases = Vec::from_iter(uses.into_iter().filter_map(alias));
        aliases.sort_by_key(|alias| (Reverse(alias.uses), alias.first));
        aliases
    }

    /// Without the underscores that plain text has for italics.
    pub(super) fn spelled(&self, alias: &Alias) -> String {
        self.on_one_line(alias.spelling)
            .trim_matches('_')
            .to_owned()
    }

    fn normalised(&self, name: Span) -> Vec<String> {
        let words = match &self.words[name.range()] {
            [first, rest @ ..] if first.eq_ignore_ascii_case("the") && !rest.is_empty() => rest,
            all => all,
        };
        let normalised = |word: &String| {
            let word = word.trim_matches('_').to_lowercase();
            word.replace('.', "").replace('’', "'")
        };
        words.iter().map(normalised).collect()
    }
}
