//! Whole span rankers.

mod equations;
mod pretrained;
mod tuned;
mod windows;

use burn::module::Module;
use triad_data::vectors::{WordVectors, learn};
use triad_data::{Corpus, Document, DocumentBuilder, Locations, Span, Split};

use super::config::Component;
use super::{
    Candidates, Ranking, SpanRanker, SpanRankerConfig, SpanRankerInput, SpanRankerVocabulary,
};
use crate::nn::layers::assert_close;
use crate::nn::parameters::perturbed;
use crate::{Device, Error, SeededRng};

const CONFIG: &str = "
    encoder.lstm = { width = 6, character_embedding = 3, filters = 4, filter_widths = [2, 5], \
                     input_dropout = 0.5 }
    spans = { candidates = 'all', max_width = 4, per_word = 0.4, layers = [9, 7], mention_loss = 0.5 }
    pairs = { antecedents = 20, layers = [8, 5], projection = 10 }
    feature_embedding = 3
    dropout = 0.2
    training_sentences = 50";
const COMPONENTS: [Component; 8] = [
    Component::Distance,
    Component::Width,
    Component::Speaker,
    Component::Genre,
    Component::HeadAttention,
    Component::Characters,
    Component::FirstVectors,
    Component::SecondVectors,
];

fn config() -> SpanRankerConfig {
    toml::from_str(CONFIG).unwrap()
}

fn changed(change: impl FnOnce(&mut SpanRankerConfig)) -> SpanRankerConfig {
    let mut config = config();
    change(&mut config);
    config
}

/// The sample corpus, with a dialogue first.
struct Fixture {
    documents: Vec<Document>,
    tables: [WordVectors; 2],
}

impl Fixture {
    fn new() -> Self {
        let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
        let mut documents = corpus.split(Split::Train).to_vec();
        documents.sort_by_key(|document| document.speakers().is_none());
        let few = [
            ("the".into(), vec![3.0, 4.0]),
            ("I".into(), vec![0.0, -1.0]),
        ];
        let second = WordVectors::from_rows("few", few).unwrap();
        let tables = [learn(documents.iter().map(Document::words)), second];
        Self { documents, tables }
    }

    fn vocabulary(&self) -> SpanRankerVocabulary<'_> {
        SpanRankerVocabulary::new(&self.documents, &self.tables[0], Some(&self.tables[1]))
    }

    fn input(&self, document: &Document) -> SpanRankerInput<'_> {
        SpanRankerInput::new(document, &self.vocabulary())
    }

    fn network(&self, config: &SpanRankerConfig, seed: u64) -> SpanRanker {
        perturbed(SpanRanker::new(config, &self.vocabulary(), seed, &Device::flex()).unwrap())
    }

    /// The dialogue's sentences, repeated `copies` times, and nothing else of it.
    fn bare(&self, copies: usize) -> DocumentBuilder {
        let dialogue = &self.documents[0];
        let sentences = (0..copies).flat_map(|_| dialogue.sentences());
        sentences.fold(Document::builder("bare"), |builder, sentence| {
            builder.sentence(&dialogue.words()[sentence.range()])
        })
    }
}

fn links(ranking: &Ranking) -> Vec<f32> {
    (ranking.affinities.pairs().map(|(_, _, score)| score)).collect()
}

