use std::borrow::Cow;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triad_data::*;
use triad_fetch::Fetcher;

calls! {
    ClusterField::name(this: ClusterField) -> &'static str;
    CodePoint(value: usize) -> CodePoint;
    Corpus::load(source: &CorpusSource, locations: &Locations) -> Result<Corpus, Error>;
    Corpus::load_for_training(
        source: &CorpusSource, locations: &Locations
    ) -> Result<Corpus, Error>;
    Corpus::load_without_holding_out(
        source: &CorpusSource, locations: &Locations
    ) -> Result<Corpus, Error>;
    Corpus::name(this: &Corpus) -> &str;
    Corpus::split(this: &Corpus, split: Split) -> &[Document];
    Corpus::marks_singletons(this: &Corpus) -> bool;
    Corpus::notes(this: &Corpus) -> &[String];
    Corpus::credit(this: &Corpus) -> Option<&str>;
    Corpus::quotable(this: &Corpus, document: &Document) -> Option<String>;
    Corpus::fingerprint(this: &Corpus) -> String;
    CorpusSource::is_named(this: &CorpusSource) -> bool;
    Document::head(this: &Document, mention: &Mention) -> Option<usize>;
    Document::kind(this: &Document, mention: &Mention) -> MentionKind;
    Document::quote(this: &Document, mention: &Mention) -> String;
    Document::layout(this: &Document) -> Cow<'_, Layout>;
    Document::name(this: &Document, mentions: impl IntoIterator<Item = Span>) -> Option<Span>;
    Document::name_of(this: &Document, entity: &Entity) -> String;
    Document::builder(id: impl Into<String>) -> DocumentBuilder;
    Document::id(this: &Document) -> &str;
    Document::words(this: &Document) -> &[String];
    Document::sentences(this: &Document) -> &[Span];
    Document::tags(this: &Document) -> Option<&[String]>;
    Document::speakers(this: &Document) -> Option<&[Option<String>]>;
    Document::addressees(this: &Document) -> Option<&[Option<String>]>;
    Document::genre(this: &Document) -> Option<&str>;
    Document::dependencies(this: &Document) -> Option<&[Dependency]>;
    Document::constituents(this: &Document) -> Option<&[Constituent]>;
    Document::empty_nodes(this: &Document) -> &[EmptyNode];
    Document::entities(this: &Document) -> &[Entity];
    Document::clusters(this: &Document) -> Vec<Vec<Span>>;
    Document::from_text(id: impl Into<String>, text: impl Into<String>) -> Document;
    Document::from_utterances['a](
        id: impl Into<String>, utterances: impl IntoIterator<Item = (Option<&'a str>, &'a str)>
    ) -> Document;
    Document::from_words(
        id: impl Into<String>, text: impl Into<String>, words: &[Range<usize>],
        openers: Option<&[usize]>
    ) -> Result<Document, Error>;
    DocumentBuilder::sentence(
        this: DocumentBuilder, words: impl IntoIterator<Item = impl Into<String>>
    ) -> DocumentBuilder;
    DocumentBuilder::tags(
        this: DocumentBuilder, tags: impl IntoIterator<Item = impl Into<String>>
    ) -> DocumentBuilder;
    DocumentBuilder::speakers['a](
        this: DocumentBuilder, names: impl IntoIterator<Item = Option<&'a str>>
    ) -> DocumentBuilder;
    DocumentBuilder::addressees['a](
        this: DocumentBuilder, names: impl IntoIterator<Item = Option<&'a str>>
    ) -> DocumentBuilder;
    DocumentBuilder::genre(this: DocumentBuilder, genre: impl Into<String>) -> DocumentBuilder;
    DocumentBuilder::entity(
        this: DocumentBuilder, mentions: impl IntoIterator<Item = impl Into<Mention>>
    ) -> DocumentBuilder;
    DocumentBuilder::build(this: DocumentBuilder) -> Result<Document, Error>;
    Entity::new(mentions: Vec<Mention>) -> Entity;
    Entity::mentions(this: &Entity) -> &[Mention];
    Error::is_unavailable(this: &Error) -> bool;
    Format::name(this: Format) -> &'static str;
    Format::extension(this: Format) -> &'static str;
    Gap::load(locations: &Locations) -> Result<Gap, Error>;
    Gap::split(this: &Gap, split: Split) -> &[Snippet];
    Input::json_line(this: &Input, more: &impl Serialize) -> String;
    Input::document(this: &Input) -> &Document;
    Input::format(this: &Input) -> Format;
    Input::place(this: &Input) -> &str;
    InputFile::list(path: &Path) -> Result<Vec<InputFile>, Error>;
    InputFile::read(this: &InputFile, reader: Reader) -> Result<Option<SourceFile>, Error>;
    InputFile::skipped(this: &InputFile) -> String;
    InputReader::expecting(this: InputReader, format: Format) -> InputReader;
    InputReader::keeping_mentions(this: InputReader) -> InputReader;
    InputReader::open(this: &InputReader, path: impl AsRef<Path>) -> Result<Inputs, Error>;
    InputReader::read(
        this: &InputReader, reader: impl Read + Send + 'static, name: &str
    ) -> Result<Inputs, Error>;
    Layout::text(this: &Layout) -> &str;
    Layout::bytes(this: &Layout, span: Span) -> Range<usize>;
    Locations::from_env() -> Locations;
    Locations::with_data_dir(this: Locations, folder: impl Into<PathBuf>) -> Locations;
    Locations::with_fetcher(this: Locations, fetcher: Fetcher) -> Locations;
    Losses::is_empty(this: &Losses) -> bool;
    Mention::parts(this: &Mention) -> &[Span];
    Mention::empty_nodes(this: &Mention) -> impl Iterator<Item = usize> + '_;
    Mention::head(this: &Mention) -> Option<usize>;
    Mention::empty_head(this: &Mention) -> Option<usize>;
    Mention::span(this: &Mention) -> Option<Span>;
    MentionKind::name(this: MentionKind) -> &'static str;
    Offsets::new['a](text: &'a str) -> Offsets<'a>;
    Offsets::code_points['a](this: &Offsets<'a>, bytes: &Range<usize>) -> [CodePoint; 2];
    Reader::preferring(this: Reader, field: ClusterField) -> Reader;
    Reader::open(this: &Reader, path: impl AsRef<Path>) -> Result<SourceFile, Error>;
    Reader::read(this: &Reader, reader: impl Read, name: &str) -> Result<SourceFile, Error>;
    Report::new(title: &str) -> Report;
    Report::paragraph(this: &mut Report, text: &str);
    Report::table(this: &mut Report, heading: &str, rows: &[Vec<String>], text_columns: usize);
    Report::comparison(
        this: &mut Report, document: &Document, summary: &str, key: &ReportSide<'_>,
        response: &ReportSide<'_>
    );
    Report::finish(this: Report) -> String;
    ReportSide::new['a](entities: &'a [Entity]) -> ReportSide<'a>;
    ReportSide::connect['a](
        this: &mut ReportSide<'a>, mention: (usize, usize), other_entity: usize
    );
    ReportSide::label['a](this: &mut ReportSide<'a>, mention: (usize, usize), label: &str);
    SourceDocument::align['a](
        this: &'a SourceDocument, response: &'a SourceDocument
    ) -> Result<Aligned<'a>, Error>;
    SourceDocument::document(this: &SourceDocument) -> &Document;
    SourceDocument::file(this: &SourceDocument) -> &str;
    SourceDocument::line(this: &SourceDocument) -> usize;
    SourceDocument::line_of(this: &SourceDocument, word: usize) -> usize;
    SourceDocument::word_at(this: &SourceDocument, line: usize) -> usize;
    SourceDocument::is_named(this: &SourceDocument) -> bool;
    SourceDocument::is_split_by_rule(this: &SourceDocument) -> bool;
    SourceDocument::header(this: &SourceDocument) -> Option<&str>;
    SourceDocument::comment_lines(this: &SourceDocument) -> &[usize];
    SourceFile::format(this: &SourceFile) -> Format;
    SourceFile::documents(this: &SourceFile) -> &[SourceDocument];
    SourceFile::into_documents(this: SourceFile) -> Vec<SourceDocument>;
    SourceFile::cluster_field(this: &SourceFile) -> Option<ClusterField>;
    SourceFile::has_field(this: &SourceFile, name: &str) -> bool;
    SourceFile::doubts(this: &SourceFile) -> impl Iterator<Item = String>;
    Writer::annotate(this: &mut Writer, input: &Input, entities: &[Vec<(Span, f32)>]) -> String;
    Writer::new(format: Format) -> Writer;
    Writer::joining(this: Writer) -> Writer;
    Writer::replacing_clusters(this: Writer) -> Writer;
    Writer::convert(this: &mut Writer, file: &SourceFile) -> Result<String, Error>;
    Writer::ending(this: &Writer) -> &'static str;
    Writer::restart(this: &mut Writer);
    Writer::losses(this: &Writer) -> &Losses;
    list_files(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error>;
    read_conll(reader: impl Read, name: &str) -> Result<Vec<Document>, Error>;
    read_conllu(reader: impl Read, name: &str) -> Result<Vec<Document>, Error>;
    read_e2e(reader: impl Read, name: &str, field: ClusterField) -> Result<Vec<Document>, Error>;
    read_file(path: impl AsRef<Path>) -> Result<Vec<Document>, Error>;
    read_text(path: impl AsRef<Path>) -> Result<String, Error>;
    vectors::EmbeddingTable::vectors(
        this: &vectors::EmbeddingTable, wanted: &BTreeSet<String>
    ) -> Result<vectors::WordVectors, vectors::Error>;
    vectors::EmbeddingTable::repository(source: &vectors::VectorSource) -> Option<&'static str>;
    vectors::EmbeddingTable::open(
        source: &vectors::VectorSource, fetcher: &Fetcher
    ) -> Result<Option<vectors::EmbeddingTable>, vectors::Error>;
    vectors::Error::is_unavailable(this: &vectors::Error) -> bool;
    vectors::WordVectors::from_rows(
        description: impl Into<String>, rows: impl IntoIterator<Item = (String, Vec<f32>)>
    ) -> Result<vectors::WordVectors, vectors::Error>;
    vectors::WordVectors::width(this: &vectors::WordVectors) -> usize;
    vectors::WordVectors::len(this: &vectors::WordVectors) -> usize;
    vectors::WordVectors::is_empty(this: &vectors::WordVectors) -> bool;
    vectors::WordVectors::get['s](this: &'s vectors::WordVectors, word: &str) -> Option<&'s [f32]>;
    vectors::WordVectors::rows(this: &vectors::WordVectors) -> impl Iterator<Item = (&str, &[f32])>;
    vectors::WordVectors::description(this: &vectors::WordVectors) -> &str;
    vectors::WordVectors::fingerprint(this: &vectors::WordVectors) -> String;
    vectors::learn['a](sentences: impl IntoIterator<Item = &'a [String]>) -> vectors::WordVectors;
    vectors::load(
        source: &vectors::VectorSource, wanted: &BTreeSet<String>, fetcher: &Fetcher
    ) -> Result<vectors::WordVectors, vectors::Error>;
    vectors::read_file(
        path: impl AsRef<Path>, wanted: &BTreeSet<String>
    ) -> Result<vectors::WordVectors, vectors::Error>;
}

const_calls! {
    Span::new(start: usize, end: usize) -> Span;
    Span::inclusive(first: usize, last: usize) -> Span;
    Span::start(this: Span) -> usize;
    Span::end(this: Span) -> usize;
    Span::last(this: Span) -> usize;
    Span::len(this: Span) -> usize;
    Span::range(this: Span) -> Range<usize>;
    Span::contains(this: Span, other: Span) -> bool;
}

fields! {
    Aligned<'static> {
        key: Cow<'static, Document>, response: Cow<'static, [Entity]>,
        disagreement: Option<Disagreement>
    }
    CodePoint { 0: usize }
    Constituent { label: String, span: Span }
    Dependency { governor: Option<usize>, relation: String }
    EmptyNode { sentence: usize, id: String }
    InputFile { path: PathBuf, relative: PathBuf, is_doubtful: bool }
    Snippet { document: Document, pronoun: Span, is_feminine: bool, names: [(Span, bool); 2] }
}

