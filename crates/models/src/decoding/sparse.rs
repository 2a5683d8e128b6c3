//! Best-antecedent decoding over each span's few best links, with or without the English rules.

use triad_clustering::components;
use triad_data::{Document, Span};

use super::Grouping;
use super::rules::{self, Candidate, SpeakerConstraints};
use super::types::TypeProbabilities;

/// A scored pair of spans, by their indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) earlier: usize,
    pub(crate) later: usize,
    /// The log odds against no antecedent.
    pub(crate) margin: f32,
}

#[derive(Clone, Debug)]
pub(super) struct SparseLinks {
    /// Sorted by the later span, and then from the best.
    links: Vec<Link>,
    /// Present if the rules apply.
    speakers: Option<SpeakerConstraints>,
}

impl SparseLinks {
    pub(super) fn new(
        spans: &[Span],
        mut links: Vec<Link>,
        rules: Option<(&Document, &[usize])>,
    ) -> Self {
        let speakers = rules.map(|(document, speakers)| {
            let constraints = SpeakerConstraints::new(document, spans, speakers);
            links.retain(|link| !constraints.conflict(link.earlier, link.later));
            constraints
        });
        // Of equal scores the nearer wins.
        links.sort_by(|a, b| {
            (a.later.cmp(&b.later))
                .then(b.margin.total_cmp(&a.margin))
                .then(b.earlier.cmp(&a.earlier))
        });
        Self { links, speakers }
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        (self.links.iter()).map(|link| (link.earlier, link.later, link.margin))
    }

    pub(super) fn group(
        &self,
        document: Option<&Document>,
        spans: &[Span],
        mention_probabilities: &[f32],
        types: Option<&[TypeProbabilities]>,
        threshold: f32,
    ) -> Grouping {
        let earlier_spans = Vec::from_iter(self.links.iter().map(|link| link.earlier));
        let antecedents = |later: usize| {
            let start = self.links.partition_point(|link| link.later < later);
            let is_accepted = |link: &Link| link.later == later && link.margin > threshold;
            &earlier_spans[start..][..self.links[start..].partition_point(is_accepted)]
        };
        let Some((document, speakers)) = document.zip(self.speakers.as_ref()) else {
            let best = |later| Some((*antecedents(later).first()?, later));
            return components(spans.len(), (0..spans.len()).filter_map(best)).into();
        };
        let fallbacks = speakers.same_speaker_antecedents(spans);
        let candidate = |at: usize| Candidate {
            span: spans[at],
            antecedents: match antecedents(at) {
                [] => fallbacks[at].as_slice(),
                accepted => accepted,
            },
            mention_probability: mention_probabilities[at],
            types: types.map(|types| &types[at]),
        };
        let candidates = Vec::from_iter((0..spans.len()).map(candidate));
        rules::group(document, &candidates, speakers)
    }
}
