use proptest::prelude::*;
use triad_clustering::{Affinities, Dendrogram, Error, Linkage, MAX_DISTANCE};

use crate::generate::{affinities, naive_groups, seeded, tied_affinities};

/// A row of SciPy's linkage matrix.
type Row = (usize, usize, f64, usize);

fn rows(dendrogram: &Dendrogram) -> Vec<Row> {
    let merges = dendrogram.merges().iter();
    merges
        .map(|m| (m.left, m.right, m.distance, m.size))
        .collect()
}

/// The distance between two clusters from every pair of their mentions, and the pair that breaks
/// ties. Distances are whole multiples of `f64::EPSILON`, so that their sums are exact.
fn between(band: &Affinities, linkage: Linkage, a: &[usize], b: &[usize]) -> (u128, [usize; 2]) {
    let pair = |i: usize, j: usize| {
        let distance = band
            .get(i, j)
            .map_or(10.0, |score| (1.0 / f64::from(score)).min(10.0));
        ((distance / f64::EPSILON) as u128, [i.min(j), i.max(j)])
    };
    let pairs = a.iter().flat_map(|&i| b.iter().map(move |&j| pair(i, j)));
    let distances = pairs.clone().map(|(distance, _)| distance);
    match linkage {
        Linkage::Single => pairs.min().unwrap(),
        Linkage::Average => (
            distances.sum::<u128>() / (a.len() * b.len()) as u128,
            [a[0], b[0]],
        ),
        Linkage::Complete => (distances.max().unwrap(), [a[0], b[0]]),
        _ => unreachable!("{linkage} linkage has no oracle"),
    }
}

/// The textbook algorithm: each merge, and the groups that it leaves.
fn naive(band: &Affinities, linkage: Linkage) -> Vec<(Row, Vec<Vec<usize>>)> {
    let mut nodes = Vec::from_iter(0..band.mentions());
    let mut groups = Vec::from_iter(nodes.iter().map(|&mention| vec![mention]));
    let mut steps = Vec::new();
    while let Some(((units, _), a, b)) = (0..groups.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .map(|(a, b)| (between(band, linkage, &groups[a], &groups[b]), a, b))
        .min()
    {
        let (node, absorbed) = (nodes.remove(b), groups.remove(b));
        groups[a].extend(absorbed);
        groups[a].sort();
        let distance = units as f64 * f64::EPSILON;
        let row = (
            node.min(nodes[a]),
            node.max(nodes[a]),
            distance,
            groups[a].len(),
        );
        nodes[a] = band.mentions() + steps.len();
        steps.push((row, groups.clone()));
    }
    steps
}

#[test]
fn the_linkages_differ_as_defined() {
    let band = affinities(
        4,
        2,
        &[(1, 2, 1.0), (0, 1, 0.5), (0, 2, 0.25), (2, 3, 0.125)],
    );
    for (linkage, second, third) in [
        (Linkage::Single, 2.0, 8.0),
        (Linkage::Average, 3.0, 28.0 / 3.0),
        (Linkage::Complete, 4.0, 10.0),
    ] {
        let dendrogram = Dendrogram::new(&band, linkage).unwrap();
        assert_eq!(
            rows(&dendrogram),
            [(1, 2, 1.0, 2), (0, 4, second, 3), (3, 5, third, 4)]
        );
        assert_eq!(dendrogram.leaf_order(), [3, 0, 1, 2]);
    }
}

#[test]
fn zero_one_and_two_mentions_work() {
    for &linkage in Linkage::ALL {
        let [none, one, two] =
            [0, 1, 2].map(|n| Dendrogram::new(&Affinities::new(n, 40), linkage).unwrap());
        assert!(none.cut(1.7).is_empty() && none.leaf_order().is_empty());
        assert!(none.merges().is_empty() && one.merges().is_empty());
        assert_eq!((one.cut(1.7), one.leaf_order()), (vec![vec![0]], vec![0]));
        assert_eq!(rows(&two), [(0, 1, MAX_DISTANCE, 2)]);
        assert_eq!(two.cut(1.7), [[0], [1]]);
    }
}

#[test]
fn only_probabilities_have_a_distance() {
    let cluster = |score| Dendrogram::new(&affinities(2, 1, &[(0, 1, score)]), Linkage::Single);
    for score in [-0.5, 1.5] {
        assert_eq!(
            cluster(score),
            Err(Error::NotAProbability { i: 0, j: 1, score })
        );
    }
    assert_eq!(rows(&cluster(-0.0).unwrap()), [(0, 1, MAX_DISTANCE, 2)]);
}

#[test]
fn a_linkage_is_stored_as_it_is_shown() {
    for linkage in Linkage::ALL {
        assert_eq!(serde_json::to_value(linkage).unwrap(), linkage.to_string());
    }
}

/// A square matrix would take gigabytes, and the tree is too deep for recursion.
#[test]
fn a_whole_book_is_clustered() {
    const MENTIONS: usize = 30_000;
    let couples = Vec::from_iter((0..MENTIONS).step_by(2).map(|i| (i, i + 1, 0.9)));
    let band = affinities(MENTIONS, 4, &couples);
    for &linkage in Linkage::ALL {
        let dendrogram = Dendrogram::new(&band, linkage).unwrap();
        assert_eq!(dendrogram.cut(1.7).len(), MENTIONS / 2);
        assert_eq!(dendrogram.leaf_order().len(), MENTIONS);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn merges_and_cuts_equal_the_naive_ones(band in tied_affinities()) {
        for &linkage in Linkage::ALL {
            let dendrogram = Dendrogram::new(&band, linkage).unwrap();
            let steps = naive(&band, linkage);
            prop_assert_eq!(rows(&dendrogram), Vec::from_iter(steps.iter().map(|step| step.0)));
            for threshold in [0.5, 1.0, 1.7, 2.0, 4.0, 7.0, 9.9, 10.0] {
                let expected = match steps.iter().rfind(|(row, _)| row.2 <= threshold) {
                    Some((_, groups)) => groups.clone(),
                    None => naive_groups(band.mentions(), &[]),
                };
                prop_assert_eq!(dendrogram.cut(threshold), expected);
            }
        }
    }

    #[test]
    fn every_group_is_contiguous_in_leaf_order(band in tied_affinities()) {
        let dendrogram = Dendrogram::new(&band, Linkage::Average).unwrap();
        let order = dendrogram.leaf_order();
        prop_assert_eq!(order.len(), dendrogram.leaves());
        for group in dendrogram.merges().iter().flat_map(|merge| dendrogram.cut(merge.distance)) {
            let holds_group = |run: &[usize]| group.iter().all(|mention| run.contains(mention));
            prop_assert!(order.windows(group.len()).any(holds_group));
        }
    }
}
