//! The kernels against plain 64-bit arithmetic, on every instruction set that this processor has.

use bytemuck::cast_slice_mut;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::attention::{Attention, Head};
use crate::instructions::vectorised;
use crate::lanes::{LANES, Lanes, Line};
use crate::quantisation::{BLOCK, Operand, Quantised};
use crate::{Instructions, Layers, Linear, Sizes, Weights, matmul, strips};

fn random(seed: u64, count: usize, bound: f32) -> Vec<f32> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..count)
        .map(|_| rng.random_range(-bound..bound))
        .collect()
}

/// The relative error, in the L2 norm. It is infinite in place of NaN.
fn error(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let apart = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2));
    let error = (apart.sum::<f32>() / expected.iter().map(|x| x * x).sum::<f32>()).sqrt();
    if error.is_nan() { f32::INFINITY } else { error }
}

fn dot(one: &[f32], other: &[f32]) -> f64 {
    (one.iter().zip(other))
        .map(|(&a, &b)| f64::from(a) * f64::from(b))
        .sum()
}

fn plain_linear(rows: &[f32], weights: &[f32], biases: &[f32]) -> Vec<f32> {
    let inputs = weights.len() / biases.len();
    let outputs = |row| {
        (weights.chunks(inputs).zip(biases)).map(move |(to, bias)| dot(row, to) as f32 + bias)
    };
    rows.chunks(inputs).flat_map(outputs).collect()
}

/// A row of `projected` holds its query, its key and its value.
fn plain_attention(projected: &[f32], width: usize, heads: usize) -> Vec<f32> {
    let (rows, size, mut output) = (projected.chunks(3 * width), width / heads, Vec::new());
    for query in rows.clone() {
        for first in (0..width).step_by(size) {
            let score = |row: &[f32]| dot(&query[first..][..size], &row[width + first..]);
            let weight = |row| (score(row) / (size as f64).sqrt()).exp();
            let weights = Vec::from_iter(rows.clone().map(weight));
            output.extend((2 * width + first..).take(size).map(|at| {
                let terms =
                    (rows.clone().zip(&weights)).map(|(row, weight)| f64::from(row[at]) * weight);
                (terms.sum::<f64>() / weights.iter().sum::<f64>()) as f32
            }));
        }
    }
    output
}

fn plain_gelu(x: f32) -> f32 {
    x * 0.5 * (1.0 + libm::erff(x / 2.0_f32.sqrt()))
}

fn plain_layer(states: &[f32], weights: &Weights, sizes: Sizes) -> Vec<f32> {
    let linear = |at: usize, rows: &[f32]| {
        plain_linear(rows, &weights.linears[at][0], &weights.linears[at][1])
    };
    let add_and_norm = |at: usize, one: &[f32], other: &[f32]| {
        let ([gains, biases], width) = (&weights.norms[at], sizes.width as f32);
        let mut sums = Vec::from_iter(one.iter().zip(other).map(|(a, b)| a + b));
        for row in sums.chunks_mut(sizes.width) {
            let mean = row.iter().sum::<f32>() / width;
            let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / width;
            for (at, x) in row.iter_mut().enumerate() {
                *x = (*x - mean) / (variance + sizes.epsilon).sqrt() * gains[at] + biases[at];
            }
        }
        sums
    };
    let attended = plain_attention(&linear(0, states), sizes.width, sizes.heads);
    let middle = add_and_norm(0, states, &linear(1, &attended));
    let inner = Vec::from_iter(linear(2, &middle).into_iter().map(plain_gelu));
    add_and_norm(1, &middle, &linear(3, &inner))
}

fn multiply(
    set: Instructions,
    rows: &[f32],
    weights: &[f32],
    biases: &[f32],
    centre: &[f32],
) -> Vec<f32> {
    let mut output = vec![f32::NAN; rows.len() / centre.len() * biases.len()];
    Linear::new(set, weights, biases, centre).forward(rows, &mut output);
    output
}

#[track_caller]
fn assert_product(rows: &[f32], weights: &[f32], biases: &[f32], centre: &[f32], tolerance: f32) {
    let expected = plain_linear(rows, weights, biases);
    for set in Instructions::available() {
        let error = error(&multiply(set, rows, weights, biases, centre), &expected);
        assert!(
            error < tolerance,
            "{error} on {set:?}, with {} inputs",
            centre.len()
        );
    }
}

