//! Tokenisation: splitting at white space, and then at punctuation and clitics.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::is_blank;
use crate::english::{
    ABBREVIATIONS, CASED_ABBREVIATIONS, CLITICS, ELISIONS, EMOTICONS, FUSED_WORDS,
    HYPHENATED_PREFIXES, NON_FINAL_ABBREVIATIONS, NUMERIC_ABBREVIATIONS, UNITS,
};

const APOSTROPHES: [char; 2] = ['\'', '’'];
/// The most bytes before the `@` of an email address, which also keeps the search for it linear.
const MAX_MAILBOX: usize = 64;

pub(super) fn split(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    while let Some(blanks) = text[start..].find(|character| !is_blank(character)) {
        let opens_line = start == 0 || text[start..start + blanks].contains(['\n', '\r']);
        start += blanks;
        let end = text[start..]
            .find(is_blank)
            .map_or(text.len(), |length| start + length);
        let (chunk, after) = (&text[start..end], text[end..].trim_start_matches(is_blank));
        let is_whole =
            EMOTICONS.contains(chunk) || opens_line && !after.is_empty() && is_list_number(chunk);
        while start < end {
            let rest = &text[start..end];
            let length = if is_whole {
                rest.len()
            } else {
                token(rest, after)
            };
            let mut cuts = vec![length];
            while cuts.len() < 4
                && let Some(stem) = stem(&rest[..cuts[0]])
            {
                cuts.insert(0, stem);
            }
            let starts = [0].into_iter().chain(cuts.clone());
            words.extend(starts.zip(cuts).map(|(from, to)| start + from..start + to));
            start += length;
        }
    }
    words
}

/// As `2.` or `4.1.`.
pub(super) fn is_list_number(word: &str) -> bool {
    let is_number =
        |part: &str| (1..=2).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit());
    (word.strip_suffix('.')).is_some_and(|numbers| numbers.split('.').all(is_number))
}

/// The length of the token that starts `rest`, a run without white space that `after` follows.
fn token(rest: &str, after: &str) -> usize {
    let first = rest.graphemes(true).next().unwrap_or(rest);
    let tail = &rest[first.len()..];
    if let Some(length) = link(rest).or_else(|| email_address(rest)) {
        return length;
    }
    if first.starts_with(char::is_alphanumeric) {
        let (word, tail) = rest.split_at(word(rest));
        let has_full_stop = tail.starts_with('.') && !tail.starts_with("..");
        let next = || if tail.len() > 1 { &tail[1..] } else { after };
        return word.len() + usize::from(has_full_stop && is_abbreviation(word, next()));
    }
    let run = |of: &[char]| rest.len() - rest.trim_start_matches(of).len();
    match first {
        "#" | "@" if tail.starts_with(char::is_alphabetic) => 1 + word(tail),
        "'" | "’" if is_elision(tail) => first.len() + letters(tail),
        "!" | "?" => run(&['!', '?']),
        "." | "-" | "*" | "=" | "_" | "#" | "`" => run(&[char::from(first.as_bytes()[0])]),
        _ => first.len(),
    }
}

/// As in `'em`, `'90s`, or an `'s` with no word before it.
fn is_elision(tail: &str) -> bool {
    let (word, after) = tail.split_at(letters(tail));
    let is_decade = matches!(word.as_bytes(), [b'0'..=b'9', b'0', b's']);
    (is_decade || word == "s" || ELISIONS.contains_ignore_case(word))
        && !after.starts_with(APOSTROPHES)
}

