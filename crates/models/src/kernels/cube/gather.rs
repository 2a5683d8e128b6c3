//! Gathering rows, adding them back, and dropout.
//!
//! Burn adds rows back with one unit for each column, which walks all the rows in turn.

use std::ops::Add;
use std::sync::OnceLock;

use burn::backend::Cube;
use burn::tensor::Tensor;
use burn_cubecl::tensor::CubeTensor;
use cubecl::prelude::*;

use super::launch::{dims, element, empty, flat, spread, upload, zeros};
use crate::kernels::operation::{cast, operation};
use crate::kernels::rows::List;
use crate::kernels::{Activation, Mask, Region, Rows, Term, plain};

/// A list's copies on the device, which all its users share.
#[derive(Debug, Default)]
pub(in crate::kernels) struct Uploads {
    rows: OnceLock<CubeTensor>,
    takers: OnceLock<(CubeTensor, usize)>,
}

pub(in crate::kernels) fn sum<const N: usize>(
    terms: [Term; N],
    activation: Activation,
    mask: Option<Mask>,
) -> Tensor<2> {
    let terms = terms.map(|(table, rows)| match rows {
        Some(rows) => linear(table, move |table| {
            let [height, _] = dims(table);
            (gather(table, &rows), move |grad: &_| {
                scatter(grad, &rows, height)
            })
        }),
        None => table,
    });
    let sum = terms.into_iter().reduce(Add::add);
    let sum = plain::activate(sum.expect("a sum has a term"), activation);
    let Some(Mask { mut kept, scale }) = mask else {
        return sum;
    };
    linear(sum, |sum| {
        kept.resize(sum.meta.num_elements().next_multiple_of(4), 0);
        let words = (kept.as_chunks().0.iter()).map(|&bytes| u32::from_le_bytes(bytes));
        let kept = upload(words.collect(), &sum.device);
        (drop_out(sum, &kept, scale), move |grad: &_| {
            drop_out(grad, &kept, scale)
        })
    })
}

pub(in crate::kernels) fn add_at(table: Tensor<2>, rows: &Rows, values: Tensor<2>) -> Tensor<2> {
    let ([height, _], rows) = (table.dims(), rows.clone());
    let sums = linear(values, |values| {
        (scatter(values, &rows, height), move |grad: &_| {
            gather(grad, &rows)
        })
    });
    table + sums
}

/// A linear map of one tensor, from a kernel that gives its result and its transpose.
fn linear<T: FnOnce(&CubeTensor) -> CubeTensor + Send + 'static>(
    input: Tensor<2>,
    kernel: impl FnOnce(&CubeTensor) -> (CubeTensor, T),
) -> Tensor<2> {
    operation::<Cube, CubeTensor, 1>([input], |inputs, _| {
        let (output, transpose) = kernel(&inputs[0]);
        (
            output,
            Box::new(move |grad, _| vec![Some(transpose(&grad))]),
        )
    })
}

/// The rows on the device of `like`. Those that were computed there are never negative, so they
/// can be read as unsigned.
fn on_device(rows: &Rows, like: &CubeTensor) -> CubeTensor {
    match rows {
        Rows::Listed(list) => {
            let copy = || upload(list.rows.clone(), &like.device);
            list.uploads.rows.get_or_init(copy).clone()
        }
        Rows::Computed(computed) => {
            let rows = computed.rows.clone().cast(burn::tensor::IntDType::I32);
            cast(
                rows.try_into_primitive::<Cube>()
                    .expect("rows are on their table's device"),
            )
        }
    }
}

fn gather(table: &CubeTensor, rows: &Rows) -> CubeTensor {
    let ([height, width], rows) = (dims(table), on_device(rows, table));
    let output = empty([rows.meta.num_elements(), width], table);
    let count = output.meta.num_elements();
    let (cubes, units) = spread(count, &table.client);
    let (source, rows, target) = (flat(table), flat(&rows), flat(&output));
    take::launch(
        &table.client,
        cubes,
        units,
        source,
        rows,
        target,
        height,
        width,
        count,
        element(table),
    );
    output
}

#[cube(launch)]
fn take<F: Float>(
    table: &[F],
    rows: &[u32],
    output: &mut [F],
    height: usize,
    width: usize,
    count: usize,
    #[define(F)] _element: ElemType,
) {
    if ABSOLUTE_POS < count {
        let row = rows[ABSOLUTE_POS / width] as usize;
        let mut value = F::new(0.0f32);
        if row < height {
            value = table[row * width + ABSOLUTE_POS % width];
        }
        output[ABSOLUTE_POS] = value;
    }
}

