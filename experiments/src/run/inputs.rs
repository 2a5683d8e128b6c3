//! The corpus, the word vectors and the device, with the fallbacks for those left at their default.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use triad_data::vectors::{self, VectorSource, WordVectors};
use triad_data::{Corpus, CorpusSource, Document, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, Device, Error};

use super::training_data::Silver;
use crate::config::{Catalogue, Profile, Setup};
use crate::console::Console;

pub(crate) const DEFAULT_CORPUS: &str = "ontogum";
const SAMPLE: &str = "sample";
const DEFAULT_SECOND_VECTORS: VectorSource = VectorSource::T5;

pub(crate) struct Inputs {
    pub(crate) corpus: Corpus,
    pub(crate) vectors: Arc<WordVectors>,
    /// Loaded only for a span ranker.
    pub(crate) second_vectors: Option<Arc<WordVectors>>,
    pub(crate) silver: Option<Silver>,
    pub(crate) backend: Backend,
    pub(crate) profile: Profile,
    batch: u16,
    device: usize,
    pub(crate) fetcher: Fetcher,
    /// A sentence for each default that is unavailable.
    pub(crate) fallbacks: Vec<String>,
    corpus_source: CorpusSource,
    has_default_vectors: bool,
}

impl Inputs {
    pub(crate) fn load(setup: &Setup, console: &Console) -> Result<Self> {
        let handle = setup.backend.device(setup.device)?;
        if setup.backend != Backend::Cpu {
            console.say(format!(
                "Running on {}, through {}.",
                handle.name, setup.backend
            ));
        }
        if setup.backend == Backend::Wgpu && !handle.is_gpu {
            console
                .note("That device is not a GPU but software, and far slower than --backend cpu.");
        }
        let fetcher =
            (Fetcher::from_env()?.offline(setup.offline)).on_progress(console.downloads());
        let mut fallbacks = Vec::new();
        let locations = Locations::from_env().with_fetcher(fetcher.clone());
        let mut corpus_source =
            (setup.corpus.as_deref()).map_or(DEFAULT_CORPUS.into(), corpus_source);
        let corpus = match Corpus::load(&corpus_source, &locations) {
            Err(error) if setup.corpus.is_none() && error.is_unavailable() => {
                let instead =
                    "OntoGUM is unavailable, so this run uses the built-in sample corpus.";
                fall_back(error, instead, console, &mut fallbacks);
                corpus_source = SAMPLE.into();
                Corpus::load(&corpus_source, &locations)?
            }
            loaded => loaded?,
        };
        corpus.notes().iter().for_each(|note| console.note(note));

        let vector_source = setup
            .vectors
            .as_deref()
            .map(vector_source)
            .unwrap_or_default();
        let mut loaded_source = &vector_source;
        let vectors = match load_vectors(&vector_source, &corpus, &[], &fetcher) {
            Err(error) if setup.vectors.is_none() && error.is_unavailable() => {
                let instead = "The default word vectors are unavailable, so this run learns them \
                               from the training text.";
                let cause = format!("{error}. To supply word vectors, give --vectors a file.");
                fall_back(cause, instead, console, &mut fallbacks);
                loaded_source = &VectorSource::Learned;
                load_vectors(loaded_source, &corpus, &[], &fetcher)?
            }
            loaded => loaded.context("cannot load the word vectors")?,
        };
        let read_silver = |path| {
            let vectors = |more: &[Document]| load_vectors(loaded_source, &corpus, more, &fetcher);
            Silver::read(path, &corpus, vectors)
        };
        Ok(Self {
            silver: setup.silver.as_deref().map(read_silver).transpose()?,
            corpus,
            vectors: vectors.into(),
            second_vectors: None,
            backend: setup.backend,
            profile: setup.profile,
            batch: setup.batch.unwrap_or(1),
            device: setup.device,
            fetcher,
            fallbacks,
            corpus_source,
            has_default_vectors: vector_source == VectorSource::default(),
        })
    }