fn link(rest: &str) -> Option<usize> {
    let starts = |scheme: &str| {
        rest.get(..scheme.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    let scheme = ["http://", "https://", "ftp://", "www.", "doi:"]
        .into_iter()
        .find(|scheme| starts(scheme))?;
    // A bracket that the link did not open belongs to the sentence.
    let mut open = 0;
    let end = rest.find(|character| {
        open +=
            i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        open < 0 || matches!(character, '<' | '>' | '"' | '“' | '”' | '—')
    });
    let link = rest[..end.unwrap_or(rest.len())]
        .trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’']);
    (link.len() > scheme.len()).then_some(link.len())
}

fn email_address(rest: &str) -> Option<usize> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._%+-".contains(byte);
    let mailbox = rest.bytes().take(MAX_MAILBOX).take_while(is_plain).count();
    let host = rest[mailbox..].strip_prefix('@')?;
    let host = host[..host.bytes().take_while(is_plain).count()].trim_end_matches(['.', '-']);
    let is_address = rest.starts_with(char::is_alphanumeric) && host.contains('.');
    is_address.then_some(mailbox + 1 + host.len())
}

/// The length of the letters and digits that start `rest`, with their accents.
fn letters(rest: &str) -> usize {
    let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if rest.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    let is_letter =
        |letter: &&str| letter.starts_with(|c: char| c.is_alphanumeric() || c == '\u{ad}');
    rest.graphemes(true)
        .take_while(is_letter)
        .map(str::len)
        .sum()
}

/// The length of the runs of letters that start `rest`, with the punctuation that joins them.
fn word(rest: &str) -> usize {
    let (mut start, mut end) = (0, letters(rest));
    while let Some(character) = rest[end..].chars().next() {
        let next = end + character.len_utf8();
        let (before, after) = (&rest[start..end], &rest[next..]);
        let is_number = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        let joins = match character {
            ',' | ':' | '/' => is_number,
            '.' => is_number || after.starts_with(char::is_lowercase) || is_initial(before, after),
            '\'' | '’' => after.starts_with(char::is_alphabetic),
            '&' => before.ends_with(char::is_uppercase) && after.starts_with(char::is_uppercase),
            '-' => {
                start == 0
                    && HYPHENATED_PREFIXES.contains_ignore_case(before)
                    && after.starts_with(char::is_alphanumeric)
            }
            '_' => after.starts_with(char::is_alphanumeric),
            _ => false,
        };
        if !joins {
            break;
        }
        (start, end) = (next, next + letters(after));
    }
    end
}

/// As at the inner full stops of `U.S.A` and `Ph.D`, and not at that of `it.The`.
fn is_initial(before: &str, after: &str) -> bool {
    let are_short = before.len() <= 2
        && after
            .chars()
            .take(3)
            .take_while(|c| c.is_alphanumeric())
            .count()
            <= 2;
    are_short && before.starts_with(char::is_uppercase) && after.starts_with(char::is_uppercase)
}

/// Whether the full stop after `word` belongs to it.
fn is_abbreviation(word: &str, next: &str) -> bool {
    let is_letter = |part: &str| part.chars().count() == 1 && part.starts_with(char::is_alphabetic);
    let is_initial = is_letter(word) && word != "I" && word.starts_with(char::is_uppercase);
    is_initial
        || word.contains('.') && word.split('.').all(is_letter)
        || NON_FINAL_ABBREVIATIONS.contains_ignore_case(word)
        || ABBREVIATIONS.contains_ignore_case(word)
        || CASED_ABBREVIATIONS.contains(word)
        || next.starts_with(char::is_numeric) && NUMERIC_ABBREVIATIONS.contains_ignore_case(word)
}

/// The length of what precedes a clitic or a unit, if the word ends in one.
fn stem(word: &str) -> Option<usize> {
    if let Some((before, clitic)) = word.rsplit_once(APOSTROPHES) {
        let is_not = clitic.eq_ignore_ascii_case("t") && before.ends_with(['n', 'N']);
        let stem = before.len() - usize::from(is_not);
        return (stem > 0 && (is_not || CLITICS.contains_ignore_case(clitic))).then_some(stem);
    }
    let unit = word.trim_start_matches(|character: char| {
        character.is_ascii_digit() || ".,:".contains(character)
    });
    if unit.len() < word.len() {
        return UNITS.contains(unit).then_some(word.len() - unit.len());
    }
    FUSED_WORDS.contains_ignore_case(word).then_some(3)
}
