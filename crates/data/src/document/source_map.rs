//! Where each piece of a document's prose lies in the file that it came from.

use std::ops::Range;

use super::escape::{Site, Syntax};

/// How far before an edit the start of a URL or an open bracket is looked for, in bytes.
const LOOK_BEHIND: usize = 256;

/// A file, and the pieces of it that are prose.
#[derive(Debug, PartialEq)]
pub(crate) struct SourceMap {
    pub text: String,
    /// In the order of both the prose and the file. Only white space lies between them in the prose.
    pub pieces: Vec<Piece>,
}

/// Some prose with no markup inside it.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece {
    pub prose: Range<usize>,
    pub source: Range<usize>,
    /// Whether both have the same bytes. Otherwise, as for `&amp;`, the piece cannot be divided.
    pub is_verbatim: bool,
    pub is_heading: bool,
    /// How to write in its place, unless it must stay as it is.
    pub syntax: Option<Syntax>,
}

impl SourceMap {
    /// The pieces that hold these bytes of the prose.
    pub fn pieces(&self, prose: &Range<usize>) -> &[Piece] {
        let first = (self.pieces).partition_point(|piece| piece.prose.end <= prose.start);
        let rest = &self.pieces[first..];
        &rest[..rest.partition_point(|piece| piece.prose.start < prose.end)]
    }

    /// The bytes of the file from which these bytes of the prose came.
    pub fn bytes(&self, prose: &Range<usize>) -> Range<usize> {
        let pieces = self.pieces(prose);
        let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else {
            return 0..0;
        };
        let cut = |piece: &Piece, bytes: usize| if piece.is_verbatim { bytes } else { 0 };
        first.source.start + cut(first, prose.start.saturating_sub(first.prose.start))
            ..last.source.end - cut(last, last.prose.end.saturating_sub(prose.end))
    }

    /// What puts `new` in place of some bytes of `prose`, if they are one run of editable text.
    pub fn edit(
        &self,
        prose: &str,
        old: Range<usize>,
        new: &str,
    ) -> Option<(Range<usize>, String)> {
        let pieces = self.pieces(&old);
        let (first, last) = (pieces.first()?, pieces.last()?);
        let syntax = first.syntax?;
        let is_one_run = pieces.windows(2).all(|pair| {
            pair[0].source.end == pair[1].source.start && pair[1].syntax == first.syntax
        });
        let divides = !first.is_verbatim && first.prose.start < old.start
            || !last.is_verbatim && last.prose.end > old.end;
        let from = prose.ceil_char_boundary(old.start.saturating_sub(LOOK_BEHIND));
        if !is_one_run || divides || ends_in_url(&prose[from..old.end]) {
            return None;
        }
        let bytes = self.bytes(&old);
        let site = Site {
            before: &self.text[..bytes.start],
            old: &self.text[bytes.clone()],
            after: &self.text[bytes.end..],
            prose_before: &prose[from..old.start],
            ends_piece: last.prose.end == old.end,
        };
        Some((bytes, syntax.escape(new, &site)?))
    }
}

/// As `https://example.org/her` and `example.org/her` do.
fn ends_in_url(prose: &str) -> bool {
    let last = prose.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_host = |host: &str| host.ends_with(':') || host.trim_end_matches('.').contains('.');
    last.contains("www.") || last.split_once('/').is_some_and(|(host, _)| is_host(host))
}
