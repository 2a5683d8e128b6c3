//! Whole dyads and triads.

mod equations;
mod options;

use triad_clustering::{Affinities, Pooling};
use triad_data::vectors::{WordVectors, learn};
use triad_data::{Corpus, Document, Locations, Span, Split};

use self::equations::naive_scores;
use super::ranking;
use crate::nn::layers::{assert_close, values};
use crate::nn::parameters::perturbed;
use crate::polyad::batch::Batch;
use crate::polyad::chunk::Chunk;
use crate::polyad::shortlist::{Counts, Shortlist};
use crate::{Device, Error, PolyadConfig, PolyadInput, PolyadNetwork, SeededRng, Vocabulary};

const BASE: &str = "window = 7
    pair = { layers = [12, 9], dropout = 0.3 }
    mention = { context_words = 5, max_words = 20, word_lstm = 8, tag_embedding = 4, \
                tag_lstm = 5, input_dropout = 0.5, tune_vectors = true }";
const TRIAD: &str = "triad = { context = 10, decoder = 6, nearest = 2 }";
const TETRAD: &str = "triad = { context = 10, decoder = 6, nearest = 2, size = 4 }";
const RANKING: &str = "ranking = { mention_width = 11, shortlist = 3 }";
const ALL: [&[&str]; 4] = [&[], &[TRIAD], &[RANKING], &[TRIAD, RANKING]];

pub(crate) fn config(parts: &[&str]) -> PolyadConfig {
    toml::from_str(&format!("{BASE}\n{}", parts.join("\n"))).unwrap()
}

struct Fixture {
    documents: Vec<Document>,
    vectors: WordVectors,
    vocabulary: Vocabulary,
}

impl Fixture {
    fn new(documents: Vec<Document>) -> Self {
        let vectors = learn(documents.iter().map(Document::words));
        let vocabulary = Vocabulary::new(&documents, &vectors);
        Self {
            documents,
            vectors,
            vocabulary,
        }
    }

    /// The sample corpus, with a dialogue first.
    fn sample() -> Self {
        let corpus = Corpus::load(&"sample".into(), &Locations::from_env()).unwrap();
        let mut documents = corpus.split(Split::Train).to_vec();
        documents.sort_by_key(|document| document.speakers().is_none());
        Self::new(documents)
    }

    fn input(&self) -> PolyadInput<'_> {
        PolyadInput::new(&self.documents[0], &self.vocabulary, &self.vectors).unwrap()
    }

    fn network(&self, parts: &[&str]) -> PolyadNetwork {
        perturbed(PolyadNetwork::new(&config(parts), &self.vocabulary, 1, &Device::flex()).unwrap())
    }
}

fn scores(affinities: &Affinities) -> Vec<f32> {
    affinities.pairs().map(|(_, _, score)| score).collect()
}

#[test]
fn scores_do_not_depend_on_what_shares_a_pass() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    for parts in ALL {
        let network = fixture.network(parts);
        let in_passes = |size| network.affinities_in_passes(&input, 7, Pooling::Mean, size);
        for size in [1, 5] {
            assert_close(
                &scores(&in_passes(size).unwrap()),
                &scores(&in_passes(1000).unwrap()),
                1e-4,
            );
        }
    }
}

#[test]
fn scores_do_not_depend_on_the_gold_entities() {
    let fixture = Fixture::sample();
    let dialogue = &fixture.documents[0];
    let annotated = |entities: Vec<Vec<Span>>| {
        let words = Document::builder("d").sentence(dialogue.words().to_vec());
        let words = words.tags(dialogue.tags().unwrap().to_vec());
        let document = entities
            .into_iter()
            .fold(words, |words, spans| words.entity(spans));
        PolyadInput::new(
            &document.build().unwrap(),
            &fixture.vocabulary,
            &fixture.vectors,
        )
        .unwrap()
    };
    let apart = dialogue
        .clusters()
        .concat()
        .into_iter()
        .rev()
        .map(|span| vec![span]);
    let inputs = [annotated(dialogue.clusters()), annotated(apart.collect())];
    assert_ne!(inputs[0].entities, inputs[1].entities);
    for parts in ALL {
        let network = fixture.network(parts);
        let scores = |input| scores(&network.affinities(input, 7, Pooling::Mean).unwrap());
        assert_eq!(scores(&inputs[0]), scores(&inputs[1]));
    }
}

