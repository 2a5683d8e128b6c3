//! Choosing an entity's representative name.

use super::{Document, MentionKind};
use crate::english::{APPOSITIVE_DETERMINERS, COORDINATORS, RELATIVE_PRONOUNS};
use crate::{Entity, Mention, Span};

/// A description of more words is cut at its relative clause.
const MAX_DESCRIPTION_WORDS: usize = 8;

impl Document {
    /// The words that name the entity with these mentions: its first proper name, or else its first
    /// mention that is no pronoun, without an apposition or a possessive ending. An entity of
    /// pronouns alone has none.
    ///
    /// A mention in the prose is preferred to one in a heading or in capitals. A verb, a bare title
    /// and a phrase such as "every tenant" come last.
    ///
    /// ```
    /// use triad_data::{Document, Span};
    ///
    /// let document = Document::from_text("", "She is Ilse Marr, a welder.");
    /// assert_eq!(document.name([Span::new(0, 1), Span::new(2, 7)]), Some(Span::new(2, 4)));
    /// ```
    ///
    /// # Panics
    ///
    /// If a mention lies outside this document.
    pub fn name(&self, mentions: impl IntoIterator<Item = Span>) -> Option<Span> {
        let cores = mentions.into_iter().map(|span| self.core(span));
        let kinds = cores.map(|span| (self.kind_by_head(&span.into()), span));
        let named = kinds.filter(|&(kind, _)| kind != MentionKind::Pronoun);
        let mut named = named.peekable();
        let first = named.next()?;
        // The decoder asks about each mention by itself, which needs no ranking.
        let best = match named.peek() {
            None => Some(first),
            Some(_) => named.chain([first]).min_by_key(|&one| self.rank(one)),
        };
        best.map(|(_, span)| span)
    }

    /// What to call an entity: its [given name](Entity::given_name), or else the full form of its
    /// most frequent [alias](Self::aliases), or else its [`name`](Self::name) on one line, or else
    /// its first mention.
    ///
    /// ```
    /// use triad_data::{Document, Entity, Span};
    ///
    /// let document = Document::from_text("", "Poor Ilse! Ilse Marr had lost.");
    /// let entity = Entity::new(vec![Span::new(0, 2).into(), Span::new(3, 5).into()]);
    /// assert_eq!(document.name_of(&entity), "Ilse Marr");
    /// ```
    pub fn name_of(&self, entity: &Entity) -> String {
        let given = entity.given_name().map(str::to_owned);
        (given.or_else(|| self.best_alias(entity))).unwrap_or_else(|| self.first_name_of(entity))
    }

    /// The entity's [`name`](Self::name) on one line, or else its first mention. Rewriting starts
    /// from it, and so takes any other name in a file for the user's choice.
    #[doc(hidden)]
    pub fn first_name_of(&self, entity: &Entity) -> String {
        let spans = entity.mentions().iter().filter_map(Mention::span);
        let name = self.name(spans.clone()).or(spans.min());
        name.map_or_else(String::new, |span| self.on_one_line(span))
    }

    pub(super) fn on_one_line(&self, span: Span) -> String {
        let text = match &self.layout {
            Some(layout) => layout.prose(span),
            None => self.quote(&span.into()),
        };
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    /// The mention without an apposition, a long relative clause or a possessive ending.
    pub(super) fn core(&self, span: Span) -> Span {
        let words: Vec<&str> = self.words[span.range()]
            .iter()
            .map(String::as_str)
            .collect();
        let is_separator = |at: &usize| matches!(words[*at], "," | "(" | "—" | "--" | ":");
        let (start, mut end) = match (1..words.len()).find(is_separator) {
            Some(at) if is_apposition(&words, at) => (0, at),
            Some(at) if introduces_name(&words, at) => (at + 1, words.len()),
            _ => (0, words.len()),
        };
        if end - start > MAX_DESCRIPTION_WORDS {
            // `in which` would leave its preposition behind.
            let opens_clause =
                |&at: &usize| RELATIVE_PRONOUNS.contains(words[at]) && words[at - 1].len() > 2;
            end = (start + 2..end).find(opens_clause).unwrap_or(end);
        }
        let is_quoted = matches!(words[start], "'" | "‘");
        let is_ending = |word: &str| {
            matches!(word, "'s" | "’s" | "'S" | ",") || !is_quoted && matches!(word, "'" | "’")
        };
        end -= usize::from(end - start > 1 && is_ending(words[end - 1]));
        Span::new(span.start() + start, span.start() + end)
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// Whether the punctuation at `at` starts an apposition, and not the next item of a list.
fn is_apposition(words: &[&str], at: usize) -> bool {
    let next = words.get(at + 1).copied().unwrap_or_default();
    let is_list = words[at..].iter().any(|word| COORDINATORS.contains(word));
    let is_age = next.len() <= 2 && next.starts_with(char::is_numeric);
    let follows_name = is_capitalised(words[at - 1])
        && (is_age || next.starts_with(char::is_lowercase) && !COORDINATORS.contains(next));
    words[at] != ","
        || RELATIVE_PRONOUNS.contains(next)
        || follows_name
        || !is_list && APPOSITIVE_DETERMINERS.contains(next)
}

/// As in `her tutor, Ilse Marr`.
fn introduces_name(words: &[&str], at: usize) -> bool {
    let name = words[at + 1..]
        .strip_suffix(&[","])
        .unwrap_or(&words[at + 1..]);
    let is_described = APPOSITIVE_DETERMINERS.contains_ignore_case(words[0]);
    let is_name = !name.is_empty() && name.iter().copied().all(is_capitalised);
    is_described && words[at - 1].starts_with(char::is_lowercase) && is_name
}
