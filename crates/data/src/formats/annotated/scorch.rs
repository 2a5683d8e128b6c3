//! The JSON of the scorer scorch: entities as sets of mention ids, without any words.
//!
//! A document has one word for each id, and is only good for scoring.

use std::collections::HashMap;

use serde_json::Value;

use super::ParsedDocument;
use super::raw::{self, RawObject};
use super::records::{self, Fields, Object};
use crate::error::ContentError;
use crate::{Cause, Document, Entity, Span};

/// Whether a file's first record is scorch's.
pub(super) fn is_opening(text: &str) -> bool {
    let first = records::objects::<Fields>(text).next().and_then(Result::ok);
    let record = RawObject::of(first.map_or("", |object| object.source));
    match record.shaped::<String>("type").as_deref() {
        Some("clusters") => record.get("clusters").is_some_and(|it| it.starts_with('{')),
        Some("graph") => record.has("mentions") && record.has("links"),
        _ => false,
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let read = |object: Result<Object<Fields>, ContentError>| {
        let Object { line, source, .. } = object?;
        let document = document(&RawObject::of(source)).map_err(|cause| cause.at(line))?;
        Ok(ParsedDocument {
            // Scorch itself pairs files, whatever their documents are called.
            is_named: false,
            has_only_mention_ids: true,
            ..ParsedDocument::new(line, document)
        })
    };
    records::objects(text).map(read).collect()
}

/// The sentence, first word and last word in an id such as `3.0-1`, which scorch's converter gives.
pub(crate) fn position(id: &str) -> Option<[usize; 3]> {
    let (sentence, words) = id.split_once('.')?;
    let (first, last) = words.split_once('-')?;
    Some([
        sentence.parse().ok()?,
        first.parse().ok()?,
        last.parse().ok()?,
    ])
}

fn document(record: &RawObject) -> Result<Document, Cause> {
    let mut ids = Ids::default();
    let clusters = match record.shaped::<String>("type").as_deref() {
        Some("clusters") => clusters(record, &mut ids)?,
        Some("graph") => graph(record, &mut ids)?,
        _ => return Err(malformed("`type` is neither `clusters` nor `graph`")),
    };
    let entity = |mut cluster: Vec<usize>| {
        cluster.sort_unstable();
        cluster.dedup();
        let mentions = cluster.into_iter().map(|at| Span::inclusive(at, at).into());
        Entity::new(mentions.collect())
    };
    let mut document = Document::empty(record.label("name")?.unwrap_or_default());
    document.push_sentence(ids.all);
    let clusters = clusters.into_iter().filter(|cluster| !cluster.is_empty());
    document.entities = clusters.map(entity).collect();
    Ok(document)
}

fn clusters(record: &RawObject, ids: &mut Ids) -> Result<Vec<Vec<usize>>, Cause> {
    let map = record.get("clusters").filter(|it| it.starts_with('{'));
    let map = map.ok_or_else(|| malformed("`clusters` is not an object"))?;
    let cluster = |(_, mentions): (String, &str)| {
        let mentions: Vec<Value> = raw::parse("clusters", mentions)?;
        mentions.into_iter().map(|id| ids.number(id)).collect()
    };
    RawObject::of(map).0.into_iter().map(cluster).collect()
}

/// The connected components.
fn graph(record: &RawObject, ids: &mut Ids) -> Result<Vec<Vec<usize>>, Cause> {
    let mentions: Option<Vec<Value>> = record.parse("mentions")?;
    let links: Option<Vec<[Value; 2]>> = record.parse("links")?;
    let both = mentions.zip(links);
    let (mentions, links) =
        both.ok_or_else(|| malformed("a graph needs `mentions` and `links`"))?;
    for id in mentions {
        ids.number(id)?;
    }
    let mut neighbours: HashMap<usize, Vec<usize>> = HashMap::new();
    for [one, other] in links {
        let (one, other) = (ids.number(one)?, ids.number(other)?);
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    }
    let mut is_seen = vec![false; ids.all.len()];
    let component = |start: usize| {
        let (mut members, mut waiting) = (Vec::new(), vec![start]);
        while let Some(mention) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[mention], true) {
                members.push(mention);
                waiting.extend(neighbours.remove(&mention).unwrap_or_default());
            }
        }
        members
    };
    Ok((0..ids.all.len()).map(component).collect())
}

/// Mention ids, numbered in the order in which they first occur.
#[derive(Default)]
struct Ids {
    all: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Ids {
    fn number(&mut self, id: Value) -> Result<usize, Cause> {
        let id = match id {
            Value::String(id) => id,
            Value::Number(id) => id.to_string(),
            _ => return Err(malformed("a mention's id is neither a string nor a number")),
        };
        Ok(*self.numbers.entry(id).or_insert_with_key(|id| {
            self.all.push(id.clone());
            self.all.len() - 1
        }))
    }
}

pub(crate) fn no_words() -> Cause {
    malformed("this is scorch's JSON, which has no words, and so can only be scored")
}

fn malformed(message: &str) -> Cause {
    Cause::Malformed(message.into())
}
