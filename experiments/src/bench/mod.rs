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
use triad_models::{Example, Network};
use triad_training::{GivenMentions, Schedule, Trainer};

use crate::catalogue::{Catalogue, Model};
use crate::cli::Setup;
use crate::console::Console;
use crate::evaluation::Prepared;
use crate::guard::guarded;
use crate::inputs::Inputs;

/// The window at which triads are scored.
const WINDOW: usize = 40;

#[derive(Debug, Args)]
pub(crate) struct Request {
    #[command(flatten)]
    setup: Setup,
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
    /// Time training epochs, without the score on dev
    Train,
    /// Time scoring the test split
    Score,
    /// Time training on and scoring the median test document, repeated to this many times its length
    Grow { copies: usize },
}

pub(crate) fn answer(request: &Request, console: &Console) -> Result<()> {
    let catalogue = Catalogue::load(request.setup.profile)?.with_batch(request.setup.batch);
    let inputs = Inputs::load(&request.setup, console)?;
    let bench = Bench {
        model: (catalogue.models.get(&request.model)).context("there is no such model")?,
        prepared: Prepared::new(&inputs)?,
        inputs: &inputs,
        repeats: request.repeats,
    };
    let times = guarded(inputs.backend, || match &request.task {
        Task::Export { folder } => export::write(&bench, folder).map(|()| Vec::new()),
        Task::Load => Ok(Vec::new()),
        Task::Train => Ok(bench.train(&bench.prepared.train)?.1),
        Task::Score => bench.score(&bench.prepared.test),
        Task::Grow { copies } => bench.grow(*copies),
    })?;
    Ok(console.print(&format!("{}\n", serde_json::to_string(&times)?))?)
}

struct Bench<'a> {
    model: &'a Model,
    prepared: Prepared<'a>,
    inputs: &'a Inputs,
    repeats: NonZeroUsize,
}

impl Bench<'_> {
    fn network(&self) -> Result<Network> {
        let device = self.inputs.device()?.autodiff();
        Ok(Network::new(
            &self.model.network,
            &self.prepared.vocabulary,
            1,
            &device,
        )?)
    }

    /// An epoch ends when its loss has been read back, which is just before the score on dev.
    fn train(&self, examples: &[Example<'_>]) -> Result<(Network, Vec<f64>)> {
        let (started, times) = (Cell::new(Instant::now()), RefCell::new(Vec::new()));
        let task = GivenMentions::new(examples, |_| {
            times
                .borrow_mut()
                .push(started.get().elapsed().as_secs_f64());
            Ok(0.0)
        });
        let mut schedule: Schedule = self.model.schedule.clone();
        (schedule.epochs, schedule.documents_per_epoch) = (self.repeats, NonZeroUsize::MAX);
        let folder = tempfile::tempdir()?;
        let checkpoint = folder.path().join("checkpoint");
        let trainer = Trainer::new(&task, self.network()?, &schedule, 1, &checkpoint)?;
        started.set(Instant::now());
        let trained = trainer.train(|progress| {
            if progress.result.is_some() {
                started.set(Instant::now());
            }
            ControlFlow::Continue(())
        })?;
        Ok((trained.model, times.take()))
    }

    fn score(&self, examples: &[Example<'_>]) -> Result<Vec<f64>> {
        let network = self.network()?;
        let time = |_| {
            let started = Instant::now();
            self.prepared.affinities(&network, examples, WINDOW)?;
            Ok(started.elapsed().as_secs_f64())
        };
        (0..self.repeats.get()).map(time).collect()
    }

    fn grow(&self, copies: usize) -> Result<Vec<f64>> {
        let mut documents: Vec<_> = self.inputs.corpus.split(Split::Test).iter().collect();
        documents.sort_by_cached_key(|document| document.clusters().concat().len());
        let document = repeated(documents[documents.len() / 2], copies)?;
        let example = [Example::new(
            &document,
            &self.prepared.vocabulary,
            &self.inputs.vectors,
        )?];
        let (training, scoring) = (self.train(&example)?.1, self.score(&example)?);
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
