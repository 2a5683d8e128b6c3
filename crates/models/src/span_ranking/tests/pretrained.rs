//! Span ranking on a transformer, with a shortlist.

use std::collections::BTreeMap;

use super::super::config::{EncoderConfig, TransformerConfig, TriadsConfig};
use super::*;
use crate::Scheme;
use crate::encoder::Tuning;
use crate::encoder::tests::{TUNINGS, read, tiny};

pub(super) fn vocabulary() -> SpanRankerVocabulary<'static> {
    SpanRankerVocabulary::of_encoder(read(&tiny("bert"), None).unwrap())
}

fn on_transformer(tuning: Tuning, shortlist: usize) -> SpanRankerConfig {
    changed(|config| {
        let (layers, segment) = (None, 40);
        config.encoder = EncoderConfig::Transformer(TransformerConfig {
            layers,
            segment,
            tuning,
            int8_training: false,
            masked_words: None,
        });
        config.pairs.shortlist = Some(shortlist);
    })
}

pub(super) fn network(shortlist: usize) -> SpanRanker {
    let config = on_transformer(TUNINGS[1], shortlist);
    perturbed(SpanRanker::new(&config, &vocabulary(), 1, &Device::flex()).unwrap())
}

pub(super) fn by_pair(ranking: &Ranking) -> BTreeMap<[usize; 2], f32> {
    let pairs = ranking.affinities.pairs();
    pairs
        .map(|(earlier, later, score)| ([later, earlier], score))
        .collect()
}

#[test]
fn every_weight_of_every_tuning_gets_a_gradient() {
    let (vocabulary, device) = (vocabulary(), Device::flex().autodiff());
    let input = SpanRankerInput::new(&Fixture::new().documents[0], &vocabulary);
    for tuning in TUNINGS {
        let network = SpanRanker::new(&on_transformer(tuning, 5), &vocabulary, 1, &device).unwrap();
        let loss = network.batch_loss(&[&input, &input], 0, &mut SeededRng::new(&[1]));
        assert_eq!(
            network.gradients(loss.unwrap().unwrap()).len(),
            network.weights().len()
        );
    }
}

/// With its fine score silenced, a network's links are its coarse scores.
#[test]
fn a_shortlist_is_the_best_pairs_by_the_coarse_score_and_changes_none_of_their_scores() {
    let input = SpanRankerInput::new(&Fixture::new().bare(12).build().unwrap(), &vocabulary());
    let [short, full] = [3, 20].map(|count| by_pair(&network(count).rank(&input).unwrap()));
    let mut silenced = network(20);
    let last = silenced.antecedents.scorer.layers.last_mut().unwrap();
    last.weight = last.weight.clone().map(|weight| weight * 0.0);
    let coarse = by_pair(&silenced.rank(&input).unwrap());

    let spans = full.keys().last().unwrap()[0] + 1;
    assert!(spans > 400, "more than one block is scored");
    for later in 0..spans {
        let of_span = || [later, 0]..[later + 1, 0];
        assert_eq!(short.range(of_span()).count(), later.min(3));
        let (kept, left): (Vec<_>, Vec<_>) = coarse
            .range(of_span())
            .partition(|(pair, _)| short.contains_key(*pair));
        assert!(
            kept.iter()
                .all(|kept| left.iter().all(|left| kept.1 + 1e-4 >= *left.1))
        );
    }
    let expected = Vec::from_iter(short.keys().map(|pair| full[pair]));
    assert_close(&Vec::from_iter(short.into_values()), &expected, 1e-4);
}

#[test]
fn a_short_text_keeps_more_than_its_share_of_spans() {
    let document = Document::from_text("", "Bram met his tutor.");
    let (input, network) = (SpanRankerInput::new(&document, &vocabulary()), network(5));
    assert_eq!(network.rank(&input).unwrap().spans.len(), 2);
    assert!(
        SpanRanker::rank_keeping(&[network], &input, crate::span_ranking::MIN_SPANS)
            .unwrap()
            .spans
            .len()
            > 5
    );
}

#[test]
fn what_cannot_work_is_refused() {
    let (fixture, config) = (Fixture::new(), on_transformer(Tuning::Frozen, 5));
    let without_encoder = SpanRanker::new(&config, &fixture.vocabulary(), 1, &Device::flex());
    assert!(matches!(without_encoder, Err(Error::NoEncoder)));
    let input = SpanRankerInput::new(&fixture.documents[0], &vocabulary());
    let together = SpanRanker::rank_together(&[network(5), network(5)], &input);
    assert!(matches!(together, Err(Error::Ensemble)));
}

fn with_triads(shares_context: bool) -> SpanRankerConfig {
    let mut config = on_transformer(TUNINGS[1], 5);
    config.schemes = Scheme::ALL.into();
    config.pairs.triads = Some(TriadsConfig {
        antecedents: 3,
        width: 4,
        shares_context,
    });
    config
}

#[test]
fn a_triad_head_and_its_control_have_the_same_weights_and_all_of_them_learn() {
    let (vocabulary, device) = (vocabulary(), Device::flex().autodiff());
    let input = SpanRankerInput::new(&Fixture::new().documents[0], &vocabulary);
    let [triad, control] = [true, false].map(|shares| {
        let network = SpanRanker::new(&with_triads(shares), &vocabulary, 1, &device).unwrap();
        let loss = network.batch_loss(&[&input], 0, &mut SeededRng::new(&[1]));
        let gradients = network.gradients(loss.unwrap().unwrap());
        assert_eq!(gradients.len(), network.weights().len());
        (network.weights(), gradients)
    });
    assert!(triad.0 == control.0 && triad.1 != control.1);
}

