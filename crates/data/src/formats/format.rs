//! The list of formats.

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// CoNLL-2012 and its dialects.
    Conll,
    /// CoNLL-U with CorefUD entities.
    Conllu,
    /// The JSON lines of e2e-coref, with words and their positions.
    E2e,
    /// JSON lines with a text and character offsets.
    Json,
    /// The text alone. Only an [`InputReader`](crate::InputReader) reads it.
    Text,
    /// A page that shows the mentions in the text. It is only written.
    Html,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Conll,
        Self::Conllu,
        Self::E2e,
        Self::Json,
        Self::Text,
        Self::Html,
    ];

    /// Its name on the command line, such as `conllu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conll => "conll",
            Self::Conllu => "conllu",
            Self::E2e => "e2e",
            Self::Json => "json",
            Self::Text => "text",
            Self::Html => "html",
        }
    }

    /// The extension of a file in it.
    pub fn extension(self) -> &'static str {
        match self {
            Self::E2e => "jsonlines",
            Self::Json => "jsonl",
            Self::Text => "txt",
            _ => self.name(),
        }
    }
}
