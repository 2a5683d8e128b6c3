//! Constituency trees from bits such as `(S(NP*` and `*))`, in which `*` is the word.

use super::table::Table;
use crate::error::{ContentError, excerpt};
use crate::limits::OPEN_BRACKETS;
use crate::{Cause, Constituent, Span};

/// The phrases of all sentences, or `None` if the column holds none.
pub(super) fn constituents(table: &Table) -> Result<Option<Vec<Constituent>>, ContentError> {
    let mut phrases = Vec::new();
    // The index and line of each phrase that is still open.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut position = 0;
    for sentence in table.sentences() {
        for row in sentence {
            let bit = (table.columns.parse_bit(row)).and_then(|bit| bit.split_once('*'));
            let (before, after) = bit.unwrap_or_default();
            let word = Span::inclusive(position, position);
            for label in before.split('(').skip(1) {
                open.push((phrases.len(), row.line));
                OPEN_BRACKETS
                    .check(open.len())
                    .map_err(|cause| cause.at(row.line))?;
                phrases.push(Constituent {
                    label: label.to_owned(),
                    span: word,
                });
            }
            for _ in after.matches(')') {
                let unopened = || Cause::UnopenedBracket("*".into()).at(row.line);
                let span = &mut phrases[open.pop().ok_or_else(unopened)?.0].span;
                *span = Span::inclusive(span.start(), position);
            }
            position += 1;
        }
        if let Some(&(index, line)) = open.first() {
            return Err(Cause::UnclosedBracket(excerpt(&phrases[index].label)).at(line));
        }
    }
    Ok((!phrases.is_empty()).then_some(phrases))
}
