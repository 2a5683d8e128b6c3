//! Reading just enough of a stream to know whether it is JSON that can be answered as it arrives.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use super::detect::{self, is_record, opens_json};
use super::{InputReader, Origin};
use crate::io::text::GZIP_MAGIC;
use crate::limits::LINE_BYTES;
use crate::{Encoding, Format};

pub(super) type Stream = Box<dyn BufRead + Send>;

/// The most lines of a pipe that are looked at for records.
const MAX_BANNER_LINES: usize = 100;

pub(super) enum Start {
    /// Decompressed.
    Json(Stream),
    /// Anything that is read whole, as it came.
    Other(Stream),
}

pub(super) fn start(stream: Stream, settings: InputReader, origin: &Origin) -> io::Result<Start> {
    let (source, seen) = (stream, Vec::new());
    let mut recorder = Recorder { source, seen };
    // A pipe may give one byte at first.
    let mut magic = Vec::new();
    recorder.by_ref().take(2).read_to_end(&mut magic)?;
    let is_packed = magic == GZIP_MAGIC;
    let replayed = BufReader::new(magic.as_slice().chain(&mut recorder));
    let is_json = match is_packed {
        true => is_json(
            BufReader::new(MultiGzDecoder::new(replayed)),
            settings,
            origin,
        ),
        false => is_json(replayed, settings, origin),
    }?;
    let whole = Cursor::new(recorder.seen).chain(recorder.source);
    Ok(match (is_json, is_packed) {
        (true, true) => Start::Json(Box::new(BufReader::new(MultiGzDecoder::new(whole)))),
        (true, false) => Start::Json(Box::new(whole)),
        (false, _) => Start::Other(Box::new(whole)),
    })
}

fn is_json(reader: impl BufRead, settings: InputReader, origin: &Origin) -> io::Result<bool> {
    let mut lines = reader.take(LINE_BYTES.max as u64).split(b'\n');
    let is_blank =
        |line: &io::Result<Vec<u8>>| line.as_ref().is_ok_and(|it| it.trim_ascii().is_empty());
    let mut next = || lines.find(|line| !is_blank(line)).transpose();
    let first = next()?.unwrap_or_default();
    let encoding = (Encoding::for_bom(&first).map(|(encoding, _)| encoding)).or(settings.encoding);
    if encoding.is_some_and(|encoding| !encoding.is_ascii_compatible()) {
        return Ok(false);
    }
    let mut line = Encoding::UTF_8.decode(&first);
    match (settings.format, origin.format_by_extension()) {
        (Some(format), _) => return Ok(matches!(format, Format::Json | Format::E2e)),
        (None, Some(format)) if detect::is_document(format) => return Ok(false),
        _ if opens_json(&line) => return Ok(true),
        // The rest of a file is at hand, and is better evidence.
        _ if origin.size.is_some() => return Ok(false),
        _ => {}
    }
    // Records show after a banner once they are half of the lines, or come twice in a row.
    let (mut records, mut follows_record) = (0, false);
    for count in 2..=MAX_BANNER_LINES {
        match next()? {
            Some(next) if !line.starts_with("```") && line.trim() != "[" => {
                line = Encoding::UTF_8.decode(&next);
            }
            _ => break,
        }
        let is_record = is_record(&line);
        records += usize::from(is_record);
        if is_record && (follows_record || 2 * records >= count) {
            return Ok(true);
        }
        follows_record = is_record;
    }
    Ok(false)
}

/// Keeps what is read, so that it can be read again.
struct Recorder {
    source: Stream,
    seen: Vec<u8>,
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.seen.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}
