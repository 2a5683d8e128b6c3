//! Sums and products of gathered rows, without making the gathered tables.

use std::sync::Arc;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::tensor::Tensor;
use rayon::prelude::*;

use super::matrix::{Matrix, add, each_row, relu, relu_backward, row, row_mut, vectorised};
use crate::kernels::operation::{Pullback, operation};
use crate::kernels::rows::List;
use crate::kernels::{Activation, Mask, Rows, Term};

pub(in crate::kernels) fn sum<const N: usize>(
    terms: [Term; N],
    activation: Activation,
    mask: Option<Mask>,
) -> Tensor<2> {
    let lists = (terms.each_ref()).map(|(_, rows)| rows.as_ref().and_then(Rows::list).cloned());
    operation::<Flex, _, N>(terms.map(|(table, _)| table), |tables, _| {
        forward(tables, lists.into(), activation == Activation::Relu, mask)
    })
}

fn forward(
    tables: Vec<FlexTensor>,
    lists: Vec<Option<Arc<List>>>,
    is_relu: bool,
    mask: Option<Mask>,
) -> (FlexTensor, Pullback<FlexTensor>) {
    let mut tables: Vec<Matrix> = tables.into_iter().map(Matrix::from).collect();
    let heights: Vec<usize> = tables.iter().map(|table| table.rows).collect();
    let width = tables[0].width;
    // A first term that is taken whole becomes the result, in place.
    let mut output = match &lists[0] {
        Some(list) => Matrix::zeros(list.rows.len(), width),
        None => tables.remove(0),
    };
    let rest = lists.iter().skip(lists.len() - tables.len());
    let rest: Vec<_> = tables.iter().map(Matrix::values).zip(rest).collect();
    each_row(
        output.values_mut(),
        width,
        #[inline(always)]
        |at, output| {
            for (table, list) in &rest {
                let source = list.as_ref().map_or(at, |list| list.rows[at] as usize);
                if source != Rows::ZEROS {
                    add(output, row(table, source, width));
                }
            }
            if is_relu {
                relu(output);
            }
            if let Some(mask) = &mask {
                drop_out(output, mask, at);
            }
        },
    );
    let activated = is_relu.then(|| output.clone());
    let pullback = move |grad: FlexTensor, needed: &[bool]| {
        let grad = before_activation(grad.into(), activated.as_ref(), mask.as_ref());
        let term_grad = |term: usize| match &lists[term] {
            Some(list) => scatter(&grad, list, heights[term]).into(),
            None => grad.clone().into(),
        };
        let terms = (0..lists.len()).into_par_iter();
        (terms.map(|term| needed[term].then(|| term_grad(term)))).collect()
    };
    (output.into(), Box::new(pullback))
}

fn before_activation(mut grad: Matrix, activated: Option<&Matrix>, mask: Option<&Mask>) -> Matrix {
    let (width, activated) = (grad.width, activated.map(Matrix::values));
    if activated.is_some() || mask.is_some() {
        each_row(
            grad.values_mut(),
            width,
            #[inline(always)]
            |at, grad| {
                if let Some(mask) = mask {
                    drop_out(grad, mask, at);
                }
                if let Some(outputs) = activated {
                    relu_backward(grad, row(outputs, at, width));
                }
            },
        );
    }
    grad
}

#[inline(always)]
fn drop_out(values: &mut [f32], mask: &Mask, row: usize) {
    let kept = &mask.kept[row * values.len()..][..values.len()];
    for (value, &kept) in values.iter_mut().zip(kept) {
        *value *= f32::from(kept) * mask.scale;
    }
}

fn scatter(grad: &Matrix, list: &List, height: usize) -> Matrix {
    let (values, width) = (grad.values(), grad.width);
    scatter_with(
        list,
        [height, width],
        #[inline(always)]
        |at, sums| add(sums, row(values, at, width)),
    )
}

/// A table of zeros, to which `add_row` adds the gradient of each row that was taken from it.
#[inline(always)]
fn scatter_with(
    list: &List,
    [height, width]: [usize; 2],
    add_row: impl Fn(usize, &mut [f32]),
) -> Matrix {
    let mut sums = vec![0.0; height * width];
    vectorised(
        #[inline(always)]
        || {
            for (at, &source) in list.rows.iter().enumerate() {
                if source as usize != Rows::ZEROS {
                    add_row(at, row_mut(&mut sums, source as usize, width));
                }
            }
        },
    );
    Matrix::new(sums, width)
}

/// Neither list may have a row of zeros.
pub(in crate::kernels) fn product(table: Tensor<2>, lists: [&Arc<List>; 2]) -> Tensor<2> {
    let lists = lists.map(Arc::clone);
    operation::<Flex, FlexTensor, 2>([table.clone(), table], |mut tables, _| {
        let table = Matrix::from(tables.remove(0));
        let (values, width) = (table.values(), table.width);
        let mut output = Matrix::zeros(lists[0].rows.len(), width);
        each_row(
            output.values_mut(),
            width,
            #[inline(always)]
            |at, output| {
                let factor = |side: usize| row(values, lists[side].rows[at] as usize, width);
                add_product(output, factor(0), factor(1));
            },
        );
        let pullback = move |grad: FlexTensor, _: &[bool]| {
            let grad = Matrix::from(grad);
            let (grads, values) = (grad.values(), table.values());
            let side_grad = |side: usize| {
                let others = &lists[1 - side].rows;
                let sums = scatter_with(
                    &lists[side],
                    [table.rows, width],
                    #[inline(always)]
                    |at, sums| {
                        let other = row(values, others[at] as usize, width);
                        add_product(sums, row(grads, at, width), other);
                    },
                );
                Some(sums.into())
            };
            (0..2).into_par_iter().map(side_grad).collect()
        };
        (output.into(), Box::new(pullback))
    })
}

#[inline(always)]
fn add_product(sums: &mut [f32], first: &[f32], second: &[f32]) {
    for ((sum, first), second) in sums.iter_mut().zip(first).zip(second) {
        *sum += first * second;
    }
}
