//! A table, and its form on a terminal.

use crate::columns::aligned;
use crate::console::printable;

pub(super) struct Table {
    pub heading: String,
    /// The header, and then the rows.
    pub rows: Vec<Vec<String>>,
    pub text_columns: usize,
    pub notes: Vec<String>,
}

impl Table {
    pub fn new<'a>(
        heading: impl Into<String>,
        header: impl IntoIterator<Item = &'a str>,
        text_columns: usize,
    ) -> Self {
        Self {
            heading: heading.into(),
            rows: vec![header.into_iter().map(String::from).collect()],
            text_columns,
            notes: Vec::new(),
        }
    }

    pub fn add(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.rows
            .push([name.to_owned()].into_iter().chain(cells).collect());
    }

    pub fn text(&self) -> String {
        let mut out = printable(&self.heading) + "\n";
        out += &aligned(&self.rows, self.text_columns..usize::MAX);
        out.extend(self.notes.iter().map(|note| printable(note) + "\n"));
        out
    }
}
