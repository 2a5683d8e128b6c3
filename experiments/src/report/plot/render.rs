//! Writes a canvas as SVG, and rasterises that to PNG.

use anyhow::{Context, Result};
use plotters::prelude::{Color, DrawingBackend, RGBColor, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontTransform, TextStyle};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::Image;
use super::canvas::{Anchor, Canvas, Label, Point, Shape};
use super::style::PAPER;

/// plotters takes whole coordinates, so the SVG's own units are finer than its pixels.
const SVG_SCALE: u32 = 4;
const PNG_SCALE: u32 = 2;

pub(super) fn render(canvas: &Canvas, height: f64) -> Result<Image> {
    let size = (canvas.width.ceil() as u32, height.ceil() as u32);
    let svg = svg(canvas, size)?;
    let png = png(&svg, size)?;
    Ok(Image { svg, png })
}

fn svg(canvas: &Canvas, (width, height): (u32, u32)) -> Result<String> {
    let mut svg = String::new();
    let inner = (width * SVG_SCALE, height * SVG_SCALE);
    paint(canvas, SVGBackend::with_string(&mut svg, inner))?;
    // The first size is the root element's, whose `viewBox` keeps the finer units.
    let attributes = |(width, height)| format!(r#"width="{width}" height="{height}""#);
    let root = format!(r#"{} stroke-linejoin="round""#, attributes((width, height)));
    Ok(svg.replacen(&attributes(inner), &root, 1))
}

fn png(svg: &str, (width, height): (u32, u32)) -> Result<Vec<u8>> {
    let mut options = Options::default();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        options.fontdb_mut().load_font_data(font.to_vec());
    }
    let tree = Tree::from_str(svg, &options)?;
    let mut pixmap =
        Pixmap::new(width * PNG_SCALE, height * PNG_SCALE).context("the figure is empty")?;
    let scale = Transform::from_scale(PNG_SCALE as f32, PNG_SCALE as f32);
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(pixmap.encode_png()?)
}

fn paint(canvas: &Canvas, mut svg: SVGBackend<'_>) -> Result<()> {
    let scaled = |length: f64| (length * f64::from(SVG_SCALE)).round() as i32;
    let place = |&(x, y): &Point| (scaled(x), scaled(y));
    let (width, height) = svg.get_size();
    svg.draw_rect((0, 0), (width as i32, height as i32), &PAPER.filled(), true)?;
    for (shape, colour) in &canvas.shapes {
        match shape {
            Shape::Rect(rect) => {
                let (near, far) = ((rect.left, rect.top), (rect.right, rect.bottom));
                svg.draw_rect(place(&near), place(&far), &colour.filled(), true)
            }
            Shape::Polygon(corners) => {
                svg.fill_polygon(corners.iter().map(place), &colour.filled())
            }
            Shape::Path { points, width } => {
                let stroke = colour.stroke_width(scaled(*width) as u32);
                svg.draw_path(points.iter().map(place), &stroke)
            }
            Shape::Text(label) => {
                svg.draw_text(&label.text, &text_style(label, colour), place(&label.at))
            }
        }?;
    }
    Ok(svg.present()?)
}

fn text_style(label: &Label, colour: &RGBColor) -> TextStyle<'static> {
    // plotters divides a size by this to get the SVG's `font-size`.
    const SIZE_PER_EM: f64 = 1.24;
    let mut face = label
        .font
        .face(label.font.size * f64::from(SVG_SCALE) * SIZE_PER_EM);
    if label.anchor.is_upward() {
        face = face.transform(FontTransform::Rotate270);
    }
    let along = match label.anchor {
        Anchor::Start | Anchor::UpwardStart => HPos::Left,
        Anchor::Middle | Anchor::UpwardMiddle => HPos::Center,
        Anchor::End => HPos::Right,
    };
    face.color(colour).pos(Pos::new(along, VPos::Center))
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Rect;
    use super::super::style::{BODY, INK, PALETTE, marker};
    use super::*;

    /// The PNG's rows of colours.
    fn decode(png: &[u8]) -> Vec<Vec<RGBColor>> {
        let pixmap = Pixmap::decode_png(png).unwrap();
        let rows = pixmap.data().chunks(4 * pixmap.width() as usize);
        rows.map(|row| row.chunks(4).map(|p| RGBColor(p[0], p[1], p[2])).collect())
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
