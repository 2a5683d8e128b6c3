//! Telling raw text from the formats, without waiting for more of a stream than its first line.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use super::{Origin, in_memory};
use crate::error::ContentError;
use crate::io::text;
use crate::limits::{FILE_BYTES, LINE_BYTES};
use crate::{Error, Format};

pub(super) enum Content {
    JsonLines(Box<dyn BufRead + Send>),
    /// With its original line endings.
    Text(String),
    /// CoNLL-2012 or CoNLL-U, with normalised line endings.
    Table(Format, String),
}

pub(super) fn content(
    reader: Box<dyn BufRead + Send>,
    expected: Option<Format>,
    origin: &Origin,
) -> Result<Content, Error> {
    let name = &origin.name;
    let (start, rest) = first_line(reader).map_err(|cause| Error::io(name.as_ref(), cause))?;
    let by_extension = origin.is_file.then(|| format_by_extension(name)).flatten();
    let is_json = |start: &str| match expected {
        Some(format) => matches!(format, Format::Json | Format::E2e),
        None => opens_object(start),
    };
    // Any other encoding is decoded whole.
    let streams = text::is_ascii_compatible(&start) && is_json(&String::from_utf8_lossy(&start));
    let reader = Box::new(in_memory(start).chain(rest));
    if streams {
        return Ok(Content::JsonLines(reader));
    }
    let raw = text::read_raw(reader, name, FILE_BYTES)?;
    let in_file = |error: ContentError| error.in_file(name);
    let clean = || text::normalise_lines(&raw).map_err(in_file);
    let format = match expected {
        Some(format) => format,
        None if is_json(&raw) => Format::Json,
        None => match Format::recognise(&clean()?) {
            Ok(format @ (Format::Conll | Format::Conllu)) => format,
            Err(error) if is_json_list(&raw) => return Err(in_file(error)),
            _ if by_extension == Some(Format::Json) || is_mostly_json(&raw) => Format::Json,
            Err(error) if by_extension.is_some() => return Err(in_file(error)),
            _ => Format::Text,
        },
    };
    Ok(match format {
        Format::Json | Format::E2e => Content::JsonLines(in_memory(raw)),
        Format::Conll | Format::Conllu => Content::Table(format, clean()?),
        _ if looks_binary(&raw) => return Err(in_file(text::not_text())),
        _ => Content::Text(raw),
    })
}

/// All up to the end of the first line that is not blank, decompressed, and what follows.
fn first_line(
    mut reader: Box<dyn BufRead + Send>,
) -> io::Result<(Vec<u8>, Box<dyn BufRead + Send>)> {
    if reader.fill_buf()?.starts_with(&text::GZIP_MAGIC) {
        reader = Box::new(BufReader::new(MultiGzDecoder::new(reader)));
    }
    let (mut start, mut bounded) = (Vec::new(), reader.take(LINE_BYTES.max as u64));
    loop {
        let before = start.len();
        let is_over = bounded.read_until(b'\n', &mut start)? == 0;
        if is_over || !start[before..].trim_ascii().is_empty() {
            return Ok((start, bounded.into_inner()));
        }
    }
}

/// A damaged file with such a name is an error, where its rows would otherwise be read as prose.
fn format_by_extension(name: &str) -> Option<Format> {
    let name = name.to_lowercase();
    let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    match extension {
        "json" | "jsonl" | "ndjson" | "jsonlines" => Some(Format::Json),
        _ => (extension == "conllu" || extension.ends_with("conll")).then_some(Format::Conll),
    }
}

fn trimmed(text: &str) -> &str {
    text.trim_start_matches(crate::segment::is_blank)
}

/// A text may start with a brace too, as in `{name} wrote`.
fn opens_object(text: &str) -> bool {
    let inside = trimmed(text).strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '\'', '}']))
}

fn is_json_list(text: &str) -> bool {
    trimmed(text).strip_prefix('[').is_some_and(opens_object)
}

/// So that a bad first line does not turn a stream of documents into one text.
fn is_mostly_json(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_document = |line: &&str| {
        let fields = ["\"text\"", "\"sentences\"", "\"utterances\""];
        opens_object(line) && fields.iter().any(|field| line.contains(field))
    };
    let documents = lines.clone().filter(is_document).count();
    documents > 0 && 2 * documents >= lines.count()
}

/// For the binary files that happen to hold no zero byte.
fn looks_binary(text: &str) -> bool {
    let is_odd = |character: &char| {
        character.is_control()
            && !character.is_whitespace()
            && !matches!(character, '\u{1a}' | '\u{1b}')
    };
    let odd = text.chars().filter(is_odd).count();
    text.starts_with("%PDF-") || odd > 2 && odd > text.len() / 50
}
