//! Matrices in the host's memory, and their products.

use std::ops::Range;

use burn::backend::Flex;
use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::tensor::TensorData;
use pulp::Arch;
use rayon::prelude::*;

/// A product of fewer multiplications is done before another thread has woken.
const SHARED_PRODUCT: usize = 1 << 21;
/// The values that a thread takes at a time in a pass over a matrix.
const BLOCK: usize = 1 << 15;

/// A dense matrix, row by row.
#[derive(Clone)]
pub(super) struct Matrix {
    tensor: FlexTensor,
    pub(super) rows: usize,
    pub(super) width: usize,
}

impl Matrix {
    pub(super) fn new(values: Vec<f32>, width: usize) -> Self {
        let rows = values.len() / width;
        FlexTensor::from_data(TensorData::new(values, [rows, width])).into()
    }

    pub(super) fn zeros(rows: usize, width: usize) -> Self {
        Self::new(vec![0.0; rows * width], width)
    }

    pub(super) fn values(&self) -> &[f32] {
        &self.tensor.storage()[..self.rows * self.width]
    }

    /// Copies the values first if another tensor shares them.
    pub(super) fn values_mut(&mut self) -> &mut [f32] {
        &mut self.tensor.storage_mut()[..self.rows * self.width]
    }

    pub(super) fn view(&self) -> View<'_> {
        View::new(self.values(), self.width)
    }

    /// Some of its rows and columns, which may not be none.
    pub(super) fn block(&self, rows: Range<usize>, columns: Range<usize>) -> View<'_> {
        let cell = |row: usize, column: usize| row * self.width + column;
        View {
            values: &self.values()
                [cell(rows.start, columns.start)..cell(rows.end - 1, columns.end)],
            shape: [rows.len(), columns.len()],
            strides: [self.width as isize, 1],
        }
    }

    /// The sum of all rows.
    pub(super) fn total(&self) -> Self {
        Flex::float_sum_dim(self.tensor.clone(), 0).into()
    }
}

impl From<FlexTensor> for Matrix {
    fn from(tensor: FlexTensor) -> Self {
        let [rows, width] = tensor.layout().shape().dims();
        if let &[stride, 1] = tensor.layout().strides()
            && stride > width as isize
        {
            // Some of a wider matrix's columns, which Burn would copy value by value.
            let start = tensor.layout().start_offset();
            let mut values = Vec::with_capacity(rows * width);
            for row in tensor.storage::<f32>()[start..]
                .chunks(stride as usize)
                .take(rows)
            {
                values.extend_from_slice(&row[..width]);
            }
            return Self::new(values, width);
        }
        let tensor = tensor.to_contiguous();
        Self {
            tensor,
            rows,
            width,
        }
    }
}

impl From<Matrix> for FlexTensor {
    fn from(matrix: Matrix) -> Self {
        matrix.tensor
    }
}

/// An operand of a matrix product.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    values: &'a [f32],
    shape: [usize; 2],
    strides: [isize; 2],
}

impl<'a> View<'a> {
    pub(super) fn new(values: &'a [f32], width: usize) -> Self {
        Self {
            values,
            shape: [values.len() / width, width],
            strides: [width as isize, 1],
        }
    }

    pub(super) fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    pub(super) fn times(self, right: View<'_>, threads: usize) -> Matrix {
        let mut product = Vec::new();
        self.times_onto(right, &mut product, threads);
        Matrix::new(product, right.shape[1])
    }

    /// Appends the product's rows, to memory that need not be cleared first.
    #[expect(unsafe_code, reason = "gemm takes pointers")]
    pub(super) fn times_onto(self, right: View<'_>, product: &mut Vec<f32>, threads: usize) {
        let ([rows, depth], [right_rows, width]) = (self.shape, right.shape);
        assert!(depth == right_rows && depth > 0);
        product.reserve(rows * width);
        let parallelism = match threads {
            2.. if rows * width * depth >= SHARED_PRODUCT => gemm::Parallelism::Rayon(threads),
            _ => gemm::Parallelism::None,
        };
        // SAFETY: a view's shape and strides reach no further than its slice, and gemm writes every
        // value of the room that was reserved above, reading none.
        unsafe {
            gemm::gemm(
                rows,
                width,
                depth,
                product.spare_capacity_mut().as_mut_ptr().cast(),
                1,
                width as isize,
                false,
                self.values.as_ptr(),
                self.strides[1],
                self.strides[0],
                right.values.as_ptr(),
                right.strides[1],
                right.strides[0],
                0.0,
                1.0,
                false,
                false,
                false,
                parallelism,
            );
            product.set_len(product.len() + rows * width);
        }
    }
}

/// Runs `work`, compiled for the widest vector instructions that the processor has. That reaches
/// only what is inlined here, so mark it and all that it calls `#[inline(always)]`.
///
/// The bound matters: a closure that is not declared `FnOnce` is called through a shim, which is
/// not inlined.
#[inline(always)]
pub(super) fn vectorised(work: impl FnOnce()) {
    Arch::new().dispatch(work);
}

/// Calls `work`, [`vectorised`], with each row and its number.
pub(super) fn each_row(values: &mut [f32], width: usize, work: impl Fn(usize, &mut [f32]) + Sync) {
    let rows = BLOCK.div_ceil(width);
    let block = |(index, block): (usize, &mut [f32])| {
        vectorised(
            #[inline(always)]
            || {
                for (offset, row) in block.chunks_exact_mut(width).enumerate() {
                    work(index * rows + offset, row);
                }
            },
        );
    };
    if values.len() > 2 * BLOCK {
        (values.par_chunks_mut(rows * width).enumerate()).for_each(block);
    } else {
        values.chunks_mut(rows * width).enumerate().for_each(block);
    }
}

#[inline(always)]
pub(super) fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}

#[inline(always)]
pub(super) fn row_mut(values: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut values[index * width..][..width]
}

#[inline(always)]
pub(super) fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// NaN stays, so that a run which diverges is noticed.
#[inline(always)]
pub(super) fn relu(values: &mut [f32]) {
    for value in values {
        *value = if *value <= 0.0 { 0.0 } else { *value };
    }
}

#[inline(always)]
pub(super) fn relu_backward(grads: &mut [f32], outputs: &[f32]) {
    for (grad, &output) in grads.iter_mut().zip(outputs) {
        *grad = if output <= 0.0 { 0.0 } else { *grad };
    }
}
