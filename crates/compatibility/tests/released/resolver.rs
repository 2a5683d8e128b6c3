use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use serde::Serialize;
use triad_models::ModelFiles;
use triad_resolver::*;

calls! {
    ModelSource::named(name: impl AsRef<Path>) -> ModelSource;
    ModelSource::files(this: &ModelSource) -> Result<ModelFiles, Error>;
    Options::model(this: Options, model: ModelSource) -> Options;
    Options::fetcher(this: Options, fetcher: Fetcher) -> Options;
    Options::device(this: Options, backend: Backend, device: usize) -> Options;
    Options::scheme(this: Options, scheme: Scheme) -> Options;
    Options::keep_singletons(this: Options, keeps_singletons: bool) -> Options;
    Options::plain(this: Options, is_plain: bool) -> Options;
    Options::window(this: Options, words: NonZeroUsize) -> Options;
    Options::open(this: Options) -> Result<Resolver, Error>;
    Resolution::of_annotation(document: Document) -> Resolution;
    Resolution::text(this: &Resolution) -> &str;
    Resolution::entities(this: &Resolution) -> &[Entity];
    Resolution::document(this: &Resolution) -> &Document;
    Resolution::rewrite(this: &Resolution) -> Rewritten;
    Resolver::new() -> Result<Resolver, Error>;
    Resolver::resolve(this: &Resolver, text: &str) -> Result<Resolution, Error>;
    Resolver::resolve_batch(
        this: &Resolver, texts: &[impl AsRef<str> + Sync]
    ) -> Result<Vec<Resolution>, Error>;
    Resolver::resolve_dialogue['a](
        this: &Resolver, utterances: impl IntoIterator<Item = (&'a str, &'a str)>
    ) -> Result<Resolution, Error>;
    Resolver::resolve_document(this: &Resolver, document: Document) -> Result<Resolution, Error>;
    Resolver::resolve_until(
        this: &Resolver, document: Document, stop: &AtomicBool
    ) -> Result<Resolution, Error>;
    Resolver::link_mentions(this: &Resolver, document: Document) -> Result<Resolution, Error>;
    Resolver::finds_mentions(this: &Resolver) -> bool;
}

fields! {
    Edit {
        start: CodePoint, end: CodePoint, text: String, replacement: String, bytes: Range<usize>
    }
    Entity { name: String, mentions: Vec<Mention> }
    Mention {
        start: CodePoint, end: CodePoint, text: String, score: f32, bytes: Range<usize>,
        words: Span
    }
    Rewritten { text: String, edits: Vec<Edit> }
}

variants! {
    Error {
        UnknownModel(PathBuf), Unavailable { cause: triad_fetch::Error, .. },
        Damaged { cause: triad_fetch::Error, .. }, Model(triad_models::Error)
    }
    ModelSource { Fast, Folder(PathBuf), Accurate }
}

traits! {
    Edit { Clone + Debug + Eq + Send + Serialize + Sync }
    Entity { Clone + Debug + PartialEq + Send + Serialize + Sync }
    Error { From<triad_fetch::Error> + From<triad_models::Error> + Send + Sync + std::error::Error }
    Mention { Clone + Debug + PartialEq + Send + Serialize + Sync }
    ModelSource { Clone + Debug + Default + Eq + Send + Sync }
    Options { Clone + Debug + Default + Send + Sync }
    Resolution { Clone + Debug + PartialEq + Send + Sync }
    Resolver { Debug + Send + Sync }
    Rewritten { Clone + Debug + Eq + Send + Serialize + Sync }
}

const _: fn(triad_data::CodePoint) -> triad_resolver::CodePoint = std::convert::identity;
const _: fn(triad_data::Document) -> triad_resolver::Document = std::convert::identity;
const _: fn(triad_data::Span) -> triad_resolver::Span = std::convert::identity;
const _: fn(triad_fetch::Fetcher) -> triad_resolver::Fetcher = std::convert::identity;
const _: fn(triad_models::Backend) -> triad_resolver::Backend = std::convert::identity;
const _: fn(triad_models::Scheme) -> triad_resolver::Scheme = std::convert::identity;
