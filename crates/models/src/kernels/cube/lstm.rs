//! The LSTM recurrence in one launch, where the plain version takes a dozen for each step.
//!
//! A cube of units runs one sequence from end to end, and each unit keeps one value of its state.

use burn::backend::Cube;
use burn::backend::ops::FloatTensorOps;
use burn::tensor::Tensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::tensor::CubeTensor;
use cubecl::calculate_cube_count_elemwise;
use cubecl::prelude::*;

use super::dense::weight_grad;
use super::launch::{dims, empty, flat, upload, zeros};
use crate::kernels::operation::operation;
use crate::kernels::{Packing, plain};

/// The units that every device allows in a cube.
const MAX_WIDTH: usize = 256;
/// Software Vulkan silently ends a kernel's loops after 65,535 turns in all.
const MAX_TURNS: usize = 60_000;

pub(in crate::kernels) fn recur(
    packed: Tensor<2>,
    recurrent: Tensor<2>,
    packing: &Packing,
) -> Tensor<2> {
    let ([rows, _], [width, _]) = (packed.dims(), recurrent.dims());
    if width > MAX_WIDTH || packing.steps().len() * (width + 2) > MAX_TURNS {
        return plain::recur(packed, recurrent, packing);
    }
    operation::<Cube, CubeTensor, 2>([packed, recurrent], |inputs, _| {
        let (packed, recurrent) = (&inputs[0], inputs[1].clone());
        let (client, steps) = (packed.client.clone(), packing.steps());
        let (sequences, units) = (steps[0].len(), CubeDim::new_1d(width as u32));
        let cubes = calculate_cube_count_elemwise(&client, sequences * width, units);
        // Each sequence's length, and then where each step starts.
        let lengths = (0..sequences).map(|place| steps.partition_point(|step| step.len() > place));
        let plan = lengths.chain(steps.iter().map(|step| step.start));
        let plan = upload(plan.map(|value| value as u32).collect(), &packed.device);

        let [gates, cells] = [4 * width, width].map(|width| empty([rows, width], packed));
        let [states, last_states] = [(); 2].map(|()| zeros([rows, width], packed));
        #[rustfmt::skip]
        forward::launch(
            &client, cubes.clone(), units, flat(&plan), flat(packed), flat(&recurrent),
            flat(&gates), flat(&cells), flat(&states), flat(&last_states), sequences, width,
        );
        let pullback = move |state_grads: CubeTensor, _: &[bool]| {
            let transposed = CubeBackend::float_transpose(recurrent);
            let gate_grads = zeros(dims(&gates), &gates);
            #[rustfmt::skip]
            backward::launch(
                &client, cubes, units, flat(&plan), flat(&transposed), flat(&gates), flat(&cells),
                flat(&state_grads), flat(&gate_grads), sequences, width,
            );
            vec![
                Some(gate_grads.clone()),
                Some(weight_grad(last_states, gate_grads)),
            ]
        };
        (states, Box::new(pullback))
    })
}

#[cube]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x.clamp(-30.0, 30.0)).exp())
}

/// `tanh`, since that of some drivers overflows to NaN.
#[cube]
fn squash(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// The length of this cube's sequence. A launch may have more cubes than there are sequences.
#[cube]
fn length(plan: &[u32], sequences: usize) -> usize {
    let mut length = 0usize;
    if CUBE_POS < sequences {
        length = plan[CUBE_POS] as usize;
    }
    length
}

#[cube(launch)]
fn forward(
    plan: &[u32],
    packed: &[f32],
    recurrent: &[f32],
    gates: &mut [f32],
    cells: &mut [f32],
    states: &mut [f32],
    last_states: &mut [f32],
    sequences: usize,
    #[comptime] width: usize,
) {
    let unit = UNIT_POS as usize;
    let mut shared = Shared::<[f32]>::new_slice(width);
    let mut cell = 0.0f32;
    let mut state = 0.0f32;
    for step in 0..length(plan, sequences) {
        let row = plan[sequences + step] as usize + CUBE_POS;
        let at = row * 4 * width + unit;
        last_states[row * width + unit] = state;
        shared[unit] = state;
        sync_cube();
        let mut input = packed[at];
        let mut forget = packed[at + width];
        let mut candidate = packed[at + 2 * width];
        let mut output = packed[at + 3 * width];
        for other in 0..width {
            let (last, weight) = (shared[other], other * 4 * width + unit);
            input += last * recurrent[weight];
            forget += last * recurrent[weight + width];
            candidate += last * recurrent[weight + 2 * width];
            output += last * recurrent[weight + 3 * width];
        }
        sync_cube();
        input = sigmoid(input);
        forget = sigmoid(forget);
        candidate = squash(candidate);
        output = sigmoid(output);
        cell = forget * cell + input * candidate;
        state = output * squash(cell);
        gates[at] = input;
        gates[at + width] = forget;
        gates[at + 2 * width] = candidate;
        gates[at + 3 * width] = output;
        cells[row * width + unit] = cell;
        states[row * width + unit] = state;
    }
}

#[cube(launch)]
fn backward(
    plan: &[u32],
    transposed: &[f32],
    gates: &[f32],
    cells: &[f32],
    state_grads: &[f32],
    gate_grads: &mut [f32],
    sequences: usize,
    #[comptime] width: usize,
) {
    let unit = UNIT_POS as usize;
    let mut shared = Shared::<[f32]>::new_slice(4 * width);
    let mut cell_grad = 0.0f32;
    let mut carried = 0.0f32;
    let steps = length(plan, sequences);
    for from_end in 0..steps {
        let step = steps - 1 - from_end;
        let row = plan[sequences + step] as usize + CUBE_POS;
        let at = row * 4 * width + unit;
        let mut last_cell = 0.0f32;
        if step > 0 {
            last_cell = cells[(plan[sequences + step - 1] as usize + CUBE_POS) * width + unit];
        }
        let (input, forget) = (gates[at], gates[at + width]);
        let (candidate, output) = (gates[at + 2 * width], gates[at + 3 * width]);
        let state_grad = state_grads[row * width + unit] + carried;
        let squashed = squash(cells[row * width + unit]);
        cell_grad += state_grad * output * (1.0 - squashed * squashed);
        shared[unit] = cell_grad * candidate * input * (1.0 - input);
        shared[unit + width] = cell_grad * last_cell * forget * (1.0 - forget);
        shared[unit + 2 * width] = cell_grad * input * (1.0 - candidate * candidate);
        shared[unit + 3 * width] = state_grad * squashed * output * (1.0 - output);
        cell_grad *= forget;
        sync_cube();
        carried = 0.0;
        for other in 0..width {
            #[unroll]
            for gate in 0..4usize {
                let column = gate * width + other;
                carried += shared[column] * transposed[column * width + unit];
            }
        }
        #[unroll]
        for gate in 0..4usize {
            gate_grads[at + gate * width] = shared[unit + gate * width];
        }
        sync_cube();
    }
}
