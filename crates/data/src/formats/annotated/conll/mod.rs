//! CoNLL-2012 and its dialects: documents between `#begin document` and `#end document`.

mod columns;
mod coreference;
mod parse_bits;
mod row;
pub(crate) mod source;
mod table;
pub(crate) mod write;

use self::row::Row;
use self::table::Table;
use super::{ParsedDocument, joined};
use crate::document::{known, layer, tag_layer};
use crate::error::{ContentError, excerpt};
use crate::formats::ontonotes;
use crate::{Cause, Document};

/// The most lines of other text before the first document. A README with an example has more.
const MAX_BANNER_LINES: usize = 5;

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

/// Whether a document begins after a few lines of something else, such as a program's log.
pub(crate) fn follows_banner(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let mut start = (lines.take(MAX_BANNER_LINES + 1)).take_while(|line| !line.starts_with("```"));
    start.any(|line| line.starts_with("#begin document"))
}

/// The numbered lines. A footer and the header that is joined to it are two.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    joined::lines(text, |line| {
        let marks = after_marker(line, "end").map(|_| line.match_indices('#'))?;
        marks.map(|(at, _)| at).find(|&at| is_header(&line[at..]))
    })
}

fn is_footer(line: &str) -> bool {
    after_marker(line, "end").is_some()
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let mut parsed: Vec<ParsedDocument> = Vec::new();
    let mut skipped = None;
    for item in items(text) {
        let block = match item? {
            Item::Document(block) => block,
            Item::Other(line, content) => {
                let content = excerpt(content.trim());
                let message = format!("`{content}` is outside any document, and is skipped");
                skipped.get_or_insert((line, message));
                continue;
            }
        };
        let document = document(document_id(block.header.trim()), &block.table)?;
        let word_lines = block.table.rows().iter().map(|row| row.line);
        parsed.push(ParsedDocument {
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
        });
    }
    if let Some(first) = parsed.first_mut() {
        first.skipped = skipped;
    }
    Ok(parsed)
}

enum Item<'a> {
    Document(Block<'a>),
    /// A line between documents that is no row, which the reference scorer skips too.
    Other(usize, &'a str),
}

/// The lines of one document.
struct Block<'a> {
    line: usize,
    header: &'a str,
    table: Table<'a>,
    comment_lines: Vec<usize>,
    last_line: usize,
}

/// The documents of a text that has been read without an error.
fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    items(text)
        .map_while(Result::ok)
        .filter_map(|item| match item {
            Item::Document(block) => Some(block),
            Item::Other(..) => None,
        })
}

fn items(text: &str) -> impl Iterator<Item = Result<Item<'_>, ContentError>> {
    let mut lines = lines(text);
    std::iter::from_fn(move || {
        loop {
            let (line, content) = lines.next()?;
            let problem = if let Some(header) = after_marker(content, "begin") {
                return Some(block(&mut lines, line, header).map(Item::Document));
            } else if is_footer(content) {
                "`#end document` has no `#begin document`"
            } else if content.trim().is_empty() || content.trim_start().starts_with('#') {
                continue;
            } else if is_row(content) {
                "expected `#begin document` before this row"
            } else {
                return Some(Ok(Item::Other(line, content)));
            };
            return Some(Err(ContentError::malformed(line, problem)));
        }
    })
}

/// Whether it ends in a coreference column, and so belongs to a document that has lost its header.
fn is_row(line: &str) -> bool {
    (line.split_whitespace().skip(1).last()).is_some_and(coreference::is_cell)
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

/// The header in an id that is a whole one, as some converters write `doc_key`.
pub(crate) fn header_in(id: &str) -> Option<&str> {
    let header = after_marker(id, "begin").unwrap_or(id).trim();
    let (name, rest) = header.rsplit_once(");")?;
    let is_part = |part: &str| part.trim().parse::<u64>().is_ok();
    let rest = rest.trim();
    (name.starts_with('(') && (rest.is_empty() || rest.strip_prefix("part").is_some_and(is_part)))
        .then_some(header)
}

/// The id in `(name); part 000`, `(name);` or `name`.
pub(crate) fn document_id(header: &str) -> String {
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
    let (rows, columns) = (|| table.rows().iter(), table.columns);
    document.tags = tag_layer(rows().map(|row| known(columns.tag(row)?)).collect());
    document.speakers = layer(rows().map(|row| known(columns.speaker(row)?)).collect());
    document.genre = ontonotes::genre(&document.id);
    document.constituents = parse_bits::constituents(table)?;
    document.entities = coreference::entities(table.rows())?;
    Ok(document)
}
