//! The rows of one document: their columns, their sentences, and whether they line up.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::coreference::{has_brackets, is_cell};
use crate::Cause;
use crate::error::{ContentError, excerpt};

const TAG: usize = 4;
const PARSE_BIT: usize = 5;
const SPEAKER: usize = 9;
/// Only beyond this width, where each predicate has a column, may sentences differ in width.
const FIXED_COLUMNS: usize = 12;

/// The line of one word.
pub(super) struct Row<'a> {
    pub line: usize,
    /// Never empty.
    fields: Vec<&'a str>,
    ends_in_tab: bool,
    pub starts_sentence: bool,
}

impl<'a> Row<'a> {
    /// The row on a line that is not blank, or `None` for a comment.
    pub fn new(line: usize, content: &'a str, after_blank: bool) -> Option<Self> {
        let fields = split_fields(content.trim_matches([' ', '\t']));
        // With only two columns, the word comes first and may itself start with `#`.
        let is_word = matches!(fields[..], [_, cell] if is_cell(cell));
        (is_word || !fields.first()?.starts_with('#')).then(|| Self {
            line,
            fields,
            ends_in_tab: content.trim_end_matches(' ').ends_with('\t'),
            starts_sentence: after_blank,
        })
    }

    pub fn fields(&self) -> &[&'a str] {
        &self.fields
    }

    pub fn tag(&self) -> Option<&'a str> {
        self.before_coreference(TAG)
    }

    pub fn parse_bit(&self) -> Option<&'a str> {
        self.before_coreference(PARSE_BIT)
    }

    pub fn speaker(&self) -> Option<&'a str> {
        self.before_coreference(SPEAKER)
    }

    pub fn coreference(&self) -> &'a str {
        self.fields[self.fields.len() - 1]
    }

    fn before_coreference(&self, column: usize) -> Option<&'a str> {
        (column + 1 < self.fields.len()).then(|| self.fields[column])
    }

    /// LitBank leaves the last column empty where there is no mention. An editor may then trim the
    /// tab, which leaves the row ending in `_`.
    fn may_end_in_empty_column(&self) -> bool {
        let last = self.coreference();
        (self.ends_in_tab || last == "_") && !has_brackets(last)
    }
}

/// Rows that are known to line up.
pub(super) struct Table<'a> {
    rows: Vec<Row<'a>>,
    word_column: usize,
}

impl<'a> Table<'a> {
    pub fn new(mut rows: Vec<Row<'a>>) -> Result<Self, ContentError> {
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
        // The dialects drop columns from the left: id, part and number come before the word.
        let word_column = width.saturating_sub(2).min(3);
        let mut table = Self { rows, word_column };
        table.check_widths(width)?;
        table.rejoin_sentences()?;
        Ok(table)
    }

    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }

    pub fn into_rows(self) -> Vec<Row<'a>> {
        self.rows
    }

    pub fn sentences(&self) -> impl Iterator<Item = &[Row<'a>]> {
        sentences(&self.rows)
    }

    pub fn word(&self, row: &Row<'a>) -> &'a str {
        row.fields[self.word_column]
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
        let Some(column) = self.word_column.checked_sub(1) else {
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

/// Between tabs a field may hold spaces, as a speaker's name does, or be empty, as a word of
/// OntoGUM can be. A row that starts out with spaces is split on any run of spaces and tabs.
fn split_fields(row: &str) -> Vec<&str> {
    let mut fields = Vec::with_capacity(FIXED_COLUMNS + 1);
    match row.split_once('\t') {
        Some((first, _)) if !first.trim_end().contains(' ') => {
            // On fields this short, a list of characters is searched faster than one character.
            fields.extend(row.split(['\t']).map(|field| field.trim_matches([' '])));
        }
        _ => fields.extend(row.split_ascii_whitespace()),
    }
    fields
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
