//! The subword and position embeddings. They stay on the host, which sends a device only the rows
//! that a text needs.

use std::fmt;

use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};

use super::config::BertConfig;
use super::layer::{Norm, NormAdapter};
use crate::Error;
use crate::encoder::{Segments, TensorFile};
use crate::nn::layers::{matrix, rows, zeros};

pub(crate) struct Embeddings {
    width: usize,
    subwords: Vec<f32>,
    mean_subword: Vec<f32>,
    /// From a segment's first position, each with the embedding of token type 0 added.
    positions: Vec<f32>,
    norm: Norm,
}

/// Trained deltas to the [`Embeddings`].
#[derive(Module, Debug)]
pub(crate) struct EmbeddingAdapter {
    /// For the subword embeddings. The field's name is stored in saved models.
    pieces: Param<Tensor<2>>,
    positions: Param<Tensor<2>>,
    norm: NormAdapter,
}

impl Embeddings {
    pub(in crate::encoder) fn read(
        file: &mut TensorFile,
        sizes: &BertConfig,
        device: &Device,
    ) -> Result<Self, Error> {
        let width = sizes.width;
        let mut table = |name: &str, rows| {
            file.read(
                &format!("embeddings.{name}_embeddings.weight"),
                &[rows, width],
            )
        };
        let (subwords, types) = (
            table("word", sizes.vocabulary_size)?,
            table("token_type", sizes.types)?,
        );
        let mut positions =
            table("position", sizes.positions)?.split_off(sizes.first_position() * width);
        (positions.chunks_exact_mut(width)).for_each(|row| add(row, &types, 1.0));
        let mut mean_subword = vec![0.0; width];
        for row in subwords.chunks_exact(width) {
            add(&mut mean_subword, row, 1.0 / sizes.vocabulary_size as f32);
        }
        Ok(Self {
            width,
            subwords,
            mean_subword,
            positions,
            norm: Norm::read(file, "embeddings", sizes, device)?,
        })
    }

    pub(in crate::encoder) fn device(&self) -> Device {
        self.norm.device()
    }

    pub(in crate::encoder) fn zero_adapter(&self, device: &Device) -> EmbeddingAdapter {
        let like = |table: &[f32]| zeros([table.len() / self.width, self.width], device);
        EmbeddingAdapter {
            pieces: like(&self.subwords),
            positions: like(&self.positions),
            norm: NormAdapter::zeros(self.width, device),
        }
    }

    pub(in crate::encoder) fn forward(
        &self,
        segments: &Segments,
        adapter: Option<&EmbeddingAdapter>,
        scale: f32,
    ) -> Tensor<2> {
        let subwords = segments.subwords.iter().map(|&subword| subword as usize);
        let positions = segments.rows.iter().flat_map(|rows| 0..rows.len());
        let look_up = |table: &[f32], delta: Option<&Param<Tensor<2>>>, wanted: Vec<usize>| {
            let mut values = Vec::with_capacity(wanted.len() * self.width);
            (wanted.iter()).for_each(|&at| values.extend_from_slice(self.row(table, at)));
            let found = matrix(values, self.width, &self.norm.device());
            match delta {
                Some(delta) => rows(delta.val(), wanted) * scale + found,
                None => found,
            }
        };
        let terms = [
            look_up(
                &self.subwords,
                adapter.map(|adapter| &adapter.pieces),
                subwords.collect(),
            ),
            look_up(
                &self.positions,
                adapter.map(|adapter| &adapter.positions),
                positions.collect(),
            ),
        ];
        (self.norm).forward(terms, adapter.map(|adapter| (&adapter.norm, scale)))
    }

    /// Appends a word's static vector: the sum of its mean-centred subword embeddings, at unit
    /// length.
    pub(crate) fn push_word(&self, subwords: &[u32], values: &mut Vec<f32>) {
        let mut sum = vec![0.0; self.width];
        add(&mut sum, &self.mean_subword, -(subwords.len() as f32));
        for &subword in subwords {
            add(&mut sum, self.row(&self.subwords, subword as usize), 1.0);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        values.extend(sum.iter().map(|value| value / length.max(f32::EPSILON)));
    }

    fn row<'a>(&self, table: &'a [f32], index: usize) -> &'a [f32] {
        &table[index * self.width..][..self.width]
    }
}

fn add(sums: &mut [f32], values: &[f32], factor: f32) {
    (sums.iter_mut().zip(values)).for_each(|(sum, value)| *sum += factor * value);
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Embeddings")
    }
}
