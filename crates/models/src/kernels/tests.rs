//! The CPU's kernels against the plain versions, on sizes that take one thread and several.

use burn::optim::Optimizer;
use burn::tensor::Device;

use super::*;
use crate::nn::layers::{assert_close, values};
use crate::nn::rng::{Mode, SeededRng};

const ACTIVATIONS: [Activation; 2] = [Activation::Identity, Activation::Relu];

/// Compares outputs, with autodiff and without, and the gradient of every input.
#[track_caller]
fn assert_same<const N: usize>(
    shapes: [[usize; 2]; N],
    kernel: impl Fn([Tensor<2>; N]) -> Tensor<2>,
    plain: impl Fn([Tensor<2>; N]) -> Tensor<2>,
) {
    let (device, mut rng) = (Device::flex().autodiff(), SeededRng::new(&[3]));
    let inputs = shapes.map(|shape| rng.uniform(shape, 0.7, &device).require_grad());
    let results = |output: Tensor<2>| {
        let weights = SeededRng::new(&[4]).uniform(output.dims(), 1.0, &device);
        let grads = (output.clone() * weights).sum().backward();
        let grads = inputs.iter().map(|input| input.grad(&grads).unwrap());
        Vec::from_iter([output].into_iter().chain(grads).map(values))
    };
    let expected = results(plain(inputs.clone()));
    for (found, expected) in results(kernel(inputs.clone())).iter().zip(&expected) {
        assert_close(found, expected, 1e-4);
    }
    assert_close(
        &values(kernel(inputs.clone().map(Tensor::inner))),
        &expected[0],
        1e-4,
    );
}

fn scattered(count: usize, stride: usize, height: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |at| at * at / stride % height)
}

#[test]
fn dense_equals_a_product_a_sum_and_an_activation() {
    for (rows, activation) in [1, 7, 2000]
        .into_iter()
        .flat_map(|n| ACTIVATIONS.map(|a| (n, a)))
    {
        assert_same(
            [[rows, 33], [33, 37], [1, 37]],
            |[input, weight, bias]| dense(input, weight, Some(bias), activation),
            |[input, weight, bias]| plain::dense(input, weight, Some(bias), activation),
        );
        assert_same(
            [[rows, 33], [33, 1]],
            |[input, weight]| dense(input, weight, None, activation),
            |[input, weight]| plain::dense(input, weight, None, activation),
        );
    }
}

#[test]
fn a_sum_equals_gathers_added_in_turn() {
    for (rows, activation) in [1, 7, 4000]
        .into_iter()
        .flat_map(|n| ACTIVATIONS.map(|a| (n, a)))
    {
        let with_zeros = scattered(rows, 2, 6).map(|row| if row == 2 { Rows::ZEROS } else { row });
        let [first, second] = [Rows::exact(with_zeros), Rows::exact(scattered(rows, 3, 9))];
        for (start, rate) in [(0, 0.0), (0, 0.4), (1, 0.4)] {
            let terms = |[whole, one, other]: [Tensor<2>; 3]| {
                let mut terms = [
                    (whole, None),
                    (one, Some(first.clone())),
                    (other, Some(second.clone())),
                ];
                terms.rotate_left(start);
                terms
            };
            let mask = || Mode::Training(&mut SeededRng::new(&[1])).mask(rows * 19, rate);
            assert_same(
                [[rows, 19], [6, 19], [11, 19]],
                |inputs| sum(terms(inputs), activation, mask()),
                |inputs| plain::sum(terms(inputs), activation, mask()),
            );
        }
    }
}

#[test]
fn a_product_equals_two_gathers_multiplied() {
    for rows in [1, 7, 4000] {
        let sides = [2, 3].map(|stride| Rows::exact(scattered(rows, stride, 9)));
        let take = |table, side: usize| {
            plain::sum(
                [(table, Some(sides[side].clone()))],
                Activation::Identity,
                None,
            )
        };
        assert_same(
            [[11, 19]],
            |[table]| product(table, &sides),
            |[table]| take(table.clone(), 0) * take(table, 1),
        );
    }
}

