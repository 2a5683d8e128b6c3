//! What a text calls an entity: its aliases and its pronouns.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Document;
use crate::english::{Pronoun, is_personal_title};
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
        let mut counts = [0; Pronoun::COUNT];
        for span in entity.mentions().iter().filter_map(Mention::span) {
            if span.len() == 1
                && let Some(pronoun) = Pronoun::of(&self.words[span.start()].to_lowercase())
                && self.is_pronoun(span)
            {
                counts[pronoun as usize] += 1;
            }
        }
        let all = [
            (Pronoun::He, "he"),
            (Pronoun::She, "she"),
            (Pronoun::It, "it"),
            (Pronoun::They, "they"),
        ];
        let used = all.map(|(pronoun, name)| (counts[pronoun as usize], name));
        let used = used.into_iter().filter(|&(count, _)| count > 0);
        let most = used.min_by_key(|&(count, _)| Reverse(count));
        most.map(|(_, name)| name)
    }

    /// The most frequent first, and of equals the earlier.
    pub(super) fn counted_aliases(&self, entity: &Entity) -> Vec<Alias> {
        let spans = entity.mentions().iter().filter_map(Mention::span);
        let spans = spans.filter(|&span| !self.is_pronoun(span));
        let mut uses = HashMap::<_, Vec<Span>>::new();
        for name in spans.filter_map(|span| self.proper_name(span)) {
            uses.entry(self.normalised(name)).or_default().push(name);
        }
        self.drop_opening_words(&mut uses);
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

    /// "Only Ilse" is "Ilse", if it always opens a sentence and the entity has that name too.
    fn drop_opening_words(&self, uses: &mut HashMap<Vec<String>, Vec<Span>>) {
        let opens = |name: &Span| {
            let first = self.words[name.start()].to_lowercase();
            first != "the" && !is_personal_title(&first) && !self.is_proper_noun(name.start())
        };
        let is_longer = |(words, names): &(&Vec<String>, &Vec<Span>)| {
            words.len() == 2 && uses.contains_key(&words[1..]) && names.iter().all(opens)
        };
        let longer = Vec::from_iter(
            uses.iter()
                .filter(is_longer)
                .map(|(words, _)| words.clone()),
        );
        for words in longer {
            let names = uses.remove(&words).into_iter().flatten();
            let rest = Vec::from_iter(names.map(|name| Span::new(name.start() + 1, name.end())));
            uses.entry(words[1..].to_vec()).or_default().extend(rest);
        }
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
