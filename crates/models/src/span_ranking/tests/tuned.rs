//! The shortcuts of inference on the CPU, against the plain network.

use super::super::batch::SpanBatch;
use super::pretrained::{by_pair, network, vocabulary};
use super::*;
use crate::nn::layers::values;
use crate::nn::rng::Mode;

#[test]
fn fused_mention_scores_are_the_plain_ones_in_any_order() {
    let fixture = Fixture::new();
    let network = fixture.network(&changed(|config| config.spans.layers = vec![21]), 1);
    let input = fixture.input(&fixture.bare(2).build().unwrap());
    let batch = SpanBatch::whole(&input);
    let mut spans = batch.candidates(Candidates::All, 6).unwrap();
    // Wider than attention reads, and then narrower than the span after it.
    let more = [[0, 70], [0, 66], [0, 2], [3, 4], [3, 9]];
    spans.extend(more.map(|[start, end]| batch.candidate(0, Span::new(start, end)).unwrap()));
    let encoded = network.encode_words(&batch, &mut Mode::Inference);
    let plain = (network.spans).mention_scores(&encoded, &spans, &mut Mode::Inference);
    let fused = network.spans.fused_scores(&encoded, &spans).unwrap();
    assert_close(&fused, &values(plain), 1e-5);
}

#[test]
fn pruning_drops_the_pairs_that_are_far_behind_and_changes_no_other() {
    let input = SpanRankerInput::new(&Fixture::new().bare(6).build().unwrap(), &vocabulary());
    let (mut kept, mut dropped) = (0, 0);
    for gain in [1.0, 10.0, 100.0] {
        let mut whole = network(7);
        let coarse = whole.antecedents.coarse.as_mut().unwrap();
        coarse.cases = coarse.cases.clone().map(|scores| scores * gain);
        // With its fine score silenced, a network's links are its coarse scores.
        let mut silenced = whole.clone();
        let last = silenced.antecedents.scorer.layers.last_mut().unwrap();
        (last.weight, last.bias) = (last.weight.clone().map(|weight| weight * 0.0), None);
        let mut pruned = whole.clone();
        pruned.prune_antecedents();
        let [whole, coarse, pruned] =
            [whole, silenced, pruned].map(|network| by_pair(&network.rank(&input).unwrap()));

        for (pair @ [later, _], score) in &coarse {
            let rivals = coarse.range([*later, 0]..[later + 1, 0]);
            let behind = rivals.map(|(_, &score)| score).fold(0.0, f32::max) - score;
            match pruned.get(pair) {
                Some(&score) if behind < 6.01 => assert_close(&[score], &[whole[pair]], 1e-3),
                found => assert!(
                    found.is_none() && behind > 5.99,
                    "{pair:?}, {behind} behind"
                ),
            }
        }
        assert!(pruned.keys().all(|pair| whole.contains_key(pair)));
        (kept, dropped) = (kept + pruned.len(), dropped + whole.len() - pruned.len());
    }
    assert!(
        kept > 200 && dropped > 200,
        "{kept} kept, {dropped} dropped"
    );
}
