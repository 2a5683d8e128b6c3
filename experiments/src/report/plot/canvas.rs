//! A list of shapes, in pixels from the top left corner, that belongs to no file format.

use plotters::style::RGBColor;

use super::text::{Font, single_line};

/// A position: x to the right, y downwards.
pub(super) type Point = (f64, f64);

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub fn centre(self) -> Point {
        (
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        )
    }
}

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// The start of text that reads upwards.
    UpwardStart,
    /// The middle of text that reads upwards.
    UpwardMiddle,
}

impl Anchor {
    pub fn is_upward(self) -> bool {
        matches!(self, Self::UpwardStart | Self::UpwardMiddle)
    }
}

/// One line of text. `at` is halfway up its lower-case letters.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Label {
    pub text: String,
    pub at: Point,
    pub anchor: Anchor,
    pub font: Font,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Rect(Rect),
    Polygon(Vec<Point>),
    Path { points: Vec<Point>, width: f64 },
    Text(Label),
}

/// Shapes in the order in which they are painted. A figure's height is known only once it has
/// been laid out, so a canvas has none.
pub(super) struct Canvas {
    pub width: f64,
    pub shapes: Vec<(Shape, RGBColor)>,
}

impl Canvas {
    pub fn new(width: f64) -> Self {
        Self {
            width,
            shapes: Vec::new(),
        }
    }

    pub fn rect(&mut self, rect: Rect, colour: RGBColor) {
        self.shapes.push((Shape::Rect(rect), colour));
    }

    /// A horizontal or vertical line with square ends. It is a rectangle, so it stays crisp.
    pub fn rule(&mut self, from: Point, to: Point, width: f64, colour: RGBColor) {
        let centre = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        let (across, down) = ((to.0 - from.0).abs(), (to.1 - from.1).abs());
        self.rect(Rect::around(centre, across + width, down + width), colour);
    }

    /// A dashed horizontal or vertical line.
    pub fn dashed_rule(&mut self, from: Point, to: Point, colour: RGBColor) {
        const PERIOD: f64 = 8.0;
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let along = |distance: f64| {
            let share = distance.min(length) / length;
            (
                from.0 + (to.0 - from.0) * share,
                from.1 + (to.1 - from.1) * share,
            )
        };
        for dash in 0..(length / PERIOD).ceil() as u32 {
            let start = f64::from(dash) * PERIOD;
            self.rule(along(start), along(start + PERIOD / 2.0), 1.0, colour);
        }
    }

    pub fn polygon(&mut self, corners: Vec<Point>, colour: RGBColor) {
        self.shapes.push((Shape::Polygon(corners), colour));
    }

    pub fn path(&mut self, points: Vec<Point>, width: f64, colour: RGBColor) {
        self.shapes.push((Shape::Path { points, width }, colour));
    }

    /// All text enters a figure here, so none can make the SVG ill-formed.
    pub fn text(&mut self, text: &str, at: Point, anchor: Anchor, font: Font, colour: RGBColor) {
        let text = single_line(text);
        if !text.is_empty() {
            self.shapes.push((
                Shape::Text(Label {
                    text,
                    at,
                    anchor,
                    font,
                }),
                colour,
            ));
        }
    }
}
