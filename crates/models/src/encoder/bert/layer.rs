//! One transformer layer, and its adapter.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor, TensorData};

use super::config::BertConfig;
use crate::Error;
use crate::encoder::TensorFile;
use crate::encoder::int8::{Instructions, Int8Linear, Weights};
use crate::kernels::{Activation, dense, gelu, normalise, self_attention, sum};
use crate::nn::layers::{Init, project, values, zeros};

/// An adapter, if there is one, and the scale of its deltas.
type Scaled<'a, T> = Option<(&'a T, f32)>;

#[derive(Clone, Debug)]
pub(in crate::encoder) struct Layer {
    /// The fused query, key and value projection, the attention output, and the two feed-forward
    /// layers.
    linears: [FrozenLinear; 4],
    norms: [Norm; 2],
}

#[derive(Clone, Debug)]
struct FrozenLinear {
    weight: Tensor<2>,
    bias: Tensor<2>,
    /// The quantised layer, which replaces the float one if present.
    int8: Option<Int8Linear>,
}

#[derive(Clone, Debug)]
pub(in crate::encoder) struct Norm {
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
}

#[derive(Module, Debug)]
pub(crate) struct LayerAdapter {
    /// One for each linear layer. The field's name is stored in saved models.
    products: Vec<LinearAdapter>,
    /// Empty with LoRA.
    norms: Vec<NormAdapter>,
}

/// With LoRA the weight's delta is `down · up`. Otherwise it is `up`, and the bias has one too.
#[derive(Module, Debug)]
struct LinearAdapter {
    down: Option<Param<Tensor<2>>>,
    up: Param<Tensor<2>>,
    bias: Option<Param<Tensor<2>>>,
}

#[derive(Module, Debug)]
pub(in crate::encoder) struct NormAdapter {
    gain: Param<Tensor<2>>,
    bias: Param<Tensor<2>>,
}

impl Layer {
    pub(in crate::encoder) fn read(
        file: &mut TensorFile,
        number: usize,
        sizes: &BertConfig,
        device: &Device,
    ) -> Result<Self, Error> {
        let (width, inner) = (sizes.width, sizes.inner_width);
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let mut linear = |parts: &[&str], shape| {
            FrozenLinear::read(file, parts.iter().copied().map(name), shape, device)
        };
        let attention = ["query", "key", "value"].map(|part| format!("attention.self.{part}"));
        let linears = [
            linear(&attention.each_ref().map(String::as_str), [width, width])?,
            linear(&["attention.output.dense"], [width, width])?,
            linear(&["intermediate.dense"], [inner, width])?,
            linear(&["output.dense"], [width, inner])?,
        ];
        let mut norm = |part| Norm::read(file, &name(part), sizes, device);
        let norms = [norm("attention.output")?, norm("output")?];
        Ok(Self { linears, norms })
    }

    /// Converts each of its tensors.
    pub(in crate::encoder) fn map(self, convert: impl Fn(Tensor<2>) -> Tensor<2>) -> Self {
        Self {
            linears: self.linears.map(|linear| FrozenLinear {
                weight: convert(linear.weight),
                bias: convert(linear.bias),
                ..linear
            }),
            norms: self.norms.map(|norm| Norm {
                gain: convert(norm.gain),
                bias: convert(norm.bias),
                ..norm
            }),
        }
    }

    pub(in crate::encoder) fn into_weights(self) -> Weights {
        let linear = |FrozenLinear { weight, bias, .. }| {
            let outputs = weight.dims()[1];
            [transposed(&values(weight), outputs), values(bias)]
        };
        Weights {
            linears: self.linears.map(linear),
            norms: self.norms.map(|norm| [norm.gain, norm.bias].map(values)),
        }
    }

