//! A linear-chain conditional random field, whose state is a speaker and an addressee.
//!
//! The pair lets a dialogue alternate however many quotations each turn takes. A transition's
//! weight depends only on how two pairs overlap, so the sums over the previous pairs come from the
//! totals of rows and columns, and a step is quadratic in its candidates.

use super::features::{CandidateFeatures, ChangeFeatures};
use super::weights::Weights;

/// How a pair follows from the one before. A pair of two others weighs nothing.
pub(super) const TRANSITIONS: [&str; 6] = [
    "same_pair",
    "same_speaker",
    "reply",
    "addressee_speaks",
    "speaker_is_addressed",
    "same_addressee",
];

/// One for each of the [`TRANSITIONS`], and one for any other.
type ByTransition = [f64; TRANSITIONS.len() + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Party {
    Entity(usize),
    /// One of two people whom the text near the quotation does not mention.
    Unknown(u8),
}

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) party: Party,
    /// The span that made an entity a candidate.
    pub(super) mention: Option<usize>,
    pub(super) features: CandidateFeatures,
}

/// One quotation, with at least two candidates.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) candidates: Vec<Candidate>,
    pub(super) change: ChangeFeatures,
    /// Whether it is said to the public, so that its "you" means anyone.
    pub(super) is_public: bool,
}

/// Probabilities at one step.
#[derive(Debug)]
pub(super) struct Marginals {
    /// Of each candidate as the speaker, and as the addressee.
    pub(super) roles: [Vec<f64>; 2],
    pub(super) transitions: ByTransition,
}

/// A number for each pair of candidates, with the speakers as rows. The diagonal is 0.
struct Pairs {
    cells: Vec<f64>,
    rows: Vec<f64>,
    columns: Vec<f64>,
}

impl Pairs {
    /// Scaled to add up to 1, so that a book's product stays finite.
    fn new(count: usize, mut cell: impl FnMut(usize, usize) -> f64) -> Self {
        let mut cells = vec![0.0; count * count];
        for speaker in 0..count {
            for addressee in (0..count).filter(|&addressee| addressee != speaker) {
                cells[speaker * count + addressee] = cell(speaker, addressee);
            }
        }
        let total = cells.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut rows, mut columns) = (vec![0.0; count], vec![0.0; count]);
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell /= total;
            rows[at / count] += *cell;
            columns[at % count] += *cell;
        }
        Self {
            cells,
            rows,
            columns,
        }
    }

    fn at(&self, speaker: usize, addressee: usize) -> f64 {
        self.cells[speaker * self.rows.len() + addressee]
    }

    /// The share of the pairs from which each transition leads to these two, who may be absent.
    fn leading_to(&self, speaker: Option<usize>, addressee: Option<usize>) -> ByTransition {
        let both = speaker.zip(addressee);
        let same = both.map_or(0.0, |(one, other)| self.at(one, other));
        let swapped = both.map_or(0.0, |(one, other)| self.at(other, one));
        let rest = |sums: &[f64], of: Option<usize>, taken: f64| {
            of.map_or(0.0, |at| (sums[at] - taken).max(0.0))
        };
        let mut shares = [
            same,
            rest(&self.rows, speaker, same),
            swapped,
            rest(&self.columns, speaker, swapped),
            rest(&self.rows, addressee, swapped),
            rest(&self.columns, addressee, same),
            0.0,
        ];
        shares[TRANSITIONS.len()] = (1.0 - shares.iter().sum::<f64>()).max(0.0);
        shares
    }
}

/// Where each candidate of `step` is among those of `other`.
fn places(step: &Step, other: &Step) -> Vec<Option<usize>> {
    let place = |one: &Candidate| {
        other
            .candidates
            .iter()
            .position(|other| other.party == one.party)
    };
    step.candidates.iter().map(place).collect()
}

fn dot(one: &ByTransition, other: &ByTransition) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// The forward-backward algorithm. `allows` says whether, at a step, a role may go to a candidate.
pub(super) fn marginals(
    weights: &Weights,
    steps: &[Step],
    allows: impl Fn(usize, usize, usize) -> bool,
) -> Vec<Marginals> {
    let odds = |(at, step): (usize, &Step)| {
        [0, 1].map(|role| {
            let odds = |(number, one): (usize, &Candidate)| match allows(at, role, number) {
                true => weights.of_candidate(role, &one.features).exp(),
                false => 0.0,
            };
            Vec::from_iter(step.candidates.iter().enumerate().map(odds))
        })
    };
    let odds = Vec::from_iter(steps.iter().enumerate().map(odds));
    let own = |at: usize, one: usize, other: usize| odds[at][0][one] * odds[at][1][other];
    let transitions = |at: usize| -> ByTransition {
        std::array::from_fn(|kind| weights.of_transition(kind, &steps[at].change).exp())
    };
    let mut forward = Vec::<Pairs>::with_capacity(steps.len());
    for (at, step) in steps.iter().enumerate() {
        let (places, transitions) = (places(step, &steps[at.saturating_sub(1)]), transitions(at));
        forward.push(Pairs::new(step.candidates.len(), |one, other| {
            let arriving =
                |last: &Pairs| dot(&last.leading_to(places[one], places[other]), &transitions);
            own(at, one, other) * forward.last().map_or(1.0, arriving)
        }));
    }
    let (mut all, mut ahead) = (Vec::with_capacity(steps.len()), None::<Pairs>);
    for (at, step) in steps.iter().enumerate().rev() {
        let (count, next) = (step.candidates.len(), (at + 1).min(steps.len() - 1));
        let (later, mut reversed) = (places(step, &steps[next]), transitions(next));
        // Read backwards, these two are each other.
        reversed.swap(3, 4);
        let backward = Pairs::new(count, |one, other| {
            let leaving =
                |ahead: &Pairs| dot(&ahead.leading_to(later[one], later[other]), &reversed);
            ahead.as_ref().map_or(1.0, leaving)
        });
        let both = Pairs::new(count, |one, other| {
            forward[at].at(one, other) * backward.at(one, other)
        });
        let mut expected = ByTransition::default();
        if let Some(previous) = at.checked_sub(1) {
            let (earlier, transitions) = (places(step, &steps[previous]), transitions(at));
            for (cell, &share) in both
                .cells
                .iter()
                .enumerate()
                .filter(|(_, share)| **share > 0.0)
            {
                let ways =
                    forward[previous].leading_to(earlier[cell / count], earlier[cell % count]);
                let scale = share / dot(&ways, &transitions);
                for (kind, total) in expected.iter_mut().enumerate() {
                    *total += scale * ways[kind] * transitions[kind];
                }
            }
        }
        ahead = Some(Pairs::new(count, |one, other| {
            own(at, one, other) * backward.at(one, other)
        }));
        all.push(Marginals {
            roles: [both.rows, both.columns],
            transitions: expected,
        });
    }
    all.reverse();
    all
}
