//! The only source of randomness in a network: its initial weights and its dropout masks.

use burn::tensor::{Device, Tensor, TensorData};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::kernels::{self, Mask};

/// A seeded random number generator (RNG).
///
/// Burn's own generator is shared by the whole process, so two runs on two threads would
/// disturb each other. This one belongs to its caller and is the same on every device.
#[derive(Debug)]
pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    /// The stream named by `path`, such as a seed, an epoch and a step.
    ///
    /// Naming streams lets a resumed run continue without storing a generator's state.
    pub fn new(path: &[u64]) -> Self {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
        for part in path {
            generator = Xoshiro256PlusPlus::seed_from_u64(generator.next_u64() ^ part);
        }
        Self(generator)
    }

    /// The numbers below `count` in a random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_cached_key(|_| self.0.next_u64());
        order
    }

    /// A number below `bound`, which may not be 0.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// Values drawn uniformly from `-bound..bound`.
    pub(crate) fn uniform(&mut self, shape: [usize; 2], bound: f32, device: &Device) -> Tensor<2> {
        let values: Vec<f32> = (0..shape[0] * shape[1])
            .map(|_| ((self.0.next_u64() >> 40) as f32 / (1 << 23) as f32 - 1.0) * bound)
            .collect();
        Tensor::from_data(TensorData::new(values, shape), device)
    }

    fn dropout_mask(&mut self, count: usize, rate: f32) -> Mask {
        let dropped_below = (rate * 65536.0) as u16;
        let mut kept = Vec::with_capacity(count);
        let mut bits = [0; 4096];
        while kept.len() < count {
            let bits = &mut bits[..2 * (count - kept.len()).min(2048)];
            self.0.fill_bytes(bits);
            let keep = |&draw: &[u8; 2]| u8::from(u16::from_le_bytes(draw) >= dropped_below);
            kept.extend(bits.as_chunks().0.iter().map(keep));
        }
        let scale = 1.0 / (1.0 - rate);
        Mask { kept, scale }
    }
}

/// Whether a pass through a network trains it, and so applies dropout.
pub(crate) enum Mode<'a> {
    Training(&'a mut SeededRng),
    Inference,
}

impl Mode<'_> {
    /// A dropout mask for `values` values, padding aside, if there is dropout.
    pub(crate) fn mask(&mut self, values: usize, rate: f32) -> Option<Mask> {
        match self {
            Self::Training(rng) if rate > 0.0 => Some(rng.dropout_mask(values, rate)),
            _ => None,
        }
    }

    /// In training, a number below `bound`.
    pub(crate) fn draw(&mut self, bound: usize) -> Option<usize> {
        match self {
            Self::Training(rng) => Some(rng.below(bound)),
            Self::Inference => None,
        }
    }

    /// Dropout on a tensor that has `rows` rows before its padding.
    pub(crate) fn dropout(&mut self, input: Tensor<2>, rows: usize, rate: f32) -> Tensor<2> {
        let mask = self.mask(rows * input.dims()[1], rate);
        kernels::dropout(input, mask)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropout_drops_at_its_rate_and_keeps_the_mean() {
        let mask = SeededRng::new(&[1]).dropout_mask(100_001, 0.3);
        let dropped = mask.kept.iter().filter(|&&kept| kept == 0).count();
        let mean = (mask.kept.len() - dropped) as f32 * mask.scale / 100_001.0;
        assert!((29_000..31_000).contains(&dropped), "{dropped}");
        assert!((mean - 1.0).abs() < 0.01, "{mean}");
    }

    #[test]
    fn a_path_names_one_stream() {
        let order = |path: &[u64]| SeededRng::new(path).permutation(20);
        assert_eq!(order(&[1, 2]), order(&[1, 2]));
        assert_ne!(order(&[1, 2]), order(&[2, 1]));
    }
}
