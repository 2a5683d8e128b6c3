//! Int8 matrix multiplication, with the weights packed in the order in which they are read.

use bytemuck::{cast, cast_slice, cast_slice_mut, from_bytes};
use pulp::Simd;

use super::instructions::{Instructions, fused};
use super::quantisation::{BLOCK, Operand, QuantisedRows, RUN, UNSIGNED_ZERO};
use crate::kernels::View;
use crate::kernels::lanes::dot;

/// The rows and columns of the sums that stay in registers.
pub(super) const ROWS: usize = 6;
pub(super) const COLUMNS: usize = 64;
pub(super) type Tile = [[i32; COLUMNS]; ROWS];
/// Four weights of each column.
pub(super) type Step = [[i8; 4]; COLUMNS];

/// A panel of columns starts with three rows of 32-bit numbers: scales, biases, and the offsets
/// that take [`UNSIGNED_ZERO`] out again. After its weights come the offsets of each half of each
/// [`RUN`], in 16 bits.
const HEADER_STEPS: usize = 3;

/// Some columns' weights, and their offsets for sums in 32 bits and in 16.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(target_arch = "x86_64"),
    expect(dead_code, reason = "floats need no offsets")
)]
pub(super) struct Panel<'a> {
    pub(super) weights: &'a [Step],
    pub(super) offsets: &'a [i32; COLUMNS],
    pub(super) run_offsets: &'a [Step],
}

/// A linear layer's sizes, which say how its bytes are laid out: its centre, and then its panels.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinearLayout {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
}

/// Buffers that the linear layers reuse.
#[derive(Default)]
pub(super) struct Scratch {
    quantised: QuantisedRows,
    floats: [Vec<f32>; 3],
    /// For calibration: if present, each linear layer appends the mean of its input rows.
    pub(super) means: Option<Vec<Vec<f32>>>,
}

impl LinearLayout {
    pub(super) fn bytes(self) -> usize {
        self.centre_bytes()
            + self.outputs.div_ceil(COLUMNS) * self.panel_steps() * size_of::<Step>()
    }

    fn centre_bytes(self) -> usize {
        self.depth() * size_of::<f32>()
    }

    /// The distance between the rows that it writes.
    pub(super) fn stride(self) -> usize {
        self.outputs.next_multiple_of(COLUMNS)
    }

    fn depth(self) -> usize {
        self.inputs.next_multiple_of(BLOCK)
    }

    fn panel_steps(self) -> usize {
        HEADER_STEPS + self.depth() / 4 + self.depth() / RUN
    }

    /// Quantises `weights`, a row for each output, into zeroed `bytes`.
    pub(super) fn pack(
        self,
        weights: &[f32],
        biases: &[f32],
        instructions: Instructions,
        bytes: &mut [u8],
    ) {
        let mut quantised = QuantisedRows::default();
        quantised.fill(
            weights.chunks_exact(self.inputs),
            Operand::Weights,
            instructions,
        );
        let steps: &mut [Step] = cast_slice_mut(&mut bytes[self.centre_bytes()..]);
        for (output, row) in quantised.bytes.chunks_exact(self.depth()).enumerate() {
            let row: &[i8] = cast_slice(row);
            let offset =
                -i32::from(UNSIGNED_ZERO) * row.iter().copied().map(i32::from).sum::<i32>();
            let header = [
                quantised.scales[output].to_ne_bytes(),
                biases[output].to_ne_bytes(),
                offset.to_ne_bytes(),
            ];
            let offsets = row.as_chunks().0.iter().map(run_offsets);
            let fours = cast_slice(&header).iter().chain(row.as_chunks().0);
            for (step, four) in steps[output / COLUMNS * self.panel_steps()..]
                .iter_mut()
                .zip(fours.copied().chain(offsets))
            {
                step[output % COLUMNS] = four;
            }
        }
    }

    /// Makes the packed layer subtract `centre` from each row, and adds the centre's exact product
    /// to the biases. Most of an outlier feature is the same for every word, and so escapes
    /// quantisation.
    pub(super) fn centre(self, weights: &[f32], biases: &[f32], centre: &[f32], bytes: &mut [u8]) {
        let (stored_centre, panels) = bytes.split_at_mut(self.centre_bytes());
        cast_slice_mut(stored_centre)[..self.inputs].copy_from_slice(centre);
        let steps: &mut [Step] = cast_slice_mut(panels);
        for (output, (row, bias)) in weights.chunks_exact(self.inputs).zip(biases).enumerate() {
            let header = &mut steps[output / COLUMNS * self.panel_steps()..];
            header[1][output % COLUMNS] = cast(bias + dot(row, centre));
        }
    }

