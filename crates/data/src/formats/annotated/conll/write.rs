//! Writing CoNLL-2012, in its twelve fixed columns.

use std::borrow::Cow;

use super::{document_id, header_in};
use crate::Document;
use crate::formats::annotated::cells::{Cell, cells};
use crate::formats::{Format, Losses};

pub fn document(document: &Document, losses: &mut Losses) -> String {
    let id = losses.cell(document.id());
    let short_id = header_in(&id).map_or_else(|| id.to_string(), document_id);
    let (name, part) = name_and_part(&short_id);
    // The first column is one word, and must not read as a comment. Every row repeats it.
    let column = one_word(&String::from_iter(name.chars().take(100))).replace('#', "_");
    let (column, part) = (or_dash(&column), part.unwrap_or(0));
    let cells = cells(document, Format::Conll, losses);
    let mut out = header(&id) + "\n";
    for sentence in document.sentences() {
        for (number, at) in sentence.range().enumerate() {
            let word = losses.cell(&document.words()[at]);
            let tag = losses.cell(document.tags().map_or("", |tags| &tags[at]));
            let name = document.speakers().and_then(|names| names[at].as_deref());
            let name = losses.cell(name.unwrap_or_default());
            let speaker = speaker(&name, losses);
            let (tag, speaker, cell) = (or_dash(&tag), or_dash(&speaker), brackets(&cells[at]));
            let cell = or_dash(&cell);
            out += &format!(
                "{column}\t{part}\t{number}\t{word}\t{tag}\t*\t-\t-\t-\t{speaker}\t*\t{cell}\n"
            );
        }
        out.push('\n');
    }
    out + "#end document\n"
}

/// Most readers of this format split a row at any white space.
pub(super) fn one_word(name: &str) -> Cow<'_, str> {
    match name.contains(char::is_whitespace) {
        true => name.replace(char::is_whitespace, "_").into(),
        false => name.into(),
    }
}

/// A speaker's name as OntoNotes writes it.
pub(super) fn speaker<'a>(name: &'a str, losses: &mut Losses) -> Cow<'a, str> {
    let written = one_word(name);
    losses.add_if(
        written != name,
        "spaces in speakers' names, which become `_`",
    );
    written
}

/// The line that begins a document, and is read back as the same id. An id that is a whole header
/// is written as that header.
pub(super) fn header(id: &str) -> String {
    if let Some(header) = header_in(id) {
        return format!("#begin document {header}");
    }
    match name_and_part(id) {
        (name, Some(part)) => format!("#begin document ({name}); part {part:03}"),
        (name, None) => format!("#begin document ({name});"),
    }
}

fn name_and_part(id: &str) -> (&str, Option<u64>) {
    let numbered = id.rsplit_once('_').and_then(|(name, digits)| {
        let part: u64 = digits.parse().ok()?;
        (part.to_string() == digits).then_some((name, Some(part)))
    });
    numbered.unwrap_or((id, None))
}

pub(super) fn or_dash(value: &str) -> &str {
    if value.is_empty() { "-" } else { value }
}

pub(super) fn brackets(cell: &Cell) -> String {
    let opens = cell.opens.iter().map(|entity| format!("({entity}"));
    let single_word = cell.single_word.iter().map(|entity| format!("({entity})"));
    let closes = cell.closes.iter().map(|entity| format!("{entity})"));
    Vec::from_iter(opens.chain(single_word).chain(closes)).join("|")
}
