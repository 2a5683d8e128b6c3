//! Rows of text in aligned columns.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::console::printable;

/// One very long cell must not widen every row.
const MAX_WIDTH: usize = 100;

/// The first row is the header. The columns in `numbers` are aligned on the right.
pub(crate) fn aligned(rows: &[Vec<String>], numbers: Range<usize>) -> String {
    let shown = |row: &Vec<String>| row.iter().map(|cell| printable(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(shown).collect();
    let width = |column: usize| (rows.iter().map(|row| row[column].width().min(MAX_WIDTH))).max();
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
    let padded = |(column, (cell, width)): (usize, (&String, &usize))| {
        let padding = " ".repeat(width.saturating_sub(cell.width()));
        match numbers.contains(&column) {
            true => padding + cell,
            false => format!("{cell}{padding}"),
        }
    };
    let mut out = String::new();
    for row in &rows {
        let cells = Vec::from_iter(row.iter().zip(&widths).enumerate().map(&padded));
        out.extend([cells.join("  ").trim_end(), "\n"]);
    }
    out
}
