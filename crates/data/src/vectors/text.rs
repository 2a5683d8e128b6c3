//! The text formats of GloVe (no header) and of word2vec and fastText (a count and a width first).

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use encoding_rs::WINDOWS_1252;

use super::lines::Lines;
use super::row::{self, Width};
use super::{Error, MAX_WIDTH, Problem, WordVectors};

/// Reads every row and keeps the wanted ones. `path` is for messages and the description.
pub(super) fn read(
    reader: impl Read,
    path: &Path,
    wanted: &BTreeSet<String>,
) -> Result<WordVectors, Error> {
    let mut lines = Lines::new(reader).map_err(|problem| problem.in_file(path))?;
    let mut scan = Scan::new(wanted);
    for number in 1.. {
        let located = |problem: Problem| problem.at_line(path, number);
        let Some(line) = lines.next_line().map_err(located)? else {
            break;
        };
        scan.take_line(line, number).map_err(located)?;
    }
    scan.finish(path, wanted)
}

struct Row {
    values: Vec<f32>,
    /// The line was not UTF-8, so its word is a guess and yields to one that is not.
    guessed: bool,
}

/// What is known of a file so far.
#[derive(Default)]
struct Scan {
    /// The wanted words and their lower-cased forms, with the first row of each.
    kept: HashMap<String, Option<Row>>,
    announced_rows: Option<usize>,
    width: Option<Width>,
    rows: usize,
    first_word: Option<String>,
    values: Vec<f32>,
}

impl Scan {
    fn new(wanted: &BTreeSet<String>) -> Self {
        let forms = wanted
            .iter()
            .flat_map(|word| [word.clone(), word.to_lowercase()]);
        Self {
            kept: forms.map(|form| (form, None)).collect(),
            ..Self::default()
        }
    }

    fn take_line(&mut self, bytes: &[u8], number: u64) -> Result<(), Problem> {
        if bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let (line, guessed) = match str::from_utf8(bytes) {
            Ok(line) => (Cow::Borrowed(line), false),
            Err(_) => (WINDOWS_1252.decode_without_bom_handling(bytes).0, true),
        };
        if self.width.is_none()
            && let Some((count, width)) = row::parse_header(&line)
        {
            self.announced_rows = Some(count);
            return self.set_width(width, number);
        }
        let word = row::parse(&line, self.width, &mut self.values)?;
        if self.width.is_none() {
            self.set_width(self.values.len(), number)?;
        }
        self.rows += 1;
        self.first_word.get_or_insert_with(|| row::excerpt(word));
        if let Some(slot) = self.kept.get_mut(word)
            && slot.as_ref().is_none_or(|row| row.guessed && !guessed)
        {
            *slot = Some(Row {
                values: self.values.clone(),
                guessed,
            });
        }
        Ok(())
    }

    fn set_width(&mut self, numbers: usize, set_on_line: u64) -> Result<(), Problem> {
        if !(1..=MAX_WIDTH).contains(&numbers) {
            return Err(Problem::WidthOutOfRange(numbers));
        }
        self.width = Some(Width {
            numbers,
            set_on_line,
        });
        Ok(())
    }

    fn finish(self, path: &Path, wanted: &BTreeSet<String>) -> Result<WordVectors, Error> {
        let (Some(width), Some(first)) = (self.width, self.first_word) else {
            return Err(Problem::Empty.in_file(path));
        };
        if let Some(announced) = self.announced_rows.filter(|&count| count != self.rows) {
            let problem = Problem::CountMismatch {
                announced,
                found: self.rows,
            };
            return Err(problem.at_line(path, width.set_on_line));
        }
        let find = |form: &str| self.kept.get(form)?.as_ref();
        let rows: BTreeMap<_, _> = wanted
            .iter()
            .filter_map(|word| {
                let row = find(word).or_else(|| find(&word.to_lowercase()))?;
                Some((word.clone(), row.values.clone()))
            })
            .collect();
        if rows.is_empty() && !wanted.is_empty() {
            return Err(Problem::NothingCovered {
                wanted: wanted.len(),
                first,
            }
            .in_file(path));
        }
        // Only the name: a description is printed in results that others read.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(WordVectors::new(&name, width.numbers, rows))
    }
}
