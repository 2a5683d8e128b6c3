//! A whole BiLSTM as one operation, with each direction on threads of its own.

use std::sync::Arc;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;

use super::matrix::{Matrix, View, add, row, row_mut, vectorised};
use super::{cell, dense};
use crate::kernels::operation::{Pullback, operation};
use crate::kernels::rows::List;
use crate::kernels::{LstmPass, Packing, Rows};

pub(in crate::kernels) fn bilstm(tables: [Tensor<2>; 2], passes: [LstmPass; 2]) -> Tensor<2> {
    let ([first, second], [right, left]) = (tables, passes);
    let work = [(right.packing, right.wanted), (left.packing, left.wanted)];
    #[rustfmt::skip]
    let inputs = [
        first, second,
        right.input, right.bias, right.recurrent,
        left.input, left.bias, left.recurrent,
    ];
    operation::<Flex, _, 8>(inputs, |inputs, saves| forward(inputs, work, saves))
}

fn forward(
    inputs: Vec<FlexTensor>,
    work: [(Packing, Vec<Rows>); 2],
    saves: bool,
) -> (FlexTensor, Pullback<FlexTensor>) {
    let mut inputs = inputs.into_iter().map(Matrix::from);
    let mut next = || inputs.next().expect("there are eight inputs");
    let tables = [next(), next()];
    let mut columns = 0;
    let [right, left] = work.map(|(packing, wanted)| {
        let (input, bias, recurrent) = (next(), next(), next());
        let wanted = wanted.iter().filter_map(Rows::list).map(|list| {
            columns += recurrent.rows;
            (columns - recurrent.rows, list.clone())
        });
        Direction {
            wanted: wanted.collect(),
            tables: tables.clone(),
            threads: rayon::current_num_threads() / 2,
            input,
            bias,
            recurrent,
            packing,
        }
    });
    let tapes: [Tape; 2] = rayon::join(|| right.run(saves), || left.run(saves)).into();
    let mut output = vec![0.0; right.wanted[0].1.rows.len() * columns];
    for (direction, tape) in [&right, &left].into_iter().zip(&tapes) {
        let width = direction.recurrent.rows;
        for (start, packed_row) in direction.wanted_states(columns) {
            output[start..][..width].copy_from_slice(row(&tape.states, packed_row, width));
        }
    }
    let pullback = move |grad: FlexTensor, needed: &[bool]| {
        let (grad, [right_tape, left_tape]) = (Matrix::from(grad), tapes);
        let (right, left) = rayon::join(
            || right.grads(right_tape, &grad, needed),
            || left.grads(left_tape, &grad, needed),
        );
        let tables = right.tables.into_iter().zip(left.tables).map(add_grads);
        let grads = tables.chain(right.weights).chain(left.weights);
        grads.map(|grad| grad.map(FlexTensor::from)).collect()
    };
    (Matrix::new(output, columns).into(), Box::new(pullback))
}

fn add_grads((first, second): (Option<Matrix>, Option<Matrix>)) -> Option<Matrix> {
    let mut sum = first?;
    add(sum.values_mut(), second?.values());
    Some(sum)
}

struct Direction {
    tables: [Matrix; 2],
    input: Matrix,
    bias: Matrix,
    recurrent: Matrix,
    packing: Packing,
    /// The first column of each block of the output, and its packed rows.
    wanted: Vec<(usize, Arc<List>)>,
    threads: usize,
}

/// What a forward pass leaves for each packed row.
struct Tape {
    gates: Vec<f32>,
    cells: Vec<f32>,
    states: Vec<f32>,
}

struct Grads {
    tables: [Option<Matrix>; 2],
    /// The input's weight, the bias and the recurrent weight.
    weights: [Option<Matrix>; 3],
}

impl Direction {
    /// Where each wanted state starts in an output that is `columns` wide, and its packed row.
    fn wanted_states(&self, columns: usize) -> impl Iterator<Item = (usize, usize)> {
        self.wanted.iter().flat_map(move |(column, list)| {
            let rows = list.rows.iter().enumerate();
            rows.map(move |(at, &packed_row)| (at * columns + column, packed_row as usize))
        })
    }

    /// Each row's input to the four gates.
    fn project(&self) -> Vec<f32> {
        let rows: usize = self.tables.iter().map(|table| table.rows).sum();
        let mut projected = Vec::with_capacity(rows * self.input.width);
        for table in &self.tables {
            (table.view()).times_onto(self.input.view(), &mut projected, self.threads);
        }
        projected
    }

