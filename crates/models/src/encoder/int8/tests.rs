//! The int8 kernels against 64-bit sums, on every instruction set that this processor has.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use burn::tensor::{Device, Tensor, TensorData};
use pulp::{Simd, WithSimd};

use super::attention::Attention;
use super::matmul::LinearLayout;
use super::*;
use crate::SeededRng;
use crate::kernels::{gelu, self_attention};
use crate::nn::layers::{assert_close, matrix, values};

fn random(seed: u64, count: usize, bound: f32) -> Vec<f32> {
    values(SeededRng::new(&[seed]).uniform([1, count], bound, &Device::flex()))
}

/// The relative error, in the L2 norm.
pub(crate) fn error(found: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let apart: f32 = found
        .iter()
        .zip(expected)
        .map(|(a, b)| (a - b).powi(2))
        .sum();
    (apart / expected.iter().map(|x| x * x).sum::<f32>()).sqrt()
}

struct Multiply<'a>(
    LinearLayout,
    Instructions,
    &'a [u8],
    &'a [f32],
    &'a mut [f32],
);

impl WithSimd for Multiply<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, _: S) {
        let Self(layout, instructions, weights, rows, output) = self;
        let rows = rows.chunks_exact(layout.inputs);
        layout.forward::<S>(
            instructions,
            weights,
            rows,
            |x| x,
            output,
            &mut Scratch::default(),
        );
    }
}

/// The greatest error of any instruction set, with the rows centred on `centre` if it has any.
fn multiply(inputs: usize, rows: &[f32], weights: &[f32], biases: &[f32], centre: &[f32]) -> f32 {
    let layout = LinearLayout {
        inputs,
        outputs: biases.len(),
    };
    let on = |instructions: Instructions| {
        let mut bytes = MmapMut::map_anon(layout.bytes()).unwrap();
        layout.pack(weights, biases, instructions, &mut bytes);
        if !centre.is_empty() {
            layout.centre(weights, biases, centre, &mut bytes);
        }
        let mut output = vec![f32::NAN; rows.len() / inputs * layout.stride()];
        instructions.run(Multiply(layout, instructions, &bytes, rows, &mut output));
        let rows = output.chunks(layout.stride());
        Vec::from_iter(rows.flat_map(|row| &row[..biases.len()]).copied())
    };
    let exact = rows.chunks(inputs).flat_map(|row| {
        weights
            .chunks(inputs)
            .zip(biases)
            .map(move |(column, bias)| {
                let terms = row
                    .iter()
                    .zip(column)
                    .map(|(&a, &b)| f64::from(a) * f64::from(b));
                terms.sum::<f64>() as f32 + bias
            })
    });
    let exact = Vec::from_iter(exact);
    let errors = Instructions::available()
        .into_iter()
        .map(|instructions| error(&on(instructions), &exact));
    errors.map(f32::abs).max_by(f32::total_cmp).unwrap()
}

#[test]
fn matmul_of_any_shape_is_within_two_percent() {
    for [count, inputs, outputs] in [
        [1, 16, 24],
        [5, 128, 64],
        [6, 130, 65],
        [13, 384, 200],
        [7, 3072, 70],
    ] {
        let (rows, weights) = (
            random(1, count * inputs, 2.0),
            random(2, inputs * outputs, 0.1),
        );
        for centre in [vec![], random(4, inputs, 0.3)] {
            let error = multiply(inputs, &rows, &weights, &random(3, outputs, 0.2), &centre);
            assert!(error < 0.02, "{error} for {inputs}");
        }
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
        assert!(
            multiply(128, &rows, &rows, &[0.0; 3], &[]) < 0.03,
            "{width}"
        );
    }
}

/// Without the rotation, the other features would be wrong by a third.
#[test]
fn an_outlier_feature_leaves_the_others_their_precision() {
    let (mut rows, mut weights) = (random(1, 4 * 256, 1.0), random(2, 64 * 256, 0.1));
    rows.chunks_mut(256).for_each(|row| row[77] = 100.0);
    weights.chunks_mut(256).for_each(|row| row[77] = 0.0);
    assert!(multiply(256, &rows, &weights, &[0.0; 64], &[]) < 0.2);
    let centre = Vec::from_iter((0..256).map(|at| if at == 77 { 99.0 } else { 0.0 }));
    assert!(multiply(256, &rows, &weights, &[0.0; 64], &centre) < 0.02);
}

