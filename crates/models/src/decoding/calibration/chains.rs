//! The probability that a mention's chain of antecedents leads to its entity's name.
//!
//! A span ranker gives each span a distribution over its antecedents, independently of the others.
//! So the probability of reaching the name is a sum over the antecedents of each one's own, and
//! one pass in text order finds it for a whole entity.

/// One choice of a span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Antecedent {
    /// An index into the document's spans.
    pub(super) at: usize,
    /// The log odds against no antecedent.
    pub(super) margin: f32,
    pub(super) probability: f32,
}

/// The antecedents of each of so many `spans`, best first. A link is the earlier span, the later,
/// and their margin. Those of one later span must come best first.
pub(super) fn distributions(
    spans: usize,
    links: impl Iterator<Item = (usize, usize, f32)>,
) -> Vec<Vec<Antecedent>> {
    let mut all = vec![Vec::new(); spans];
    for (at, later, margin) in links {
        all[later].push(Antecedent {
            at,
            margin,
            probability: 0.0,
        });
    }
    for choices in &mut all {
        let best = choices.first().map_or(0.0, |first| first.margin.max(0.0));
        let odds = |margin: f32| (margin - best).exp();
        let total = odds(0.0) + choices.iter().map(|one| odds(one.margin)).sum::<f32>();
        (choices.iter_mut()).for_each(|one| one.probability = odds(one.margin) / total);
    }
    all
}

/// Probabilities for one mention of an entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chain {
    /// That its antecedent is in the entity. The first mention has that of the second.
    pub(super) link: f32,
    /// That its antecedents lead to the name.
    pub(super) to_name: f32,
    /// The lowest `link` on its likeliest way to the name.
    pub(super) weakest_link: f32,
}

/// The chain of each of an entity's two or more `mentions`, which ascend. `name` is a place among
/// them, and `is_name` also accepts the places that repeat it.
pub(super) fn chains(
    mentions: &[usize],
    antecedents: &[Vec<Antecedent>],
    name: usize,
    is_name: impl Fn(usize) -> bool,
) -> Vec<Chain> {
    let inside = |place: usize| {
        let choices = antecedents[mentions[place]].iter();
        choices.filter_map(|one| Some((mentions.binary_search(&one.at).ok()?, one.probability)))
    };
    let link = |place: usize| inside(place.max(1)).map(|(_, chance)| chance).sum::<f32>();
    // A mention before the name meets it at the entity's first mention.
    let mut to_first = vec![1.0];
    for place in 1..=name {
        to_first.push((inside(place).map(|(earlier, chance)| chance * to_first[earlier])).sum());
    }
    let mut chains: Vec<Chain> = Vec::with_capacity(mentions.len());
    for place in 0..mentions.len() {
        let link = link(place);
        let (to_name, weakest_link) = if place == name || is_name(place) {
            (1.0, 1.0)
        } else if place < name {
            (to_first[place] * to_first[name], link.min(to_first[name]))
        } else {
            let ways = inside(place).map(|(earlier, chance)| chance * chains[earlier].to_name);
            let likeliest = inside(place).next().map(|(earlier, _)| chains[earlier]);
            (
                ways.sum(),
                likeliest.map_or(0.0, |chain| chain.weakest_link.min(link)),
            )
        };
        chains.push(Chain {
            link,
            to_name,
            weakest_link,
        });
    }
    chains
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeededRng;

    /// Sums over every way from a span back to the first.
    fn naive(antecedents: &[Vec<Antecedent>], entity: &[usize], from: usize) -> f32 {
        let way = |one: &Antecedent| one.probability * naive(antecedents, entity, one.at);
        match from {
            0 => 1.0,
            _ if entity.contains(&from) => antecedents[from].iter().map(way).sum(),
            _ => 0.0,
        }
    }

    #[test]
    fn one_pass_gives_the_sum_over_all_chains() {
        let (entity, mut rng) = ([0, 2, 3, 5, 6, 7], SeededRng::new(&[1]));
        let pairs = (0..8).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let links = pairs.map(|(earlier, later)| (earlier, later, rng.below(9) as f32 - 4.0));
        let antecedents = distributions(8, links);
        for (chain, &at) in chains(&entity, &antecedents, 0, |_| false)
            .iter()
            .zip(&entity)
        {
            assert!((chain.to_name - naive(&antecedents, &entity, at)).abs() < 1e-5);
        }
    }

    #[test]
    fn a_sure_link_into_a_doubtful_chain_is_doubtful_until_the_name_comes_again() {
        let links = [(0, 1, 0.0), (1, 2, 50.0), (2, 3, 50.0), (3, 4, 50.0)];
        let antecedents = distributions(5, links.into_iter());
        let chains = chains(&[0, 1, 2, 3, 4], &antecedents, 0, |place| place == 3);
        let [_, _, doubtful, _, sure] = chains[..] else {
            unreachable!()
        };
        assert_eq!(
            [doubtful.link, doubtful.to_name, doubtful.weakest_link],
            [1.0, 0.5, 0.5]
        );
        assert_eq!([sure.link, sure.to_name, sure.weakest_link], [1.0; 3]);
    }
}
