//! One LSTM step for one sequence on the CPU, written so that the compiler vectorises it.
//!
//! A row of gates is the input, forget, candidate and output gates, end to end.

/// `e^x` to about one part in ten million. The standard library's is a call, which stops
/// vectorisation.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // Adding 1.5 × 2²³ rounds to an integer and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
    // Wider limits would let products of gates become subnormal, which is slow.
    let x = x.clamp(-30.0, 30.0);
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let power = rounded - ROUNDER;
    let rest = x - power * LN_2_HIGH - power * LN_2_LOW;
    let mut series = 1.0 / 720.0;
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + coefficient;
    }
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

#[inline(always)]
fn quarters(gates: &mut [f32], width: usize) -> [&mut [f32]; 4] {
    let (input, rest) = gates.split_at_mut(width);
    let (forget, rest) = rest.split_at_mut(width);
    let (candidate, rest) = rest.split_at_mut(width);
    [input, forget, candidate, &mut rest[..width]]
}

/// Activates `gates` in place, and writes the new cell and state.
#[inline(always)]
pub(super) fn forward(gates: &mut [f32], last_cell: &[f32], cell: &mut [f32], state: &mut [f32]) {
    let width = last_cell.len();
    let [input, forget, candidate, output] = quarters(gates, width);
    for gate in [&mut *input, &mut *forget, &mut *output] {
        for value in gate {
            *value = sigmoid(*value);
        }
    }
    for value in &mut *candidate {
        *value = tanh(*value);
    }
    let (cell, state) = (&mut cell[..width], &mut state[..width]);
    for unit in 0..width {
        cell[unit] = forget[unit] * last_cell[unit] + input[unit] * candidate[unit];
        state[unit] = output[unit] * tanh(cell[unit]);
    }
}

/// Turns the activated `gates` into their gradient, and `cell_grad` into the previous cell's.
#[inline(always)]
pub(super) fn backward(
    gates: &mut [f32],
    [last_cell, cell]: [&[f32]; 2],
    state_grad: &[f32],
    cell_grad: &mut [f32],
) {
    let width = state_grad.len();
    let [input, forget, candidate, output] = quarters(gates, width);
    let (last_cell, cell) = (&last_cell[..width], &cell[..width]);
    let cell_grad = &mut cell_grad[..width];
    for unit in 0..width {
        let (o, squashed) = (output[unit], tanh(cell[unit]));
        output[unit] = state_grad[unit] * squashed * o * (1.0 - o);
        cell_grad[unit] += state_grad[unit] * o * (1.0 - squashed * squashed);
    }
    for unit in 0..width {
        let (i, g) = (input[unit], candidate[unit]);
        input[unit] = cell_grad[unit] * g * i * (1.0 - i);
        candidate[unit] = cell_grad[unit] * i * (1.0 - g * g);
    }
    for unit in 0..width {
        cell_grad[unit] *= forget[unit];
        forget[unit] = cell_grad[unit] * last_cell[unit] * (1.0 - forget[unit]);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn activations_equal_the_standard_librarys() {
        for x in (-20_000..20_000).map(|step| step as f32 / 100.0) {
            let sigmoid = 1.0 / (1.0 + (-x).exp());
            assert!((super::sigmoid(x) - sigmoid).abs() < 3e-7, "sigmoid({x})");
            assert!((super::tanh(x) - x.tanh()).abs() < 5e-7, "tanh({x})");
        }
        assert!(super::sigmoid(f32::NAN).is_nan());
    }
}
