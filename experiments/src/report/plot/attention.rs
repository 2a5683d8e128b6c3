//! Spans whose words are shaded by the attention that they get.

use anyhow::Result;
use plotters::style::RGBColor;

use super::Image;
use super::canvas::{Anchor, Canvas, Rect};
use super::lines::{LinePanel, WIDTH, draw_panels};
use super::page::{MARGIN, Page};
use super::style::{GRID, INK, LABEL, MUTED, PALETTE, SMALL, ink_on};

const ROW: f64 = 46.0;
const BOX_HEIGHT: f64 = 22.0;
const PADDING: f64 = 6.0;
const GAP: f64 = 3.0;
const LEGEND_SHARES: [f32; 3] = [0.1, 0.5, 1.0];

pub(crate) struct AttendedSpan {
    /// Each with its share of the attention, from 0 to 1.
    pub words: Vec<(String, f32)>,
    /// The index of the syntactic head, if it is known.
    pub head: Option<usize>,
}

/// Draws a row for each span, and under them a panel of lines if there is one.
pub(crate) fn attention(
    title: &str,
    caption: &str,
    spans: &[AttendedSpan],
    panel: Option<LinePanel>,
) -> Result<Image> {
    let mut page = Page::new(WIDTH, title);
    let mut names =
        Vec::from(LEGEND_SHARES.map(|share| format!("{} of the attention", percent(share))));
    let has_heads = spans.iter().any(|span| span.head.is_some());
    names.extend(has_heads.then(|| "syntactic head".into()));
    page.legend(&names, |canvas, index, at| match LEGEND_SHARES.get(index) {
        Some(&share) => canvas.rect(Rect::around(at, 20.0, 12.0), shade(share)),
        None => canvas.rect(Rect::around(at, 20.0, 3.0), INK),
    });
    for span in spans {
        let top = page.reserve(ROW);
        span.draw(&mut page.canvas, top);
    }
    page.reserve(PADDING);
    draw_panels(&mut page, panel.as_slice())?;
    page.finish(caption)
}

impl AttendedSpan {
    fn draw(&self, canvas: &mut Canvas, top: f64) {
        let room = WIDTH - 2.0 * MARGIN - self.words.len() as f64 * (2.0 * PADDING + GAP);
        let natural = |word: &str| LABEL.width(word).max(SMALL.width("100%") - PADDING);
        let fits = self
            .words
            .iter()
            .map(|(word, _)| natural(word))
            .sum::<f64>()
            <= room;
        let widest = if fits {
            room
        } else {
            room / self.words.len() as f64
        };
        let mut left = MARGIN;
        for (index, (word, share)) in self.words.iter().enumerate() {
            let word = LABEL.shorten(word, widest);
            let (right, bottom) = (left + natural(&word) + 2.0 * PADDING, top + BOX_HEIGHT);
            let area = Rect {
                left,
                top,
                right,
                bottom,
            };
            let ((x, y), colour) = (area.centre(), shade(*share));
            canvas.rect(area, colour);
            canvas.text(&word, (x, y + 1.0), Anchor::Middle, LABEL, ink_on(colour));
            canvas.text(
                &percent(*share),
                (x, bottom + 12.0),
                Anchor::Middle,
                SMALL,
                MUTED,
            );
            if self.head == Some(index) {
                canvas.rect(Rect::around((x, bottom + 2.5), right - left, 3.0), INK);
            }
            left = right + GAP;
        }
    }
}

fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// One hue from pale to dark, which needs no sense of colour.
fn shade(share: f32) -> RGBColor {
    let (pale, dark) = (super::style::tint(GRID), PALETTE[0]);
    let mix = |pale: u8, dark: u8| {
        (f32::from(pale) + (f32::from(dark) - f32::from(pale)) * share.clamp(0.0, 1.0)) as u8
    };
    RGBColor(
        mix(pale.0, dark.0),
        mix(pale.1, dark.1),
        mix(pale.2, dark.2),
    )
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    #[test]
    fn long_words_are_shortened_to_the_page_and_more_attention_is_darker() {
        let words = (0..10).map(|at| ("w".repeat(50), at as f32 / 10.0));
        let (words, mut canvas) = (words.collect(), Canvas::new(WIDTH));
        AttendedSpan { words, head: None }.draw(&mut canvas, 0.0);
        let boxes = canvas
            .shapes
            .iter()
            .filter_map(|(shape, colour)| match shape {
                Shape::Rect(area) => Some((area.right, colour.0)),
                _ => None,
            });
        let boxes = Vec::from_iter(boxes);
        assert_eq!(boxes.len(), 10);
        assert!(boxes[9].0 <= WIDTH - MARGIN);
        assert!(boxes.windows(2).all(|pair| pair[1].1 < pair[0].1));
    }
}
