//! Which column holds what, and the fields that were cut at their own spaces.

use super::row::{FIXED_COLUMNS, Row};

const NUMBER: usize = 2;
const TAG: usize = 4;
const PARSE_BIT: usize = 5;
const SPEAKER: usize = 9;
/// SemEval-2010 has a predicted column after each gold one.
const PREDICTED_TAG: usize = 5;

/// The order of the columns. The coreference is always last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Columns {
    /// Id, part, number, word, and so on. Narrow dialects drop columns from the left.
    Conll2012 { word: usize },
    /// Number, word, lemma, and so on.
    SemEval2010,
}

impl Columns {
    pub fn of(rows: &[Row], width: usize) -> Self {
        let word = width.saturating_sub(2).min(NUMBER + 1);
        let is_numbered = |column| rows.iter().all(|row| row.number(column).is_some());
        let counts = |pair: &[Row]| pair[1].starts_sentence || counts_on(pair, 0);
        match word > 1 && !is_numbered(word - 1) && is_numbered(0) && rows.windows(2).all(counts) {
            true => Self::SemEval2010,
            false => Self::Conll2012 { word },
        }
    }

    /// The word's number, if there is one, comes just before it.
    pub fn word(self) -> usize {
        match self {
            Self::Conll2012 { word } => word,
            Self::SemEval2010 => 1,
        }
    }

    pub fn tag<'a>(self, row: &Row<'a>) -> Option<&'a str> {
        match (self, row.get(TAG)) {
            (Self::SemEval2010, _) if row.fields.len() < FIXED_COLUMNS => None,
            (Self::SemEval2010, Some("_")) => row.get(PREDICTED_TAG),
            (_, tag) => tag,
        }
    }

    pub fn parse_bit<'a>(self, row: &Row<'a>) -> Option<&'a str> {
        row.get(PARSE_BIT).filter(|_| self != Self::SemEval2010)
    }

    pub fn speaker<'a>(self, row: &Row<'a>) -> Option<&'a str> {
        row.get(SPEAKER).filter(|_| self != Self::SemEval2010)
    }

    /// Whether a column holds the name of the document or of the speaker.
    pub fn is_name(self, column: usize) -> bool {
        matches!(self, Self::Conll2012 { word: 2.. }) && matches!(column, 0 | SPEAKER)
    }

    /// What a column holds, if a `Document` has no place for that.
    pub fn unread(self, column: usize, width: usize) -> Option<&'static str> {
        Some(match self {
            Self::Conll2012 { .. } => match column {
                6 => "lemmas",
                7 | 8 => "framesets and senses",
                10 => "named entities",
                11.. => "predicates' arguments",
                _ => return None,
            },
            Self::SemEval2010 => match column {
                0 | 1 => return None,
                _ if width < FIXED_COLUMNS => "the columns after the word",
                2 | 3 => "lemmas",
                TAG | PREDICTED_TAG => return None,
                6 | 7 => "features",
                8..=11 => "dependencies",
                12 | 13 => "named entities",
                _ => "predicates' arguments",
            },
        })
    }
}

/// Whether the second row's number in this column follows the first's.
fn counts_on(pair: &[Row], column: usize) -> bool {
    let next = pair[0].number(column).and_then(|it| it.checked_add(1));
    next.is_some() && next == pair[1].number(column)
}

/// Mends rows in which spaces both separate the columns and stand inside a name.
pub(super) fn join_names(rows: &mut [Row]) {
    if let Some(part) = displaced_part(rows) {
        rows.iter_mut().for_each(|row| row.join(0..part));
    }
    for row in rows {
        if let Some(end) = end_of_long_speaker(row) {
            row.join(SPEAKER..end);
        }
    }
}

/// The column of the part, if a document's name has pushed it to the right. The name and the part
/// are the same in every row, and the next column counts the words.
fn displaced_part(rows: &[Row]) -> Option<usize> {
    let first = rows.first()?;
    let varies = |&column: &usize| rows.iter().any(|row| row.get(column) != first.get(column));
    let number = (0..first.fields.len()).find(varies)?;
    let is_numbered = |row: &Row| {
        row.is_split_on_spaces() && row.number(number).is_some() && row.get(number + 1).is_some()
    };
    let is_displaced = number > NUMBER
        && first.number(number - 1).is_some()
        && first.number(number)? <= 1
        && rows.iter().all(is_numbered)
        && rows.windows(2).any(|pair| counts_on(pair, number));
    is_displaced.then(|| number - 1)
}

/// The column of the named entity, if a speaker's name has pushed it to the right.
fn end_of_long_speaker(row: &Row) -> Option<usize> {
    let is_blank = |field: &str| matches!(field, "-" | "_");
    let is_bracket = |field: &str| {
        field.contains('*') || field.starts_with('(') && !field.contains(char::is_lowercase)
    };
    // A word with a space shifts the columns too, and that is an error.
    let parse_bit = row.get(PARSE_BIT).filter(|_| row.is_split_on_spaces())?;
    let is_name = |column| row.get(column).is_some_and(|field| !is_blank(field));
    if !((is_blank(parse_bit) || is_bracket(parse_bit)) && is_name(SPEAKER) && is_name(SPEAKER + 1))
    {
        return None;
    }
    let end = (SPEAKER + 1..row.fields.len() - 1).find(|&at| is_bracket(row.fields[at]))?;
    Some(end).filter(|&end| end > SPEAKER + 1)
}
