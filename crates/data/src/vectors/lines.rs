//! Lines of bounded length from a stream of text in any usual encoding.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{MAX_LINE_BYTES, Problem};

const SAMPLE_BYTES: usize = 4096;
const BUFFER_BYTES: usize = 1 << 16;

/// Yields lines as bytes, since real files have the odd word that is not UTF-8.
pub(super) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    line: Vec<u8>,
    after_carriage_return: bool,
}

impl<'a> Lines<'a> {
    /// Decodes UTF-16 that has a byte order mark, and refuses what is not text.
    pub(super) fn new(reader: impl Read + 'a) -> Result<Self, Problem> {
        let decoded = (DecodeReaderBytesBuilder::new().utf8_passthru(true)).build(reader);
        let (sample, reader) = peek(decoded, SAMPLE_BYTES)?;
        if is_binary(&sample) {
            return Err(Problem::Binary);
        }
        let reader: Box<dyn Read> = Box::new(reader);
        Ok(Self {
            reader: BufReader::with_capacity(BUFFER_BYTES, reader),
            line: Vec::new(),
            after_carriage_return: false,
        })
    }

    /// The next line, without its LF, CRLF or CR, and without a byte-order mark.
    pub(super) fn next_line(&mut self) -> Result<Option<&[u8]>, Problem> {
        self.line.clear();
        if self.after_carriage_return && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        loop {
            let chunk = self.reader.fill_buf()?;
            if chunk.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            let end = chunk
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(chunk.len());
            if self.line.len() + length > MAX_LINE_BYTES {
                return Err(Problem::LineTooLong);
            }
            self.line.extend_from_slice(&chunk[..length]);
            self.after_carriage_return = chunk.get(length) == Some(&b'\r');
            let complete = end.is_some() || chunk.is_empty();
            self.reader.consume(length + usize::from(end.is_some()));
            if complete {
                // On any line, because files are joined with `cat`.
                return Ok(Some(
                    self.line
                        .strip_prefix("\u{feff}".as_bytes())
                        .unwrap_or(&self.line),
                ));
            }
        }
    }
}

/// Up to `count` leading bytes, and a reader that still starts with them.
pub(super) fn peek<R: Read>(
    mut reader: R,
    count: usize,
) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut start = Vec::with_capacity(count);
    reader.by_ref().take(count as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(reader)))
}

/// Binary headers have runs of zeros, and a tenth of the bytes of raw floats are control codes.
/// Text has at most a stray one.
fn is_binary(sample: &[u8]) -> bool {
    let controls =
        (sample.iter()).filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    sample.windows(2).any(|pair| pair == [0, 0]) || controls.count() > 1 + sample.len() / 100
}
