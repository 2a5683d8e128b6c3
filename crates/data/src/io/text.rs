//! From a file's bytes to clean text, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::read::MultiGzDecoder;

use crate::error::ContentError;
use crate::limits::{FILE_BYTES, LINE_BYTES, Limit};
use crate::{Cause, Error};

pub(crate) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads a text file in UTF-8, UTF-16 or Windows-1252, gzipped or not. Every line of the result
/// ends in `\n`, and none starts with a byte order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    read_text_with_limit(path, FILE_BYTES.max)
}

/// Reads a file as [`read_text`] does, but refuses one of more than `max_bytes`, either on disk or
/// decompressed.
pub fn read_text_with_limit(path: impl AsRef<Path>, max_bytes: usize) -> Result<String, Error> {
    let path = path.as_ref();
    let name = path.display().to_string();
    let limit = Limit {
        max: max_bytes,
        ..FILE_BYTES
    };
    let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    let metadata = file.metadata().map_err(|cause| Error::io(path, cause))?;
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limit
        .check(size)
        .map_err(|cause| ContentError::from(cause).in_file(&name))?;
    normalise_lines(&read_raw(file, &name, limit)?).map_err(|error| error.in_file(&name))
}

/// Decompresses and decodes all of `reader`. Every line of the result ends in `\n`.
pub(crate) fn read(reader: impl Read, name: &str) -> Result<String, Error> {
    normalise_lines(&read_raw(reader, name, FILE_BYTES)?).map_err(|error| error.in_file(name))
}

/// Decompresses and decodes all of `reader`, and keeps its line endings. UTF-8 keeps its byte order
/// mark, as it does in most other readers.
pub(crate) fn read_raw(reader: impl Read, name: &str, limit: Limit) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let within = scan(reader, limit, |chunk| {
        bytes.try_reserve(chunk.len())?;
        bytes.extend_from_slice(chunk);
        Ok(())
    });
    within
        .map_err(|cause| Error::io(name.as_ref(), cause))?
        .and_then(|()| decompress(bytes, limit))
        .and_then(decode)
        .map_err(|error| error.in_file(name))
}

/// Passes each chunk of `reader` to `keep`, and stops as soon as the total or a line is too long.
fn scan(
    mut reader: impl Read,
    limit: Limit,
    mut keep: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<Result<(), ContentError>> {
    let mut chunk = Vec::new();
    let (mut total, mut line, mut in_line, mut unit) = (0, 1, 0, 1);
    loop {
        chunk.clear();
        if reader.by_ref().take(1 << 16).read_to_end(&mut chunk)? == 0 {
            return Ok(Ok(()));
        }
        if total == 0 && utf16_variant(&chunk).is_some() {
            unit = 2;
        }
        total += chunk.len();
        in_line = match chunk
            .iter()
            .rev()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
        {
            Some(after_break) => after_break,
            None => in_line + chunk.len(),
        };
        line += chunk.iter().filter(|&&byte| byte == b'\n').count();
        let checks = (limit.check(total).map_err(ContentError::from)).and_then(|()| {
            LINE_BYTES
                .check(in_line / unit)
                .map_err(|cause| cause.at(line))
        });
        if checks.is_err() {
            return Ok(checks);
        }
        keep(&chunk)?;
    }
}

/// Decompresses twice, first only to count, so that a gzip bomb is refused in little memory.
fn decompress(bytes: Vec<u8>, limit: Limit) -> Result<Vec<u8>, ContentError> {
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Ok(bytes);
    }
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Cause::Truncated("its gzip data stop early".into()),
        io::ErrorKind::OutOfMemory => {
            Cause::Encoding("it does not fit in memory, once unpacked".into())
        }
        _ => Cause::Encoding(format!("its gzip data are damaged ({error})")),
    };
    let decoder = || MultiGzDecoder::new(bytes.as_slice());
    scan(decoder(), limit, |_| Ok(())).map_err(explain)??;
    let mut decompressed = Vec::new();
    decoder().read_to_end(&mut decompressed).map_err(explain)?;
    Ok(decompressed)
}

