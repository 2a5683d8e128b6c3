//! Who speaks in a pasted chat, transcript or email thread, told from how its lines start.

use std::collections::{HashMap, HashSet};
use std::iter::repeat_n;
use std::ops::Range;

use crate::Document;
use crate::english::{EMAIL_HEADERS, Pronoun};

const MAX_LABEL_WORDS: usize = 3;
/// The most words in a time or a role beside a label, brackets included.
const MAX_PARENTHETICAL_WORDS: usize = 12;
/// The characters of a word that tell writers apart.
const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Speaker {
    Unnamed,
    Named(String),
    /// Quoted in an email, behind this many `>`.
    Quoted(usize),
}

/// A speaker id for each word. It is `None` unless two of them say "I", "we" or "you",
/// so that a form or a list with labels is no dialogue.
pub fn speakers_by_layout(document: &Document) -> Option<Vec<usize>> {
    let lines = Vec::from_iter(lines(document).map(|line| &document.words()[line]));
    let is_dialogue = |speakers: &[Speaker], counts: fn(&Speaker) -> bool| {
        let talkers = speakers.iter().zip(&lines).filter(|(speaker, line)| {
            counts(speaker) && line.iter().any(|word| is_first_or_second_person(word))
        });
        HashSet::<_>::from_iter(talkers.map(|(speaker, _)| speaker)).len() > 1
    };
    // What precedes a chat's first label is no turn, but a thread's newest message has no header.
    let speakers = chat(&lines)
        .filter(|speakers| is_dialogue(speakers, |speaker| *speaker != Speaker::Unnamed))
        .or_else(|| Some(thread(&lines)).filter(|speakers| is_dialogue(speakers, |_| true)))?;
    let mut ids = HashMap::new();
    let word_ids = |(speaker, line): (_, &&[String])| {
        let next = ids.len();
        repeat_n(*ids.entry(speaker).or_insert(next), line.len())
    };
    Some(
        speakers
            .into_iter()
            .zip(&lines)
            .flat_map(word_ids)
            .collect(),
    )
}

/// The speaker of each line, if someone speaks twice, or if each line has a label and they differ
/// in more than a number. A letter's "PS:" and a diary's "Day 2:" are then no speakers.
fn chat(lines: &[&[String]]) -> Option<Vec<Speaker>> {
    let is_name = |name: &String| !EMAIL_HEADERS.contains(name);
    let labels = lines
        .iter()
        .map(|line| Some(label(line)?.0).filter(is_name));
    let labels = Vec::from_iter(labels);
    let all = Vec::from_iter(labels.iter().flatten());
    let stems = HashSet::<_>::from_iter(all.iter().map(|label| label.split(' ').next()));
    let recurs = HashSet::<_>::from_iter(&all).len() < all.len();
    (recurs || stems.len() == lines.len()).then(|| fill_forward(labels))
}

/// The writer of each line.
fn thread(lines: &[&[String]]) -> Vec<Speaker> {
    let start = |(at, line): (usize, &&[String])| {
        let is_quote_next = lines.get(at + 1).is_some_and(|next| quote_depth(next) > 0);
        let sender = label(line).filter(|(name, _)| name == "from");
        (sender.map(|(_, rest)| person(rest))).or_else(|| writer(line).filter(|_| !is_quote_next))
    };
    let writers = fill_forward(lines.iter().enumerate().map(start).collect());
    let or_quoted = |(writer, line): (_, &&[String])| match quote_depth(line) {
        0 => writer,
        depth => Speaker::Quoted(depth),
    };
    writers.into_iter().zip(lines).map(or_quoted).collect()
}

fn fill_forward(starts: Vec<Option<String>>) -> Vec<Speaker> {
    let follow = |current: &mut Speaker, start: Option<String>| {
        *current = start.map_or_else(|| current.clone(), Speaker::Named);
        Some(current.clone())
    };
    starts.into_iter().scan(Speaker::Unnamed, follow).collect()
}

