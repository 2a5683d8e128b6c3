//! What a pronoun is doing in its sentence, told from its tag or from the words around it.

use triad_data::english::{
    AMBIGUOUS_MODIFIERS, BARE_INFINITIVE_GOVERNORS, CAUSATIVE_VERBS, IRREGULAR_PAST_TENSES,
    MID_POSITION_ADVERBS, NEVER_AFTER_POSSESSIVE, NON_ADVERBS_IN_LY, PARTICIPLE_LIKE_BASE_FORMS,
    PERFECT_ONLY_PARTICIPLES, PHRASE_FINAL_ADVERBS, PLURAL_POSSESSIVES, PREPOSITIONS,
    THIRD_PERSON_POSSESSIVES, VERB_NOUN_HOMOGRAPHS, is_past_participle,
};
use triad_data::{Document, Span};

use crate::Resolution;

pub(super) struct Grammar<'a> {
    document: &'a Document,
    mentions: &'a [Span],
    /// The kind that the text itself uses.
    apostrophe: char,
}

impl<'a> Grammar<'a> {
    pub(super) fn new(resolution: &'a Resolution) -> Self {
        let count = |sign| resolution.text().matches(sign).count();
        Self {
            document: &resolution.document,
            mentions: &resolution.spans,
            apostrophe: if count('’') > count('\'') {
                '’'
            } else {
                '\''
            },
        }
    }

    fn sentence(&self, at: usize) -> Span {
        let sentences = self.document.sentences();
        sentences[sentences.partition_point(|sentence| sentence.end() <= at)]
    }

    /// The word so many places from this one, or nothing beyond its sentence.
    fn beside(&self, at: usize, offset: isize) -> &str {
        let other = at.checked_add_signed(offset);
        let other = other.filter(|other| self.sentence(at).range().contains(other));
        other.map_or("", |other| &self.document.words()[other])
    }

    fn tag(&self, at: usize) -> &str {
        self.document.tags().map_or("", |tags| &tags[at])
    }

    pub(super) fn opens_sentence(&self, at: usize) -> bool {
        matches!(
            self.beside(at, -1),
            "" | "\"" | "“" | "‘" | "'" | "(" | ":" | "-" | "*" | "•"
        )
    }

    /// The corpora let a verb stand for its event, and it cannot replace "it".
    pub(super) fn is_verb(&self, name: Span) -> bool {
        let (word, tag) = (&self.document.words()[name.start()], self.tag(name.start()));
        let looks_like_one = word.starts_with(char::is_lowercase)
            && (is_past_participle(word) || IRREGULAR_PAST_TENSES.contains_ignore_case(word));
        name.len() == 1 && (tag.starts_with('V') || tag.is_empty() && looks_like_one)
    }

    /// What a name needs in order to replace the pronoun at this position.
    pub(super) fn possessive_ending(&self, at: usize, name: &str) -> String {
        let pronoun = self.beside(at, 0);
        if !(THIRD_PERSON_POSSESSIVES.contains_ignore_case(pronoun)
            || pronoun.eq_ignore_ascii_case("her") && self.is_determiner(at))
        {
            return String::new();
        }
        let is_plural =
            PLURAL_POSSESSIVES.contains_ignore_case(pronoun) && name.ends_with(['s', 'S']);
        format!("{}{}", self.apostrophe, if is_plural { "" } else { "s" })
    }

    /// Tells "her kayak" from "thanked her".
    fn is_determiner(&self, at: usize) -> bool {
        if self.tag(at).starts_with("PRP") {
            return self.tag(at) == "PRP$";
        }
        let (before, mut next) = (self.beside(at, -1), self.beside(at, 1));
        if matches!(next, "“" | "‘" | "$" | "£" | "€") {
            next = self.beside(at, 2);
        }
        let ends_phrase = |word: &str| {
            !word.starts_with(char::is_alphanumeric)
                || PREPOSITIONS.contains_ignore_case(word)
                || NEVER_AFTER_POSSESSIVE.contains_ignore_case(word)
        };
        let after_single = self
            .mentions
            .partition_point(|&span| span <= Span::new(at, at + 1));
        let opens_mention =
            (self.mentions.get(after_single)).is_some_and(|span| span.start() == at);
        if ends_phrase(next) {
            return opens_mention && self.beside(at, 2) == "-";
        }
        let is_adverb = next.ends_with("ly") && !NON_ADVERBS_IN_LY.contains_ignore_case(next);
        if opens_mention || before.is_empty() {
            true
        } else if AMBIGUOUS_MODIFIERS.contains_ignore_case(next) || is_adverb {
            let goes_on = !ends_phrase(self.beside(at, 2))
                && !PHRASE_FINAL_ADVERBS.contains_ignore_case(self.beside(at, 2));
            goes_on || !is_adverb && PREPOSITIONS.contains_ignore_case(before)
        } else {
            !(CAUSATIVE_VERBS.contains_ignore_case(before)
                || BARE_INFINITIVE_GOVERNORS.contains_ignore_case(before)
                    && VERB_NOUN_HOMOGRAPHS.contains_ignore_case(next))
        }
    }

    /// The full form of a verb that is contracted with this pronoun, unless it could be either of
    /// two. Then the contraction stays, and is as right after the name as it was before.
    pub(super) fn contracted_verb(&self, at: usize) -> Option<&'static str> {
        let clitic = self.beside(at, 1).strip_prefix(['\'', '’'])?.to_lowercase();
        let mut following = (2..6).map(|offset| self.beside(at, offset));
        let is_adverb =
            |word: &&str| MID_POSITION_ADVERBS.contains_ignore_case(word) || word.ends_with("ly");
        let verb = following.find(|word| !is_adverb(word)).unwrap_or_default();
        match clitic.as_str() {
            "re" => Some("are"),
            "ve" => Some("have"),
            "ll" => Some("will"),
            "s" if PERFECT_ONLY_PARTICIPLES.contains_ignore_case(verb) => Some("has"),
            "s" if !is_past_participle(verb) => Some("is"),
            "d" if PARTICIPLE_LIKE_BASE_FORMS.contains_ignore_case(verb) => None,
            "d" if is_past_participle(verb) || verb == "better" => Some("had"),
            "d" => Some("would"),
            _ => None,
        }
    }
}
