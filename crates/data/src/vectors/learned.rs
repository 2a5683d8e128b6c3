//! Word vectors from the training text alone: each word's positive pointwise mutual information
//! (PPMI) with its neighbours, reduced by truncated SVD.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::WordVectors;
use super::table::{add_scaled, mean, normalise};

const WIDTH: usize = 64;
/// Near neighbours, told apart by position, group words by grammar more than by topic.
const OFFSETS: [isize; 4] = [-2, -1, 1, 2];
/// Keeps rare contexts from dominating PMI (Levy, Goldberg and Dagan, 2015).
const CONTEXT_SMOOTHING: f64 = 0.75;
const ITERATIONS: usize = 4;
/// The weight of a word's hashed random vector, which separates words seen in the same contexts.
const HASH_WEIGHT: f32 = 0.4;

type Vector = [f32; WIDTH];

/// A neighbouring word at one of the `OFFSETS`: `word * OFFSETS.len() + position`.
type Context = usize;

type SparseRow = Vec<(Context, f32)>;

/// Learns a vector of length 1 and width 64 for each word of `sentences`, ignoring case.
///
/// The result depends on nothing but the sentences, and not on their order.
pub fn learn<'a>(sentences: impl IntoIterator<Item = &'a [String]>) -> WordVectors {
    let (words, sentences) = number_words(sentences);
    let hash_vectors: Vec<Vector> = words.iter().map(|word| hash_vector(word)).collect();
    let rows = ppmi(&contexts_of_words(words.len(), &sentences));
    let mut vectors = reduce(&rows, &hash_vectors);
    vectors.iter_mut().for_each(|vector| normalise(vector));
    let centre = mean(WIDTH, vectors.iter().map(Vector::as_slice));

    let rows = words.into_iter().zip(vectors).map(|(word, mut vector)| {
        add_scaled(&mut vector, -1.0, &centre);
        normalise(&mut vector);
        add_scaled(&mut vector, HASH_WEIGHT, &hash_vector(&word));
        normalise(&mut vector);
        (word, vector.to_vec())
    });
    WordVectors::new("learned from the training text", WIDTH, rows.collect())
}

/// The sorted lower-cased words, and the sentences as indices into them.
fn number_words<'a>(
    sentences: impl IntoIterator<Item = &'a [String]>,
) -> (Vec<String>, Vec<Vec<usize>>) {
    let sentences: Vec<&[String]> = sentences.into_iter().collect();
    let mut indices: HashMap<&str, usize> = sentences
        .iter()
        .copied()
        .flatten()
        .map(|form| (form.as_str(), 0))
        .collect();
    let mut words: Vec<String> = indices.keys().map(|form| form.to_lowercase()).collect();
    words.sort_unstable();
    words.dedup();
    for (form, index) in &mut indices {
        let lower = form.to_lowercase();
        *index = words.partition_point(|word| *word < lower);
    }
    let number = |sentence: &[String]| sentence.iter().map(|form| indices[form.as_str()]).collect();
    (words, sentences.into_iter().map(number).collect())
}

/// For each word, every occurrence of a context. Sorted, so that sums have one order.
fn contexts_of_words(word_count: usize, sentences: &[Vec<usize>]) -> Vec<Vec<Context>> {
    let mut contexts = vec![Vec::new(); word_count];
    for sentence in sentences {
        for (index, &word) in sentence.iter().enumerate() {
            for (position, &offset) in OFFSETS.iter().enumerate() {
                if let Some(neighbour) = index
                    .checked_add_signed(offset)
                    .and_then(|i| sentence.get(i))
                {
                    contexts[word].push(neighbour * OFFSETS.len() + position);
                }
            }
        }
    }
    contexts.iter_mut().for_each(|list| list.sort_unstable());
    contexts
}

/// For each word, its contexts with a positive PMI.
fn ppmi(contexts: &[Vec<Context>]) -> Vec<SparseRow> {
    let mut weights = vec![0.0_f64; contexts.len() * OFFSETS.len()];
    for &context in contexts.iter().flatten() {
        weights[context] += 1.0;
    }
    for count in &mut weights {
        *count = count.powf(CONTEXT_SMOOTHING);
    }
    let total_weight: f64 = weights.iter().sum();

    let row = |seen: &Vec<Context>| {
        let cells = seen.chunk_by(|a, b| a == b).map(|repeats| {
            let given_word = repeats.len() as f64 / seen.len() as f64;
            let pmi = (given_word * total_weight / weights[repeats[0]]).ln();
            (repeats[0], pmi as f32)
        });
        cells.filter(|&(_, pmi)| pmi > 0.0).collect()
    };
    contexts.iter().map(row).collect()
}

/// Projects the rows on their top singular vectors, found by subspace iteration from `start`.
///
/// A random projection alone is too noisy at this width: it hides that "he" is like "she".
fn reduce(rows: &[SparseRow], start: &[Vector]) -> Vec<Vector> {
    let mut vectors = start.to_vec();
    for _ in 0..ITERATIONS {
        let mut basis = vec![[0.0; WIDTH]; rows.len() * OFFSETS.len()];
        for (row, vector) in rows.iter().zip(&vectors) {
            for &(context, value) in row {
                add_scaled(&mut basis[context], value, vector);
            }
        }
        orthonormalise_columns(&mut basis);
        for (row, vector) in rows.iter().zip(&mut vectors) {
            vector.fill(0.0);
            for &(context, value) in row {
                add_scaled(vector, value, &basis[context]);
            }
        }
    }
    vectors
}

/// Modified Gram-Schmidt. A tiny text has fewer directions than columns: the rest become zero.
fn orthonormalise_columns(matrix: &mut [Vector]) {
    let mut largest = 0.0_f32;
    for column in 0..WIDTH {
        let mut dots = [0.0; WIDTH];
        for row in matrix.iter() {
            add_scaled(&mut dots[column..], row[column], &row[column..]);
        }
        let length = dots[column].sqrt();
        largest = largest.max(length);
        let scale = if length > 1e-4 * largest {
            length.recip()
        } else {
            0.0
        };
        for row in matrix.iter_mut() {
            row[column] *= scale;
            let weight = -row[column] * scale;
            add_scaled(&mut row[column + 1..], weight, &dots[column + 1..]);
        }
    }
}

/// A random vector of length 1, the same for `word` on every platform and in every version of Rust.
fn hash_vector(word: &str) -> Vector {
    let hash = Sha256::digest(word);
    let step = (WIDTH as f32).sqrt().recip();
    std::array::from_fn(|bit| {
        if (hash[bit / 8] >> (bit % 8)) & 1 == 1 {
            step
        } else {
            -step
        }
    })
}
