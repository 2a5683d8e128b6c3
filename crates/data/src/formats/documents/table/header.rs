//! Finding a table's header, its delimiter and the column of its prose.

use super::records::{Dialect, Record};
use crate::error::excerpt;
use crate::{Cause, Format};

/// The rows in which a header is looked for, below a title.
const HEADER_ROWS: usize = 10;
/// The rows that show which column is prose.
const SAMPLE_ROWS: usize = 1_000;
/// A cell with fewer words is a name or a label.
const MIN_PROSE_WORDS: usize = 4;
/// The columns that an error lists.
const MAX_LISTED: usize = 30;

pub(super) struct Header {
    pub dialect: Dialect,
    pub names: Vec<String>,
    /// The byte after its last cell.
    pub end: usize,
}

impl Header {
    /// The header of a table that has any row. Of the delimiters that the format allows, the one
    /// that gives the column `wanted` wins, and then the one that gives most columns.
    pub fn find(text: &str, start: usize, format: Format, wanted: &str) -> Option<Self> {
        // Excel takes the delimiter from such a line.
        let (delimiters, start): (&[u8], _) = match &text.as_bytes()[start..] {
            [
                b's',
                b'e',
                b'p',
                b'=',
                delimiter @ ..0x80,
                b'\r' | b'\n',
                ..,
            ] => (std::slice::from_ref(delimiter), start + 5),
            _ if format == Format::Tsv => (b";,\t", start),
            _ => (b"|\t;,", start),
        };
        let header = |&delimiter: &u8| {
            let has_quoting = true;
            Self::below_title(
                text,
                start,
                Dialect {
                    delimiter,
                    has_quoting,
                },
                wanted,
            )
        };
        // Commas in TSV are text, unless only they give the column.
        let is_likely = |header: &Self| {
            format != Format::Tsv
                || delimiters.len() == 1
                || header.dialect.delimiter == b'\t'
                || !header.columns(wanted).is_empty() && !header.names.concat().contains('\t')
        };
        let headers = delimiters.iter().filter_map(header).filter(is_likely);
        headers.max_by_key(|header| (!header.columns(wanted).is_empty(), header.names.len()))
    }

    /// The first row with a value, unless only titles lie above one that has the column `wanted`.
    fn below_title(text: &str, start: usize, dialect: Dialect, wanted: &str) -> Option<Self> {
        let header = |record: Record| Self {
            dialect,
            end: record.last().map_or(start, |cell| cell.end),
            names: (record.into_iter())
                .map(|cell| dialect.value(text[cell].trim()).trim().to_owned())
                .collect(),
        };
        let values = |row: &Self| row.names.iter().filter(|name| !name.is_empty()).count();
        let rows = dialect.records(text, start).map(header);
        let mut rows = rows.filter(|row| values(row) > 0).take(HEADER_ROWS);
        let first = rows.next()?;
        if values(&first) > 1 || !first.columns(wanted).is_empty() {
            return Some(first);
        }
        let below = rows.find(|row| values(row) > 1);
        Some(
            below
                .filter(|row| !row.columns(wanted).is_empty())
                .unwrap_or(first),
        )
    }

    /// The columns with exactly this name, or else with it in any case.
    pub fn columns(&self, name: &str) -> Vec<usize> {
        let all = 0..self.names.len();
        let exact = Vec::from_iter(all.clone().filter(|&at| self.names[at] == name));
        let lower = name.trim().to_lowercase();
        match exact.is_empty() {
            true => all
                .filter(|&at| self.names[at].to_lowercase() == lower)
                .collect(),
            false => exact,
        }
    }

    /// The column called `field`. Without one it is `text`, or else the only column of prose.
    pub fn prose_column(&self, text: &str, field: Option<&str>) -> Result<usize, Cause> {
        let name = field.unwrap_or("text");
        let problem = match self.columns(name)[..] {
            [column] => return Ok(column),
            [_, _, ..] => format!("several columns are called `{}`", excerpt(name)),
            [] if field.is_some() => format!("no column is called `{}`", excerpt(name)),
            [] => match self.columns_of_prose(text)[..] {
                [column] if is_sentence(&self.names[column]) => {
                    "the first row reads as prose, and a table needs a header".into()
                }
                [column] => return Ok(column),
                _ => "cannot tell which column holds the text".into(),
            },
        };
        let names = self.names.iter().take(MAX_LISTED);
        let names = Vec::from_iter(names.map(|name| format!("`{}`", excerpt(name)))).join(", ");
        let more = if self.names.len() > MAX_LISTED {
            ", ..."
        } else {
            ""
        };
        Err(Cause::Malformed(format!(
            "{problem}: choose a column with --field from {names}{more}"
        )))
    }

    fn columns_of_prose(&self, text: &str) -> Vec<usize> {
        // For each column, its cells with a value and those with prose.
        let mut counts = vec![(0, 0); self.names.len()];
        for record in self.dialect.records(text, self.end).take(SAMPLE_ROWS) {
            for (cell, (filled, prose)) in record.into_iter().zip(&mut counts) {
                let words = text[cell].trim_matches('"').split_whitespace();
                let words = words.take(MIN_PROSE_WORDS).count();
                *filled += usize::from(words > 0);
                *prose += usize::from(words == MIN_PROSE_WORDS);
            }
        }
        let is_prose = |&at: &usize| counts.len() == 1 || 3 * counts[at].1 > counts[at].0;
        (0..counts.len()).filter(is_prose).collect()
    }
}

fn is_sentence(name: &str) -> bool {
    name.ends_with('.') && name.split_whitespace().count() >= MIN_PROSE_WORDS
}