    /// Writes `activation(row · weights + bias)` for each of the `rows`, a [`stride`](Self::stride)
    /// apart.
    #[inline(always)]
    pub(super) fn forward<'a, S: Simd>(
        self,
        instructions: Instructions,
        bytes: &[u8],
        rows: impl Iterator<Item = &'a [f32]> + Clone,
        activation: impl Fn(f32) -> f32,
        output: &mut [f32],
        Scratch {
            quantised,
            floats,
            means,
        }: &mut Scratch,
    ) {
        if let Some(means) = means {
            means.push(mean(&Vec::from_iter(rows.clone())));
        }
        let (centre, bytes) = bytes.split_at(self.centre_bytes());
        quantised.fill(rows, Operand::States(cast_slice(centre)), instructions);
        let (count, depth, stride) = (quantised.scales.len(), self.depth(), self.stride());
        quantised
            .bytes
            .resize(count.next_multiple_of(ROWS) * depth, 0);
        let panels = cast_slice::<_, Step>(bytes).chunks_exact(self.panel_steps());
        for (at, panel) in panels.enumerate() {
            let (header, rest) = panel.split_at(HEADER_STEPS);
            let (weights, run_offsets) = rest.split_at(depth / 4);
            let [scales, biases]: [[f32; COLUMNS]; 2] = cast([header[0], header[1]]);
            let panel = Panel {
                weights,
                offsets: from_bytes(cast_slice(&header[2])),
                run_offsets,
            };
            match instructions {
                #[cfg(target_arch = "x86_64")]
                Instructions::X86(_) => {}
                Instructions::Portable => {
                    in_floats(&quantised.bytes, panel.weights, at == 0, floats)
                }
            }
            let mut sums: Tile = [[0; COLUMNS]; ROWS];
            for (tile, row_scales) in quantised.scales.chunks(ROWS).enumerate() {
                match instructions {
                    #[cfg(target_arch = "x86_64")]
                    Instructions::X86(extension) => {
                        let rows = &quantised.bytes[tile * ROWS * depth..];
                        extension.tile(rows, tile, panel, &mut sums);
                    }
                    Instructions::Portable => {
                        let exact = &floats[2][tile * ROWS * COLUMNS..];
                        for (sum, &exact) in sums.as_flattened_mut().iter_mut().zip(exact) {
                            *sum = exact as i32;
                        }
                    }
                }
                for (row, (sums, &row_scale)) in sums.iter().zip(row_scales).enumerate() {
                    let output =
                        &mut output[(tile * ROWS + row) * stride + at * COLUMNS..][..COLUMNS];
                    for column in 0..COLUMNS {
                        let sum = sums[column] as f32 * row_scale;
                        output[column] =
                            activation(fused::<S>(sum, scales[column], biases[column]));
                    }
                }
            }
        }
    }
}

fn mean(rows: &[&[f32]]) -> Vec<f32> {
    let column = |at: usize| rows.iter().map(|row| row[at]).sum::<f32>() / rows.len() as f32;
    (0..rows[0].len()).map(column).collect()
}

/// They wrap, as the sums that start from them do on their way to a result that fits.
fn run_offsets(weights: &[i8; RUN]) -> [i8; 4] {
    let mut sums = [0_i16; 2];
    for (at, &weight) in weights.iter().enumerate() {
        sums[at / 2 % 2] += i16::from(weight);
    }
    cast(sums.map(|sum| sum.wrapping_mul(-i16::from(UNSIGNED_ZERO))))
}

/// The portable kernel: computes the integer sums with `gemm`, which is fast on every processor.
/// Floats hold integers up to 2²⁴ exactly, and an encoder's sums stay far below that.
#[inline(always)]
fn in_floats(rows: &[u8], panel: &[Step], are_new: bool, [left, right, sums]: &mut [Vec<f32>; 3]) {
    if are_new {
        left.clear();
        left.extend(
            rows.iter()
                .map(|&byte| f32::from(byte) - f32::from(UNSIGNED_ZERO)),
        );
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
