//! Which words are quotation marks, and which way each faces.

use crate::english::CLIPPED_WORDS;
use crate::{Document, Layout};

/// A mark pairs only with one of its own family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Double,
    Guillemet,
    SingleGuillemet,
    Single,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Opening,
    Closing,
    /// It closes a quotation if one is open, and else opens one.
    Either,
    /// It closes a quotation, or is an apostrophe or an inch sign.
    Doubtful,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub(super) at: usize,
    pub(super) family: Family,
    pub(super) side: Side,
    pub(super) follows_punctuation: bool,
}

/// A word with its neighbours, which are empty outside the document.
struct Context<'a> {
    before: &'a str,
    after: &'a str,
    /// Whether white space, or the document's end, lies before it and after it.
    spaces: [bool; 2],
    /// The same for line breaks.
    breaks: [bool; 2],
}

pub(super) fn marks(document: &Document, layout: &Layout) -> Vec<Mark> {
    use {Family::*, Side::*};
    let words = document.words();
    let (mut marks, mut latest_double, mut is_reversed) = (Vec::new(), "", false);
    let mut positions = 0..words.len();
    while let Some(mut at) = positions.next() {
        let mut word = words[at].as_str();
        if word.starts_with(char::is_alphanumeric) {
            continue;
        }
        let context = Context::of(words, layout, at);
        // The tokeniser splits LaTeX's closing mark.
        if latest_double == "``" && [word, context.after] == ["'", "'"] && !context.spaces[1] {
            (word, at) = ("''", positions.next().unwrap_or(at));
        }
        let (family, side) = match word {
            "“" if latest_double == "„" => (Double, Some(Closing)),
            "“" | "„" | "``" => (Double, Some(Opening)),
            "”" | "''" => (Double, Some(context.closing_double())),
            "\"" | "＂" => (Double, Some(context.straight_double())),
            "«" if is_reversed => (Guillemet, Some(Closing)),
            "«" => (Guillemet, Some(Opening)),
            "»" if context.spaces == [true, false] && is_word(context.after) => {
                (Guillemet, Some(Opening))
            }
            "»" => (Guillemet, Some(Closing)),
            "‹" => (SingleGuillemet, Some(Opening)),
            "›" => (SingleGuillemet, Some(Closing)),
            "‘" | "`" => (Single, context.opening_single()),
            "’" => (Single, context.closing_single()),
            "'" => (Single, context.straight_single()),
            _ => continue,
        };
        match family {
            Double => latest_double = word,
            Guillemet => is_reversed = word == "»" && side == Some(Opening),
            _ => {}
        }
        marks.extend(side.map(|side| Mark {
            at,
            family,
            side,
            follows_punctuation: !is_word(context.before),
        }));
    }
    marks
}

fn is_word(word: &str) -> bool {
    word.ends_with(char::is_alphanumeric)
}

impl<'a> Context<'a> {
    fn of(words: &'a [String], layout: &Layout, at: usize) -> Self {
        let is_edge = |at: usize| at == 0 || at == words.len();
        Self {
            before: at.checked_sub(1).map_or("", |before| &words[before]),
            after: words.get(at + 1).map_or("", String::as_str),
            spaces: [at, at + 1].map(|at| is_edge(at) || !layout.gap_before(at).is_empty()),
            breaks: [at, at + 1].map(|at| is_edge(at) || layout.starts_line(at)),
        }
    }

    /// A mark leans on what it quotes.
    fn by_spaces(&self) -> Option<Side> {
        match self.spaces {
            [true, false] => Some(Side::Opening),
            [false, true] => Some(Side::Closing),
            _ => None,
        }
    }

    /// In a tokenised corpus, only the ends of a sentence tell.
    fn by_layout(&self) -> Option<Side> {
        self.by_spaces().or(match self.breaks {
            [true, false] => Some(Side::Opening),
            [false, true] => Some(Side::Closing),
            _ => None,
        })
    }

    fn follows_number(&self) -> bool {
        self.before.ends_with(char::is_numeric)
    }

    fn closing_double(&self) -> Side {
        match self.follows_number() {
            true => Side::Doubtful,
            false => Side::Closing,
        }
    }

    fn straight_double(&self) -> Side {
        match self.by_layout() {
            Some(Side::Opening) => Side::Opening,
            Some(_) => self.closing_double(),
            None if is_word(self.before) && !self.spaces[0] => self.closing_double(),
            None if self.follows_number() && !self.after.starts_with(char::is_uppercase) => {
                Side::Doubtful
            }
            None => Side::Either,
        }
    }

    /// Not as in "the class of '99" and "rock 'n' roll".
    fn opening_single(&self) -> Option<Side> {
        let is_year = self.after.len() == 2 && self.after.bytes().all(|byte| byte.is_ascii_digit());
        (!is_year && self.after != "n").then_some(Side::Opening)
    }

    fn closing_single(&self) -> Option<Side> {
        let may_be_apostrophe = self.before.ends_with(['s', 'S'])
            || self.before.ends_with("in")
            || CLIPPED_WORDS.contains_ignore_case(self.before)
            || self.follows_number();
        match self.by_spaces() {
            Some(Side::Opening) => None,
            _ if may_be_apostrophe => Some(Side::Doubtful),
            _ => Some(Side::Closing),
        }
    }

    fn straight_single(&self) -> Option<Side> {
        match self.by_layout() {
            Some(Side::Opening) => self.opening_single(),
            Some(_) => self.closing_single(),
            None if !is_word(self.before) => Some(Side::Either),
            None => match self.closing_single() {
                Some(Side::Closing) if self.spaces[0] => Some(Side::Either),
                side => side,
            },
        }
    }
}
