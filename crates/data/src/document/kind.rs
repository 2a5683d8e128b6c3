//! The heads and forms of mentions.

use super::Document;
use crate::{Mention, syntax};

/// The form of a mention, told by simple rules of English.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MentionKind {
    /// A personal, possessive, reflexive or demonstrative pronoun.
    Pronoun,
    /// Its main word is tagged as a proper noun, or without tags has a capital.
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
}

const PRONOUNS: &str = "i me my mine myself we us our ours ourselves you your yours yourself \
    yourselves thou thee thy thine thyself ye he him his himself she her hers herself it its \
    itself they them their theirs themselves 'em this that these those";
/// What follows a phrase's main word.
const AFTER_THE_HEAD: &str = ", ( 's ’s ' ’ of in on at for from with to who whom whose which that";
/// A main word is looked for among this many.
const LATEST_HEAD: usize = 12;

impl Document {
    /// The position of a mention's head word: its own, its only word, or the root of its words in
    /// this document's dependency tree.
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

    /// The form of a mention.
    ///
    /// # Panics
    ///
    /// If the mention lies outside this document.
    pub fn kind(&self, mention: &Mention) -> MentionKind {
        let Some(span) = mention.span() else {
            return MentionKind::Other;
        };
        let is_in = |list: &str, at: usize| {
            (list.split(' ')).any(|word| word.eq_ignore_ascii_case(&self.words[at]))
        };
        let main = self.head(mention).unwrap_or_else(|| {
            let end = span.end().min(span.start() + LATEST_HEAD);
            (span.start() + 1..end)
                .find(|&at| is_in(AFTER_THE_HEAD, at))
                .unwrap_or(end)
                - 1
        });
        let word = &self.words[main];
        let is_name = match self.tags() {
            Some(tags) => tags[main].starts_with("NNP") || tags[main] == "PROPN",
            None => word.starts_with(char::is_uppercase),
        };
        let is_acronym = matches!(word.as_str(), "US" | "IT");
        if span.len() == 1 && is_in(PRONOUNS, main) && !(is_name && is_acronym) {
            MentionKind::Pronoun
        } else if is_name {
            MentionKind::Name
        } else {
            MentionKind::Other
        }
    }
}
