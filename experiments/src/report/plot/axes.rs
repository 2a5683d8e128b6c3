//! Axes: from values to pixels, with ticks, grid lines and names.

use super::canvas::{Anchor, Canvas, Point, Rect};
use super::style::{BODY, GRID, INK, LABEL};

/// The room that the horizontal axis takes under a frame.
pub(super) const X_AXIS_HEIGHT: f64 = 48.0;
/// The room that the vertical axis takes to the left of a frame.
pub(super) const Y_AXIS_WIDTH: f64 = 68.0;
const TICK: f64 = 4.0;

/// A named range of values.
pub(super) struct Axis {
    pub name: &'static str,
    pub low: f64,
    pub high: f64,
    pub logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// A linear axis with round ticks that holds all of `values`, which are finite.
    pub fn covering(name: &'static str, values: impl Iterator<Item = f64>) -> Self {
        let (mut low, mut high) = values
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        if high - low <= high.abs().max(1e-6) * 1e-3 {
            let padding = if high.abs() < 1e-6 {
                1.0
            } else {
                high.abs() / 20.0
            };
            (low, high) = (low - padding, high + padding);
        }
        // The slack keeps markers off the edges.
        let slack = (high - low) / 20.0;
        let (low, high) = (low - slack, high + slack);
        let step = round_step((high - low) / 9.0);
        let (first, last) = ((low / step).ceil() as i64, (high / step).floor() as i64);
        let ticks = (first..=last).map(|index| index as f64 * step);
        Self {
            name,
            low,
            high,
            logarithmic: false,
            ticks: ticks
                .map(|value| (value, tick_label(value, step)))
                .collect(),
        }
    }

    /// A logarithmic axis with a tick at each of `values`, which are positive.
    pub fn logarithmic(name: &'static str, values: impl Iterator<Item = f64>) -> Self {
        const SLACK: f64 = 1.25;
        let ticks = Vec::from_iter(values.map(|value| (value, tick_label(value, value.min(1.0)))));
        let places = || ticks.iter().map(|tick| tick.0);
        Self {
            name,
            low: places().reduce(f64::min).unwrap_or(1.0) / SLACK,
            high: places().reduce(f64::max).unwrap_or(1.0) * SLACK,
            logarithmic: true,
            ticks,
        }
    }

    /// For an axis that counts.
    pub fn keep_whole_ticks(&mut self) {
        (self.ticks).retain(|(value, _)| (value - value.round()).abs() < 1e-9);
        (self.ticks.iter_mut()).for_each(|(value, label)| *label = tick_label(*value, 1.0));
    }

    /// How far along the axis `value` lies, from 0 to 1. A value outside it stays at the end.
    fn share(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.ln() } else { value };
        (warp(value.clamp(self.low, self.high)) - warp(self.low))
            / (warp(self.high) - warp(self.low))
    }
}

/// The least of 1, 2 and 5 times a power of ten that reaches `at_least`.
pub(super) fn round_step(at_least: f64) -> f64 {
    let power = 10f64.powi(at_least.log10().floor() as i32);
    let multiple = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|multiple| multiple * power >= at_least);
    multiple.unwrap_or(10.0) * power
}

fn tick_label(value: f64, step: f64) -> String {
    let magnitude = |number: f64| (number.abs().log10() + 1e-9).floor();
    let label = if (1e-4..1e5).contains(&step) || value == 0.0 {
        format!("{value:.*}", (-magnitude(step)).clamp(0.0, 4.0) as usize)
    } else {
        format!("{value:.*e}", (magnitude(value) - magnitude(step)) as usize)
    };
    label.replace('-', "−")
}

/// A rectangle in which data is drawn against two axes.
pub(super) struct Frame {
    pub area: Rect,
    pub x: Axis,
    pub y: Axis,
}

impl Frame {
    pub fn point(&self, x: f64, y: f64) -> Point {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.area;
        (
            left + self.x.share(x) * (right - left),
            bottom - self.y.share(y) * (bottom - top),
        )
    }

    /// Draws the horizontal axis under the frame.
    pub fn draw_x_axis(&self, canvas: &mut Canvas) {
        let Rect {
            left,
            right,
            bottom,
            ..
        } = self.area;
        canvas.rule((left, bottom), (right, bottom), 1.0, INK);
        for (value, label) in &self.x.ticks {
            let (x, _) = self.point(*value, self.y.low);
            canvas.rule((x, bottom), (x, bottom + TICK), 1.0, INK);
            canvas.text(label, (x, bottom + 16.0), Anchor::Middle, BODY, INK);
        }
        let at = (self.area.centre().0, bottom + 36.0);
        canvas.text(self.x.name, at, Anchor::Middle, LABEL, INK);
    }

    /// Draws the vertical axis and its grid lines, which belong behind the data.
    pub fn draw_y_axis(&self, canvas: &mut Canvas) {
        let Rect {
            left,
            top,
            right,
            bottom,
        } = self.area;
        for (value, label) in &self.y.ticks {
            let (_, y) = self.point(self.x.low, *value);
            canvas.rule((left, y), (right, y), 1.0, GRID);
            canvas.rule((left - TICK, y), (left, y), 1.0, INK);
            canvas.text(label, (left - 8.0, y + 1.0), Anchor::End, BODY, INK);
        }
        canvas.rule((left, top), (left, bottom), 1.0, INK);
        let widest = self
            .y
            .ticks
            .iter()
            .map(|(_, label)| BODY.width(label))
            .fold(0.0, f64::max);
        let at = (left - widest - 22.0, self.area.centre().1);
        canvas.text(self.y.name, at, Anchor::UpwardMiddle, LABEL, INK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> Vec<String> {
        let axis = Axis::covering("", values.iter().copied());
        axis.ticks.into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_numbers_with_equal_decimals() {
        assert_eq!(
            labels(&[51.0, 79.0]),
            ["50", "55", "60", "65", "70", "75", "80"]
        );
        assert_eq!(
            labels(&[0.0, 0.5]),
            ["0.0", "0.1", "0.2", "0.3", "0.4", "0.5"]
        );
        assert_eq!(labels(&[0.0, 4.5e9]), ["0", "1e9", "2e9", "3e9", "4e9"]);
    }

    #[test]
    fn an_axis_that_counts_has_no_ticks_between_numbers() {
        let mut axis = Axis::covering("", [2.0, 4.0].into_iter());
        axis.keep_whole_ticks();
        assert_eq!(
            Vec::from_iter(axis.ticks.iter().map(|tick| &tick.1)),
            ["2", "3", "4"]
        );
    }

    #[test]
    fn any_values_get_a_few_distinct_ticks_around_them() {
        let cases: [&[f64]; 7] = [
            &[],
            &[0.0],
            &[61.3],
            &[-2.0, 3.0],
            &[1e-9, 3e-9],
            &[0.7, 0.700_001],
            &[0.1, 3e38],
        ];
        for values in cases {
            let axis = Axis::covering("", values.iter().copied());
            assert!(
                values
                    .iter()
                    .all(|value| (axis.low..=axis.high).contains(value))
            );
            assert!((3..=10).contains(&axis.ticks.len()), "{values:?}");
            assert!(
                axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1),
                "{values:?}"
            );
        }
    }

    #[test]
    fn a_logarithmic_axis_spaces_powers_evenly() {
        let axis = Axis {
            name: "",
            low: 1.0,
            high: 100.0,
            logarithmic: true,
            ticks: Vec::new(),
        };
        assert!((axis.share(10.0) - 0.5).abs() < 1e-12);
        assert_eq!((axis.share(0.0), axis.share(1e9)), (0.0, 1.0));
    }
}
