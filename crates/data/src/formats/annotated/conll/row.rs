//! The line of one word, split into its fields.

use std::ops::Range;

use super::coreference::{has_brackets, is_cell};
use crate::formats::annotated::raw::place;

/// Only beyond this width, where each predicate has a column, may sentences differ in width.
pub(super) const FIXED_COLUMNS: usize = 12;

pub(super) struct Row<'a> {
    pub line: usize,
    /// Never empty.
    pub fields: Vec<&'a str>,
    /// The whole row, if it was split on spaces, which may have cut a field in parts.
    spaced: Option<&'a str>,
    ends_in_tab: bool,
    pub starts_sentence: bool,
}

impl<'a> Row<'a> {
    /// The row on a line that is not blank, or `None` for a comment.
    pub fn new(line: usize, content: &'a str, after_blank: bool) -> Option<Self> {
        let row = content.trim_matches([' ', '\t']);
        let (fields, spaced) = match split_on_tabs(row) {
            Some(fields) => (fields, None),
            None => (row.split_ascii_whitespace().collect(), Some(row)),
        };
        // With only two columns, the word comes first and may itself start with `#`.
        let is_word = matches!(fields[..], [_, cell] if is_cell(cell));
        (is_word || !fields.first()?.starts_with('#')).then(|| Self {
            line,
            fields,
            spaced,
            ends_in_tab: content.trim_end_matches(' ').ends_with('\t'),
            starts_sentence: after_blank,
        })
    }

    pub fn coreference(&self) -> &'a str {
        self.fields[self.fields.len() - 1]
    }

    /// A field, unless it is the last, which holds the coreference.
    pub fn get(&self, column: usize) -> Option<&'a str> {
        (column + 1 < self.fields.len()).then(|| self.fields[column])
    }

    pub fn number(&self, column: usize) -> Option<usize> {
        self.get(column)?.parse().ok()
    }

    pub fn is_split_on_spaces(&self) -> bool {
        self.spaced.is_some()
    }

    /// Makes one field of several that were split on spaces.
    pub fn join(&mut self, columns: Range<usize>) {
        if let Some(row) = self.spaced {
            let [first, last] = [columns.start, columns.end - 1].map(|at| self.fields[at]);
            let joined = &row[place(row, first).start..place(row, last).end];
            self.fields.splice(columns, [joined]);
        }
    }

    /// LitBank leaves the last column empty where there is no mention. An editor may then trim the
    /// tab, which leaves the row ending in `_`.
    pub fn may_end_in_empty_column(&self) -> bool {
        let last = self.coreference();
        (self.ends_in_tab || last == "_") && !has_brackets(last)
    }
}

/// Between tabs a field may hold spaces, as a name does, or be empty, as a word of OntoGUM can be.
/// It is `None` for a row whose first columns are separated by spaces.
fn split_on_tabs(row: &str) -> Option<Vec<&str>> {
    let mut fields = Vec::with_capacity(FIXED_COLUMNS + 1);
    // On fields this short, a list of characters is searched faster than one character.
    fields.extend(row.split(['\t']).map(|field| field.trim_matches([' '])));
    let is_number = |field: &str| field.parse::<usize>().is_ok();
    let starts_with_one_field = match fields[..] {
        [_] => false,
        [first, ..] if !first.contains(' ') => true,
        [word, _] => !word.split(' ').rev().skip(1).any(is_number),
        [_, number, _, _] => is_number(number),
        [_, part, number, _, _, ..] => is_number(part) && is_number(number),
        _ => false,
    };
    starts_with_one_field.then_some(fields)
}
