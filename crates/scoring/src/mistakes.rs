//! Error analysis: the ways in which a response differs from its key.

use std::collections::{HashMap, HashSet};

use crate::Extent;
use crate::matching::pair_unmatched;
use crate::numbered::{Numbered, Place};

/// How many response mentions are considered as span errors for one key mention.
const MAX_NEAR_MISSES: usize = 8;

/// One thing that a response got wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// What went wrong.
    pub kind: MistakeKind,
    /// The key's mention, unless the mistake is an extra one.
    pub key: Option<Place>,
    /// The response's mention, unless the mistake is a missing one.
    pub response: Option<Place>,
    /// For a split, the key mention before this one that it should have joined. For a merge, the
    /// response mention before it that it should not have joined.
    pub antecedent: Option<Place>,
}

/// What went wrong. Splits and merges are judged among the matched mentions alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MistakeKind {
    /// The response lacks a mention.
    Missing,
    /// The key lacks a mention.
    Extra,
    /// Two unmatched mentions overlap, and are not known to have different heads.
    Span,
    /// A key entity continues in another response entity. One in `n` parts has `n - 1` splits.
    Split,
    /// A response entity takes in another key entity. One made of `n` has `n - 1` merges.
    Merge,
}

impl MistakeKind {
    /// Every kind, in the order of a report.
    pub const ALL: &[Self] = &[
        Self::Missing,
        Self::Extra,
        Self::Span,
        Self::Split,
        Self::Merge,
    ];

    /// Its lower-case name, such as `missing`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Span => "span",
            Self::Split => "split",
            Self::Merge => "merge",
        }
    }
}

pub(crate) fn find(
    key: &Numbered,
    response: &Numbered,
    partners: &[Option<usize>],
) -> Vec<Mistake> {
    let mut found = Vec::new();
    let mut add = |kind, in_key: Option<usize>, in_response: Option<usize>, antecedent| {
        let extent = in_key.map(|number| key.mentions[number]);
        let extent = extent.or(in_response.map(|number| response.mentions[number]));
        let mistake = Mistake {
            kind,
            key: in_key.map(|number| key.places[number]),
            response: in_response.map(|number| response.places[number]),
            antecedent,
        };
        found.push((extent.map(Extent::text_order), mistake));
    };

    let numbered = partners.iter().zip(0..);
    let mut matched: Vec<(usize, usize)> = numbered
        .filter_map(|(&partner, number)| Some((partner?, number)))
        .collect();
    matched.sort_by_key(|&(number, _)| key.mentions[number].text_order());
    let (mut splits, mut merges) = (Fragments::default(), Fragments::default());
    for &(k, r) in &matched {
        let (in_key, in_response) = (key.places[k], response.places[r]);
        if let Some(earlier) = splits.starts_another(in_key, in_response.entity) {
            add(MistakeKind::Split, Some(k), Some(r), Some(earlier));
        }
        if let Some(earlier) = merges.starts_another(in_response, in_key.entity) {
            add(MistakeKind::Merge, Some(k), Some(r), Some(earlier));
        }
    }

    let near = pair_unmatched(
        &key.mentions,
        &response.mentions,
        partners,
        MAX_NEAR_MISSES,
        dice,
    );
    for &(k, r) in &near {
        add(MistakeKind::Span, Some(k), Some(r), None);
    }
    let (in_key, in_response): (HashSet<_>, HashSet<_>) = matched.into_iter().chain(near).unzip();
    for k in (0..key.places.len()).filter(|k| !in_key.contains(k)) {
        add(MistakeKind::Missing, Some(k), None, None);
    }
    for r in (0..response.places.len()).filter(|r| !in_response.contains(r)) {
        add(MistakeKind::Extra, None, Some(r), None);
    }
    found.sort_by_key(|&(order, _)| order);
    found.into_iter().map(|(_, mistake)| mistake).collect()
}

/// The Dice coefficient of two mentions that may be attempts at the same one.
fn dice(a: &Extent, b: &Extent) -> Option<f64> {
    let differ = a.head().zip(b.head()).is_some_and(|(a, b)| a != b);
    (!differ).then(|| 2.0 * a.shared(b) as f64 / (a.len() + b.len()) as f64)
}

/// How the other side divides the entities of one side, as far as the text has been read.
#[derive(Default)]
struct Fragments {
    latest: HashMap<usize, Place>,
    seen: HashSet<(usize, usize)>,
}

impl Fragments {
    /// The previous mention of its entity, if `mention` is the first of a new fragment.
    fn starts_another(&mut self, mention: Place, other_entity: usize) -> Option<Place> {
        let is_new = self.seen.insert((mention.entity, other_entity));
        let previous = self.latest.insert(mention.entity, mention);
        previous.filter(|_| is_new)
    }
}
