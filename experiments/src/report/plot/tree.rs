//! One dendrogram, on its side: a row for each mention, and links that grow to the right.

use std::mem;

use plotters::style::RGBColor;
use triad_clustering::Dendrogram;

use super::axes::{Axis, Frame};
use super::canvas::{Anchor, Canvas, Point, Rect};
use super::style::{BODY, GREY, INK, tint};
use super::text::Font;
use super::truth::{BADGE_WIDTH, Entity, majority};

pub(super) const ROW: f64 = 16.0;
pub(super) const LINK_WIDTH: f64 = 1.5;
pub(super) const BOLD_LEAF: Font = Font::bold(BODY.size);
const LINKS_WIDTH: f64 = 170.0;
const PADDING: f64 = 5.0;

/// The mentions that every tree of a figure has for its leaves.
pub(super) struct Leaves<'a> {
    labels: &'a [String],
    truth: &'a [Entity],
    label_width: f64,
}

impl<'a> Leaves<'a> {
    pub fn new(labels: &'a [String], truth: &'a [Entity]) -> Self {
        const NARROWEST: f64 = 110.0;
        const WIDEST: f64 = 160.0;
        let widths = labels
            .iter()
            .map(|label| BOLD_LEAF.width(&BOLD_LEAF.shorten(label, WIDEST)));
        Self {
            labels,
            truth,
            label_width: widths.fold(NARROWEST, f64::max).ceil(),
        }
    }

    /// The width of a whole tree: labels, badges and links.
    pub fn tree_width(&self) -> f64 {
        self.label_width + 2.0 * PADDING + BADGE_WIDTH + LINKS_WIDTH
    }
}

/// A subtree that has been drawn.
#[derive(Clone, Copy)]
struct Node {
    at: Point,
    leaves: usize,
    /// The flat cluster that holds all of it, if one does.
    cluster: Option<usize>,
}

/// Draws `tree` in `area`, with the cut's label above it and the distance axis below.
pub(super) fn draw_tree(
    canvas: &mut Canvas,
    tree: &Dendrogram,
    cut: f64,
    leaves: &Leaves<'_>,
    area: Rect,
) {
    let frame = distance_frame(area);
    let clusters = tree.cut(cut);
    let main_entities: Vec<_> = clusters
        .iter()
        .map(|cluster| majority(cluster, leaves.truth))
        .collect();
    let colours: Vec<_> = main_entities.iter().map(|entity| entity.colour()).collect();
    let nodes = leaf_nodes(tree, &clusters, (frame.area.left, area.top + ROW / 2.0));
    let (cut_x, _) = frame.point(cut, 0.0);

    for (cluster, &main_entity) in clusters.iter().zip(&main_entities) {
        // A cluster is a subtree, so its rows are adjacent.
        let first_row = cluster
            .iter()
            .map(|&leaf| nodes[leaf].at.1)
            .fold(f64::MAX, f64::min);
        let top = first_row - ROW / 2.0 + 1.0;
        let bottom = top + ROW * cluster.len() as f64 - 2.0;
        canvas.rect(
            Rect {
                left: area.left,
                top,
                right: cut_x,
                bottom,
            },
            tint(main_entity.colour()),
        );
        for &leaf in cluster {
            draw_leaf(canvas, leaves, leaf, nodes[leaf].at, main_entity);
        }
    }
    draw_links(canvas, &frame, tree, nodes, &colours, cut_x);
    draw_cut(canvas, &frame, cut);
    frame.draw_x_axis(canvas);
}

/// Distances are reciprocals of affinities, so they run from 1 to 10 and crowd near 1.
fn distance_frame(area: Rect) -> Frame {
    let ticks = [1.0, 2.0, 3.0, 5.0, 10.0].map(|tick: f64| (tick, tick.to_string()));
    Frame {
        area: Rect {
            left: area.right - LINKS_WIDTH,
            bottom: area.bottom + 6.0,
            ..area
        },
        x: Axis {
            name: "Distance (log scale)",
            low: 0.85,
            high: 10.5,
            logarithmic: true,
            ticks: ticks.into(),
        },
        y: Axis {
            name: "",
            low: 0.0,
            high: 1.0,
            logarithmic: false,
            ticks: Vec::new(),
        },
    }
}

/// The leaves by mention, in rows that go down from `first`.
fn leaf_nodes(tree: &Dendrogram, clusters: &[Vec<usize>], first: Point) -> Vec<Node> {
    let mut nodes = vec![
        Node {
            at: first,
            leaves: 1,
            cluster: None
        };
        tree.leaves()
    ];
    for (row, leaf) in text_order(tree).into_iter().enumerate() {
        nodes[leaf].at.1 += ROW * row as f64;
    }
    for (index, cluster) in clusters.iter().enumerate() {
        for &leaf in cluster {
            nodes[leaf].cluster = Some(index);
        }
    }
    nodes
}

/// The leaves with each merge's earlier mention on top. SciPy's order would scramble the
/// mentions of an entity whose links tie, as the true tree's all do.
fn text_order(tree: &Dendrogram) -> Vec<usize> {
    let mut under: Vec<Vec<usize>> = (0..tree.leaves()).map(|leaf| vec![leaf]).collect();
    for merge in tree.merges() {
        let mut children = [merge.left, merge.right].map(|child| mem::take(&mut under[child]));
        children.sort();
        under.push(children.concat());
    }
    under.pop().unwrap_or_default()
}

