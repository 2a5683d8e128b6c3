//! Figure 1 of the triad paper: one document's mentions as true and predicted dendrograms.

use anyhow::{Result, ensure};
use triad_clustering::Dendrogram;

use super::Image;
use super::axes::X_AXIS_HEIGHT;
use super::canvas::{Anchor, Canvas, Rect};
use super::page::{MARGIN, Page, SWATCH_WIDTH};
use super::style::{BODY, GREY, HEADING, INK, MUTED, tint};
use super::tree::{BOLD_LEAF, LINK_WIDTH, Leaves, ROW, draw_tree};
use super::truth::{Entity, entity_of_each};

/// Each mention takes a row, and this many already fill several pages.
const MAX_MENTIONS: usize = 300;
const MAX_PANELS: usize = 4;
const PANEL_GAP: f64 = 28.0;
/// The room for a panel's title and its cut's label.
const HEADER_HEIGHT: f64 = 44.0;

/// Several trees over the same mentions.
pub(crate) struct DendrogramFigure {
    pub title: String,
    /// The text's source and licence, printed at the foot.
    pub credit: String,
    /// The text of each mention.
    pub labels: Vec<String>,
    /// The true entities, as indices into `labels`. A mention in none is an entity by itself.
    pub entities: Vec<Vec<usize>>,
    pub panels: Vec<DendrogramPanel>,
}

/// One tree, with a leaf for each of the figure's labels.
pub(crate) struct DendrogramPanel {
    pub title: String,
    pub tree: Dendrogram,
    /// The distance at which the tree is cut into clusters.
    pub cut: f64,
}

/// Draws one to four trees side by side, each with a row for each of at most 300 mentions.
///
/// A wrong merge shows as two numbers in one shaded cluster, and a wrong split as one number
/// in two clusters.
pub(crate) fn dendrograms(figure: &DendrogramFigure) -> Result<Image> {
    check(figure)?;
    let truth = entity_of_each(figure.labels.len(), &figure.entities)?;
    let leaves = Leaves::new(&figure.labels, &truth);
    let pitch = leaves.tree_width() + PANEL_GAP;
    let width = 2.0 * MARGIN + pitch * figure.panels.len() as f64 - PANEL_GAP;

    let mut page = Page::new(width, &figure.title);
    draw_legend(&mut page);
    let height = ROW * figure.labels.len().max(1) as f64;
    let header = page.reserve(HEADER_HEIGHT + height + X_AXIS_HEIGHT + 6.0);
    for (index, panel) in figure.panels.iter().enumerate() {
        let (left, top) = (MARGIN + pitch * index as f64, header + HEADER_HEIGHT);
        let area = Rect {
            left,
            top,
            right: left + leaves.tree_width(),
            bottom: top + height,
        };
        draw_header(&mut page.canvas, panel, area);
        draw_tree(&mut page.canvas, &panel.tree, panel.cut, &leaves, area);
    }
    page.finish(&figure.credit)
}

fn check(figure: &DendrogramFigure) -> Result<()> {
    let (mentions, panels) = (figure.labels.len(), figure.panels.len());
    ensure!(
        mentions <= MAX_MENTIONS,
        "cannot draw a dendrogram of {mentions} mentions: the limit is {MAX_MENTIONS}"
    );
    ensure!(
        (1..=MAX_PANELS).contains(&panels),
        "cannot draw {panels} dendrograms: a figure holds 1 to {MAX_PANELS}"
    );
    for DendrogramPanel { title, tree, cut } in &figure.panels {
        let leaves = tree.leaves();
        ensure!(
            leaves == mentions,
            "`{title}` has {leaves} leaves, but there are {mentions} labels"
        );
        ensure!(
            cut.is_finite(),
            "`{title}` is cut at {cut}, which is not a distance"
        );
    }
    Ok(())
}

fn draw_legend(page: &mut Page) {
    let names = [
        "true entity",
        "cluster, in the colour of its main entity",
        "mention of another entity",
        "link above the cut",
    ];
    page.legend(&names, |canvas, index, (x, y)| {
        let line = Rect::around((x, y), SWATCH_WIDTH, LINK_WIDTH);
        let example = Entity(0);
        match index {
            0 => example.draw_badge(canvas, (x, y)),
            1 => {
                canvas.rect(
                    Rect::around((x, y), SWATCH_WIDTH, ROW - 2.0),
                    tint(example.colour()),
                );
                canvas.rect(line, example.colour());
            }
            2 => canvas.text("bold", (x, y + 1.0), Anchor::Middle, BOLD_LEAF, INK),
            _ => canvas.rect(line, GREY),
        }
    });
}

fn draw_header(canvas: &mut Canvas, panel: &DendrogramPanel, area: Rect) {
    let title = HEADING.shorten(&panel.title, area.right - area.left);
    canvas.text(
        &title,
        (area.left, area.top - 33.0),
        Anchor::Start,
        HEADING,
        INK,
    );
    let clusters = match panel.tree.cut(panel.cut).len() {
        1 => "1 cluster".to_owned(),
        count => format!("{count} clusters"),
    };
    canvas.text(
        &clusters,
        (area.left, area.top - 14.0),
        Anchor::Start,
        BODY,
        MUTED,
    );
}

#[cfg(test)]
mod tests {
    use triad_clustering::{Affinities, Linkage};

    use super::*;

    fn figure(mentions: usize) -> DendrogramFigure {
        let tree = Dendrogram::new(&Affinities::new(mentions, 40), Linkage::Single).unwrap();
        DendrogramFigure {
            title: "Title".into(),
            credit: "Text by Q & A, CC BY 4.0".into(),
            labels: (0..mentions)
                .map(|index| format!("<mention {index}>"))
                .collect(),
            entities: Vec::new(),
            panels: vec![DendrogramPanel {
                title: "Predicted".into(),
                tree,
                cut: 3.5,
            }],
        }
    }

    #[test]
    fn every_mention_is_drawn_from_none_up_to_the_limit() {
        for mentions in [0, 1, 2, MAX_MENTIONS] {
            let Image { svg, png } = dendrograms(&figure(mentions)).unwrap();
            assert_eq!(svg.matches("&lt;mention ").count(), mentions);
            assert!(svg.contains(&format!("\n{mentions} cluster")));
            assert!(svg.contains("cut at 3.5") && svg.contains("Text by Q &amp; A, CC BY 4.0"));
            assert!(png.len() < 1_500_000);
        }
    }

    #[test]
    fn impossible_figures_are_refused() {
        let error = |change: fn(&mut DendrogramFigure)| {
            let mut figure = figure(2);
            change(&mut figure);
            dendrograms(&figure).unwrap_err().to_string()
        };
        assert!(error(|f| f.labels.resize(301, String::new())).contains("the limit is 300"));
        assert!(error(|f| f.labels.truncate(1)).contains("`Predicted` has 2 leaves"));
        assert!(error(|f| f.panels.clear()).contains("cannot draw 0 dendrograms"));
        assert!(error(|f| f.panels[0].cut = f64::NAN).contains("cut at NaN"));
    }
}
