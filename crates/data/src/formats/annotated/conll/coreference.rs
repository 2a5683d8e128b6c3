//! The last column.

use super::row::Row;
use crate::error::{ContentError, excerpt};
use crate::formats::annotated::brackets::{self, Bracket, Entities, OpenBrackets};
use crate::{Entity, Span};

/// Whether this could be the content of the coreference column.
pub(super) fn is_cell(field: &str) -> bool {
    labelled(field).or_else(|| numbered(field)).is_some()
}

pub(super) fn has_brackets(field: &str) -> bool {
    (labelled(field).or_else(|| numbered(field))).is_some_and(|brackets| !brackets.is_empty())
}

/// Whether a bracket has more than a number, as GUM's `(place-3` does.
pub(super) fn has_labels(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
}

/// Brackets with any labels, and at most a pipe between them.
fn labelled(cell: &str) -> Option<Vec<Bracket<'_>>> {
    if matches!(cell, "" | "-" | "_") {
        return Some(Vec::new());
    }
    // Every label has a number, which tells it from a parse bit or a named entity such as `(ORG*`.
    let is_numbered = |bracket: &Bracket| bracket.label.bytes().any(|byte| byte.is_ascii_digit());
    brackets::split(cell).filter(|brackets| brackets.iter().all(is_numbered))
}

/// Brackets as the reference scorer finds them: a label is a number, and any punctuation may lie
/// between them, as in `2)_1)`.
fn numbered(cell: &str) -> Option<Vec<Bracket<'_>>> {
    if matches!(cell, "" | "-" | "_") {
        return Some(Vec::new());
    }
    let is_separator = |next: char| !next.is_alphanumeric() && !matches!(next, '(' | ')' | '*');
    let mut found = Vec::new();
    for part in cell.split(is_separator).filter(|part| !part.is_empty()) {
        found.extend(brackets::split(part)?);
    }
    (!found.is_empty() && !has_labels(cell)).then_some(found)
}

pub(super) fn entities(rows: &[Row]) -> Result<Vec<Entity>, ContentError> {
    read(rows, labelled).or_else(|error| {
        match rows.iter().any(|row| has_labels(row.coreference())) {
            true => Err(error),
            false => read(rows, numbered),
        }
    })
}

fn read(
    rows: &[Row],
    parse_cell: fn(&str) -> Option<Vec<Bracket<'_>>>,
) -> Result<Vec<Entity>, ContentError> {
    let mut entities = Entities::default();
    let mut open = OpenBrackets::default();
    for (position, row) in rows.iter().enumerate() {
        let mut brackets = parse_cell(row.coreference()).ok_or_else(|| not_a_cell(row))?;
        // The reference scorer takes one-word mentions, then openings, then closings, whatever
        // their order in the cell. That decides what `0)|(0` means.
        brackets.sort_by_key(|bracket| (!bracket.opens, !bracket.closes));
        for Bracket {
            label,
            opens,
            closes,
        } in brackets
        {
            let entity = entities.index(label);
            if opens {
                open.open(label, row.line, position)?;
            }
            if closes {
                let first = open.close(label, row.line)?;
                entities.add(entity, Span::inclusive(first, position).into());
            }
        }
    }
    open.finish()?;
    Ok(entities.finish())
}

fn not_a_cell(row: &Row) -> ContentError {
    let found = excerpt(row.coreference());
    let message = format!(
        "expected `-` or brackets such as `(7`, `7)` and `(7)` in the last column, \
         but found `{found}`"
    );
    ContentError::malformed(row.line, message)
}
