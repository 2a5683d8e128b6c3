//! The one type that every source of vectors yields.

use std::collections::BTreeMap;
use std::fmt;

use sha2::{Digest, Sha256};

use super::Error;

/// Words with one finite vector each, all of the same width.
#[derive(Clone, PartialEq)]
pub struct WordVectors {
    description: String,
    width: usize,
    rows: BTreeMap<String, Vec<f32>>,
}

impl WordVectors {
    /// Collects rows. Refuses no rows, empty rows, mixed widths, NaN, infinity and repeated words.
    pub fn from_rows(
        description: impl Into<String>,
        rows: impl IntoIterator<Item = (String, Vec<f32>)>,
    ) -> Result<Self, Error> {
        let mut rows = rows.into_iter().peekable();
        let width = rows.peek().ok_or(Error::NoRows)?.1.len();
        let mut checked = BTreeMap::new();
        for (word, values) in rows {
            let cause = if values.is_empty() {
                "is empty".to_owned()
            } else if values.len() != width {
                format!("is {} wide, but the first is {width} wide", values.len())
            } else if let Some(value) = values.iter().find(|value| !value.is_finite()) {
                format!("holds {value}")
            } else if checked.insert(word.clone(), values).is_some() {
                "is given twice".to_owned()
            } else {
                continue;
            };
            return Err(Error::BadRow { word, cause });
        }
        Ok(Self {
            description: description.into(),
            width,
            rows: checked,
        })
    }

    /// For rows that are already known to be finite and `width` wide.
    pub(super) fn new(origin: &str, width: usize, rows: BTreeMap<String, Vec<f32>>) -> Self {
        Self {
            description: format!("{origin}, {width} wide"),
            width,
            rows,
        }
    }

    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of words that have a vector.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether no word has a vector.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The vector of `word`, or else of its lower-cased form.
    pub fn get(&self, word: &str) -> Option<&[f32]> {
        let row = self
            .rows
            .get(word)
            .or_else(|| self.rows.get(&word.to_lowercase()));
        row.map(Vec::as_slice)
    }

    /// Each word and its vector, in the order of the words.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &[f32])> {
        (self.rows.iter()).map(|(word, values)| (word.as_str(), values.as_slice()))
    }

    /// A phrase for a table's caption, such as `glove.840B.300d.txt, 300 wide`.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The SHA-256, in hex, of the sorted words and their values. The description has no part in
    /// it.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Sha256::new();
        hasher.update((self.width as u64).to_le_bytes());
        for (word, values) in &self.rows {
            hasher.update((word.len() as u64).to_le_bytes());
            hasher.update(word);
            hasher.update(
                values
                    .iter()
                    .flat_map(|value| value.to_le_bytes())
                    .collect::<Vec<u8>>(),
            );
        }
        hasher
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

impl fmt::Debug for WordVectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WordVectors({} words: {})", self.len(), self.description)
    }
}

/// Scales `values` to length 1, unless they are all zero.
pub(super) fn normalise(values: &mut [f32]) {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    if length > 0.0 {
        values.iter_mut().for_each(|value| *value /= length);
    }
}

/// Adds `weight` times `values` to `sum`.
pub(super) fn add_scaled(sum: &mut [f32], weight: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += weight * value;
    }
}

/// The mean of `rows`, or zeros if there are none.
pub(super) fn mean<'a>(width: usize, rows: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut sums = vec![0.0_f64; width];
    let mut count = 0_usize;
    for row in rows {
        for (sum, &value) in sums.iter_mut().zip(row) {
            *sum += f64::from(value);
        }
        count += 1;
    }
    sums.iter()
        .map(|sum| (sum / count.max(1) as f64) as f32)
        .collect()
}