    /// Unless it `saves` them for the backward pass, each step's gates overwrite the previous
    /// step's.
    fn run(&self, saves: bool) -> Tape {
        let (width, steps) = (self.recurrent.rows, self.packing.steps());
        let (projected, bias) = (self.project(), self.bias.values());
        let rows = self.packing.inputs.len();
        let mut gates = Vec::with_capacity(if saves { rows } else { steps[0].len() } * 4 * width);
        let (mut cells, mut states) = (vec![0.0; rows * width], vec![0.0; rows * width]);
        let zeros = vec![0.0; width];
        let mut last_start = None;
        for step in steps {
            let first = if saves { step.start * 4 * width } else { 0 };
            gates.truncate(first);
            if let Some(start) = last_start {
                let last_states = View::new(&states[start * width..][..step.len() * width], width);
                last_states.times_onto(self.recurrent.view(), &mut gates, self.threads);
            }
            gates.resize(first + step.len() * 4 * width, 0.0);
            vectorised(
                #[inline(always)]
                || {
                    for (place, at) in step.clone().enumerate() {
                        let gates = row_mut(&mut gates[first..], place, 4 * width);
                        let inputs = row(&projected, self.packing.inputs[at], 4 * width);
                        for ((gate, input), bias) in gates.iter_mut().zip(inputs).zip(bias) {
                            *gate += input + bias;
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
        Tape {
            gates,
            cells,
            states,
        }
    }

    fn grads(&self, mut tape: Tape, output_grad: &Matrix, needed: &[bool]) -> Grads {
        let width = self.recurrent.rows;
        let mut state_grads = vec![0.0; tape.states.len()];
        for (start, packed_row) in self.wanted_states(output_grad.width) {
            let grad = &output_grad.values()[start..][..width];
            add(row_mut(&mut state_grads, packed_row, width), grad);
        }
        self.run_backward(&mut tape, state_grads);
        let recurrent = self.recurrent_grad(&tape);
        let projected = self.projected_grads(&tape.gates);
        let [first, second] = [0, 1].map(|at| {
            let (table, grad) = (&self.tables[at], &projected[at]);
            dense::backward(table, &self.input, grad, needed[at], self.threads)
        });
        let ([first, first_input, first_bias], [second, input, bias]) = (first, second);
        let [input, bias] = [(first_input, input), (first_bias, bias)].map(add_grads);
        Grads {
            tables: [first, second],
            weights: [input, bias, Some(recurrent)],
        }
    }

    /// Replaces the tape's gates with their gradient before activation.
    fn run_backward(&self, tape: &mut Tape, mut state_grads: Vec<f32>) {
        let (width, steps) = (self.recurrent.rows, self.packing.steps());
        let transposed = Matrix::from(FlexTensor::from(self.recurrent.clone()).transpose(0, 1));
        let mut cell_grads = vec![0.0; steps[0].len() * width];
        let mut carried = Vec::with_capacity(cell_grads.len());
        let zeros = vec![0.0; width];
        for (index, step) in steps.iter().enumerate().rev() {
            let last_start = index.checked_sub(1).map(|last| steps[last].start);
            // The sequences that end at this step have nothing carried back to them.
            carried.resize(step.len() * width, 0.0);
            let gates = &mut tape.gates[step.start * 4 * width..step.end * 4 * width];
            vectorised(
                #[inline(always)]
                || {
                    for (place, at) in step.clone().enumerate() {
                        let state_grad = row_mut(&mut state_grads, at, width);
                        add(state_grad, row(&carried, place, width));
                        let last_cell = last_start
                            .map_or(&zeros[..], |start| row(&tape.cells, start + place, width));
                        cell::backward(
                            row_mut(gates, place, 4 * width),
                            [last_cell, row(&tape.cells, at, width)],
                            state_grad,
                            row_mut(&mut cell_grads, place, width),
                        );
                    }
                },
            );
            if last_start.is_some() {
                carried.clear();
                View::new(gates, 4 * width).times_onto(
                    transposed.view(),
                    &mut carried,
                    self.threads,
                );
            }
        }
    }

    /// One product for all steps, between each row's previous state and its gates' gradient.
    fn recurrent_grad(&self, tape: &Tape) -> Matrix {
        let (width, steps) = (self.recurrent.rows, self.packing.steps());
        let mut last_states = Vec::with_capacity(tape.states.len());
        last_states.resize(steps[0].len() * width, 0.0);
        for (last, step) in steps.iter().zip(&steps[1..]) {
            last_states.extend_from_slice(&tape.states[last.start * width..][..step.len() * width]);
        }
        let last_states = View::new(&last_states, width).transposed();
        last_states.times(View::new(&tape.gates, 4 * width), self.threads)
    }

    fn projected_grads(&self, gate_grads: &[f32]) -> [Matrix; 2] {
        let (width, first_rows) = (self.input.width, self.tables[0].rows);
        let mut grads = (self.tables.each_ref()).map(|table| vec![0.0; table.rows * width]);
        vectorised(
            #[inline(always)]
            || {
                for (&input, gates) in self.packing.inputs.iter().zip(gate_grads.chunks(width)) {
                    let table = usize::from(input >= first_rows);
                    let at = input - table * first_rows;
                    add(row_mut(&mut grads[table], at, width), gates);
                }
            },
        );
        grads.map(|grad| Matrix::new(grad, width))
    }
}
