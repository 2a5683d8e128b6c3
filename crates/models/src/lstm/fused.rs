//! The LSTM recurrence on the CPU as one operation with its own backward pass.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::backend::{Autodiff, Flex};
use burn::tensor::{Tensor, TensorData};
use pulp::Arch;

use super::cell;
use super::packing::Packing;

/// The same as [`super::plain::recur`], or `None` for tensors on another device.
pub(super) fn recur(
    projected: Tensor<2>,
    recurrent: Tensor<2>,
    packing: &Packing,
) -> Option<Tensor<2>> {
    if !projected.device().is_autodiff() {
        let projected = projected.try_into_primitive::<Flex>().ok()?;
        let recurrent = recurrent.try_into_primitive::<Flex>().ok()?;
        let tape = Tape::record(&projected, recurrent, packing);
        return Some(Tensor::from_primitive::<Flex>(tape.states));
    }
    let tracked = |tensor: Tensor<2>| tensor.try_into_primitive::<Autodiff<Flex>>().ok();
    let (projected, projected_node) = tracked(projected)?.into_parts();
    let (recurrent, recurrent_node) = tracked(recurrent)?.into_parts();
    let tape = Tape::record(&projected, recurrent, packing);
    let states = tape.states.clone();
    let operation = Recurrence.prepare::<NoCheckpointing>([projected_node, recurrent_node]);
    Some(Tensor::from_primitive::<Autodiff<Flex>>(
        match operation.compute_bound().stateful() {
            OpsKind::Tracked(operation) => operation.finish(Arc::new(tape), states),
            OpsKind::UnTracked(operation) => operation.finish(states),
        },
    ))
}

#[derive(Debug)]
struct Recurrence;

impl Backward<Flex, 2> for Recurrence {
    type State = Arc<Tape>;

    fn backward(self, ops: Ops<Self::State, 2>, grads: &mut Gradients, _: &mut Checkpointer) {
        let gate_grads = ops.state.gate_grads(&grads.consume::<Flex>(&ops.node));
        let [projected, recurrent] = ops.parents;
        if let Some(projected) = projected {
            grads.register::<Flex>(projected.id, ops.state.projected_grad(&gate_grads));
        }
        if let Some(recurrent) = recurrent {
            grads.register::<Flex>(recurrent.id, ops.state.recurrent_grad(gate_grads));
        }
    }
}

/// A forward pass, and what its backward pass needs.
#[derive(Debug)]
struct Tape {
    packing: Packing,
    input_rows: usize,
    width: usize,
    recurrent: FlexTensor,
    gates: Vec<f32>,
    cells: Vec<f32>,
    states: FlexTensor,
}

impl Tape {
    fn record(projected: &FlexTensor, recurrent: FlexTensor, packing: &Packing) -> Self {
        let width = recurrent.layout().shape()[0];
        let input_rows = projected.layout().shape()[0];
        let projected = projected.to_contiguous();
        let mut gates = Vec::with_capacity(packing.inputs.len() * 4 * width);
        let mut cells = vec![0.0; packing.inputs.len() * width];
        let mut states = cells.clone();
        let zeros = vec![0.0; width];
        let mut last_start = None;
        for step in packing.steps() {
            for &input in &packing.inputs[step.clone()] {
                gates.extend_from_slice(row(projected.storage(), input, 4 * width));
            }
            let carried = last_start.map(|start: usize| {
                product(&states[start * width..][..step.len() * width], &recurrent)
            });
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (place, at) in step.clone().enumerate() {
                        let gates = row_mut(&mut gates, at, 4 * width);
                        if let Some(carried) = &carried {
                            cell::add(gates, row(carried.storage(), place, 4 * width));
                        }
                        let (earlier, cell) = cells.split_at_mut(at * width);
                        let last_cell = last_start
                            .map_or(&zeros[..], |start| row(earlier, start + place, width));
                        cell::forward(gates, last_cell, cell, row_mut(&mut states, at, width));
                    }
                },
            );
            last_start = Some(step.start);
        }
        Self {
            packing: packing.clone(),
            input_rows,
            width,
            recurrent,
            gates,
            cells,
            states: matrix(states, width),
        }
    }

    /// The gradient of every packed row's gates, before their activation.
    fn gate_grads(&self, state_grads: &FlexTensor) -> Vec<f32> {
        let width = self.width;
        let steps = self.packing.steps();
        let transposed = self.recurrent.transpose(0, 1).to_contiguous();
        let mut state_grads = state_grads.to_contiguous().storage::<f32>().to_vec();
        let mut gate_grads = vec![0.0; self.gates.len()];
        let mut cell_grads = vec![0.0; steps[0].len() * width];
        let zeros = vec![0.0; width];
        for (index, step) in steps.iter().enumerate().rev() {
            let last_start = index.checked_sub(1).map(|last| steps[last].start);
            Arch::new().dispatch(
                #[inline(always)]
                || {
                    for (place, at) in step.clone().enumerate() {
                        let saved = cell::Saved {
                            gates: row(&self.gates, at, 4 * width),
                            last_cell: last_start
                                .map_or(&zeros[..], |start| row(&self.cells, start + place, width)),
                            cell: row(&self.cells, at, width),
                        };
                        cell::backward(
                            saved,
                            row(&state_grads, at, width),
                            row_mut(&mut cell_grads, place, width),
                            row_mut(&mut gate_grads, at, 4 * width),
                        );
                    }
                },
            );
            if let Some(start) = last_start {
                let step_grads = &gate_grads[step.start * 4 * width..step.end * 4 * width];
                let carried = product(step_grads, &transposed);
                cell::add(&mut state_grads[start * width..], carried.storage());
            }
        }
        gate_grads
    }

    fn projected_grad(&self, gate_grads: &[f32]) -> FlexTensor {
        let width = 4 * self.width;
        let mut grad = vec![0.0; self.input_rows * width];
        for (&input, gates) in self.packing.inputs.iter().zip(gate_grads.chunks(width)) {
            cell::add(row_mut(&mut grad, input, width), gates);
        }
        matrix(grad, width)
    }

    /// One product for all steps, between each row's previous state and its gates' gradient.
    fn recurrent_grad(&self, gate_grads: Vec<f32>) -> FlexTensor {
        let width = self.width;
        let steps = self.packing.steps();
        let mut last_states = vec![0.0; steps[0].len() * width];
        for (last, step) in steps.iter().zip(&steps[1..]) {
            let states = &self.states.storage::<f32>()[last.start * width..];
            last_states.extend_from_slice(&states[..step.len() * width]);
        }
        let last_states = matrix(last_states, width).transpose(0, 1);
        Flex::float_matmul(last_states, matrix(gate_grads, 4 * width))
    }
}

fn matrix(values: Vec<f32>, width: usize) -> FlexTensor {
    let rows = values.len() / width;
    FlexTensor::from_data(TensorData::new(values, [rows, width]))
}

fn product(rows: &[f32], weight: &FlexTensor) -> FlexTensor {
    let rows = matrix(rows.to_vec(), weight.layout().shape()[0]);
    Flex::float_matmul(rows, weight.clone())
}

#[inline(always)]
fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}

#[inline(always)]
fn row_mut(values: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut values[index * width..][..width]
}