fn loss(network: &SpanRanker, inputs: &[&SpanRankerInput<'_>], step: usize) -> Option<f32> {
    let loss = network.batch_loss(inputs, step, &mut SeededRng::new(&[1]));
    loss.unwrap().map(|loss| loss.into_scalar())
}

#[test]
fn a_ranking_depends_on_no_annotation_tags_or_trees() {
    let fixture = Fixture::new();
    let (network, dialogue) = (fixture.network(&config(), 1), &fixture.documents[0]);
    let speakers = dialogue.speakers().unwrap().iter().map(Option::as_deref);
    let bare = fixture
        .bare(1)
        .speakers(speakers)
        .genre(dialogue.genre().unwrap());
    let [annotated, bare] = [dialogue, &bare.build().unwrap()]
        .map(|document| network.rank(&fixture.input(document)).unwrap());
    assert_eq!(
        annotated.spans.len(),
        (dialogue.words().len() * 4).div_ceil(10)
    );
    assert_eq!(annotated.spans, bare.spans);
    assert_eq!(links(&annotated), links(&bare));
}

#[test]
fn gold_candidates_are_the_annotated_spans_whatever_their_entities() {
    let fixture = Fixture::new();
    let network = fixture.network(&changed(|c| c.spans.candidates = Candidates::Gold), 1);
    // One is wider than the limit, and than attention reads.
    let spans = [Span::new(0, 70), Span::new(0, 1), Span::new(9, 11)];
    let together = fixture.bare(2).entity(spans);
    let apart = spans
        .iter()
        .fold(fixture.bare(2), |builder, &span| builder.entity([span]));
    let [together, apart] = [together, apart].map(|document| {
        network
            .rank(&fixture.input(&document.build().unwrap()))
            .unwrap()
    });
    assert_eq!(together.spans, spans);
    assert_eq!(links(&together), links(&apart));
}

#[test]
fn each_ablation_takes_out_weights_and_all_that_stay_are_trained() {
    let fixture = Fixture::new();
    let input = fixture.input(&fixture.documents[0]);
    let size = |without: &[Component]| {
        let config = changed(|config| config.without.extend(without));
        let network = SpanRanker::new(
            &config,
            &fixture.vocabulary(),
            1,
            &Device::flex().autodiff(),
        );
        let network = network.unwrap();
        let loss = network.batch_loss(&[&input], 0, &mut SeededRng::new(&[1]));
        let gradients = network.gradients(loss.unwrap().unwrap());
        assert_eq!(gradients.len(), network.weights().len(), "{without:?}");
        for tensor in gradients {
            assert!(tensor.values.iter().any(|&x| x != 0.0), "{}", tensor.name);
        }
        network.num_params()
    };
    for component in COMPONENTS {
        assert!(size(&[component]) < size(&[]), "{component:?}");
    }
    assert!(size(&COMPONENTS[..7]) < size(&COMPONENTS[6..]));
}

#[test]
fn an_ensemble_averages_mention_scores_before_pruning_and_links_after() {
    let fixture = Fixture::new();
    let input = fixture.input(&fixture.documents[0]);
    let pair = |config: &SpanRankerConfig| [1, 2].map(|seed| fixture.network(config, seed));
    let all = |networks: &[SpanRanker; 2]| {
        [&networks[..1], &networks[1..], networks]
            .map(|members| SpanRanker::rank_together(members, &input).unwrap())
    };
    let [one, other, both] = all(&pair(&config()));
    assert!(one.spans != both.spans && other.spans != both.spans);

    let [one, other, both] = all(&pair(&changed(|c| c.spans.candidates = Candidates::Gold)));
    let mean = |one: &[f32], other: &[f32]| {
        Vec::from_iter(one.iter().zip(other).map(|(a, b)| a.midpoint(*b)))
    };
    assert_close(
        &both.mention_scores,
        &mean(&one.mention_scores, &other.mention_scores),
        1e-5,
    );
    assert_close(&links(&both), &mean(&links(&one), &links(&other)), 1e-5);

    let unlike = [config(), changed(|c| c.pairs.antecedents = 3)].map(|c| fixture.network(&c, 1));
    for networks in [&unlike[..], &[]] {
        assert!(matches!(
            SpanRanker::rank_together(networks, &input),
            Err(Error::Ensemble)
        ));
    }
}

#[test]
fn a_batchs_loss_is_the_mean_over_the_spans_that_its_chunks_keep() {
    let fixture = Fixture::new();
    let network = fixture.network(&equations::without_dropout(config()), 1);
    let inputs = [0, 1, 2].map(|at| fixture.input(&fixture.documents[at]));
    let kept = |input| network.rank(input).unwrap().spans.len() as f32;
    let total: f32 = inputs
        .iter()
        .map(|input| loss(&network, &[input], 0).unwrap() * kept(input))
        .sum();
    let together = loss(&network, &inputs.each_ref(), 0).unwrap();
    assert_close(
        &[together],
        &[total / inputs.iter().map(kept).sum::<f32>()],
        1e-5,
    );
}

#[test]
fn a_long_document_is_trained_on_in_chunks() {
    let fixture = Fixture::new();
    let mut config = equations::without_dropout(config());
    config.training_sentences = fixture.documents[0].sentences().len();
    let network = fixture.network(&config, 1);
    let [once, thrice] = [1, 3].map(|copies| fixture.input(&fixture.bare(copies).build().unwrap()));
    assert_eq!(network.steps(&thrice), 3);
    assert_eq!(loss(&network, &[&thrice], 2), loss(&network, &[&once], 0));
    assert_eq!(loss(&network, &[&thrice], 3), None);
}

#[test]
fn odd_documents_train_and_predict() {
    let fixture = Fixture::new();
    let start = || Document::builder("odd");
    let words = fixture.documents[0].words().iter().cycle();
    let linked = [Span::new(0, 1), Span::new(1, 2)];
    for (document, kept) in [
        (start(), 0),
        (start().sentence(["Go"]), 1),
        (
            start()
                .sentence(["I"])
                .sentence(["Me"])
                .sentence(["!"])
                .entity(linked),
            2,
        ),
        (
            start()
                .sentence(["雪", "🙂\u{0}", "", &"é".repeat(9000)])
                .entity(linked),
            2,
        ),
        (start().sentence(words.take(5000)).entity(linked), 2000),
        (
            fixture.bare(1),
            (fixture.documents[0].words().len() * 4).div_ceil(10),
        ),
    ] {
        let document = document.build().unwrap();
        let input = fixture.input(&document);
        for candidates in [Candidates::All, Candidates::Gold] {
            let config = changed(|config| config.spans.candidates = candidates);
            let network = fixture.network(&config, 1).train();
            let ranking = network.rank(&input).unwrap();
            let mentions = document.clusters().concat().len();
            let kept = if candidates == Candidates::All {
                kept
            } else {
                mentions
            };
            assert_eq!(ranking.spans.len(), kept);
            assert_eq!(
                links(&ranking).len(),
                (0..kept).map(|at| at.min(20)).sum::<usize>()
            );
            let loss = network
                .batch_loss(&[&input], 0, &mut SeededRng::new(&[1]))
                .unwrap();
            assert_eq!(loss.is_some(), kept > 0);
            for tensor in loss.into_iter().flat_map(|loss| network.gradients(loss)) {
                assert!(
                    tensor.values.iter().all(|x| x.is_finite()),
                    "{}",
                    tensor.name
                );
            }
        }
    }
}

#[test]
fn pruning_keeps_the_first_of_the_best_spans() {
    let fixture = Fixture::new();
    let (network, input) = (
        fixture.network(&config(), 1),
        fixture.input(&fixture.documents[0]),
    );
    let mut kept = network.rank(&input).unwrap().spans;
    let mut best = network.best_spans(&input, 4).unwrap()[..kept.len()].to_vec();
    best.sort();
    kept.sort();
    assert_eq!(best, kept);
    assert_eq!(
        network.best_spans(&input, 1).unwrap().len(),
        input.words.len()
    );
}

/// If this fails, cached runs and committed records are stale: raise the version with the loss.
#[test]
fn the_version_stands_for_this_loss() {
    let fixture = Fixture::new();
    let input = fixture.input(&fixture.documents[0]);
    let loss = loss(&fixture.network(&config(), 1), &[&input], 0).unwrap();
    assert_eq!(SpanRanker::VERSION, 1);
    assert_close(&[loss], &[7.08588], 1e-4);
}

#[test]
fn misuse_is_named() {
    let fixture = Fixture::new();
    let (network, dialogue) = (fixture.network(&config(), 1), &fixture.documents[0]);
    let other = SpanRankerVocabulary::new(&fixture.documents, &fixture.tables[0], None);
    assert!(matches!(
        network.rank(&SpanRankerInput::new(dialogue, &other)),
        Err(Error::OtherVocabulary)
    ));
    let outside = network.head_attention(&fixture.input(dialogue), &[Span::new(0, 9999)]);
    assert!(matches!(outside, Err(Error::Outside(_))));
    let by_rule = fixture.network(&changed(|c| c.spans.candidates = Candidates::Rules), 1);
    assert!(matches!(
        by_rule.rank(&fixture.input(dialogue)),
        Err(Error::NoTrees(_))
    ));
    for (config, named) in [
        (changed(|c| c.spans.layers.clear()), "spans.layers"),
        (changed(|c| c.spans.per_word = f64::NAN), "spans.per_word"),
        (changed(|c| c.spans.max_width = 65), "spans.max_width"),
        (
            changed(|c| c.pairs.projection = Some(0)),
            "pairs.projection",
        ),
        (changed(|c| c.without.extend(COMPONENTS)), "without"),
        (changed(|c| c.without.extend(&COMPONENTS[5..7])), "without"),
    ] {
        let error = SpanRanker::new(&config, &other, 1, &Device::flex()).unwrap_err();
        assert!(
            matches!(error, Error::Config { key, .. } if key == named),
            "{error}"
        );
    }
}
