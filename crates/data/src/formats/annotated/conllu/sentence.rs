//! The rows of one sentence, and its dependency tree.

use super::mentions::EntityFields;
use super::row::{Id, Row};
use crate::Dependency;
use crate::error::{ContentError, excerpt};

#[derive(Default)]
pub(super) struct Sentence<'a> {
    /// The line of its `# sent_id` or `# text`.
    pub announced_at: Option<usize>,
    pub starts_paragraph: bool,
    pub speaker: &'a str,
    pub addressee: &'a str,
    pub entity_fields: EntityFields,
    rows: Vec<Row<'a>>,
    word_count: usize,
}

impl<'a> Sentence<'a> {
    /// Whether `row` belongs here, rather than starting the numbering again.
    pub fn continues_with(&self, row: &Row) -> bool {
        self.word_count == 0 || !row.id.starts_sentence()
    }

    pub fn push(&mut self, row: Row<'a>) -> Result<(), ContentError> {
        if let Id::Word(number) = row.id {
            self.word_count += 1;
            if number != self.word_count {
                let message = format!("expected word {}, but found word {number}", self.word_count);
                return Err(ContentError::malformed(row.line, message));
            }
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn words(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| matches!(row.id, Id::Word(_)))
    }

    /// For each word, whether the next follows it without a space. The words of a multiword token
    /// do, if together they spell it.
    pub fn touching(&self) -> Vec<bool> {
        let forms: Vec<&str> = self.words().map(|row| row.form).collect();
        let mut touching: Vec<bool> = self.words().map(Row::touches_next).collect();
        for row in &self.rows {
            if let Id::Multiword { first, last } = row.id
                && (1..=last).contains(&first)
                && let Some(words) = forms.get(first - 1..last)
            {
                let rest = words
                    .iter()
                    .try_fold(row.form, |rest, word| rest.strip_prefix(word));
                if rest == Some("") {
                    touching[first - 1..last - 1].fill(true);
                }
                touching[last - 1] |= row.touches_next();
            }
        }
        touching
    }

    /// Its words and empty nodes, which are the rows that mentions are made of.
    pub fn nodes(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows
            .iter()
            .filter(|row| !matches!(row.id, Id::Multiword { .. }))
    }

    /// Checks that it has words, and all those that its multiword tokens promise.
    pub fn check_complete(&self) -> Result<(), ContentError> {
        for row in &self.rows {
            let message = match row.id {
                Id::Multiword { last, .. } if last > self.word_count => {
                    "the sentence ends before the words of this token"
                }
                Id::Multiword { .. } if row.entity_brackets().is_some() => {
                    "`Entity` belongs on the words of a multiword token, not on the token"
                }
                Id::Empty(_) if self.word_count == 0 => "the sentence has no words",
                _ => continue,
            };
            return Err(ContentError::malformed(row.line, message));
        }
        Ok(())
    }

    /// Each word's attachment, if it has one, given the position of the sentence's first word.
    pub fn dependencies(&self, start: usize) -> Result<Vec<Option<Dependency>>, ContentError> {
        let attach = |row: &Row| match row.head.parse::<usize>() {
            Ok(head) if head <= self.word_count => Ok(Some(Dependency {
                governor: head.checked_sub(1).map(|index| start + index),
                relation: row.relation.to_owned(),
            })),
            Err(_) if row.head == "_" => Ok(None),
            _ => {
                let (head, words) = (excerpt(row.head), self.word_count);
                let message = format!("HEAD is `{head}`, but the sentence ends at word {words}");
                Err(ContentError::malformed(row.line, message))
            }
        };
        self.words().map(attach).collect()
    }
}
