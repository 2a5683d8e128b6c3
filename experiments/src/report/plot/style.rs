//! The colours, fonts and markers that all figures share.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

use super::canvas::{Canvas, Point};
use super::text::Font;

/// Okabe and Ito's colours, which stay apart under colour blindness. Yellow is faint on white,
/// so it comes last.
pub(super) const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(240, 228, 66),
];

pub(super) const INK: RGBColor = RGBColor(34, 34, 34);
pub(super) const MUTED: RGBColor = RGBColor(90, 90, 90);
pub(super) const GREY: RGBColor = RGBColor(176, 176, 176);
pub(super) const GRID: RGBColor = RGBColor(230, 230, 230);
pub(super) const PAPER: RGBColor = RGBColor(255, 255, 255);

pub(super) const TITLE: Font = Font::bold(17.0);
pub(super) const HEADING: Font = Font::bold(13.0);
pub(super) const LABEL: Font = Font::regular(13.0);
pub(super) const BODY: Font = Font::regular(12.0);
pub(super) const SMALL: Font = Font::regular(10.0);

/// A pale version of `colour`, to go behind text.
pub(super) fn tint(colour: RGBColor) -> RGBColor {
    let pale = |channel: u8| 255 - (255 - channel) / 7;
    RGBColor(pale(colour.0), pale(colour.1), pale(colour.2))
}

/// The text colour that reads best on `background`.
pub(super) fn ink_on(background: RGBColor) -> RGBColor {
    let RGBColor(red, green, blue) = background;
    let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if luma < 140.0 { PAPER } else { INK }
}

/// Draws the marker of the series `index`. Each colour has its own shape, for print in grey.
pub(super) fn marker(canvas: &mut Canvas, index: usize, (x, y): Point) {
    // Each shape as its corners, the first corner's angle in turns, and two alternating radii.
    const SHAPES: [(u32, f64, [f64; 2]); PALETTE.len()] = [
        (20, 0.0, [4.0, 4.0]),  // circle
        (4, 0.125, [5.0, 5.0]), // square
        (3, 0.0, [5.5, 5.5]),   // triangle
        (4, 0.0, [5.2, 5.2]),   // diamond
        (3, 0.5, [5.5, 5.5]),   // inverted triangle
        (10, 0.0, [6.2, 2.8]),  // star
        (8, 0.125, [6.4, 2.2]), // cross
        (3, 0.25, [5.5, 5.5]),  // arrowhead
    ];
    let (corners, turn, radii) = SHAPES[index];
    let outline = (0..corners).map(|corner| {
        let angle = TAU * (turn + f64::from(corner) / f64::from(corners));
        let radius = radii[corner as usize % 2];
        (x + radius * angle.sin(), y - radius * angle.cos())
    });
    canvas.polygon(outline.collect(), PALETTE[index]);
}
