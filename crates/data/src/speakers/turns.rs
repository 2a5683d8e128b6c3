//! Who speaks in a pasted chat, transcript or email thread, told from how its lines start.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::iter::repeat_n;
use std::ops::Range;

use super::label::Label;
use crate::english::{EMAIL_HEADERS, NOTE_LABELS, NUMBERED_SPEAKERS, Pronoun, WEEKDAYS_AND_MONTHS};
use crate::{Document, Span};

/// The characters of a word that tell writers apart.
const MAX_NAME_CHARS: usize = 100;
/// Where turns have more lines than this on average, most labels must recur.
const LONG_TURN_LINES: usize = 20;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Speaker {
    Unnamed,
    Named(String),
    /// Quoted in an email, behind this many `>`.
    Quoted(usize),
}

/// A speaker id for each word, if the text is a chat, a transcript or an email thread.
pub fn speakers_by_layout(document: &Document) -> Option<Vec<usize>> {
    let lines = Vec::from_iter(lines(document).map(|line| &document.words()[line]));
    let speakers = match chat(&lines) {
        Some(labels) => fill_forward(labels.into_iter().map(|label| Some(label?.name)).collect()),
        None => Some(thread(&lines)).filter(|writers| talkers(writers.iter().zip(&lines)) > 1)?,
    };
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

/// The name in each speaker's label, if the text is a chat or a transcript.
pub fn speaker_labels(document: &Document) -> Vec<Span> {
    let ranges = Vec::from_iter(lines(document));
    let lines = Vec::from_iter(ranges.iter().map(|line| &document.words()[line.clone()]));
    let span = |(label, line): (Option<Label>, &Range<usize>)| {
        label.map(|Label { words, .. }| Span::new(line.start + words.start, line.start + words.end))
    };
    let labels = chat(&lines).into_iter().flatten();
    labels.zip(&ranges).filter_map(span).collect()
}

/// The label of each line, if they are those of a dialogue. Two speakers must say "I", "we" or
/// "you", or else one must return and say "you", so that a form or a list is none.
fn chat(lines: &[&[String]]) -> Option<Vec<Option<Label>>> {
    let is_speaker = |label: &Label| {
        let lists = [EMAIL_HEADERS, NOTE_LABELS, WEEKDAYS_AND_MONTHS];
        !lists.iter().any(|list| list.contains(&label.name))
    };
    let labels = Vec::from_iter(lines.iter().map(|line| Label::of(line).filter(is_speaker)));
    // What precedes the first label, such as a title, is no turn.
    let first = labels.iter().position(Option::is_some)?;
    let (mut turns, mut speakers) = (HashMap::<&str, usize>::new(), Vec::new());
    for label in &labels[first..] {
        let (current, name) = (
            speakers.last().copied(),
            label.as_ref().map(|label| &*label.name),
        );
        if let Some(name) = name {
            *turns.entry(name).or_default() += 1;
        }
        speakers.extend(name.or(current));
    }
    // Where nobody speaks twice, most lines need a label, and "Day 1" and "Day 2" count as one.
    let stems = HashSet::<_>::from_iter(turns.keys().map(|&name| match name.split_once(' ') {
        Some((stem, rest)) if rest.starts_with(char::is_numeric) => {
            if NUMBERED_SPEAKERS.contains(stem) {
                name
            } else {
                stem
            }
        }
        _ => name,
    }));
    let recurs = turns.values().any(|&count| count > 1);
    let has_turns = recurs || stems.len() == turns.len() && 2 * turns.len() > speakers.len();
    // In a book with fixed line breaks, a few lines happen to start as "replied:" does.
    let labelled: usize = turns.values().sum();
    let recurring: usize = turns.values().filter(|&&count| count > 1).sum();
    if speakers.len() > LONG_TURN_LINES * labelled && 4 * recurring < 3 * labelled {
        return None;
    }
    let spoken = || speakers.iter().zip(&lines[first..]);
    let addresses_another = |(speaker, line): (&&str, &&[String])| {
        turns[speaker] > 1
            && line
                .iter()
                .any(|word| person_of(word) == Some(Pronoun::You))
    };
    let talks = talkers(spoken()) > 1 || turns.len() == 2 && spoken().any(addresses_another);
    (has_turns && talks).then_some(labels)
}

/// How many of the speakers of these lines say "I", "we" or "you".
fn talkers<'a, S: Eq + Hash>(lines: impl Iterator<Item = (S, &'a &'a [String])>) -> usize {
    let talking = lines.filter(|(_, line)| line.iter().any(|word| person_of(word).is_some()));
    HashSet::<S>::from_iter(talking.map(|(speaker, _)| speaker)).len()
}

