//! The heads and types of mentions.

use super::Document;
use crate::english::{HEAD_BOUNDARIES, PRONOUN_ACRONYMS, PRONOUNS};
use crate::{Mention, Span, syntax};

/// The type of a mention, told by simple rules of English.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MentionKind {
    /// A personal, possessive, reflexive or demonstrative pronoun.
    Pronoun,
    /// Its head word is tagged as a proper noun. Without tags, it has a capital that its place
    /// does not explain.
    Name,
    /// Any other, which is nearly always a common noun phrase.
    Other,
}

impl MentionKind {
    /// Every kind, in the order of a report.
    pub const ALL: &[Self] = &[Self::Pronoun, Self::Name, Self::Other];

    /// Its lower-case name, such as `pronoun`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pronoun => "pronoun",
            Self::Name => "name",
            Self::Other => "other",
        }
    }

    /// Its `kind` in the JSON output: `name`, `nominal` or `pronoun`.
    pub fn label(self) -> &'static str {
        match self {
            Self::Other => "nominal",
            _ => self.name(),
        }
    }
}

impl serde::Serialize for MentionKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.label())
    }
}

/// Without a tree, the head is looked for among this many of a mention's first words.
const MAX_HEAD_POSITION: usize = 12;

impl Document {
    /// The position of a mention's head word: the annotated one, its only word, or the root of its
    /// words in this document's dependency tree.
    ///
    /// # Panics
    ///
    /// If the mention lies outside this document.
    pub fn head(&self, mention: &Mention) -> Option<usize> {
        match mention.parts() {
            _ if mention.head().is_some() || mention.empty_head().is_some() => mention.head(),
            [only] if only.len() == 1 => Some(only.start()),
            parts => syntax::head(parts, self.dependencies()?),
        }
    }

    /// The type of a mention.
    ///
    /// # Panics
    ///
    /// If the mention lies outside this document.
    pub fn kind(&self, mention: &Mention) -> MentionKind {
        let is_raw = self.tags().is_none() && self.dependencies().is_none();
        match mention.span().filter(|_| is_raw) {
            None => self.kind_by_head(mention),
            Some(span) if self.is_pronoun(span) => MentionKind::Pronoun,
            Some(span) if self.proper_name(span).is_some() => MentionKind::Name,
            Some(_) => MentionKind::Other,
        }
    }

    pub(super) fn is_pronoun(&self, span: Span) -> bool {
        let word = &self.words[span.start()];
        span.len() == 1
            && PRONOUNS.contains_ignore_case(word)
            && !(PRONOUN_ACRONYMS.contains(word) && self.is_name_head(span.start()))
    }

    fn is_name_head(&self, head: usize) -> bool {
        match self.tags() {
            Some(tags) => tags[head].starts_with("NNP") || tags[head] == "PROPN",
            None => self.words[head].starts_with(char::is_uppercase),
        }
    }

    /// Without tags, it takes any capital for a name's.
    pub(super) fn kind_by_head(&self, mention: &Mention) -> MentionKind {
        let Some(span) = mention.span() else {
            return MentionKind::Other;
        };
        if self.is_pronoun(span) {
            return MentionKind::Pronoun;
        }
        let head = self.head(mention).unwrap_or_else(|| {
            let end = span.end().min(span.start() + MAX_HEAD_POSITION);
            (span.start() + 1..end)
                .find(|&at| HEAD_BOUNDARIES.contains_ignore_case(&self.words[at]))
                .unwrap_or(end)
                - 1
        });
        match self.is_name_head(head) {
            true => MentionKind::Name,
            false => MentionKind::Other,
        }
    }
}
