//! Quoted speech, and who says it.

use crate::Span;

/// A quotation and its speaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quotation {
    /// Its words, with its marks.
    pub span: Span,
    /// An index into the entities that it comes with, unless the speaker is unknown.
    pub speaker: Option<usize>,
}

impl Quotation {
    /// A quotation of these words.
    pub fn new(span: Span, speaker: Option<usize>) -> Self {
        Self { span, speaker }
    }
}
