//! The training loss and the dev score of several runs, epoch by epoch.

use std::f64::consts::TAU;
use std::iter;

use anyhow::{Result, ensure};

use super::Image;
use super::axes::{Axis, Frame, X_AXIS_HEIGHT, Y_AXIS_WIDTH, round_step};
use super::canvas::{Canvas, Point, Rect};
use super::lines::{LINE_WIDTH, WIDTH, draw_swatch};
use super::page::{MARGIN, Page};
use super::style::{INK, PALETTE, marker};

const PLOT_HEIGHT: f64 = 300.0;
/// More markers on one line would hide it.
const MAX_MARKERS: usize = 12;

/// One run's history.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub name: String,
    /// The training loss of each epoch.
    pub loss: Vec<f64>,
    /// CoNLL F1 on dev after each epoch.
    pub dev: Vec<f64>,
    /// The epoch that was kept, counted from 1.
    pub chosen: usize,
}

impl Curve {
    fn epochs(&self) -> usize {
        self.loss.len().max(self.dev.len())
    }
}

/// Draws the loss and the dev score side by side, with a ring around each chosen epoch.
///
/// A value that is not finite leaves a gap. More than eight curves, or a chosen epoch that its
/// curve does not have, is an error.
pub(crate) fn learning_curves(title: &str, caption: &str, curves: &[Curve]) -> Result<Image> {
    check(curves)?;
    let mut page = Page::new(WIDTH, title);
    draw_legend(&mut page, curves);
    let top = page.reserve(PLOT_HEIGHT + X_AXIS_HEIGHT);
    let epochs = curves.iter().map(Curve::epochs).max().unwrap_or(1);
    let losses: Vec<&[f64]> = curves.iter().map(|curve| &curve.loss[..]).collect();
    let scores: Vec<&[f64]> = curves.iter().map(|curve| &curve.dev[..]).collect();
    let panel_width = WIDTH / 2.0 - MARGIN;
    for (left, name, series) in [
        (MARGIN, "Training loss", losses),
        (WIDTH / 2.0, "CoNLL F1 on dev", scores),
    ] {
        let values = series.iter().copied().flatten().copied();
        let frame = Frame {
            area: Rect {
                left: left + Y_AXIS_WIDTH,
                top,
                right: left + panel_width,
                bottom: top + PLOT_HEIGHT,
            },
            x: epoch_axis(epochs),
            y: Axis::covering(name, values.filter(|&value| is_drawable(value))),
        };
        draw_panel(&mut page.canvas, &frame, curves, &series);
    }
    page.finish(caption)
}

fn check(curves: &[Curve]) -> Result<()> {
    ensure!(
        curves.len() <= PALETTE.len(),
        "cannot draw {} learning curves: the limit is {}",
        curves.len(),
        PALETTE.len()
    );
    for curve in curves {
        let (Curve { name, chosen, .. }, epochs) = (curve, curve.epochs());
        ensure!(
            (1..=epochs).contains(chosen),
            "`{name}` chose epoch {chosen}, but has {epochs} epochs, counted from 1"
        );
    }
    Ok(())
}

/// Networks compute in `f32`, so a value beyond its range has diverged as surely as a NaN.
fn is_drawable(value: f64) -> bool {
    (value as f32).is_finite()
}

fn epoch_axis(epochs: usize) -> Axis {
    let step = round_step((epochs as f64 / 8.0).max(1.0)) as usize;
    // The first epoch gets a tick too, unless it would crowd the next.
    let first = (step > 2).then_some(1);
    let ticks = first.into_iter().chain((step..=epochs).step_by(step));
    let padding = (epochs as f64 * 0.035).max(0.25);
    Axis {
        name: "Epoch",
        low: 1.0 - padding,
        high: epochs as f64 + padding,
        logarithmic: false,
        ticks: ticks
            .map(|epoch| (epoch as f64, epoch.to_string()))
            .collect(),
    }
}

fn draw_legend(page: &mut Page, curves: &[Curve]) {
    let names = curves.iter().map(|curve| curve.name.as_str());
    let names: Vec<&str> = names.chain(iter::once("chosen epoch")).collect();
    page.legend(&names, |canvas, index, (x, y)| {
        if index == curves.len() {
            draw_ring(canvas, (x, y));
        } else {
            draw_swatch(canvas, index, (x, y));
        }
    });
}

