//! Aligning a key and a response of which one or both have only the ids of their mentions.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Aligned, SourceDocument};
use crate::error::excerpt;
use crate::formats::annotated::scorch;
use crate::{Cause, Document, Entity, Error, Mention, Span};

/// `None` if both sides have words or positions.
pub(super) fn align<'a>(
    key: &'a SourceDocument,
    response: &'a SourceDocument,
) -> Result<Option<Aligned<'a>>, Error> {
    let has_only_ids = |side: &SourceDocument| side.parsed.has_only_mention_ids;
    let (words, entities) = match (has_only_ids(key), has_only_ids(response)) {
        (false, false) => return Ok(None),
        (true, true) => by_id(key.document(), response.document()),
        (false, true) => (Cow::Borrowed(key.document()), on_words(response, key)?),
        (true, false) => {
            let document = Document {
                id: key.document().id.clone(),
                entities: on_words(key, response)?,
                ..response.document().clone()
            };
            (Cow::Owned(document), response.entities().to_vec())
        }
    };
    Ok(Some(Aligned {
        key: words,
        response: Cow::Owned(entities),
        disagreement: None,
    }))
}

/// The key gains a word for each id that only the response has.
fn by_id<'a>(key: &Document, response: &Document) -> (Cow<'a, Document>, Vec<Entity>) {
    let mut places: HashMap<&String, usize> = key.words().iter().zip(0..).collect();
    let mut others = Vec::new();
    let mut span = |id| {
        let at = *places.entry(id).or_insert_with(|| {
            others.push(id.clone());
            key.words().len() + others.len() - 1
        });
        Span::inclusive(at, at)
    };
    let spans = Vec::from_iter(response.words().iter().map(&mut span));
    let mut key = key.clone();
    key.push_sentence(others);
    (Cow::Owned(key), placed(response, &spans))
}

/// The entities of `ids` on the words of the other side, where the ids say which words they are.
fn on_words(ids: &SourceDocument, words: &SourceDocument) -> Result<Vec<Entity>, Error> {
    words.require_words()?;
    let span = |id: &str| {
        let [sentence, first, last] = scorch::position(id)?;
        let sentence = words.document().sentences().get(sentence)?;
        (first <= last && last < sentence.len() && !words.is_split_by_rule())
            .then(|| Span::inclusive(sentence.start() + first, sentence.start() + last))
    };
    let refusal = |id: &str| {
        let message = format!(
            "the mention `{}` is not the `sentence.first-last` of tokens in {}:{}: \
             other ids can only be scored against another file of scorch's",
            excerpt(id),
            words.file(),
            words.line(),
        );
        ids.error(0, Cause::Malformed(message))
    };
    let spans = ids.document().words().iter();
    let spans = spans.map(|id| span(id).ok_or_else(|| refusal(id)));
    Ok(placed(
        ids.document(),
        &spans.collect::<Result<Vec<_>, _>>()?,
    ))
}

/// The entities of a document, with each id replaced by its span.
fn placed(document: &Document, spans: &[Span]) -> Vec<Entity> {
    let entity = |entity: &Entity| {
        let ids = entity.mentions().iter().filter_map(Mention::span);
        Entity::new(ids.map(|id| spans[id.start()].into()).collect())
    };
    document.entities().iter().map(entity).collect()
}
