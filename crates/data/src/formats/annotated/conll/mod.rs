//! CoNLL-2012 and its dialects: documents between `#begin document` and `#end document`.

mod coreference;
mod parse_bits;
pub(crate) mod source;
mod table;
pub(crate) mod write;

use self::table::{Row, Table};
use super::ParsedDocument;
use crate::document::{known, layer, tag_layer};
use crate::error::ContentError;
use crate::formats::{numbered_lines, ontonotes};
use crate::{Cause, Document};

/// Whether this line begins a document.
pub(super) fn is_header(line: &str) -> bool {
    after_marker(line, "begin").is_some()
}

/// Whether a text that has a header is CoNLL-2012 for sure, and not prose with a heading such as
/// `# Begin document review`.
pub(crate) fn is_unmistakable(text: &str) -> bool {
    let is_sure = |line: &str| {
        let header = after_marker(line, "begin").map(str::trim);
        line.starts_with("#begin document")
            || header.is_some_and(|name| name.is_empty() || name.starts_with('('))
            || after_marker(line, "end").is_some_and(|rest| rest.trim().is_empty())
    };
    text.lines().any(is_sure)
}

fn is_footer(line: &str) -> bool {
    after_marker(line, "end").is_some()
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let read = |block: Result<Block, ContentError>| {
        let block = block?;
        let document = document(document_id(block.header.trim()), &block.table)?;
        let word_lines = block.table.rows().iter().map(|row| row.line);
        Ok(ParsedDocument {
            header: Some(
                block
                    .header
                    .strip_prefix(' ')
                    .unwrap_or(block.header)
                    .to_owned(),
            ),
            word_lines: word_lines.chain([block.last_line]).collect(),
            comment_lines: block.comment_lines,
            ..ParsedDocument::new(block.line, document)
        })
    };
    blocks(text).map(read).collect()
}

/// The lines of one document.
struct Block<'a> {
    line: usize,
    header: &'a str,
    table: Table<'a>,
    comment_lines: Vec<usize>,
    last_line: usize,
}

fn blocks(text: &str) -> impl Iterator<Item = Result<Block<'_>, ContentError>> {
    let mut lines = numbered_lines(text);
    std::iter::from_fn(move || {
        loop {
            let (line, content) = lines.next()?;
            let problem = if let Some(header) = after_marker(content, "begin") {
                return Some(block(&mut lines, line, header));
            } else if is_footer(content) {
                "`#end document` has no `#begin document`"
            } else if content.trim().is_empty() || content.trim_start().starts_with('#') {
                continue;
            } else {
                "expected `#begin document` before this row"
            };
            return Some(Err(ContentError::malformed(line, problem)));
        }
    })
}

/// What follows `#begin document` or `#end document`, however they are spaced.
fn after_marker<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let mut rest = line;
    for word in ["#", marker, "document"] {
        let (start, after) = rest.trim_start().split_at_checked(word.len())?;
        rest = start.eq_ignore_ascii_case(word).then_some(after)?;
    }
    Some(rest).filter(|rest| !rest.starts_with(char::is_alphabetic))
}

/// The id in `(name); part 000`, `(name);` or `name`.
fn document_id(header: &str) -> String {
    let numbered = header.rsplit_once(';').and_then(|(name, part)| {
        let part: u64 = part.trim().strip_prefix("part")?.trim().parse().ok()?;
        Some((name, Some(part)))
    });
    let (name, part) = numbered.unwrap_or((header.trim_end_matches(';'), None));
    let name = name.trim();
    let inner = name
        .strip_prefix('(')
        .and_then(|name| name.strip_suffix(')'));
    let name = inner.unwrap_or(name);
    match part {
        Some(part) => format!("{name}_{part}"),
        None => name.to_owned(),
    }
}

fn block<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    header_line: usize,
    header: &'a str,
) -> Result<Block<'a>, ContentError> {
    let unfinished = || format!("the document begun at line {header_line} has no `#end document`");
    let (mut rows, mut comment_lines) = (Vec::new(), Vec::new());
    let mut after_blank = false;
    let mut last_line = header_line;
    for (line, content) in lines {
        last_line = line;
        if is_footer(content) {
            return Ok(Block {
                line: header_line,
                header,
                table: Table::new(rows)?,
                comment_lines,
                last_line,
            });
        } else if is_header(content) {
            return Err(ContentError::malformed(line, unfinished()));
        } else if content.trim().is_empty() {
            after_blank = true;
        } else if let Some(row) = Row::new(line, content, after_blank) {
            rows.push(row);
            after_blank = false;
        } else {
            comment_lines.push(line);
        }
    }
    Err(Cause::Truncated(unfinished()).at(last_line))
}

fn document(id: String, table: &Table) -> Result<Document, ContentError> {
    let mut document = Document::empty(id);
    for sentence in table.sentences() {
        document.push_sentence(
            sentence
                .iter()
                .map(|row| ontonotes::unescaped(table.word(row)).to_owned()),
        );
    }
    if ontonotes::is_skeleton(&document.words) {
        return Err(Cause::Skeleton.at(table.rows()[0].line));
    }
    let column = |get: fn(&Row) -> Option<String>| table.rows().iter().map(get).collect();
    document.tags = tag_layer(column(|row| row.tag().and_then(known)));
    document.speakers = layer(column(|row| row.speaker().and_then(known)));
    document.genre = ontonotes::genre(&document.id);
    document.constituents = parse_bits::constituents(table)?;
    document.entities = coreference::entities(table.rows())?;
    Ok(document)
}