/// Under an emulator, this shows that the other tests ran on the sets that they were meant for.
#[test]
fn the_instruction_sets_are_those_that_are_expected() {
    let names = Vec::from_iter(Instructions::available().map(Instructions::name));
    assert_eq!(names.last(), Some(&"portable"));
    if let Ok(expected) = std::env::var("TRIAD_EXPECTED_INSTRUCTIONS") {
        assert_eq!(names.join(","), expected);
    }
}

#[test]
fn a_product_of_any_shape_is_within_two_percent() {
    for [count, inputs, outputs] in [
        [1, 16, 24],
        [16, 128, 96],
        [33, 130, 97],
        [140, 384, 50],
        [7, 3072, 70],
    ] {
        let (rows, weights) = (
            random(1, count * inputs, 2.0),
            random(2, inputs * outputs, 0.1),
        );
        for centre in [vec![0.0; inputs], random(4, inputs, 0.3)] {
            assert_product(&rows, &weights, &random(3, outputs, 0.2), &centre, 0.02);
        }
    }
}

/// Each row's signed bytes times its scale.
fn dequantised(set: Instructions, rows: &[f32], width: usize, operand: Operand<'_>) -> Vec<f32> {
    let (mut strips, mut quantised) = (Vec::new(), Quantised::default());
    strips::from_rows(set, rows, width, &mut strips);
    quantised.fill(set, &strips, width, operand);
    let is_unsigned = matches!(operand, Operand::States(_)) && set.has_unsigned_states();
    let (steps, sign) = (
        width.next_multiple_of(BLOCK) / 4,
        u8::from(is_unsigned) << 7,
    );
    let row = |at: usize| {
        let (strip, lane) = (at / LANES, at % LANES);
        let scale = quantised.scales[strip].floats()[lane];
        let lines = quantised.bytes[strip * steps..][..steps].iter();
        let bytes = lines.flat_map(move |line| line.0[lane].to_le_bytes());
        bytes.map(move |byte| f32::from((byte ^ sign) as i8) * scale)
    };
    (0..rows.len() / width).flat_map(row).collect()
}

#[test]
fn the_product_of_the_quantised_operands_is_exact() {
    let (rows, weights) = (random(1, 40 * 300, 2.0), random(2, 300 * 200, 0.1));
    let (biases, centre) = ([0.5; 200], [0.0; 3 * BLOCK]);
    for set in Instructions::available() {
        let expected = plain_linear(
            &dequantised(set, &rows, 300, Operand::States(&centre)),
            &dequantised(set, &weights, 300, Operand::Weights),
            &biases,
        );
        let found = multiply(set, &rows, &weights, &biases, &centre[..300]);
        assert!(error(&found, &expected) < 1e-6, "{set:?}");
    }
}

/// A row times itself has the largest sums that its bytes can give. Once rotated, these rows have
/// `width` equal features, which meet each bound in turn, and the rest are zeros.
#[test]
fn the_largest_sums_do_not_overflow_and_zeros_stay_zeros() {
    for (width, value) in [1, 2, 4, 32, 128].into_iter().zip([3.0, -3.0].repeat(3)) {
        let comb = |at: usize| if at.is_multiple_of(width) { value } else { 0.0 };
        let row = Vec::from_iter((0..128).map(comb));
        let rows = [
            row.clone(),
            row.iter().map(|x| -x).collect(),
            vec![0.0; 128],
        ]
        .concat();
        assert_product(&rows, &rows, &[0.0; 3], &[0.0; 128], 0.03);
    }
}

/// Without the rotation, the other features would be wrong by a third.
#[test]
fn an_outlier_feature_leaves_the_others_their_precision() {
    let (mut rows, mut weights) = (random(1, 4 * 256, 1.0), random(2, 64 * 256, 0.1));
    rows.chunks_mut(256).for_each(|row| row[77] = 100.0);
    weights.chunks_mut(256).for_each(|row| row[77] = 0.0);
    let mut centre = [0.0; 256];
    assert_product(&rows, &weights, &[0.0; 64], &centre, 0.2);
    centre[77] = 99.0;
    assert_product(&rows, &weights, &[0.0; 64], &centre, 0.02);
}

