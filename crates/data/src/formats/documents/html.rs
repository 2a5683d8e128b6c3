//! HTML, whole or inside Markdown, by the tokeniser of the WHATWG standard.
//!
//! No tree is built, so unclosed tags and deep nesting cost nothing.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Token, Tokenizer};

use super::after_bom;
use super::prose::{Break, Prose};
use super::templates::{template_parts, with_php_closed};
use crate::document::Syntax;

/// Elements whose content is left out.
const HIDDEN: &str = "script style pre textarea template svg math noscript iframe xmp plaintext \
    listing noembed noframes select datalist rt";
/// Elements whose content is one word.
const CODE: &str = "code kbd samp tt var";
const HEADINGS: &str = "h1 h2 h3 h4 h5 h6 title";
/// The other elements that end a sentence. Unknown elements are inline, as in a browser.
const BLOCKS: &str = "address article aside blockquote body button caption center dd details \
    dialog div dl dt fieldset figcaption figure footer form head header hgroup hr html legend li \
    main menu nav ol option p pre section summary table tbody td textarea tfoot th thead tr ul";

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub(super) fn read(text: &str) -> Prose {
    let (mut page, start) = (Page::default(), after_bom(text));
    page.read(&text[start..], start);
    page.close_literal();
    page.prose
}

/// The prose so far, and the open elements that decide what becomes of the next text.
#[derive(Default)]
pub(super) struct Page {
    pub prose: Prose,
    literal: Option<Literal>,
    is_title: bool,
}

/// The outermost open element whose content is not prose.
struct Literal {
    name: String,
    /// How many elements of that name are open.
    depth: usize,
    code: String,
    source: Option<Range<usize>>,
}

/// What the tokeniser finds between runs of text.
enum Markup {
    Start { name: String, is_empty: bool },
    End(String),
    Other,
}

impl Page {
    /// Reads some HTML that stands at the byte `offset` of its file.
    pub fn read(&mut self, html: &str, offset: usize) {
        let mut done = 0;
        for (markup, bytes) in markup(&with_php_closed(html)) {
            let text = html.get(done..bytes.start).unwrap_or_default();
            self.text(text, offset + done);
            done = bytes.end.max(done);
            self.follow(markup);
        }
        self.text(html.get(done..).unwrap_or_default(), offset + done);
    }

    /// Follows the tags of some HTML that has no text.
    pub fn read_tags(&mut self, html: &str) {
        (markup(html).into_iter()).for_each(|(markup, _)| self.follow(markup));
    }

    fn follow(&mut self, markup: Markup) {
        match markup {
            Markup::Start { name, is_empty } => self.start(name, is_empty),
            Markup::End(name) => self.end(&name),
            Markup::Other => {}
        }
    }

    pub fn is_in_literal(&self) -> bool {
        self.literal.is_some()
    }

    /// Takes some text if it lies in an element that is not prose.
    pub fn take_literal(&mut self, text: &str, bytes: Range<usize>) -> bool {
        let Some(literal) = &mut self.literal else {
            return false;
        };
        if is_in(CODE, &literal.name) && !text.is_empty() {
            literal.code += text;
            literal.source.get_or_insert(bytes.clone()).end = bytes.end;
        }
        true
    }

    pub fn close_literal(&mut self) {
        let Some(Literal {
            code,
            source: Some(source),
            ..
        }) = self.literal.take()
        else {
            return;
        };
        let space = |is_there: bool| if is_there { Break::Space } else { Break::None };
        self.prose
            .separate(space(code.starts_with(char::is_whitespace)));
        self.prose.code(&code, source);
        self.prose
            .separate(space(code.ends_with(char::is_whitespace)));
    }

    fn start(&mut self, name: String, is_empty: bool) {
        if let Some(literal) = &mut self.literal {
            literal.depth += usize::from(literal.name == name && !is_empty);
            return;
        }
        self.separate(&name);
        if is_in(HEADINGS, &name) || name == "p" {
            (self.prose.is_heading, self.is_title) = (name != "p", name == "title");
        }
        // Only SVG and MathML have elements that close themselves.
        let is_closed = is_empty && is_in("svg math", &name);
        if !is_closed && (is_in(HIDDEN, &name) || is_in(CODE, &name)) {
            self.literal = Some(Literal {
                name,
                depth: 1,
                code: String::new(),
                source: None,
            });
        }
    }

