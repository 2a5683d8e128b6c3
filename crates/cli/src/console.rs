//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use triad_evaluation::Diagnostics;

/// The most messages of one kind that are shown.
const MAX_MESSAGES: usize = 20;

pub(crate) fn print(results: &str) -> io::Result<()> {
    print_bytes(for_stdout(results).as_bytes())
}

/// For a file that goes to a pipe, and for text whose only control codes are our own.
pub(crate) fn print_bytes(results: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(results)?;
    stdout.flush()
}

/// A pipe gets the text as it is, and a terminal without its control codes.
pub(crate) fn for_stdout(text: &str) -> String {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if !*IS_TERMINAL {
        return text.to_owned();
    }
    let shown = |piece: &str| {
        let text = piece.trim_end_matches(['\r', '\n', '\t']);
        printable(text) + &piece[text.len()..].replace('\r', "")
    };
    text.split_inclusive(['\n', '\t']).map(shown).collect()
}

pub(crate) fn note(message: impl Display) {
    say("note", message);
}

pub(crate) fn error(message: impl Display) {
    say("error", message);
}

/// Says the first few messages of one kind, and how many more there are.
pub(crate) fn several(level: &str, messages: impl IntoIterator<Item = impl Display>) {
    let mut messages = messages.into_iter();
    (messages.by_ref().take(MAX_MESSAGES)).for_each(|message| say(level, message));
    match messages.count() {
        0 => {}
        more => say(level, format_args!("and {more} more like these")),
    }
}

/// Runs `work`, and prints its diagnostics whether or not it succeeds.
pub(crate) fn with_diagnostics<T>(work: impl FnOnce(&mut Diagnostics) -> T) -> T {
    let mut diagnostics = Diagnostics::default();
    let outcome = work(&mut diagnostics);
    (diagnostics.kinds()).for_each(|(level, texts)| several(level.name(), texts));
    outcome
}

fn say(level: &str, message: impl Display) {
    // A closed standard error is no reason to lose the results.
    let _ = writeln!(io::stderr(), "{level}: {}", printable(&message.to_string()));
}

/// Text from a file, with what would move the cursor or reorder the line spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(character.escape_default())
            }
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
