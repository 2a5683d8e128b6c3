//! One line of ten columns.

use crate::Cause;
use crate::error::{ContentError, excerpt};

const COLUMNS: usize = 10;

/// What the first column says that a row is.
#[derive(Clone, Copy)]
pub(super) enum Id<'a> {
    /// A word, numbered from 1 in its sentence.
    Word(usize),
    /// A surface token such as `3-4`, whose words follow.
    Multiword { first: usize, last: usize },
    /// An empty node such as `8.1`.
    Empty(&'a str),
}

impl<'a> Id<'a> {
    fn new(id: &'a str) -> Option<Self> {
        if let Some((first, last)) = id.split_once('-') {
            let (first, last) = (first.parse().ok()?, last.parse().ok()?);
            Some(Self::Multiword { first, last })
        } else if let Some((word, node)) = id.split_once('.') {
            (is_number(word) && is_number(node)).then_some(Self::Empty(id))
        } else {
            id.parse().ok().map(Self::Word)
        }
    }

    /// Whether the numbering starts again here, if words came before.
    pub fn starts_sentence(self) -> bool {
        match self {
            Self::Word(first) | Self::Multiword { first, .. } => first == 1,
            Self::Empty(id) => id.starts_with("0."),
        }
    }
}

pub(super) struct Row<'a> {
    pub line: usize,
    pub id: Id<'a>,
    pub form: &'a str,
    pub upos: &'a str,
    pub xpos: &'a str,
    pub head: &'a str,
    pub relation: &'a str,
    enhanced: &'a str,
    misc: &'a str,
}

impl<'a> Row<'a> {
    pub fn new(line: usize, content: &'a str) -> Result<Self, ContentError> {
        let has_tabs = content.contains('\t');
        let fields = columns(content);
        let [id, form, _, upos, xpos, _, head, relation, enhanced, misc] = fields[..] else {
            let (found, expected) = (fields.len(), COLUMNS);
            return Err(Cause::RaggedRow { found, expected }.at(line));
        };
        let malformed = |message: String| Err(ContentError::malformed(line, message));
        let Some(id) = Id::new(id) else {
            let id = excerpt(id);
            return malformed(format!(
                "expected an id such as 3, 3-4 or 3.1, but found `{id}`"
            ));
        };
        if form.is_empty() {
            return malformed("the word's column is empty".into());
        }
        if !has_tabs && (is_number(relation) || !(head == "_" || is_number(head))) {
            return malformed("cannot tell the columns apart: separate them with tabs".into());
        }
        Ok(Self {
            line,
            id,
            form,
            upos,
            xpos,
            head,
            relation,
            enhanced,
            misc,
        })
    }

    /// Whether it is unlike ten words of prose, or ten cells of another table.
    pub fn is_typical(&self) -> bool {
        (self.head == "_" || is_number(self.head))
            && (matches!(self.misc, "_" | "") || self.misc.contains('='))
    }

    /// The governors and relations in DEPS.
    pub fn enhanced_dependencies(&self) -> Vec<(String, String)> {
        let arcs = self
            .enhanced
            .split('|')
            .filter_map(|arc| arc.split_once(':'));
        (arcs.map(|(governor, relation)| (governor.into(), relation.into()))).collect()
    }

    pub fn touches_next(&self) -> bool {
        self.misc.split('|').any(|item| item == "SpaceAfter=No")
    }

    /// The value of `Entity` in the last column.
    pub fn entity_brackets(&self) -> Option<&'a str> {
        self.misc
            .split('|')
            .find_map(|item| item.strip_prefix("Entity="))
    }
}

pub(super) fn columns(row: &str) -> Vec<&str> {
    match row.contains('\t') {
        true => row
            .split('\t')
            .map(|field| field.trim_matches(' '))
            .collect(),
        false => split_on_spaces(row),
    }
}

/// For a file whose tabs became spaces. The last column keeps any spaces of its own.
fn split_on_spaces(mut rest: &str) -> Vec<&str> {
    let mut fields = Vec::with_capacity(COLUMNS);
    while fields.len() + 1 < COLUMNS
        && let Some((field, after)) = rest.split_once(' ')
    {
        fields.push(field);
        rest = after.trim_start_matches(' ');
    }
    fields.push(rest);
    fields
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