fn draw_panel(canvas: &mut Canvas, frame: &Frame, curves: &[Curve], series: &[&[f64]]) {
    frame.draw_y_axis(canvas);
    frame.draw_x_axis(canvas);
    let lines: Vec<_> = series.iter().map(|values| points(frame, values)).collect();
    let stride = series
        .iter()
        .map(|values| values.len().div_ceil(MAX_MARKERS))
        .fold(1, usize::max);
    for (index, line) in lines.iter().enumerate() {
        // Staggered, so that the markers of lines that coincide do not.
        let phase = index * stride / lines.len();
        for stretch in line
            .split(Option::is_none)
            .filter(|stretch| !stretch.is_empty())
        {
            let stretch: Vec<Point> = stretch.iter().flatten().copied().collect();
            canvas.path(stretch.clone(), LINE_WIDTH, PALETTE[index]);
            for &at in stretch
                .iter()
                .skip(phase.min(stretch.len() - 1))
                .step_by(stride)
            {
                marker(canvas, index, at);
            }
        }
    }
    // The chosen epochs come last, so that no line covers them.
    for (index, (curve, line)) in curves.iter().zip(&lines).enumerate() {
        if let Some(&Some(at)) = line.get(curve.chosen - 1) {
            marker(canvas, index, at);
            draw_ring(canvas, at);
        }
    }
}

/// Each epoch's place in the frame, if it has one.
fn points(frame: &Frame, values: &[f64]) -> Vec<Option<Point>> {
    (1..)
        .zip(values)
        .map(|(epoch, &value)| is_drawable(value).then(|| frame.point(f64::from(epoch), value)))
        .collect()
}

fn draw_ring(canvas: &mut Canvas, (x, y): Point) {
    const SIDES: u32 = 32;
    const RADIUS: f64 = 8.5;
    let outline = (0..=SIDES).map(|corner| {
        let angle = TAU * f64::from(corner) / f64::from(SIDES);
        (x + RADIUS * angle.cos(), y + RADIUS * angle.sin())
    });
    canvas.path(outline.collect(), 1.0, INK);
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    fn curve(values: &[f64], chosen: usize) -> Curve {
        Curve {
            name: "triad-40".into(),
            loss: values.to_vec(),
            dev: values.to_vec(),
            chosen,
        }
    }

    #[test]
    fn a_diverged_epoch_is_a_gap_and_the_ring_is_on_the_chosen_one() {
        let curve = curve(&[4.0, 3.0, f64::NAN, 2.0, 1.0, f64::MAX], 4);
        let frame = Frame {
            area: Rect::around((200.0, 200.0), 300.0, 300.0),
            x: epoch_axis(6),
            y: Axis::covering("", [1.0, 4.0].into_iter()),
        };
        let mut canvas = Canvas::new(400.0);
        draw_panel(
            &mut canvas,
            &frame,
            std::slice::from_ref(&curve),
            &[&curve.loss],
        );
        let paths: Vec<&Vec<Point>> = canvas
            .shapes
            .iter()
            .filter_map(|(shape, _)| match shape {
                Shape::Path { points, .. } => Some(points),
                _ => None,
            })
            .collect();

        let [before, after, ring] = paths[..] else {
            panic!("expected two lines and a ring")
        };
        assert_eq!(before, &[frame.point(1.0, 4.0), frame.point(2.0, 3.0)]);
        assert_eq!(after, &[frame.point(4.0, 2.0), frame.point(5.0, 1.0)]);
        assert!(
            ring.iter()
                .all(|(x, y)| (x - after[0].0).hypot(y - after[0].1) < 9.0)
        );
    }

    #[test]
    fn epoch_ticks_are_whole_and_few() {
        let ticks = |epochs| {
            epoch_axis(epochs)
                .ticks
                .into_iter()
                .map(|(_, label)| label)
                .collect::<Vec<_>>()
        };
        assert_eq!(ticks(1), ["1"]);
        assert_eq!(ticks(12), ["2", "4", "6", "8", "10", "12"]);
        assert_eq!(ticks(300), ["1", "50", "100", "150", "200", "250", "300"]);
    }

    #[test]
    fn a_single_epoch_is_drawn_in_both_panels() {
        let svg = learning_curves("", "", &[curve(&[0.5], 1)]).unwrap().svg;
        assert!(svg.contains("Training loss") && svg.contains("CoNLL F1 on dev"));
        // The legend's marker, and in each panel the line's and the chosen epoch's.
        assert_eq!(svg.matches("<polygon").count(), 5);
    }

    #[test]
    fn impossible_curves_are_refused() {
        let error = |curves: &[Curve]| learning_curves("", "", curves).unwrap_err().to_string();
        assert!(error(&[curve(&[1.0], 0)]).contains("`triad-40` chose epoch 0"));
        assert!(error(&[curve(&[1.0], 2)]).contains("chose epoch 2"));
        assert!(error(&vec![curve(&[1.0], 1); 9]).contains("the limit is 8"));
    }
}
