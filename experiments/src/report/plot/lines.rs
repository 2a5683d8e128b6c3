//! Panels of lines, side by side on one vertical scale.

use anyhow::{Result, ensure};

use super::Image;
use super::axes::{Axis, Frame, X_AXIS_HEIGHT, Y_AXIS_WIDTH};
use super::canvas::{Anchor, Canvas, Point, Rect};
use super::page::{MARGIN, Page, SWATCH_WIDTH};
use super::style::{HEADING, INK, MUTED, PALETTE, marker};

pub(super) const WIDTH: f64 = 900.0;
pub(super) const LINE_WIDTH: f64 = 1.5;
const PLOT_HEIGHT: f64 = 300.0;
const HEADING_HEIGHT: f64 = 22.0;
/// The least distance between two markers on a line, which would otherwise hide it.
const MARKER_GAP: f64 = 18.0;

/// Finite points. One alone is drawn as a marker.
pub(crate) struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

pub(crate) struct LinePanel {
    pub heading: String,
    /// The names of the axes.
    pub x: &'static str,
    pub y: &'static str,
    pub lines: Vec<Line>,
    /// A place on the horizontal axis that gets a dashed line, and its name.
    pub mark: Option<(f64, String)>,
}

/// The legend is the first panel's, so all have the same lines in the same order.
pub(crate) fn lines(title: &str, caption: &str, panels: &[LinePanel]) -> Result<Image> {
    let mut page = Page::new(WIDTH, title);
    draw_panels(&mut page, panels)?;
    page.finish(caption)
}

/// The horizontal axis is logarithmic, with a tick at each point of the first line.
pub(crate) fn lines_on_log_scale(title: &str, caption: &str, panel: &LinePanel) -> Result<Image> {
    let mut page = Page::new(WIDTH, title);
    draw_on_axis(&mut page, std::slice::from_ref(panel), |panel| {
        let places = panel.lines.iter().take(1).flat_map(|line| &line.points);
        Axis::logarithmic(panel.x, places.map(|point| point.0))
    })?;
    page.finish(caption)
}

pub(super) fn draw_panels(page: &mut Page, panels: &[LinePanel]) -> Result<()> {
    draw_on_axis(page, panels, |panel| {
        let marked = panel.mark.iter().map(|&(x, _)| x);
        let mut across = Axis::covering(panel.x, panel.points().map(|point| point.0).chain(marked));
        if panel.points().all(|point| point.0.fract() == 0.0) {
            across.keep_whole_ticks();
        }
        across
    })
}

fn draw_on_axis(
    page: &mut Page,
    panels: &[LinePanel],
    across: impl Fn(&LinePanel) -> Axis,
) -> Result<()> {
    let Some(first) = panels.first() else {
        return Ok(());
    };
    ensure!(
        panels
            .iter()
            .all(|panel| panel.lines.len() <= PALETTE.len()),
        "cannot draw more than {} lines in a panel",
        PALETTE.len()
    );
    let names = first.lines.iter().map(|line| &line.name);
    let names = Vec::from_iter(names.chain(first.mark.iter().map(|(_, name)| name)));
    page.legend(&names, |canvas, index, (x, y)| {
        match first.lines.get(index) {
            Some(line) if line.points.len() == 1 => marker(canvas, index, (x, y)),
            Some(_) => draw_swatch(canvas, index, (x, y)),
            None => canvas.dashed_rule((x, y - 7.0), (x, y + 7.0), MUTED),
        }
    });
    if panels.iter().any(|panel| !panel.heading.is_empty()) {
        page.reserve(HEADING_HEIGHT);
    }
    let top = page.reserve(PLOT_HEIGHT + X_AXIS_HEIGHT);
    let width = (WIDTH - 2.0 * MARGIN) / panels.len() as f64;
    for (index, panel) in panels.iter().enumerate() {
        let left = MARGIN + index as f64 * width;
        let frame = Frame {
            area: Rect {
                left: left + Y_AXIS_WIDTH,
                top,
                right: left + width,
                bottom: top + PLOT_HEIGHT,
            },
            x: across(panel),
            y: Axis::covering(
                panel.y,
                panels.iter().flat_map(LinePanel::points).map(|p| p.1),
            ),
        };
        panel.draw(&mut page.canvas, &frame);
    }
    Ok(())
}

/// A line's key in a legend.
pub(super) fn draw_swatch(canvas: &mut Canvas, index: usize, at: Point) {
    canvas.rect(Rect::around(at, SWATCH_WIDTH, LINE_WIDTH), PALETTE[index]);
    marker(canvas, index, at);
}

impl LinePanel {
    fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        self.lines.iter().flat_map(|line| &line.points).copied()
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let above = (
            frame.area.centre().0,
            frame.area.top - HEADING_HEIGHT / 2.0 - 2.0,
        );
        canvas.text(&self.heading, above, Anchor::Middle, HEADING, INK);
        frame.draw_y_axis(canvas);
        frame.draw_x_axis(canvas);
        if let Some((x, _)) = self.mark {
            canvas.dashed_rule(
                frame.point(x, frame.y.low),
                frame.point(x, frame.y.high),
                MUTED,
            );
        }
        for (index, line) in self.lines.iter().enumerate() {
            let mut points = Vec::from_iter(line.points.iter().map(|&(x, y)| frame.point(x, y)));
            if points.len() > 1 {
                canvas.path(points.clone(), LINE_WIDTH, PALETTE[index]);
            }
            points.dedup_by(|next, last| (next.0 - last.0).hypot(next.1 - last.1) < MARKER_GAP);
            points.into_iter().for_each(|at| marker(canvas, index, at));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_point_is_a_marker_and_crowded_points_share_one() {
        let line = |name: &str, points: &[(f64, f64)]| Line {
            name: name.into(),
            points: points.into(),
        };
        let panel = LinePanel {
            heading: "only".into(),
            x: "across",
            y: "up",
            lines: vec![
                line("long", &[(0.0, 0.0), (0.001, 0.0), (1.0, 1.0)]),
                line("lone", &[(0.5, 0.2)]),
            ],
            mark: Some((3.0, "marked".into())),
        };
        let svg = lines("", "", &[panel]).unwrap().svg;
        // Two in the legend, two on the line, and the lone one.
        assert_eq!(svg.matches("<polygon").count(), 5);
        assert_eq!(svg.matches("<polyline").count(), 1);
        for text in ["only", "across", "up", "long", "lone", "marked", "3.0"] {
            assert!(svg.contains(text), "{text}");
        }
    }
}
