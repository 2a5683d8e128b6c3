//! Who is speaking: turns in chats, transcripts and email threads, and quotations.
//!
//! This module is public only so that Triad's other crates can use it. It is no part of the stable
//! API.

mod label;
mod quotations;
mod turns;

pub use quotations::quoted_words;
pub use turns::{speaker_labels, speakers_by_layout};
