//! Who is speaking: turns in chats, transcripts and email threads, and quotations.
//!
//! This module is public only so that Triad's other crates can use it. It is no part of the stable
//! API.

mod label;
mod marks;
mod paragraphs;
mod quotations;
#[cfg(test)]
mod tests;
mod turns;

pub use paragraphs::paragraph_starts;
pub use quotations::{is_quotation_mark, quotations, quoted_words};
pub use turns::{speaker_labels, speakers_by_layout};
