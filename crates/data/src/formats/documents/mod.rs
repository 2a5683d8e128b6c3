//! Documents as people keep them: Markdown, HTML, subtitles, tables and Word files.
//!
//! A reader yields the prose with a map back to the file. For the formats that are text throughout,
//! [`Layout::edit`](crate::Layout::edit) gives edits of the file itself. A [`Table`] and a [`Docx`]
//! take the edits of their documents, and write the file again.

mod docx;
mod html;
mod markdown;
mod prose;
mod subtitles;
mod table;
mod templates;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use self::docx::Docx;
pub(crate) use self::table::Table;
use crate::error::ContentError;
use crate::{Cause, Document, Error, Format};

/// Some bytes of a document's text, and what replaces them.
pub(crate) type Edit = (Range<usize>, String);

impl Document {
    /// Reads the prose of Markdown, HTML, SRT or WebVTT. The text of its [`layout`](Self::layout)
    /// is the untouched source. Plain text is read too, and any other format is an error.
    ///
    /// ```
    /// use triad_data::{Document, Format, Span};
    ///
    /// let page = "<p><b>Ana</b> &amp; Bo left. <a href='they'>They</a> rowed.</p>";
    /// let layout = Document::from_markup("page", page, Format::Html)?.layout().into_owned();
    /// let name = layout.prose(Span::new(0, 3));
    /// assert_eq!(name, "Ana & Bo");
    /// assert_eq!(layout.edit(Span::new(5, 6), &name), Some((44..48, "Ana &amp; Bo".into())));
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn from_markup(
        id: impl Into<String>,
        text: impl Into<String>,
        format: Format,
    ) -> Result<Self, Error> {
        let id = id.into();
        read_markup(id.clone(), text.into(), format).map_err(|error| error.in_file(id))
    }
}

/// [`Document::from_markup`], before the file's name is known.
pub(crate) fn read_markup(
    id: String,
    text: String,
    format: Format,
) -> Result<Document, ContentError> {
    let prose = match format {
        Format::Text => return Ok(Document::from_text(id, text)),
        Format::Markdown => markdown::read(&text),
        Format::Html => html::read(&text),
        Format::Srt => subtitles::read_srt(&text)?,
        Format::Vtt => subtitles::read_vtt(&text)?,
        _ => {
            let message = format!(
                "{} is not text with markup: expected markdown, html, srt, vtt or text",
                format.name()
            );
            return Err(Cause::Malformed(message).into());
        }
    };
    Ok(prose.into_document(id, Some(text)))
}

/// Where a text starts, after any byte order mark.
fn after_bom(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// Some bytes of `text` with edits, which are in order. An edit that starts before those bytes only
/// deletes its part of them.
fn edited(text: &str, bytes: Range<usize>, edits: &[Edit]) -> String {
    let (mut new, mut done) = (String::new(), bytes.start);
    for (old, replacement) in edits {
        if old.start >= done {
            new.extend([&text[done..old.start], replacement]);
        }
        done = old.end.clamp(done, bytes.end);
    }
    new + &text[done..bytes.end]
}
