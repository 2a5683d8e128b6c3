//! The public interface, against naive definitions and the reference scorer's answers.

mod bootstrap;
mod counts;
mod definitions;
mod reference;
mod scorer;
