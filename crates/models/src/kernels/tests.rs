use burn::tensor::Device;

use super::*;
use crate::layers::{assert_close, values};
use crate::noise::Noise;

fn init(device: &Device) -> Init<'_> {
    let noise = Noise::new(&[7]);
    Init { noise, device }
}

fn sequences() -> Vec<Vec<usize>> {
    vec![
        vec![3, 1],
        vec![0, 1, 2, 3, 4, 1, 5],
        vec![5],
        vec![2, 2, 4],
    ]
}

/// The textbook equations on one sequence, in scalars.
fn last_state(direction: &Direction, table: &Tensor<2>, sequence: &[usize]) -> Vec<f32> {
    let [width, _] = direction.recurrent.dims();
    let projected = values(direction.input.forward(table.clone()));
    let recurrent = values(direction.recurrent.val());
    let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
    let (mut state, mut cell) = (vec![0.0; width], vec![0.0; width]);
    for row in sequence {
        let last = state.clone();
        for unit in 0..width {
            let gate = |gate: usize| {
                let column = gate * width + unit;
                let carried = (0..width).map(|k| last[k] * recurrent[k * 4 * width + column]);
                projected[row * 4 * width + column] + carried.sum::<f32>()
            };
            cell[unit] = sigmoid(gate(1)) * cell[unit] + sigmoid(gate(0)) * gate(2).tanh();
            state[unit] = sigmoid(gate(3)) * cell[unit].tanh();
        }
    }
    state
}

#[test]
fn a_sequence_in_a_batch_gives_the_textbook_result_for_it_alone() {
    let device = Device::flex();
    let mut init = init(&device);
    let lstm = BiLstm::new(5, 19, &mut init);
    let table = init.noise.uniform([6, 5], 2.0, &device);
    let sequences = sequences();
    let states = lstm.read(std::slice::from_ref(&table), &sequences);
    let middles = || sequences.iter().map(|sequence| sequence.len() / 2);

    let (mut rightward, mut leftward) = (Vec::new(), Vec::new());
    for (sequence, middle) in sequences.iter().zip(middles()) {
        let from_end: Vec<usize> = sequence[middle..].iter().rev().copied().collect();
        rightward.extend(last_state(&lstm.rightward, &table, &sequence[..=middle]));
        leftward.extend(last_state(&lstm.leftward, &table, &from_end));
    }
    assert_close(&values(states.rightward(middles())), &rightward, 1e-5);
    assert_close(&values(states.leftward(middles())), &leftward, 1e-5);
}

#[test]
fn the_kernel_gives_the_plain_states_and_gradients() {
    let device = Device::flex().autodiff();
    let mut noise = Noise::new(&[3]);
    let packing = Packing::new(&sequences());
    let projected = noise.uniform([7, 4 * 19], 2.0, &device).require_grad();
    let recurrent = noise.uniform([19, 4 * 19], 0.5, &device).require_grad();
    let weights = noise.uniform([packing.inputs.len(), 19], 1.0, &device);
    let results = |states: Tensor<2>| {
        let grads = (states.clone() * weights.clone()).sum().backward();
        [
            values(states),
            values(projected.grad(&grads).unwrap()),
            values(recurrent.grad(&grads).unwrap()),
        ]
    };
    let fused = results(fused::recur(projected.clone(), recurrent.clone(), &packing).unwrap());
    let plain = results(plain::recur(projected.clone(), recurrent.clone(), &packing));
    for (fused, plain) in fused.iter().zip(&plain) {
        assert_close(fused, plain, 1e-5);
    }
}
