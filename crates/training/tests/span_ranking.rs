//! Whole runs of a span ranker on the sample corpus.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use triad_clustering::best_antecedents;
use triad_data::vectors::learn;
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_models::{Backend, Ranking, SpanRanker, SpanRankerInput, SpanRankerVocabulary};
use triad_training::{Error, OwnMentions, Progress, Trainer};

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

/// The last epoch's ranking of the first document.
fn train(
    documents: &[Document],
    epochs: usize,
    checkpoint: &Path,
    report: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Ranking, Error> {
    let vectors = learn(documents.iter().map(Document::words));
    let vocabulary = SpanRankerVocabulary::new(documents, &vectors, None);
    let texts = Vec::from_iter(
        documents
            .iter()
            .map(|own| SpanRankerInput::new(own, &vocabulary)),
    );
    let (config, device) = (
        toml::from_str(CONFIG).unwrap(),
        Backend::Cpu.open()?.autodiff(),
    );
    let network = SpanRanker::new(&config, &vocabulary, 1, &device)?;
    let schedule = format!(
        "epochs = {epochs}\ndocuments_per_epoch = 3\nlearning_rates = [1e-2]\n\
         decay_per_hundred_steps = 0.5\nmax_gradient_norm = 5\nweight_averaging = 0.5"
    );
    let (schedule, task) = (
        toml::from_str(&schedule).unwrap(),
        OwnMentions::new(&texts, |_| Ok(0.0)),
    );
    let trained = Trainer::new(&task, network, &schedule, 1, checkpoint)?.train(report)?;
    Ok(trained.model.rank(&texts[0])?)
}

#[test]
fn it_can_overfit_one_document_mentions_and_all() {
    let (document, folder) = (&documents()[..1], tempfile::tempdir().unwrap());
    let ranking = train(document, 200, &folder.path().join("run"), |_| Continue(())).unwrap();
    let groups = best_antecedents(&ranking.affinities, 0.0).into_iter();
    let spans = |group: Vec<usize>| group.into_iter().map(|at| ranking.spans[at]).collect();
    let mut entities: Vec<Vec<Span>> = groups.filter(|own| own.len() > 1).map(spans).collect();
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
        [whole, broken].map(|path| train(&documents, 4, &path, |_| Continue(())).unwrap());
    assert_eq!(whole.spans, resumed.spans);
    assert_eq!(whole.affinities, resumed.affinities);
}
