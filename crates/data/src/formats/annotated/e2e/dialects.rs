//! The JSON lines of wl-coref, PreCo and fastcoref, translated into those of e2e-coref.
//!
//! A translation keeps the fields that it does not replace, so the rest of the crate knows only one
//! kind of line.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::{ClusterField, Clusters, check_length};
use crate::error::ContentError;
use crate::formats::annotated::json::split;
use crate::formats::annotated::members::Members;
use crate::formats::annotated::raw::{RawObject, place};
use crate::formats::annotated::records::{self, Fields};
use crate::{Cause, segment};

#[derive(Clone, Copy)]
enum Dialect {
    WlCoref,
    PreCo,
    Fastcoref,
}

impl Dialect {
    fn of(has: impl Fn(&str) -> bool) -> Option<Self> {
        match has("sentences") {
            true => (has("mention_clusters") && !has("clusters")).then_some(Self::PreCo),
            false if has("cased_words") => Some(Self::WlCoref),
            false => (has("tokens") && !has("subtoken_map")).then_some(Self::Fastcoref),
        }
    }
}

/// A file with its records translated, each on the line where it was, or `None` if all are e2e-coref's.
pub(crate) fn translated_file(text: &str) -> Result<Option<String>, ContentError> {
    let (mut file, mut done) = (String::new(), 0);
    // The reader reports damaged JSON.
    for object in records::objects::<Fields>(text).map_while(Result::ok) {
        if Dialect::of(|name| object.value.contains_key(name)).is_some()
            && let Some(members) = translated(object.source).map_err(|it| it.at(object.line))?
        {
            let bytes = place(text, object.source);
            file.extend([&text[done..bytes.start], members.line().trim_end()]);
            file.extend(object.source.matches('\n'));
            done = bytes.end;
        }
    }
    Ok((done > 0).then(|| file + &text[done..]))
}

/// A valid object as e2e-coref has it, or `None` if it is in none of the dialects.
pub(crate) fn translated(source: &str) -> Result<Option<Members>, Cause> {
    let (object, members) = (RawObject::of(source), Members::of(source));
    match Dialect::of(|name| object.get(name).is_some()) {
        Some(Dialect::WlCoref) => wl_coref(&object, members).map(Some),
        Some(Dialect::PreCo) => preco(&object, members),
        Some(Dialect::Fastcoref) => fastcoref(&object, members),
        None => Ok(None),
    }
}

/// Flat words with the number of their sentence, and spans that exclude their end.
fn wl_coref(object: &RawObject, mut members: Members) -> Result<Members, Cause> {
    let words: Vec<String> = required(object, "cased_words")?;
    let numbers: Vec<usize> = required(object, "sent_id")?;
    check_length("sent_id", numbers.len(), words.len())?;
    let lengths = Vec::from_iter(numbers.chunk_by(|a, b| a == b).map(<[_]>::len));
    let speakers: Option<Vec<Option<String>>> = object.parse("speaker")?;
    if let Some(id) = object.label("document_id")? {
        let id = match object.shaped::<u64>("part_id") {
            Some(part) => {
                members = members.without(&["part_id"]);
                format!("{id}_{part}")
            }
            None => id,
        };
        members = members.without(&["document_id"]).or_with("doc_key", &id);
    }
    let read = ["cased_words", "sent_id", "speaker", "span_clusters"];
    members = (members.without(&read)).with("sentences", &in_sentences(&words, &lengths));
    if let Some(speakers) = speakers {
        check_length("speaker", speakers.len(), words.len())?;
        members = members.with("speakers", &in_sentences(&speakers, &lengths));
    }
    // Its predictions are `span_clusters`, and leave the `clusters` of a converted corpus as they are.
    let found = ["clusters", "span_clusters"].map(|name| object.parse::<Clusters>(name));
    let found = found.into_iter().filter_map(Result::transpose);
    for (clusters, field) in found.zip([ClusterField::Gold, ClusterField::Predicted]) {
        let span = |&[start, end]: &[usize; 2]| inclusive(start..end, words.len());
        members = members.with(field.name(), &map_mentions(&clusters?, span)?);
    }
    Ok(members)
}