    pub(in crate::encoder) fn forward(
        &self,
        input: Tensor<2>,
        segments: &[Range<usize>],
        sizes: &BertConfig,
        adapter: Scaled<'_, LayerAdapter>,
    ) -> Tensor<2> {
        self.forward_with(input, segments, sizes, adapter, |at, input| {
            self.linears[at].forward(
                input,
                adapter.map(|(layer, scale)| (&layer.products[at], scale)),
            )
        })
    }

    fn forward_with(
        &self,
        input: Tensor<2>,
        segments: &[Range<usize>],
        sizes: &BertConfig,
        adapter: Scaled<'_, LayerAdapter>,
        mut linear: impl FnMut(usize, Tensor<2>) -> Tensor<2>,
    ) -> Tensor<2> {
        let norm = |at: usize, terms| self.norms[at].forward(terms, norm_adapter(adapter, at));
        let attended = self_attention(linear(0, input.clone()), segments, sizes.heads);
        let middle = norm(0, [linear(1, attended), input]);
        let inner = gelu(linear(2, middle.clone()));
        norm(1, [linear(3, inner), middle])
    }

    /// Quantises its linear layers to int8, calibrated on a `sample` of one segment. Returns its
    /// output for the sample.
    pub(in crate::encoder) fn quantise(
        &mut self,
        sample: Tensor<2>,
        sizes: &BertConfig,
        instructions: Instructions,
    ) -> Tensor<2> {
        let (segment, mut centres) = (0..sample.dims()[0], Vec::new());
        let segments = std::slice::from_ref(&segment);
        let output = self.forward_with(sample, segments, sizes, None, |at, input| {
            centres.push(values(input.clone().mean_dim(0)));
            self.linears[at].forward(input, None)
        });
        for (linear, centre) in self.linears.iter_mut().zip(centres) {
            let [weights, biases] =
                [&linear.weight, &linear.bias].map(|tensor| values(tensor.clone()));
            let weights = [&transposed(&weights, biases.len())[..], &weights];
            linear.int8 = Some(Int8Linear::new(weights, &biases, &centre, instructions));
        }
        output
    }

    /// This layer with the adapter merged into its weights.
    pub(in crate::encoder) fn merged(&self, adapter: &LayerAdapter, scale: f32) -> Self {
        Self {
            linears: [0, 1, 2, 3].map(|at| self.linears[at].merged(&adapter.products[at], scale)),
            norms: [0, 1].map(|at| self.norms[at].merged(norm_adapter(Some((adapter, scale)), at))),
        }
    }
}

impl LayerAdapter {
    /// An adapter whose deltas start at zero: LoRA of the given `rank`, or else of full rank.
    pub(in crate::encoder) fn zeros(
        sizes: &BertConfig,
        rank: Option<usize>,
        init: &mut Init<'_>,
    ) -> Self {
        let linears = sizes
            .sizes()
            .shapes()
            .map(|[inputs, outputs]| LinearAdapter {
                down: rank.map(|rank| init.table(inputs, rank, (3.0 / inputs as f32).sqrt())),
                up: zeros([rank.unwrap_or(inputs), outputs], init.device),
                bias: rank.is_none().then(|| zeros([1, outputs], init.device)),
            });
        let norms = (0..2).filter(|_| rank.is_none());
        Self {
            products: linears.into(),
            norms: (norms.map(|_| NormAdapter::zeros(sizes.width, init.device))).collect(),
        }
    }
}