#[test]
fn a_nan_spreads_over_its_own_row_alone() {
    let (mut rows, weights) = (random(1, 3 * 20, 1.0), random(2, 5 * 20, 0.1));
    rows[25] = f32::NAN;
    for set in Instructions::available() {
        let found = multiply(set, &rows, &weights, &[0.0; 5], &[0.0; 20]);
        let are_nan = Vec::from_iter(found.iter().map(|value| value.is_nan()));
        assert_eq!(
            are_nan,
            [[false; 5], [true; 5], [false; 5]].concat(),
            "{set:?}"
        );
    }
}

#[track_caller]
fn assert_attention(projected: &[f32], width: usize, tolerance: f32) {
    let (expected, tokens) = (
        plain_attention(projected, width, 1),
        projected.len() / (3 * width),
    );
    let head = Head { width, tokens };
    let pad = |part: &[f32]| [part, &vec![0.0; head.padded_width() - width]].concat();
    let padded = Vec::from_iter(projected.chunks(width).flat_map(pad));
    for set in Instructions::available() {
        let (mut input, mut found) = (Vec::new(), vec![f32::NAN; expected.len()]);
        strips::from_rows(set, &padded, 3 * head.padded_width(), &mut input);
        let mut output = vec![Line::default(); tokens.div_ceil(LANES) * width];
        vectorised!(set, |simd| {
            Attention::default().forward(simd, set, head, &input, (&mut output, 0))
        });
        strips::to_rows(set, &output, width, &mut found);
        let error = error(&found, &expected);
        assert!(
            error < tolerance,
            "{error} on {set:?}, with {tokens} tokens"
        );
    }
}

#[test]
fn attention_is_the_plain_one_however_sharp() {
    for (tokens, width, bound) in [
        (1, 8, 1.0),
        (7, 26, 2.0),
        (33, 32, 9.0),
        (70, 64, 1.0),
        (255, 16, 3.0),
    ] {
        assert_attention(&random(4, tokens * 3 * width, bound), width, 3e-3);
    }
}

/// Equal rows give every weight and every value its largest magnitude.
#[test]
fn the_largest_sums_of_attention_do_not_overflow() {
    for (tokens, width, value) in [(3, 64, 2.0), (8, 16, -2.0), (513, 16, 2.0)] {
        assert_attention(&vec![value; tokens * 3 * width], width, 1e-4);
    }
}

#[test]
fn gelu_is_the_exact_one_near_and_far() {
    for x in (-1000..1000)
        .map(|at| at as f32 / 100.0)
        .chain([-90.0, 90.0])
    {
        for set in Instructions::available() {
            let found = vectorised!(set, |simd| matmul::gelu(simd, Lanes::splat(simd, x)).line);
            let (found, expected) = (found.floats()[LANES - 1], plain_gelu(x));
            assert!(
                (found - expected).abs() < 4e-4 * expected.abs().max(1.0),
                "{x}"
            );
        }
    }
}

#[test]
fn layers_of_any_size_are_nearly_the_plain_ones() {
    for (tokens, width, inner_width, heads) in
        [(1, 16, 24, 2), (21, 52, 100, 2), (150, 128, 200, 2)]
    {
        let sizes = Sizes {
            width,
            inner_width,
            heads,
            epsilon: 1e-5,
        };
        let weights = |seed: u64| Weights {
            linears: sizes.shapes().map(|[inputs, outputs]| {
                let bound = (4.0 / inputs as f32).sqrt();
                [
                    random(seed, inputs * outputs, bound),
                    random(seed + 1, outputs, 0.3),
                ]
            }),
            norms: [2, 3].map(|at| [random(seed + at, width, 2.0), random(at, width, 0.3)]),
        };
        let (input, seeds) = (random(7, tokens * width, 2.0), [10, 20]);
        let layer = |states: Vec<f32>, seed| plain_layer(&states, &weights(seed), sizes);
        let expected = seeds.into_iter().fold(input.clone(), layer);
        for instructions in Instructions::available() {
            let (layers, mut sample) = (
                Layers {
                    instructions,
                    sizes,
                },
                random(8, 30 * width, 2.0),
            );
            let mut lines = vec![Line::default(); 2 * layers.bytes() / size_of::<Line>()];
            let bytes: &mut [u8] = cast_slice_mut(&mut lines);
            for (bytes, seed) in bytes.chunks_mut(layers.bytes()).zip(seeds) {
                layers.pack(weights(seed), bytes, &mut sample);
            }
            let mut found = input.clone();
            layers.forward(bytes, &mut found);
            let error = error(&found, &expected);
            assert!(
                error < 0.05,
                "{error} on {instructions:?}, with {tokens} tokens"
            );
        }
    }
}