fn draw_leaf(
    canvas: &mut Canvas,
    leaves: &Leaves<'_>,
    leaf: usize,
    (x, y): Point,
    main_entity: Entity,
) {
    let entity = leaves.truth[leaf];
    entity.draw_badge(canvas, (x - (BADGE_WIDTH + LINK_WIDTH) / 2.0, y));
    let font = if entity == main_entity {
        BODY
    } else {
        BOLD_LEAF
    };
    let label = font.shorten(&leaves.labels[leaf], leaves.label_width);
    canvas.text(
        &label,
        (x - BADGE_WIDTH - PADDING, y + 0.5),
        Anchor::End,
        font,
        INK,
    );
}

/// Draws each merge as a bracket. A cluster's stem keeps its colour as far as the cut.
fn draw_links(
    canvas: &mut Canvas,
    frame: &Frame,
    tree: &Dendrogram,
    mut nodes: Vec<Node>,
    colours: &[RGBColor],
    cut_x: f64,
) {
    for merge in tree.merges() {
        let (left, right) = (nodes[merge.left], nodes[merge.right]);
        let cluster = left.cluster.filter(|_| left.cluster == right.cluster);
        let colour = cluster.map_or(GREY, |cluster| colours[cluster]);
        let (x, _) = frame.point(merge.distance, 0.0);
        canvas.rule((x, left.at.1), (x, right.at.1), LINK_WIDTH, colour);
        for child in [left, right] {
            let mut from = child.at;
            if let (None, Some(of_child)) = (cluster, child.cluster) {
                from.0 = cut_x;
                canvas.rule(child.at, from, LINK_WIDTH, colours[of_child]);
            }
            canvas.rule(from, (x, from.1), LINK_WIDTH, colour);
        }
        // Weighted by size, a stem leaves a chain of tied merges from its middle, not its end.
        let y = left.at.1 + (right.at.1 - left.at.1) * right.leaves as f64 / merge.size as f64;
        nodes.push(Node {
            at: (x, y),
            leaves: merge.size,
            cluster,
        });
    }
}

fn draw_cut(canvas: &mut Canvas, frame: &Frame, cut: f64) {
    let Rect {
        top, right, bottom, ..
    } = frame.area;
    let (x, _) = frame.point(cut, 0.0);
    canvas.dashed_rule((x, top - 5.0), (x, bottom), INK);
    let label = BODY.shorten(
        &format!("cut at {}", (cut * 100.0).round() / 100.0),
        LINKS_WIDTH / 2.0,
    );
    let centre = x.min(right - BODY.width(&label) / 2.0);
    canvas.text(&label, (centre, top - 14.0), Anchor::Middle, BODY, INK);
}

#[cfg(test)]
mod tests {
    use triad_clustering::{Affinities, Linkage};

    use super::super::canvas::Shape;
    use super::*;

    /// Links "Ilse" to "her" at distance 1.25, and both to "it", wrongly, at distance 4.
    fn tree() -> Dendrogram {
        let mut affinities = Affinities::new(3, 3);
        affinities.set(0, 2, 0.8).unwrap();
        affinities.set(1, 2, 0.25).unwrap();
        Dendrogram::new(&affinities, Linkage::Single).unwrap()
    }

    fn draw(cut: f64) -> Canvas {
        let labels = ["Ilse", "it", "her"].map(String::from);
        let truth = [0, 1, 0].map(Entity);
        let leaves = Leaves::new(&labels, &truth);
        let mut canvas = Canvas::new(400.0);
        let area = Rect::around((200.0, 100.0), leaves.tree_width(), 3.0 * ROW);
        draw_tree(&mut canvas, &tree(), cut, &leaves, area);
        canvas
    }

    /// The colour of each merge's upright line.
    fn merge_colours(canvas: &Canvas) -> Vec<RGBColor> {
        let upright = |rect: &Rect| rect.right - rect.left < 2.0 && rect.bottom - rect.top > ROW;
        let merges = canvas
            .shapes
            .iter()
            .filter(|(shape, _)| matches!(shape, Shape::Rect(rect) if upright(rect)));
        merges.map(|&(_, colour)| colour).collect()
    }

    fn bold_leaves(canvas: &Canvas) -> Vec<&str> {
        let bold = canvas.shapes.iter().filter_map(|(shape, _)| match shape {
            Shape::Text(label) if label.font == BOLD_LEAF => Some(label.text.as_str()),
            _ => None,
        });
        bold.collect()
    }

    #[test]
    fn rows_follow_the_text_as_far_as_links_do_not_cross() {
        assert_eq!(text_order(&tree()), [0, 2, 1]);
    }

    #[test]
    fn links_are_coloured_under_the_cut_and_grey_above_it() {
        let canvas = draw(2.0);
        assert_eq!(merge_colours(&canvas), [Entity(0).colour(), GREY]);
        assert!(bold_leaves(&canvas).is_empty());
    }

    #[test]
    fn a_wrong_merge_takes_the_majoritys_colour_and_its_stray_mention_is_bold() {
        let canvas = draw(5.0);
        assert_eq!(merge_colours(&canvas), [Entity(0).colour(); 2]);
        assert_eq!(bold_leaves(&canvas), ["it"]);
    }
}
