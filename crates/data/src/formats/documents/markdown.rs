//! CommonMark, with the extensions that GitHub and site generators have made common.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::after_bom;
use super::html::Page;
use super::prose::{Break, Prose};
use super::templates::template_parts;
use crate::document::Syntax;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

struct Reader<'a> {
    source: &'a str,
    page: Page,
    syntax: Syntax,
    /// How many open elements hide their text: code blocks and images.
    hidden: usize,
    /// For each open link, whether its text is also its target.
    links: Vec<bool>,
    /// The lines of the open block of HTML.
    html_lines: Vec<Range<usize>>,
    /// Whether a tag in this block opened an element that is not prose.
    has_inline_literal: bool,
    /// The end of the latest text.
    done: usize,
}

pub(super) fn read(source: &str) -> Prose {
    // The parser finds no fence in a file whose lines end in CR alone.
    let source = &*match source.contains('\n') {
        true => Cow::Borrowed(source),
        false => Cow::Owned(source.replace('\r', "\n")),
    };
    let mut reader = Reader {
        source,
        page: Page::default(),
        syntax: Syntax::Markdown {
            has_labels: source.contains("]:"),
        },
        hidden: 0,
        links: Vec::new(),
        html_lines: Vec::new(),
        has_inline_literal: false,
        done: 0,
    };
    let start = after_front_matter(source);
    for (event, bytes) in Parser::new_ext(&source[start..], EXTENSIONS).into_offset_iter() {
        reader.event(event, start + bytes.start..start + bytes.end);
    }
    reader.page.close_literal();
    reader.page.prose
}

/// The parser's own option would also hide any later prose that lies between two rules.
fn after_front_matter(source: &str) -> usize {
    let start = after_bom(source);
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS;
    if !source[start..].trim_start().starts_with(['-', '+']) {
        return start;
    }
    match Parser::new_ext(&source[start..], options)
        .into_offset_iter()
        .next()
    {
        Some((Event::Start(Tag::MetadataBlock(_)), bytes)) => start + bytes.end,
        _ => start,
    }
}

impl Reader<'_> {
    fn event(&mut self, event: Event, bytes: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag),
            _ if self.hidden > 0 => {}
            Event::Text(text) => self.text(&text, bytes),
            Event::Code(code) | Event::InlineMath(code) => {
                if !self.page.take_literal(&code, bytes.clone()) {
                    self.page.prose.code(&code, bytes);
                }
            }
            Event::Html(_) => self.html_lines.push(bytes),
            Event::InlineHtml(_) => {
                self.has_inline_literal |= !self.page.is_in_literal();
                self.page.read_tags(&self.source[bytes]);
            }
            Event::SoftBreak if self.page.take_literal(" ", bytes) => {}
            Event::SoftBreak => self.page.prose.separate(Break::Soft),
            Event::HardBreak => self.page.prose.separate(Break::Line),
            Event::DisplayMath(_) => self.page.prose.separate(Break::Space),
            Event::Rule => self.end_block(),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: &Tag) {
        match tag {
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {}
            Tag::Link { link_type, .. } => self
                .links
                .push(!matches!(link_type, LinkType::Inline | LinkType::Reference)),
            Tag::Image { .. } => self.hidden += 1,
            _ => {
                self.end_block();
                self.hidden += usize::from(matches!(tag, Tag::CodeBlock(_)));
                self.page.prose.is_heading = matches!(tag, Tag::Heading { .. });
            }
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {}
            TagEnd::Link => drop(self.links.pop()),
            TagEnd::Image | TagEnd::CodeBlock => {
                self.hidden = self.hidden.saturating_sub(1);
                self.page.prose.separate(Break::Space);
            }
            TagEnd::HtmlBlock => self.html_block(),
            _ => self.end_block(),
        }
    }

    fn end_block(&mut self) {
        // A sentence about "the <script> tag" does not hide the rest of the file.
        if std::mem::take(&mut self.has_inline_literal) {
            self.page.close_literal();
        }
        self.page.prose.separate(Break::Block);
    }

    fn text(&mut self, text: &str, mut bytes: Range<usize>) {
        let done = std::mem::replace(&mut self.done, bytes.end);
        if bytes.start < done || self.page.take_literal(text, bytes.clone()) {
            return;
        }
        let syntax = (self.links.last() != Some(&true)).then_some(self.syntax);
        let (prose, mut text) = (&mut self.page.prose, text);
        if self.source[bytes.clone()] != *text {
            return prose.decoded(text, bytes, syntax);
        }
        // The parser leaves the backslash of an escape out of the bytes.
        let is_escaped = self.source[done..bytes.start].ends_with('\\');
        if is_escaped && text.starts_with(|first: char| first.is_ascii_punctuation()) {
            prose.decoded(&text[..1], bytes.start - 1..bytes.start + 1, syntax);
            (text, bytes.start) = (&text[1..], bytes.start + 1);
        }
        for (part, is_template) in template_parts(text) {
            match is_template {
                true => prose.code(part, bytes.start..bytes.start + part.len()),
                false => drop(prose.verbatim(part, bytes.start, syntax)),
            }
            bytes.start += part.len();
        }
    }

    /// In a quotation or a list, the prefixes between the lines are read as spaces.
    fn html_block(&mut self) {
        let lines = std::mem::take(&mut self.html_lines);
        let Some(start) = lines.first().map(|line| line.start) else {
            return;
        };
        let mut html = String::new();
        for line in lines {
            let prefix = line.start.saturating_sub(start + html.len());
            html.extend(std::iter::repeat_n(' ', prefix));
            html += self
                .source
                .get(start + html.len()..line.end)
                .unwrap_or_default();
        }
        self.page.read(&html, start);
    }
}
