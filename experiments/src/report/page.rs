//! A titled page of paragraphs and grids, written as Markdown or LaTeX. Any text stays text.

use std::fmt::Write;

/// What a page of LaTeX's `article` holds in its small type.
const LINES_IN_A_FLOAT: usize = 54;
const CHARACTERS_IN_A_LINE: usize = 85;

pub(crate) struct Page {
    /// Such as "Table 2". LaTeX numbers its own tables.
    pub(crate) label: String,
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

pub(crate) enum Block {
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Grid(Grid),
}

pub(crate) struct Grid<Title = &'static str> {
    /// Each column's title and alignment.
    pub(crate) columns: Vec<(Title, Align)>,
    pub(crate) rows: Vec<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
}

impl Page {
    pub(crate) fn markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) => format!("## {}\n", markdown_text(text)),
            Block::Paragraph(text) => markdown_text(text) + "\n",
            Block::List(items) => (items.iter())
                .map(|item| format!("- {}\n", markdown_text(item)))
                .collect(),
            Block::Grid(grid) => grid.markdown(),
        };
        let blocks: Vec<String> = self.blocks.iter().map(block).collect();
        let heading = markdown_text(&format!("{}: {}", self.label, self.title));
        format!("# {heading}\n\n{}", blocks.join("\n"))
    }

    /// A fragment to `\input`, which needs the package `adjustbox`.
    pub(crate) fn latex(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(text) => {
                format!("\\medskip\\noindent\\textbf{{{}}}\n", latex_text(text))
            }
            Block::Paragraph(text) => format!("\\smallskip\\noindent {}\n", latex_text(text)),
            Block::List(items) => {
                let items = items
                    .iter()
                    .map(|item| format!("\\item{{}} {}\n", latex_text(item)));
                format!(
                    "\\begin{{itemize}}\n{}\\end{{itemize}}\n",
                    String::from_iter(items)
                )
            }
            Block::Grid(grid) => grid.latex(),
        };
        let mut text = String::from("% Needs \\usepackage{adjustbox}.\n");
        for (index, blocks) in self.floats().into_iter().enumerate() {
            text += "\\begin{table*}\n\\footnotesize\n";
            if index == 0 {
                text += &format!("\\caption{{{}}}\n", latex_text(&self.title));
            }
            text.extend(blocks.iter().map(|part| format!("\n{}", block(part))));
            text += "\\end{table*}\n";
        }
        text
    }

    /// LaTeX cuts off a float that is taller than its page, so a long one is divided at headings.
    fn floats(&self) -> Vec<Vec<&Block>> {
        let (mut floats, mut lines) = (vec![Vec::new()], 0);
        for section in (self.blocks).chunk_by(|_, next| !matches!(next, Block::Heading(_))) {
            let height: usize = section.iter().map(Block::lines).sum();
            if lines > 0 && lines + height > LINES_IN_A_FLOAT {
                floats.push(Vec::new());
                lines = 0;
            }
            lines += height;
            floats
                .last_mut()
                .into_iter()
                .for_each(|last| last.extend(section));
        }
        floats
    }
}

impl Block {
    /// Roughly how many it takes in LaTeX.
    fn lines(&self) -> usize {
        let of_text = |text: &String| 1 + text.len().div_ceil(CHARACTERS_IN_A_LINE);
        match self {
            Self::Heading(text) | Self::Paragraph(text) => of_text(text),
            Self::List(items) => 1 + items.iter().map(of_text).sum::<usize>(),
            Self::Grid(grid) => 2 + grid.rows.len(),
        }
    }
}

impl Grid {
    /// Drops the columns with these titles.
    pub(crate) fn without(mut self, titles: &[&str]) -> Self {
        while let Some(at) = (self.columns.iter()).position(|(title, _)| titles.contains(title)) {
            self.columns.remove(at);
            self.rows.iter_mut().for_each(|row| drop(row.remove(at)));
        }
        self
    }
}

