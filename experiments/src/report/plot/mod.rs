//! Figures, as pure functions from plain data to SVG and PNG bytes.
//!
//! A figure lays out shapes on a [`canvas::Canvas`], which plotters writes as SVG and resvg
//! rasterises. The font is compiled in, so the bytes do not depend on the fonts of the machine.

mod attention;
mod axes;
mod canvas;
mod dendrograms;
mod differences;
mod entity_sizes;
mod learning_curves;
mod lines;
mod page;
mod render;
mod style;
mod text;
mod tree;
mod truth;

pub(crate) use attention::{AttendedSpan, attention};
pub(crate) use dendrograms::{DendrogramFigure, DendrogramPanel, dendrograms};
pub(crate) use differences::{DifferenceRow, differences};
pub(crate) use entity_sizes::entity_sizes;
pub(crate) use learning_curves::{Curve, learning_curves};
pub(crate) use lines::{Line, LinePanel, lines, lines_on_log_scale};

/// One figure in both formats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Image {
    /// A whole SVG document, whose text is still text.
    pub svg: String,
    /// A PNG file at twice the SVG's nominal size.
    pub png: Vec<u8>,
}
