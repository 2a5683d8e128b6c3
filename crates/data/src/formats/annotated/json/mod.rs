//! JSON lines with a text, and mentions as offsets into it.

mod entities;
mod literal;
mod offsets;
mod passages;
pub(crate) mod quotations;
pub(super) mod split;
pub(crate) mod unread;
pub(crate) mod write;

use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) use self::entities::WrittenEntity;
pub(crate) use self::literal::{Literal, record_edits};
pub use self::offsets::{CodePoint, Offsets};
use self::passages::Passage;
pub(crate) use self::passages::is_chat;
use self::quotations::WrittenQuotation;
use super::ParsedDocument;
use super::raw::RawObject;
use super::records::{self, Fields, Object};
use crate::document::{known, layer};
use crate::error::ContentError;
use crate::formats::ontonotes;
use crate::{Cause, Document, segment};

type Ends = [CodePoint; 2];

/// The fields that a document is read from.
pub(crate) const FIELDS: [&str; 6] = ["id", "text", "utterances", "messages", "entities", "words"];

/// How to read a record.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading<'a> {
    /// The field that has the text, if it is none of the usual ones.
    pub field: Option<&'a str>,
    pub ignores_entities: bool,
    /// The id of a record that has none.
    pub id: &'a str,
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let read = |object: Result<Object<Fields>, ContentError>| {
        let Object { line, source, .. } = object?;
        let (parsed, _) = record(source, Reading::default()).map_err(|cause| cause.at(line))?;
        Ok(ParsedDocument { line, ..parsed })
    };
    records::objects(text).map(read).collect()
}

/// The document of a valid object, and the strings of the object that hold its text.
pub(super) fn record(
    source: &str,
    reading: Reading,
) -> Result<(ParsedDocument, Vec<Literal>), Cause> {
    let record = RawObject::of(source);
    let id = record.label("id")?.unwrap_or_else(|| reading.id.into());
    let passages = passages::read(&record, reading.field)?;
    let text = passages::joined(&passages);
    let places = segment::joined(passages.iter().map(|passage| passage.text.as_str()));
    let literal = |(passage, place): (&Passage, &Range<usize>)| {
        Some(Literal::new(source, passage.literal?, place.start))
    };
    let mut literals = Vec::from_iter(passages.iter().zip(&places).filter_map(literal));
    // Our own output repeats a dialogue as `text`, and the two must stay the same.
    let copy = (record.get("text")).filter(|copy| reading.field.is_none() && copy.starts_with('"'));
    let copy = copy.map(|copy| Literal::new(source, copy, 0));
    literals.extend(copy.filter(|copy| literals.first().is_some_and(|at| at.bytes != copy.bytes)));

    let written = match reading.ignores_entities {
        true => Vec::new(),
        false => entities::read(&record)?,
    };
    // Speakers are ids, which fastcoref's clusters lack.
    let has_entities = !reading.ignores_entities && record.get("entities").is_some();
    let quoted: Option<Vec<_>> = has_entities.then(|| record.shaped("quotations")).flatten();
    let has_words = reading.field.is_none_or(|field| field == "text");
    let words: Option<Vec<Vec<Ends>>> = has_words.then(|| record.shaped("words")).flatten();
    let speakers = words
        .as_ref()
        .and_then(|words| word_speakers(&record, words));
    let speakers = speakers.map_or(Speakers::OfPassages(&passages), Speakers::OfWords);
    let given = (written.as_slice(), quoted.as_deref());
    let parsed = document(id, text, places, speakers, words.as_deref(), given)?;
    Ok((parsed, literals))
}

enum Speakers<'a> {
    OfPassages(&'a [Passage<'a>]),
    OfWords(Vec<Option<String>>),
}

/// The `speakers` of a tokenised document, if it has one for each of its `words`.
fn word_speakers(record: &RawObject, words: &[Vec<Ends>]) -> Option<Vec<Option<String>>> {
    let names: Vec<Vec<Option<String>>> = record.shaped("speakers")?;
    let fits = names.iter().map(Vec::len).eq(words.iter().map(Vec::len));
    let names = names.iter().flatten();
    layer(names.map(|name| name.as_deref().and_then(known)).collect()).filter(|_| fits)
}

fn document(
    id: String,
    text: String,
    passages: Vec<Range<usize>>,
    speakers: Speakers,
    words: Option<&[Vec<Ends>]>,
    (written, quoted): (&[WrittenEntity], Option<&[WrittenQuotation]>),
) -> Result<ParsedDocument, Cause> {
    let offsets = Offsets::new(&text);
    let warning = written.iter().find_map(|entity| entity.warning(&offsets));
    let entities = written.iter().map(|entity| entity.bytes(&offsets));
    let entities: Vec<_> = entities.collect::<Result<_, _>>()?;
    let mentions = || entities.iter().flatten();
    let sentences = match words {
        Some(words) => split::given(words, &offsets)?,
        None => split::by_rule(&text, passages.clone(), mentions()),
    };
    let quoted = quoted.and_then(|quoted| quotations::placed(quoted, written, &offsets));
    let marked = mentions().chain(quoted.iter().flatten().map(|(bytes, _)| bytes));
    let cuts = BTreeSet::from_iter(marked.flat_map(|bytes| [bytes.start, bytes.end]));
    let mut document = Document::from_sentences(id, text, &sentences);
    document.speakers = match speakers {
        Speakers::OfWords(names) => Some(names),
        Speakers::OfPassages(turns) => {
            let names = turns.iter().map(|turn| turn.speaker.as_deref());
            segment::speakers(&sentences.concat(), passages.into_iter().zip(names))
        }
    };

    let mut document = document.split_words_at(&cuts);
    let layout = document.layout.take().unwrap_or_default();
    let entities = (entities.iter()).map(|mentions| entities::entity(mentions, &layout));
    document.entities = entities.collect::<Result<_, _>>()?;
    document.quotations = quoted.and_then(|quoted| quotations::of_words(&quoted, &layout));
    document.genre = ontonotes::genre(&document.id);
    document.set_layout(layout);
    for (at, written) in written.iter().enumerate() {
        // A name is kept unless both the output and rewriting would find it themselves.
        let entity = &document.entities[at];
        let is_found = |name: &String| {
            *name == document.first_name_of(entity) && *name == document.name_of(entity)
        };
        document.entities[at].given_name = written.name().filter(|name| !is_found(name));
        document.entities[at].entity_type = written.entity_type();
    }
    Ok(ParsedDocument {
        is_split_by_rule: words.is_none(),
        warning: warning.filter(|_| words.is_none()),
        ..ParsedDocument::new(1, document)
    })
}