/// Mentions are `[sentence, start, end]`, counted in their sentence, and exclude their end.
fn preco(object: &RawObject, members: Members) -> Result<Option<Members>, Cause> {
    // A field of that name without triples is the user's own.
    let shape = object.shaped::<Vec<Vec<Vec<IgnoredAny>>>>("mention_clusters");
    if !shape.is_some_and(|all| all.is_empty() || all.iter().flatten().any(|it| it.len() == 3)) {
        return Ok(None);
    }
    let sentences: Vec<Vec<IgnoredAny>> = required(object, "sentences")?;
    let clusters: Vec<Vec<[usize; 3]>> = required(object, "mention_clusters")?;
    let mut starts = vec![0];
    for words in &sentences {
        starts.push(starts[starts.len() - 1] + words.len());
    }
    let span = |&[sentence, start, end]: &[usize; 3]| {
        let words = sentences.get(sentence).ok_or_else(|| {
            Cause::Malformed(format!(
                "the mention [{sentence}, {start}, {end}] is out of range for {} sentences",
                sentences.len()
            ))
        })?;
        Ok(inclusive(start..end, words.len())?.map(|word| starts[sentence] + word))
    };
    let clusters = map_mentions(&clusters, span)?;
    Ok(Some(
        (members.without(&["mention_clusters"])).with("clusters", &clusters),
    ))
}

/// Flat `tokens`, whose spans are e2e-coref's.
fn fastcoref(object: &RawObject, mut members: Members) -> Result<Option<Members>, Cause> {
    let Some(words) = object.shaped::<Vec<String>>("tokens") else {
        return Ok(None);
    };
    let fields = [ClusterField::Gold, ClusterField::Predicted];
    let clusters = fields.map(|field| object.shaped::<Clusters>(field.name()));
    let lengths = sentence_lengths(&words, clusters.iter().flatten().flatten().flatten());
    members = (members.without(&["tokens"])).with("sentences", &in_sentences(&words, &lengths));
    let nested = || object.shaped::<Vec<Vec<Option<String>>>>("speakers");
    let speakers = (object.shaped("speakers")).or_else(|| Some(nested()?.concat()));
    if let Some(speakers) = speakers.filter(|all: &Vec<Option<String>>| !all.is_empty()) {
        check_length("speakers", speakers.len(), words.len())?;
        members = members.with("speakers", &in_sentences(&speakers, &lengths));
    }
    Ok(Some(members))
}

/// Divides words into sentences by the rules for raw text, but never inside a mention.
fn sentence_lengths<'a>(
    words: &[String],
    mentions: impl Iterator<Item = &'a [usize; 2]>,
) -> Vec<usize> {
    let text = words.join(" ");
    let places = segment::joined(words.iter().map(String::as_str));
    let bytes = |&[first, last]: &[usize; 2]| Some(places.get(first)?.start..places.get(last)?.end);
    let mentions = Vec::from_iter(mentions.filter_map(bytes));
    let whole = Vec::from_iter(std::iter::once(0..text.len()));
    let sentences = split::by_rule(&text, whole, mentions.iter());
    let starts = sentences.iter().skip(1).filter_map(|sentence| {
        let start = sentence.first()?.start;
        places.binary_search_by_key(&start, |word| word.start).ok()
    });
    let ends = Vec::from_iter([0].into_iter().chain(starts).chain([words.len()]));
    ends.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn required<T: DeserializeOwned>(object: &RawObject, name: &str) -> Result<T, Cause> {
    (object.parse(name)?).ok_or_else(|| Cause::Malformed(format!("missing field `{name}`")))
}

fn in_sentences<'a, T>(mut items: &'a [T], lengths: &[usize]) -> Vec<&'a [T]> {
    let sentence = |&length: &usize| items.split_off(..length);
    lengths.iter().filter_map(sentence).collect()
}

fn map_mentions<T>(
    clusters: &[Vec<T>],
    span: impl Fn(&T) -> Result<[usize; 2], Cause>,
) -> Result<Clusters, Cause> {
    let spans = |cluster: &Vec<T>| cluster.iter().map(&span).collect();
    clusters.iter().map(spans).collect()
}

fn inclusive(Range { start, end }: Range<usize>, words: usize) -> Result<[usize; 2], Cause> {
    if start >= end || end > words {
        return Err(Cause::Malformed(format!(
            "the span [{start}, {end}] is empty or out of range for {words} words \
             (positions start at 0, and in this format the end is excluded)"
        )));
    }
    Ok([start, end - 1])
}
