//! The transposed layout of a matrix. A strip is sixteen rows, with a [`Line`] for each column.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::Instructions;
use crate::lanes::{LANES, Line};

/// Replaces `strips` with those of some `rows`. Copies of the last row fill the last strip, so that
/// its spare lanes change no maximum.
pub(crate) fn from_rows(
    instructions: Instructions,
    rows: &[f32],
    width: usize,
    strips: &mut Vec<Line>,
) {
    let count = rows.len() / width;
    strips.resize(count.div_ceil(LANES) * width, Line::default());
    for (rows, strip) in rows.chunks(LANES * width).zip(strips.chunks_mut(width)) {
        let (count, strip): (_, &mut [f32]) = (rows.len() / width, cast_slice_mut(strip));
        instructions.transpose([count, width], (rows, width), (strip, LANES));
        if count < LANES {
            for lanes in strip.as_chunks_mut::<LANES>().0 {
                let last = lanes[count - 1];
                lanes[count..].fill(last);
            }
        }
    }
}

/// Fills `rows` from the `strips`.
pub(crate) fn to_rows(instructions: Instructions, strips: &[Line], width: usize, rows: &mut [f32]) {
    for (strip, rows) in strips.chunks(width).zip(rows.chunks_mut(LANES * width)) {
        let shape = [width, rows.len() / width];
        instructions.transpose(shape, (cast_slice(strip), LANES), (rows, width));
    }
}

/// The mean of the first `count` rows.
pub(crate) fn mean(strips: &[Line], width: usize, count: usize) -> Vec<f32> {
    let cell =
        |row: usize, column: usize| strips[row / LANES * width + column].floats()[row % LANES];
    let column = |at: usize| (0..count).map(|row| cell(row, at)).sum::<f32>() / count as f32;
    (0..width).map(column).collect()
}
