//! Whole runs of a span ranker on the sample corpus.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use triad_clustering::best_antecedents;
use triad_data::vectors::{WordVectors, learn};
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{
    Architecture, Backend, Model, ModelConfig, Scores, SpanRanker, SpanRankerInput,
    SpanRankerVocabulary,
};
use triad_training::{CorefTask, Error, Progress, Schedule, Trainer};

const CONFIG: &str = "
    encoder.lstm = { width = 24, character_embedding = 4, filters = 4, filter_widths = [3], \
                     input_dropout = 0.05 }
    spans = { candidates = 'all', max_width = 15, per_word = 0.4, layers = [32], mention_loss = 1 }
    pairs = { antecedents = 100, layers = [32], projection = 24 }
    feature_embedding = 4
    dropout = 0.05
    training_sentences = 50";

fn documents() -> Vec<Document> {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    corpus.split(Split::Train).to_vec()
}

fn vectors(documents: &[Document]) -> WordVectors {
    learn(documents.iter().map(Document::words))
}

fn schedule(epochs: usize) -> Schedule {
    let schedule = format!(
        "epochs = {epochs}\ndocuments_per_epoch = 3\nlearning_rates = [1e-2]\n\
         decay_per_hundred_steps = 0.5\nmax_gradient_norm = 5\nweight_averaging = 0.5"
    );
    toml::from_str(&schedule).unwrap()
}

/// The last epoch's model, and its scores for the first document.
fn train(
    documents: &[Document],
    epochs: usize,
    checkpoint: &Path,
    report: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Model, Scores), Error> {
    let network = Architecture::SpanRanking(toml::from_str(CONFIG).unwrap());
    let (config, vectors) = (
        ModelConfig::new(network, None)?,
        [vectors(documents).into()],
    );
    let (fetcher, device) = (
        Fetcher::from_env().unwrap(),
        Backend::Cpu.open()?.autodiff(),
    );
    let model = Model::with_vectors(&config, &vectors, documents, 1, &fetcher, &device)?;
    let tables = model.tables(documents)?;
    let encode = |document| model.encode(document, &tables).unwrap();
    let encoded = Vec::from_iter(documents.iter().map(encode));
    let (task, schedule) = (CorefTask::new(&encoded, |_| Ok(0.0)), schedule(epochs));
    let trained = Trainer::new(&task, model.clone(), &schedule, 1, checkpoint)?.train(report)?;
    let scores = trained.model.score(&encoded[0])?;
    Ok((trained.model, scores))
}

#[test]
fn it_can_overfit_one_document_mentions_and_all() {
    let (document, folder) = (&documents()[..1], tempfile::tempdir().unwrap());
    let (_, scores) = train(document, 200, &folder.path().join("run"), |_| Continue(())).unwrap();
    let groups = best_antecedents(scores.affinities().unwrap(), 0.0).into_iter();
    let spans = |group: Vec<usize>| group.into_iter().map(|at| scores.spans()[at]).collect();
    let mut entities: Vec<Vec<Span>> = groups.filter(|group| group.len() > 1).map(spans).collect();
    entities.iter_mut().for_each(|entity| entity.sort());
    entities.sort();
    assert_eq!(entities, document[0].clusters());
}

#[test]
fn a_run_that_is_stopped_and_resumed_ends_as_one_that_was_not() {
    let (documents, folder) = (documents(), tempfile::tempdir().unwrap());
    let [whole, broken] = ["whole", "broken"].map(|name| folder.path().join(name));
    let stop = |at: Progress| {
        if at.epoch == 3 {
            Break(())
        } else {
            Continue(())
        }
    };
    assert!(matches!(
        train(&documents, 4, &broken, stop),
        Err(Error::Stopped)
    ));
    let [whole, resumed] =
        [whole, broken].map(|path| train(&documents, 4, &path, |_| Continue(())).unwrap().1);
    assert_eq!(whole.spans(), resumed.spans());
    assert_eq!(whole.affinities().unwrap(), resumed.affinities().unwrap());
}

#[test]
#[expect(deprecated, reason = "it tests the deprecated task")]
fn the_deprecated_task_on_a_bare_network_gives_the_weights_that_coref_task_gives() {
    let (documents, folder) = (documents(), tempfile::tempdir().unwrap());
    let (model, _) = train(
        &documents,
        2,
        &folder.path().join("model"),
        |_| Continue(()),
    )
    .unwrap();

    let vectors = vectors(&documents);
    let vocabulary = SpanRankerVocabulary::new(&documents, &vectors, None);
    let encode = |document| SpanRankerInput::new(document, &vocabulary);
    let inputs = Vec::from_iter(documents.iter().map(encode));
    let task = triad_training::OwnMentions::new(&inputs, |_| Ok(0.0));
    let device = Backend::Cpu.open().unwrap().autodiff();
    let network = SpanRanker::new(&toml::from_str(CONFIG).unwrap(), &vocabulary, 1, &device);
    let (schedule, checkpoint) = (schedule(2), folder.path().join("bare"));
    let trainer = Trainer::new(&task, network.unwrap(), &schedule, 1, &checkpoint).unwrap();
    let bare = trainer.train(|_| Continue(())).unwrap().model;

    assert!(bare.weights() == model.span_ranker().unwrap().weights());
}
