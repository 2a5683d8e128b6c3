//! The rows of one document: their columns, their sentences, and whether they line up.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::columns::{self, Columns};
use super::coreference::is_cell;
use super::row::{FIXED_COLUMNS, Row};
use crate::Cause;
use crate::error::{ContentError, excerpt};

/// Rows that are known to line up.
pub(super) struct Table<'a> {
    rows: Vec<Row<'a>>,
    pub columns: Columns,
}

impl<'a> Table<'a> {
    pub fn new(mut rows: Vec<Row<'a>>) -> Result<Self, ContentError> {
        columns::join_names(&mut rows);
        if has_empty_last_columns(&rows) {
            let short = rows.iter_mut().filter(|row| row.may_end_in_empty_column());
            short.for_each(|row| row.fields.push(""));
        }
        let width = most_frequent(rows.iter().map(|row| row.fields.len().min(FIXED_COLUMNS)));
        if let Some(row) = rows.first().filter(|_| width < 2) {
            return Err(ContentError::malformed(
                row.line,
                "a row needs a word and a coreference column",
            ));
        }
        let columns = Columns::of(&rows, width);
        let mut table = Self { rows, columns };
        table.check_widths(width)?;
        table.rejoin_sentences()?;
        Ok(table)
    }

    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    /// Each row, with its index and the order of its columns.
    pub fn into_rows(self) -> impl Iterator<Item = (usize, Row<'a>, Columns)> {
        let Self { rows, columns } = self;
        (rows.into_iter().enumerate()).map(move |(index, row)| (index, row, columns))
    }

    pub fn sentences(&self) -> impl Iterator<Item = &[Row<'a>]> {
        sentences(&self.rows)
    }

    pub fn word(&self, row: &Row<'a>) -> &'a str {
        row.fields[self.columns.word()]
    }

    fn check_widths(&self, document_width: usize) -> Result<(), ContentError> {
        for sentence in self.sentences() {
            let expected = match document_width {
                FIXED_COLUMNS => most_frequent(sentence.iter().map(|row| row.fields.len())),
                narrow => narrow,
            };
            let expected = expected.max(document_width);
            if let Some(row) = sentence.iter().find(|row| row.fields.len() != expected) {
                let found = row.fields.len();
                return Err(Cause::RaggedRow { found, expected }.at(row.line));
            }
        }
        Ok(())
    }

    /// Where words are numbered sentence by sentence, a blank line that the numbering runs across
    /// is a stray one.
    fn rejoin_sentences(&mut self) -> Result<(), ContentError> {
        let Some(column) = self.columns.word().checked_sub(1) else {
            return Ok(());
        };
        let numbers = self.rows.iter().map(|row| word_number(row, column));
        let numbers: Vec<usize> = numbers.collect::<Result<_, _>>()?;
        let continues = |pair: &[usize]| pair[0].checked_add(1) == Some(pair[1]);
        if !numbers.windows(2).all(continues) {
            for (row, pair) in self.rows.iter_mut().skip(1).zip(numbers.windows(2)) {
                row.starts_sentence &= !continues(pair);
            }
        }
        Ok(())
    }
}

fn sentences<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r [Row<'a>]> {
    rows.chunk_by(|_, next| !next.starts_sentence)
}

fn word_number(row: &Row, column: usize) -> Result<usize, ContentError> {
    row.fields[column].parse().map_err(|_| {
        let (found, column) = (excerpt(row.fields[column]), column + 1);
        let message = format!("expected the word's number in column {column}, but found `{found}`");
        ContentError::malformed(row.line, message)
    })
}

/// A tab at the end of a row is an empty column in LitBank, and a stray one in the reference
/// scorer's own tests. The reading under which more rows line up is the right one.
fn has_empty_last_columns(rows: &[Row]) -> bool {
    let misfits = |is_short: fn(&Row) -> bool| -> usize {
        let width = |row: &Row| row.fields.len() + usize::from(is_short(row));
        let in_sentence = |sentence: &[Row]| {
            let usual = most_frequent(sentence.iter().map(width));
            let fits = |row| width(row) == usual && (is_short(row) || is_cell(row.coreference()));
            sentence.iter().filter(|&row| !fits(row)).count()
        };
        sentences(rows).map(in_sentence).sum()
    };
    rows.iter().any(Row::may_end_in_empty_column)
        && misfits(|row| row.may_end_in_empty_column()) < misfits(|_| false)
}

/// The most frequent width, or the earliest of several.
fn most_frequent(widths: impl Iterator<Item = usize>) -> usize {
    let mut tallies = HashMap::new();
    for (index, width) in widths.enumerate() {
        tallies.entry(width).or_insert((0_usize, Reverse(index))).0 += 1;
    }
    let most_frequent = tallies.into_iter().max_by_key(|&(_, tally)| tally);
    most_frequent.map_or(0, |(width, _)| width)
}
