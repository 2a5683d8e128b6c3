//! One layer of the encoder, and the trained changes to it.

use std::ops::Range;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor, TensorData};

use super::config::BertConfig;
use crate::Error;
use crate::encoder::TensorFile;
use crate::encoder::int8::{Instructions, Linear, Weights};
use crate::kernels::{Activation, dense, gelu, normalise, self_attention, sum};
use crate::nn::layers::{Init, project, values, zeros};

/// Trained differences, and the factor by which they count.
type Scaled<'a, T> = Option<(&'a T, f32)>;

#[derive(Clone, Debug)]
pub(in crate::encoder) struct Layer {
    /// Queries, keys and values together; attention's output; and the two of the feed-forward part.
    products: [Product; 4],
    norms: [Norm; 2],
}

#[derive(Clone, Debug)]
struct Product {
    weight: Tensor<2>,
    bias: Tensor<2>,
    /// The same in 8 bits, which then runs in its place.
    rounded: Option<Linear>,
}

#[derive(Clone, Debug)]
pub(in crate::encoder) struct Norm {
    gain: Tensor<2>,
    bias: Tensor<2>,
    epsilon: f32,
}

#[derive(Module, Debug)]
pub(crate) struct LayerAdapter {
    products: Vec<LinearAdapter>,
    /// Empty with LoRA.
    norms: Vec<NormAdapter>,
}

/// With LoRA the weight changes by `down · up`. Otherwise it changes by `up`, and so does the bias.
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
        let mut product = |parts: &[&str], shape| {
            Product::read(file, parts.iter().copied().map(name), shape, device)
        };
        let attention = ["query", "key", "value"].map(|part| format!("attention.self.{part}"));
        let products = [
            product(&attention.each_ref().map(String::as_str), [width, width])?,
            product(&["attention.output.dense"], [width, width])?,
            product(&["intermediate.dense"], [inner, width])?,
            product(&["output.dense"], [width, inner])?,
        ];
        let mut norm = |part| Norm::read(file, &name(part), sizes, device);
        let norms = [norm("attention.output")?, norm("output")?];
        Ok(Self { products, norms })
    }

    pub(in crate::encoder) fn into_weights(self) -> Weights {
        let product = |Product { weight, bias, .. }| {
            let outputs = weight.dims()[1];
            [transposed(&values(weight), outputs), values(bias)]
        };
        Weights {
            products: self.products.map(product),
            norms: self.norms.map(|norm| [norm.gain, norm.bias].map(values)),
        }
    }

    pub(in crate::encoder) fn forward(
        &self,
        input: Tensor<2>,
        segments: &[Range<usize>],
        sizes: &BertConfig,
        changes: Scaled<'_, LayerAdapter>,
    ) -> Tensor<2> {
        self.forward_by(input, (segments, sizes), changes, |at, input| {
            self.products[at].forward(input, changes.map(|(all, by)| (&all.products[at], by)))
        })
    }

    fn forward_by(
        &self,
        input: Tensor<2>,
        (segments, sizes): (&[Range<usize>], &BertConfig),
        changes: Scaled<'_, LayerAdapter>,
        mut product: impl FnMut(usize, Tensor<2>) -> Tensor<2>,
    ) -> Tensor<2> {
        let norm = |at: usize, terms| self.norms[at].forward(terms, norm_change(changes, at));
        let attended = self_attention(product(0, input.clone()), segments, sizes.heads);
        let middle = norm(0, [product(1, attended), input]);
        let inner = gelu(product(2, middle.clone()));
        norm(1, [product(3, inner), middle])
    }

    /// Has its products run in 8 bits, centred on a `sample` of one segment, which it takes through.
    pub(in crate::encoder) fn round(
        &mut self,
        sample: Tensor<2>,
        sizes: &BertConfig,
        instructions: Instructions,
    ) -> Result<Tensor<2>, Error> {
        let (segment, mut centres) = (0..sample.dims()[0], Vec::new());
        let segments = std::slice::from_ref(&segment);
        let output = self.forward_by(sample, (segments, sizes), None, |at, input| {
            centres.push(values(input.clone().mean_dim(0)));
            self.products[at].forward(input, None)
        });
        for (product, centre) in self.products.iter_mut().zip(centres) {
            let [weights, biases] = [&product.weight, &product.bias].map(|own| values(own.clone()));
            let weights = [&transposed(&weights, biases.len())[..], &weights];
            product.rounded = Some(Linear::new(weights, &biases, &centre, instructions)?);
        }
        Ok(output)
    }

    /// The layer that does by itself what this one does with the changes.
    pub(in crate::encoder) fn merged(&self, changes: &LayerAdapter, scale: f32) -> Self {
        Self {
            products: [0, 1, 2, 3].map(|at| self.products[at].merged(&changes.products[at], scale)),
            norms: [0, 1].map(|at| self.norms[at].merged(norm_change(Some((changes, scale)), at))),
        }
    }
}