    pub(crate) fn load_second_vectors(&mut self, setup: &Setup, console: &Console) -> Result<()> {
        let [first, second] = [&setup.vectors, &setup.second_vectors];
        let source = match [first, second].map(|name| name.as_deref().map(vector_source)) {
            [_, Some(named)] => named,
            [Some(VectorSource::Learned), None] => VectorSource::Learned,
            _ => DEFAULT_SECOND_VECTORS,
        };
        self.has_default_vectors &= source == DEFAULT_SECOND_VECTORS;
        let load = |source| load_vectors(source, &self.corpus, &[], &self.fetcher).map(Arc::new);
        self.second_vectors = Some(match load(&source) {
            Err(error) if second.is_none() && error.is_unavailable() => {
                let instead = "Span ranking's second word vectors are unavailable, so this run \
                               learns them from the training text.";
                let cause = format!("{error}. To supply them, give --second-vectors a file.");
                fall_back(cause, instead, console, &mut self.fallbacks);
                load(&VectorSource::Learned)?
            }
            loaded => loaded.context("cannot load the second word vectors")?,
        });
        Ok(())
    }

    pub(crate) fn documents(&self) -> impl Iterator<Item = &Document> {
        (Split::ALL.iter()).flat_map(|&split| self.corpus.split(split))
    }

    /// Says why a default is unavailable, and what this run does instead.
    pub(crate) fn fall_back(&mut self, cause: impl Display, instead: &str, console: &Console) {
        fall_back(cause, instead, console, &mut self.fallbacks);
    }

    /// Call this on the threads that will use the device, whose number libtorch follows.
    pub(crate) fn device(&self) -> Result<Device, Error> {
        Ok(self.backend.device(self.device)?.device)
    }

    pub(crate) fn is_named(&self) -> bool {
        self.corpus_source.is_named()
    }

    pub(crate) fn is_sample(&self) -> bool {
        self.corpus_source == SAMPLE.into()
    }

    /// Whether these are a named real corpus and the defaults for the rest.
    pub(crate) fn are_standard(&self) -> bool {
        self.corpus_source.is_named()
            && !self.is_sample()
            && self.has_default_vectors
            && self.backend == Backend::default()
            && self.profile == Profile::default()
            && self.batch == 1
            && self.fallbacks.is_empty()
    }

    /// What every table and figure says about how it was made.
    pub(crate) fn describe(&self, catalogue: &Catalogue, has_span_ranker: bool) -> String {
        let [train, dev, test] =
            [Split::Train, Split::Dev, Split::Test].map(|s| self.corpus.split(s).len());
        let batch = match self.batch {
            1 => String::new(),
            documents => format!(" A training step takes {documents} documents."),
        };
        let second = self.second_vectors.as_ref().filter(|_| has_span_ranker);
        let second = second.map_or(String::new(), |vectors| {
            format!(" Span ranking's second vectors: {}.", vectors.description())
        });
        format!(
            "Corpus: {} ({train} training, {dev} dev and {test} test documents). Word vectors: {}.{second} \
             Back end: {}. Profile: {} ({}).{batch}",
            self.corpus.name(),
            self.vectors.description(),
            self.backend,
            self.profile,
            catalogue.summary,
        )
    }
}

fn fall_back(cause: impl Display, instead: &str, console: &Console, taken: &mut Vec<String>) {
    console.note(cause);
    console.note(instead);
    taken.push(instead.to_owned());
}

fn corpus_source(argument: &Path) -> CorpusSource {
    argument
        .to_str()
        .map_or_else(|| argument.into(), CorpusSource::from)
}

fn vector_source(argument: &Path) -> VectorSource {
    (argument.to_str()).map_or_else(|| VectorSource::File(argument.into()), VectorSource::from)
}

/// The vectors of the words in the corpus and in `more` documents.
fn load_vectors(
    source: &VectorSource,
    corpus: &Corpus,
    more: &[Document],
    fetcher: &Fetcher,
) -> Result<WordVectors, vectors::Error> {
    if *source == VectorSource::Learned {
        let sentences = corpus.split(Split::Train).iter().flat_map(|document| {
            let sentences = document.sentences().iter();
            sentences.map(|sentence| &document.words()[sentence.range()])
        });
        return Ok(vectors::learn(sentences));
    }
    let documents = Split::ALL.iter().flat_map(|&split| corpus.split(split));
    let wanted: BTreeSet<&String> = documents.chain(more).flat_map(Document::words).collect();
    vectors::load(source, &wanted.into_iter().cloned().collect(), fetcher)
}
