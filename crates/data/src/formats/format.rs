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
    /// A web page. A [`Writer`](crate::Writer) writes one that shows the mentions in the text.
    Html,
    /// CommonMark, with GitHub's tables, footnotes and task lists, front matter and math.
    Markdown,
    /// A table with commas or semicolons between its cells.
    Csv,
    /// A table with tabs between its cells.
    Tsv,
    /// SubRip subtitles.
    Srt,
    /// WebVTT subtitles.
    Vtt,
    /// A Word document.
    Docx,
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
        Self::Markdown,
        Self::Csv,
        Self::Tsv,
        Self::Srt,
        Self::Vtt,
        Self::Docx,
    ];

    /// Whether a [`Writer`](crate::Writer) can write any document in it. The others are only read,
    /// and given back with edits.
    pub fn is_written(self) -> bool {
        matches!(
            self,
            Self::Conll | Self::Conllu | Self::E2e | Self::Json | Self::Text | Self::Html
        )
    }

    /// Its name on the command line, such as `conllu`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conll => "conll",
            Self::Conllu => "conllu",
            Self::E2e => "e2e",
            Self::Json => "json",
            Self::Text => "text",
            Self::Html => "html",
            Self::Markdown => "markdown",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Srt => "srt",
            Self::Vtt => "vtt",
            Self::Docx => "docx",
        }
    }

    /// The extension of a file in it.
    pub fn extension(self) -> &'static str {
        match self {
            Self::E2e => "jsonlines",
            Self::Json => "jsonl",
            Self::Text => "txt",
            Self::Markdown => "md",
            _ => self.name(),
        }
    }
}