struct Attend<'a>(&'a [f32], usize, usize, &'a mut [f32]);

impl WithSimd for Attend<'_> {
    type Output = ();

    fn with_simd<S: Simd>(self, simd: S) {
        Attention::default().forward(simd, (self.0, self.1), self.2, self.3);
    }
}

#[test]
fn attention_is_the_plain_one_however_sharp() {
    for (count, heads, width, bound) in [
        (1, 1, 8, 1.0),
        (7, 2, 26, 2.0),
        (33, 3, 32, 9.0),
        (70, 2, 64, 1.0),
    ] {
        let stride = 3 * heads * width;
        let projected = random(4, count * stride, bound);
        let plain = matrix(projected.clone(), stride, &Device::flex());
        let expected = values(self_attention(
            plain,
            std::slice::from_ref(&(0..count)),
            heads,
        ));
        for instructions in Instructions::available() {
            let mut found = vec![f32::NAN; expected.len()];
            instructions.run(Attend(&projected, stride, heads, &mut found));
            assert_close(&found, &expected, 1e-3);
        }
    }
}

#[test]
fn gelu_is_the_exact_one_near_and_far() {
    let inputs = Vec::from_iter(
        (-1000..1000)
            .map(|at| at as f32 / 100.0)
            .chain([-90.0, 90.0]),
    );
    let found = Vec::from_iter(inputs.iter().map(|&x| layer::gelu::<pulp::Scalar>(x)));
    let inputs = Tensor::from_data(TensorData::new(inputs, [1, found.len()]), &Device::flex());
    assert_close(&found, &values(gelu(inputs)), 4e-4);
}

const SIZES: Sizes = Sizes {
    width: 256,
    inner_width: 512,
    heads: 4,
    epsilon: 1e-12,
};

/// The states that two layers give, and how many of them had to be read.
fn run(cache: &Path, key: &str, segments: &[Range<usize>]) -> (Vec<f32>, usize) {
    let reads = Cell::new(0);
    let read = |at: usize| {
        reads.set(reads.get() + 1);
        let linear = |[inputs, outputs]: [usize; 2]| {
            [inputs * outputs, outputs].map(|count| random(at as u64, count, 0.1))
        };
        Ok(Weights {
            linears: SIZES.shapes().map(linear),
            norms: [5, 6].map(|seed| [1.0, 0.1].map(|bound| random(seed, SIZES.width, bound))),
        })
    };
    let stack = Int8Layers::open(
        SIZES,
        2,
        Instructions::available()[0],
        Some(&CacheEntry::new(cache, key)),
        random(8, 100 * SIZES.width, 1.0),
        read,
    );
    let mut states = random(7, 120 * SIZES.width, 1.0);
    states.truncate(segments[segments.len() - 1].end * SIZES.width);
    stack.unwrap().forward(0..2, &mut states, segments);
    (states, reads.get())
}

fn prepared(cache: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(cache.join("prepared")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_segment_gives_the_same_beside_any_others() {
    let cache = tempfile::tempdir().unwrap();
    let [few, many] =
        [&[0..9, 9..10][..], &[0..9, 9..120]].map(|segments| run(cache.path(), "a", segments).0);
    assert_eq!(few[..9 * SIZES.width], many[..9 * SIZES.width]);
}

#[test]
fn layers_are_quantised_once_and_again_if_their_file_is_damaged() {
    let (cache, segments) = (tempfile::tempdir().unwrap(), [0..3, 3..9]);
    let (expected, reads) = run(cache.path(), "a", &segments);
    assert_eq!(
        (reads, run(cache.path(), "a", &segments)),
        (2, (expected.clone(), 0))
    );
    let file = prepared(cache.path()).remove(0);
    let whole = fs::read(&file).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped, &whole[..999], &[]] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(run(cache.path(), "a", &segments), (expected.clone(), 2));
        assert!(fs::read(&file).unwrap() == whole);
    }
    // A cache that cannot be written to.
    assert_eq!(run(&file, "a", &segments), (expected, 2));
}

#[test]
fn only_the_files_that_were_last_used_are_kept() {
    let (cache, segments) = (tempfile::tempdir().unwrap(), [0..1, 1..2]);
    for key in 0..10 {
        run(cache.path(), &key.to_string(), &segments);
        assert_eq!(run(cache.path(), "0", &segments).1, 0);
    }
    assert_eq!(prepared(cache.path()).len(), 8);
}
