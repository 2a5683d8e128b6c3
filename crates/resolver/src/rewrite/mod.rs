//! Replacing third-person pronouns with the names of their entities.
//!
//! `name` cuts each entity's name from one of its mentions. For each pronoun, `speller` writes
//! it out and scores it, and `rewriter` fits it into the sentence. `editor` puts that into the
//! source. For a chunk, `passage` names each entity once, at a pronoun, one of the `descriptions`
//! or one of the `participants`.

mod code;
mod constructions;
mod descriptions;
mod editor;
mod her;
mod name;
mod options;
mod participants;
mod passage;
mod rewriter;
mod speller;
#[cfg(test)]
mod tests;
mod verbs;
mod voices;
mod words;

use std::ops::Range;

use serde::Serialize;
use triad_data::CodePoint;

pub(crate) use self::editor::{Editor, edited};
pub use self::options::{DEFAULT_MIN_SCORE, RewriteOptions, Style};
pub(crate) use self::passage::Reference;
pub(crate) use self::words::Words;
use crate::Resolution;

/// A text with its pronouns replaced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rewritten {
    /// The new text. Outside the edits it has the old one's bytes.
    pub text: String,
    /// In the order of the text. No two overlap.
    pub edits: Vec<Edit>,
}

/// One replacement. Its offsets are into the old text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// Where it starts, in code points.
    pub start: CodePoint,
    /// The place after its last code point.
    pub end: CodePoint,
    /// What the old text has there.
    pub text: String,
    /// What the new text has instead.
    pub replacement: String,
    /// The probability that the name is right, to two decimals.
    pub score: f64,
    /// The [`id`](crate::Entity::id) of the entity that is named.
    pub entity: usize,
    /// The mention that the name was copied from. A name that the input gave has none.
    pub source: Option<Range<CodePoint>>,
    /// Where it is, for slicing the old text in Rust.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

// A score is never NaN, since it has reached a minimum.
impl Eq for Edit {}

impl Resolution {
    /// Replaces each third-person pronoun whose entity has a name, unless its score is below
    /// [`DEFAULT_MIN_SCORE`]. Reflexives stay.
    ///
    /// ```
    /// use triad_resolver::{Document, Resolution, Span};
    ///
    /// let document = Document::builder("kayak")
    ///     .sentence(["Ilse", "sold", "her", "kayak"])
    ///     .entity([Span::new(0, 1), Span::new(2, 3)])
    ///     .build()?;
    /// let rewritten = Resolution::of_annotation(document).rewrite();
    /// assert_eq!(rewritten.text, "Ilse sold Ilse's kayak");
    /// assert_eq!(rewritten.edits[0].bytes, 10..13);
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn rewrite(&self) -> Rewritten {
        self.rewrite_with(&RewriteOptions::default())
    }

    /// A [`rewrite`](Self::rewrite) with another minimum score, or in another style.
    pub fn rewrite_with(&self, options: &RewriteOptions) -> Rewritten {
        let (old, words) = (self.text(), Words::new(&self.document, &self.layout));
        let editor = Editor::new(&words, self.entities(), options);
        let changes = editor.rewriter.changes();
        let edits = Vec::from_iter(changes.filter_map(|change| editor.edit(change)));
        let text = edited(old, 0..old.len(), &edits);
        Rewritten { text, edits }
    }
}
