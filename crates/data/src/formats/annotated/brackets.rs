//! The bracket notation for mentions, which CoNLL-2012 and CoNLL-U share.

use std::collections::HashMap;

use crate::error::{ContentError, excerpt};
use crate::limits::OPEN_BRACKETS;
use crate::{Cause, Entity, Mention};

/// One bracket and its label: `(7`, `7)` or `(7)`.
#[derive(Clone, Copy)]
pub(super) struct Bracket<'a> {
    pub label: &'a str,
    pub opens: bool,
    pub closes: bool,
}

/// The brackets of a cell from left to right, with or without pipes between them, or `None` if it
/// holds anything else.
pub(super) fn split(cell: &str) -> Option<Vec<Bracket<'_>>> {
    let mut brackets = Vec::new();
    let mut rest = cell;
    while !rest.is_empty() {
        let opens = rest.starts_with('(');
        rest = &rest[usize::from(opens)..];
        let (label, after) = rest.split_at(rest.find(['(', ')', '|']).unwrap_or(rest.len()));
        let closes = after.starts_with(')');
        if label.is_empty() || !(opens || closes) {
            return None;
        }
        brackets.push(Bracket {
            label,
            opens,
            closes,
        });
        rest = &after[usize::from(closes)..];
        rest = rest.strip_prefix('|').unwrap_or(rest);
    }
    (!brackets.is_empty()).then_some(brackets)
}

/// The brackets that await their partners, with a stack for each label: one label can nest in
/// itself, and different labels can cross.
pub(super) struct OpenBrackets<'a, T> {
    stacks: HashMap<&'a str, Vec<(usize, T)>>,
    count: usize,
}

impl<T> Default for OpenBrackets<'_, T> {
    fn default() -> Self {
        Self {
            stacks: HashMap::new(),
            count: 0,
        }
    }
}

impl<'a, T> OpenBrackets<'a, T> {
    pub fn open(&mut self, label: &'a str, line: usize, opening: T) -> Result<(), ContentError> {
        self.count += 1;
        OPEN_BRACKETS
            .check(self.count)
            .map_err(|cause| cause.at(line))?;
        self.stacks.entry(label).or_default().push((line, opening));
        Ok(())
    }

    /// What was recorded at the latest open bracket with this label.
    pub fn close(&mut self, label: &str, line: usize) -> Result<T, ContentError> {
        let (_, opening) = (self.stacks.get_mut(label).and_then(Vec::pop))
            .ok_or_else(|| Cause::UnopenedBracket(excerpt(label)).at(line))?;
        self.count -= 1;
        Ok(opening)
    }

    /// Reports the earliest bracket that is still open.
    pub fn finish(self) -> Result<(), ContentError> {
        let stacks = self.stacks.iter();
        match stacks
            .filter_map(|(label, stack)| Some((stack.first()?.0, label)))
            .min()
        {
            Some((line, label)) => Err(Cause::UnclosedBracket(excerpt(label)).at(line)),
            None => Ok(()),
        }
    }
}

/// Mentions gathered by entity, with entities in the order in which they are first named.
#[derive(Default)]
pub(super) struct Entities<'a> {
    indices: HashMap<&'a str, usize>,
    mentions: Vec<Vec<Mention>>,
}

impl<'a> Entities<'a> {
    pub fn index(&mut self, id: &'a str) -> usize {
        *self.indices.entry(id).or_insert_with(|| {
            self.mentions.push(Vec::new());
            self.mentions.len() - 1
        })
    }

    pub fn add(&mut self, entity: usize, mention: Mention) {
        self.mentions[entity].push(mention);
    }

    pub fn finish(mut self) -> Vec<Entity> {
        self.mentions
            .iter_mut()
            .for_each(|mentions| mentions.sort());
        self.mentions.into_iter().map(Entity::new).collect()
    }
}