/// If this fails, cached runs and committed records are stale: raise the version with the losses.
#[test]
fn the_version_stands_for_these_losses() {
    let fixture = Fixture::sample();
    let losses = ALL.map(|parts| {
        let loss = fixture
            .network(parts)
            .loss(&fixture.input(), 0, &mut SeededRng::new(&[1]));
        loss.unwrap().unwrap().into_scalar::<f32>()
    });
    assert_eq!(PolyadNetwork::VERSION, 1);

    assert_close(&losses, &[0.77325, 0.72682, 1.48912, 1.50317], 1e-4);
}

#[test]
fn an_input_of_another_vocabulary_is_refused() {
    let fixture = Fixture::sample();
    let network = Fixture::new(fixture.documents[..2].to_vec()).network(&[]);
    let scores = network.affinities(&fixture.input(), 7, Pooling::Mean);
    assert!(matches!(scores, Err(Error::OtherVocabulary)));
    let loss = network.loss(&fixture.input(), 0, &mut SeededRng::new(&[1]));
    assert!(matches!(loss, Err(Error::OtherVocabulary)));
}

#[test]
fn each_step_trains_one_member_and_the_network_scores_by_their_mean() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    let (config, device) = (config(&["members = 2", RANKING]), Device::flex().autodiff());
    let network = PolyadNetwork::new(&config, &fixture.vocabulary, 1, &device).unwrap();
    assert_eq!(network.steps(&input), 2);
    for step in 0..2 {
        let grads = network
            .loss(&input, step, &mut SeededRng::new(&[1]))
            .unwrap()
            .unwrap()
            .backward();
        let is_trained = |member: usize| network.members[member].pairs.later.grad(&grads).is_some();
        assert_eq!([is_trained(0), is_trained(1)], [step == 0, step == 1]);
    }
    let [first, second, both] = [0..1, 1..2, 0..2].map(|members| {
        let mut part = network.clone();
        part.members = network.members[members].to_vec();
        scores(&part.affinities(&input, 7, Pooling::Mean).unwrap())
    });
    assert_ne!(first, second);
    let mean: Vec<f32> = first
        .iter()
        .zip(second)
        .map(|(a, b)| (a + b) / 2.0)
        .collect();
    assert_close(&both, &mean, 1e-6);
}

#[test]
fn a_batchs_loss_is_the_mean_over_its_documents_links_or_mentions() {
    let fixture = Fixture::sample();
    let input = |at| {
        PolyadInput::new(
            &fixture.documents[at],
            &fixture.vocabulary,
            &fixture.vectors,
        )
    };
    let inputs = [0, 1, 2].map(|at| input(at).unwrap());
    for parts in ALL {
        let mut network = fixture.network(parts);
        (
            network.config.pair.dropout,
            network.config.mention.input_dropout,
        ) = (0.0, 0.0);
        let loss = |inputs: &[&PolyadInput<'_>]| {
            let loss = network.batch_loss(inputs, 0, &mut SeededRng::new(&[1]));
            loss.unwrap().unwrap().into_scalar::<f32>()
        };
        let weights = inputs.each_ref().map(|input| match network.config.ranks() {
            true => input.mentions().len() as f32,
            false => naive_scores(&network, input, 7).values().flatten().count() as f32,
        });
        let weighted = inputs
            .iter()
            .zip(weights)
            .map(|(input, weight)| loss(&[input]) * weight);
        let mean = weighted.sum::<f32>() / weights.iter().sum::<f32>();
        assert_close(&[loss(&inputs.each_ref())], &[mean], 1e-5);
    }
}

#[test]
fn a_device_shortlists_the_triads_that_the_host_does() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    for (window, antecedents, thirds) in [(2, 3, 2), (7, 3, 2), (9, 1, 4), (50, 8, 1)] {
        let batch = Batch::new([0..9, 11..14].map(|at| (&input, Chunk::new(at, window))));
        let scores = SeededRng::new(&[5]).uniform([batch.pairs, 1], 3.0, &Device::flex());
        let [host, device] = [Shortlist::on_host, Shortlist::on_device].map(|choose| {
            let chosen = choose(
                &batch,
                scores.clone(),
                Counts {
                    antecedents,
                    thirds,
                },
            );
            let sides =
                (chosen.sides).map(|side| values(crate::kernels::gather(scores.clone(), &side)));
            let weights = values(chosen.weights).into_iter().enumerate();
            let triads = weights.filter(|&(_, weight)| weight > 0.0);
            Vec::from_iter(
                triads.map(|(at, weight)| (sides.each_ref().map(|side| side[at]), weight)),
            )
        });
        assert!(host.len() > 10);
        assert_eq!(host, device, "window {window}");
    }
}

