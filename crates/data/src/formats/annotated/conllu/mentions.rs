//! Mentions from the `Entity` attribute, whose brackets are read from left to right.

use std::collections::HashMap;
use std::ops::Range;

use super::row::{Id, Row};
use crate::error::{ContentError, excerpt};
use crate::formats::annotated::brackets::{self, Entities, OpenBrackets};
use crate::limits::OPEN_BRACKETS;
use crate::{Dependency, Entity, Mention, Span, syntax};

/// Which of an opening bracket's hyphen-separated fields hold the entity's id and the head.
#[derive(Clone, Copy, Default)]
pub(super) struct EntityFields {
    id: usize,
    head: Option<usize>,
}

impl EntityFields {
    /// Reads the value of `# global.Entity`.
    pub fn new(names: &str, line: usize) -> Result<Self, ContentError> {
        let find = |wanted: &str| names.split('-').position(|name| name == wanted);
        let id = find("eid").or_else(|| find("GRP"));
        let id = id.ok_or_else(|| {
            ContentError::malformed(line, "`global.Entity` has no `eid` or `GRP`")
        })?;
        Ok(Self {
            id,
            head: find("head"),
        })
    }
}

/// An opening bracket.
struct Opening<'a> {
    line: usize,
    id: &'a str,
    entity: usize,
    first_node: usize,
    /// The head's place among the mention's nodes, counted from 1.
    head: Option<usize>,
    /// The two numbers in `e1[1/2]`.
    part: usize,
    parts: usize,
}

/// A mention whose later parts may be still to come.
struct PartialMention<'a> {
    opening: Opening<'a>,
    nodes: Vec<Range<usize>>,
}

/// Collects the mentions of a document from its nodes: words and empty nodes, in order.
pub(super) struct Mentions<'a, 'd> {
    tree: Option<&'d [Dependency]>,
    /// For each node, and for the end, the number of words before it.
    words_before: Vec<usize>,
    open: OpenBrackets<'a, Opening<'a>>,
    partials: HashMap<&'a str, Vec<PartialMention<'a>>>,
    entities: Entities<'a>,
}

impl<'a, 'd> Mentions<'a, 'd> {
    pub fn new(tree: Option<&'d [Dependency]>) -> Self {
        Self {
            tree,
            words_before: vec![0],
            open: OpenBrackets::default(),
            partials: HashMap::new(),
            entities: Entities::default(),
        }
    }

    pub fn read(&mut self, row: &Row<'a>, fields: EntityFields) -> Result<(), ContentError> {
        let node = self.words_before.len() - 1;
        let is_word = matches!(row.id, Id::Word(_));
        self.words_before
            .push(self.words_before[node] + usize::from(is_word));
        let Some(cell) = row.entity_brackets() else {
            return Ok(());
        };
        let unreadable =
            || ContentError::malformed(row.line, format!("cannot read `Entity={}`", excerpt(cell)));
        for bracket in brackets::split(cell).ok_or_else(unreadable)? {
            let mut label = bracket.label;
            if bracket.opens {
                let opening;
                (label, opening) = self
                    .opening(label, fields, node, row.line)
                    .ok_or_else(unreadable)?;
                self.open.open(label, row.line, opening)?;
            }
            if bracket.closes {
                let opening = self.open.close(label, row.line)?;
                self.add_part(opening, node)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Entity>, ContentError> {
        self.open.finish()?;
        let partials = self.partials.values().flatten();
        match partials.min_by_key(|partial| (partial.opening.line, partial.opening.id)) {
            Some(partial) => Err(missing_part(&partial.opening, partial.nodes.len() + 1)),
            None => Ok(self.entities.finish()),
        }
    }

    /// The label that will close this bracket, and what the bracket says.
    fn opening(
        &mut self,
        text: &'a str,
        fields: EntityFields,
        node: usize,
        line: usize,
    ) -> Option<(&'a str, Opening<'a>)> {
        let field = |index| text.split('-').nth(index).filter(|field| !field.is_empty());
        let label = field(fields.id)?;
        let head = fields
            .head
            .and_then(field)
            .map(str::parse)
            .transpose()
            .ok()?;
        let (id, part, parts) = split_part(label)?;
        let entity = self.entities.index(id);
        Some((
            label,
            Opening {
                line,
                id,
                entity,
                first_node: node,
                head,
                part,
                parts,
            },
        ))
    }

    fn add_part(&mut self, opening: Opening<'a>, last_node: usize) -> Result<(), ContentError> {
        let nodes = opening.first_node..last_node + 1;
        let partials = self.partials.entry(opening.id).or_default();
        let mut partial = if opening.part == 1 {
            PartialMention {
                opening,
                nodes: Vec::new(),
            }
        } else {
            let awaits = |partial: &PartialMention| {
                (partial.nodes.len() + 1, partial.opening.parts) == (opening.part, opening.parts)
            };
            let index = partials.iter().rposition(awaits);
            let mut partial =
                partials.remove(index.ok_or_else(|| missing_part(&opening, opening.part - 1))?);
            partial.opening.head = partial.opening.head.or(opening.head);
            partial
        };
        partial.nodes.push(nodes);
        if partial.nodes.len() < partial.opening.parts {
            OPEN_BRACKETS
                .check(partials.len() + 1)
                .map_err(|cause| cause.at(partial.opening.line))?;
            partials.push(partial);
        } else {
            let mention = self.mention(&partial)?;
            self.entities.add(partial.opening.entity, mention);
        }
        Ok(())
    }

    fn mention(
        &self,
        PartialMention { opening, nodes }: &PartialMention,
    ) -> Result<Mention, ContentError> {
        let words: Vec<Span> = nodes.iter().filter_map(|run| self.words_in(run)).collect();
        let empty_before = |node: usize| node - self.words_before[node];
        let empty_nodes = nodes
            .iter()
            .map(|run| empty_before(run.start)..empty_before(run.end));
        let mut empty_head = None;
        let head = match opening.head {
            Some(place) => {
                let mut nodes = nodes.iter().cloned().flatten();
                let node = place
                    .checked_sub(1)
                    .and_then(|index| nodes.nth(index))
                    .ok_or_else(|| {
                        ContentError::malformed(
                            opening.line,
                            format!("the head {place} is outside its mention"),
                        )
                    })?;
                let word = self.words_in(&(node..node + 1)).map(Span::start);
                empty_head = word.is_none().then(|| empty_before(node));
                word
            }
            None => self.tree.and_then(|tree| syntax::head(&words, tree)),
        };
        Ok(Mention::from_parts(words, empty_nodes.collect(), head).with_empty_head(empty_head))
    }

    fn words_in(&self, nodes: &Range<usize>) -> Option<Span> {
        Span::non_empty(self.words_before[nodes.start], self.words_before[nodes.end])
    }
}

/// The id and the two numbers of `e1[1/2]`. A plain id is part 1 of 1.
fn split_part(label: &str) -> Option<(&str, usize, usize)> {
    let Some((id, numbers)) = label.split_once('[') else {
        return Some((label, 1, 1));
    };
    let (part, parts) = numbers.strip_suffix(']')?.split_once('/')?;
    let (part, parts) = (part.parse().ok()?, parts.parse().ok()?);
    (1..=parts).contains(&part).then_some((id, part, parts))
}

fn missing_part(opening: &Opening, part: usize) -> ContentError {
    let (id, parts) = (excerpt(opening.id), opening.parts);
    let message = format!("this discontinuous mention lacks its part `{id}[{part}/{parts}]`");
    ContentError::malformed(opening.line, message)
}