fn decode(bytes: Vec<u8>) -> Result<String, ContentError> {
    let Some(encoding) = utf16_variant(&bytes) else {
        return decode_ascii_compatible(bytes);
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    let text = text.ok_or_else(|| Cause::Encoding("it is damaged or truncated UTF-16".into()))?;
    match text.contains('\0') {
        true => Err(not_text()),
        false => Ok(text
            .strip_prefix(BYTE_ORDER_MARK)
            .unwrap_or(&text)
            .to_owned()),
    }
}

/// Whether a file with these first bytes can be split into lines before it is decoded.
pub(crate) fn is_ascii_compatible(start: &[u8]) -> bool {
    utf16_variant(start).is_none()
}

pub(crate) fn decode_ascii_compatible(bytes: Vec<u8>) -> Result<String, ContentError> {
    match bytes.contains(&0) {
        true => Err(not_text()),
        false => String::from_utf8(bytes).or_else(|error| decode_legacy(&error)),
    }
}

pub(crate) fn not_text() -> ContentError {
    let message = "it is binary, or in an encoding such as UTF-32; save it as UTF-8 text";
    Cause::Encoding(message.into()).into()
}

/// Without a byte order mark, UTF-16 shows in the zero half of the first character, since every
/// format starts with ASCII.
fn utf16_variant(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => (encoding != UTF_8).then_some(encoding),
        (None, [1..=127, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=127, ..]) => Some(UTF_16BE),
        (None, _) => None,
    }
}

/// Reads invalid UTF-8 as Windows-1252, unless other characters show that it is meant as UTF-8.
fn decode_legacy(error: &std::string::FromUtf8Error) -> Result<String, ContentError> {
    let (bytes, error) = (error.as_bytes(), error.utf8_error());
    if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
        return Ok(WINDOWS_1252
            .decode_without_bom_handling(bytes)
            .0
            .into_owned());
    }
    let valid = &bytes[..error.valid_up_to()];
    let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
    let cause = match error.error_len() {
        None => Cause::Truncated("it ends inside a character".into()),
        Some(_) => Cause::Encoding(format!(
            "byte 0x{:02X} is not UTF-8, though other characters are; save the whole file as UTF-8",
            bytes[valid.len()]
        )),
    };
    Err(cause.at(line))
}

pub(crate) fn normalise_lines(text: &str) -> Result<String, ContentError> {
    // DOS tools end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    // CRLF that was converted twice has two CRs, and still ends only one line.
    let lines = text
        .split_terminator('\n')
        .flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let mut clean = String::with_capacity(text.len() + 1);
    for (number, line) in (1..).zip(lines) {
        LINE_BYTES
            .check(line.len())
            .map_err(|cause| cause.at(number))?;
        // Joining files leaves their byte order marks at the starts of lines.
        clean.push_str(line.trim_start_matches(BYTE_ORDER_MARK));
        clean.push('\n');
    }
    Ok(clean)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    const TEXT: &str = "Zoë\t“hi”\n\nlast\n";

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    }

    fn message(bytes: &[u8]) -> String {
        read(bytes, "f").unwrap_err().to_string()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        let (start, end) = TEXT.as_bytes().split_at(3);
        let variants = [
            marked.clone().into_bytes(),
            TEXT.replace("last", "\u{feff}last").into_bytes(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            TEXT.trim_end().into(),
            format!("{TEXT}\u{1a}").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
            gzip(&utf16(&marked, u16::to_le_bytes)),
            [gzip(start), gzip(end)].concat(),
        ];
        for bytes in variants {
            assert_eq!(read(bytes.as_slice(), "f").unwrap(), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn a_stray_byte_among_utf8_is_not_guessed_at() {
        let bytes = [TEXT.as_bytes(), b"caf\xe9 au lait\n"].concat();
        assert!(message(&bytes).starts_with("f:4: cannot decode the text: byte 0xE9"));
    }

    #[test]
    fn cut_and_binary_files_are_named_as_such() {
        let compressed = gzip(TEXT.as_bytes());
        assert!(message(&compressed[..compressed.len() - 9]).contains("truncated"));
        assert!(message(&TEXT.as_bytes()[..7]).contains("ends inside a character"));
        assert!(message(&utf16(TEXT, u16::to_le_bytes)[..5]).contains("UTF-16"));
        assert!(message(b"PK\x03\x04\x00\x00").contains("binary"));
        assert!(message(b"\xff\xfe\0\0a\0\0\0").contains("UTF-32"));
    }

    #[test]
    fn the_size_limit_holds_before_and_after_unpacking() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            read_text_with_limit(&file, 500)
        };
        for compress in [<[u8]>::to_vec, gzip] {
            assert_eq!(
                read(&compress(&[b'a'; 500])).unwrap(),
                "a".repeat(500) + "\n"
            );
            let error = read(&compress(&[b'a'; 501])).unwrap_err().to_string();
            assert!(error.contains("over the limit of 500 bytes"), "{error}");
        }
    }

    #[test]
    fn an_overlong_line_is_refused_by_its_number() {
        let text = format!("short\n{}", "a".repeat(LINE_BYTES.max + 1));
        assert_eq!(normalise_lines(&text).unwrap_err().line, Some(2));
    }
}
