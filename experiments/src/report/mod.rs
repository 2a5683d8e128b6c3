//! From records to what people read: tables, figures, model cards and the index of results.

pub(crate) mod cards;
mod comparison;
pub(crate) mod figures;
mod index;
pub(crate) mod output;
mod page;
mod plot;
pub(crate) mod reliability;
pub(crate) mod search;
pub(crate) mod study;
pub(crate) mod tables;
