//! What a user should be told beside a score, or in its place.

use triad_data::SourceDocument;

/// The severity of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Something was skipped.
    Note,
    /// The score may not be the one that was meant.
    Warning,
    /// There is no score.
    Error,
}

impl Level {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Notes, warnings and errors, in the order in which they arose.
#[derive(Debug, Default)]
pub struct Diagnostics(Vec<(Level, Vec<String>)>);

impl Diagnostics {
    /// The messages by kind, so that a caller who shows only a few of each hides no kind.
    pub fn kinds(&self) -> impl Iterator<Item = (Level, &[String])> {
        self.0.iter().map(|(level, texts)| (*level, &texts[..]))
    }

    pub(crate) fn add(&mut self, level: Level, texts: impl IntoIterator<Item = String>) {
        let texts = Vec::from_iter(texts);
        self.0.extend((!texts.is_empty()).then_some((level, texts)));
    }
}

/// The file and line at which a document starts.
pub fn place(source: &SourceDocument) -> String {
    format!("{}:{}", source.file(), source.line())
}

/// A mention's text for a message. It keeps both ends, since they are what tells two mentions
/// apart.
pub fn shortened(text: &str) -> String {
    let ends = (
        text.char_indices().nth(20),
        text.char_indices().nth_back(19),
    );
    match ends {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &text[..head], &text[tail..])
        }
        _ => text.to_owned(),
    }
}
