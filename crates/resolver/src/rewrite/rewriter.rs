//! Deciding each pronoun's edit.

use triad_data::english::{THIRD_PERSON_POSSESSIVES, THIRD_PERSON_PRONOUNS};
use triad_data::{MentionKind, Span};

use super::name::{Name, Number};
use super::options::{RewriteOptions, Style};
use super::speller::Speller;
use super::verbs::{self, Verb};
use super::words::{Words, is_contraction, with_capitals_of};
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
    pub words: &'a Words<'a>,
    entities: &'a [Entity],
    pub style: Style,
    pub speller: Speller<'a>,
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

    pub(super) fn change(&self, at: usize) -> Option<Change<'a>> {
        let index = self.speller.entity_at(at).filter(|_| self.is_pronoun(at))?;
        let (entity, copied) = (&self.entities[index], self.speller.name(index));
        let (name, score) = self.speller.spell(at, self.is_possessive(at, entity))?;
        let (words, prose) = match self.style {
            Style::Replace => self.replacement(at, name, copied)?,
            Style::Annotate => self.annotation(at, &name),
        };
        let source = copied.map(|name| &entity.mentions[name.index]);
        Some(Change {
            words,
            prose,
            score,
            entity,
            source,
        })
    }

    /// "IT" is an acronym, unless its whole sentence is in capitals.
    fn is_pronoun(&self, at: usize) -> bool {
        let (words, pronoun) = (self.words, Span::new(at, at + 1).into());
        THIRD_PERSON_PRONOUNS.contains(&words.lower[at])
            && (words.document.kind(&pronoun) == MentionKind::Pronoun || words.is_in_capitals(at))
            && !constructions::is_compound(words, at)
    }

    fn is_possessive(&self, at: usize, entity: &Entity) -> bool {
        let mentions = &entity.mentions;
        let earlier = &mentions[..mentions.partition_point(|one| one.words.start() < at)];
        match self.words.lower[at].as_str() {
            "her" => her::is_possessive(self.words, at, earlier),
            pronoun => THIRD_PERSON_POSSESSIVES.contains(pronoun),
        }
    }

    /// A contraction stays whole, since "she [Ilse]'s" would read as a possessive.
    pub(super) fn annotation(&self, at: usize, name: &str) -> (Span, String) {
        let is_contracted =
            is_contraction(self.words.beside(at, 1)) && !self.words.starts_line(at + 1);
        let words = Span::new(at, at + 1 + usize::from(is_contracted));
        let pronoun = self.words.layout.prose(words);
        (words, format!("{pronoun} [{name}]"))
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
        let number = name.map_or_else(|| Number::of_given(&new), |name| name.number);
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
        let new = with_capitals_of(words.written(at), new);
        Some((Span::new(at, end), new))
    }
}
