//! An indefinite comes back definite, since "a man" again would be another man.

use triad_data::english::{
    POSSESSIVE_MARKERS, ROLE_NOUNS, VAGUE_QUANTIFIERS, is_determiner, is_past_form,
};

use super::shorten::Short;
use super::{Number, Referent};
use crate::rewrite::words::{is_numeral, nth, skip_adverbs};

impl Short<'_> {
    /// The determiner that the name needs, and the first of its own words to follow that.
    pub(super) fn definite(
        &self,
        is_common: bool,
        number: Number,
    ) -> (Option<&'static str>, usize) {
        let (words, start) = (self.phrase.words, self.head.start());
        let head = &words.lower[self.head.range()];
        let is_quantifier =
            |&at: &usize| VAGUE_QUANTIFIERS.contains(&words.lower[at]) && !words.is_hyphenated(at);
        let quantifiers = self.head.range().take_while(is_quantifier).count();
        let numerals = head.iter().take_while(|word| is_numeral(word)).count();
        let is_count = number == Number::Plural && numerals > 0 && head.len() > 1;
        let is_owned = head.iter().any(|word| POSSESSIVE_MARKERS.contains(word));
        match head[0].as_str() {
            _ if !is_common => (None, start),
            // "The 200 staff" would be exact where "about 200 staff" was not.
            _ if is_count && start > self.whole.start() => (Some("the"), start + numerals),
            _ if is_count => (Some("the"), start),
            "another" if number == Number::Plural => (Some("the"), start + 1),
            // "The" would suggest that there is no other.
            "another" | "one" if head.len() > 1 && !words.is_hyphenated(start) => {
                (Some("that"), start + 1)
            }
            _ if quantifiers > 0 => (Some("the"), start + quantifiers),
            first if is_determiner(first) || is_owned || self.is_list() => (None, start),
            _ => (self.is_specific(number).then_some("the"), start),
        }
    }

    /// Whether a phrase without a determiner means certain things, as in "Engineers came" and
    /// "Patient reports pain". In "Dogs bark" it means all of them.
    fn is_specific(&self, number: Number) -> bool {
        let words = self.phrase.words;
        if number != Number::Plural {
            let is_role = ROLE_NOUNS.contains(&words.lower[self.head.last()]);
            return is_role && self.phrase.referent != Referent::Thing;
        }
        let after = skip_adverbs(words.after(self.whole.last()));
        let verb = match nth(after, 0) {
            "have" | "had" => nth(skip_adverbs(&after[1..]), 0),
            verb => verb,
        };
        let is_past = |verb| verb == "were" || is_past_form(verb);
        self.words != self.whole || is_past(verb) || is_past(words.beside(self.whole.start(), -1))
    }
}