/// A table of zeros, with each row of `values` added to the given row.
fn scatter(values: &CubeTensor, rows: &Rows, height: usize) -> CubeTensor {
    let ([_, width], client) = (dims(values), &values.client);
    let list = match rows {
        Rows::Listed(list) => list,
        Rows::Computed(computed) => {
            let bounds = (computed.regions.iter()).flat_map(|Region { rows, places }| {
                [rows.start, rows.end, places.start, places.end]
            });
            let bounds = upload(bounds.map(|bound| bound as u32).collect(), &values.device);
            let (sums, count) = (
                zeros([height, width], values),
                computed.regions.len() * width,
            );
            let (cubes, units) = spread(count, client);
            #[rustfmt::skip]
            add_in_regions::launch(
                client, cubes, units,
                flat(values), flat(&on_device(rows, values)), flat(&bounds), flat(&sums), width, count,
            );
            return sums;
        }
    };
    let (takers, taken) = list.uploads.takers.get_or_init(|| {
        let (takers, taken) = takers(list);
        (upload(takers, &values.device), taken)
    });
    let (sums, cells) = (empty([height, width], values), height * width);
    let (cubes, units) = spread(cells, client);
    let (values, takers) = (flat(values), flat(takers));
    add_takers::launch(
        client,
        cubes,
        units,
        values,
        takers,
        flat(&sums),
        *taken,
        width,
        cells,
    );
    sums
}

/// The places in the list that take each row, and the count of rows up to the last that is taken.
///
/// The places are grouped by row. Before them stands where each group starts, and the last ends.
fn takers(list: &List) -> (Vec<u32>, usize) {
    let rows = || {
        (list.rows.iter().map(|&row| row as usize).enumerate())
            .filter(|&(_, row)| row != Rows::ZEROS)
    };
    let taken = rows().map(|(_, row)| row + 1).max().unwrap_or(0);
    let mut takers = vec![0; taken + 1 + list.rows.len()];
    rows().for_each(|(_, row)| takers[row] += 1);
    let mut end = taken as u32 + 1;
    for count in &mut takers[..=taken] {
        end += *count;
        *count = end;
    }
    for (place, row) in rows().rev() {
        takers[row] -= 1;
        let slot = takers[row] as usize;
        takers[slot] = place as u32;
    }
    (takers, taken)
}

#[cube(launch)]
fn add_takers(
    values: &[f32],
    takers: &[u32],
    sums: &mut [f32],
    taken: usize,
    width: usize,
    cells: usize,
) {
    if ABSOLUTE_POS < cells {
        let row = ABSOLUTE_POS / width;
        let mut sum = 0.0f32;
        if row < taken {
            for slot in takers[row]..takers[row + 1] {
                sum += values[takers[slot as usize] as usize * width + ABSOLUTE_POS % width];
            }
        }
        sums[ABSOLUTE_POS] = sum;
    }
}

/// A unit has one column of one region to itself.
#[cube(launch)]
fn add_in_regions(
    values: &[f32],
    rows: &[u32],
    bounds: &[u32],
    sums: &mut [f32],
    width: usize,
    count: usize,
) {
    if ABSOLUTE_POS < count {
        let (region, column) = (ABSOLUTE_POS / width * 4, ABSOLUTE_POS % width);
        let (first_row, end_row) = (bounds[region], bounds[region + 1]);
        for place in bounds[region + 2]..bounds[region + 3] {
            let row = rows[place as usize];
            if row >= first_row && row < end_row {
                sums[row as usize * width + column] += values[place as usize * width + column];
            }
        }
    }
}

fn drop_out(input: &CubeTensor, kept: &CubeTensor, scale: f32) -> CubeTensor {
    let (output, count) = (empty(dims(input), input), input.meta.num_elements());
    let (cubes, units) = spread(count, &input.client);
    let (source, kept, target) = (flat(input), flat(kept), flat(&output));
    mask::launch(
        &input.client,
        cubes,
        units,
        source,
        kept,
        target,
        scale,
        count,
    );
    output
}

#[cube(launch)]
fn mask(input: &[f32], kept: &[u32], output: &mut [f32], scale: f32, count: usize) {
    if ABSOLUTE_POS < count {
        let flag = (kept[ABSOLUTE_POS / 4] >> (ABSOLUTE_POS % 4 * 8) as u32) & 1;
        output[ABSOLUTE_POS] = input[ABSOLUTE_POS] * (flag as f32 * scale);
    }
}
