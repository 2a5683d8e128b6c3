//! Scores, losses and gradients from the same weights.

use std::path::Path;

use triad_clustering::Decoding;
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{
    Device, InferenceOptions, Model, ModelConfig, Parameter, PolyadInput, Predictor, Scheme,
    ScoredSpan, SeededRng,
};

use crate::fixture::{DYAD, DYAD_PLUS, Fixture, Subject, TETRAD, TRIAD, TRIAD_PLUS, cpu, scores};

pub fn networks_agree(subject: &Subject, parts: &[&str]) {
    assert_agree(subject, &Fixture::sample(), parts, 1);
}

/// Thousands of mentions, in passes that have context, and an LSTM wider than a warp.
pub fn large_batches_agree(subject: &Subject) {
    let mut fixture = Fixture::long();
    fixture.word_lstm = 72;
    assert_agree(subject, &fixture, TRIAD_PLUS, 28);
}

/// Wider than the GPU's kernel takes.
pub fn wide_lstms_agree(subject: &Subject) {
    let mut fixture = Fixture::sample();
    fixture.word_lstm = 260;
    assert_agree(subject, &fixture, DYAD, 1);
}

pub fn few_mentions_agree(subject: &Subject) {
    for count in [2, 3] {
        let words = Document::builder("d").sentence(["she", "her", "herself"]);
        let document = words.entity((0..count).map(|at| Span::new(at, at + 1)));
        let fixture = Fixture::new(vec![document.build().unwrap()]);
        for parts in [DYAD, TRIAD, TETRAD, DYAD_PLUS, TRIAD_PLUS] {
            assert_agree(subject, &fixture, parts, 1);
        }
    }
}

/// On a batch of documents, on one of more than a block of spans, and on one that keeps one span.
pub fn span_rankers_agree(subject: &Subject) {
    let only = |words: Vec<String>| {
        let document = Document::builder("d")
            .sentence(words)
            .entity([Span::new(0, 1)]);
        Fixture::new(vec![document.build().unwrap()])
    };
    for (fixture, candidates) in [
        (Fixture::sample(), "all"),
        (Fixture::long(), "gold"),
        (only(vec!["Go".into(), "on".into()]), "all"),
    ] {
        assert_same_results(subject, |device| {
            let (network, texts) = fixture.span_ranker(candidates, device);
            let ranking = network.rank(&texts[0]).unwrap();
            let loss = network.batch_loss(&Vec::from_iter(&texts), 0, &mut SeededRng::new(&[1]));
            let loss = loss.unwrap().unwrap();
            let links = ranking.affinities.pairs().map(|(_, _, score)| score);
            let scores = ranking
                .mention_scores
                .iter()
                .copied()
                .chain(links)
                .collect();
            (scores, loss.clone().into_scalar(), network.gradients(loss))
        });
    }
}

pub const TINY_ENCODER: &str = "../crates/models/tests/encoders/roberta";
pub const LORA: &str = ".lora = { rank = 3, scale = 1.0 }";

/// Trained whole or with LoRA, in segments of several lengths, and with a shortlist.
pub fn transformers_agree(subject: &Subject) {
    for tuning in [LORA, ".whole = { scale = 1.0 }"] {
        transformer_agrees(subject, &on_transformer(tuning, "", None), None);
    }
}

pub fn schemes_agree(subject: &Subject) {
    let scheme = Some(Scheme::LitBank);
    transformer_agrees(subject, &on_transformer(" = 'frozen'", "", scheme), scheme);
}

pub fn span_triads_agree(subject: &Subject) {
    let triads = ", triads = { antecedents = 3, width = 4, shares_context = true }";
    transformer_agrees(subject, &on_transformer(LORA, triads, None), None);
}

/// What `triad resolve` runs: merged adapters, several windows, and the English rules.
pub fn predictors_agree(subject: &Subject) {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let (documents, fetcher) = (&corpus.split(Split::Train)[..1], Fetcher::new(""));
    let config = on_transformer(LORA, "", None);
    let model = Model::new(&config, (&corpus, documents), 1, &fetcher, &cpu()).unwrap();
    let decoding = Decoding::BestAntecedent { threshold: -9.0 };
    let files = model.files(decoding, Default::default()).unwrap();
    let mut options = InferenceOptions::default();
    // Otherwise `cpu` quantises, and a GPU takes half precision.
    (options.is_plain, options.window) = (true, 60.try_into().unwrap());
    let [(found, found_scores), (expected, expected_scores)] =
        [&subject.device, &cpu()].map(|device| {
            let predictor = Predictor::open_with(&files, &fetcher, device, options).unwrap();
            let entities = predictor.find(&documents[0]).unwrap();
            let spans = |entity: &Vec<ScoredSpan>| {
                Vec::from_iter(entity.iter().map(|mention| mention.span))
            };
            let scores = Vec::from_iter(entities.iter().flatten().map(|mention| mention.score));
            (Vec::from_iter(entities.iter().map(spans)), scores)
        });
    assert!(expected_scores.len() > 20);
    assert_eq!(found, expected);
    subject.assert_close("scores", &found_scores, &expected_scores);
}

