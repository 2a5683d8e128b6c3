//! Which of an entity's aliases is its name.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Document;
use super::aliases::Alias;
use crate::Entity;
use crate::english::{
    NAME_PARTICLES, NounClass, is_common_word, is_nickname, is_person_noun, is_personal_title,
};

/// A name that occurs once, where another occurs more often than this, may come from a wrong link.
const MAX_RATIO: usize = 20;

impl Document {
    /// The full form of the most frequent name. One that stands only in headings does not count.
    pub(super) fn best_alias(&self, entity: &Entity) -> Option<String> {
        let mut aliases = self.counted_aliases(entity);
        aliases.retain(|alias| !self.is_title(alias.spelling.start()));
        let most = aliases.first()?.uses;
        let introduction = aliases.iter().map(|alias| alias.first).min()?;
        let is_trusted = |alias: &Alias, uses: usize| {
            uses > 1 || most <= MAX_RATIO || alias.first == introduction
        };
        let is_usual = |alias: &&Alias| {
            let is_frequent = alias.uses * MAX_RATIO >= most || alias.first == introduction;
            is_frequent && !self.is_description(alias)
        };
        let usual = aliases.iter().find(is_usual).unwrap_or(&aliases[0]);

        let mut uses = HashMap::<&[String], usize>::new();
        for alias in &aliases {
            *uses.entry(untitled(alias)).or_default() += alias.uses;
        }
        let uses = |alias: &Alias| uses[untitled(alias)];
        let full = aliases.iter().filter(|alias| {
            is_trusted(alias, uses(alias)) && is_full_form(untitled(alias), untitled(usual))
        });
        let best = full.min_by_key(|alias| (Reverse(uses(alias)), alias.words.len()));
        Some(self.spelled(best.unwrap_or(usual)))
    }

    /// As "the Supplier", "the Colonel" and "Mother" are.
    fn is_description(&self, alias: &Alias) -> bool {
        let [word] = &alias.words[..] else {
            return false;
        };
        let has_article = alias.spelling.len() > 1;
        is_person_noun(word)
            || has_article && (is_common_word(word) || NounClass::of(word).is_some())
            || is_personal_title(word)
    }
}

fn untitled(alias: &Alias) -> &[String] {
    let titles = alias
        .words
        .iter()
        .take_while(|word| is_personal_title(word));
    match &alias.words[titles.count()..] {
        [first, ..] if first == "of" || first == "and" => &alias.words,
        [] => &alias.words,
        rest => rest,
    }
}

/// Whether it has all the words of `short` and more, or what they abbreviate. "Ilse and Bram" is
/// not "Ilse" in full.
fn is_full_form(full: &[String], short: &[String]) -> bool {
    let is_list = |words: &[String]| words.iter().any(|word| word == "and" || word == "'s");
    let has = |word: &String| full.contains(word) || is_nickname(word, &full[0]);
    let initials = || {
        let words = full.iter().filter(|word| !NAME_PARTICLES.contains(word));
        words.filter_map(|word| word.chars().next())
    };
    let is_acronym = matches!(short, [only] if only.chars().eq(initials()));
    full.len() > short.len()
        && (is_acronym || is_list(full) == is_list(short) && short.iter().all(has))
}
