//! Decoding a ranking model by whole entities, where `best_antecedents` takes one link each.

use std::collections::BTreeMap;

use crate::{Affinities, components};

/// Odds are kept within `e^±LOG_ODDS_LIMIT`, so that their sums and logarithms stay finite.
const LOG_ODDS_LIMIT: f64 = 200.0;

/// Groups mentions by the log odds of each link against a new entity.
///
/// A ranking model gives a grouping this likelihood: the product, over mentions, of the summed
/// odds of a mention's links to earlier members of its group, or of `e^threshold` for a group's
/// first. Each mention in turn joins the group that gives it the most, so several fair links
/// outvote one good one.
///
/// Then each mention that is left alone costs `singleton_cost` in log likelihood. Where that
/// pays, it joins a group, or takes a later mention from a group of three or more. This suits
/// corpora that mark a mention only if it corefers with another; a cost of 0 turns it off.
///
/// ```
/// use triad_clustering::{Affinities, likeliest_entities};
///
/// let mut log_odds = Affinities::new(3, 2);
/// log_odds.set(0, 1, 3.0)?;
/// log_odds.set(0, 2, -1.5)?;
/// log_odds.set(1, 2, -1.5)?;
/// assert_eq!(likeliest_entities(&log_odds, 0.0, 0.0), [vec![0, 1], vec![2]]);
/// assert_eq!(likeliest_entities(&log_odds, 0.0, 2.0), [vec![0, 1, 2]]);
/// # Ok::<(), triad_clustering::Error>(())
/// ```
pub fn likeliest_entities(
    affinities: &Affinities,
    threshold: f32,
    singleton_cost: f32,
) -> Vec<Vec<usize>> {
    let mut grouping = Grouping::in_text_order(affinities, threshold.into());
    if singleton_cost > 0.0 {
        grouping.place_singletons(singleton_cost.into());
    }
    let mut first_members = BTreeMap::new();
    let members = grouping.group_of.into_iter().enumerate();
    let links =
        members.map(|(mention, group)| (mention, *first_members.entry(group).or_insert(mention)));
    components(affinities.mentions(), links)
}

struct Grouping<'a> {
    affinities: &'a Affinities,
    threshold: f64,
    /// Each group is named after the mention that started it.
    group_of: Vec<usize>,
    sizes: Vec<usize>,
}

/// A change that leaves a lone mention with company, and what it adds to the log likelihood.
struct Move {
    gain: f64,
    mention: usize,
    to: usize,
}

impl<'a> Grouping<'a> {
    fn in_text_order(affinities: &'a Affinities, threshold: f64) -> Self {
        let mut grouping = Self {
            affinities,
            threshold,
            group_of: Vec::new(),
            sizes: vec![0; affinities.mentions()],
        };
        for mention in 0..affinities.mentions() {
            let best = (grouping.odds_by_group(mention).into_iter())
                .max_by(|(_, one), (_, other)| one.total_cmp(other))
                .filter(|&(_, odds)| odds > 1.0);
            let group = best.map_or(mention, |(group, _)| group);
            grouping.group_of.push(group);
            grouping.sizes[group] += 1;
        }
        grouping
    }

    /// The surest moves go first. Each is worked out again, since an earlier one may change it.
    fn place_singletons(&mut self, cost: f64) {
        let mut lone: Vec<(f64, usize)> = (0..self.group_of.len())
            .filter_map(|mention| Some((self.best_move(mention, cost)?.gain, mention)))
            .collect();
        lone.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (_, mention) in lone {
            if let Some(Move { mention, to, .. }) = self.best_move(mention, cost) {
                self.sizes[self.group_of[mention]] -= 1;
                self.sizes[to] += 1;
                self.group_of[mention] = to;
            }
        }
    }

    fn best_move(&self, lone: usize, cost: f64) -> Option<Move> {
        if self.sizes[self.group_of[lone]] > 1 {
            return None;
        }
        let mut joins = self.odds_by_group(lone);
        joins.values_mut().for_each(|odds| *odds = odds.ln());
        let mut moves = Vec::new();
        for (later, odds) in self.anaphors(lone) {
            let (group, support) = (self.group_of[later], self.support(later));
            *joins.entry(group).or_default() += log_share(support + odds) - log_share(support);
            // Its group can only be charged for losing it, so this cheap part bounds the gain.
            let bound = cost + odds.ln() - log_share(support);
            if self.sizes[group] > 2 && bound > 0.0 {
                moves.push(Move {
                    gain: bound + self.change_on_leaving(later).min(0.0),
                    mention: later,
                    to: self.group_of[lone],
                });
            }
        }
        moves.extend(joins.into_iter().map(|(group, gain)| Move {
            gain: gain
                + if self.sizes[group] == 1 {
                    2.0 * cost
                } else {
                    cost
                },
            mention: lone,
            to: group,
        }));
        let paying = moves.into_iter().filter(|candidate| candidate.gain > 0.0);
        paying.max_by(|one, other| one.gain.total_cmp(&other.gain))
    }

    /// What the later members of a mention's group gain if it leaves them.
    fn change_on_leaving(&self, mention: usize) -> f64 {
        let group = self.group_of[mention];
        let members = self
            .anaphors(mention)
            .filter(|&(later, _)| self.group_of[later] == group);
        let change = |(later, odds): (usize, f64)| {
            let others = self
                .links(later)
                .filter(|&(e, _)| e != mention && self.group_of[e] == group);
            let rest = others.map(|(_, odds)| odds).sum();
            log_share(rest) - log_share(rest + odds)
        };
        members.map(change).sum()
    }

    /// The summed odds of a mention's links to the earlier members of its group.
    fn support(&self, mention: usize) -> f64 {
        let is_member =
            |&(earlier, _): &(usize, f64)| self.group_of[earlier] == self.group_of[mention];
        self.links(mention)
            .filter(is_member)
            .map(|(_, odds)| odds)
            .sum()
    }

    fn odds_by_group(&self, mention: usize) -> BTreeMap<usize, f64> {
        let mut sums = BTreeMap::new();
        for (earlier, odds) in self.links(mention) {
            *sums.entry(self.group_of[earlier]).or_default() += odds;
        }
        sums
    }

    fn links(&self, mention: usize) -> impl Iterator<Item = (usize, f64)> {
        (self.affinities.antecedents(mention)).map(|(earlier, score)| (earlier, self.odds(score)))
    }

    fn anaphors(&self, mention: usize) -> impl Iterator<Item = (usize, f64)> {
        let end = (mention + 1 + self.affinities.window()).min(self.affinities.mentions());
        (mention + 1..end)
            .filter_map(move |later| Some((later, self.odds(self.affinities.get(mention, later)?))))
    }

    fn odds(&self, score: f32) -> f64 {
        (f64::from(score) - self.threshold)
            .clamp(-LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)
            .exp()
    }
}

/// A mention's term in the log likelihood. Without links into its group it is a new entity.
fn log_share(odds: f64) -> f64 {
    if odds > 0.0 { odds.ln() } else { 0.0 }
}
