//! Telling a file's format from its name, or else from its content.

use super::Origin;
use crate::error::ContentError;
use crate::formats::annotated::conll;
use crate::formats::annotated::lists::{opens_list, opens_object};
use crate::io::text;
use crate::segment::is_blank;
use crate::{Cause, Format};

/// What a zip archive starts with, and a file of Word 97 or an encrypted one.
const OFFICE_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

impl Origin {
    pub(super) fn format_by_extension(&self) -> Option<Format> {
        let name = self.is_file.then(|| self.name.to_lowercase())?;
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        Some(match extension {
            "json" | "jsonl" | "ndjson" | "jsonlines" => Format::Json,
            "md" | "markdown" | "mdown" | "mkd" => Format::Markdown,
            "html" | "htm" | "xhtml" => Format::Html,
            "csv" => Format::Csv,
            "tsv" | "tab" => Format::Tsv,
            "srt" => Format::Srt,
            "vtt" => Format::Vtt,
            "docx" => Format::Docx,
            "txt" => Format::Text,
            _ if extension == "conllu" || extension.ends_with("conll") => Format::Conll,
            _ => return None,
        })
    }
}

/// Whether an extension of this format decides, whatever the file starts with.
pub(super) fn is_document(format: Format) -> bool {
    format == Format::Html || !format.is_written()
}

pub(super) fn is_office_file(bytes: &[u8]) -> bool {
    OFFICE_MAGIC.iter().any(|magic| bytes.starts_with(magic))
}

/// The format of a text for which none was asked.
pub(super) fn format(raw: &str, by_extension: Option<Format>) -> Result<Format, ContentError> {
    match by_extension {
        // Corpora come as `.tsv` too.
        Some(Format::Tsv) => {}
        Some(format) if is_document(format) => return Ok(format),
        _ if opens_json(raw) => return Ok(Format::Json),
        _ => {}
    }
    let clean = text::normalise_lines(raw)?;
    Ok(match (Format::recognise(&clean), by_extension) {
        (Ok(Format::Conll), Some(Format::Conll)) => Format::Conll,
        (Ok(Format::Conll), _) if conll::is_unmistakable(&clean) => Format::Conll,
        (Ok(Format::Conllu), _) => Format::Conllu,
        (_, Some(format @ (Format::Json | Format::Tsv))) => format,
        _ if is_mostly_json(&clean) => Format::Json,
        (Err(_), Some(Format::Conll)) if conll::follows_banner(&clean) => Format::Conll,
        // The rows of a damaged file must not be read as prose.
        (Err(error), Some(Format::Conll)) => return Err(error),
        (_, None) => by_signature(raw),
        _ => Format::Text,
    })
}

fn by_signature(text: &str) -> Format {
    let start = String::from_iter(text.trim_start_matches(is_blank).chars().take(14));
    if start.split_whitespace().next() == Some("WEBVTT") {
        Format::Vtt
    } else if start.eq_ignore_ascii_case("<!doctype html") || start.starts_with("<html") {
        Format::Html
    } else {
        Format::Text
    }
}

pub(super) fn opens_json(text: &str) -> bool {
    let text = text.trim_start_matches(is_blank);
    opens_object(text) || opens_list(text)
}

/// Whether a line looks like a whole record.
pub(super) fn is_record(line: &str) -> bool {
    let fields = [
        "\"text\"",
        "\"sentences\"",
        "\"utterances\"",
        "\"messages\"",
        "\"content\"",
    ];
    opens_json(line) && fields.iter().any(|field| line.contains(field))
}

/// So that a bad first line does not turn a stream of documents into one text.
fn is_mostly_json(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let records = lines.clone().filter(|line| is_record(line)).count();
    records > 0 && 2 * records >= lines.count()
}

/// Refuses the binary files that happen to hold no zero byte.
pub(super) fn require_text(text: &str) -> Result<(), Cause> {
    let is_odd = |character: &char| {
        character.is_control()
            && !character.is_whitespace()
            && !matches!(character, '\u{1a}' | '\u{1b}')
    };
    let odd = text.chars().filter(is_odd).count();
    match odd > 2 && odd > text.len() / 50 {
        true => Err(text::not_text()),
        false => Ok(()),
    }
}
