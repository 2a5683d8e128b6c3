//! The instruction set that the kernels run on, chosen at run time.

#![expect(
    unsafe_code,
    reason = "these instructions exist only on some processors"
)]

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod amx;
#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(target_arch = "x86_64")]
mod vnni;

use std::ffi::OsString;
use std::fmt;

use crate::lanes::{LANES, Line};

/// The environment variable that overrides the choice.
const VARIABLE: &str = "TRIAD_INSTRUCTIONS";
/// The outputs that one call of a kernel computes: a multiple of every kernel's tile.
pub(crate) const PANEL: usize = 96;
/// A step is four features, and a chunk is the steps whose weights fill a line.
pub(crate) const CHUNK_STEPS: usize = LANES;
/// The features whose products AVX2 sums in 16 bits, in two halves that take turns by pairs. That
/// doubles its speed, at the price of coarser quantisation.
pub(crate) const RUN: usize = 32;

/// A strip's sums for each output of a panel.
pub(crate) type Sums = [Line; PANEL];

/// The weights of [`PANEL`] outputs.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    expect(dead_code, reason = "only x86 has offsets and prefetches")
)]
pub(crate) struct Panel<'a> {
    /// Tile by tile and then chunk by chunk, a line for each output of the tile.
    pub(crate) weights: &'a [Line],
    /// For sums in 16 bits: tile by tile and then run by run, where each output's two sums start.
    pub(crate) run_offsets: &'a [u32],
    /// Weights that are needed later, and worth prefetching. It may dangle.
    pub(crate) ahead: *const Line,
}

/// A matrix, and the distance between its rows.
type Strided<T> = (T, usize);

/// An instruction set's kernels. Calling one is safe if the processor `is_supported`.
struct Kernels {
    name: &'static str,
    is_supported: fn() -> bool,
    vectors: fn() -> Option<Vectors>,
    /// The outputs whose sums stay in registers.
    tile_outputs: usize,
    has_unsigned_states: bool,
    sums_in_16_bits: bool,
    /// Called before and after a series of `multiply`.
    enter: unsafe fn(),
    leave: unsafe fn(),
    multiply: unsafe fn(Panel<'_>, &[Line], &mut [Sums]),
    multiply_pairs: unsafe fn(&[Line], &[Line], &mut [Line; LANES]),
    /// Transposes eight rows and columns.
    transpose: unsafe fn(Strided<&[f32]>, Strided<&mut [f32]>),
}

/// Fastest first.
const ALL: &[&Kernels] = &[
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    &amx::AMX,
    #[cfg(target_arch = "x86_64")]
    &vnni::AVX512_VNNI,
    #[cfg(target_arch = "x86_64")]
    &vnni::AVX_VNNI,
    #[cfg(target_arch = "x86_64")]
    &avx2::AVX2,
    #[cfg(target_arch = "aarch64")]
    &arm::DOT_PRODUCT,
    &portable::PORTABLE,
];

/// The registers of the elementwise code.
#[derive(Clone, Copy)]
pub(crate) enum Vectors {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    #[cfg(not(target_arch = "aarch64"))]
    Scalar,
}

/// Evaluates `work`, compiled for the instructions' registers. That reaches only what is inlined
/// into it, so all that it calls is `#[inline(always)]`.
macro_rules! vectorised {
    ($instructions:expr, |$simd:ident| $work:expr) => {{
        use $crate::instructions::Vectors;
        match $instructions.vectors() {
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            Vectors::Neon($simd) => $work,
            #[cfg(not(target_arch = "aarch64"))]
            Vectors::Scalar => {
                let $simd = pulp::Scalar;
                $work
            }
        }
    }};
}
pub(crate) use vectorised;

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Instructions {
    kernels: &'static Kernels,
    vectors: Vectors,
}

/// The environment names an instruction set that this processor lacks.
#[derive(Debug, thiserror::Error)]
#[error("{VARIABLE} is {name:?}, and on this processor must be one of: {available}")]
pub struct UnknownInstructions {
    name: OsString,
    available: String,
}

impl Instructions {
    /// Those that this processor supports, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        ALL.iter().copied().filter_map(Self::new)
    }

