//! Differences with their intervals, one to a row.

use anyhow::Result;
use plotters::style::RGBColor;

use super::Image;
use super::axes::{Axis, Frame, X_AXIS_HEIGHT};
use super::canvas::{Anchor, Canvas, Rect};
use super::lines::{LINE_WIDTH, WIDTH, draw_swatch};
use super::page::{MARGIN, Page};
use super::style::{BODY, GRID, HEADING, INK, MUTED, PALETTE, marker};

const ROW: f64 = 20.0;
const NAME_WIDTH: f64 = 320.0;
const SEEDS: RGBColor = RGBColor(205, 205, 205);
const SEEDS_HEIGHT: f64 = 13.0;
/// The series whose colour and marker each kind of difference has.
const MEASURED: usize = 0;
const PUBLISHED: usize = 1;

pub(crate) struct DifferenceRow {
    pub name: String,
    pub estimate: f64,
    pub interval: [f64; 2],
    /// The differences that another seed could make.
    pub seeds: Option<[f64; 2]>,
    pub published: Option<f64>,
}

/// Each group is a heading and its rows. One without rows is left out.
pub(crate) fn differences(
    title: &str,
    axis: &'static str,
    caption: &str,
    groups: &[(&str, Vec<DifferenceRow>)],
) -> Result<Image> {
    let mut page = Page::new(WIDTH, title);
    let names = [
        "measured, with its 95% interval",
        "published, on OntoNotes",
        "as far as two of the baseline's seeds differ",
    ];
    let has_seeds = groups
        .iter()
        .flat_map(|(_, rows)| rows)
        .any(|row| row.seeds.is_some());
    page.legend(
        &names[..2 + usize::from(has_seeds)],
        |canvas, index, at| match index {
            MEASURED => draw_swatch(canvas, index, at),
            PUBLISHED => marker(canvas, index, at),
            _ => canvas.rect(Rect::around(at, 20.0, SEEDS_HEIGHT), SEEDS),
        },
    );
    let groups = Vec::from_iter(groups.iter().filter(|(_, rows)| !rows.is_empty()));
    let lines: usize = groups.iter().map(|(_, rows)| rows.len() + 1).sum();
    let height = ROW * (lines as f64 + 0.5 * groups.len() as f64);
    let top = page.reserve(height + X_AXIS_HEIGHT);
    let values = (groups.iter().flat_map(|(_, rows)| rows)).flat_map(DifferenceRow::values);
    let frame = Frame {
        area: Rect {
            left: MARGIN + NAME_WIDTH,
            top,
            right: WIDTH - MARGIN,
            bottom: top + height,
        },
        x: Axis::covering(axis, values.chain([0.0])),
        y: Axis::covering("", [].into_iter()),
    };
    let canvas = &mut page.canvas;
    let upright = |x| (frame.point(x, frame.y.low), frame.point(x, frame.y.high));
    for (from, to) in frame.x.ticks.iter().map(|&(x, _)| upright(x)) {
        canvas.rule(from, to, 1.0, GRID);
    }
    let mut y = top + ROW / 2.0;
    for (heading, rows) in groups {
        canvas.text(heading, (MARGIN, y), Anchor::Start, HEADING, INK);
        for row in rows {
            y += ROW;
            row.draw(canvas, &frame, y);
        }
        y += 1.5 * ROW;
    }
    canvas.dashed_rule(upright(0.0).0, upright(0.0).1, MUTED);
    frame.draw_x_axis(canvas);
    page.finish(caption)
}

impl DifferenceRow {
    fn values(&self) -> impl Iterator<Item = f64> {
        let ranges = self.seeds.into_iter().chain([self.interval]).flatten();
        ranges.chain(self.published).chain([self.estimate])
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame, y: f64) {
        let at = |value| (frame.point(value, frame.y.low).0, y);
        let bar = |[low, high]: [f64; 2], height: f64| Rect {
            left: at(low).0,
            right: at(high).0,
            ..Rect::around((0.0, y), 0.0, height)
        };
        let name = BODY.shorten(&self.name, NAME_WIDTH - 20.0);
        canvas.text(&name, (MARGIN + 12.0, y), Anchor::Start, BODY, INK);
        if let Some(range) = self.seeds {
            canvas.rect(bar(range, SEEDS_HEIGHT), SEEDS);
        }
        if let Some(published) = self.published {
            marker(canvas, PUBLISHED, at(published));
        }
        canvas.rect(bar(self.interval, LINE_WIDTH), PALETTE[MEASURED]);
        marker(canvas, MEASURED, at(self.estimate));
    }
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    #[test]
    fn the_bar_spans_the_interval_and_the_band_the_seeds() {
        let row = DifferenceRow {
            name: "row".into(),
            estimate: -1.0,
            interval: [-3.0, 2.0],
            seeds: Some([0.0, 0.5]),
            published: Some(-4.0),
        };
        let frame = Frame {
            area: Rect::around((500.0, 50.0), 400.0, 100.0),
            x: Axis::covering("", row.values()),
            y: Axis::covering("", [].into_iter()),
        };
        assert!(frame.x.low < -4.0 && frame.x.high > 2.0);
        let mut canvas = Canvas::new(WIDTH);
        row.draw(&mut canvas, &frame, 50.0);
        let bars = canvas.shapes.iter().filter_map(|(shape, _)| match shape {
            Shape::Rect(bar) => Some([bar.left, bar.right]),
            _ => None,
        });
        let place = |range: [f64; 2]| range.map(|value| frame.point(value, 0.0).0);
        assert_eq!(Vec::from_iter(bars), [[0.0, 0.5], [-3.0, 2.0]].map(place));
    }
}
