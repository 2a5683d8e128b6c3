//! An encoder's layers in 8 bits, on the CPU. The plain layers are their oracle.
//!
//! One thread takes a segment through all the layers, and every row is rounded by itself. So a
//! segment's states depend on neither the other segments nor the number of threads.

#![expect(
    clippy::needless_range_loop,
    reason = "loops over small arrays by index are the ones that the compiler keeps in registers"
)]

mod attention;
mod cache;
mod instructions;
mod layer;
mod linear;
mod product;
mod rounding;
#[cfg(test)]
pub(crate) mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use memmap2::{Mmap, MmapMut};
use rayon::prelude::*;

pub(crate) use self::cache::Entry;
pub(crate) use self::instructions::Instructions;
use self::layer::Forward;
pub(crate) use self::layer::{Sizes, Weights};
pub(crate) use self::linear::Linear;
use self::product::Scratch;
use crate::Error;

/// Layers that are ready to run.
#[derive(Debug)]
pub(crate) struct Stack {
    instructions: Instructions,
    sizes: Sizes,
    bytes: Mmap,
}

impl Stack {
    /// Maps so many `layers` from the cache's `entry`, or else prepares them and leaves them there.
    /// They are `read` one at a time, which bounds the memory. The `sample` is a segment of
    /// ordinary text as the first layer gets it.
    pub(crate) fn open(
        (sizes, layers): (Sizes, usize),
        instructions: Instructions,
        entry: Option<&Entry>,
        mut sample: Vec<f32>,
        mut read: impl FnMut(usize) -> Result<Weights, Error>,
    ) -> Result<Self, Error> {
        let length = layers * sizes.bytes() + cache::CHECKSUM_BYTES;
        let bytes = match entry.and_then(|entry| entry.map(length)) {
            Some(bytes) => bytes,
            None => {
                let mut bytes = MmapMut::map_anon(length).map_err(no_memory)?;
                for (at, layer) in bytes.chunks_exact_mut(sizes.bytes()).enumerate() {
                    sizes.pack(&read(at)?, (instructions, layer), &mut sample);
                }
                entry.inspect(|entry| entry.store(&mut bytes));
                bytes.make_read_only().map_err(no_memory)?
            }
        };
        Ok(Self {
            instructions,
            sizes,
            bytes,
        })
    }

    /// Takes the `states` through some `layers`. The segments cover their rows in order, and none
    /// is empty.
    pub(crate) fn forward(
        &self,
        layers: Range<usize>,
        mut states: &mut [f32],
        segments: &[Range<usize>],
    ) {
        let Self {
            instructions,
            sizes,
            ..
        } = *self;
        let bytes = &self.bytes[layers.start * sizes.bytes()..layers.end * sizes.bytes()];
        let own = |rows: &Range<usize>| states.split_off_mut(..rows.len() * sizes.width);
        let segments = Vec::from_iter(segments.iter().map_while(own));
        segments.into_par_iter().with_max_len(1).for_each(|states| {
            instructions.run(Forward {
                instructions,
                sizes,
                bytes,
                states,
                scratch: &mut Scratch::default(),
            });
        });
    }
}

fn no_memory(cause: std::io::Error) -> Error {
    Error::file("memory for the encoder".as_ref(), cause)
}
