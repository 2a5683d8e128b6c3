//! Word vectors from the training text alone: a random projection of each word's positive
//! pointwise mutual information (PPMI) with its neighbours.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::WordVectors;
use super::table::{add_scaled, mean, normalise};

/// One dimension for each bit of a hash.
const WIDTH: usize = u64::BITS as usize;
/// Near neighbours, told apart by position, group words by grammar more than by topic.
const OFFSETS: [isize; 4] = [-2, -1, 1, 2];
/// Keeps rare contexts from dominating PMI (Levy, Goldberg and Dagan, 2015).
const CONTEXT_SMOOTHING: f64 = 0.75;
/// The weight of a word's own random direction, which separates words seen in the same contexts.
const SIGNATURE_WEIGHT: f32 = 0.4;

type Vector = [f32; WIDTH];

/// A neighbouring word at one of the `OFFSETS`: `word * OFFSETS.len() + position`.
type Context = usize;

/// Learns a vector of length 1 and width 64 for each word of `sentences`, ignoring case.
///
/// The result depends on nothing but the sentences, and not on their order.
pub fn learn<'a>(sentences: impl IntoIterator<Item = &'a [String]>) -> WordVectors {
    let (words, sentences) = number_words(sentences);
    let mut vectors = project_ppmi(&words, &contexts_of_words(words.len(), &sentences));
    vectors.iter_mut().for_each(|vector| normalise(vector));
    let centre = mean(WIDTH, vectors.iter().map(Vector::as_slice));

    let rows = words.into_iter().zip(vectors).map(|(word, mut vector)| {
        add_scaled(&mut vector, -1.0, &centre);
        normalise(&mut vector);
        add_scaled(&mut vector, SIGNATURE_WEIGHT, &direction(seed(&word, 0)));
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

/// For each word, the sum of its contexts' random directions, weighted by PPMI.
fn project_ppmi(words: &[String], contexts: &[Vec<Context>]) -> Vec<Vector> {
    let seeds: Vec<u64> = words
        .iter()
        .flat_map(|word| OFFSETS.map(|offset| seed(word, offset)))
        .collect();
    let mut weights = vec![0.0_f64; seeds.len()];
    contexts
        .iter()
        .flatten()
        .for_each(|&context| weights[context] += 1.0);
    weights
        .iter_mut()
        .for_each(|count| *count = count.powf(CONTEXT_SMOOTHING));
    let total_weight: f64 = weights.iter().sum();

    let project = |seen: &Vec<Context>| {
        let mut vector = [0.0; WIDTH];
        for repeats in seen.chunk_by(|a, b| a == b) {
            let context = repeats[0];
            let given_word = repeats.len() as f64 / seen.len() as f64;
            let pmi = (given_word * total_weight / weights[context]).ln();
            if pmi > 0.0 {
                add_scaled(&mut vector, pmi as f32, &direction(seeds[context]));
            }
        }
        vector
    };
    contexts.iter().map(project).collect()
}

/// Random bits for `word` at `offset`, the same on every platform and in every version of Rust.
fn seed(word: &str, offset: isize) -> u64 {
    let hash = Sha256::new()
        .chain_update([offset as u8])
        .chain_update(word)
        .finalize();
    u64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}

/// The vector of length 1 whose signs are `bits`.
fn direction(bits: u64) -> Vector {
    let step = (WIDTH as f32).sqrt().recip();
    std::array::from_fn(|index| if bits >> index & 1 == 1 { step } else { -step })
}
