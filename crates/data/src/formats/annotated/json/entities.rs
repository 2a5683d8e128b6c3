//! The entities that a record gives, as offsets into its text.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::{CodePoint, Ends, Offsets};
use crate::document::Layout;
use crate::error::excerpt;
use crate::formats::annotated::raw::RawObject;
use crate::{Cause, Entity, EntityType, Mention};

#[derive(Deserialize)]
#[serde(expecting = "an object with `mentions`")]
pub(crate) struct WrittenEntity {
    id: Option<Value>,
    name: Option<Value>,
    #[serde(rename = "type")]
    entity_type: Option<Value>,
    mentions: Vec<WrittenMention>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `start` and `end`")]
struct WrittenMention {
    start: CodePoint,
    end: CodePoint,
    text: Option<String>,
}

/// The entities that have mentions: those of `entities`, or else fastcoref's `clusters`.
pub(super) fn read(record: &RawObject) -> Result<Vec<WrittenEntity>, Cause> {
    let mut entities = match record.parse("entities") {
        Ok(Some(entities)) => entities,
        Ok(None) => of_clusters(record)?,
        // Beside an annotation, `entities` of another shape are the user's own.
        Err(cause) => (of_clusters(record).ok())
            .filter(|clusters| !clusters.is_empty())
            .ok_or(cause)?,
    };
    entities.retain(|entity| !entity.mentions.is_empty());
    Ok(entities)
}

fn of_clusters(record: &RawObject) -> Result<Vec<WrittenEntity>, Cause> {
    let strings: Option<Vec<Vec<String>>> = record.parse("clusters_strings")?;
    let mut strings = strings.into_iter().flatten();
    let entity = |cluster: Vec<Ends>| {
        let mut texts = strings.next().into_iter().flatten();
        let mention = |[start, end]: Ends| WrittenMention {
            start,
            end,
            text: texts.next(),
        };
        WrittenEntity {
            id: None,
            name: None,
            entity_type: None,
            mentions: cluster.into_iter().map(mention).collect(),
        }
    };
    let clusters: Option<Vec<_>> = record.parse("clusters")?;
    Ok(clusters.into_iter().flatten().map(entity).collect())
}

impl WrittenEntity {
    pub(super) fn id(&self) -> Option<usize> {
        self.id.as_ref()?.as_u64()?.try_into().ok()
    }

    /// A label of another scheme is the user's own.
    pub(super) fn entity_type(&self) -> Option<EntityType> {
        EntityType::named(self.entity_type.as_ref()?.as_str()?)
    }

    /// Its name, on one line.
    pub(super) fn name(&self) -> Option<String> {
        let words = Vec::from_iter(self.name.as_ref()?.as_str()?.split_whitespace());
        (!words.is_empty()).then(|| words.join(" "))
    }

    pub(super) fn bytes(&self, offsets: &Offsets) -> Result<Vec<Range<usize>>, Cause> {
        (self.mentions.iter().map(|mention| mention.bytes(offsets))).collect()
    }

    pub(super) fn warning(&self, offsets: &Offsets) -> Option<String> {
        (self.mentions.iter()).find_map(|mention| mention.warning(offsets))
    }
}

/// Each mention is the words that it touches.
pub(super) fn entity(mentions: &[Range<usize>], layout: &Layout) -> Result<Entity, Cause> {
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
