//! Whole layers and their cache. `triad-int8` tests the kernels.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use burn::tensor::Device;

use super::*;
use crate::SeededRng;
use crate::nn::layers::values;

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
        Instructions::chosen().unwrap(),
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
