//! Figure 2 of the triad paper: how many entities there are of each size, true and predicted.

use anyhow::{Result, ensure};
use plotters::style::RGBColor;

use super::Image;
use super::axes::{Axis, Frame, X_AXIS_HEIGHT, Y_AXIS_WIDTH};
use super::canvas::{Anchor, Canvas, Rect};
use super::page::{MARGIN, Page};
use super::style::{INK, MUTED, PALETTE, SMALL};

/// The truth and five systems. More bars would be narrower than the counts written on them.
const MAX_SERIES: usize = 6;
/// The least size in each bin. The last bin has no end.
const BIN_STARTS: [usize; 12] = [1, 2, 3, 4, 5, 7, 11, 16, 26, 51, 101, 201];
const MIN_BINS: usize = 5;
const WIDTH: f64 = 1040.0;
const PLOT_HEIGHT: f64 = 320.0;

/// Draws grouped bars of entity sizes on a logarithmic count axis.
///
/// A series is a name and the number of mentions in each of its entities. The first holds the
/// true sizes and is grey. More than six series, or an entity of size 0, is an error.
pub(crate) fn entity_sizes(
    title: &str,
    caption: &str,
    series: &[(String, Vec<usize>)],
) -> Result<Image> {
    ensure!(
        series.len() <= MAX_SERIES,
        "cannot draw {} series of entity sizes: the limit is {MAX_SERIES}",
        series.len()
    );
    for (name, sizes) in series {
        ensure!(
            !sizes.contains(&0),
            "`{name}` has an entity with no mentions"
        );
    }
    let largest = series.iter().flat_map(|(_, sizes)| sizes).max();
    let bins = largest.map_or(0, |&size| bin_of(size) + 1).max(MIN_BINS);
    let counts: Vec<_> = series
        .iter()
        .map(|(_, sizes)| histogram(sizes, bins))
        .collect();

    let mut page = Page::new(WIDTH, title);
    let names: Vec<_> = series
        .iter()
        .map(|(name, sizes)| legend_entry(name, sizes.len()))
        .collect();
    page.legend(&names, |canvas, index, at| {
        canvas.rect(Rect::around(at, 20.0, 12.0), colour(index))
    });
    let top = page.reserve(PLOT_HEIGHT + X_AXIS_HEIGHT);
    let frame = Frame {
        area: Rect {
            left: MARGIN + Y_AXIS_WIDTH,
            top,
            right: WIDTH - MARGIN,
            bottom: top + PLOT_HEIGHT,
        },
        x: size_axis(bins),
        y: count_axis(counts.iter().flatten().copied().max().unwrap_or(0)),
    };
    frame.draw_y_axis(&mut page.canvas);
    draw_bars(&mut page.canvas, &frame, &counts);
    frame.draw_x_axis(&mut page.canvas);
    page.finish(caption)
}

fn colour(series: usize) -> RGBColor {
    series
        .checked_sub(1)
        .map_or(MUTED, |system| PALETTE[system])
}

fn legend_entry(name: &str, entities: usize) -> String {
    let noun = if entities == 1 { "entity" } else { "entities" };
    format!("{name} ({entities} {noun})")
}

fn bin_of(size: usize) -> usize {
    BIN_STARTS.partition_point(|&start| start <= size) - 1
}

fn bin_label(bin: usize) -> String {
    let start = BIN_STARTS[bin];
    match BIN_STARTS.get(bin + 1) {
        None => format!("{start}+"),
        Some(&next) if next == start + 1 => start.to_string(),
        Some(next) => format!("{start}–{}", next - 1),
    }
}

fn histogram(sizes: &[usize], bins: usize) -> Vec<usize> {
    let mut counts = vec![0; bins];
    for &size in sizes {
        counts[bin_of(size)] += 1;
    }
    counts
}

fn size_axis(bins: usize) -> Axis {
    Axis {
        name: "Entity size (mentions)",
        low: -0.5,
        high: bins as f64 - 0.5,
        logarithmic: false,
        ticks: (0..bins).map(|bin| (bin as f64, bin_label(bin))).collect(),
    }
}