    fn end(&mut self, name: &str) {
        if let Some(literal) = &mut self.literal {
            literal.depth -= usize::from(literal.name == name);
            // The end tag of a ruby annotation is optional.
            if literal.depth > 0 && (literal.name != "rt" || name != "ruby") {
                return;
            }
            self.close_literal();
        }
        self.separate(name);
        if is_in(HEADINGS, name) {
            (self.prose.is_heading, self.is_title) = (false, false);
        }
    }

    fn separate(&mut self, element: &str) {
        self.prose.separate(match element {
            // Pages that predate paragraphs have two of these between them.
            "br" => self.prose.next_line_break(),
            "img" | "input" | "label" | "select" | "svg" | "math" => Break::Space,
            _ if is_in(BLOCKS, element) || is_in(HEADINGS, element) => Break::Block,
            _ => Break::None,
        });
    }

    fn text(&mut self, text: &str, start: usize) {
        if let Some(literal) = &self.literal {
            if is_in(CODE, &literal.name) {
                self.take_literal(&decode(text), start..start + text.len());
            }
            return;
        }
        let syntax = (!self.is_title).then_some(Syntax::Html);
        let mut at = start;
        for line in text.split_inclusive(['\n', '\r', '\u{c}']) {
            let whole = line.trim_end_matches(['\n', '\r', '\u{c}']);
            let words = whole.trim_start_matches([' ', '\t']);
            let indent = whole.len() - words.len();
            if indent > 0 {
                self.prose.separate(Break::Space);
            }
            let mut from = at + indent;
            for (part, is_template) in template_parts(words) {
                match is_template {
                    true => self.prose.code(part, from..from + part.len()),
                    false => push_text(&mut self.prose, part, from, syntax),
                }
                from += part.len();
            }
            if whole.len() < line.len() {
                self.prose.separate(Break::Soft);
            }
            at += line.len();
        }
    }
}

/// Each tag, comment and doctype, with its bytes.
fn markup(html: &str) -> Vec<(Markup, Range<usize>)> {
    let mut found: Vec<(Markup, Range<usize>)> = Vec::new();
    let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        let bytes = span.start..span.end;
        match event {
            // A tag that is never closed runs to the end.
            CallbackEvent::OpenStartTag { name: bytes } => {
                let (name, is_empty) = (name(bytes), false);
                found.push((Markup::Start { name, is_empty }, span.start..html.len()));
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                if let Some((Markup::Start { is_empty, .. }, tag)) = found.last_mut() {
                    (*is_empty, tag.end) = (self_closing, span.end);
                }
            }
            CallbackEvent::EndTag { name: tag } => found.push((Markup::End(name(tag)), bytes)),
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => found.push((Markup::Other, bytes)),
            CallbackEvent::Error(html5gum::Error::EofInTag) => {
                let done = found.last().map_or(0, |(_, last)| last.end);
                let tag = html.get(done..).and_then(|rest| rest.rfind('<'));
                found.extend(tag.map(|at| (Markup::Other, done + at..html.len())));
            }
            _ => {}
        }
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
    found
}

/// Adds a line of text that may have character references.
pub(super) fn push_text(prose: &mut Prose, line: &str, start: usize, syntax: Option<Syntax>) {
    let mut done = 0;
    for (at, _) in line.match_indices('&') {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
        let end = at + 1 + line[at + 1..].bytes().take_while(is_name).count();
        let end = end + usize::from(line[end..].starts_with(';'));
        let decoded = decode(&line[at..end]);
        if decoded != line[at..end] {
            prose.verbatim(&line[done..at], start + done, syntax);
            prose.decoded(&decoded, start + at..start + end, syntax);
            done = end;
        }
    }
    prose.verbatim(&line[done..], start + done, syntax);
}

/// Some text with its character references decoded. Only the standard's own names are known.
pub(super) fn decode(text: &str) -> String {
    let characters = Tokenizer::new(text)
        .flatten()
        .filter_map(|token| match token {
            Token::String(characters) => Some(String::from_utf8_lossy(&characters).into_owned()),
            _ => None,
        });
    characters.collect()
}
