//! Lines of bounded length from a stream of text in any usual encoding.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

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
    /// Recognises UTF-16, and refuses what is not text.
    pub(super) fn new(reader: impl Read + 'a) -> Result<Self, Problem> {
        let (sample, reader) = peek(reader, SAMPLE_BYTES)?;
        let encoding = Encoding::for_bom(&sample)
            .map_or_else(|| guess_encoding(&sample), |(encoding, _)| encoding);
        if is_binary(&encoding.decode(&sample).0) {
            return Err(Problem::Binary);
        }
        let reader: Box<dyn Read> = if encoding == UTF_8 {
            Box::new(reader)
        } else {
            Box::new(Transcoder {
                source: BufReader::with_capacity(BUFFER_BYTES, reader),
                decoder: Some(encoding.new_decoder()),
                decoded: Cursor::default(),
            })
        };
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

/// Vectors are mostly digits, which in UTF-16 have a zero in every other byte.
fn guess_encoding(sample: &[u8]) -> &'static Encoding {
    let mostly_zero = |first| {
        let zeros = sample
            .iter()
            .skip(first)
            .step_by(2)
            .filter(|&&byte| byte == 0);
        zeros.count() * 4 > sample.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (true, false) => UTF_16BE,
        (false, true) => UTF_16LE,
        _ => UTF_8,
    }
}

/// Binary headers have runs of zeros, and a tenth of the bytes of raw floats are control codes.
/// Text has at most a stray one.
fn is_binary(sample: &str) -> bool {
    let controls = sample
        .bytes()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    sample.contains("\0\0") || controls.count() > 1 + sample.len() / 100
}

/// Reads UTF-16 as UTF-8.
struct Transcoder<R> {
    source: R,
    /// `None` once the source has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let chunk = self.source.fill_buf()?;
            let last = chunk.is_empty();
            let mut text = String::with_capacity(BUFFER_BYTES);
            let (_, consumed, _) = decoder.decode_to_string(chunk, &mut text, last);
            self.source.consume(consumed);
            self.decoded = Cursor::new(text.into_bytes());
            if last {
                self.decoder = None;
            }
        }
        self.decoded.read(buffer)
    }
}
