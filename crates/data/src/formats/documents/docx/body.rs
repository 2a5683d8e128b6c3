//! The prose of WordprocessingML, as it reads with its tracked changes accepted.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use roxmltree::{Node, NodeId};

use crate::Cause;
use crate::document::Syntax;
use crate::formats::documents::prose::{Break, Prose};
use crate::limits::XML_DEPTH;

/// Transitional and Strict.
const NAMESPACES: [&str; 2] = [
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
];
/// The styles that Word and Pandoc give to code.
const CODE_STYLES: [&str; 4] = ["HTMLCode", "HTMLPreformatted", "SourceCode", "VerbatimChar"];

/// A `w:t` element that may be edited.
#[derive(Debug)]
pub(super) struct TextElement {
    pub prose: Range<usize>,
    /// The bytes of its part from its start tag to its end tag, and those between the two.
    pub element: Range<usize>,
    pub content: Range<usize>,
}

struct Walker<'a, 'xml> {
    prose: &'a mut Prose,
    heading_styles: &'a HashSet<String>,
    elements: Vec<TextElement>,
    /// Text boxes wait for the end of the paragraph that anchors them.
    text_boxes: Vec<(Node<'a, 'xml>, bool)>,
    /// The same text in the fallbacks for older programs, which must change with it.
    copies: HashMap<NodeId, Vec<Node<'a, 'xml>>>,
    /// Word computes the text of a field again, so an edit there would not last.
    open_fields: usize,
}

/// Adds the prose of a part, and gives the elements that hold it.
pub(super) fn read<'a>(
    root: Node<'a, '_>,
    heading_styles: &'a HashSet<String>,
    prose: &'a mut Prose,
) -> Result<Vec<TextElement>, Cause> {
    if word_name(root).is_empty() {
        return Err(Cause::Malformed(
            "this zip archive is not a Word document".into(),
        ));
    }
    let mut walker = Walker {
        prose,
        heading_styles,
        elements: Vec::new(),
        text_boxes: Vec::new(),
        copies: HashMap::new(),
        open_fields: 0,
    };
    walker.children(root, false, 1)?;
    Ok(walker.elements)
}

/// The ids of the styles of headings. Ids are translated, and the names of built-in styles are not.
pub(super) fn heading_styles(styles: Node) -> HashSet<String> {
    let is_heading = |style: &Node| {
        ["name", "basedOn"]
            .iter()
            .any(|name| value(*style, &[name]).is_some_and(is_heading_style))
            || has_outline_level(*style)
    };
    let ids =
        (styles.children().filter(is_heading)).filter_map(|style| attribute(style, "styleId"));
    ids.map(String::from).collect()
}

impl<'a, 'xml> Walker<'a, 'xml> {
    fn children(
        &mut self,
        node: Node<'a, 'xml>,
        is_fixed: bool,
        depth: usize,
    ) -> Result<(), Cause> {
        XML_DEPTH.check(depth)?;
        let mut elements = node.children().filter(Node::is_element);
        elements.try_for_each(|child| self.element(child, is_fixed, depth + 1))
    }

    fn element(&mut self, node: Node<'a, 'xml>, is_fixed: bool, depth: usize) -> Result<(), Cause> {
        match word_name(node) {
            "p" => self.paragraph(node, is_fixed, depth)?,
            "r" if is_hidden(node) => {}
            "r" => self.children(
                node,
                is_fixed || is_code(value(node, &["rPr", "rStyle"])),
                depth,
            )?,
            "t" => self.text(node, is_fixed),
            "tab" | "ptab" => drop(self.prose.verbatim("\t", 0, None)),
            "noBreakHyphen" => drop(self.prose.verbatim("-", 0, None)),
            "br" | "cr" => self.prose.separate(self.prose.next_line_break()),
            "fldChar" => match attribute(node, "fldCharType") {
                Some("begin") => self.open_fields += 1,
                Some("end") => self.open_fields = self.open_fields.saturating_sub(1),
                _ => {}
            },
            "fldSimple" => self.children(node, true, depth)?,
            "sdt" if find(node, &["sdtPr", "dataBinding"]).is_some() => {
                self.children(node, true, depth)?
            }
            "txbxContent" => self.text_boxes.push((node, is_fixed)),
            "pPr" | "rPr" | "del" | "moveFrom" | "rt" => {}
            _ if node.tag_name().name() == "AlternateContent" => {
                self.alternatives(node, is_fixed, depth)?
            }
            _ => self.children(node, is_fixed, depth)?,
        }
        Ok(())
    }

