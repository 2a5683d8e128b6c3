//! The pixel work behind the PNG: setting glyphs, smoothing and encoding.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::convert::Infallible;

use anyhow::Result;
use plotters::style::FontDesc;

use super::canvas::{Anchor, Label};
use super::text::LINE_HEIGHT;

/// One pixel of text, relative to the text's position and reading direction.
pub(super) struct Dot {
    pub along: i32,
    pub down: i32,
    pub coverage: f64,
}

/// The pixels of `label`, where an SVG viewer puts them.
///
/// plotters' own layout drops each glyph's left bearing, which spaces letters unevenly. It does
/// not expose the bearing, so each glyph is centred in its advance instead.
pub(super) fn typeset(label: &Label, scale: f64) -> Result<Vec<Dot>> {
    const HALF_X_HEIGHT: f64 = 560.0 / 2048.0;
    let Label { text, font, .. } = label;
    // plotters puts the baseline at half the size, and letters wobble unless that is whole.
    let half_size = (font.size * scale * LINE_HEIGHT / 2.0).round();
    let face = font.face(2.0 * half_size);
    let drop = (font.size * scale * HALF_X_HEIGHT - half_size).round() as i32;
    let start = match label.anchor {
        Anchor::Start | Anchor::UpwardStart => 0.0,
        Anchor::Middle | Anchor::UpwardMiddle => -font.width(text) / 2.0,
        Anchor::End => -font.width(text),
    };

    let mut dots = Vec::new();
    let mut centre = start;
    for (offset, character) in text.char_indices() {
        let end = offset + character.len_utf8();
        let advance = font.width(&text[offset..end]);
        // A combining mark has no advance, and shares the centre of the letter before it.
        if advance > 0.0 {
            centre = start + font.width(&text[..end]) - advance / 2.0;
        }
        let glyph = glyph(&face, &text[offset..end])?;
        let ink_width = glyph.iter().map(|dot| dot.along + 1).max().unwrap_or(0);
        let left = (centre * scale - f64::from(ink_width) / 2.0).round() as i32;
        dots.extend(glyph.into_iter().map(|dot| Dot {
            along: dot.along + left,
            down: dot.down + drop,
            ..dot
        }));
    }
    Ok(dots)
}

fn glyph(face: &FontDesc<'_>, character: &str) -> Result<Vec<Dot>> {
    // More shades look no smoother, and compress worse.
    const SHADES: f64 = 8.0;
    let mut dots = Vec::new();
    face.draw(character, (0, 0), |along, down, coverage| {
        let coverage = (f64::from(coverage.min(1.0)) * SHADES).round() / SHADES;
        if coverage > 0.0 {
            dots.push(Dot {
                along,
                down,
                coverage,
            });
        }
        Ok::<(), Infallible>(())
    })??;
    Ok(dots)
}

/// Halves an RGB image, whose `width` and height are even, by averaging four pixels at a time.
pub(super) fn halve(rgb: &[u8], width: usize) -> Vec<u8> {
    let mut halved = Vec::with_capacity(rgb.len() / 4);
    for rows in rgb.chunks_exact(width * 6) {
        let (upper, lower) = rows.split_at(width * 3);
        for (upper, lower) in upper.chunks_exact(6).zip(lower.chunks_exact(6)) {
            for channel in 0..3 {
                let sum = |row: &[u8]| u16::from(row[channel]) + u16::from(row[channel + 3]);
                halved.push(((sum(upper) + sum(lower) + 2) / 4) as u8);
            }
        }
    }
    halved
}

/// Encodes an RGB image with a palette of its commonest colours, which shrinks the file. The
/// colours that are left out are rare blends at edges, and become the nearest that is kept.
pub(super) fn encode(rgb: &[u8], width: u32, height: u32) -> Result<Vec<u8>> {
    let (pixels, _) = rgb.as_chunks::<3>();
    let runs: Vec<&[[u8; 3]]> = pixels.chunk_by(|a, b| a == b).collect();
    let mut counts = BTreeMap::<[u8; 3], usize>::new();
    for run in &runs {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut palette: Vec<[u8; 3]> = counts.keys().copied().collect();
    palette.sort_by_key(|colour| Reverse(counts[colour]));
    palette.truncate(256);

    let index_of: BTreeMap<_, _> = counts
        .keys()
        .map(|&colour| (colour, nearest(&palette, colour)))
        .collect();
    let mut indices = Vec::with_capacity(pixels.len());
    for run in runs {
        indices.resize(indices.len() + run.len(), index_of[&run[0]]);
    }

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_compression(png::Compression::High);
    // Differences between palette indices mean nothing, so filters only add noise.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indices)?;
    writer.finish()?;
    Ok(png)
}

fn nearest(palette: &[[u8; 3]], colour: [u8; 3]) -> u8 {
    let distance = |other: &[u8; 3]| -> u32 {
        other
            .iter()
            .zip(colour)
            .map(|(a, b)| u32::from(a.abs_diff(b)).pow(2))
            .sum()
    };
    (0..=u8::MAX)
        .zip(palette)
        .min_by_key(|(_, other)| distance(other))
        .map_or(0, |(index, _)| index)
}

#[cfg(test)]
mod tests {
    use super::super::text::Font;
    use super::*;

    #[test]
    fn text_lies_where_its_anchor_says() {
        let font = Font::regular(20.0);
        let extent = |anchor| {
            let label = Label {
                text: "non".into(),
                at: (0.0, 0.0),
                anchor,
                font,
            };
            let dots = typeset(&label, 1.0).unwrap();
            let along = || dots.iter().map(|dot| dot.along);
            (along().min().unwrap(), along().max().unwrap())
        };
        assert!((0..=3).contains(&extent(Anchor::Start).0));
        assert!((-3..=0).contains(&extent(Anchor::End).1));
        let (left, right) = extent(Anchor::Middle);
        assert!((left + right).abs() <= 2);
    }

    #[test]
    fn halving_averages_each_channel() {
        let rgb = [0, 10, 255, 0, 20, 255, 100, 30, 255, 100, 40, 255];
        assert_eq!(halve(&rgb, 2), [50, 25, 255]);
    }

    #[test]
    fn a_colour_outside_the_palette_becomes_the_nearest() {
        assert_eq!(
            nearest(&[[0, 0, 0], [200, 0, 0], [255, 255, 255]], [180, 30, 30]),
            1
        );
    }
}
