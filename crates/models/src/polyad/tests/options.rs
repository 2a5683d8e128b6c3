//! The options that follow the authors' code where it differs from their paper.

use burn::tensor::Tensor;

use super::{Fixture, config};
use crate::nn::layers::{assert_close, matrix, values};
use crate::nn::rng::Mode;
use crate::polyad::batch::Batch;
use crate::polyad::chunk::Chunk;
use crate::polyad::links::Links;
use crate::{Device, SeededRng};

#[test]
fn max_pooling_gives_larger_values_than_the_final_states_and_ignores_its_batch() {
    let fixture = Fixture::sample();
    let (input, mut network) = (fixture.input(), fixture.network(&[]));
    let encode = |network: &crate::PolyadNetwork, batch: &Batch<'_>| {
        (network.members[0].mentions).forward(&network.config, batch, &mut Mode::Inference)
    };
    let batch = Batch::new([(&input, Chunk::new(0..6, 7))]);
    let last = values(encode(&network, &batch));
    network.config.mention.max_pooling = true;
    let pooled = values(encode(&network, &batch));
    let alone = (0..6).map(|at| encode(&network, &Batch::alone(&input, at)));
    assert_close(&pooled, &values(Tensor::cat(alone.collect(), 0)), 1e-5);
    assert!(pooled.iter().sum::<f32>() > last.iter().sum::<f32>() + 1.0);
}

#[test]
fn sampling_keeps_every_link_and_so_many_negatives_for_each_with_their_logits() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    let batch = Batch::new([(&input, Chunk::new(0..input.mentions().len(), 7))]);
    let is_link = |&&pair: &&usize| {
        let [one, other] = batch.parts[0].chunk.pairs[pair];
        input.corefer(one, other)
    };
    let all = Vec::from_iter(0..batch.pairs);
    let as_logits = |pairs: &[usize]| Vec::from_iter(pairs.iter().map(|&pair| pair as f32));
    let links = all.iter().filter(is_link).count();
    assert!(2 * links < all.len());
    for (per_link, expected) in [(1, 2 * links), (usize::MAX, all.len())] {
        let scored = Links {
            logits: matrix(as_logits(&all), 1, &Device::flex()),
            pairs: all.clone(),
        };
        let kept = scored
            .sample_negatives(&batch, per_link, &mut SeededRng::new(&[1]))
            .unwrap();
        assert_eq!(kept.pairs.len(), expected);
        assert_eq!(kept.pairs.iter().filter(is_link).count(), links);
        assert_eq!(values(kept.logits), as_logits(&kept.pairs));
    }
}

#[test]
fn small_steps_cover_every_mention_once() {
    let fixture = Fixture::sample();
    let (input, mut network) = (fixture.input(), fixture.network(&[]));
    network.config = config(&["mentions_per_step = 4"]);
    let targets = Vec::from_iter(network.step_targets(&input));
    assert_eq!(network.steps(&input), input.mentions().len().div_ceil(4));
    assert!(targets.into_iter().flatten().eq(0..input.mentions().len()));
}
