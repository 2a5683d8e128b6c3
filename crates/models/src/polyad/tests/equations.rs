//! The factorised networks against the paper's equations, one pair or polyad at a time.

use std::collections::BTreeMap;

use burn::tensor::Tensor;
use burn::tensor::activation::{relu, sigmoid};
use burn::tensor::module::linear;
use triad_clustering::Pooling;

use super::{Fixture, TETRAD, TRIAD};
use crate::nn::layers::{assert_close, matrix, values};
use crate::nn::rng::Mode;
use crate::polyad::batch::Batch;
use crate::polyad::config::Component;
use crate::polyad::links::LinkHead;
use crate::polyad::member::Head;
use crate::{Device, PolyadInput, PolyadNetwork};

/// Equation 4 as written: both mentions are encoded anew, alone, and concatenated.
fn naive_pair(network: &PolyadNetwork, input: &PolyadInput<'_>, i: usize, j: usize) -> Tensor<2> {
    let encode = |at: usize| {
        let batch = Batch::alone(input, at);
        (network.members[0].mentions).forward(&network.config, &batch, &mut Mode::Inference)
    };
    let same_speaker = input.attributes[i].shares_speaker(&input.attributes[j]);
    let apart = if network.config.has(Component::Distance) {
        j - i
    } else {
        1
    };
    let distance = match network.config.pair.raw_distance {
        true => apart as f32,
        false => (apart as f32).ln(),
    };
    let joint = vec![f32::from(u8::from(same_speaker)), distance];
    let joined = Tensor::cat(
        vec![matrix(joint, 2, &Device::flex()), encode(i), encode(j)],
        1,
    );
    let layer = &network.members[0].pairs;
    let weight = Tensor::cat(
        vec![
            layer.cues.val(),
            layer.earlier.weight.val(),
            layer.later.val(),
        ],
        0,
    );
    let bias = layer.earlier.bias.as_ref().map(|bias| bias.val());
    let second = layer.second.forward(relu(linear(joined, weight, bias)));
    match network.config.pair.tanh {
        true => second.tanh(),
        false => relu(second),
    }
}

/// Every score of every pair, from one triad or pair at a time.
pub(super) fn naive_scores(
    network: &PolyadNetwork,
    input: &PolyadInput<'_>,
    window: usize,
) -> BTreeMap<[usize; 2], Vec<f32>> {
    let mut scores: BTreeMap<[usize; 2], Vec<f32>> = BTreeMap::new();
    let count = input.mentions().len();
    let mut known = BTreeMap::new();
    let mut pair = |[i, j]: [usize; 2]| {
        let entry = known.entry([i, j]);
        entry
            .or_insert_with(|| naive_pair(network, input, i, j))
            .clone()
    };
    for (i, k) in (0..count).flat_map(|i| (i + 1..count.min(i + window + 1)).map(move |k| (i, k))) {
        let head = match &network.members[0].head {
            Head::Links(LinkHead::Triad(head)) => head,
            Head::Links(LinkHead::Dyad(output)) => {
                scores.insert([i, k], values(sigmoid(output.forward(pair([i, k])))));
                continue;
            }
            Head::Ranking(_) => unreachable!("the paper's networks do not rank"),
        };
        let is_tetrad = network.config.triad.as_ref().unwrap().size == 4;
        for (j, l) in (i + 1..k).flat_map(|j| (j..k).map(move |l| (j, l))) {
            let wide_gaps = [j - i, l - j, k - l].iter().filter(|&&gap| gap > 2).count();
            let sides = match (is_tetrad, j < l) {
                (false, false) if wide_gaps <= 1 => vec![[i, j], [j, k], [i, k]],
                (true, true) if wide_gaps <= 1 => {
                    vec![[i, j], [j, l], [l, k], [i, l], [j, k], [i, k]]
                }
                _ => continue,
            };
            let pairs = Vec::from_iter(sides.iter().copied().map(&mut pair));
            let total = pairs
                .iter()
                .cloned()
                .reduce(|one, other| one + other)
                .unwrap();
            let context = head
                .context
                .as_ref()
                .map(|layer| relu(layer.forward(total)));
            let decoded = pairs.into_iter().map(|pair| {
                let weight = [&head.decoder_pair.weight]
                    .into_iter()
                    .chain(&head.decoder_context);
                let weight = Tensor::cat(weight.map(|part| part.val()).collect(), 0);
                let bias = head.decoder_pair.bias.as_ref().map(|bias| bias.val());
                let joined = Tensor::cat([pair].into_iter().chain(context.clone()).collect(), 1);
                relu(linear(joined, weight, bias))
            });
            let output = sigmoid(head.output.forward(Tensor::cat(decoded.collect(), 1)));
            for (side, score) in sides.into_iter().zip(values(output)) {
                scores.entry(side).or_default().push(score);
            }
        }
    }
    scores
}

#[test]
fn the_factorised_dyad_triad_and_tetrad_equal_the_papers_equations() {
    let fixture = Fixture::sample();
    let input = fixture.input();
    let ablated = "without = ['shared-context', 'distance']";
    let parts = [&[][..], &[TRIAD], &[TETRAD], &[TRIAD, ablated]];
    let mut authors = fixture.network(&[]);
    (authors.config.pair.tanh, authors.config.pair.raw_distance) = (true, true);
    authors.config.mention.max_pooling = true;
    for network in parts
        .map(|parts| fixture.network(parts))
        .into_iter()
        .chain([authors])
    {
        let fast = network.affinities(&input, 9, Pooling::Mean).unwrap();
        let naive = naive_scores(&network, &input, 9);
        assert_eq!(fast.pairs().count(), naive.len());
        let found: Vec<f32> = naive
            .keys()
            .map(|&[i, j]| fast.get(i, j).unwrap())
            .collect();
        let mean = |scores: &Vec<f32>| scores.iter().sum::<f32>() / scores.len() as f32;
        assert_close(&found, &naive.values().map(mean).collect::<Vec<_>>(), 1e-5);
        assert!(found.iter().any(|score| (score - found[0]).abs() > 1e-2));
    }
}