enums! {
    ClusterField { Gold, Predicted }
    Split { Train, Dev, Test }
}

variants! {
    Cause {
        UnclosedBracket(String), UnopenedBracket(String),
        RaggedRow { found: usize, expected: usize }, Skeleton, Truncated(String),
        DuplicateId { id: String, first: String },
        SpanOutOfRange { first: usize, last: usize, words: usize },
        LayerLength { layer: &'static str, found: usize, expected: usize }, AmbiguousClusters,
        NoDocuments, UnknownFormat, Encoding(String),
        OverLimit { limit: usize, unit: &'static str }, Malformed(String)
    }
    Error {
        Io { path: PathBuf, cause: std::io::Error, .. },
        Content { file: String, line: Option<usize>, cause: Cause, .. },
        InvalidDocument { id: String, cause: Cause, .. },
        Layout { path: PathBuf, cause: LayoutCause, .. }, UnknownCorpus { name: String, .. },
        Unavailable { name: String, reason: String, remedy: String, .. }, Fetch(triad_fetch::Error)
    }
    Format { Conll, Conllu, E2e, Json, Text, Html }
    LayoutCause {
        EmptyFolder, NoSplits, EmptySplit(Split), MissingDocument(PathBuf), OneDocument, NoFiles
    }
    MentionKind { Pronoun, Name, Other }
    vectors::Error {
        Fetch(triad_fetch::Error),
        File { path: PathBuf, line: Option<u64>, problem: vectors::Problem }, NeedsText, NoRows,
        BadRow { word: String, cause: String }
    }
    vectors::Problem {
        Io(std::io::Error), NotFound, Binary, Container(String), Empty, LineTooLong,
        WidthOutOfRange(usize), NoNumbers(String), NotANumber(String), NotFinite(String),
        MixedWidths { word: String, found: usize, expected: usize, set_on_line: u64 },
        CountMismatch { announced: usize, found: usize },
        NothingCovered { wanted: usize, first: String }
    }
    vectors::VectorSource { MiniLm, Glove, Learned, File(PathBuf), T5 }
}

traits! {
    Aligned<'static> { Clone + Debug + Send + Sync }
    Cause { Clone + Eq + Send + Sync + std::error::Error }
    ClusterField { Copy + Debug + Eq + Send + Sync }
    CodePoint { Copy + Debug + DeserializeOwned + Display + Hash + Ord + Send + Serialize + Sync }
    Constituent { Clone + Debug + Eq + Send + Sync }
    Corpus { Clone + Debug + Send + Sync }
    CorpusSource {
        Clone + Debug + Display + Eq + From<&'static Path> + From<&'static str> +
        FromStr<Err = Infallible> + Send + Sync
    }
    Dependency { Clone + Debug + Eq + Send + Sync }
    Disagreement { Clone + Debug + Display + Eq + Send + Sync }
    Document { Clone + Debug + PartialEq + Send + Sync }
    DocumentBuilder { Clone + Debug + Send + Sync }
    EmptyNode { Clone + Debug + Eq + Send + Sync }
    Entity { Clone + Debug + Eq + Send + Sync }
    Error { Send + Sync + std::error::Error }
    Format { Copy + Debug + Eq + Hash + Send + Sync }
    Gap { Clone + Debug + Send + Sync }
    Input { Clone + Debug + Send + Sync }
    InputFile { Clone + Debug + Send + Sync }
    InputReader { Copy + Debug + Default + Send + Sync }
    Inputs { Iterator<Item = Result<Input, Error>> + Send }
    Layout { Clone + Debug + Default + PartialEq + Send + Sync }
    LayoutCause { Clone + Eq + Send + Sync + std::error::Error }
    Locations { Clone + Debug + Default + Send + Sync }
    Losses { Clone + Debug + Default + Display + Eq + Send + Sync }
    Mention { Clone + Debug + From<Span> + Hash + Ord + Send + Sync }
    MentionKind { Copy + Debug + Hash + Ord + Send + Sync }
    Offsets<'static> { Debug + Send + Sync }
    Reader { Copy + Debug + Default + Send + Sync }
    Report { Clone + Debug + Send + Sync }
    ReportSide<'static> { Clone + Debug + Send + Sync }
    Snippet { Clone + Debug + PartialEq + Send + Sync }
    SourceDocument { Clone + Debug + Send + Sync }
    SourceFile { Clone + Debug + Send + Sync }
    Span { Copy + Debug + Hash + Ord + Send + Sync }
    Split { Copy + Debug + Display + Hash + Ord + Send + Sync }
    Writer { Clone + Debug + Send + Sync }
    vectors::EmbeddingTable { Debug + Send + Sync }
    vectors::Error { From<triad_fetch::Error> + Send + Sync + std::error::Error }
    vectors::Problem { From<std::io::Error> + Send + Sync + std::error::Error }
    vectors::VectorSource {
        Clone + Debug + Default + Display + Eq + From<&'static str> + Send + Sync
    }
    vectors::WordVectors { Clone + Debug + PartialEq + Send + Sync }
}

const _: &[Format] = Format::ALL;
const _: &str = Gap::CREDIT;
const _: &[MentionKind] = MentionKind::ALL;
const _: [Split; 3] = Split::ALL;
