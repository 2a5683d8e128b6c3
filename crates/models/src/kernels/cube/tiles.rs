//! For attention: a row in a unit's registers, against a tile of rows in shared memory. A row is
//! so many `vectors`.

use cubecl::prelude::*;

/// The rows of a block, which are the units of a cube.
pub(super) const BLOCK: usize = 64;

/// One head of a row, or zeros for a unit that has no row.
#[cube]
pub(super) fn load_row<F: Float, N: Size>(
    source: &[Vector<F, N>],
    at: usize,
    has_row: bool,
    #[comptime] vectors: usize,
) -> Array<Vector<f32, N>> {
    let mut row = Array::<Vector<f32, N>>::new(vectors);
    #[unroll]
    for column in 0..vectors {
        row[column] = Vector::new(0.0f32);
        if has_row {
            row[column] = Vector::cast_from(source[at + column]);
        }
    }
    row
}

/// One head of so many `rows`, which lie `stride` apart.
#[cube]
pub(super) fn load_tile<F: Float, N: Size>(
    tile: &mut Shared<[Vector<f32, N>]>,
    source: &[Vector<F, N>],
    at: usize,
    stride: usize,
    rows: usize,
    #[comptime] vectors: usize,
) {
    for cell in range_stepped(UNIT_POS as usize, rows * vectors, BLOCK) {
        tile[cell] = Vector::cast_from(source[at + cell / vectors * stride + cell % vectors]);
    }
}

/// The product of a row and the tile's row `other`.
#[cube]
pub(super) fn dot<N: Size>(
    own: &Array<Vector<f32, N>>,
    tile: &Shared<[Vector<f32, N>]>,
    other: usize,
    #[comptime] vectors: usize,
) -> f32 {
    let mut sum = Vector::<f32, N>::new(0.0f32);
    #[unroll]
    for column in 0..vectors {
        sum += own[column] * tile[other * vectors + column];
    }
    sum.vector_sum()
}

/// Adds a multiple of the tile's row `other`.
#[cube]
pub(super) fn accumulate<N: Size>(
    sums: &mut Array<Vector<f32, N>>,
    factor: f32,
    tile: &Shared<[Vector<f32, N>]>,
    other: usize,
    #[comptime] vectors: usize,
) {
    #[unroll]
    for column in 0..vectors {
        sums[column] += Vector::new(factor) * tile[other * vectors + column];
    }
}
