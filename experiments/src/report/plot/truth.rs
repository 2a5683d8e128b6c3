//! The true entity of each mention, and the numbered badge that shows it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use plotters::style::RGBColor;

use super::canvas::{Anchor, Canvas, Point, Rect};
use super::style::{INK, PALETTE, PAPER, ink_on};
use super::text::Font;

pub(super) const BADGE_WIDTH: f64 = 24.0;
const BADGE_HEIGHT: f64 = 13.0;
/// All but yellow, in which a thin link cannot be seen.
const COLOURS: usize = PALETTE.len() - 1;

/// A true entity's rank by size, from 0, so that the largest never share a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entity(pub usize);

impl Entity {
    pub fn colour(self) -> RGBColor {
        PALETTE[self.0 % COLOURS]
    }

    /// Draws the entity's number. Every other round through the colours is hollow.
    pub fn draw_badge(self, canvas: &mut Canvas, (x, y): Point) {
        canvas.rect(
            Rect::around((x, y), BADGE_WIDTH, BADGE_HEIGHT),
            self.colour(),
        );
        let mut ink = ink_on(self.colour());
        if self.0 / COLOURS % 2 == 1 {
            canvas.rect(
                Rect::around((x, y), BADGE_WIDTH - 3.0, BADGE_HEIGHT - 3.0),
                PAPER,
            );
            ink = INK;
        }
        let number = (self.0 + 1).to_string();
        canvas.text(&number, (x, y + 1.0), Anchor::Middle, Font::bold(9.5), ink);
    }
}

/// The entity of each of `mentions` mentions. One that no entity lists is an entity by itself.
pub(super) fn entity_of_each(mentions: usize, entities: &[Vec<usize>]) -> Result<Vec<Entity>> {
    let mut listed = vec![false; mentions];
    for &mention in entities.iter().flatten() {
        let Some(seen) = listed.get_mut(mention) else {
            bail!("a true entity has mention {mention}, but there are {mentions} labels");
        };
        ensure!(!*seen, "the true entities list mention {mention} twice");
        *seen = true;
    }
    let mut ranked = entities.to_vec();
    ranked.extend(
        (0..mentions)
            .filter(|&mention| !listed[mention])
            .map(|mention| vec![mention]),
    );
    ranked.sort_by_key(|members| (Reverse(members.len()), members.iter().min().copied()));

    let mut truth = vec![Entity(0); mentions];
    for (rank, members) in ranked.iter().enumerate() {
        for &mention in members {
            truth[mention] = Entity(rank);
        }
    }
    Ok(truth)
}

/// The entity with the most mentions in `cluster`, which is not empty. The larger wins a tie.
pub(super) fn majority(cluster: &[usize], truth: &[Entity]) -> Entity {
    let mut votes = BTreeMap::<Entity, usize>::new();
    for &mention in cluster {
        *votes.entry(truth[mention]).or_default() += 1;
    }
    let winner = votes.into_iter().min_by_key(|&(_, votes)| Reverse(votes));
    winner.expect("a cluster has a mention").0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entities_are_ranked_by_size_and_then_by_first_mention() {
        let truth = entity_of_each(7, &[vec![6], vec![0, 5], Vec::new(), vec![1, 2, 4]]).unwrap();
        assert_eq!(truth, [1, 0, 0, 2, 0, 1, 3].map(Entity));
    }

    #[test]
    fn the_majority_decides_and_the_larger_entity_breaks_a_tie() {
        let truth = [1, 0, 0, 1, 0].map(Entity);
        assert_eq!(majority(&[0, 1, 3], &truth), Entity(1));
        assert_eq!(majority(&[0, 1], &truth), Entity(0));
    }

    #[test]
    fn a_mention_out_of_range_or_in_two_entities_is_refused() {
        let error = |entities: &[Vec<usize>]| entity_of_each(2, entities).unwrap_err().to_string();
        assert!(error(&[vec![0, 2]]).contains("mention 2, but there are 2 labels"));
        assert!(error(&[vec![0, 1], vec![1]]).contains("mention 1 twice"));
    }
}