impl LayerAdapter {
    /// Changes that change nothing yet, of full rank or a low one.
    pub(in crate::encoder) fn none(
        sizes: &BertConfig,
        rank: Option<usize>,
        init: &mut Init<'_>,
    ) -> Self {
        let products = sizes
            .sizes()
            .shapes()
            .map(|[inputs, outputs]| LinearAdapter {
                down: rank.map(|rank| init.table(inputs, rank, (3.0 / inputs as f32).sqrt())),
                up: zeros([rank.unwrap_or(inputs), outputs], init.device),
                bias: rank.is_none().then(|| zeros([1, outputs], init.device)),
            });
        let norms = (0..2).filter(|_| rank.is_none());
        Self {
            products: products.into(),
            norms: (norms.map(|_| NormAdapter::none(sizes.width, init.device))).collect(),
        }
    }
}

fn norm_change(changes: Scaled<'_, LayerAdapter>, at: usize) -> Scaled<'_, NormAdapter> {
    changes.and_then(|(all, scale)| Some((all.norms.get(at)?, scale)))
}

fn changed(base: &Tensor<2>, change: Option<Tensor<2>>, scale: f32) -> Tensor<2> {
    change.map_or_else(|| base.clone(), |change| change * scale + base.clone())
}

impl Product {
    /// Several of PyTorch's layers, each its outputs by its inputs, side by side.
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
            rounded: None,
        })
    }

    fn forward(&self, input: Tensor<2>, change: Scaled<'_, LinearAdapter>) -> Tensor<2> {
        let plain = |own: Self, input| match own.rounded {
            Some(rounded) => rounded.forward(input),
            None => dense(input, own.weight, Some(own.bias), Activation::Identity),
        };
        let Some((change, scale)) = change else {
            return plain(self.clone(), input);
        };
        let Some(down) = &change.down else {
            return plain(self.merged(change, scale), input);
        };
        // Kept apart, the large matrix needs no gradient, which saves a third of the work.
        let low = project(project(input.clone(), down) * scale, &change.up);
        let terms = [(plain(self.clone(), input), None), (low, None)];
        sum(terms, Activation::Identity, None)
    }

    fn merged(&self, change: &LinearAdapter, scale: f32) -> Self {
        let weight = match &change.down {
            Some(down) => project(down.val(), &change.up),
            None => change.up.val(),
        };
        Self {
            weight: changed(&self.weight, Some(weight), scale),
            bias: changed(&self.bias, change.bias.as_ref().map(Param::val), scale),
            rounded: None,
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
        changes: Scaled<'_, NormAdapter>,
    ) -> Tensor<2> {
        let Self { gain, bias, .. } = self.merged(changes);
        normalise(terms, [gain, bias], self.epsilon)
    }

    fn merged(&self, changes: Scaled<'_, NormAdapter>) -> Self {
        let Some((changes, scale)) = changes else {
            return self.clone();
        };
        Self {
            gain: changed(&self.gain, Some(changes.gain.val()), scale),
            bias: changed(&self.bias, Some(changes.bias.val()), scale),
            epsilon: self.epsilon,
        }
    }
}

impl NormAdapter {
    pub(in crate::encoder) fn none(width: usize, device: &Device) -> Self {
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
    let (height, mut turned) = (values.len() / width, vec![0.0; values.len()]);
    for (band, rows) in values.chunks(BAND * width).enumerate() {
        for (column, line) in turned.chunks_exact_mut(height).enumerate() {
            for (cell, row) in line[band * BAND..].iter_mut().zip(rows.chunks_exact(width)) {
                *cell = row[column];
            }
        }
    }
    turned
}
