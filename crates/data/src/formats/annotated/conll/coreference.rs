//! The last column.

use super::table::Row;
use crate::error::{ContentError, excerpt};
use crate::formats::annotated::brackets::{self, Bracket, Entities, OpenBrackets};
use crate::{Entity, Span};

/// Whether this could be the content of the coreference column.
pub(super) fn is_cell(field: &str) -> bool {
    parse_cell(field).is_some()
}

pub(super) fn has_brackets(field: &str) -> bool {
    parse_cell(field).is_some_and(|brackets| !brackets.is_empty())
}

/// Whether a bracket has more than a number, as GUM's `(place-3` does.
pub(super) fn has_labels(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
}

fn parse_cell(cell: &str) -> Option<Vec<Bracket<'_>>> {
    if matches!(cell, "" | "-" | "_") {
        return Some(Vec::new());
    }
    // Every label has a number, which tells it from a parse bit or a named entity such as `(ORG*`.
    let is_numbered = |bracket: &Bracket| bracket.label.bytes().any(|byte| byte.is_ascii_digit());
    brackets::split(cell).filter(|brackets| brackets.iter().all(is_numbered))
}

pub(super) fn entities(rows: &[Row]) -> Result<Vec<Entity>, ContentError> {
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
