//! Whole runs on the sample corpus.

use std::fs;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use burn::tensor::Tensor;
use triad_clustering::{Affinities, Dendrogram, Linkage, best_antecedents};
use triad_data::vectors::learn;
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{Architecture, Backend, Model, ModelConfig, PolyadConfig, SeededRng};
use triad_training::{CorefTask, Error, LearningCurve, Progress, Schedule, Task, Trainer};

const BASE: &str = "window = 40
    pair = { layers = [48, 32], dropout = 0.05 }
    mention = { context_words = 3, max_words = 20, word_lstm = 24, tag_embedding = 4, \
                tag_lstm = 4, input_dropout = 0.05, tune_vectors = true }";
const TRIAD: &str = "triad = { context = 16, decoder = 16, nearest = 2 }";
const RANKING: &str = "ranking = { mention_width = 24, shortlist = 3 }";

struct Run {
    documents: Vec<Document>,
    config: PolyadConfig,
    schedule: Schedule,
    seed: u64,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    curve: LearningCurve,
    /// The chosen model's scores for the first document.
    affinities: Affinities,
    mentions: Vec<Span>,
}

impl Run {
    fn new(documents: usize, parts: &[&str], epochs: usize) -> Self {
        let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
        let schedule = format!(
            "epochs = {epochs}\ndocuments_per_epoch = 3\nlearning_rates = [1e-2, 5e-3]\n\
             max_gradient_norm = 1\nweight_averaging = 0.5"
        );
        Self {
            documents: corpus.split(Split::Train)[..documents].to_vec(),
            config: toml::from_str(&format!("{BASE}\n{}", parts.join("\n"))).unwrap(),
            schedule: toml::from_str(&schedule).unwrap(),
            seed: 1,
        }
    }

    fn model(&self) -> Result<Model, triad_models::Error> {
        let config = ModelConfig::new(Architecture::Polyad(self.config.clone()), None)?;
        let vectors = learn(self.documents.iter().map(Document::words)).into();
        let (fetcher, device) = (Fetcher::from_env()?, Backend::Cpu.open()?.autodiff());
        Model::with_vectors(
            &config,
            &[vectors],
            &self.documents,
            self.seed,
            &fetcher,
            &device,
        )
    }

    /// Trains with `dev` for the scores of the epochs from the one at which it starts.
    fn train(
        &self,
        checkpoint: &Path,
        dev: impl Fn(usize) -> f64,
        report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        let model = self.model()?;
        let tables = model.tables(&self.documents)?;
        let encode = |document| model.encode(document, &tables).unwrap();
        let encoded = Vec::from_iter(self.documents.iter().map(encode));
        let epoch = std::cell::Cell::new(0);
        let task = CorefTask::new(&encoded, |_| Ok(dev(epoch.replace(epoch.get() + 1))));
        let trainer = Trainer::new(&task, model.clone(), &self.schedule, self.seed, checkpoint)?;
        epoch.set(trainer.epochs_done());
        let trained = trainer.train(report)?;
        let scores = trained.model.score(&encoded[0])?;
        Ok(Outcome {
            curve: trained.curve,
            affinities: scores.affinities().unwrap().clone(),
            mentions: scores.spans().to_vec(),
        })
    }

    fn train_afresh(&self, dev: impl Fn(usize) -> f64) -> Result<Outcome, Error> {
        let folder = tempfile::tempdir().unwrap();
        self.train(&folder.path().join("checkpoint"), dev, |_| Continue(()))
    }
}

fn rising(epoch: usize) -> f64 {
    epoch as f64
}

#[test]
fn every_network_can_overfit_one_document() {
    for parts in [&[][..], &[TRIAD], &[RANKING], &[TRIAD, RANKING]] {
        let run = Run::new(1, parts, 150);
        let Outcome {
            affinities,
            mentions,
            ..
        } = run.train_afresh(rising).unwrap();
        let groups = if run.config.ranks() {
            best_antecedents(&affinities, 0.0)
        } else {
            Dendrogram::new(&affinities, Linkage::Single)
                .unwrap()
                .cut(1.7)
        };
        let spans = |group: &Vec<usize>| group.iter().map(|&index| mentions[index]).collect();
        let mut entities: Vec<Vec<Span>> = groups.iter().map(spans).collect();
        entities.iter_mut().for_each(|entity| entity.sort());
        entities.sort();
        assert_eq!(entities, run.documents[0].clusters(), "{parts:?}");
    }
}

