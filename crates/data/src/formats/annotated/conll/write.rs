//! Writing CoNLL-2012, in its twelve fixed columns.

use crate::Document;
use crate::formats::annotated::cells::{Cell, cells};
use crate::formats::{Format, Losses};

pub fn document(document: &Document, losses: &mut Losses) -> String {
    let id = losses.cell(document.id());
    let (name, part) = name_and_part(&id);
    // The first column is one word, and must not read as a comment. Every row repeats it.
    let column = name.chars().take(100);
    let column = String::from_iter(column.map(|c| {
        if c.is_whitespace() || c == '#' {
            '_'
        } else {
            c
        }
    }));
    let (column, part) = (or_dash(&column), part.unwrap_or(0));
    let cells = cells(document, Format::Conll, losses);
    let mut out = header(&id) + "\n";
    for sentence in document.sentences() {
        for (number, at) in sentence.range().enumerate() {
            let word = losses.cell(&document.words()[at]);
            let tag = losses.cell(document.tags().map_or("", |tags| &tags[at]));
            let speaker = document.speakers().and_then(|names| names[at].as_deref());
            let speaker = losses.cell(speaker.unwrap_or_default());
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

/// The line that begins a document, and is read back as the same id.
pub(super) fn header(id: &str) -> String {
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