/// The words of each line that has any.
fn lines(document: &Document) -> impl Iterator<Item = Range<usize>> {
    let (layout, count) = (document.layout(), document.words().len());
    let ends = (1..=count).filter(|&word| word == count || layout.starts_line(word));
    (Vec::from_iter(ends).into_iter())
        .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

fn is_first_or_second_person(word: &str) -> bool {
    let pronoun = Pronoun::of(&word.to_lowercase()).filter(|_| word != "US");
    word.starts_with(char::is_alphabetic) && pronoun.is_some_and(Pronoun::is_first_or_second_person)
}

fn quote_depth(line: &[String]) -> usize {
    let characters = line.iter().flat_map(|word| word.chars());
    characters.take_while(|&character| character == '>').count()
}

/// As in `Agent:` and `[10:02] Ilse Marr (host):`, with the rest of the line.
fn label(line: &[String]) -> Option<(String, &[String])> {
    let line = skip_parenthetical(line);
    let is_part =
        |word: &&String| word.starts_with(|first: char| first.is_uppercase() || first.is_numeric());
    let (name, rest) = line.split_at(
        line.iter()
            .take(MAX_LABEL_WORDS)
            .take_while(is_part)
            .count(),
    );
    let (colon, rest) = skip_parenthetical(rest).split_first()?;
    let is_label = colon == ":" && name.first()?.starts_with(char::is_uppercase);
    is_label.then(|| (name.join(" ").to_lowercase(), rest))
}

fn skip_parenthetical(words: &[String]) -> &[String] {
    let closes = |word: &String| word == "]" || word == ")";
    match words.iter().take(MAX_PARENTHETICAL_WORDS).position(closes) {
        Some(end) if words[0] == "[" || words[0] == "(" => &words[end + 1..],
        _ => words,
    }
}

/// As in `On Tuesday, Ilse Marr wrote:`.
fn writer(line: &[String]) -> Option<String> {
    match line {
        [on, middle @ .., wrote, colon] if on == "On" && wrote == "wrote" && colon == ":" => {
            Some(person(middle))
        }
        _ => None,
    }
}

/// The last two words of a name, or else an address, which tell the writers of a thread apart.
fn person(words: &[String]) -> String {
    let address = words.iter().position(|word| word.contains('@'));
    let before = words[..address.unwrap_or(words.len())].iter().rev();
    let name = (before.skip_while(|word| !word.starts_with(char::is_alphanumeric)))
        .take_while(|word| word.starts_with(char::is_uppercase));
    let name = String::from_iter(
        name.take(2)
            .flat_map(|word| word.chars().take(MAX_NAME_CHARS)),
    );
    match address.filter(|_| name.is_empty()) {
        Some(at) => words[at].chars().take(MAX_NAME_CHARS).collect(),
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The speaker of each line, as a digit.
    fn turns(text: &str) -> Option<String> {
        let document = Document::from_text("", text);
        let speakers = speakers_by_layout(&document)?;
        assert_eq!(speakers.len(), document.words().len());
        Some(
            lines(&document)
                .map(|line| speakers[line.start].to_string())
                .collect(),
        )
    }

    #[test]
    fn a_label_starts_a_turn_that_lasts_fill_forward() {
        for (text, expected) in [
            (
                "Agent: Can I help?\nCustomer: My jar broke.\nIt is new.\n\nAGENT: I see.",
                "0110",
            ),
            (
                "[10:02] Dr. Marr (host): I agree.\r\nSpeaker 2: Thank you.",
                "01",
            ),
            (
                "From: Al Marr <a@example.com>\nTo: Bo\nI do.\nFrom: Bo Marr\nYou?\nFrom: Al Marr",
                "000110",
            ),
            (
                "I agree.\nOn Monday, Bram wrote:\nDo you?\nFrom: Bram\nI ask.",
                "01111",
            ),
            (
                "On Monday, Bram wrote:\n> Do you?\n> > I do.\nI do too.",
                "0120",
            ),
        ] {
            assert_eq!(turns(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn labels_without_two_who_talk_are_no_dialogue() {
        for text in [
            "",
            ":\n(\n[]",
            "Name: Ilse's kayak\nMade in: the US\nOwner: Bram's tutor\nNote: I checked it.",
            "I sold my kayak.\nPS: I kept my paddle.\nEdit: I lost it.",
            "Day 1: I rowed.\nDay 2: I slept.",
            "I rowed.\nNote: I was tired.\nNote: I still am.",
            "I said: you win.\nHe said: I know.",
        ] {
            assert_eq!(turns(text), None, "{text}");
        }
    }
}