    fn paragraph(
        &mut self,
        node: Node<'a, 'xml>,
        is_fixed: bool,
        depth: usize,
    ) -> Result<(), Cause> {
        let style = value(node, &["pPr", "pStyle"]);
        let is_heading =
            |style: &str| self.heading_styles.contains(style) || is_heading_style(style);
        self.prose.is_heading = style.is_some_and(is_heading) || has_outline_level(node);
        self.prose.separate(Break::Block);
        self.children(node, is_fixed || is_code(style), depth)?;
        self.prose.separate(Break::Block);
        let mut text_boxes = std::mem::take(&mut self.text_boxes).into_iter();
        text_boxes.try_for_each(|(content, is_fixed)| self.children(content, is_fixed, depth + 1))
    }

    /// Reads the first alternative. It is edited only if the others can be kept the same.
    fn alternatives(
        &mut self,
        node: Node<'a, 'xml>,
        mut is_fixed: bool,
        depth: usize,
    ) -> Result<(), Cause> {
        let texts = |of: Node<'a, 'xml>| {
            Vec::from_iter(of.descendants().filter(|&node| word_name(node) == "t"))
        };
        let mut alternatives = node.children().filter(Node::is_element);
        let Some(first) = alternatives.next() else {
            return Ok(());
        };
        let originals = texts(first);
        for copies in alternatives.map(texts).filter(|copies| !copies.is_empty()) {
            is_fixed |= !copies
                .iter()
                .map(Node::text)
                .eq(originals.iter().map(Node::text));
            for (original, copy) in originals.iter().zip(copies) {
                self.copies.entry(original.id()).or_default().push(copy);
            }
        }
        self.children(first, is_fixed, depth)
    }

    fn text(&mut self, node: Node<'a, 'xml>, is_fixed: bool) {
        let texts = node.children().filter(Node::is_text);
        let text = String::from_iter(texts.filter_map(|child| child.text()));
        let syntax = (!is_fixed && self.open_fields == 0).then_some(Syntax::Plain);
        let prose = self.prose.verbatim(&text, 0, syntax);
        let mut same = Vec::from_iter((syntax.is_some() && !prose.is_empty()).then_some(node));
        while let Some(node) = same.pop() {
            same.extend(self.copies.remove(&node.id()).into_iter().flatten());
            let element = node.range();
            let end_tag = node.document().input_text()[..element.end].rfind('<');
            if let (Some(first), Some(end_tag)) = (node.first_child(), end_tag) {
                self.elements.push(TextElement {
                    prose: prose.clone(),
                    element,
                    content: first.range().start..end_tag,
                });
            }
        }
    }
}

/// An element's name if it is one of Word's, and otherwise nothing.
fn word_name<'xml>(node: Node<'_, 'xml>) -> &'xml str {
    let name = node.tag_name();
    match name.namespace() {
        Some(namespace) if NAMESPACES.contains(&namespace) => name.name(),
        _ => "",
    }
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let found = node.attributes().find(|attribute| attribute.name() == name);
    found.map(|attribute| attribute.value())
}

fn find<'a, 'xml>(node: Node<'a, 'xml>, path: &[&str]) -> Option<Node<'a, 'xml>> {
    (path.iter()).try_fold(node, |node, name| {
        node.children().find(|&child| word_name(child) == *name)
    })
}

fn value<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    attribute(find(node, path)?, "val")
}

fn is_heading_style(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    ["heading", "title", "subtitle"]
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
}

/// Level 9 is body text.
fn has_outline_level(node: Node) -> bool {
    value(node, &["pPr", "outlineLvl"]).is_some_and(|level| level != "9")
}

fn is_code(style: Option<&str>) -> bool {
    style.is_some_and(|style| CODE_STYLES.contains(&style))
}

fn is_hidden(run: Node) -> bool {
    let is_on = |switch| !matches!(attribute(switch, "val"), Some("0" | "false" | "off"));
    find(run, &["rPr", "vanish"]).is_some_and(is_on) && find(run, &["fldChar"]).is_none()
}
