//! The paired bootstrap over documents, and over training seeds.

use serde::{Deserialize, Serialize};

use crate::Counts;

/// Estimates how much the difference between two systems depends on the choice of documents.
///
/// Each resample draws as many documents as there are, with replacement, and scores both systems
/// on that same draw. The interval is the central part of the resulting differences. The draws come
/// from SplitMix64, so a seed gives the same interval on every platform and in every release.
///
/// ```
/// use triad_scoring::{Bootstrap, score};
///
/// let key = [vec![1, 2, 3], vec![4, 5]];
/// let right = score(&key, &key);
/// let split = score(&key, &[vec![1, 2], vec![3], vec![4, 5]]);
///
/// // Winning one document of three is not yet evidence.
/// let a = [right.clone(), right.clone(), right.clone()];
/// let b = [right.clone(), right, split];
/// let difference = Bootstrap::default().difference(&a, &b)?;
/// assert!(difference.estimate > 0.0 && difference.spans_zero());
/// # Ok::<(), triad_scoring::BootstrapError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bootstrap {
    resamples: usize,
    confidence: f64,
    seed: u64,
}

/// One system's score minus another's, with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// The difference on the documents as given.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Difference {
    /// Whether the interval holds zero, ends included: neither system is then shown to be better.
    pub fn spans_zero(&self) -> bool {
        (self.low..=self.high).contains(&0.0)
    }
}

/// Why there is no interval.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BootstrapError {
    /// The systems have counts for different numbers of documents.
    #[error("cannot pair {a} documents of one system with {b} of the other")]
    Unpaired {
        /// The first system's number of documents.
        a: usize,
        /// The second system's number of documents.
        b: usize,
    },
    /// Both systems have no counts.
    #[error("there are no documents to resample")]
    NoDocuments,
    /// The number of resamples was set to 0.
    #[error("a bootstrap needs at least one resample")]
    NoResamples,
    /// The confidence is not strictly between 0 and 1.
    #[error("the confidence is {0}, but must be between 0 and 1, such as 0.95")]
    Confidence(f64),
    /// The statistic was NaN or infinite on the documents or on a resample.
    #[error("the statistic is not a finite number on some draw of the documents")]
    NotFinite,
    /// The number of training seeds is 0.
    #[error("there are no seeds to resample")]
    NoSeeds,
}

impl Default for Bootstrap {
    /// 10,000 resamples, a confidence of 0.95 and the seed 0.
    fn default() -> Self {
        Self {
            resamples: 10_000,
            confidence: 0.95,
            seed: 0,
        }
    }
}

impl Bootstrap {
    /// Sets the number of resamples.
    #[must_use]
    pub fn resamples(self, resamples: usize) -> Self {
        Self { resamples, ..self }
    }

    /// Sets the share of resamples that the interval covers, between 0 and 1.
    #[must_use]
    pub fn confidence(self, confidence: f64) -> Self {
        Self { confidence, ..self }
    }

    /// Sets the seed of the draws.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The CoNLL score of `a` minus that of `b`. Both list the same documents in the same order.
    ///
    /// # Errors
    ///
    /// If the lists are empty or differ in length, or a setting is out of range.
    pub fn difference(&self, a: &[Counts], b: &[Counts]) -> Result<Difference, BootstrapError> {
        self.difference_by(a, b, Counts::conll)
    }

    /// As [`difference`](Self::difference), for any statistic of a corpus's summed counts.
    ///
    /// # Errors
    ///
    /// Also if the statistic is ever not finite.
    pub fn difference_by(
        &self,
        a: &[Counts],
        b: &[Counts],
        statistic: impl Fn(&Counts) -> f64,
    ) -> Result<Difference, BootstrapError> {
        if a.len() != b.len() {
            let (a, b) = (a.len(), b.len());
            return Err(BootstrapError::Unpaired { a, b });
        }
        self.over_seeds(a.len(), 1, |_, draw| {
            let on = |system: &[Counts]| statistic(&draw.iter().map(|&i| &system[i]).sum());
            on(a) - on(b)
        })
    }

    /// The mean of a `difference` over training seeds, with an interval over documents and seeds.
    ///
    /// `difference` takes the index of a seed and those of some documents. Each resample draws the
    /// documents, and then seeds with replacement. It draws one seed fewer than there are, since
    /// with so few a full draw would understate their variance. One seed adds no variance.
    ///
    /// ```
    /// // The documents agree, but the seeds do not.
    /// let by_seed = [2.0, -1.0, 5.0];
    /// let difference = triad_scoring::Bootstrap::default().over_seeds(30, 3, |seed, _| by_seed[seed])?;
    /// assert!(difference.estimate == 2.0 && difference.spans_zero());
    /// # Ok::<(), triad_scoring::BootstrapError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no document or no seed, a setting is out of range, or a difference is not finite.
    pub fn over_seeds(
        &self,
        documents: usize,
        seeds: usize,
        difference: impl Fn(usize, &[usize]) -> f64,
    ) -> Result<Difference, BootstrapError> {
        self.check(documents, seeds)?;
        let mean_on = |seeds: &[usize], draw: &[usize]| {
            let total: f64 = seeds.iter().map(|&seed| difference(seed, draw)).sum();
            Some(total / seeds.len() as f64)
                .filter(|mean| mean.is_finite())
                .ok_or(BootstrapError::NotFinite)
        };
        let mut draw: Vec<usize> = (0..documents).collect();
        let estimate = mean_on(&Vec::from_iter(0..seeds), &draw)?;
        let mut drawn_seeds = vec![0; (seeds - 1).max(1)];
        let mut random = SplitMix64(self.seed);
        let mut differences = Vec::new();
        for _ in 0..self.resamples {
            draw.fill_with(|| random.below(documents));
            if seeds > 1 {
                drawn_seeds.fill_with(|| random.below(seeds));
            }
            differences.push(mean_on(&drawn_seeds, &draw)?);
        }
        differences.sort_by(f64::total_cmp);
        let tail = (1.0 - self.confidence) / 2.0;
        Ok(Difference {
            estimate,
            low: quantile(&differences, tail),
            high: quantile(&differences, 1.0 - tail),
        })
    }

    fn check(&self, documents: usize, seeds: usize) -> Result<(), BootstrapError> {
        if documents == 0 {
            Err(BootstrapError::NoDocuments)
        } else if seeds == 0 {
            Err(BootstrapError::NoSeeds)
        } else if self.resamples == 0 {
            Err(BootstrapError::NoResamples)
        } else if self.confidence > 0.0 && self.confidence < 1.0 {
            Ok(())
        } else {
            Err(BootstrapError::Confidence(self.confidence))
        }
    }
}

/// Interpolates between the two nearest values, as NumPy and R do by default.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// Written out so that no dependency's update can move a published interval.
struct SplitMix64(u64);

impl SplitMix64 {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Scales a draw to `0..bound`. The bias, `bound / 2⁶⁴`, is too small to reject draws for.
    fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next()) * bound as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        let mut random = SplitMix64(0);
        assert_eq!(random.next(), 0xe220_a839_7b1d_cdaf);
        assert_eq!(random.next(), 0x6e78_9e6a_a1b9_65f4);
    }

    #[test]
    fn quantiles_interpolate() {
        let at = |share| quantile(&[1.0, 2.0, 6.0], share);
        assert_eq!(
            [0.0, 0.25, 0.5, 0.75, 1.0].map(at),
            [1.0, 1.5, 2.0, 4.0, 6.0]
        );
    }
}