fn on_transformer(tuning: &str, triads: &str, scheme: Option<Scheme>) -> ModelConfig {
    on_encoder(TINY_ENCODER.as_ref(), 60, tuning, triads, scheme)
}

pub fn on_encoder(
    folder: &Path,
    segment: usize,
    tuning: &str,
    triads: &str,
    scheme: Option<Scheme>,
) -> ModelConfig {
    let schemes = scheme.map_or("", |_| "'ontonotes', 'litbank'");
    let mut config: ModelConfig = toml::from_str(&format!(
            "encoder.folder = '.'
            [network]
            encoder.transformer = {{ segment = {segment}, tuning{tuning} }}
            spans = {{ candidates = 'all', max_width = 3, per_word = 0.3, layers = [8], mention_loss = 1.0 }}
            pairs = {{ antecedents = 12, shortlist = 4, layers = [8], projection = 8{triads} }}
            schemes = [{schemes}]
            feature_embedding = 3
            dropout = 0.1
            training_sentences = 6"
        ))
        .unwrap();
    config.anchor(folder);
    config
}

pub fn transformer_agrees(subject: &Subject, config: &ModelConfig, scheme: Option<Scheme>) {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    let documents = &corpus.split(Split::Train)[..1];
    assert_same_results(subject, |device| {
        let device = &device.clone().autodiff();
        let model = Model::new(config, (&corpus, documents), 1, &Fetcher::new(""), device).unwrap();
        let tables = model.tables(documents).unwrap();
        let encoded = model.encode_in(scheme, &documents[0], &tables).unwrap();
        let (scores, linking) = (
            model.score(&encoded).unwrap(),
            [Decoding::BestAntecedent { threshold: -9.0 }],
        );
        let mentions = scores
            .decode(&documents[0], &linking)
            .flat_map(Result::unwrap)
            .flatten();
        let loss = model
            .batch_loss(&[&encoded], 0, &mut SeededRng::new(&[1]))
            .unwrap()
            .unwrap();
        (
            mentions.map(|mention| mention.score).collect(),
            loss.clone().into_scalar(),
            model.gradients(loss),
        )
    });
}

/// The loss is that of the last step, with dropout, on so many copies of every document at once.
fn assert_agree(subject: &Subject, fixture: &Fixture, parts: &[&str], copies: usize) {
    let inputs = fixture.inputs();
    let batch: Vec<&PolyadInput<'_>> = (0..copies).flat_map(|_| &inputs).collect();
    assert_same_results(subject, |device| {
        let network = fixture.network(parts, device);
        let loss = network.batch_loss(
            &batch,
            network.steps(batch[0]) - 1,
            &mut SeededRng::new(&[1]),
        );
        let loss = loss.unwrap().unwrap();
        (
            scores(&network, batch[0]),
            loss.clone().into_scalar(),
            network.gradients(loss),
        )
    });
}

/// `run` gives scores, a loss and its gradients.
fn assert_same_results(
    subject: &Subject,
    run: impl Fn(&Device) -> (Vec<f32>, f32, Vec<Parameter>),
) {
    let [found, expected] = [&subject.device, &cpu()].map(|device| {
        let (scores, loss, gradients) = run(device);
        let mut results = vec![
            ("scores".to_owned(), scores),
            ("loss".to_owned(), vec![loss]),
        ];
        results.extend(
            gradients
                .into_iter()
                .map(|tensor| (tensor.name, tensor.values)),
        );
        results
    });
    assert!(expected.len() > 10 && !expected[0].1.is_empty());
    assert_eq!(found.len(), expected.len());
    for ((name, found), (expected_name, expected)) in found.iter().zip(&expected) {
        assert_eq!(name, expected_name);
        subject.assert_close(name, found, expected);
    }
}
