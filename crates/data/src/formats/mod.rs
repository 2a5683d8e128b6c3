//! The file formats, as functions between decoded text and documents. Nothing here opens a file.

pub(crate) mod annotated;
pub(crate) mod documents;
mod format;
mod losses;
pub(crate) mod ontonotes;
pub(crate) mod report;

pub use annotated::{ClusterField, CodePoint, Offsets};
pub use format::Format;
pub use losses::Losses;
pub use report::{Report, ReportSide};

/// The lines of `text`, numbered from 1.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}
