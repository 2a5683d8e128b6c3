//! One int8 linear layer, on matrices that are stored row by row.

use std::fmt;

use crate::lanes::{LANES, Line};
use crate::matmul::{Epilogue, Layout};
use crate::quantisation::Quantised;
use crate::{Instructions, strips};

/// A linear layer with quantised and packed weights. Each row of its input is quantised by itself.
pub struct Linear {
    layout: Layout,
    packed: Vec<Line>,
}

impl Linear {
    /// The number of rows that are multiplied together, within the L2 cache.
    pub const BAND: usize = 8 * LANES;

    /// The `weights` have a row for each output. `centre` is the mean of typical inputs, or zeros.
    pub fn new(
        instructions: Instructions,
        weights: &[f32],
        biases: &[f32],
        centre: &[f32],
    ) -> Self {
        let layout = Layout {
            instructions,
            inputs: centre.len(),
            outputs: biases.len(),
        };
        assert_eq!(weights.len(), layout.inputs * layout.outputs);
        let mut packed = vec![Line::default(); layout.lines()];
        layout.pack(weights, biases, &mut packed);
        layout.centre(weights, biases, centre, &mut packed);
        Self { layout, packed }
    }

    /// The widths of its input and its output.
    pub fn shape(&self) -> [usize; 2] {
        [self.layout.inputs, self.layout.outputs]
    }

    /// Writes a row of `output` for each of the `rows`.
    pub fn forward(&self, rows: &[f32], output: &mut [f32]) {
        let (Self { layout, packed }, [inputs, outputs]) = (self, self.shape());
        assert_eq!(rows.len() * outputs, output.len() * inputs);
        let (mut input, mut quantised, mut products) =
            (Vec::new(), Quantised::default(), Vec::new());
        let bands = rows.chunks(Self::BAND * inputs);
        for (rows, output) in bands.zip(output.chunks_mut(Self::BAND * outputs)) {
            strips::from_rows(layout.instructions, rows, inputs, &mut input);
            layout.read(packed, &input, &mut quantised);
            products.resize(quantised.scales.len() * outputs, Line::default());
            layout.multiply(
                packed,
                &quantised,
                0..outputs,
                Epilogue::Store,
                &mut products,
            );
            strips::to_rows(layout.instructions, &products, outputs, output);
        }
    }
}

impl fmt::Debug for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout.fmt(f)
    }
}