    fn new(kernels: &'static Kernels) -> Option<Self> {
        let vectors = (kernels.vectors)().filter(|_| (kernels.is_supported)())?;
        Some(Self { kernels, vectors })
    }

    /// The fastest, or the one that `TRIAD_INSTRUCTIONS` names.
    pub fn chosen() -> Result<Self, UnknownInstructions> {
        let name = std::env::var_os(VARIABLE).unwrap_or_default();
        let mut allowed = (ALL.iter().copied()).filter(|set| name.is_empty() || name == set.name);
        allowed
            .find_map(Self::new)
            .ok_or_else(|| UnknownInstructions {
                name,
                available: Vec::from_iter(Self::available().map(Self::name)).join(", "),
            })
    }

    /// What `TRIAD_INSTRUCTIONS` calls it.
    pub fn name(self) -> &'static str {
        self.kernels.name
    }

    pub(crate) fn vectors(self) -> Vectors {
        self.vectors
    }

    pub(crate) fn tile_outputs(self) -> usize {
        self.kernels.tile_outputs
    }

    pub(crate) fn has_unsigned_states(self) -> bool {
        self.kernels.has_unsigned_states
    }

    pub(crate) fn sums_in_16_bits(self) -> bool {
        self.kernels.sums_in_16_bits
    }

    /// Prepares this thread for int8 products. It may hold one kernel at a time.
    pub(crate) fn kernel(self) -> Kernel {
        // SAFETY: `new` has seen that the processor supports these kernels.
        unsafe { (self.kernels.enter)() };
        Kernel(self.kernels)
    }

    /// For each lane of `left`, its dot product with every lane of `right`. The lanes of both hold
    /// pairs of 16-bit integers, and the sums run over their lines.
    pub(crate) fn multiply_pairs(self, left: &[Line], right: &[Line], sums: &mut [Line; LANES]) {
        // SAFETY: as above.
        unsafe { (self.kernels.multiply_pairs)(left, right, sums) }
    }

    pub(crate) fn transpose(
        self,
        [rows, columns]: [usize; 2],
        (from, from_stride): Strided<&[f32]>,
        (to, to_stride): Strided<&mut [f32]>,
    ) {
        for column in (0..columns).step_by(8) {
            for row in (0..rows).step_by(8) {
                let from = (&from[row * from_stride + column..], from_stride);
                let to = (&mut to[column * to_stride + row..], to_stride);
                match [rows - row, columns - column].map(|rest| rest.min(8)) {
                    // SAFETY: as above.
                    [8, 8] => unsafe { (self.kernels.transpose)(from, to) },
                    shape => portable::transpose(shape, from, to),
                }
            }
        }
    }
}

impl fmt::Debug for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A thread that is ready for int8 products.
pub(crate) struct Kernel(&'static Kernels);

impl Kernel {
    /// Writes the sums of one or two strips of quantised `states` with a panel.
    pub(crate) fn multiply(&self, panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
        let chunks = panel.weights.len() / PANEL;
        assert!(chunks > 0 && matches!(sums.len(), 1 | 2));
        assert_eq!(states.len(), sums.len() * chunks * CHUNK_STEPS);
        // SAFETY: the processor supports the kernel, `enter` has run, and the sizes agree.
        unsafe { (self.0.multiply)(panel, states, sums) }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: the processor supports the kernel.
        unsafe { (self.0.leave)() }
    }
}

/// Each tile's chunks of weights, with the index of its first output.
#[inline(always)]
fn tiles<const OUTPUTS: usize>(
    panel: Panel<'_>,
) -> impl Iterator<Item = (usize, &[[Line; OUTPUTS]])> {
    let chunks = panel.weights.as_chunks().0;
    (0..PANEL)
        .step_by(OUTPUTS)
        .zip(chunks.chunks_exact(panel.weights.len() / PANEL))
}

/// Each strip's chunks of states.
#[inline(always)]
fn strips(states: &[Line], count: usize) -> impl Iterator<Item = &[[Line; CHUNK_STEPS]]> {
    let chunks = states.as_chunks().0;
    chunks.chunks_exact(chunks.len() / count)
}