#[test]
fn attention_and_maxima_over_groups_equal_those_over_a_padded_table() {
    for count in [1, 7, 4000] {
        let group = |(index, start): (usize, usize)| start..start + 1 + index % 5;
        let groups: Vec<_> = scattered(count, 3, 9).enumerate().map(group).collect();
        assert_same(
            [[14, 37], [14, 1]],
            |[table, logits]| attend(table, logits * 4.0, &groups),
            |[table, logits]| plain::attend(table, logits * 4.0, &groups),
        );
        assert_same(
            [[14, 37]],
            |[table]| largest(table, &groups),
            |[table]| plain::largest(table, &groups),
        );
    }
}

#[test]
fn gelu_and_normalisation_equal_their_formulas() {
    for rows in [1, 7, 4000] {
        assert_same(
            [[rows, 37]],
            |[input]| gelu(input * 9.0),
            |[input]| burn::tensor::activation::gelu(input * 9.0),
        );
        assert_same(
            [[rows, 37], [rows, 37], [1, 37], [1, 37]],
            |[one, other, gain, bias]| normalise([one, other], [gain, bias], 1e-5),
            |[one, other, gain, bias]| plain::normalise([one, other], [gain, bias], 1e-5),
        );
    }
}

#[test]
fn attention_within_segments_equals_that_over_a_padded_batch() {
    let segments = [0..19, 19..20, 20..70];
    assert_same(
        [[70, 3 * 3 * 5]],
        |[projected]| self_attention(projected * 3.0, &segments, 3),
        |[projected]| plain::self_attention(projected * 3.0, &segments, 3),
    );
}

#[test]
fn a_frozen_weight_passes_on_the_same_gradient() {
    let weight = SeededRng::new(&[6]).uniform([33, 37], 1.0, &Device::flex());
    assert_same(
        [[7, 33]],
        |[input]| dense(input, weight.clone(), None, Activation::Relu),
        |[input]| plain::dense(input, weight.clone(), None, Activation::Relu),
    );
}

#[test]
fn the_bilstm_equals_its_steps_one_by_one() {
    let sequences = [
        vec![3, 1],
        vec![0, 1, 2, 3, 4, 1, 5],
        vec![5],
        vec![2, 2, 4],
    ];
    let split = |[first, second, weights @ ..]: [Tensor<2>; 8]| {
        let passes = [0, 1].map(|side| LstmPass {
            input: weights[3 * side].clone(),
            bias: weights[3 * side + 1].clone(),
            recurrent: weights[3 * side + 2].clone(),
            packing: Packing::new(&sequences[side..]),
            wanted: (0..=side)
                .map(|block| Rows::exact(scattered(12, 1 + block, 11)))
                .collect(),
        });
        ([first, second], passes)
    };
    let [input, bias, recurrent] = [[5, 76], [1, 76], [19, 76]];
    assert_same(
        [
            [2, 5],
            [5, 5],
            input,
            bias,
            recurrent,
            input,
            bias,
            recurrent,
        ],
        |inputs| {
            let (tables, passes) = split(inputs);
            bilstm(tables, passes)
        },
        |inputs| {
            let (tables, passes) = split(inputs);
            plain::bilstm(tables, passes, plain::recur)
        },
    );
}

#[test]
fn adam_takes_burns_steps_to_the_bit() {
    let (device, mut rng) = (Device::flex(), SeededRng::new(&[5]));
    let start = rng.uniform([300, 70], 1.0, &device);
    let (mut fused, mut plain) = ((start.clone(), None), (start.clone(), None));
    for _ in 0..4 {
        let grad = rng.uniform([70, 300], 1e-3, &device).transpose();
        fused = Adam.step(1e-2, fused.0, grad.clone(), fused.1);
        plain = adam::plain().step(1e-2, plain.0, grad, plain.1);
    }
    assert_eq!(values(fused.0.clone()), values(plain.0));
    assert_ne!(values(fused.0), values(start));
}
