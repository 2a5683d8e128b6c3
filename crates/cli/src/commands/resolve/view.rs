//! A text with its entities marked, for people. Colour only repeats what the numbers say.

use std::cmp::Reverse;

use triad_data::{Format, Input};
use triad_resolver::Resolution;

use crate::console::{self, counted, printable};
use crate::models::arguments::InputArguments;

/// The terminal's own colours, which suit its background, plain and then bold.
const STYLES: [&str; 12] = [
    "36", "33", "35", "32", "34", "31", "1;36", "1;33", "1;35", "1;32", "1;34", "1;31",
];

pub(super) struct View {
    is_terminal: bool,
    is_coloured: bool,
    has_several_files: bool,
    is_first: bool,
}

impl View {
    pub fn new(arguments: &InputArguments, has_several_files: bool) -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let is_terminal = arguments.writes_to_terminal();
        Self {
            is_terminal,
            is_coloured: is_terminal
                && variable("NO_COLOR").is_empty()
                && variable("TERM") != "dumb",
            has_several_files,
            is_first: true,
        }
    }

    /// Begins another output.
    pub fn restart(&mut self) {
        self.is_first = true;
    }

    /// A file gets the text as it is.
    pub fn shown(&self, text: &str) -> String {
        match self.is_terminal {
            true => console::for_stdout(text),
            false => text.to_owned(),
        }
    }

    pub fn document(&mut self, input: &Input, resolution: &Resolution) -> String {
        let mut out = String::from(if std::mem::take(&mut self.is_first) {
            ""
        } else {
            "\n"
        });
        if self.has_several_files || input.format() != Format::Text {
            out += &format!("== {} ==\n", printable(input.document().id()));
        }
        out += self.marked(resolution).trim_end();
        out += if out.is_empty() { "" } else { "\n\n" };
        let digits = resolution.entities().len().to_string().len();
        let mut said = vec![0; resolution.entities().len()];
        let quotations = resolution.quotations().into_iter().flatten();
        (quotations.filter_map(|quotation| quotation.speaker)).for_each(|id| said[id - 1] += 1);
        for (at, entity) in resolution.entities().iter().enumerate() {
            let (name, mut size) = (
                printable(&entity.name),
                counted(entity.mentions.len(), "mention"),
            );
            if said[at] > 0 {
                size += &format!(", {}", counted(said[at], "quotation"));
            }
            let [on, off] = [Some(at), None].map(|entity| self.style(entity));
            out += &format!("{on}{:digits$} {name}{off} ({size})\n", at + 1);
        }
        out + if resolution.entities().is_empty() {
            "No entities.\n"
        } else {
            ""
        }
    }

    fn marked(&self, resolution: &Resolution) -> String {
        let mut mentions = Vec::new();
        for (index, entity) in resolution.entities().iter().enumerate() {
            mentions.extend(
                entity
                    .mentions
                    .iter()
                    .map(|mention| (&mention.bytes, index)),
            );
        }
        mentions.sort_by_key(|(bytes, _)| (bytes.start, Reverse(bytes.end)));
        // At one place, the inner mention closes first and the outer opens first.
        let mut brackets = Vec::new();
        for (rank, (bytes, entity)) in (0_isize..).zip(mentions) {
            brackets.extend([
                (bytes.start, true, rank, entity),
                (bytes.end, false, -rank, entity),
            ]);
        }
        brackets.sort_unstable();
        let (text, mut out, mut open, mut done) = (resolution.text(), String::new(), Vec::new(), 0);
        for (place, opens, _, entity) in brackets {
            out += &self.shown(&text[done..place]);
            done = place;
            if opens {
                open.push(entity);
                out.extend([&self.style(Some(entity)), "["]);
            } else {
                open.iter()
                    .rposition(|&opened| opened == entity)
                    .map(|at| open.remove(at));
                out += &format!("]{}{}", entity + 1, self.style(open.last().copied()));
            }
        }
        out + &self.shown(&text[done..])
    }

    fn style(&self, entity: Option<usize>) -> String {
        match entity {
            _ if !self.is_coloured => String::new(),
            Some(entity) => format!("\x1b[0;{}m", STYLES[entity % STYLES.len()]),
            None => "\x1b[0m".into(),
        }
    }
}
