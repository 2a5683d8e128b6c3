//! Who speaks in a pasted chat, transcript or email thread, told from how its lines start.

use std::collections::HashSet;
use std::iter::repeat_n;
use std::ops::Range;

use triad_data::{Document, Span};

use super::{Numbering, Pronoun};

const LONGEST_LABEL: usize = 3;
/// The most words in a time or a role beside a label, brackets included.
const LONGEST_ASIDE: usize = 12;
/// The characters of a word that tell writers apart.
const LONGEST_NAME: usize = 100;
const HEADERS: [&str; 8] = ["to", "cc", "bcc", "subject", "date", "sent", "re", "fwd"];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Speaker {
    Unnamed,
    Named(String),
    /// Behind so many `>`.
    Quoted(usize),
}

/// A number for the speaker of each word. It is `None` unless two of them say "I", "we" or "you",
/// so that a form or a list with labels is no dialogue.
pub(crate) fn speakers_by_layout(document: &Document) -> Option<Vec<usize>> {
    let lines = Vec::from_iter(lines(document).map(|line| &document.words()[line]));
    let has_two_talkers = |speakers: &Vec<Speaker>, counts: fn(&Speaker) -> bool| {
        let talking = speakers.iter().zip(&lines);
        let talking =
            talking.filter(|(own, line)| counts(own) && line.iter().any(|word| is_in_talk(word)));
        HashSet::<_>::from_iter(talking.map(|(own, _)| own)).len() > 1
    };
    // What precedes a chat's first label is no turn, but a thread's newest message has no header.
    let speakers = (chat(&lines)
        .filter(|own| has_two_talkers(own, |own| *own != Speaker::Unnamed)))
    .or_else(|| Some(thread(&lines)).filter(|own| has_two_talkers(own, |_| true)))?;
    let mut numbers = Numbering::default();
    let words = |(speaker, line): (_, &&[String])| repeat_n(numbers.number(speaker), line.len());
    Some(speakers.into_iter().zip(&lines).flat_map(words).collect())
}

/// The speaker of each line, if someone speaks twice, or if each line has a label and they differ
/// in more than a number. A letter's "PS:" and a diary's "Day 2:" are then no speakers.
fn chat(lines: &[&[String]]) -> Option<Vec<Speaker>> {
    let is_name = |name: &String| name != "from" && !HEADERS.contains(&name.as_str());
    let labels = lines
        .iter()
        .map(|line| Some(label(line)?.0).filter(is_name));
    let labels = Vec::from_iter(labels);
    let all = Vec::from_iter(labels.iter().flatten());
    let stems = HashSet::<_>::from_iter(all.iter().map(|own| own.split(' ').next()));
    let recurs = HashSet::<_>::from_iter(&all).len() < all.len();
    (recurs || stems.len() == lines.len()).then(|| until_the_next(labels))
}

/// The writer of each line.
fn thread(lines: &[&[String]]) -> Vec<Speaker> {
    let start = |(at, line): (usize, &&[String])| {
        let is_quote_next = lines.get(at + 1).is_some_and(|next| depth(next) > 0);
        let sender = label(line).filter(|(name, _)| name == "from");
        (sender.map(|(_, rest)| person(rest))).or_else(|| writer(line).filter(|_| !is_quote_next))
    };
    let writers = until_the_next(lines.iter().enumerate().map(start).collect());
    let or_quoted = |(writer, line): (_, &&[String])| match depth(line) {
        0 => writer,
        depth => Speaker::Quoted(depth),
    };
    writers.into_iter().zip(lines).map(or_quoted).collect()
}

fn until_the_next(starts: Vec<Option<String>>) -> Vec<Speaker> {
    let follow = |current: &mut Speaker, start: Option<String>| {
        *current = start.map_or_else(|| current.clone(), Speaker::Named);
        Some(current.clone())
    };
    starts.into_iter().scan(Speaker::Unnamed, follow).collect()
}

/// The words of each line that has any.
fn lines(document: &Document) -> impl Iterator<Item = Range<usize>> {
    let (layout, count) = (document.layout(), document.words().len());
    let bytes = |word: usize| layout.bytes(Span::new(word, word + 1));
    let gap = |word: usize| &layout.text()[bytes(word - 1).end..bytes(word).start];
    let ends = (1..=count).filter(|&word| word == count || gap(word).contains(['\n', '\r']));
    (Vec::from_iter(ends).into_iter())
        .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

fn is_in_talk(word: &str) -> bool {
    let pronoun = Pronoun::of(&word.to_lowercase()).filter(|_| word != "US");
    word.starts_with(char::is_alphabetic)
        && matches!(pronoun, Some(Pronoun::I | Pronoun::We | Pronoun::You))
}

fn depth(line: &[String]) -> usize {
    let signs = line.iter().flat_map(|word| word.chars());
    signs.take_while(|&sign| sign == '>').count()
}

/// As in `Agent:` and `[10:02] Ilse Marr (host):`, with the rest of the line.
fn label(line: &[String]) -> Option<(String, &[String])> {
    let line = after_aside(line);
    let is_part =
        |word: &&String| word.starts_with(|own: char| own.is_uppercase() || own.is_numeric());
    let (name, rest) = line.split_at(line.iter().take(LONGEST_LABEL).take_while(is_part).count());
    let (colon, rest) = after_aside(rest).split_first()?;
    let is_label = colon == ":" && name.first()?.starts_with(char::is_uppercase);
    is_label.then(|| (name.join(" ").to_lowercase(), rest))
}

fn after_aside(words: &[String]) -> &[String] {
    let closes = |word: &String| word == "]" || word == ")";
    match words.iter().take(LONGEST_ASIDE).position(closes) {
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
            .flat_map(|word| word.chars().take(LONGEST_NAME)),
    );
    match address.filter(|_| name.is_empty()) {
        Some(at) => words[at].chars().take(LONGEST_NAME).collect(),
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
    fn a_label_starts_a_turn_that_lasts_until_the_next() {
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