#[test]
fn a_task_with_no_batches_of_its_own_gets_the_mean_of_its_documents_losses() {
    /// Document `n` takes `n` steps, each with a loss of `n`.
    struct Counting;
    impl Task for Counting {
        type Model = Model;
        type Error = Error;
        fn documents(&self) -> usize {
            5
        }
        fn steps(&self, _: &Model, document: usize) -> usize {
            document
        }
        fn loss(
            &self,
            _: &Model,
            document: usize,
            _: usize,
            _: &mut SeededRng,
        ) -> Result<Option<Tensor<1>>, Error> {
            Ok(Some(Tensor::from_data(
                [document as f32],
                &Backend::Cpu.open()?,
            )))
        }
        fn dev_score(&self, _: &Model) -> Result<f64, Error> {
            Ok(0.0)
        }
    }
    let model = Run::new(1, &[], 1).model().unwrap();
    let losses = [0, 1, 2, 4].map(|step| {
        let loss = Counting.batch_loss(&model, &[0, 1, 2, 4], step, &mut SeededRng::new(&[]));
        loss.unwrap().map(Tensor::into_scalar::<f32>)
    });
    assert_eq!(losses, [Some(7.0 / 3.0), Some(3.0), Some(4.0), None]);
}

#[test]
fn one_seed_gives_one_result_and_another_gives_another() {
    let mut run = Run::new(4, &[TRIAD], 3);
    let first = run.train_afresh(rising).unwrap();
    assert_eq!(run.train_afresh(rising).unwrap(), first);
    run.seed = 2;
    assert_ne!(
        run.train_afresh(rising).unwrap().affinities,
        first.affinities
    );
}

#[test]
fn a_run_stopped_at_any_report_resumes_to_the_same_result() {
    let run = Run::new(4, &[TRIAD, RANKING, "members = 2"], 4);
    for dev in [rising, |epoch| f64::from(epoch == 1)] {
        let whole = run.train_afresh(dev).unwrap();
        for stop_at in 0..16 {
            let folder = tempfile::tempdir().unwrap();
            let checkpoint = folder.path().join("checkpoint");
            let mut reports = 0..;
            let stop = |_| {
                if reports.next() == Some(stop_at) {
                    Break(())
                } else {
                    Continue(())
                }
            };
            assert!(matches!(
                run.train(&checkpoint, dev, stop),
                Err(Error::Stopped)
            ));
            let mut later_reports = 0;
            let resumed = run.train(&checkpoint, dev, |_| {
                later_reports += 1;
                Continue(())
            });
            assert_eq!(resumed.unwrap(), whole, "stopped at report {stop_at}");
            assert_eq!(later_reports, 16 - (stop_at + 1) / 4 * 4);
        }
    }
}

#[test]
fn the_model_is_that_of_the_last_epoch_that_was_best_on_dev() {
    let mut run = Run::new(3, &[], 4);
    run.schedule.learning_rates = vec![1e-2];
    let chosen = run
        .train_afresh(|epoch| [5.0, 5.0, 1.0, 2.0][epoch])
        .unwrap();
    assert_eq!((chosen.curve.chosen, chosen.curve.epochs.len()), (2, 4));
    run.schedule.epochs = 2.try_into().unwrap();
    assert_eq!(
        run.train_afresh(rising).unwrap().affinities,
        chosen.affinities
    );
}

#[test]
fn a_schedule_can_keep_the_last_epoch_whatever_dev_says() {
    let mut run = Run::new(3, &[], 3);
    let last = run.train_afresh(rising).unwrap();
    run.schedule.keep_last_epoch = true;
    let kept = run.train_afresh(|epoch| -rising(epoch)).unwrap();
    assert_eq!((kept.curve.chosen, kept.affinities), (3, last.affinities));
}

#[test]
fn a_checkpoint_that_is_damaged_newer_or_of_another_run_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("checkpoint");
    let mut run = Run::new(2, &[], 1);
    run.train(&checkpoint, rising, |_| Continue(())).unwrap();
    let good = fs::read(&checkpoint).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    run.seed = 2;
    for (content, cause) in [
        (&good[..good.len() - 1], "is damaged"),
        (&flipped, "is damaged"),
        (b"", "is damaged"),
        (
            b"{\"version\": 2}\n",
            "has format 2, and this release reads 1",
        ),
        (&good, "another seed or schedule"),
    ] {
        fs::write(&checkpoint, content).unwrap();
        let message = run
            .train(&checkpoint, rising, |_| Continue(()))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(checkpoint.to_str().unwrap()),
            "{message}"
        );
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_corpus_without_links_and_a_diverging_run_are_errors() {
    let mut run = Run::new(3, &[], 3);
    run.schedule.learning_rates = vec![1e30];
    assert!(matches!(run.train_afresh(rising), Err(Error::Diverged(1))));
    run.documents = vec![
        Document::builder("d")
            .sentence(["Rain", "."])
            .build()
            .unwrap(),
    ];
    assert!(matches!(
        run.train_afresh(rising),
        Err(Error::NothingToLearn)
    ));
}
