//! The documents of a table, one for each row.

use std::sync::Arc;

use super::edit::{Original, Saved};
use super::{Context, Input};
use crate::formats::documents::Table;
use crate::{Error, Format};

pub(super) struct Rows {
    format: Format,
    /// The text, until the first row is asked for. Only then is the column known.
    text: Option<String>,
    table: Option<Arc<Table>>,
    next: usize,
    saved: Saved,
}

impl Rows {
    pub fn new(text: String, format: Format, saved: Saved) -> Self {
        Self {
            format,
            text: Some(text),
            table: None,
            next: 0,
            saved,
        }
    }

    pub fn next(&mut self, context: &Context) -> Option<Result<Input, Error>> {
        let Context { origin, field, .. } = context;
        if let Some(text) = self.text.take() {
            match Table::read(text, self.format, field.as_deref()) {
                Ok(table) => self.table = Some(Arc::new(table)),
                Err(error) => return Some(Err(error.in_file(&origin.name))),
            }
        }
        let table = (self.table.clone()).filter(|table| self.next < table.len())?;
        let (row, line) = (self.next, table.line(self.next));
        self.next += 1;
        let id = table.id(row).unwrap_or_else(|| origin.id(Some(line)));
        let saved = Saved {
            encoding: self.saved.encoding,
            before: std::mem::take(&mut self.saved.before),
        };
        let place = format!("{}:{line}", origin.name);
        Some(Ok(Input {
            original: Original::Row(table.clone(), row),
            ..Input::new(table.document(row, id), self.format, place, saved)
        }))
    }

    /// A table without rows is all ending.
    pub fn ending(&self) -> Vec<u8> {
        let empty = self.table.as_ref().filter(|table| table.len() == 0);
        let bytes = empty.and_then(|table| self.saved.encode(table.text()).ok());
        bytes.unwrap_or_default()
    }
}
