//! Span ranking on a transformer, with a shortlist.

use std::collections::BTreeMap;

use super::super::config::{EncoderConfig, TransformerConfig};
use super::*;
use crate::transformer::Tuning;
use crate::transformer::tests::{TUNINGS, read, tiny};

fn lexicon() -> Lexicon<'static> {
    Lexicon::of_encoder(read(&tiny("bert"), None).unwrap())
}

fn on_transformer(tuning: Tuning, shortlist: usize) -> SpanRankerConfig {
    changed(|config| {
        let (layers, segment) = (None, 40);
        config.encoder = EncoderConfig::Transformer(TransformerConfig {
            layers,
            segment,
            tuning,
        });
        config.pairs.shortlist = Some(shortlist);
    })
}

fn network(shortlist: usize) -> SpanRanker {
    let config = on_transformer(TUNINGS[1], shortlist);
    shaken(SpanRanker::new(&config, &lexicon(), 1, &Device::flex()).unwrap())
}

fn by_pair(ranking: &Ranking) -> BTreeMap<[usize; 2], f32> {
    let pairs = ranking.affinities.pairs();
    pairs
        .map(|(earlier, later, score)| ([later, earlier], score))
        .collect()
}

#[test]
fn every_weight_of_every_tuning_gets_a_gradient() {
    let (lexicon, device) = (lexicon(), Device::flex().autodiff());
    let text = Text::new(&Fixture::new().documents[0], &lexicon);
    for tuning in TUNINGS {
        let network = SpanRanker::new(&on_transformer(tuning, 5), &lexicon, 1, &device).unwrap();
        let loss = network.batch_loss(&[&text, &text], 0, &mut Noise::new(&[1]));
        assert_eq!(
            network.gradients(loss.unwrap().unwrap()).len(),
            network.weights().len()
        );
    }
}

/// With its fine score silenced, a network's links are its coarse scores.
#[test]
fn a_shortlist_is_the_best_pairs_by_the_coarse_score_and_changes_none_of_their_scores() {
    let text = Text::new(&Fixture::new().bare(12).build().unwrap(), &lexicon());
    let [short, full] = [3, 20].map(|count| by_pair(&network(count).rank(&text).unwrap()));
    let mut silenced = network(20);
    let last = silenced.antecedents.scorer.layers.last_mut().unwrap();
    last.weight = last.weight.clone().map(|weight| weight * 0.0);
    let coarse = by_pair(&silenced.rank(&text).unwrap());

    let spans = full.keys().last().unwrap()[0] + 1;
    assert!(spans > 400, "more than one block is scored");
    for later in 0..spans {
        let own = || [later, 0]..[later + 1, 0];
        assert_eq!(short.range(own()).count(), later.min(3));
        let (kept, left): (Vec<_>, Vec<_>) = coarse
            .range(own())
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
    let (text, network) = (Text::new(&document, &lexicon()), network(5));
    assert_eq!(network.rank(&text).unwrap().spans.len(), 2);
    assert!(network.rank_any_length(&text).unwrap().spans.len() > 5);
}

#[test]
fn what_cannot_work_is_refused() {
    let (fixture, config) = (Fixture::new(), on_transformer(Tuning::Frozen, 5));
    let without_encoder = SpanRanker::new(&config, &fixture.lexicon(), 1, &Device::flex());
    assert!(matches!(without_encoder, Err(Error::NoEncoder)));
    let text = Text::new(&fixture.documents[0], &lexicon());
    let together = SpanRanker::rank_together(&[network(5), network(5)], &text);
    assert!(matches!(together, Err(Error::Ensemble)));
}
