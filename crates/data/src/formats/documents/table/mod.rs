//! CSV and TSV. One column holds prose, and each of its cells is a document.

mod header;
mod records;

use std::ops::Range;

use self::header::Header;
use self::records::Dialect;
use super::prose::Prose;
use super::{Edit, after_bom, edited};
use crate::document::Syntax;
use crate::error::ContentError;
use crate::{Cause, Document, Format};

/// A table's text, and where its documents are. They are made one at a time.
#[derive(Debug)]
pub(crate) struct Table {
    text: String,
    dialect: Dialect,
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    line: usize,
    /// Empty if the row is too short to have it.
    cell: Range<usize>,
    id: Range<usize>,
    /// The byte after its line ending.
    end: usize,
}

impl Table {
    /// Reads CSV or TSV whose prose is in the column `field`, or else in the one clear choice.
    pub fn read(text: String, format: Format, field: Option<&str>) -> Result<Self, ContentError> {
        let wanted = field.unwrap_or("text");
        let mut header =
            Header::find(&text, after_bom(&text), format, wanted).ok_or(Cause::NoDocuments)?;
        if header.dialect.delimiter == b'\t' {
            let quoted = header.dialect;
            let mut cells = quoted.records(&text, header.end).flatten();
            header.dialect.has_quoting = cells.all(|cell| quoted.is_well_formed(&text[cell]));
        }
        let header_line = 1 + line_breaks(&text[..header.end]);
        let column = (header.prose_column(&text, field)).map_err(|cause| cause.at(header_line))?;
        let rows = rows(&text, &header, column)?;
        let dialect = header.dialect;
        Ok(Self {
            text,
            dialect,
            rows,
        })
    }

    /// How many rows lie below the header. Blank lines are not counted.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The whole file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line on which a row starts, from 1.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// What a row has in the column `id`.
    pub fn id(&self, row: usize) -> Option<String> {
        let id = self.dialect.value(&self.text[self.rows[row].id.clone()]);
        (!id.trim().is_empty()).then(|| id.trim().to_owned())
    }

    /// A row's document, whose text is the value of its cell.
    pub fn document(&self, row: usize, id: String) -> Document {
        let value = self.dialect.value(&self.text[self.rows[row].cell.clone()]);
        let mut prose = Prose::default();
        prose.verbatim(&value, 0, Some(Syntax::Cell));
        prose.into_document(id, Some(value))
    }

    /// A row with the edits of its document. The first has the header before it, and the last has
    /// the end of the file, so that all of them together are the file.
    pub fn write_row(&self, row: usize, edits: &[Edit]) -> String {
        let start = row.checked_sub(1).map_or(0, |above| self.rows[above].end);
        let Row { cell, end, .. } = &self.rows[row];
        if edits.is_empty() {
            return self.text[start..*end].to_owned();
        }
        let old = &self.text[cell.clone()];
        let value = self.dialect.value(old);
        let new = self
            .dialect
            .cell(&edited(&value, 0..value.len(), edits), old);
        edited(&self.text, start..*end, &[(cell.clone(), new)])
    }
}

fn rows(text: &str, header: &Header, column: usize) -> Result<Vec<Row>, ContentError> {
    let (dialect, id) = (header.dialect, header.columns("id").first().copied());
    let (mut rows, mut line, mut counted) = (Vec::<Row>::new(), 1, 0);
    for record in dialect.records(text, header.end) {
        let start = record[0].start;
        line += line_breaks(&text[counted..start]);
        counted = start;
        if record.len() == 1 && text[record[0].clone()].trim().is_empty() {
            continue;
        }
        // Such a cell has swallowed the rows below it.
        let is_open = |cell: &str| {
            !dialect.is_well_formed(cell) && (line_breaks(cell) > 0 || !cell[1..].contains('"'))
        };
        if record.iter().any(|cell| is_open(&text[cell.clone()])) {
            let message =
                "a quoted cell is not closed: end it with `\"`, and double those inside it";
            return Err(ContentError::malformed(line, message));
        }
        let mut beyond = record.iter().skip(header.names.len());
        if column + 1 == header.names.len()
            && beyond.any(|cell| !text[cell.clone()].trim().is_empty())
        {
            let message = "this row has more cells than the header, so its text may be cut: \
                           put the text in quotes";
            return Err(ContentError::malformed(line, message));
        }
        if let Some(above) = rows.last_mut() {
            above.end = start;
        }
        let cell = |at: Option<usize>| at.and_then(|at| record.get(at).cloned());
        rows.push(Row {
            line,
            cell: cell(Some(column)).unwrap_or(start..start),
            id: cell(id.filter(|&id| id != column)).unwrap_or(start..start),
            end: text.len(),
        });
    }
    Ok(rows)
}

fn line_breaks(text: &str) -> usize {
    match text.matches('\n').count() {
        0 => text.matches('\r').count(),
        breaks => breaks,
    }
}
