//! The rows and cells of CSV and TSV, with their places in the file.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

/// How a table is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub delimiter: u8,
    /// Whether a quote opens a quoted cell. In much TSV it is a character like any other.
    pub has_quoting: bool,
}

/// The bytes of each cell of a row, quotes included.
pub(super) type Record = Vec<Range<usize>>;

impl Dialect {
    /// The rows from the byte `start` on. An empty line is no row.
    pub fn records(self, text: &str, start: usize) -> impl Iterator<Item = Record> {
        let mut reader = (ReaderBuilder::new().delimiter(self.delimiter))
            .quoting(self.has_quoting)
            .build();
        let (mut at, mut unquoted) = (start, [0; 1024]);
        std::iter::from_fn(move || {
            let mut record = Record::new();
            let mut start = text.len() - text[at..].trim_start_matches(['\n', '\r']).len();
            loop {
                let (result, read, _) = reader.read_field(&text.as_bytes()[at..], &mut unquoted);
                at += read;
                match result {
                    ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                    ReadFieldResult::End => return None,
                    ReadFieldResult::Field { record_end } => {
                        // What ends a cell is one byte, or else the end of the file.
                        let end = at - usize::from(read > 0);
                        record.push(start.min(end)..end);
                        start = at;
                        if record_end {
                            return Some(record);
                        }
                    }
                }
            }
        })
    }

    pub fn is_quoted(self, cell: &str) -> bool {
        self.has_quoting && cell.starts_with('"')
    }

    /// Whether a cell is unquoted, or has a closing quote and only doubled ones before that.
    pub fn is_well_formed(self, cell: &str) -> bool {
        !self.is_quoted(cell) || inside_quotes(cell).is_some()
    }

    /// What a cell holds. One such as `"Stop," she said` is taken as it stands.
    pub fn value(self, cell: &str) -> String {
        match inside_quotes(cell).filter(|_| self.has_quoting) {
            Some(inside) => inside.replace("\"\"", "\""),
            None => cell.to_owned(),
        }
    }

    /// A cell with a new value. It is quoted if the old one was, or if it has to be.
    pub fn cell(self, value: &str, old: &str) -> String {
        let breaks = [char::from(self.delimiter), '\n', '\r'];
        if !self.has_quoting {
            return value.replace(breaks, " ");
        }
        let has_quote = match self.delimiter {
            b'\t' => value.starts_with('"'),
            _ => value.contains('"'),
        };
        match self.is_quoted(old) || has_quote || value.contains(breaks) {
            true => format!("\"{}\"", value.replace('"', "\"\"")),
            false => value.to_owned(),
        }
    }
}

fn inside_quotes(cell: &str) -> Option<&str> {
    let inside = cell.strip_prefix('"')?.strip_suffix('"')?;
    (inside.split("\"\"").all(|part| !part.contains('"'))).then_some(inside)
}
