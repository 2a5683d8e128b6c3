//! Int8 matrix multiplication, with the weights packed in the order in which they are read.

use std::ops::Range;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use pulp::Simd;

use crate::instructions::{CHUNK_STEPS, Instructions, PANEL, Panel, RUN, Sums, vectorised};
use crate::lanes::{LANES, Lanes, Line};
use crate::quantisation::{BLOCK, Operand, Quantised, UNSIGNED_ZERO};
use crate::strips;

/// A panel starts with its outputs' scales, biases, and the offsets that take [`UNSIGNED_ZERO`] out
/// of their sums again.
type Header = [[u32; PANEL]; 3];
const HEADER_LINES: usize = size_of::<Header>() / size_of::<Line>();
/// `(Φ(x) - ½) / x` as a polynomial in `x²`, for `x` within 4 of 0. GELU is then right to 3e-4.
const NORMAL: [f32; 7] = [
    2.368_345_3e-8,
    -1.652_768_2e-6,
    4.923_996e-5,
    -8.292_253_5e-4,
    8.865_645e-3,
    -6.484_686e-2,
    0.398_172_3,
];

/// How a linear layer is laid out: its centre, and then a panel for each [`PANEL`] outputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub(crate) instructions: Instructions,
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
}

/// What becomes of a linear layer's output.
#[derive(Clone, Copy)]
pub(crate) enum Epilogue {
    Store,
    Gelu,
    /// It is added to what is there.
    Residual,
}

impl Layout {
    pub(crate) fn lines(self) -> usize {
        self.centre_lines() + self.outputs.div_ceil(PANEL) * self.panel_lines()
    }

    fn depth(self) -> usize {
        self.inputs.next_multiple_of(BLOCK)
    }

    fn centre_lines(self) -> usize {
        self.depth() / LANES
    }

    fn weight_lines(self) -> usize {
        PANEL * self.depth() / size_of::<Line>()
    }

    fn panel_lines(self) -> usize {
        let runs = usize::from(self.instructions.sums_in_16_bits()) * self.depth() / RUN;
        HEADER_LINES + self.weight_lines() + runs * PANEL / LANES
    }

    /// The header and the rest of an output's panel.
    fn panel_of(self, output: usize, packed: &mut [Line]) -> (&mut Header, &mut [Line]) {
        let panel = &mut packed[self.centre_lines() + output / PANEL * self.panel_lines()..];
        let (header, rest) = panel[..self.panel_lines()].split_at_mut(HEADER_LINES);
        (&mut cast_slice_mut(header)[0], rest)
    }

    /// Quantises `weights`, a row for each output, into zeroed lines.
    pub(crate) fn pack(self, weights: &[f32], biases: &[f32], packed: &mut [Line]) {
        let (instructions, mut strip, mut quantised) =
            (self.instructions, Vec::new(), Quantised::default());
        for (at, rows) in weights.chunks(LANES * self.inputs).enumerate() {
            strips::from_rows(instructions, rows, self.inputs, &mut strip);
            quantised.fill(instructions, &strip, self.inputs, Operand::Weights);
            for lane in 0..rows.len() / self.inputs {
                let (output, scale) = (at * LANES + lane, quantised.scales[0].0[lane]);
                let row = Vec::from_iter(quantised.bytes.iter().map(|line| line.0[lane]));
                let (header, rest) = self.panel_of(output, packed);
                header[0][output % PANEL] = scale;
                header[1][output % PANEL] = biases[output].to_bits();
                header[2][output % PANEL] = self.place(output % PANEL, &row, rest) as u32;
            }
        }
    }

    /// Writes an output's quantised `row` into its [`Panel`], and returns the offset of its sum.
    fn place(self, output: usize, row: &[u32], panel: &mut [Line]) -> i32 {
        let tile = self.instructions.tile_outputs();
        let index =
            |part: usize, parts: usize| (output / tile * parts + part) * tile + output % tile;
        let (weights, run_offsets) = panel.split_at_mut(self.weight_lines());
        let chunks = row.as_chunks::<CHUNK_STEPS>().0;
        for (at, &chunk) in chunks.iter().enumerate() {
            weights[index(at, chunks.len())] = Line(chunk);
        }
        let row: &[i8] = cast_slice(row);
        if self.instructions.sums_in_16_bits() {
            let runs = row.as_chunks().0;
            for (at, run) in runs.iter().enumerate() {
                cast_slice_mut(run_offsets)[index(at, runs.len())] = run_offset(run);
            }
            return 0;
        }
        let zero = i32::from(self.instructions.has_unsigned_states()) * i32::from(UNSIGNED_ZERO);
        -zero * row.iter().copied().map(i32::from).sum::<i32>()
    }