#[test]
fn triads_change_only_the_scores_of_each_spans_best_links() {
    let input = SpanRankerInput::new(&Fixture::new().bare(1).build().unwrap(), &vocabulary());
    let network = SpanRanker::new(&with_triads(true), &vocabulary(), 1, &Device::flex());
    let mut network = perturbed(network.unwrap());
    let with = by_pair(&network.rank(&input).unwrap());
    network.antecedents.triads = None;
    let without = by_pair(&network.rank(&input).unwrap());
    assert!(with.keys().eq(without.keys()));
    for later in 2..with.keys().last().unwrap()[0] {
        let of_span = with.range([later, 0]..[later + 1, 0]);
        let changed = of_span.filter(|&(pair, score)| (score - without[pair]).abs() > 1e-5);
        assert_eq!(changed.count(), later.min(3));
    }
}

/// The loss is worked out by hand from the links among the three annotated mentions.
#[test]
fn a_partial_annotation_trains_only_the_links_among_its_mentions() {
    let mut config = on_transformer(Tuning::Frozen, 20);
    (config.dropout, config.spans.mention_loss) = (0.0, 0.0);
    (
        config.pairs.shortlist,
        config.spans.max_width,
        config.spans.per_word,
    ) = (None, 1, 1.0);
    let mut network =
        perturbed(SpanRanker::new(&config, &vocabulary(), 1, &Device::flex()).unwrap());
    let word = |at| Span::new(at, at + 1);
    let document = Document::builder("").sentence("Bo met Al and then he left".split(' '));
    let document = document
        .entity([word(0), word(5)])
        .entity([word(2)])
        .build()
        .unwrap();
    let mut input = SpanRankerInput::new(&document, &vocabulary());
    let complete = loss(&network, &[&input], 0).unwrap();
    input.is_partial = true;

    let odds = by_pair(&network.rank(&input).unwrap());
    let odds = |later, earlier| odds[&[later, earlier]].exp();
    let likelihood = odds(5, 0) / (1.0 + odds(5, 0) + odds(5, 2)) / (1.0 + odds(2, 0));
    let partial = loss(&network, &[&input], 0).unwrap();
    assert_close(&[partial], &[-likelihood.ln() / 3.0], 1e-4);
    assert!((partial - complete).abs() > 1e-3);

    // With room for three spans, pruning must keep those very three.
    network.config.spans.per_word = 0.4;
    network.antecedents.distance = None;
    let pruned = loss(&network, &[&input], 0).unwrap();
    network.config.spans.per_word = 1.0;
    assert_close(&[pruned], &[loss(&network, &[&input], 0).unwrap()], 1e-4);
}

/// On gold mentions and without a shortlist, so that quantisation cannot change what is scored. It
/// still turns a few of the head's units on or off.
#[test]
fn int8_training_gives_nearly_the_same_gradients() {
    // With adapters on every layer, and on the top one alone.
    for tuning in [TUNINGS[1], TUNINGS[4]] {
        let error = int8_gradient_error(tuning);
        assert!(error > 0.0 && error < 0.3, "{tuning:?}: {error}");
    }
}

fn int8_gradient_error(tuning: Tuning) -> f32 {
    let (vocabulary, device) = (vocabulary(), Device::flex().autodiff());
    let input = SpanRankerInput::new(&Fixture::new().documents[0], &vocabulary);
    let [int8, exact] = [true, false].map(|is_int8| {
        let mut config = on_transformer(tuning, 5);
        (config.spans.candidates, config.pairs.shortlist) = (Candidates::Gold, None);
        if let EncoderConfig::Transformer(transformer) = &mut config.encoder {
            transformer.int8_training = is_int8;
        }
        let network = SpanRanker::new(&config, &vocabulary, 1, &device).unwrap();
        let loss = network.batch_loss(&[&input], 0, &mut SeededRng::new(&[1]));
        let gradients = network.gradients(loss.unwrap().unwrap()).into_iter();
        let of_encoder = gradients.filter(|tensor| tensor.name.starts_with("encoder"));
        Vec::from_iter(of_encoder.flat_map(|tensor| tensor.values))
    });
    crate::encoder::int8::tests::error(&int8, &exact)
}

#[test]
fn words_are_masked_in_training_alone() {
    let input = SpanRankerInput::new(&Fixture::new().documents[0], &vocabulary());
    let [open, masked] = [None, Some(0.5)].map(|share| {
        let mut config = on_transformer(TUNINGS[1], 5);
        config.dropout = 0.0;
        if let EncoderConfig::Transformer(transformer) = &mut config.encoder {
            transformer.masked_words = share;
        }
        let network =
            perturbed(SpanRanker::new(&config, &vocabulary(), 1, &Device::flex()).unwrap());
        let loss = network.batch_loss(&[&input], 0, &mut SeededRng::new(&[1]));
        let loss: f32 = loss.unwrap().unwrap().into_scalar();
        (loss, by_pair(&network.rank(&input).unwrap()))
    });
    assert_ne!(open.0, masked.0);
    assert_eq!(open.1, masked.1);
}
