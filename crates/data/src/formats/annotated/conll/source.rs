//! The lines of a file that has been read: writing them back, and what else they hold.

use std::collections::HashMap;

use super::table::Row;
use super::{blocks, coreference, is_footer, is_header, write};
use crate::Document;
use crate::formats::annotated::cells::{Cell, cells};
use crate::formats::{Format, Losses, numbered_lines};

/// Writes every line back, with tabs between the columns and without stray blank lines. `names` has
/// ids for the headers on these lines.
pub fn echo(text: &str, names: &HashMap<usize, &str>, out: &mut String) {
    write_back(text, names, &[], out);
}

/// The lines of one document, with its entities in the last column. `name` is an id to write out.
pub fn patch(text: &str, document: &Document, name: Option<&str>, losses: &mut Losses) -> String {
    let header = numbered_lines(text).find(|(_, content)| is_header(content));
    let names = header.map(|(line, _)| line).zip(name).into_iter().collect();
    let mut out = String::new();
    write_back(
        text,
        &names,
        &cells(document, Format::Conll, losses),
        &mut out,
    );
    out
}

/// Any `cells` replace the last column.
fn write_back(text: &str, names: &HashMap<usize, &str>, cells: &[Cell], out: &mut String) {
    let tables = blocks(text).map_while(Result::ok).map(|block| block.table);
    let rows = tables.flat_map(|table| table.into_rows().into_iter().enumerate());
    let mut rows = rows.peekable();
    let (mut after_blank, mut width) = (false, 0);
    for (line, content) in numbered_lines(text) {
        if content.trim().is_empty() {
            after_blank = !out.is_empty();
            continue;
        }
        let next = rows.peek();
        // Only a blank line lets rows differ in width.
        let in_sentence = next.is_some_and(|(index, row)| {
            *index > 0 && !row.starts_sentence && row.fields().len() == width
        });
        if std::mem::take(&mut after_blank) && !in_sentence {
            out.push('\n');
        }
        match (rows.next_if(|(_, row)| row.line == line), names.get(&line)) {
            (Some((index, row)), _) => {
                width = row.fields().len();
                // At the start of a line it would be taken for a byte order mark.
                out.extend(row.fields()[0].starts_with('\u{feff}').then_some(' '));
                let brackets = cells.get(index).map(write::brackets);
                let last = brackets
                    .as_deref()
                    .map_or(row.coreference(), write::or_dash);
                out.extend([&row.fields()[..width - 1].join("\t"), "\t", last]);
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
    for block in blocks(text).map_while(Result::ok) {
        rows += block.table.rows().len();
        block
            .table
            .rows()
            .iter()
            .for_each(|row| record_column_losses(row, losses));
    }
    let is_other = |line: &&str| !(line.trim().is_empty() || is_header(line) || is_footer(line));
    losses.add_if(text.lines().filter(is_other).count() > rows, "comments");
}

fn record_column_losses(row: &Row, losses: &mut Losses) {
    let fields = row.fields();
    for (column, &value) in fields[..fields.len() - 1].iter().enumerate() {
        let layer = match column {
            6 => "lemmas",
            7 | 8 => "framesets and senses",
            10 => "named entities",
            11.. => "predicates' arguments",
            _ => continue,
        };
        losses.add_if(!matches!(value, "" | "-" | "_" | "*"), layer);
    }
    losses.add_if(
        coreference::has_labels(row.coreference()),
        "entities' labels",
    );
}
