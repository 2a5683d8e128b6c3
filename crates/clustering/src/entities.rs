//! Entity-level decoding of a mention-ranking model, in which every link to a cluster counts.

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
/// Then each singleton costs `singleton_cost` in log likelihood. Where that pays, it joins a group,
/// or takes a later mention from a group of three or more. This suits corpora that mark a mention
/// only if it corefers with another; a cost of 0 turns it off.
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

struct Grouping {
    /// Each mention's earlier mentions and its later ones, nearest first, with each link's odds.
    antecedents: Vec<Vec<(usize, f64)>>,
    anaphors: Vec<Vec<(usize, f64)>>,
    /// Each group is named after the mention that started it.
    group_of: Vec<usize>,
    sizes: Vec<usize>,
    /// The summed odds of each mention's links to the earlier members of its group.
    support: Vec<f64>,
}

/// A change that groups a singleton with another mention, and its gain in log likelihood.
struct Move {
    gain: f64,
    mention: usize,
    to: usize,
}

impl Grouping {
    fn in_text_order(affinities: &Affinities, threshold: f64) -> Self {
        let count = affinities.mentions();
        let mut grouping = Self {
            antecedents: vec![Vec::new(); count],
            anaphors: vec![Vec::new(); count],
            group_of: Vec::new(),
            sizes: vec![0; count],
            support: Vec::new(),
        };
        for (earlier, later, score) in affinities.pairs() {
            let log_odds = (f64::from(score) - threshold).clamp(-LOG_ODDS_LIMIT, LOG_ODDS_LIMIT);
            let odds = log_odds.exp();
            grouping.antecedents[later].push((earlier, odds));
            grouping.anaphors[earlier].push((later, odds));
        }
        for mention in 0..count {
            let best = (grouping.odds_by_group(mention).into_iter())
                .max_by(|(_, one), (_, other)| one.total_cmp(other))
                .filter(|&(_, odds)| odds > 1.0);
            let (group, support) = best.unwrap_or((mention, 0.0));
            grouping.group_of.push(group);
            grouping.support.push(support);
            grouping.sizes[group] += 1;
        }
        grouping
    }

    /// The moves with the largest gain go first. Each is recomputed, since an earlier one may
    /// change it.
    fn place_singletons(&mut self, cost: f64) {
        let mut singletons: Vec<(f64, usize)> = (0..self.group_of.len())
            .filter_map(|mention| Some((self.best_move(mention, cost)?.gain, mention)))
            .collect();
        singletons.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        for (_, mention) in singletons {
            if let Some(Move { mention, to, .. }) = self.best_move(mention, cost) {
                self.apply(mention, to);
            }
        }
    }

    fn apply(&mut self, mention: usize, to: usize) {
        let from = std::mem::replace(&mut self.group_of[mention], to);
        self.sizes[from] -= 1;
        self.sizes[to] += 1;
        let laters = self.anaphors[mention].iter().map(|&(later, _)| later);
        for changed in laters.chain([mention]) {
            if [from, to].contains(&self.group_of[changed]) {
                self.support[changed] = self.support_without(changed, None);
            }
        }
    }

    fn best_move(&self, singleton: usize, cost: f64) -> Option<Move> {
        if self.sizes[self.group_of[singleton]] > 1 {
            return None;
        }
        let mut joins = self.odds_by_group(singleton);
        joins.values_mut().for_each(|odds| *odds = odds.ln());
        let mut moves = Vec::new();
        for &(later, odds) in &self.anaphors[singleton] {
            let (group, support) = (self.group_of[later], self.support[later]);
            *joins.entry(group).or_default() += log_term(support + odds) - log_term(support);
            // Its group can only be charged for losing it, so this cheap part bounds the gain.
            let bound = cost + odds.ln() - log_term(support);
            if self.sizes[group] > 2 && bound > 0.0 {
                moves.push(Move {
                    gain: bound + self.change_on_leaving(later).min(0.0),
                    mention: later,
                    to: self.group_of[singleton],
                });
            }
        }
        let placed = |group: usize| if self.sizes[group] == 1 { 2.0 } else { 1.0 };
        moves.extend(joins.into_iter().map(|(group, gain)| Move {
            gain: gain + placed(group) * cost,
            mention: singleton,
            to: group,
        }));
        let paying = moves.into_iter().filter(|candidate| candidate.gain > 0.0);
        paying.max_by(|one, other| one.gain.total_cmp(&other.gain))
    }

    /// What the later members of a mention's group gain if it leaves them.
    fn change_on_leaving(&self, mention: usize) -> f64 {
        let laters = self.anaphors[mention].iter().map(|&(later, _)| later);
        let members = laters.filter(|&later| self.group_of[later] == self.group_of[mention]);
        let change = |later| {
            log_term(self.support_without(later, Some(mention))) - log_term(self.support[later])
        };
        members.map(change).sum()
    }

    /// Summed afresh, since subtracting one large odds would lose the small ones.
    fn support_without(&self, mention: usize, left_out: Option<usize>) -> f64 {
        let group = self.group_of[mention];
        let links = self.antecedents[mention].iter();
        links
            .filter(|&&(earlier, _)| self.group_of[earlier] == group && Some(earlier) != left_out)
            .map(|&(_, odds)| odds)
            .sum()
    }

    fn odds_by_group(&self, mention: usize) -> BTreeMap<usize, f64> {
        let mut sums = BTreeMap::new();
        for &(earlier, odds) in &self.antecedents[mention] {
            *sums.entry(self.group_of[earlier]).or_default() += odds;
        }
        sums
    }
}

/// A mention's term in the log likelihood. Without links into its group it is a new entity.
fn log_term(odds: f64) -> f64 {
    if odds > 0.0 { odds.ln() } else { 0.0 }
}
