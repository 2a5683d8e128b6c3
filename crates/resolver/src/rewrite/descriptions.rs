//! Putting a proper name at a description such as "the company".

use triad_data::Span;
use triad_data::english::{
    COPULAS, DEMONSTRATIVES, NounClass, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS,
    RELATIVE_PRONOUNS, has_plural_form, is_common_word, is_person_noun, is_personal_title,
};

use super::Style;
use super::name::{Number, noun_phrase_end};
use super::rewriter::{Change, Rewriter};
use super::words::{Words, is_contraction, is_word, with_capitals_of};
use crate::{Entity, Mention};

impl<'a> Rewriter<'a> {
    /// The name replaces a bare description. One that says more, such as "the Leeds welder", keeps
    /// its words and is followed by the name.
    pub(super) fn change_description(
        &self,
        entity: &'a Entity,
        mention: &Mention,
    ) -> Option<Change<'a>> {
        let (words, index) = (self.words, entity.id - 1);
        let phrase = without_ending(words, mention.words);
        let end = noun_phrase_end(words, phrase, self.speller.referent_of(index))?;
        let is_in_word = words.is_hyphen(end) || words.is_joined(end) && is_word(&words.lower[end]);
        if !is_definite(words, Span::new(phrase.start(), end)) || is_in_word {
            return None;
        }
        let is_possessive = end == phrase.end() && phrase != mention.words;
        let (mut name, score) = self.speller.spell_for(index, mention, is_possessive)?;
        let copied = self.speller.name(index);
        // "The couple is" cannot become "Ilse and Bram is".
        let is_plural = name.contains(" and ")
            || match copied {
                Some(name) => name.is_only_plural,
                None => Number::of_given(&entity.name) == Number::Plural,
            };
        let is_replaced = self.style == Style::Replace && !is_plural && is_bare(words, phrase);
        let (span, prose) = if is_replaced {
            // One full stop serves "Acme Inc." and the sentence.
            if name.ends_with('.') && words.beside(mention.words.last(), 1) == "." {
                name.pop();
            }
            let first = words.written(phrase.start());
            (mention.words, with_capitals_of(first, name))
        } else {
            let has_ending = is_possessive || is_contraction(words.beside(end - 1, 1));
            let last = Span::new(end - 1, end + usize::from(has_ending));
            (last, format!("{} [{name}]", words.layout.prose(last)))
        };
        Some(Change {
            words: span,
            prose,
            score,
            entity,
            source: copied.map(|name| &entity.mentions[name.index]),
        })
    }
}

/// As "the Company" and "the Colonel" are, though their capitals make them look like names.
pub(super) fn is_capitalised_description(words: &Words, mention: Span) -> bool {
    match &words.lower[without_ending(words, mention).range()] {
        [article, noun] if article == "the" => {
            is_common_word(noun)
                || is_person_noun(noun)
                || is_personal_title(noun)
                || NounClass::of(noun).is_some()
        }
        _ => false,
    }
}

fn without_ending(words: &Words, mention: Span) -> Span {
    let has_ending = mention.len() > 1 && POSSESSIVE_MARKERS.contains(&words.lower[mention.last()]);
    Span::new(mention.start(), mention.end() - usize::from(has_ending))
}

/// "A welder" and "welders" tell what someone is, and do not refer back.
fn is_definite(words: &Words, phrase: Span) -> bool {
    let [first, rest @ ..] = &words.lower[phrase.range()] else {
        return false;
    };
    let is_owned = POSSESSIVE_DETERMINERS.contains(first)
        || rest.iter().any(|word| POSSESSIVE_MARKERS.contains(word));
    !rest.is_empty() && (first == "the" || DEMONSTRATIVES.contains(first) || is_owned)
}

/// An article and a singular noun, in a place where a name would say the same. It would not in
/// "She is the mayor".
fn is_bare(words: &Words, phrase: Span) -> bool {
    let [article, noun] = &words.lower[phrase.range()] else {
        return false;
    };
    let (before, next) = (
        words.beside(phrase.start(), -1),
        words.beside(phrase.last(), 1),
    );
    let is_predicate = COPULAS.contains(before) || matches!(before, "as" | "be" | "been" | "am");
    let is_modified = next == "of" || RELATIVE_PRONOUNS.contains(next);
    let is_singular = matches!(article.as_str(), "the" | "this" | "that") && !has_plural_form(noun);
    is_singular && !is_predicate && !is_modified
}
