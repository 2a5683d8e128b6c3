//! Whether a word owes its capital to being a name, or only to its place.

use super::Document;
use crate::Span;
use crate::english::{
    BINDING_QUANTIFIERS, EMPTY_HEADS, ENDEARMENTS, NUMBER_WORDS, NounClass, PRONOUN_ACRONYMS,
    PRONOUNS, has_plural_form, is_common_plural, is_common_word, is_content_word, is_person_noun,
    is_proper_plural, usual_gender,
};

/// So many words on either side show how a word is spelled elsewhere.
const CONTEXT_WORDS: usize = 1000;
/// So many of its uses there are looked at.
const MAX_USES: usize = 16;

impl Document {
    /// Any capital counts, as in "eBay".
    pub(super) fn has_capital(&self, at: usize) -> bool {
        self.words[at].contains(char::is_uppercase)
    }

    /// Whether any word would have a capital here.
    pub(super) fn is_capital_forced(&self, at: usize) -> bool {
        let follows_mark = at == 0 || {
            let before = self.words[at - 1].as_str();
            !before.contains(char::is_alphanumeric) && !matches!(before, "," | ";" | "&" | "/")
        };
        let starts = |sentence: &Span| sentence.start();
        follows_mark
            || self.sentences.binary_search_by_key(&at, starts).is_ok()
            || self.is_title(at)
    }

    /// A word that nothing shows to be common is taken for a name.
    pub(super) fn is_proper_noun(&self, at: usize) -> bool {
        if let Some(tag) = self.tags().map(|tags| &tags[at])
            && !tag.is_empty()
        {
            return tag.starts_with("NNP") || tag == "PROPN";
        }
        if !self.has_capital(at) {
            return false;
        }
        if !self.is_capital_forced(at) {
            return true;
        }
        let written = self.words[at].trim_matches('_');
        let lower = written.to_lowercase();
        let closed_classes = [PRONOUNS, BINDING_QUANTIFIERS, EMPTY_HEADS, NUMBER_WORDS];
        let is_acronym = written.chars().skip(1).any(char::is_uppercase) && !self.is_title(at);
        if is_acronym || PRONOUN_ACRONYMS.contains(written) || usual_gender(&lower).is_some() {
            return true;
        }
        if !is_content_word(&lower) || closed_classes.iter().any(|list| list.contains(&lower)) {
            return false;
        }
        let context = at.saturating_sub(CONTEXT_WORDS)..self.words.len().min(at + CONTEXT_WORDS);
        let alike = context
            .clone()
            .filter(|&other| self.words[other] == written);
        let is_free = |other: usize| !self.is_capital_forced(other);
        alike.take(MAX_USES).any(is_free)
            || !self.words[context].contains(&lower) && !self.seems_common(at, &lower)
    }

    fn seems_common(&self, at: usize, lower: &str) -> bool {
        let next = self.words.get(at + 1).map_or("", String::as_str);
        let is_plural = has_plural_form(lower) && matches!(next, "are" | "were" | "have" | "who");
        let singular = lower.strip_suffix('s').unwrap_or(lower);
        !is_proper_plural(lower)
            && (is_plural
                || is_common_plural(lower)
                || is_common_word(lower)
                || is_person_noun(lower)
                || NounClass::of(singular).or(NounClass::of(lower)).is_some()
                || ENDEARMENTS.contains(lower))
    }
}
