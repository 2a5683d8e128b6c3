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
use triad_models::{Example, Text};

use crate::config::{Catalogue, Model, Setup, System};
use crate::console::Console;
use crate::run::{Documents, Inputs, Prepared, Weights, guarded};

/// The window at which triads are scored.
const WINDOW: Option<NonZeroUsize> = NonZeroUsize::new(40);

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
    let model = (catalogue.models.get(&request.model)).context("there is no such model")?;
    let mut inputs = Inputs::load(&request.setup, console)?;
    if let Task::Texts = request.task {
        let documents = [Split::Dev, Split::Test].map(|split| inputs.corpus.split(split));
        let texts = documents
            .into_iter()
            .flatten()
            .map(|own| own.layout().text().to_owned());
        return Ok(console.print(&serde_json::to_string(&Vec::from_iter(texts))?)?);
    }
    if model.network.span_ranker().is_some() {
        inputs.load_second_vectors(&request.setup, console)?;
    }
    let bench = Bench {
        model,
        system: System {
            window: WINDOW,
            ..catalogue.choosers[&request.model].clone()
        },
        prepared: Prepared::new(&inputs)?,
        repeats: request.repeats,
    };
    let times = guarded(inputs.backend, || match &request.task {
        Task::Export { folder } => export::write(&bench, folder).map(|()| Vec::new()),
        Task::Load | Task::Texts => Ok(Vec::new()),
        Task::Train => Ok(bench.train(bench.prepared.documents(Split::Train))?.1),
        Task::Score => bench.time_scoring(bench.prepared.documents(Split::Test)),
        Task::Grow { copies } => bench.grow(*copies),
    })?;
    Ok(console.print(&format!("{}\n", serde_json::to_string(&times)?))?)
}

struct Bench<'a> {
    model: &'a Model,
    system: System,
    prepared: Prepared<'a>,
    repeats: NonZeroUsize,
}

impl Bench<'_> {
    /// An epoch ends when its loss has been read back, which is just before the score on dev.
    fn train(&self, documents: Documents<'_>) -> Result<(Weights, Vec<f64>)> {
        let (started, times) = (Cell::new(Instant::now()), RefCell::new(Vec::new()));
        let end_epoch = |_| {
            let time = started.get().elapsed().as_secs_f64();
            times.borrow_mut().push(time);
            Ok(0.0)
        };
        let mut model = self.model.clone();
        let schedule = &mut model.schedule;
        (schedule.epochs, schedule.documents_per_epoch) = (self.repeats, NonZeroUsize::MAX);
        let folder = tempfile::tempdir()?;
        let run = (&model, 1, &*folder.path().join("checkpoint"));
        let (weights, _) =
            (self.prepared).with_trainer_on(documents, run, &end_epoch, |trainer| {
                started.set(Instant::now());
                trainer.train(&mut |progress| {
                    if progress.result.is_some() {
                        started.set(Instant::now());
                    }
                    ControlFlow::Continue(())
                })
            })?;
        Ok((weights, times.take()))
    }

    fn time_scoring(&self, documents: Documents<'_>) -> Result<Vec<f64>> {
        let weights = self.prepared.first_weights(&self.model.network, 1)?;
        let time = |_| {
            let started = Instant::now();
            self.prepared.score(&weights, documents, &self.system)?;
            Ok(started.elapsed().as_secs_f64())
        };
        (0..self.repeats.get()).map(time).collect()
    }

    fn grow(&self, copies: usize) -> Result<Vec<f64>> {
        let (prepared, inputs) = (&self.prepared, self.prepared.inputs);
        let mut documents: Vec<_> = inputs.corpus.split(Split::Test).iter().collect();
        documents.sort_by_cached_key(|document| document.clusters().concat().len());
        let document = repeated(documents[documents.len() / 2], copies)?;
        let documents = Documents {
            examples: &[Example::new(
                &document,
                &prepared.vocabulary,
                &inputs.vectors,
            )?],
            texts: &[Text::new(&document, &prepared.lexicon)],
        };
        let (training, scoring) = (self.train(documents)?.1, self.time_scoring(documents)?);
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
