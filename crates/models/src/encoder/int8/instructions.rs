//! The SIMD instruction set that the int8 layers run on, chosen at run time.

use pulp::{Simd, WithSimd};

#[cfg(target_arch = "x86_64")]
use super::x86;
use crate::Error;

/// The environment variable that overrides the choice.
const VARIABLE: &str = "TRIAD_INSTRUCTIONS";

/// Only [`available`](Self::available) makes one, so holding one proves that it can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instructions {
    #[cfg(target_arch = "x86_64")]
    X86(x86::Extension),
    /// What every processor of its architecture has, which on ARM includes NEON.
    Portable,
}

impl Instructions {
    /// Those that this processor supports, fastest first.
    pub(crate) fn available() -> Vec<Self> {
        let portable = [Self::Portable].into_iter();
        #[cfg(target_arch = "x86_64")]
        let portable = x86::Extension::available().map(Self::X86).chain(portable);
        portable.collect()
    }

    /// The fastest, or those that the environment names.
    pub(crate) fn chosen() -> Result<Self, Error> {
        let all = Self::available();
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(all[0]);
        };
        all.iter()
            .copied()
            .find(|set| set.name() == name)
            .ok_or_else(|| {
                let names = Vec::from_iter(all.iter().map(|set| set.name())).join(", ");
                Error::Instructions(format!(
                    "{VARIABLE} is {name:?}, and on this processor must be one of: {names}"
                ))
            })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => extension.name(),
            Self::Portable => "portable",
        }
    }

    pub(super) fn sums_in_16_bits(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => extension.sums_in_16_bits(),
            Self::Portable => false,
        }
    }

    /// Compiles `work` for these instructions. That reaches only what is inlined into it.
    pub(super) fn run(self, work: impl WithSimd<Output = ()>) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => extension.run(work),
            Self::Portable if cfg!(target_arch = "x86_64") => pulp::Scalar.vectorize(work),
            Self::Portable => pulp::Arch::new().dispatch(work),
        }
    }
}

/// `a b + c`, in one step wherever that is an instruction.
#[inline(always)]
pub(super) fn fused<S: Simd>(a: f32, b: f32, c: f32) -> f32 {
    if S::F32_LANES > 1 {
        a.mul_add(b, c)
    } else {
        a * b + c
    }
}

/// The coefficients start with the highest power's.
#[inline(always)]
pub(super) fn polynomial<S: Simd, const N: usize>(coefficients: [f32; N], x: f32) -> f32 {
    let mut sum = coefficients[0];
    for &coefficient in &coefficients[1..] {
        sum = fused::<S>(sum, x, coefficient);
    }
    sum
}

/// Added to a small number, it leaves the nearest integer in the sum's lowest bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