#[test]
fn the_ranking_loss_is_the_marginal_likelihood() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    let batch = Batch::new([(&input, Chunk::new(2..input.mentions().len(), 4))]);
    let chunk = &batch.parts[0].chunk;
    let margins = SeededRng::new(&[5]).uniform([chunk.pairs.len(), 1], 3.0, &Device::flex());
    let found = values(ranking::loss(margins.clone(), &batch));
    let margins = values(margins);
    let loss = |target: usize| {
        let odds = |earlier: usize| margins[chunk.pair(earlier, target)].exp();
        let window = target.saturating_sub(4)..target;
        let right = window
            .clone()
            .filter(|&earlier| input.corefer(earlier, target));
        let right = right.map(odds).reduce(|a, b| a + b).unwrap_or(1.0);
        -(right / (1.0 + window.map(odds).sum::<f32>())).ln()
    };
    let total: f32 = chunk.targets.clone().map(loss).sum();
    assert_close(&found, &[total / chunk.targets.len() as f32], 1e-5);
}

#[test]
fn documents_with_few_mentions_and_no_tags_or_speakers_train_and_predict() {
    for count in 0..5 {
        let mut builder = Document::builder("d").sentence(["she", "her", "herself", "hers"]);
        if count > 0 {
            builder = builder.entity((0..count).map(|at| Span::new(at, at + 1)));
        }
        let fixture = Fixture::new(vec![builder.build().unwrap()]);
        let input = fixture.input();
        for parts in ALL.into_iter().chain([&[TETRAD][..]]) {
            let device = Device::flex().autodiff();
            let network =
                PolyadNetwork::new(&config(parts), &fixture.vocabulary, 1, &device).unwrap();
            let affinities = network.affinities(&input, 40, Pooling::Mean).unwrap();
            assert_eq!(affinities.pairs().count(), [0, 0, 1, 3, 6][count]);
            let steps = 0..network.steps(&input);
            let losses: Vec<_> = steps
                .filter_map(|step| {
                    network
                        .loss(&input, step, &mut SeededRng::new(&[1]))
                        .unwrap()
                })
                .collect();
            assert_eq!(losses.len(), usize::from(count >= 2));
            for loss in losses {
                let grads = loss.backward();
                assert!(network.members[0].pairs.later.grad(&grads).is_some());
                assert!(loss.into_scalar::<f32>().is_finite());
            }
        }
    }
}

#[test]
fn a_network_without_a_feature_cannot_see_it() {
    let fixture = Fixture::sample();
    let dialogue = &fixture.documents[0];
    let bare = || {
        let words = Document::builder("d").sentence(dialogue.words().to_vec());
        (dialogue.clusters().into_iter()).fold(words, |words, spans| words.entity(spans))
    };
    let speakers = dialogue.speakers().unwrap().iter().map(Option::as_deref);
    for (component, richer) in [
        ("tags", bare().tags(dialogue.tags().unwrap().to_vec())),
        ("speaker", bare().speakers(speakers)),
    ] {
        let without = format!("without = ['{component}']");
        for (parts, is_blind) in [(&[TRIAD][..], false), (&[TRIAD, &without], true)] {
            let [one, other] = [bare(), richer.clone()].map(|document| {
                let document = document.build().unwrap();
                let input = PolyadInput::new(&document, &fixture.vocabulary, &fixture.vectors);
                let network = fixture.network(parts);
                scores(
                    &network
                        .affinities(&input.unwrap(), 7, Pooling::Mean)
                        .unwrap(),
                )
            });
            assert_eq!(one == other, is_blind, "{component}");
        }
    }
}

#[test]
fn a_setting_out_of_range_is_named() {
    for (parts, named) in [
        (
            &["triad = { context = 0, decoder = 6, nearest = 2 }"][..],
            "triad.context",
        ),
        (&[&*TETRAD.replace("4", "5")], "triad.size"),
        (&[TETRAD, RANKING], "triad.size"),
        (&[RANKING, "without = ['tags']"], "without"),
        (&["without = ['shared-context']"], "without"),
        (&[TRIAD, "negatives_per_link = 4"], "negatives_per_link"),
    ] {
        let error = config(parts).validate().unwrap_err();
        assert!(
            matches!(error, Error::Config { key, .. } if key == named),
            "{error}"
        );
    }
}