impl<Title: AsRef<str>> Grid<Title> {
    fn cells(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let titles = self
            .columns
            .iter()
            .map(|(title, _)| escape(title.as_ref()))
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| escape(cell)).collect());
        [titles].into_iter().chain(rows).collect()
    }

    /// Padded, so that it also reads well in a terminal.
    pub(crate) fn markdown(&self) -> String {
        let cells = self.cells(markdown_text);
        let mut lines = vec![String::from("|"); cells.len()];
        let mut rule = String::from("|");
        for (column, &(_, align)) in self.columns.iter().enumerate() {
            let width = cells
                .iter()
                .map(|row| row[column].chars().count())
                .fold(1, usize::max);
            for (line, row) in lines.iter_mut().zip(&cells) {
                let _ = match align {
                    Align::Left => write!(line, " {:<width$} |", row[column]),
                    Align::Right => write!(line, " {:>width$} |", row[column]),
                };
            }
            rule += &"-".repeat(width + 1);
            rule += if align == Align::Right { ":|" } else { "-|" };
        }
        lines.insert(1, rule);
        lines.join("\n") + "\n"
    }

    fn latex(&self) -> String {
        let letter = |&(_, align): &(_, Align)| if align == Align::Left { 'l' } else { 'r' };
        let letters: String = self.columns.iter().map(letter).collect();
        let mut lines: Vec<String> = (self.cells(latex_text).iter())
            .map(|row| row.join(" & ") + " \\\\")
            .collect();
        lines.insert(1, "\\hline".into());
        format!(
            "\\smallskip\\noindent\\adjustbox{{max width=\\linewidth}}{{\\begin{{tabular}}{{{letters}}}\n\\hline\n{}\n\\hline\n\\end{{tabular}}}}\n",
            lines.join("\n")
        )
    }
}

pub(crate) fn markdown_text(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '#' | '&' | '~' | '$' => {
            format!("\\{c}")
        }
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

fn latex_text(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '³' => "$^3$".into(),
        '−' => "$-$".into(),
        '†' => "$\\dagger$".into(),
        '‡' => "$\\ddagger$".into(),
        '±' => "$\\pm$".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

/// A folder's name as part of a link.
pub(crate) fn url_segment(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b'-' | b'.' | b'_' => char::from(byte).into(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_page_is_several_floats_with_one_caption() {
        let section = |_| {
            [
                Block::Heading("H".into()),
                Block::Paragraph("x".repeat(85 * 20)),
            ]
        };
        let page = Page {
            label: String::new(),
            title: "T".into(),
            blocks: (0..5).flat_map(section).collect(),
        };
        let count = |part| page.latex().matches(part).count();
        assert_eq!(["\\end{table*}", "\\caption", "{H}"].map(count), [3, 1, 5]);
    }

    #[test]
    fn markup_in_a_cell_stays_text() {
        let page = Page {
            label: "Table 9".into(),
            title: "T".into(),
            blocks: vec![Block::Grid(Grid {
                columns: vec![("B³", Align::Left), ("n", Align::Right)],
                rows: vec![vec!["<b>|a_\n\\x&".into(), "10".into()]],
            })],
        };
        let markdown = "# Table 9: T\n\n\
            | B³                |  n |\n\
            |-------------------|---:|\n\
            | \\<b\\>\\|a\\_ \\\\x\\& | 10 |\n";
        let squeeze = |text: &str| {
            text.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .replace('-', "")
        };
        assert_eq!(squeeze(&page.markdown()), squeeze(markdown));
        assert!(page.latex().contains("B$^3$ & n \\\\\n\\hline\n\\textless{}b\\textgreater{}\\textbar{}a\\_ \\textbackslash{}x\\& & 10 \\\\"));
        assert!(page.latex().contains("\\caption{T}"));
        assert_eq!(url_segment("my (é).v1"), "my%20%28%C3%A9%29.v1");
    }
}
