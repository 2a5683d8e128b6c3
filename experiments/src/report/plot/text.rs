//! The embedded font: measuring, shortening and wrapping text.

use std::sync::Once;

use plotters::style::{FontDesc, FontFamily, FontStyle, register_font};

/// The embedded font's name in plotters, which copies it into the SVG's `font-family`.
/// Verdana is the common font with the nearest widths.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// plotters measures a font by its line height, which in DejaVu Sans is this many ems.
const LINE_HEIGHT: f64 = 2384.0 / 2048.0;

/// A size and weight of the embedded font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Font {
    /// The em, in pixels.
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const fn regular(size: f64) -> Self {
        Self { size, bold: false }
    }

    pub const fn bold(size: f64) -> Self {
        Self { size, bold: true }
    }

    /// This font's weight as a plotters font, whose `size` is not in ems.
    pub fn face(self, size: f64) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let regular = register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
            let bold = register_font(FAMILY, FontStyle::Bold, dejavu::sans::bold());
            assert!(regular.and(bold).is_ok(), "the embedded font is valid");
        });
        let weight = if self.bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        };
        FontDesc::new(FontFamily::Name(FAMILY), size, weight)
    }

    /// The width of one line, in pixels.
    pub fn width(self, text: &str) -> f64 {
        // plotters measures in whole pixels, so measure large and scale down.
        const EM: f64 = 1024.0;
        let (width, _) = self
            .face(EM * LINE_HEIGHT)
            .box_size(text)
            .expect("`face` registers the font");
        f64::from(width) * self.size / EM
    }

    /// `text` as one line that fits `width`, with an ellipsis if its end had to go.
    pub fn shorten(self, text: &str, width: f64) -> String {
        let text = single_line(text);
        if self.fitting(&text, width).len() == text.len() {
            return text;
        }
        let kept = self.fitting(&text, width - self.width("…"));
        format!("{}…", kept.trim_end())
    }

    /// `text` in lines that fit `width`. A word is broken only if it is wider than a line.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let text = single_line(text);
        let mut rest = text.as_str();
        let mut lines = Vec::new();
        while let Some(first) = rest.chars().next() {
            let mut end = self.fitting(rest, width).len().max(first.len_utf8());
            if end < rest.len() && !rest[end..].starts_with(' ') {
                end = rest[..end].rfind(' ').unwrap_or(end);
            }
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines
    }

    /// The longest prefix of `text` that fits `width`.
    fn fitting(self, text: &str, width: f64) -> &str {
        // No visible line is longer, and the bound keeps a huge text cheap to measure.
        const MAX_CHARACTERS: usize = 500;
        let ends: Vec<usize> = text
            .char_indices()
            .take(MAX_CHARACTERS)
            .map(|(start, character)| start + character.len_utf8())
            .collect();
        let count = ends.partition_point(|&end| self.width(&text[..end]) <= width);
        &text[..ends[..count].last().copied().unwrap_or(0)]
    }
}

/// `text` with single spaces between its words, and without the characters that XML forbids.
pub(super) fn single_line(text: &str) -> String {
    text.split(|c: char| {
        c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
    })
    .filter(|word| !word.is_empty())
    .collect::<Vec<_>>()
    .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font::regular(12.0);

    #[test]
    fn widths_are_the_fonts_own() {
        // A digit of DejaVu Sans is 1303 units wide, of 2048 to the em.
        let expected = 4.0 * 12.0 * 1303.0 / 2048.0;
        assert!((FONT.width("2048") - expected).abs() < 0.05);
    }

    #[test]
    fn only_text_that_does_not_fit_is_shortened() {
        assert_eq!(FONT.shorten("her kayak", 100.0), "her kayak");
        let short = FONT.shorten("the café on the far side of the harbour", 100.0);
        assert!(short.starts_with("the café") && short.ends_with('…'));
        assert!(FONT.width(&short) <= 100.0);
    }

    #[test]
    fn lines_break_between_words() {
        let width = FONT.width("one two");
        assert_eq!(
            FONT.wrap("one two three\nsix", width),
            ["one two", "three", "six"]
        );
        assert!(FONT.wrap(" ", width).is_empty());
    }

    #[test]
    fn a_word_wider_than_a_line_is_broken_and_kept() {
        let address = "https://example.org/a/very/long/address";
        let lines = FONT.wrap(address, 80.0);
        assert!(lines.iter().all(|line| FONT.width(line) <= 80.0));
        assert_eq!(lines.concat(), address);
        assert_eq!(FONT.wrap("éa", 0.0), ["é", "a"]);
    }

    #[test]
    fn characters_that_xml_forbids_become_spaces() {
        assert_eq!(single_line("\0a\u{1b}\tb\u{ffff}c\r\n"), "a b c");
    }
}
