//! SubRip and WebVTT. The prose is the text of the cues, and a sentence may run over several.

use super::prose::{Break, Prose};
use super::{after_bom, html};
use crate::document::Syntax;
use crate::error::ContentError;
use crate::limits::NAME_BYTES;

/// A line without its ending.
struct Line<'a> {
    number: usize,
    start: usize,
    text: &'a str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut next = after_bom(text);
    (1..).map_while(move |number| {
        let (start, rest) = (next, text.get(next..).filter(|rest| !rest.is_empty())?);
        let (text, ending) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        // Two conversions to Windows line endings leave two carriage returns.
        let long = ["\r\r\n", "\r\n"]
            .into_iter()
            .find(|long| ending.starts_with(long));
        next += text.len() + long.map_or(1, str::len);
        Some(Line {
            number,
            start,
            text,
        })
    })
}

impl Line<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn is_timing(&self) -> bool {
        let is_time = |time: &str| {
            let is_part = |c: char| c.is_ascii_digit() || ":,.- \t".contains(c);
            time.contains(':') && time.chars().all(is_part)
        };
        self.text
            .split_once("-->")
            .is_some_and(|(start, _)| is_time(start))
    }
}

pub(super) fn read_srt(text: &str) -> Result<Prose, ContentError> {
    let (mut prose, mut has_cue) = (Prose::of_speech(), false);
    let mut rest = lines(text).filter(|line| !line.is_blank()).peekable();
    let first = rest.peek().map(|line| line.number);
    while let Some(line) = rest.next() {
        // Files that were joined have a byte order mark before a number.
        let is_number = (line.text.trim().chars()).all(|c| c.is_ascii_digit() || c == '\u{feff}');
        if line.is_timing() {
            has_cue = true;
            prose.separate(Break::Line);
        } else if has_cue && !(is_number && rest.peek().is_some_and(Line::is_timing)) {
            cue_text(&mut prose, &line, Syntax::Srt)?;
        }
    }
    let message = "no SubRip cue: expected a line such as `00:00:01,000 --> 00:00:02,000`";
    match first {
        Some(line) if !has_cue => Err(ContentError::malformed(line, message)),
        _ => Ok(prose),
    }
}

/// The part of a WebVTT file that a line is in.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    Between,
    /// The header, a style, a region or a cue's identifier.
    Other,
    Note,
    Timing,
    Cue,
}

pub(super) fn read_vtt(text: &str) -> Result<Prose, ContentError> {
    let first = lines(text).find(|line| !line.is_blank());
    if let Some(line) = first.filter(|line| !line.text.trim_start().starts_with("WEBVTT")) {
        let message = "a WebVTT file starts with `WEBVTT`";
        return Err(ContentError::malformed(line.number, message));
    }
    let (mut prose, mut block) = (Prose::of_speech(), Block::Between);
    for line in lines(text) {
        block = match block {
            // Automatic captions open a cue with a line of one space.
            Block::Timing if line.is_blank() && !line.text.is_empty() => Block::Cue,
            _ if line.is_blank() => Block::Between,
            Block::Between if line.text.split_whitespace().next() == Some("NOTE") => Block::Note,
            Block::Note => Block::Note,
            _ if line.is_timing() => {
                prose.speaker = None;
                prose.separate(Break::Line);
                Block::Timing
            }
            Block::Timing | Block::Cue => {
                cue_text(&mut prose, &line, Syntax::Html)?;
                Block::Cue
            }
            Block::Between | Block::Other => Block::Other,
        };
    }
    Ok(prose)
}

fn cue_text(prose: &mut Prose, line: &Line, syntax: Syntax) -> Result<(), ContentError> {
    let (mut rest, mut has_words) = (line.text, false);
    while !rest.is_empty() {
        let start = line.start + line.text.len() - rest.len();
        let (text, tag, after) = split_at_tag(rest, syntax);
        // A dash opens another speaker's line.
        if !has_words && text.trim_start().starts_with(['-', '–', '—']) {
            prose.separate(Break::Block);
        }
        has_words |= !text.trim().is_empty();
        match syntax {
            Syntax::Html => html::push_text(prose, text, start, Some(syntax)),
            _ => drop(prose.verbatim(text, start, Some(syntax))),
        }
        match tag {
            "\\N" | "\\n" | "\\h" | "<br>" | "<br/>" | "<br />" => prose.separate(Break::Space),
            "</v>" => prose.speaker = None,
            _ => {}
        }
        if let Some(name) = voice(tag) {
            (NAME_BYTES.check(name.len())).map_err(|cause| cause.at(line.number))?;
            prose.speaker = Some(html::decode(name));
        }
        rest = after;
    }
    prose.separate(Break::Soft);
    Ok(())
}

/// The text before the first tag, that tag, and the rest. Beside `<i>` and its like, players take
/// the overrides of SubStation Alpha, such as `{\an8}` and `\N`.
fn split_at_tag(line: &str, syntax: Syntax) -> (&str, &str, &str) {
    let tag = line
        .match_indices(['<', '{', '\\'])
        .find_map(|(at, opener)| {
            let rest = &line[at + 1..];
            let until = |closer: char| rest.find(closer).map_or(line.len(), |end| at + end + 2);
            let is_name = |c: char| c.is_ascii_alphabetic() || c == '/';
            let is_time = syntax == Syntax::Html && rest.starts_with(|c: char| c.is_ascii_digit());
            let end = match opener {
                "<" if rest.starts_with(is_name) || is_time => until('>'),
                "{" if rest.starts_with('\\') => until('}'),
                "{" if syntax == Syntax::Srt && rest.get(1..2) == Some(":") => until('}'),
                "\\" if syntax == Syntax::Srt && rest.starts_with(['N', 'n', 'h']) => at + 2,
                _ => return None,
            };
            Some(at..end)
        });
    let tag = tag.unwrap_or(line.len()..line.len());
    (&line[..tag.start], &line[tag.clone()], &line[tag.end..])
}

/// The name in `<v Ana>` or `<v.loud Ana>`.
fn voice(tag: &str) -> Option<&str> {
    let (classes, name) = tag
        .strip_prefix("<v")?
        .strip_suffix('>')?
        .split_once([' ', '\t'])?;
    (classes.is_empty() || classes.starts_with('.')).then_some(name.trim())
}