    /// Makes the packed layer subtract `centre` from each row, and adds the centre's exact product
    /// to the biases. Most of an outlier feature is the same for every word, and so escapes
    /// quantisation.
    pub(crate) fn centre(
        self,
        weights: &[f32],
        biases: &[f32],
        centre: &[f32],
        packed: &mut [Line],
    ) {
        cast_slice_mut(packed)[..self.inputs].copy_from_slice(centre);
        for (output, (row, bias)) in weights.chunks_exact(self.inputs).zip(biases).enumerate() {
            self.panel_of(output, packed).0[1][output % PANEL] =
                (bias + dot(row, centre)).to_bits();
        }
    }

    /// Quantises some `strips` as this layer's `input`.
    pub(crate) fn read(self, packed: &[Line], strips: &[Line], input: &mut Quantised) {
        let centre = Operand::States(cast_slice(&packed[..self.centre_lines()]));
        input.fill(self.instructions, strips, self.inputs, centre);
    }

    /// Computes some `outputs`, which start a panel, into strips of that width.
    pub(crate) fn multiply(
        self,
        packed: &[Line],
        input: &Quantised,
        outputs: Range<usize>,
        epilogue: Epilogue,
        strips: &mut [Line],
    ) {
        let (instructions, width, steps) = (self.instructions, outputs.len(), self.depth() / 4);
        let panels = packed[self.centre_lines()..].chunks_exact(self.panel_lines());
        let mut sums: [Sums; 2] = [[Line::default(); PANEL]; 2];
        let kernel = instructions.kernel();
        for (first, panel) in (0..width)
            .step_by(PANEL)
            .zip(panels.skip(outputs.start / PANEL))
        {
            let (header, rest) = panel.split_at(HEADER_LINES);
            let (weights, run_offsets) = rest.split_at(self.weight_lines());
            let (header, run_offsets) = (&cast_slice(header)[0], cast_slice(run_offsets));
            for (pair, scales) in input.scales.chunks(2).enumerate() {
                let panel = Panel {
                    weights,
                    run_offsets,
                    // Each of the first four pairs of strips fetches a quarter of the next panel.
                    ahead: (panel.as_ptr_range().end).wrapping_add(pair % 4 * panel.len() / 4),
                };
                let states = &input.bytes[2 * pair * steps..][..scales.len() * steps];
                kernel.multiply(panel, states, &mut sums[..scales.len()]);
                for (at, (sums, &scales)) in sums.iter().zip(scales).enumerate() {
                    let strip = &mut strips[(2 * pair + at) * width..][first..width];
                    vectorised!(instructions, |simd| {
                        finish(simd, sums, scales, header, epilogue, strip)
                    });
                }
            }
        }
    }
}

/// They wrap, as the sums that start from them do on their way to a result that fits.
fn run_offset(weights: &[i8; RUN]) -> u32 {
    let mut sums = [0_i16; 2];
    for (at, &weight) in weights.iter().enumerate() {
        sums[at / 2 % 2] += i16::from(weight);
    }
    cast(sums.map(|sum| sum.wrapping_mul(-i16::from(UNSIGNED_ZERO))))
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (one, other) in one.chunks(LANES).zip(other.chunks(LANES)) {
        for ((sum, one), other) in sums.iter_mut().zip(one).zip(other) {
            *sum += one * other;
        }
    }
    for half in [8, 4, 2, 1] {
        (0..half).for_each(|at| sums[at] += sums[at + half]);
    }
    sums[0]
}

#[inline(always)]
fn finish<S: Simd>(
    simd: S,
    sums: &Sums,
    row_scales: Line,
    [scales, biases, offsets]: &Header,
    epilogue: Epilogue,
    strip: &mut [Line],
) {
    for at in 0..PANEL.min(strip.len()) {
        let sum = Lanes::new(simd, sums[at]).wrapping_add(Lanes::splat_bits(simd, offsets[at]));
        let value = (sum.to_floats() * Lanes::new(simd, row_scales)).mul_add(
            Lanes::splat_bits(simd, scales[at]),
            Lanes::splat_bits(simd, biases[at]),
        );
        strip[at] = match epilogue {
            Epilogue::Store => value.line,
            Epilogue::Gelu => gelu(simd, value).line,
            Epilogue::Residual => (value + Lanes::new(simd, strip[at])).line,
        };
    }
}

#[inline(always)]
pub(crate) fn gelu<S: Simd>(simd: S, x: Lanes<S>) -> Lanes<S> {
    let near = x.max(Lanes::splat(simd, -4.0)).min(Lanes::splat(simd, 4.0));
    x * near.mul_add((near * near).polynomial(NORMAL), Lanes::splat(simd, 0.5))
}
