//! From a file's bytes to clean text, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::ContentError;
use crate::limits::{FILE_BYTES, LINE_BYTES, Limit};
use crate::{Cause, Encoding, Error};

pub(crate) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads a text file, gzipped or not, in the encoding that its byte order mark gives or else in a
/// guessed one. Every line of the result ends in `\n`, and none starts with a byte order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    read_text_with_limit(path, FILE_BYTES.max)
}

/// Reads a file as [`read_text`] does, but refuses one of more than `max_bytes`, either on disk or
/// decompressed.
pub fn read_text_with_limit(path: impl AsRef<Path>, max_bytes: usize) -> Result<String, Error> {
    Ok(open(path.as_ref(), max_bytes, None)?.0)
}

/// A file's clean text, and the encoding that it was read in.
pub(crate) fn open(
    path: &Path,
    max_bytes: usize,
    named: Option<Encoding>,
) -> Result<(String, Encoding), Error> {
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
    read_in(file, &name, limit, named)
}

/// Decompresses and decodes all of `reader`. Every line of the result ends in `\n`.
pub(crate) fn read(reader: impl Read, name: &str) -> Result<String, Error> {
    Ok(read_in(reader, name, FILE_BYTES, None)?.0)
}

/// As [`read`], with the encoding that it was read in.
pub(crate) fn read_in(
    reader: impl Read,
    name: &str,
    limit: Limit,
    named: Option<Encoding>,
) -> Result<(String, Encoding), Error> {
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Cause::Truncated("its gzip data stop early".into()),
        io::ErrorKind::OutOfMemory => {
            Cause::Encoding("it does not fit in memory, once unpacked".into())
        }
        _ => Cause::Encoding(format!("its gzip data are damaged ({error})")),
    };
    let clean = |bytes| -> Result<_, ContentError> {
        let bytes = decompress(bytes, limit).map_err(explain)??;
        let zip = "it is a binary zip archive or .docx file, and this needs a text file";
        (refuse_pdf(&bytes).and(refuse_rtf(&bytes))).and(refuse(&bytes, b"PK\x03\x04", zip))?;
        let (text, encoding) = decode(&bytes, named)?;
        drop(bytes);
        Ok((normalise_lines(&text)?, encoding))
    };
    clean(read_bytes(reader, name, limit)?).map_err(|error| error.in_file(name))
}

/// All of `reader`, as it is.
pub(crate) fn read_bytes(reader: impl Read, name: &str, limit: Limit) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let within = scan(reader, limit, |chunk| {
        bytes.try_reserve(chunk.len())?;
        bytes.extend_from_slice(chunk);
        Ok(())
    });
    let within = within.map_err(|cause| Error::io(name.as_ref(), cause))?;
    within.map(|()| bytes).map_err(|error| error.in_file(name))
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
        if total == 0 && Encoding::for_bom(&chunk).is_some_and(|(it, _)| it != Encoding::UTF_8) {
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
pub(crate) fn decompress(
    bytes: Vec<u8>,
    limit: Limit,
) -> io::Result<Result<Vec<u8>, ContentError>> {
    if !bytes.starts_with(&GZIP_MAGIC) {
        return Ok(Ok(bytes));
    }
    let decoder = || MultiGzDecoder::new(bytes.as_slice());
    if let Err(refusal) = scan(decoder(), limit, |_| Ok(()))? {
        return Ok(Err(refusal));
    }
    let mut decompressed = Vec::new();
    decoder().read_to_end(&mut decompressed)?;
    Ok(Ok(decompressed))
}

/// The text with its own line endings, and its encoding. UTF-8 keeps its byte order mark, as it
/// does in most other readers.
pub(crate) fn decode(
    bytes: &[u8],
    named: Option<Encoding>,
) -> Result<(String, Encoding), ContentError> {
    let (encoding, mark) = Encoding::for_bom(bytes)
        .unwrap_or_else(|| (named.unwrap_or_else(|| Encoding::guess(bytes)), 0));
    let start = if encoding == Encoding::UTF_8 { 0 } else { mark };
    let (text, is_damaged) = encoding.0.decode_without_bom_handling(&bytes[start..]);
    if text.contains('\0') {
        return Err(not_text().into());
    }
    if is_damaged {
        let valid = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = 1 + valid.unwrap_or_default().matches('\n').count();
        let message = format!("this line is not valid {encoding}: name the file's encoding");
        return Err(Cause::Encoding(message).at(line));
    }
    Ok((text.into_owned(), encoding))
}

pub(crate) fn not_text() -> Cause {
    Cause::Encoding(
        "it is binary, UTF-32, or UTF-16 without a byte order mark; save it as UTF-8 text, or name \
         its encoding"
            .into(),
    )
}

pub(crate) fn refuse_pdf(bytes: &[u8]) -> Result<(), Cause> {
    let message = "it is a PDF; extract its text first, as `pdftotext FILE.pdf` does";
    refuse(bytes, b"%PDF-", message)
}

pub(crate) fn refuse_rtf(bytes: &[u8]) -> Result<(), Cause> {
    refuse(
        bytes,
        b"{\\rtf",
        "it is RTF; save it as .docx or as plain text",
    )
}

fn refuse(bytes: &[u8], signature: &[u8], message: &str) -> Result<(), Cause> {
    let start = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    match bytes[start..].trim_ascii_start().starts_with(signature) {
        true => Err(Cause::Encoding(message.into())),
        false => Ok(()),
    }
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
            encoding_rs::WINDOWS_1252.encode(TEXT).0.into_owned(),
            gzip(&utf16(&marked, u16::to_le_bytes)),
            [gzip(start), gzip(end)].concat(),
        ];
        for bytes in variants {
            assert_eq!(read(bytes.as_slice(), "f").unwrap(), TEXT, "{bytes:?}");
        }
    }

    #[test]
    fn cut_and_binary_files_are_named_as_such() {
        let compressed = gzip(TEXT.as_bytes());
        assert!(message(&compressed[..compressed.len() - 9]).contains("truncated"));
        assert!(message(b"\xff\xfea\0\n\0b").starts_with("f:2: cannot decode"));
        assert!(message(&utf16(TEXT, u16::to_le_bytes)).contains("name its encoding"));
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
