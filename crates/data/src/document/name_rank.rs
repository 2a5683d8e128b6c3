//! How well a mention would serve as its entity's name.

use super::{Document, MentionKind};
use crate::Span;
use crate::english::{
    BASE_VERBS, BINDING_QUANTIFIERS, MODAL_VERBS, POSSESSIVE_MARKERS, PREPOSITIONS, ROLE_NOUNS,
    has_plural_form, is_common_word, is_content_word, is_determiner, is_form_of_address,
    is_past_form, is_present_participle,
};

/// So many of a sentence's first words tell whether it is set in capitals.
const MAX_TITLE_WORDS: usize = 20;

impl Document {
    /// The best name is the least.
    pub(super) fn rank(&self, (kind, span): (MentionKind, Span)) -> impl Ord {
        // "Patient" opens many a sentence, and names nobody.
        let is_role = span.len() == 1 && ROLE_NOUNS.contains_ignore_case(&self.words[span.start()]);
        let kind = if is_role { MentionKind::Other } else { kind };
        let is_title = self.is_title(span.start());
        (!self.can_name(span), is_title, kind, span)
    }

    /// False for words that cannot stand for their entity: a verb, a bare title or a quantified
    /// phrase.
    #[doc(hidden)]
    pub fn can_name(&self, span: Span) -> bool {
        let words = &self.words[span.range()];
        let first = words[0].to_lowercase();
        match words {
            [who, ..] if who == "WHO" => true,
            // As in "no-fly zone".
            [_, hyphen, ..] if hyphen == "-" && first == "no" => true,
            _ if BINDING_QUANTIFIERS.contains(&first) => false,
            [_] => !is_form_of_address(&first) && !self.is_verb(span.start(), &first),
            _ => true,
        }
    }

    /// Whether a word's capital says nothing, since it is in a heading, in a line in title case or
    /// in a sentence in capitals.
    #[doc(hidden)]
    pub fn is_title(&self, word: usize) -> bool {
        let sentence = self.sentences[self.sentences.partition_point(|one| one.end() <= word)];
        let has = |test: fn(&String) -> bool| {
            self.words[sentence.range()]
                .iter()
                .take(MAX_TITLE_WORDS)
                .any(test)
        };
        let is_in_title_case = sentence.len() > 1
            && !has(|word| word.starts_with(char::is_lowercase) && is_content_word(word))
            && !has(|word| word.ends_with(['.', '!', '?', ',', ':']));
        let is_in_capitals =
            sentence.len() > 3 && !has(|word| word.chars().take(2).any(char::is_lowercase));
        let is_heading = (self.layout.as_ref()).is_some_and(|layout| layout.is_heading(word));
        is_in_title_case || is_in_capitals || is_heading
    }

    /// The corpora let a verb stand for its event.
    fn is_verb(&self, at: usize, lower: &str) -> bool {
        let tag = self.tags().map_or("", |tags| &tags[at]);
        if !tag.is_empty() {
            return tag.starts_with('V');
        }
        let beside = |at: usize| self.words.get(at).map(|word| word.to_lowercase());
        let [before, next] = [at.wrapping_sub(1), at + 1].map(|at| beside(at).unwrap_or_default());
        if POSSESSIVE_MARKERS.contains(&next) || !lower.chars().all(char::is_alphabetic) {
            return false;
        }
        let is_verb_form = is_present_participle(lower) || BASE_VERBS.contains(lower);
        let may_be_noun = has_plural_form(lower) || !is_verb_form && is_common_word(lower);
        match before.as_str() {
            _ if self.words[at].starts_with(char::is_uppercase) => {
                is_verb_form && is_determiner(&next)
            }
            "i" | "we" | "he" | "she" | "they" | "n't" | "n’t" => true,
            _ if is_past_form(lower) || MODAL_VERBS.contains(&before) => true,
            _ if before == "to" || is_determiner(&next) => !may_be_noun,
            _ => is_verb_form && !PREPOSITIONS.contains(&before),
        }
    }
}
