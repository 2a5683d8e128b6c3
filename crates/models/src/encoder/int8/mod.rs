//! An encoder's layers quantised to int8, on the CPU. They are tested against the float layers.
//!
//! One thread takes a segment through all the layers. So a segment's states depend on neither the
//! other segments nor the number of threads.

mod cache;
mod linear;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::Range;

use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;
use triad_int8::Layers;
pub(crate) use triad_int8::{Instructions, Sizes, Weights};

pub(crate) use self::cache::CacheEntry;
pub(crate) use self::linear::Int8Linear;
use crate::Error;

/// An encoder's quantised and packed layers.
#[derive(Debug)]
pub(crate) struct Int8Layers {
    format: Layers,
    bytes: Mmap,
}

impl Int8Layers {
    /// Memory-maps the `layers` from the cache's `entry`, or else quantises them and stores them
    /// there. They are `read` one at a time, which bounds the memory. The `sample` is the
    /// embeddings of the calibration text.
    pub(crate) fn open(
        sizes: Sizes,
        layers: usize,
        instructions: Instructions,
        entry: Option<&CacheEntry>,
        mut sample: Vec<f32>,
        mut read: impl FnMut(usize) -> Result<Weights, Error>,
    ) -> Result<Self, Error> {
        let format = Layers {
            instructions,
            sizes,
        };
        let length = layers * format.bytes() + cache::CHECKSUM_BYTES;
        let bytes = match entry.and_then(|entry| entry.map(length)) {
            Some(bytes) => bytes,
            None => {
                let mut bytes = MmapMut::map_anon(length).map_err(no_memory)?;
                for (at, layer) in bytes.chunks_exact_mut(format.bytes()).enumerate() {
                    format.pack(read(at)?, layer, &mut sample);
                }
                entry.inspect(|entry| entry.store(&mut bytes));
                bytes.make_read_only().map_err(no_memory)?
            }
        };
        Ok(Self { format, bytes })
    }

    /// The number of layers.
    pub(crate) fn depth(&self) -> usize {
        (self.bytes.len() - cache::CHECKSUM_BYTES) / self.format.bytes()
    }

    /// Runs some `layers` on the `states`, in place. The segments cover their rows in order, and
    /// none is empty.
    pub(crate) fn forward(
        &self,
        layers: Range<usize>,
        mut states: &mut [f32],
        segments: &[Range<usize>],
    ) {
        let (size, width) = (self.format.bytes(), self.format.sizes.width);
        let bytes = &self.bytes[layers.start * size..layers.end * size];
        let take_states = |rows: &Range<usize>| states.split_off_mut(..rows.len() * width);
        let segments = Vec::from_iter(segments.iter().map_while(take_states));
        (segments.into_par_iter().with_max_len(1))
            .for_each(|states| self.format.forward(bytes, states));
    }
}

fn no_memory(cause: std::io::Error) -> Error {
    Error::file("memory for the encoder".as_ref(), cause)
}