fn norm_adapter(adapter: Scaled<'_, LayerAdapter>, at: usize) -> Scaled<'_, NormAdapter> {
    adapter.and_then(|(layer, scale)| Some((layer.norms.get(at)?, scale)))
}

fn plus_delta(base: &Tensor<2>, delta: Option<Tensor<2>>, scale: f32) -> Tensor<2> {
    delta.map_or_else(|| base.clone(), |delta| delta * scale + base.clone())
}

impl FrozenLinear {
    /// Reads several of PyTorch's linear layers, each of shape outputs by inputs, and fuses them.
    fn read(
        file: &mut TensorFile,
        names: impl Iterator<Item = String>,
        [outputs, inputs]: [usize; 2],
        device: &Device,
    ) -> Result<Self, Error> {
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(file.read(&format!("{name}.weight"), &[outputs, inputs])?);
            biases.extend(file.read(&format!("{name}.bias"), &[outputs])?);
        }
        let shape = [inputs, biases.len()];
        Ok(Self {
            weight: Tensor::from_data(TensorData::new(transposed(&weights, inputs), shape), device),
            bias: row(biases, device),
            int8: None,
        })
    }

    fn forward(&self, input: Tensor<2>, adapter: Scaled<'_, LinearAdapter>) -> Tensor<2> {
        let base = |linear: Self, input| match linear.int8 {
            Some(int8) => int8.forward(input),
            None => dense(
                input,
                linear.weight,
                Some(linear.bias),
                Activation::Identity,
            ),
        };
        let Some((adapter, scale)) = adapter else {
            return base(self.clone(), input);
        };
        let Some(down) = &adapter.down else {
            return base(self.merged(adapter, scale), input);
        };
        // Unmerged, the large matrix needs no gradient, which saves a third of the work.
        let low_rank = project(project(input.clone(), down) * scale, &adapter.up);
        let terms = [(base(self.clone(), input), None), (low_rank, None)];
        sum(terms, Activation::Identity, None)
    }

    fn merged(&self, adapter: &LinearAdapter, scale: f32) -> Self {
        let weight = match &adapter.down {
            Some(down) => project(down.val(), &adapter.up),
            None => adapter.up.val(),
        };
        Self {
            weight: plus_delta(&self.weight, Some(weight), scale),
            bias: plus_delta(&self.bias, adapter.bias.as_ref().map(Param::val), scale),
            int8: None,
        }
    }
}

impl Norm {
    pub(in crate::encoder) fn read(
        file: &mut TensorFile,
        owner: &str,
        sizes: &BertConfig,
        device: &Device,
    ) -> Result<Self, Error> {
        let mut read = |part| file.read(&format!("{owner}.LayerNorm.{part}"), &[sizes.width]);
        Ok(Self {
            gain: row(read("weight")?, device),
            bias: row(read("bias")?, device),
            epsilon: sizes.epsilon,
        })
    }

    pub(in crate::encoder) fn device(&self) -> Device {
        self.gain.device()
    }

    pub(in crate::encoder) fn forward(
        &self,
        terms: [Tensor<2>; 2],
        adapter: Scaled<'_, NormAdapter>,
    ) -> Tensor<2> {
        let Self { gain, bias, .. } = self.merged(adapter);
        normalise(terms, [gain, bias], self.epsilon)
    }

    fn merged(&self, adapter: Scaled<'_, NormAdapter>) -> Self {
        let Some((adapter, scale)) = adapter else {
            return self.clone();
        };
        Self {
            gain: plus_delta(&self.gain, Some(adapter.gain.val()), scale),
            bias: plus_delta(&self.bias, Some(adapter.bias.val()), scale),
            epsilon: self.epsilon,
        }
    }
}

impl NormAdapter {
    pub(in crate::encoder) fn zeros(width: usize, device: &Device) -> Self {
        Self {
            gain: zeros([1, width], device),
            bias: zeros([1, width], device),
        }
    }
}

fn row(values: Vec<f32>, device: &Device) -> Tensor<2> {
    let shape = [1, values.len()];
    Tensor::from_data(TensorData::new(values, shape), device)
}

/// In bands of rows, so that both sides stay in the processor's cache.
fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    const BAND: usize = 16;
    let (height, mut output) = (values.len() / width, vec![0.0; values.len()]);
    for (band, rows) in values.chunks(BAND * width).enumerate() {
        for (column, line) in output.chunks_exact_mut(height).enumerate() {
            for (cell, row) in line[band * BAND..].iter_mut().zip(rows.chunks_exact(width)) {
                *cell = row[column];
            }
        }
    }
    output
}
