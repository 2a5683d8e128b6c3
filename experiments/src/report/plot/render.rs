//! Paints a canvas with plotters, as SVG and as PNG.

use anyhow::Result;
use plotters::prelude::{BitMapBackend, Color, DrawingBackend, RGBColor, SVGBackend};
use plotters::style::FontTransform;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Anchor, Canvas, Label, Point, Shape};
use super::style::PAPER;
use super::{Image, raster};

/// plotters takes whole coordinates, so the SVG's own units are finer than its pixels.
const SVG_SCALE: u32 = 4;
const PNG_SCALE: u32 = 2;

pub(super) fn render(canvas: &Canvas, height: f64) -> Result<Image> {
    let size = (canvas.width.ceil() as u32, height.ceil() as u32);
    Ok(Image {
        svg: svg(canvas, size)?,
        png: png(canvas, size)?,
    })
}

fn svg(canvas: &Canvas, (width, height): (u32, u32)) -> Result<String> {
    let mut svg = String::new();
    let inner = (width * SVG_SCALE, height * SVG_SCALE);
    paint(
        canvas,
        SVGBackend::with_string(&mut svg, inner),
        f64::from(SVG_SCALE),
    )?;
    // The first size is the root element's, whose `viewBox` keeps the finer units.
    let attributes = |(width, height)| format!(r#"width="{width}" height="{height}""#);
    let root = format!(r#"{} stroke-linejoin="round""#, attributes((width, height)));
    Ok(svg.replacen(&attributes(inner), &root, 1))
}

fn png(canvas: &Canvas, (width, height): (u32, u32)) -> Result<Vec<u8>> {
    // plotters leaves slanted edges jagged, so a figure with any is painted larger and shrunk.
    let slanted = |(shape, _): &(Shape, _)| matches!(shape, Shape::Polygon(_) | Shape::Path { .. });
    let oversampling = if canvas.shapes.iter().any(slanted) {
        2
    } else {
        1
    };
    let scale = PNG_SCALE * oversampling;
    let size = (width * scale, height * scale);
    let mut rgb = vec![0; size.0 as usize * size.1 as usize * 3];
    paint(
        canvas,
        BitMapBackend::with_buffer(&mut rgb, size),
        f64::from(scale),
    )?;
    if oversampling > 1 {
        rgb = raster::halve(&rgb, size.0 as usize);
    }
    raster::encode(&rgb, width * PNG_SCALE, height * PNG_SCALE)
}

/// The two things that plotters' back ends do too differently to share.
trait Surface: DrawingBackend<ErrorType: 'static> {
    fn stroke(&mut self, points: &[(i32, i32)], width: u32, colour: RGBColor) -> Result<()>;
    fn write(&mut self, label: &Label, scale: f64, colour: RGBColor) -> Result<()>;
}

fn paint(canvas: &Canvas, mut surface: impl Surface, scale: f64) -> Result<()> {
    let place = |&point: &Point| scaled(point, scale);
    let (width, height) = surface.get_size();
    surface.draw_rect((0, 0), (width as i32, height as i32), &PAPER.filled(), true)?;
    for (shape, colour) in &canvas.shapes {
        match shape {
            Shape::Rect(rect) => {
                let (near, far) = ((rect.left, rect.top), (rect.right, rect.bottom));
                surface.draw_rect(place(&near), place(&far), &colour.filled(), true)?;
            }
            Shape::Polygon(corners) => {
                surface.fill_polygon(corners.iter().map(place), &colour.filled())?;
            }
            Shape::Path { points, width } => {
                let points: Vec<_> = points.iter().map(place).collect();
                surface.stroke(&points, (width * scale).round() as u32, *colour)?;
            }
            Shape::Text(label) => surface.write(label, scale, *colour)?,
        }
    }
    Ok(surface.present()?)
}

fn scaled((x, y): Point, scale: f64) -> (i32, i32) {
    ((x * scale).round() as i32, (y * scale).round() as i32)
}

impl Surface for SVGBackend<'_> {
    fn stroke(&mut self, points: &[(i32, i32)], width: u32, colour: RGBColor) -> Result<()> {
        Ok(self.draw_path(points.iter().copied(), &colour.stroke_width(width))?)
    }

    fn write(&mut self, label: &Label, scale: f64, colour: RGBColor) -> Result<()> {
        // plotters divides a size by this to get the SVG's `font-size`.
        const SIZE_PER_EM: f64 = 1.24;
        let mut face = label.font.face(label.font.size * scale * SIZE_PER_EM);
        if label.anchor.is_upward() {
            face = face.transform(FontTransform::Rotate270);
        }
        let along = match label.anchor {
            Anchor::Start | Anchor::UpwardStart => HPos::Left,
            Anchor::Middle | Anchor::UpwardMiddle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        let style = face.color(&colour).pos(Pos::new(along, VPos::Center));
        Ok(self.draw_text(&label.text, &style, scaled(label.at, scale))?)
    }
}

impl Surface for BitMapBackend<'_> {
    /// Draws a segment at a time with round joints: plotters' mitres grow spikes at sharp turns.
    fn stroke(&mut self, points: &[(i32, i32)], width: u32, colour: RGBColor) -> Result<()> {
        for segment in points.windows(2).filter(|segment| segment[0] != segment[1]) {
            self.draw_line(segment[0], segment[1], &colour.stroke_width(width))?;
            self.draw_circle(segment[1], width / 2, &colour.filled(), true)?;
        }
        Ok(())
    }

    fn write(&mut self, label: &Label, scale: f64, colour: RGBColor) -> Result<()> {
        let (x, y) = scaled(label.at, scale);
        for dot in raster::typeset(label, scale)? {
            let at = if label.anchor.is_upward() {
                (x + dot.down, y - dot.along)
            } else {
                (x + dot.along, y + dot.down)
            };
            self.draw_pixel(at, colour.mix(dot.coverage).to_backend_color())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::super::canvas::Rect;
    use super::super::style::{BODY, INK, PALETTE, marker};
    use super::*;

    /// The PNG's rows of colours.
    fn decode(png: &[u8]) -> Vec<Vec<RGBColor>> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut rgb).unwrap();
        rgb.chunks(frame.line_size)
            .map(|row| row.chunks(3).map(|p| RGBColor(p[0], p[1], p[2])).collect())
            .collect()
    }

    #[test]
    fn the_png_is_twice_the_size_of_the_svg_and_both_are_white() {
        let mut canvas = Canvas::new(30.0);
        canvas.rect(Rect::around((10.0, 10.0), 4.0, 2.0), PALETTE[0]);
        let image = render(&canvas, 20.0).unwrap();

        assert!(image.svg.starts_with(r#"<svg width="30" height="20" "#));
        assert!(image.svg.contains(r#"viewBox="0 0 120 80""#));
        assert!(
            image
                .svg
                .contains(r##"width="120" height="80" opacity="1" fill="#FFFFFF""##)
        );
        let rows = decode(&image.png);
        assert_eq!((rows[0].len(), rows.len()), (60, 40));
        let count = |colour| {
            rows.iter()
                .flatten()
                .filter(|&&pixel| pixel == colour)
                .count()
        };
        assert_eq!((count(PALETTE[0]), count(PAPER)), (32, 60 * 40 - 32));
    }

    #[test]
    fn slanted_edges_are_smoothed_at_the_same_size() {
        let mut canvas = Canvas::new(20.0);
        marker(&mut canvas, 2, (10.0, 10.0));
        let rows = decode(&render(&canvas, 20.0).unwrap().png);
        assert_eq!(
            (rows[0].len(), rows.len(), rows[20][20]),
            (40, 40, PALETTE[2])
        );
        assert!(
            rows.iter()
                .flatten()
                .any(|pixel| ![PAPER, PALETTE[2]].contains(pixel))
        );
    }

    #[test]
    fn any_text_stays_text() {
        let mut canvas = Canvas::new(300.0);
        let text = "</text> & \"a\" 'b'\0\u{1b}\u{fffe}漢字 e\u{301} 🦀";
        // It runs off the top and the left of the canvas, too.
        canvas.text(text, (40.0, 2.0), Anchor::Middle, BODY, INK);
        let image = render(&canvas, 20.0).unwrap();

        let escaped = "&lt;/text&gt; &amp; &quot;a&quot; &apos;b&apos; 漢字 e\u{301} 🦀";
        assert!(image.svg.lines().any(|line| line == escaped));
        assert!(image.svg.contains(r#"sans-serif" font-size="48""#));
        assert!(
            decode(&image.png)
                .iter()
                .flatten()
                .any(|&pixel| pixel == INK)
        );
        assert_eq!(render(&canvas, 20.0).unwrap(), image);
    }
}
