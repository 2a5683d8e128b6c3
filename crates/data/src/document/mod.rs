//! The one type that every reader yields.

mod aliases;
mod best_alias;
mod builder;
mod capitals;
mod escape;
mod kind;
mod layout;
mod name;
mod name_rank;
mod proper_name;
mod retokenise;
mod source_map;

use std::collections::HashSet;

pub use builder::DocumentBuilder;
pub(crate) use escape::{Syntax, escape_html};
pub use kind::MentionKind;
pub use layout::Layout;
pub(crate) use layout::{HYPHENS, unhyphenated};
pub(crate) use source_map::{Piece, SourceMap};

use crate::{Constituent, Dependency, EmptyNode, Entity, Mention, Quotation, Span};

/// A tokenised text with its entities, and whatever else its corpus records.
///
/// What the corpus lacks is `None`. Every per-word layer is as long as [`words`](Self::words),
/// and every span lies inside the document.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(crate) id: String,
    pub(crate) words: Vec<String>,
    pub(crate) sentences: Vec<Span>,
    pub(crate) tags: Option<Vec<String>>,
    pub(crate) speakers: Option<Vec<Option<String>>>,
    pub(crate) addressees: Option<Vec<Option<String>>>,
    pub(crate) genre: Option<String>,
    pub(crate) dependencies: Option<Vec<Dependency>>,
    pub(crate) constituents: Option<Vec<Constituent>>,
    pub(crate) empty_nodes: Vec<EmptyNode>,
    pub(crate) entities: Vec<Entity>,
    pub(crate) quotations: Option<Vec<Quotation>>,
    pub(crate) layout: Option<Layout>,
    pub(crate) provenance: Provenance,
}

/// Where a text came from, for crediting it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Provenance {
    pub title: Option<String>,
    pub author: Option<String>,
    pub url: Option<String>,
}

impl Document {
    /// Starts a document that is checked when it is built.
    pub fn builder(id: impl Into<String>) -> DocumentBuilder {
        DocumentBuilder::new(Self::empty(id.into()))
    }

    pub(crate) fn empty(id: String) -> Self {
        Self {
            id,
            words: Vec::new(),
            sentences: Vec::new(),
            tags: None,
            speakers: None,
            addressees: None,
            genre: None,
            dependencies: None,
            constituents: None,
            empty_nodes: Vec::new(),
            entities: Vec::new(),
            quotations: None,
            layout: None,
            provenance: Provenance::default(),
        }
    }

    /// Appends a sentence, unless it has no words.
    pub(crate) fn push_sentence(&mut self, words: impl IntoIterator<Item = String>) {
        let start = self.words.len();
        self.words.extend(words);
        self.sentences
            .extend(Span::non_empty(start, self.words.len()));
    }

    /// Its id, which is e2e-coref's `doc_key`: part 3 of a CoNLL-2012 document is `{id}_3`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its words, with escapes such as `-LRB-` undone. A word that its file leaves empty is empty.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Its sentences, which cover the words in order.
    pub fn sentences(&self) -> &[Span] {
        &self.sentences
    }

    /// Each word's part of speech: the Penn or XPOS tag, or else UPOS.
    ///
    /// Where a file tags only some words, the others have an empty tag.
    pub fn tags(&self) -> Option<&[String]> {
        self.tags.as_deref()
    }

    /// Who says each word, if the document names any speaker.
    pub fn speakers(&self) -> Option<&[Option<String>]> {
        self.speakers.as_deref()
    }

    /// To whom each word is said, if the document names any addressee.
    ///
    /// GUM joins the names of several addressees with commas.
    pub fn addressees(&self) -> Option<&[Option<String>]> {
        self.addressees.as_deref()
    }

    /// Its genre in its corpus's own terms, such as `nw` or `interview`.
    pub fn genre(&self) -> Option<&str> {
        self.genre.as_deref()
    }

    /// Each word's place in the dependency tree, if every word has one.
    pub fn dependencies(&self) -> Option<&[Dependency]> {
        self.dependencies.as_deref()
    }

    /// The phrases of its constituency trees, each before those inside it.
    pub fn constituents(&self) -> Option<&[Constituent]> {
        self.constituents.as_deref()
    }

    /// Its CoNLL-U empty nodes, in order.
    pub fn empty_nodes(&self) -> &[EmptyNode] {
        &self.empty_nodes
    }

    /// Its entities as the file has them, singletons and repeated spans included.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// Its quotations, each before those inside it, if they are annotated. A speaker is an index
    /// into [`entities`](Self::entities).
    pub fn quotations(&self) -> Option<&[Quotation]> {
        self.quotations.as_deref()
    }

    /// Its entities as a partition of spans, which is what models and evaluation need.
    ///
    /// Each mention becomes its covering span. A span appears once: the first entity that has it
    /// keeps it, and an entity left with none is dropped. Each cluster is sorted, and the
    /// clusters are ordered by their first spans.
    pub fn clusters(&self) -> Vec<Vec<Span>> {
        let mut taken = HashSet::new();
        let mut clusters = Vec::with_capacity(self.entities.len());
        for entity in &self.entities {
            let spans = entity.mentions().iter().filter_map(Mention::span);
            let mut cluster: Vec<Span> = spans.filter(|&span| taken.insert(span)).collect();
            if !cluster.is_empty() {
                cluster.sort_unstable();
                clusters.push(cluster);
            }
        }
        clusters.sort_unstable();
        clusters
    }
}

/// The value of a column, unless it is a placeholder.
pub(crate) fn known(value: &str) -> Option<String> {
    (!matches!(value, "" | "-" | "_")).then(|| value.to_owned())
}

/// A per-word layer, which is absent if no word has a value.
pub(crate) fn layer(values: Vec<Option<String>>) -> Option<Vec<Option<String>>> {
    values.iter().any(Option::is_some).then_some(values)
}

/// The layer of tags, in which a word without one has the empty tag.
pub(crate) fn tag_layer(tags: Vec<Option<String>>) -> Option<Vec<String>> {
    Some(
        layer(tags)?
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect(),
    )
}
