//! Keeping the best spans, none of which crosses another.

use triad_data::Span;

/// The indices of at most `count` spans, from the best. A span is passed over if it overlaps a
/// better one that neither holds it nor lies within it. Of equal scores the earlier index wins.
pub(super) fn best_without_crossing(spans: &[Span], scores: &[f32], count: usize) -> Vec<usize> {
    let first = spans.iter().map(|span| span.start()).min().unwrap_or(0);
    let edges = spans.iter().map(|span| span.end()).max().unwrap_or(0) + 1 - first;
    // For each edge between words, the furthest that a kept span reaches from it either way.
    let (mut furthest_end, mut furthest_start) = (vec![0; edges], vec![usize::MAX; edges]);
    let mut order: Vec<usize> = (0..spans.len()).collect();
    order.sort_by(|&one, &other| scores[other].total_cmp(&scores[one]));
    let mut keep = |span: Span| {
        let (start, end) = (span.start() - first, span.end() - first);
        let crosses = |edge: usize| furthest_end[edge] > end || furthest_start[edge] < start;
        let is_kept = !(start + 1..end).any(crosses);
        if is_kept {
            furthest_end[start] = furthest_end[start].max(end);
            furthest_start[end] = furthest_start[end].min(start);
        }
        is_kept
    };
    let kept = order.into_iter().filter(|&at| keep(spans[at]));
    kept.take(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeededRng;

    #[test]
    fn equals_comparing_each_span_with_every_better_one() {
        let spans = (5..25).flat_map(|start| (1..=6).map(move |n| Span::new(start, start + n)));
        let spans: Vec<Span> = spans.collect();
        for seed in 0..50 {
            let ranks = SeededRng::new(&[seed]).permutation(spans.len());
            let scores: Vec<f32> = ranks.iter().map(|rank| (rank / 3) as f32).collect();
            let mut expected: Vec<usize> = Vec::new();
            for score in (0..spans.len()).rev() {
                for at in (0..spans.len()).filter(|&at| scores[at] == score as f32) {
                    let crosses = |&kept: &usize| {
                        let (one, other) = (spans[at], spans[kept]);
                        let overlap = one.start() < other.end() && other.start() < one.end();
                        overlap && !one.contains(other) && !other.contains(one)
                    };
                    if expected.len() < seed as usize && !expected.iter().any(crosses) {
                        expected.push(at);
                    }
                }
            }
            assert_eq!(
                best_without_crossing(&spans, &scores, seed as usize),
                expected
            );
        }
    }
}
