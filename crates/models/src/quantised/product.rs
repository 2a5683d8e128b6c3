//! A linear layer in 8 bits, with its weights packed in the order in which they are read.

use bytemuck::{cast, cast_slice, cast_slice_mut, from_bytes};
use pulp::Simd;

use super::instructions::{Instructions, fused};
use super::rounding::{BLOCK, Rounded};
use crate::kernels::View;

/// The rows and columns of the sums that stay in registers.
pub(super) const ROWS: usize = 6;
pub(super) const COLUMNS: usize = 64;
pub(super) type Tile = [[i32; COLUMNS]; ROWS];
/// Four weights of each column.
pub(super) type Step = [[i8; 4]; COLUMNS];

/// What an unsigned byte adds to a signed number.
const UNSIGNED_ZERO: u8 = 128;
/// A panel of columns starts with three rows of 32-bit numbers: scales, biases, and the offsets
/// that take [`UNSIGNED_ZERO`] out again.
const HEADER_STEPS: usize = 3;

/// A linear layer's sizes, which say how its bytes are laid out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Product {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

/// Memory that products use again.
#[derive(Default)]
pub(super) struct Scratch {
    rounded: Rounded,
    floats: [Vec<f32>; 3],
}

impl Product {
    pub(super) fn bytes(self) -> usize {
        self.outputs.div_ceil(COLUMNS) * self.panel_steps() * size_of::<Step>()
    }

    /// The distance between the rows that it writes.
    pub(super) fn stride(self) -> usize {
        self.outputs.next_multiple_of(COLUMNS)
    }

    fn depth(self) -> usize {
        self.inputs.next_multiple_of(BLOCK)
    }

    fn panel_steps(self) -> usize {
        HEADER_STEPS + self.depth() / 4
    }

    /// Writes `weights`, a row for each output, over zeros. The bytes are the same on every
    /// processor.
    pub(super) fn pack(self, weights: &[f32], biases: &[f32], bytes: &mut [u8]) {
        let mut rounded = Rounded::default();
        rounded.fill::<pulp::Scalar>(weights.chunks_exact(self.inputs), 0);
        let steps: &mut [Step] = cast_slice_mut(bytes);
        for (output, row) in rounded.bytes.chunks_exact(self.depth()).enumerate() {
            let row: &[i8] = cast_slice(row);
            let offset =
                -i32::from(UNSIGNED_ZERO) * row.iter().copied().map(i32::from).sum::<i32>();
            let header = [
                rounded.scales[output].to_ne_bytes(),
                biases[output].to_ne_bytes(),
                offset.to_ne_bytes(),
            ];
            let fours = cast_slice(&header).iter().chain(row.as_chunks().0);
            for (step, four) in steps[output / COLUMNS * self.panel_steps()..]
                .iter_mut()
                .zip(fours)
            {
                step[output % COLUMNS] = *four;
            }
        }
    }

    /// Writes `finish(row · weights + bias)` for each of the `rows`, a [`stride`](Self::stride)
    /// apart.
    #[inline(always)]
    pub(super) fn forward<'a, S: Simd>(
        self,
        (instructions, bytes): (Instructions, &[u8]),
        rows: impl Iterator<Item = &'a [f32]>,
        finish: impl Fn(f32) -> f32,
        output: &mut [f32],
        Scratch { rounded, floats }: &mut Scratch,
    ) {
        let zero = match instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::X86(extension) if extension.is_unsigned() => UNSIGNED_ZERO,
            _ => 0,
        };
        rounded.fill::<S>(rows, zero);
        let (count, depth, stride) = (rounded.scales.len(), self.depth(), self.stride());
        rounded
            .bytes
            .resize(count.next_multiple_of(ROWS) * depth, 0);
        let panels = cast_slice::<_, Step>(bytes).chunks_exact(self.panel_steps());
        for (at, panel) in panels.enumerate() {
            let (header, weights) = panel.split_at(HEADER_STEPS);
            let [scales, biases]: [[f32; COLUMNS]; 2] = cast([header[0], header[1]]);
            if let Instructions::Portable = instructions {
                in_floats(&rounded.bytes, weights, at == 0, floats);
            }
            let mut sums: Tile = [[0; COLUMNS]; ROWS];
            for (tile, own_scales) in rounded.scales.chunks(ROWS).enumerate() {
                match instructions {
                    #[cfg(target_arch = "x86_64")]
                    Instructions::X86(extension) => {
                        let rows = &rounded.bytes[tile * ROWS * depth..];
                        extension.tile(
                            rows,
                            weights,
                            from_bytes(cast_slice(&header[2])),
                            &mut sums,
                        );
                    }
                    Instructions::Portable => {
                        let exact = &floats[2][tile * ROWS * COLUMNS..];
                        for (sum, &exact) in sums.as_flattened_mut().iter_mut().zip(exact) {
                            *sum = exact as i32;
                        }
                    }
                }
                for (row, (sums, &own)) in sums.iter().zip(own_scales).enumerate() {
                    let output =
                        &mut output[(tile * ROWS + row) * stride + at * COLUMNS..][..COLUMNS];
                    for column in 0..COLUMNS {
                        let sum = sums[column] as f32 * own;
                        output[column] = finish(fused::<S>(sum, scales[column], biases[column]));
                    }
                }
            }
        }
    }
}

/// The same sums from `gemm`, which is fast on every processor. Floats hold integers up to 2²⁴
/// exactly, and an encoder's sums stay far below that.
#[inline(always)]
fn in_floats(rows: &[u8], panel: &[Step], are_new: bool, [left, right, sums]: &mut [Vec<f32>; 3]) {
    if are_new {
        left.clear();
        left.extend(rows.iter().map(|&byte| f32::from(byte as i8)));
    }
    right.resize(4 * panel.len() * COLUMNS, 0.0);
    for (step, lines) in panel.iter().zip(right.as_chunks_mut::<{ 4 * COLUMNS }>().0) {
        for line in 0..4 {
            for column in 0..COLUMNS {
                let four: i32 = bytemuck::cast(step[column]);
                lines[line * COLUMNS + column] =
                    (i32::from_le(four) << (24 - 8 * line) >> 24) as f32;
            }
        }
    }
    sums.clear();
    View::new(left, 4 * panel.len()).times_onto(View::new(right, COLUMNS), sums, 1);
}
