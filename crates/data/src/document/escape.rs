//! Writing prose into a file so that it stays prose.

/// What surrounds some prose in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    /// The file's writer escapes it, as that of `.docx` does.
    Plain,
    /// A table's cell, which its writer quotes.
    Cell,
    /// HTML and WebVTT.
    Html,
    /// SubRip has tags, and no way to escape them.
    Srt,
    Markdown {
        /// Whether the file may define a label, which makes a link of mere brackets.
        has_labels: bool,
    },
}

/// The place of an edit in its file.
pub(super) struct Site<'a> {
    pub before: &'a str,
    pub old: &'a str,
    pub after: &'a str,
    /// The last of the prose before it.
    pub prose_before: &'a str,
    /// Whether markup may follow at once.
    pub ends_piece: bool,
}

/// What opens and closes emphasis, strikethrough and math in Markdown.
const DELIMITERS: [char; 4] = ['*', '_', '~', '$'];
/// No character reference has a longer name.
const MAX_REFERENCE: usize = 40;

impl Syntax {
    /// `new` on one line as the file must have it, unless it cannot stand there.
    pub(super) fn escape(self, new: &str, site: &Site) -> Option<String> {
        let breaks = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let new = new.replace(breaks, " ");
        let is_safe = match self {
            _ if new.trim().is_empty() => false,
            Self::Plain => true,
            // A spreadsheet would run it as a formula.
            Self::Cell => {
                !(site.before.trim_end().is_empty()
                    && new.trim_start().starts_with(['=', '+', '-', '@']))
            }
            Self::Html => !site.continues(&['&', '<']) && !makes_arrow(&new, site),
            Self::Srt => {
                !(new.contains(['<', '>', '{', '}', '\\'])
                    || is_number(new.trim())
                    || site.before.ends_with(['<', '{', '\\'])
                    || makes_arrow(&new, site))
            }
            Self::Markdown { has_labels } => fits_markdown(&new, site, has_labels),
        };
        is_safe.then(|| match self {
            // In subtitles, `{\` opens an override.
            Self::Html => escape_html(&new).replace("{\\", "{&#92;"),
            Self::Markdown { has_labels } => escape_markdown(&new, site, has_labels),
            _ => new,
        })
    }
}

impl Site<'_> {
    /// Whether the edit would go on from one of these characters, as from the `&` of a reference.
    fn continues(&self, openers: &[char]) -> bool {
        let mut before = self.before.chars().rev().take(MAX_REFERENCE);
        let opener = before.find(|&c| !c.is_ascii_alphanumeric() && c != '#');
        opener.is_some_and(|opener| openers.contains(&opener))
    }
}

/// The text of an HTML or XML element.
pub(crate) fn escape_html(text: &str) -> String {
    (text.replace('&', "&amp;").replace('<', "&lt;")).replace('>', "&gt;")
}

/// `-->` makes a line of subtitles a time stamp.
fn makes_arrow(new: &str, site: &Site) -> bool {
    new.ends_with('-') && site.after.starts_with(['-', '>'])
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn fits_markdown(new: &str, site: &Site, has_labels: bool) -> bool {
    let is_in_brackets = site.prose_before.rfind('[') > site.prose_before.rfind(']');
    let makes_list = is_number(new) && site.after.starts_with(['.', ')']);
    let follows_word = site.before.ends_with(char::is_alphanumeric);
    let has_loose_end =
        new.starts_with(char::is_whitespace) && !follows_word || new.ends_with(char::is_whitespace);
    let is_letter = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
    let keeps_start = is_letter(site.old.chars().next()) == is_letter(new.chars().next())
        || keeps_flanking(site.before.chars().rev(), false);
    let was_letter = is_letter(site.old.chars().next_back());
    let keeps_end = was_letter == is_letter(new.chars().next_back())
        || keeps_flanking(site.after.chars(), was_letter && site.ends_piece);
    let opens_markup = site.continues(&['&', '<', '\\']) || has_labels && is_in_brackets;
    keeps_start && keeps_end && !(opens_markup || makes_list || has_loose_end)
}

/// Whether a `*` opens or closes emphasis depends on the letters and punctuation on its two sides.
/// This says if those that start `outwards` act the same whichever of the two an edit ends in.
fn keeps_flanking(outwards: impl Iterator<Item = char>, is_closer: bool) -> bool {
    let mut outwards = outwards.take(MAX_REFERENCE).peekable();
    let Some(delimiter) = outwards.next_if(|next| DELIMITERS.contains(next)) else {
        return true;
    };
    let beyond = outwards.find(|&next| next != delimiter);
    beyond.is_none_or(|next| next.is_whitespace() || is_closer && ".,;:!?)".contains(next))
}

/// Escapes only what could be markup, since people read Markdown as it is written.
fn escape_markdown(new: &str, site: &Site, has_labels: bool) -> String {
    let keeps_brackets =
        !has_labels && ends_in_aside(new) && !site.after.starts_with(['(', '[', ':', ']']);
    let digits = new.bytes().take_while(u8::is_ascii_digit).count();
    let mut escaped = String::new();
    for (at, character) in new.char_indices() {
        let rest = &new[at + character.len_utf8()..];
        let mut following = rest.chars().chain(site.after.chars()).take(MAX_REFERENCE);
        let is_markup = match character {
            '*' | '_' | '~' | '$' | '<' | '>' | '|' | '{' | '}' => true,
            '[' | ']' => !keeps_brackets,
            '#' => !new[..at].ends_with(char::is_alphanumeric),
            '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => at == digits && at > 0 && following.next().is_none_or(char::is_whitespace),
            '(' => at == 0 && site.before.ends_with(']'),
            '!' => following.next() == Some('['),
            '&' => following.find(|&c| !c.is_ascii_alphanumeric() && c != '#') == Some(';'),
            _ => false,
        };
        match character {
            // Even after a backslash it would close a code span.
            '`' => escaped += "&#96;",
            // Even after another it would escape the `|` that ends a table's cell.
            '\\' => escaped += "&#92;",
            _ => escaped.extend(is_markup.then_some('\\').into_iter().chain([character])),
        }
    }
    escaped
}

/// As in `she [Ilse]`, with no other bracket.
fn ends_in_aside(new: &str) -> bool {
    let parts = new.strip_suffix(']').and_then(|new| new.split_once(" ["));
    parts.is_some_and(|(word, aside)| {
        !word.is_empty() && !word.contains(['[', ']']) && !aside.contains(['[', ']', '^'])
    })
}