fn count_axis(tallest: usize) -> Axis {
    // Starting below 1 leaves a single entity a bar, and the headroom holds the tallest's count.
    let low = 0.5;
    let high = low * (tallest.max(7) as f64 / low).powf(1.14);
    let multiples: &[usize] = if high < 300.0 { &[1, 2, 5] } else { &[1] };
    let ticks = (0..=high.log10() as u32)
        .flat_map(|power| {
            multiples
                .iter()
                .map(move |multiple| multiple * 10usize.pow(power))
        })
        .map(|count| (count as f64, count.to_string()))
        .filter(|&(count, _)| count <= high);
    Axis {
        name: "Entities (log scale)",
        low,
        high,
        logarithmic: true,
        ticks: ticks.collect(),
    }
}

/// Draws each bar with its count, since a logarithmic axis hides how much two bars differ.
fn draw_bars(canvas: &mut Canvas, frame: &Frame, counts: &[Vec<usize>]) {
    let bin_width = (frame.area.right - frame.area.left) / (frame.x.high - frame.x.low);
    let pitch = (0.84 * bin_width / counts.len() as f64).min(44.0).floor();
    let counts_fit = counts
        .iter()
        .flatten()
        .all(|count| SMALL.width(&count.to_string()) < pitch - 1.0);
    for (series, histogram) in counts.iter().enumerate() {
        let offset = (series as f64 - (counts.len() - 1) as f64 / 2.0) * pitch;
        for (bin, &count) in histogram.iter().enumerate() {
            let (centre, top) = frame.point(bin as f64, count as f64);
            let (x, half) = (centre + offset, (pitch - 1.0) / 2.0);
            if count > 0 {
                let bar = Rect {
                    left: x - half,
                    top,
                    right: x + half,
                    ..frame.area
                };
                canvas.rect(bar, colour(series));
            }
            let (at, anchor) = if counts_fit {
                ((x, top - 7.0), Anchor::Middle)
            } else {
                ((x + 1.0, top - 4.0), Anchor::UpwardStart)
            };
            canvas.text(&count.to_string(), at, anchor, SMALL, INK);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    #[test]
    fn sizes_fall_in_the_bins_that_their_labels_name() {
        let label = |size| bin_label(bin_of(size));
        assert_eq!(
            [1, 4, 5, 6, 7, 200, 9000].map(label),
            ["1", "4", "5–6", "5–6", "7–10", "101–200", "201+"]
        );
        assert_eq!(histogram(&[2, 6, 2, 5, 1], 6), [1, 2, 0, 0, 2, 0]);
    }

    #[test]
    fn one_entity_is_a_visible_bar_beside_thousands_and_none_is_no_bar() {
        let area = Rect {
            left: 0.0,
            top: 0.0,
            right: WIDTH,
            bottom: PLOT_HEIGHT,
        };
        let frame = Frame {
            area,
            x: size_axis(3),
            y: count_axis(50_000),
        };
        let mut canvas = Canvas::new(WIDTH);
        draw_bars(&mut canvas, &frame, &[vec![50_000, 0, 1]]);
        let heights: Vec<f64> = canvas
            .shapes
            .iter()
            .filter_map(|(shape, _)| match shape {
                Shape::Rect(bar) => Some(bar.bottom - bar.top),
                _ => None,
            })
            .collect();
        assert_eq!(heights.len(), 2);
        assert!(heights[0] < PLOT_HEIGHT - SMALL.width("50000") && heights[1] > 10.0);
    }

    #[test]
    fn empty_series_still_get_axes_and_a_legend() {
        let svg = entity_sizes("", "", &[("True".into(), Vec::new())])
            .unwrap()
            .svg;
        assert!(svg.contains("True (0 entities)") && svg.contains("Entities (log scale)"));
        assert!(entity_sizes("", "", &[]).unwrap().svg.contains("5–6"));
    }

    #[test]
    fn impossible_series_are_refused() {
        let error = |series: &[_]| entity_sizes("", "", series).unwrap_err().to_string();
        assert!(error(&[("dyad".into(), vec![2, 0])]).contains("`dyad` has an entity with no"));
        assert!(error(&vec![(String::new(), vec![1]); 7]).contains("the limit is 6"));
    }
}
