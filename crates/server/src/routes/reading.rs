//! From a body to a document, and from that to its entities.

use std::io::Cursor;
use std::sync::atomic::AtomicBool;

use triad_data::{Format, Input, InputReader, Inputs};
use triad_resolver::Resolution;

use super::parameters::Parameters;
use crate::Model;
use crate::queue::SHORT_BYTES;
use crate::refusal::Refusal;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// Prose packs to about a quarter of its size.
const ZIP_RATIO: usize = 4;
const EXAMPLE: &str = r#"{"text": "Ilse sold her kayak."}"#;

/// How much of its own annotation a document keeps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Given {
    Nothing,
    Mentions,
    Entities,
}

impl Given {
    pub fn resolve(
        self,
        model: &dyn Model,
        input: &Input,
        stop: &AtomicBool,
    ) -> Result<Resolution, Refusal> {
        let document = input.document().clone();
        match self {
            Self::Nothing => model.resolve_until(document, stop),
            Self::Mentions => model.link_mentions(document),
            Self::Entities => Ok(Resolution::of_annotation(document)),
        }
        .map_err(Refusal::failure)
    }
}

pub(super) struct Reading {
    reader: InputReader,
    expects_json: bool,
    field: Option<String>,
    max_bytes: usize,
}

impl Reading {
    pub fn new(
        parameters: &mut Parameters,
        given: Given,
        guesses_format: bool,
        max_bytes: usize,
    ) -> Result<Self, Refusal> {
        let formats = Vec::from_iter(Format::ALL.iter().map(|&format| (format.name(), format)));
        let (reader, from) = (InputReader::default(), parameters.choice("from", &formats)?);
        let reader = from.map_or(reader, |format| reader.expecting(format));
        let (field, encoding) = (parameters.take("field")?, parameters.take("encoding")?);
        let reader = encoding.map_or(reader, |encoding| reader.with_encoding(encoding));
        if from == Some(Format::Text) && field.is_some() {
            let cause = "plain text has no fields: leave out `field` or `from`";
            return Err(Refusal::bad_input(cause));
        }
        Ok(Self {
            reader: match given {
                Given::Nothing => reader,
                Given::Mentions | Given::Entities => reader.keeping_mentions(),
            },
            expects_json: from.is_none() && !guesses_format,
            field,
            max_bytes,
        })
    }

    /// The body's only document.
    pub fn input(self, body: Vec<u8>) -> Result<Input, Refusal> {
        let inputs = self.reader.read(Cursor::new(body), "body");
        let inputs = inputs.map_err(Refusal::bad_input)?;
        // Mistyped JSON must not be resolved as if it were prose.
        if self.expects_json && inputs.format() != Format::Json {
            return Err(Refusal::bad_input(format!(
                "the body is not a JSON record: send one such as {EXAMPLE}, or add from={} to the query",
                inputs.format().name()
            )));
        }
        let mut inputs = (self.field.iter()).fold(inputs, Inputs::with_field);
        let mut next = || inputs.next().transpose().map_err(Refusal::bad_input);
        match (next()?, next()?) {
            (None, _) => Err(Refusal::bad_input(format!(
                "the body holds no document: send a record such as {EXAMPLE}"
            ))),
            (_, Some(_)) => Err(Refusal::bad_input(
                "this is more than one document: send each by itself",
            )),
            (Some(input), _) if is_unpacked_over(&input, self.max_bytes) => Err(
                Refusal::too_large("the text, once unpacked,", self.max_bytes),
            ),
            (Some(input), _) => Ok(input),
        }
    }
}

fn is_unpacked_over(input: &Input, max_bytes: usize) -> bool {
    input.format() == Format::Docx && input.document().layout().text().len() > max_bytes
}

/// About how much text a body holds, which decides its queue.
pub(super) fn text_bytes(body: &[u8]) -> Result<usize, Refusal> {
    // The reader would unpack it, far beyond the limit on a body.
    if body.starts_with(GZIP_MAGIC) {
        return Err(Refusal::bad_input("the body is gzipped: send it unpacked"));
    }
    Ok(match body.starts_with(ZIP_MAGIC) {
        // It may hold far more than is usual, and so never counts as short.
        true => SHORT_BYTES + body.len().saturating_mul(ZIP_RATIO),
        false => body.len(),
    })
}