/// The writer of each line.
fn thread(lines: &[&[String]]) -> Vec<Speaker> {
    let start = |(at, line): (usize, &&[String])| {
        let is_quote_next = lines.get(at + 1).is_some_and(|next| quote_depth(next) > 0);
        let sender = Label::of(line).filter(|label| label.name == "from" && label.words.start == 0);
        (sender.map(|label| person(&line[label.end..])))
            .or_else(|| writer(line).filter(|_| !is_quote_next))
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

/// The pronoun that a word is, if that is "I", "we" or "you".
fn person_of(word: &str) -> Option<Pronoun> {
    let pronoun = Pronoun::of(&word.to_lowercase())?;
    let is_word = word.starts_with(char::is_alphabetic) && word != "US";
    (is_word && pronoun.is_first_or_second_person()).then_some(pronoun)
}

fn quote_depth(line: &[String]) -> usize {
    let characters = line.iter().flat_map(|word| word.chars());
    characters.take_while(|&character| character == '>').count()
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
    fn a_chat_may_have_lower_case_times_and_a_title() {
        for (text, expected) in [
            ("kit: I left.\njo_88: I stayed.\nkit: You did.", "010"),
            (
                "9:58 Kit: I left.\n9:59 Jo: I stayed.\n10:00 Kit: Oh.",
                "010",
            ),
            (
                "3/4/25, 9:58 pm - Kit: I left.\n3/4/25, 9:59 pm - Jo: I stayed.",
                "01",
            ),
            (
                "Kit 9:58 AM\nI left.\nJo 9:59 AM\nI stayed.\nKit 10:00 AM\nOh.",
                "001100",
            ),
            ("<kit> I left.\n<jo> I stayed.", "01"),
            (
                "Our weekly call\nDate: 3 May\nKit: I left.\nJo: I stayed.",
                "0012",
            ),
            ("Speaker 1: I left.\nSpeaker 2: I stayed.", "01"),
            ("Kit: I left.\nJo: Fine.\nKit: You stayed.", "010"),
        ] {
            assert_eq!(turns(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_label_is_its_name_alone() {
        let text = "Call\n[9:58] Kit Marr (host): I left.\n9:59 jo: I stayed.";
        let document = Document::from_text("", text);
        let name = |span: Span| document.words()[span.range()].join(" ");
        let names = Vec::from_iter(speaker_labels(&document).into_iter().map(name));
        assert_eq!(names, ["Kit Marr", "jo"]);
    }

    #[test]
    fn a_few_lines_of_a_book_that_look_like_labels_make_no_dialogue() {
        let prose = "and so I went on, as\n".repeat(30);
        let text = |labels: [&str; 4]| labels.map(|label| format!("{label}:\n{prose}")).concat();
        assert_eq!(
            turns(&text(["follows", "replied", "follows", "Ilse"])),
            None
        );
        assert!(turns(&text(["Ilse", "Bram", "Ilse", "Bram"])).is_some());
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
            "Monday: I rowed.\nFriday: I slept.",
            "title: My trip\nsummary: I rowed.",
            "I said: you win.\nHe said: I know.",
        ] {
            assert_eq!(turns(text), None, "{text}");
        }
    }
}
