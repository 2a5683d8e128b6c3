//! Every public name of release 0.1.0, used as a program outside the workspace may use it. If this
//! does not compile, neither does that program. Add to these lists, and never change them.
#![allow(dead_code, deprecated, clippy::needless_lifetimes)]

#[macro_use]
mod macros;

mod clustering;
mod data;
mod evaluation;
mod fetch;
mod models;
mod outside_task;
mod resolver;
mod scoring;
mod training;

const _: [&[u8]; 4] = [
    triad_model_accurate::MANIFEST,
    triad_model_accurate::WEIGHTS,
    triad_model_fast::MANIFEST,
    triad_model_fast::WEIGHTS,
];
