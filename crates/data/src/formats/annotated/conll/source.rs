//! The lines of a file that has been read: writing them back, and what else they hold.

use std::collections::HashMap;

use super::columns::Columns;
use super::row::Row;
use super::{blocks, coreference, is_footer, is_header, lines, write};
use crate::Document;
use crate::formats::annotated::cells::{Cell, cells};
use crate::formats::{Format, Losses};

/// Writes every line back, with tabs between the columns and without stray blank lines. `names` has
/// ids for the headers on these lines.
pub fn echo(text: &str, names: &HashMap<usize, &str>, out: &mut String, losses: &mut Losses) {
    write_back(text, names, &[], out, losses);
}

/// The lines of one document, with its entities in the last column. `name` is an id to write out.
pub fn patch(text: &str, document: &Document, name: Option<&str>, losses: &mut Losses) -> String {
    let header = lines(text).find(|(_, content)| is_header(content));
    let names = header.map(|(line, _)| line).zip(name).into_iter().collect();
    let mut out = String::new();
    let cells = cells(document, Format::Conll, losses);
    write_back(text, &names, &cells, &mut out, losses);
    out
}

/// Any `cells` replace the last column.
fn write_back(
    text: &str,
    names: &HashMap<usize, &str>,
    cells: &[Cell],
    out: &mut String,
    losses: &mut Losses,
) {
    let rows = blocks(text).flat_map(|block| block.table.into_rows());
    let mut rows = rows.peekable();
    let (mut after_blank, mut width) = (false, 0);
    for (line, content) in lines(text) {
        if content.trim().is_empty() {
            after_blank = !out.is_empty();
            continue;
        }
        let next = rows.peek();
        // Only a blank line lets rows differ in width.
        let in_sentence = next.is_some_and(|(index, row, _)| {
            *index > 0 && !row.starts_sentence && row.fields.len() == width
        });
        if std::mem::take(&mut after_blank) && !in_sentence {
            out.push('\n');
        }
        let name = names.get(&line).filter(|_| is_header(content));
        match (rows.next_if(|(_, row, _)| row.line == line), name) {
            (Some((index, row, columns)), _) => {
                width = row.fields.len();
                // At the start of a line it would be taken for a byte order mark.
                out.extend(row.fields[0].starts_with('\u{feff}').then_some(' '));
                let brackets = cells.get(index).map(write::brackets);
                let last = brackets
                    .as_deref()
                    .map_or(row.coreference(), write::or_dash);
                for (column, &field) in row.fields[..width - 1].iter().enumerate() {
                    match columns.is_name(column) {
                        true if column == 0 => *out += &write::one_word(field),
                        true => *out += &write::speaker(field, losses),
                        false => *out += field,
                    }
                    out.push('\t');
                }
                *out += last;
            }
            (None, Some(id)) => *out += &write::header(&Losses::default().cell(id)),
            (None, None) => *out += content,
        }
        out.push('\n');
    }
}

/// What the lines hold beyond a [`Document`].
pub fn record_losses(text: &str, losses: &mut Losses) {
    let mut rows = 0;
    for (_, row, columns) in blocks(text).flat_map(|block| block.table.into_rows()) {
        rows += 1;
        record_column_losses(&row, columns, losses);
    }
    let is_other = |line: &&str| !(line.trim().is_empty() || is_header(line) || is_footer(line));
    losses.add_if(text.lines().filter(is_other).count() > rows, "comments");
}

fn record_column_losses(row: &Row, columns: Columns, losses: &mut Losses) {
    let fields = &row.fields;
    for (column, &value) in fields[..fields.len() - 1].iter().enumerate() {
        if let Some(layer) = columns.unread(column, fields.len()) {
            losses.add_if(!matches!(value, "" | "-" | "_" | "*"), layer);
        }
    }
    losses.add_if(
        coreference::has_labels(row.coreference()),
        "entities' labels",
    );
}
