//! The public interface, against naive versions and on bad input.

mod affinities;
mod antecedents;
mod dendrogram;
mod entities;
mod generate;
mod pool;
