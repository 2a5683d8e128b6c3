//! The tables of pieces and positions. They stay on the host, which sends a device only the rows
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
    pieces: Vec<f32>,
    mean_piece: Vec<f32>,
    /// From a segment's first, each with the embedding of the first segment type added.
    positions: Vec<f32>,
    norm: Norm,
}

/// Trained differences from [`Embeddings`].
#[derive(Module, Debug)]
pub(crate) struct EmbeddingAdapter {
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
        let (pieces, types) = (
            table("word", sizes.pieces)?,
            table("token_type", sizes.types)?,
        );
        let mut positions =
            table("position", sizes.positions)?.split_off(sizes.first_position() * width);
        (positions.chunks_exact_mut(width)).for_each(|row| add(row, &types, 1.0));
        let mut mean_piece = vec![0.0; width];
        for row in pieces.chunks_exact(width) {
            add(&mut mean_piece, row, 1.0 / sizes.pieces as f32);
        }
        Ok(Self {
            width,
            pieces,
            mean_piece,
            positions,
            norm: Norm::read(file, "embeddings", sizes, device)?,
        })
    }

    pub(in crate::encoder) fn device(&self) -> Device {
        self.norm.device()
    }

    pub(in crate::encoder) fn no_changes(&self, device: &Device) -> EmbeddingAdapter {
        let like = |table: &[f32]| zeros([table.len() / self.width, self.width], device);
        EmbeddingAdapter {
            pieces: like(&self.pieces),
            positions: like(&self.positions),
            norm: NormAdapter::none(self.width, device),
        }
    }

    pub(in crate::encoder) fn forward(
        &self,
        segments: &Segments,
        changes: Option<&EmbeddingAdapter>,
        scale: f32,
    ) -> Tensor<2> {
        let pieces = segments.pieces.iter().map(|&piece| piece as usize);
        let positions = segments.rows.iter().flat_map(|rows| 0..rows.len());
        let look_up = |table: &[f32], change: Option<&Param<Tensor<2>>>, wanted: Vec<usize>| {
            let mut values = Vec::with_capacity(wanted.len() * self.width);
            (wanted.iter()).for_each(|&at| values.extend_from_slice(self.row(table, at)));
            let found = matrix(values, self.width, &self.norm.device());
            match change {
                Some(change) => rows(change.val(), wanted) * scale + found,
                None => found,
            }
        };
        let terms = [
            look_up(&self.pieces, changes.map(|c| &c.pieces), pieces.collect()),
            look_up(
                &self.positions,
                changes.map(|c| &c.positions),
                positions.collect(),
            ),
        ];
        (self.norm).forward(terms, changes.map(|changes| (&changes.norm, scale)))
    }

    /// Appends a word's vector out of context: its pieces less the mean piece, at length 1.
    pub(crate) fn push_word(&self, pieces: &[u32], values: &mut Vec<f32>) {
        let mut sum = vec![0.0; self.width];
        add(&mut sum, &self.mean_piece, -(pieces.len() as f32));
        for &piece in pieces {
            add(&mut sum, self.row(&self.pieces, piece as usize), 1.0);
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
