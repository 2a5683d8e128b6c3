//! Finding each document's counterpart.

use std::collections::HashMap;

use triad_data::SourceDocument;

use crate::{Diagnostics, Level, Side, place};

/// Which document of a response belongs to which of the key.
#[derive(Debug)]
pub struct Pairing<'a> {
    /// The response's documents, in the order of the key's.
    pub partners: Vec<Option<&'a SourceDocument>>,
    only_in_key: Vec<&'a SourceDocument>,
    pub(crate) only_in_response: Vec<&'a SourceDocument>,
}

impl<'a> Pairing<'a> {
    /// Pairs by id, then by [normalised id](SourceDocument::normalised_id), then an id with its own
    /// part 0. If that pairs nothing and one side's documents have no names, pairs by order.
    pub fn new(key: &'a Side, response: &'a Side) -> Self {
        let id = |source: &'a SourceDocument| source.document().id();
        let mut free: HashMap<&str, _> = response
            .documents
            .iter()
            .map(|source| (id(source), source))
            .collect();
        let mut partners: Vec<_> = key
            .documents
            .iter()
            .map(|source| free.remove(id(source)))
            .collect();
        let rest = response.documents.iter().rev();
        let rest = rest.filter(|source| free.contains_key(id(source)));
        let others: HashMap<_, _> = rest.map(|it| (it.normalised_id(), id(it))).collect();
        let mut take = |name: &str| free.remove(others.get(name)?);
        for (source, partner) in key.documents.iter().zip(&mut partners) {
            *partner = partner.or_else(|| take(&source.normalised_id()));
        }
        for (source, partner) in key.documents.iter().zip(&mut partners) {
            let name = source.normalised_id();
            *partner = partner
                .or_else(|| take(&format!("{name}_0")))
                .or_else(|| take(name.strip_suffix("_0")?));
        }
        let is_unnamed = |side: &Side| !side.documents.iter().any(SourceDocument::is_named);
        let lengths = [key.documents.len(), response.documents.len()];
        if lengths == [free.len(); 2] && (is_unnamed(key) || is_unnamed(response)) {
            partners = response.documents.iter().map(Some).collect();
            free.clear();
        }
        let alone = key
            .documents
            .iter()
            .zip(&partners)
            .filter(|(_, partner)| partner.is_none());
        Self {
            only_in_key: alone.map(|(source, _)| source).collect(),
            only_in_response: response
                .documents
                .iter()
                .filter(|source| free.contains_key(id(source)))
                .collect(),
            partners,
        }
    }

    /// Whether every document has a counterpart.
    pub fn is_complete(&self) -> bool {
        self.only_in_key.is_empty() && self.only_in_response.is_empty()
    }

    /// Names each document that has no counterpart.
    pub fn report(&self, level: Level, key: &Side, response: &Side, diagnostics: &mut Diagnostics) {
        let mut lacks = |documents: &[&SourceDocument], role: &str, side: &Side| {
            let message = |source: &&SourceDocument| {
                let (place, id) = (place(source), source.document().id());
                format!(
                    "{place}: the document `{id}` is missing from the {role}, {}",
                    side.name
                )
            };
            diagnostics.add(level, documents.iter().map(message));
        };
        lacks(&self.only_in_key, "response", response);
        lacks(&self.only_in_response, "key", key);
    }
}
