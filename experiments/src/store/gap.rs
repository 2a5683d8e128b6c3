//! GAP's F1, for a system that finds its own mentions.

use std::iter::Sum;

use serde::{Deserialize, Serialize};
use triad_data::english::GAP_HEAD_BOUNDARIES;
use triad_data::{Document, Snippet, Span};

/// Decisions on whether a pronoun refers to a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Decisions {
    right: usize,
    wrong: usize,
    missed: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GapCounts {
    pub(crate) masculine: Decisions,
    pub(crate) feminine: Decisions,
}

impl Decisions {
    /// In percent.
    pub(crate) fn f1(self) -> f64 {
        200.0 * self.right as f64 / (2 * self.right + self.wrong + self.missed).max(1) as f64
    }

    fn plus(self, other: Self) -> Self {
        Self {
            right: self.right + other.right,
            wrong: self.wrong + other.wrong,
            missed: self.missed + other.missed,
        }
    }
}

impl GapCounts {
    /// A name is chosen if it holds the head word of a mention in the pronoun's entity.
    pub(crate) fn of(snippet: &Snippet, entities: &[Vec<Span>]) -> Self {
        let entity = entities
            .iter()
            .find(|entity| entity.contains(&snippet.pronoun));
        let heads = entity.into_iter().flatten();
        let heads =
            Vec::from_iter(heads.filter_map(|&mention| head_word(&snippet.document, mention)));
        let mut counts = Self::default();
        let decisions = match snippet.is_feminine {
            true => &mut counts.feminine,
            false => &mut counts.masculine,
        };
        for (name, is_meant) in snippet.names {
            let is_chosen = heads.iter().any(|head| name.range().contains(head));
            decisions.right += usize::from(is_chosen && is_meant);
            decisions.wrong += usize::from(is_chosen && !is_meant);
            decisions.missed += usize::from(!is_chosen && is_meant);
        }
        counts
    }

    pub(crate) fn f1(self) -> f64 {
        self.masculine.plus(self.feminine).f1()
    }
}

impl Sum for GapCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |one, other| Self {
            masculine: one.masculine.plus(other.masculine),
            feminine: one.feminine.plus(other.feminine),
        })
    }
}

/// The last word before any apposition, preposition, relative clause or possessive ending.
fn head_word(document: &Document, mention: Span) -> Option<usize> {
    let core = document.name([mention])?;
    let ends = |&at: &usize| GAP_HEAD_BOUNDARIES.contains(&document.words()[at]);
    Some(
        (core.start() + 1..core.end())
            .find(ends)
            .unwrap_or(core.end())
            - 1,
    )
}

#[cfg(test)]
mod tests {
    use triad_data::{Gap, Locations, Split};

    use super::*;

    #[test]
    fn a_mention_stands_for_a_name_only_if_that_is_its_head_word() {
        for (mention, expected) in [
            ("the welder Ilse Marr", Some("Marr")),
            ("Ilse Marr's", Some("Marr")),
            ("Ilse Marr, a friend of Bram", Some("Marr")),
            ("her tutor, Bram Visser", Some("Visser")),
            ("the tutor of Ilse", Some("tutor")),
            ("Ilse's tutor", Some("tutor")),
            ("she", None),
        ] {
            let document = Document::from_text("", mention);
            let head = head_word(&document, Span::new(0, document.words().len()));
            assert_eq!(head.map(|at| &*document.words()[at]), expected, "{mention}");
        }
    }

    #[test]
    fn a_snippet_gives_two_decisions_to_the_gender_of_its_pronoun() {
        let folder = tempfile::tempdir().unwrap();
        let row = |at| {
            format!(
                "1\tIlse met Noor's aunt. She left.\tShe\t22\tIlse\t0\tTRUE\tNoor\t9\tFALSE\t{at}\n"
            )
        };
        let header = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref URL\n";
        let file = header.replace(' ', "\t") + &String::from_iter((0..8).map(row));
        for name in ["development", "validation"] {
            let path = folder
                .path()
                .join(format!("gap-coreference/gap-{name}.tsv"));
            triad_fetch::write_atomically(path, file.as_bytes()).unwrap();
        }
        let gap = Gap::load(&Locations::default().with_data_dir(folder.path())).unwrap();
        let snippet = &gap.split(Split::Test)[0];
        let [ilse, noors, aunt] = [(0, 1), (2, 4), (2, 5)].map(|(from, to)| Span::new(from, to));
        for (entity, expected) in [
            (vec![ilse, snippet.pronoun], [1, 0, 0]),
            (vec![noors, snippet.pronoun], [0, 1, 1]),
            (vec![aunt, snippet.pronoun], [0, 0, 1]),
            (vec![ilse, noors], [0, 0, 1]),
        ] {
            let counts = GapCounts::of(snippet, &[entity]);
            let decisions = counts.feminine;
            assert_eq!(
                [decisions.right, decisions.wrong, decisions.missed],
                expected
            );
            assert_eq!(counts.masculine, Decisions::default());
        }
    }

    #[test]
    fn f1_pools_the_decisions_of_both_genders() {
        let decisions = |right, wrong, missed| Decisions {
            right,
            wrong,
            missed,
        };
        let counts = GapCounts {
            masculine: decisions(3, 1, 1),
            feminine: decisions(0, 0, 2),
        };
        assert_eq!((counts.masculine.f1(), counts.f1()), (75.0, 60.0));
    }
}
