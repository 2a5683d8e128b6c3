//! Deciding each pronoun's edit.

use triad_data::english::{THIRD_PERSON_POSSESSIVES, THIRD_PERSON_PRONOUNS, has_plural_form};
use triad_data::{MentionKind, Span};

use super::capitals::{capitalised, is_in_capitals};
use super::name::{Name, Number};
use super::options::{RewriteOptions, Style};
use super::speller::Speller;
use super::verbs::{self, Verb};
use super::words::Words;
use super::{constructions, her};
use crate::{Entity, Mention};

/// Prose to put in place of some words.
pub(super) struct Change<'a> {
    pub words: Span,
    pub prose: String,
    pub score: f64,
    pub entity: &'a Entity,
    pub source: Option<&'a Mention>,
}

pub(super) struct Rewriter<'a> {
    words: &'a Words<'a>,
    entities: &'a [Entity],
    style: Style,
    speller: Speller<'a>,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(
        words: &'a Words<'a>,
        entities: &'a [Entity],
        options: &RewriteOptions,
    ) -> Self {
        Self {
            words,
            entities,
            style: options.style,
            speller: Speller::new(words, entities, options.min_score),
        }
    }

    /// In the order of the text.
    pub(super) fn changes(&self) -> impl Iterator<Item = Change<'a>> {
        (0..self.words.lower.len()).filter_map(|at| self.change(at))
    }

    fn change(&self, at: usize) -> Option<Change<'a>> {
        let (words, index) = (self.words, self.speller.entity_at(at)?);
        let (entity, pronoun) = (&self.entities[index], Span::new(at, at + 1));
        let is_pronoun = THIRD_PERSON_PRONOUNS.contains(&words.lower[at])
            && (words.document.kind(&pronoun.into()) == MentionKind::Pronoun
                || words.document.is_title(at)
                    && is_in_capitals(words.written(words.sentence(at).start()))
                    && at > words.sentence(at).start());
        if !is_pronoun || constructions::is_compound(words, at) {
            return None;
        }
        let earlier = &entity.mentions[..entity
            .mentions
            .partition_point(|mention| mention.words.start() < at)];
        let is_possessive = THIRD_PERSON_POSSESSIVES.contains(&words.lower[at])
            || words.lower[at] == "her" && her::is_possessive(words, at, earlier);
        let (name, score) = self.speller.spell(at, is_possessive)?;
        let copied = self.speller.name(index);
        let (words, prose) = match self.style {
            Style::Replace => self.replacement(at, name, copied)?,
            Style::Annotate => self.annotation(at, &name),
        };
        let source = copied.and_then(|name| {
            let index = entity
                .mentions
                .binary_search_by_key(&name.mention, |mention| mention.words);
            entity.mentions.get(index.ok()?)
        });
        Some(Change {
            words,
            prose,
            score,
            entity,
            source,
        })
    }

    /// A contraction stays whole, since "she [Ilse]'s" would read as a possessive.
    fn annotation(&self, at: usize, name: &str) -> (Span, String) {
        let is_contracted = matches!(
            self.words.beside(at, 1),
            "'s" | "'d" | "'ll" | "'re" | "'ve"
        ) && !self.words.starts_line(at + 1);
        let words = Span::new(at, at + 1 + usize::from(is_contracted));
        (
            words,
            format!("{} [{name}]", self.words.layout.prose(words)),
        )
    }

    fn replacement(
        &self,
        at: usize,
        mut new: String,
        name: Option<&Name>,
    ) -> Option<(Span, String)> {
        let words = self.words;
        if constructions::needs_pronoun(words, at, name) {
            return None;
        }
        let number = name.map_or_else(|| given_number(&new), |name| name.number);
        let mut end = at + 1;
        match verbs::after_name(words, at, number)? {
            // One edit cannot keep the line break.
            Verb::Becomes(_) if words.starts_line(at + 1) => return None,
            Verb::Becomes(verb) => (new, end) = (format!("{new} {verb}"), at + 2),
            Verb::StaysContracted if new.ends_with(['s', '.']) => return None,
            // One full stop serves "Acme Inc." and the sentence.
            Verb::Stays if new.ends_with('.') && words.beside(at, 1) == "." => _ = new.pop(),
            Verb::Stays | Verb::StaysContracted => {}
        }
        let new = match words.written(at) {
            pronoun if is_in_capitals(pronoun) => new.to_uppercase(),
            pronoun if pronoun.starts_with(char::is_uppercase) => capitalised(&new),
            _ => new,
        };
        Some((Span::new(at, end), new))
    }
}

/// The number of a name that the input gave, which only its spelling can tell.
fn given_number(name: &str) -> Number {
    let last = name.rsplit(' ').next().unwrap_or_default();
    match has_plural_form(&last.to_lowercase()) {
        _ if name.contains(" and ") => Number::Plural,
        true if last.starts_with(char::is_lowercase) || name.starts_with("the ") => Number::Plural,
        true => Number::Unknown,
        false => Number::Singular,
    }
}
