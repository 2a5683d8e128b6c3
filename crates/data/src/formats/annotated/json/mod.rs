//! JSON lines with a text, and mentions as offsets into it.

mod offsets;
mod split;
pub(crate) mod write;

use std::collections::BTreeSet;
use std::ops::Range;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub use self::offsets::{CodePoint, Offsets};
use super::{ParsedDocument, records};
use crate::document::Layout;
use crate::error::{ContentError, excerpt};
use crate::formats::ontonotes;
use crate::limits::NAME_BYTES;
use crate::{Cause, Document, Entity, Mention, segment};

type Ends = [CodePoint; 2];

/// The fields that hold entities.
pub(super) const ANNOTATION: [&str; 3] = ["entities", "clusters", "clusters_strings"];

#[derive(Deserialize)]
#[serde(expecting = "an object with `text` or `utterances`")]
struct Record {
    id: Option<serde_json::Value>,
    text: Option<String>,
    utterances: Option<Vec<Utterance>>,
    entities: Option<Vec<WrittenEntity>>,
    /// The entities of fastcoref, and the text of their mentions.
    clusters: Option<Vec<Vec<Ends>>>,
    clusters_strings: Option<Vec<Vec<String>>>,
    /// The words of each sentence.
    words: Option<Vec<Vec<Ends>>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `speaker` and `text`")]
struct Utterance {
    #[serde(default, deserialize_with = "speaker")]
    speaker: Option<String>,
    text: String,
}

/// Speaker diarisation gives numbers, not names.
fn speaker<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    name("speaker", Deserialize::deserialize(from)?).map_err(D::Error::custom)
}

