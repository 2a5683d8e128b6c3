//! What surrounds the panels of a figure: the title, the legend and the caption.

use anyhow::Result;
use plotters::style::RGBColor;

use super::Image;
use super::canvas::{Anchor, Canvas, Point};
use super::render::render;
use super::style::{BODY, INK, MUTED, TITLE};
use super::text::Font;

pub(super) const MARGIN: f64 = 20.0;
/// The room for a swatch in the legend.
pub(super) const SWATCH_WIDTH: f64 = 26.0;

/// A canvas that is filled from the top down, so that no part covers another.
pub(super) struct Page {
    pub canvas: Canvas,
    /// Where the free space starts.
    y: f64,
}

impl Page {
    pub fn new(width: f64, title: &str) -> Self {
        let mut page = Self {
            canvas: Canvas::new(width),
            y: MARGIN - 6.0,
        };
        page.paragraph(title, TITLE, INK);
        page.y += 6.0;
        page
    }

    /// Takes the next `height` pixels and returns their top.
    pub fn reserve(&mut self, height: f64) -> f64 {
        let top = self.y;
        self.y += height;
        top
    }

    /// Lays out `names` in rows. `swatch` draws the key to each, given its index and centre.
    pub fn legend(
        &mut self,
        names: &[impl AsRef<str>],
        swatch: impl Fn(&mut Canvas, usize, Point),
    ) {
        const ROW: f64 = 22.0;
        const INDENT: f64 = SWATCH_WIDTH + 6.0;
        let right = self.canvas.width - MARGIN;
        let (mut x, mut y) = (right, 0.0);
        for (index, name) in names.iter().enumerate() {
            let name = BODY.shorten(name.as_ref(), right - MARGIN - INDENT);
            let width = INDENT + BODY.width(&name);
            if x + width > right {
                (x, y) = (MARGIN, self.reserve(ROW) + ROW / 2.0);
            }
            swatch(&mut self.canvas, index, (x + SWATCH_WIDTH / 2.0, y));
            self.canvas
                .text(&name, (x + INDENT, y + 1.0), Anchor::Start, BODY, INK);
            x += width + 20.0;
        }
        self.y += 12.0;
    }

    /// Prints `caption` at the foot and paints the figure.
    pub fn finish(mut self, caption: &str) -> Result<Image> {
        self.y += 6.0;
        self.paragraph(caption, BODY, MUTED);
        render(&self.canvas, self.y + MARGIN - 8.0)
    }

    fn paragraph(&mut self, text: &str, font: Font, colour: RGBColor) {
        let leading = (font.size * 1.4).round();
        for line in font.wrap(text, self.canvas.width - 2.0 * MARGIN) {
            let y = self.reserve(leading) + leading / 2.0;
            self.canvas
                .text(&line, (MARGIN, y), Anchor::Start, font, colour);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    #[test]
    fn long_titles_and_legends_stay_inside_the_margins_and_above_the_panels() {
        let mut page = Page::new(300.0, &"A long title ".repeat(5));
        let names = ["dyad-15", "dyad-40", "triad-40-tuned", &"triad".repeat(40)];
        page.legend(&names, |_, _, _| ());
        let panel_top = page.reserve(0.0);

        assert!(page.canvas.shapes.len() > names.len() + 1);
        for (shape, _) in &page.canvas.shapes {
            let Shape::Text(label) = shape else {
                panic!("only text was drawn")
            };
            assert!(label.at.0 + label.font.width(&label.text) <= 300.0 - MARGIN);
            assert!(label.at.1 + label.font.size < panel_top);
        }
    }
}
