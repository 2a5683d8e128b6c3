//! Documents made in code.

use super::layer;
use crate::{Cause, Document, Entity, Error, Mention};

/// Collects the layers of a [`Document`], and checks that they fit together.
///
/// Calls for a per-word layer add up, so it can be given at once or sentence by sentence.
///
/// ```
/// use triad_data::{Document, Span};
///
/// let document = Document::builder("kayak")
///     .sentence(["Ilse", "sold", "her", "kayak", "."])
///     .tags(["NNP", "VBD", "PRP$", "NN", "."])
///     .entity([Span::new(0, 1), Span::new(2, 3)])
///     .build()?;
/// assert_eq!(document.clusters(), [[Span::new(0, 1), Span::new(2, 3)]]);
/// assert_eq!(document.speakers(), None);
/// # Ok::<(), triad_data::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DocumentBuilder {
    document: Document,
}

impl DocumentBuilder {
    pub(super) fn new(document: Document) -> Self {
        Self { document }
    }

    /// Appends a sentence. One without words is skipped.
    pub fn sentence(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.document
            .push_sentence(words.into_iter().map(Into::into));
        self
    }

    /// Appends part-of-speech tags, one a word.
    pub fn tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let layer = self.document.tags.get_or_insert_default();
        layer.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Appends speakers, one a word.
    pub fn speakers<'a>(mut self, names: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let layer = self.document.speakers.get_or_insert_default();
        layer.extend(names.into_iter().map(|name| name.map(String::from)));
        self
    }

    /// Appends addressees, one a word.
    pub fn addressees<'a>(mut self, names: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let layer = self.document.addressees.get_or_insert_default();
        layer.extend(names.into_iter().map(|name| name.map(String::from)));
        self
    }

    /// Sets the genre.
    pub fn genre(mut self, genre: impl Into<String>) -> Self {
        self.document.genre = Some(genre.into());
        self
    }

    /// Adds an entity with these spans or mentions.
    pub fn entity(mut self, mentions: impl IntoIterator<Item = impl Into<Mention>>) -> Self {
        let mentions = mentions.into_iter().map(Into::into).collect();
        self.document.entities.push(Entity::new(mentions));
        self
    }

    /// The document, or an error if a layer has the wrong length or a mention lies outside it.
    pub fn build(self) -> Result<Document, Error> {
        let mut document = self.document;
        if let Err(cause) = check_layers(&document).and_then(|()| check_mentions(&document)) {
            let id = document.id;
            return Err(Error::InvalidDocument { id, cause });
        }
        document.speakers = document.speakers.and_then(layer);
        document.addressees = document.addressees.and_then(layer);
        Ok(document)
    }
}

fn check_layers(document: &Document) -> Result<(), Cause> {
    let expected = document.words.len();
    for (layer, length) in [
        ("tags", document.tags().map(<[_]>::len)),
        ("speakers", document.speakers().map(<[_]>::len)),
        ("addressees", document.addressees().map(<[_]>::len)),
    ] {
        if let Some(found) = length.filter(|&found| found != expected) {
            return Err(Cause::LayerLength {
                layer,
                found,
                expected,
            });
        }
    }
    Ok(())
}

fn check_mentions(document: &Document) -> Result<(), Cause> {
    let words = document.words.len();
    for mention in document.entities.iter().flat_map(Entity::mentions) {
        if let Some(span) = mention.span().filter(|span| span.end() > words) {
            let (first, last) = (span.start(), span.last());
            return Err(Cause::SpanOutOfRange { first, last, words });
        }
        if mention.empty_nodes().next().is_some() {
            return Err(Cause::Malformed(
                "a mention has empty nodes of another document".into(),
            ));
        }
    }
    Ok(())
}
