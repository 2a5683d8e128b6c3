//! The trees that a corpus may have.

use crate::Span;

/// How one word attaches in its sentence's dependency tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dependency {
    /// The position in the document of the word that governs it, or `None` for a root.
    pub governor: Option<usize>,
    /// The relation, such as `nsubj`.
    pub relation: String,
}

/// A phrase in a constituency tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constituent {
    /// The category, such as `NP`.
    pub label: String,
    /// The words that it covers.
    pub span: Span,
}

/// A CoNLL-U node that stands for something left unsaid. It is not a word.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmptyNode {
    /// The index of its sentence in the document.
    pub sentence: usize,
    /// Its id in that sentence, such as `8.1`.
    pub id: String,
    /// Its enhanced dependencies, each as the id of a governor in that sentence and a relation.
    pub dependencies: Vec<(String, String)>,
}

/// The first word that is governed from outside these words, and is not punctuation if possible.
pub(crate) fn head(parts: &[Span], tree: &[Dependency]) -> Option<usize> {
    let is_inside = |word: usize| {
        let part = parts.get(parts.partition_point(|part| part.end() <= word));
        part.is_some_and(|part| part.start() <= word)
    };
    let words = parts.iter().flat_map(|part| part.range());
    let mut roots = words.filter(|&word| !tree[word].governor.is_some_and(is_inside));
    let unpunctuated = roots.clone().find(|&word| tree[word].relation != "punct");
    unpunctuated.or_else(|| roots.next())
}
