//! Reductions over a row that the compiler can vectorise, and that round alike on every processor.

const LANES: usize = 16;

#[inline(always)]
pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((one, one_rest), (other, other_rest)) =
        (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (one, other) in one.iter().zip(other) {
        for lane in 0..LANES {
            lanes[lane] += one[lane] * other[lane];
        }
    }
    let rest = one_rest.iter().zip(other_rest).map(|(a, b)| a * b);
    join(lanes, |a, b| a + b) + rest.sum::<f32>()
}

#[inline(always)]
pub(super) fn total(values: &[f32]) -> f32 {
    fold(values, 0.0, |a, b| a + b)
}

#[inline(always)]
pub(super) fn highest(values: &[f32]) -> f32 {
    fold(values, f32::NEG_INFINITY, |a, b| if b > a { b } else { a })
}

#[inline(always)]
fn fold(values: &[f32], start: f32, step: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = step(lanes[lane], chunk[lane]);
        }
    }
    rest.iter().copied().fold(join(lanes, step), step)
}

#[inline(always)]
fn join(lanes: [f32; LANES], step: impl Fn(f32, f32) -> f32) -> f32 {
    // If it saw this, the compiler would narrow the loop before it to two lanes.
    let lanes = std::hint::black_box(lanes);
    let halves = |at: usize| step(lanes[at], lanes[at + 8]);
    let quarter = |at: usize| step(halves(at), halves(at + 4));
    step(step(quarter(0), quarter(2)), step(quarter(1), quarter(3)))
}

/// Gives a row mean 0 and variance 1, and returns the factor by which it was scaled.
#[inline(always)]
pub(super) fn standardise(values: &mut [f32], epsilon: f32) -> f32 {
    let count = values.len() as f32;
    let mean = total(values) / count;
    values.iter_mut().for_each(|value| *value -= mean);
    let factor = 1.0 / (dot(values, values) / count + epsilon).sqrt();
    values.iter_mut().for_each(|value| *value *= factor);
    factor
}
