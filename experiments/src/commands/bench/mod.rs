//! The measurements that `benches/compare.py` asks for. Each is a process of its own, so that it
//! has its own peak of memory, and prints its times in seconds as a JSON list.

mod export;

use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use triad_data::{Document, Span, Split};
use triad_models::Model;
use triad_training::{CorefTask, Trainer};

use crate::config::{Catalogue, RunConfig, Setup, System};
use crate::console::Console;
use crate::run::{Inputs, encode, guarded};

/// The window at which triads are scored.
const WINDOW: Option<NonZeroUsize> = NonZeroUsize::new(40);

#[derive(Debug, Args)]
pub(crate) struct Request {
    #[command(flatten)]
    setup: Setup,
    /// A model of `runs.toml`, or a TOML file that holds one
    #[arg(long)]
    model: String,
    #[arg(long, default_value = "2")]
    repeats: NonZeroUsize,
    #[command(subcommand)]
    task: Task,
}

#[derive(Debug, Subcommand)]
enum Task {
    /// Write the corpus, the weights and our answers for the twin
    Export { folder: PathBuf },
    /// Only load the inputs, whose memory is no document's
    Load,
    /// Print the texts of the dev and test splits
    Texts,
    /// Time training epochs, without the score on dev
    Train,
    /// Time scoring the test split
    Score,
    /// Time training on and scoring the median test document, repeated to this many times its length
    Grow { copies: usize },
}

pub(crate) fn answer(request: &Request, console: &Console) -> Result<()> {
    let catalogue = Catalogue::load(request.setup.profile)?.with_batch(request.setup.batch);
    let config = &match catalogue.models.get(&request.model) {
        Some(config) => config.clone(),
        None => read_model(request).context("there is no such model")?,
    };
    let mut inputs = Inputs::load(&request.setup, console)?;
    if let Task::Texts = request.task {
        let documents = [Split::Dev, Split::Test].map(|split| inputs.corpus.split(split));
        let texts = documents
            .into_iter()
            .flatten()
            .map(|document| document.layout().text().to_owned());
        return Ok(console.print(&serde_json::to_string(&Vec::from_iter(texts))?)?);
    }
    if config.network.span_ranker().is_some() {
        inputs.load_second_vectors(&request.setup, console)?;
    }
    let bench = Bench {
        config,
        system: System {
            window: WINDOW,
            ..catalogue.system(&config.choose_epoch_by)?.clone()
        },
        inputs: &inputs,
        repeats: request.repeats,
    };
    let times = guarded(inputs.backend, || match &request.task {
        Task::Export { folder } => export::write(&bench, folder).map(|()| Vec::new()),
        Task::Load | Task::Texts => Ok(Vec::new()),
        Task::Train => Ok(bench.train(inputs.corpus.split(Split::Train))?.1),
        Task::Score => bench.time_scoring(inputs.corpus.split(Split::Test)),
        Task::Grow { copies } => bench.grow(*copies),
    })?;
    Ok(console.print(&format!("{}\n", serde_json::to_string(&times)?))?)
}

fn read_model(request: &Request) -> Result<RunConfig> {
    let mut config: RunConfig = toml::from_str(&fs_err::read_to_string(&request.model)?)?;
    let batch = request.setup.batch.unwrap_or(1);
    config.schedule.documents_per_step = NonZeroUsize::new(batch.into());
    Ok(config)
}

struct Bench<'a> {
    config: &'a RunConfig,
    system: System,
    inputs: &'a Inputs,
    repeats: NonZeroUsize,
}

impl Bench<'_> {
    /// An epoch ends when its loss has been read back, which is just before the score on dev.
    fn train(&self, documents: &[Document]) -> Result<(Model, Vec<f64>)> {
        let model = self.inputs.new_model(self.config, 1)?;
        let tables = model.tables(documents)?;
        let encoded = encode(&model, documents, &tables)?;
        let (started, times) = (Cell::new(Instant::now()), RefCell::new(Vec::new()));
        let task = CorefTask::new(&encoded, |_| {
            let time = started.get().elapsed().as_secs_f64();
            times.borrow_mut().push(time);
            Ok(0.0)
        });
        let mut schedule = self.config.schedule.clone();
        (schedule.epochs, schedule.documents_per_epoch) = (self.repeats, NonZeroUsize::MAX);
        let folder = tempfile::tempdir()?;
        let checkpoint = folder.path().join("checkpoint");
        let trainer = Trainer::new(&task, model.clone(), &schedule, 1, &checkpoint)?;
        started.set(Instant::now());
        let trained = trainer.train(|progress| {
            if progress.result.is_some() {
                started.set(Instant::now());
            }
            ControlFlow::Continue(())
        })?;
        Ok((trained.model, times.take()))
    }

    /// The documents are encoded beforehand, as the twin's are.
    fn time_scoring(&self, documents: &[Document]) -> Result<Vec<f64>> {
        let models = [self.inputs.new_model(self.config, 1)?];
        let tables = models[0].tables(documents)?;
        let encoded = encode(&models[0], documents, &tables)?;
        let time = |_| {
            let started = Instant::now();
            self.inputs.score_encoded(&models, &encoded, &self.system)?;
            Ok(started.elapsed().as_secs_f64())
        };
        (0..self.repeats.get()).map(time).collect()
    }

    fn grow(&self, copies: usize) -> Result<Vec<f64>> {
        let mut documents: Vec<_> = self.inputs.corpus.split(Split::Test).iter().collect();
        documents.sort_by_cached_key(|document| document.clusters().concat().len());
        let long = &[repeated(documents[documents.len() / 2], copies)?];
        let (training, scoring) = (self.train(long)?.1, self.time_scoring(long)?);
        Ok(training
            .iter()
            .zip(scoring)
            .map(|(one, other)| one + other)
            .collect())
    }
}

fn repeated(document: &Document, copies: usize) -> Result<Document> {
    let mut builder = Document::builder(document.id());
    for sentence in (0..copies).flat_map(|_| document.sentences()) {
        builder = builder.sentence(document.words()[sentence.range()].to_vec());
    }
    if let Some(tags) = document.tags() {
        builder = builder.tags(vec![tags; copies].concat());
    }
    for spans in document.clusters() {
        let shifts = (0..copies).map(|copy| copy * document.words().len());
        builder = builder.entity(shifts.flat_map(|shift| {
            (spans.iter()).map(move |span| Span::new(span.start() + shift, span.end() + shift))
        }));
    }
    Ok(builder.build()?)
}
