//! The files that are read to their end before any of their documents is known.

use std::io::Cursor;
use std::sync::Arc;

use super::edit::{Original, Saved};
use super::records::Records;
use super::rows::Rows;
use super::sniff::Stream;
use super::{Context, Input, Source, detect};
use crate::error::ContentError;
use crate::formats::annotated::{ClusterChoice, DocumentParser, conll, conllu};
use crate::formats::documents::{self, Docx};
use crate::io::text;
use crate::limits::FILE_BYTES;
use crate::{Cause, Document, Encoding, Error, Format, SourceDocument};

pub(super) fn read(stream: Stream, context: &Context) -> Result<(Format, Source), Error> {
    let Context {
        settings, origin, ..
    } = context;
    let in_file = |error: ContentError| error.in_file(&origin.name);
    (FILE_BYTES.check(origin.size.unwrap_or(0))).map_err(|cause| in_file(cause.into()))?;
    let bytes = text::read_bytes(stream, &origin.name, FILE_BYTES)?;
    let bytes = (text::decompress(bytes, FILE_BYTES))
        .map_err(|cause| Error::io(origin.name.as_ref(), cause))?
        .map_err(in_file)?;
    if settings.format != Some(Format::Text) {
        text::refuse_rtf(&bytes).map_err(|cause| in_file(cause.into()))?;
    }
    text::refuse_pdf(&bytes).map_err(|cause| in_file(cause.into()))?;
    let asked = settings.format.or(origin.format_by_extension());
    if asked == Some(Format::Docx) || settings.format.is_none() && detect::is_office_file(&bytes) {
        let input = docx(bytes, asked, context).map_err(in_file)?;
        return Ok((Format::Docx, Source::Ready(vec![input].into_iter())));
    }
    let (raw, saved) = decode(bytes, settings.encoding).map_err(in_file)?;
    let format = match settings.format {
        Some(format) => format,
        // An empty pipe gave no document, whereas an empty file is one.
        None if origin.size.is_none() && matches!(&*raw, "" | "\u{feff}") => Format::Json,
        None => detect::format(&raw, origin.format_by_extension()).map_err(in_file)?,
    };
    Ok((format, source(raw, format, saved, context)?))
}

fn decode(bytes: Vec<u8>, named: Option<Encoding>) -> Result<(String, Saved), ContentError> {
    let (raw, encoding) = text::decode(&bytes, named)?;
    let mark = Encoding::for_bom(&bytes).filter(|_| encoding != Encoding::UTF_8);
    let before = bytes[..mark.map_or(0, |(_, length)| length)].to_vec();
    Ok((raw, Saved { encoding, before }))
}

fn source(raw: String, format: Format, saved: Saved, context: &Context) -> Result<Source, Error> {
    let (name, id) = (&context.origin.name, context.origin.id(None));
    let in_file = |error: ContentError| error.in_file(name);
    let require_text = || detect::require_text(&raw).map_err(|cause| in_file(cause.into()));
    let inputs = match format {
        Format::Json | Format::E2e => {
            let stream = Box::new(Cursor::new(raw));
            return Ok(Source::Records(Box::new(Records::new(stream, Some(saved)))));
        }
        Format::Csv | Format::Tsv => {
            require_text()?;
            return Ok(Source::Rows(Rows::new(raw, format, saved)));
        }
        Format::Conll | Format::Conllu => {
            let text = text::normalise_lines(&raw).map_err(in_file)?;
            tokenised(format, &text, name, &saved)?
        }
        _ => {
            require_text()?;
            let document = match format {
                Format::Text => Document::from_text(id, raw),
                _ => documents::read_markup(id, raw, format).map_err(in_file)?,
            };
            vec![Input::new(document, format, name.clone(), saved)]
        }
    };
    Ok(Source::Ready(inputs.into_iter()))
}

fn docx(bytes: Vec<u8>, asked: Option<Format>, context: &Context) -> Result<Input, ContentError> {
    let docx = Docx::read(bytes).map_err(|error| match asked {
        Some(Format::Docx) => error,
        // Any other archive is one more kind of binary file, which a folder may hold.
        _ => Cause::Encoding(error.cause.to_string()).into(),
    })?;
    let (encoding, before) = (Encoding::UTF_8, Vec::new());
    let (document, place) = (docx.document(context.origin.id(None)), &context.origin.name);
    Ok(Input {
        original: Original::Docx(Arc::new(docx)),
        ..Input::new(
            document,
            Format::Docx,
            place.clone(),
            Saved { encoding, before },
        )
    })
}

/// Each document of CoNLL-2012 or CoNLL-U has the lines up to the next.
fn tokenised(format: Format, text: &str, name: &str, saved: &Saved) -> Result<Vec<Input>, Error> {
    let mut parser = DocumentParser::allowing_repeated_ids();
    let parsed = parser.parse_as(format, ClusterChoice::default(), text, name)?;
    let lines = match format {
        Format::Conll => Vec::from_iter(conll::lines(text)),
        _ => Vec::from_iter(conllu::lines(text)),
    };
    // Of two lines that were joined, it is the second that starts a document.
    let index = |start: usize| lines.partition_point(|&(line, _)| line <= start) - 1;
    let ends = Vec::from_iter(parsed.iter().skip(1).map(|next| index(next.line)));
    let (mut ends, mut done) = (ends.into_iter(), 0);
    let input = |parsed| {
        let (document, end) = (SourceDocument::new(name, parsed)?, ends.next());
        let end = end.unwrap_or(lines.len());
        let own = &lines[std::mem::replace(&mut done, end)..end];
        let source = own.iter().flat_map(|&(_, line)| [line, "\n"]);
        Ok(Input {
            source: source.collect(),
            ..Input::annotated(document, format, saved.clone())
        })
    };
    parsed.into_iter().map(input).collect()
}
