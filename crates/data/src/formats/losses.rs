//! What a conversion cannot represent in the output format.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::error::excerpt;
use crate::{Document, Entity, Format, Mention, Span};

/// What the input has and the output lacks. It displays as a list, such as `lemmas, comments`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    layers: BTreeSet<String>,
    counted: BTreeMap<&'static str, usize>,
}

/// JSON may have any number of fields, and a list of a few shows the kind.
const MAX_FIELDS: usize = 20;

impl Losses {
    /// Whether the output holds everything.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty() && self.counted.is_empty()
    }

    pub(crate) fn add_if(&mut self, is_present: bool, layer: &str) {
        if is_present && !self.layers.contains(layer) {
            self.layers.insert(layer.to_owned());
        }
    }

    pub(crate) fn count(&mut self, what: &'static str) {
        *self.counted.entry(what).or_default() += 1;
    }

    /// Adds the JSON fields that are not among the words of `read`.
    pub(crate) fn add_fields(&mut self, fields: BTreeSet<String>, read: &str) {
        let is_unread = |field: &String| !read.split(' ').any(|name| name == field);
        for (index, field) in fields.into_iter().filter(is_unread).enumerate() {
            self.layers.insert(match index {
                ..MAX_FIELDS => format!("the field `{}`", excerpt(&field)),
                _ => "yet more fields".into(),
            });
        }
    }

    /// Adds the layers of a document for which `format` has no place.
    pub(crate) fn add_layers(&mut self, document: &Document, format: Format) {
        use Format::{Conll, Conllu, E2e, Html, Json, Text};
        let mentions = || document.entities().iter().flat_map(Entity::mentions);
        let has_genre = document.genre != super::ontonotes::genre(document.id());
        let has_types = (document.entities().iter()).any(|entity| entity.entity_type.is_some());
        let has_quotations = document.quotations().is_some_and(|all| !all.is_empty());
        let layers: [(&str, bool, &[Format]); 12] = [
            ("tags", document.tags.is_some(), &[Conll, Conllu]),
            (
                "speakers",
                document.speakers.is_some(),
                &[Conll, Conllu, E2e, Json, Html],
            ),
            ("addressees", document.addressees.is_some(), &[]),
            ("genres", has_genre, &[]),
            ("dependencies", document.dependencies.is_some(), &[]),
            ("parse trees", document.constituents.is_some(), &[]),
            ("empty nodes", !document.empty_nodes.is_empty(), &[]),
            (
                "the text's spacing",
                document.layout.is_some(),
                &[Conllu, Json, Text, Html],
            ),
            (
                "heads",
                mentions().any(|mention| mention.head().is_some()),
                &[],
            ),
            (
                "entities",
                mentions().next().is_some(),
                &[Conll, Conllu, E2e, Json, Html],
            ),
            ("entity types", has_types, &[Json, Html]),
            ("quotations", has_quotations, &[Json, Html]),
        ];
        for (layer, is_present, holders) in layers {
            self.add_if(is_present && !holders.contains(&format), layer);
        }
        self.add_if(format == Text, "document ids");
    }

    /// An entity's mentions for a format that has only runs of words.
    pub(crate) fn spans(&mut self, entity: &Entity) -> Vec<Span> {
        let span = |mention: &Mention| {
            match mention.parts().len() {
                0 => self.count("mentions without words, which are left out"),
                1 => {}
                _ => self.count("gaps in mentions, which are filled"),
            }
            mention.span()
        };
        entity.mentions().iter().filter_map(span).collect()
    }

    /// A value for a column or a comment: on one line, without tabs or white space at its ends.
    pub(crate) fn cell<'a>(&mut self, value: &'a str) -> Cow<'a, str> {
        let breaks = |character: char| character.is_control() || character == '\u{feff}';
        if !value.contains(breaks) && value.trim() == value {
            return Cow::Borrowed(value);
        }
        self.count("tabs, line breaks and outer spaces in a word or name, which are replaced");
        Cow::Owned(value.trim().replace(breaks, "_"))
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = self.counted.iter();
        let counted = counted.map(|(what, count)| format!("{what} ({count})"));
        let layers = Vec::from_iter(self.layers.iter().map(String::as_str)).join(", ");
        let parts: Vec<String> = counted
            .chain((!layers.is_empty()).then_some(layers))
            .collect();
        formatter.write_str(&parts.join("; "))
    }
}
