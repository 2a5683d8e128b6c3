//! A table, and its form on a terminal.

use unicode_width::UnicodeWidthStr;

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
        let shown = |row: &Vec<String>| row.iter().map(|cell| printable(cell)).collect();
        let rows: Vec<Vec<String>> = self.rows.iter().map(shown).collect();
        // One very long id must not widen every row.
        let width = |column: usize| rows.iter().map(|row| row[column].width().min(100)).max();
        let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
        let mut out = printable(&self.heading) + "\n";
        for row in &rows {
            let cells = row
                .iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (cell, width))| {
                    let padding = " ".repeat(width.saturating_sub(cell.width()));
                    if column < self.text_columns {
                        format!("{cell}{padding}")
                    } else {
                        padding + cell
                    }
                });
            out.extend([Vec::from_iter(cells).join("  ").trim_end(), "\n"]);
        }
        out.extend(self.notes.iter().map(|note| printable(note) + "\n"));
        out
    }
}