fn name(field: &str, value: Option<serde_json::Value>) -> Result<Option<String>, String> {
    match value {
        None => Ok(None),
        Some(serde_json::Value::String(name)) => Ok(Some(name)),
        Some(serde_json::Value::Number(number)) => Ok(Some(number.to_string())),
        Some(_) => Err(format!("`{field}` is neither a string nor a number")),
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `mentions`")]
struct WrittenEntity {
    name: Option<serde_json::Value>,
    mentions: Vec<WrittenMention>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `start` and `end`")]
struct WrittenMention {
    start: CodePoint,
    end: CodePoint,
    text: Option<String>,
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let read = |object: Result<records::Object<Record>, ContentError>| {
        let records::Object { line, value, .. } = object?;
        value.into_parsed(line).map_err(|cause| cause.at(line))
    };
    records::objects(text).map(read).collect()
}

impl Record {
    fn into_parsed(mut self, line: usize) -> Result<ParsedDocument, Cause> {
        let (id, text) = (self.take_id()?, self.take_text()?);
        let offsets = Offsets::new(&text);
        let bytes = |entity: Vec<WrittenMention>| -> Result<Vec<_>, Cause> {
            entity
                .iter()
                .map(|mention| mention.bytes(&offsets))
                .collect()
        };
        let given_names = self.given_names();
        let written = self.take_entities();
        let warning = (written.iter().flatten()).find_map(|mention| mention.warning(&offsets));
        let entities = written.into_iter().map(bytes);
        let entities: Vec<Vec<Range<usize>>> = entities.collect::<Result<_, _>>()?;
        let mentions = || entities.iter().flatten();
        let passages = segment::joined(match &self.utterances {
            Some(utterances) => utterances
                .iter()
                .map(|utterance| utterance.text.as_str())
                .collect(),
            None => vec![text.as_str()],
        });
        let sentences = match &self.words {
            Some(words) => split::given(words, &offsets)?,
            None => split::by_rule(&text, passages.clone(), mentions()),
        };
        let cuts: BTreeSet<usize> = mentions()
            .flat_map(|bytes| [bytes.start, bytes.end])
            .collect();
        let mut document = Document::from_sentences(id, text, &sentences);
        let names = self
            .utterances
            .iter()
            .flatten()
            .map(|utterance| utterance.speaker.as_deref());
        document.speakers = segment::speakers(&sentences.concat(), passages.into_iter().zip(names));

        let mut document = document.split_words_at(&cuts);
        let layout = document.layout.take().unwrap_or_default();
        let entities = entities.iter().filter(|entity| !entity.is_empty());
        let entities = entities.map(|mentions| entity(mentions, &layout));
        document.entities = entities.collect::<Result<_, _>>()?;
        document.genre = ontonotes::genre(&document.id);
        document.set_layout(layout);
        for (at, name) in given_names.into_iter().enumerate() {
            let name = name.filter(|name| *name != document.name_of(&document.entities[at]));
            document.entities[at].given_name = name;
        }
        Ok(ParsedDocument {
            is_split_by_rule: self.words.is_none(),
            warning: warning.filter(|_| self.words.is_none()),
            ..ParsedDocument::new(line, document)
        })
    }

    fn take_id(&mut self) -> Result<String, Cause> {
        let id = name("id", self.id.take()).map_err(Cause::Malformed)?;
        Ok(id.unwrap_or_default())
    }

    fn take_text(&mut self) -> Result<String, Cause> {
        let Some(utterances) = &self.utterances else {
            let neither = || Cause::Malformed("there is neither `text` nor `utterances`".into());
            return self.text.take().ok_or_else(neither);
        };
        for name in utterances
            .iter()
            .filter_map(|utterance| utterance.speaker.as_ref())
        {
            NAME_BYTES.check(name.len())?;
        }
        let texts: Vec<&str> = utterances
            .iter()
            .map(|utterance| utterance.text.as_str())
            .collect();
        let joined = texts.join("\n");
        if self.text.as_ref().is_some_and(|text| *text != joined) {
            let message = "`text` is not the `utterances` joined by newlines: keep one of the two";
            return Err(Cause::Malformed(message.into()));
        }
        Ok(joined)
    }

    /// The name of each entity that has mentions, on one line.
    fn given_names(&self) -> Vec<Option<String>> {
        let name = |entity: &WrittenEntity| {
            let words = Vec::from_iter(entity.name.as_ref()?.as_str()?.split_whitespace());
            (!words.is_empty()).then(|| words.join(" "))
        };
        let entities = self.entities.iter().flatten();
        (entities
            .filter(|entity| !entity.mentions.is_empty())
            .map(name))
        .collect()
    }

    fn take_entities(&mut self) -> Vec<Vec<WrittenMention>> {
        if let Some(entities) = self.entities.take() {
            return entities.into_iter().map(|entity| entity.mentions).collect();
        }
        let mut strings = self.clusters_strings.take().into_iter().flatten();
        let entity = |cluster: Vec<Ends>| {
            let mut texts = strings.next().into_iter().flatten();
            let mention = |[start, end]: Ends| WrittenMention {
                start,
                end,
                text: texts.next(),
            };
            cluster.into_iter().map(mention).collect()
        };
        let clusters = self.clusters.take().into_iter().flatten();
        clusters.map(entity).collect()
    }
}

/// Each mention is the words that it touches.
fn entity(mentions: &[Range<usize>], layout: &Layout) -> Result<Entity, Cause> {
    let mention = |bytes: &Range<usize>| {
        layout.touched(bytes).map(Mention::from).ok_or_else(|| {
            let [start, end] = Offsets::new(&layout.text).code_points(bytes);
            Cause::Malformed(format!("the mention from {start} to {end} is blank"))
        })
    };
    mentions
        .iter()
        .map(mention)
        .collect::<Result<_, _>>()
        .map(Entity::new)
}

impl WrittenMention {
    /// With no text to check them against, offsets in another unit show only as broken words.
    fn warning(&self, offsets: &Offsets) -> Option<String> {
        let bytes = self.bytes(offsets).ok().filter(|_| self.text.is_none())?;
        let is_inside_word = |at: usize| {
            let (before, after) = offsets.text.split_at(at);
            before.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase)
        };
        (is_inside_word(bytes.start) || is_inside_word(bytes.end)).then(|| {
            let found = excerpt(&offsets.text[bytes]);
            format!("the mention `{found}` cuts a word: offsets count code points, and the end is excluded")
        })
    }

    fn bytes(&self, offsets: &Offsets) -> Result<Range<usize>, Cause> {
        let bytes = offsets.bytes([self.start, self.end])?;
        let found = &offsets.text[bytes.clone()];
        let (start, end) = (self.start, self.end);
        if let Some(text) = self.text.as_ref().filter(|&text| text != found) {
            let (text, found) = (excerpt(text), excerpt(found));
            return Err(Cause::Malformed(format!(
                "the mention `{text}` has the offsets {start} to {end}, where the text has \
                 `{found}` (offsets count code points, and the end is excluded)"
            )));
        }
        Ok(bytes)
    }
}
