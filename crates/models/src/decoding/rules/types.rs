//! Keeps a person from a thing, where the type head is sure. It knows the words that the lists of
//! [`agreement`](super::agreement) lack.

use std::collections::HashMap;

use triad_data::EntityType::{self, Facility, Location, Other, Person, Vehicle};
use triad_data::english::{NounClass, Pronoun};

use super::constraints::{Constraints, Feature};
use super::head::Head;
use super::mentions::{Mention, Mentions};
use crate::decoding::types::probability;

const SURE: f32 = 0.98;

pub(super) fn constrain(mentions: &Mentions<'_>, constraints: &mut Constraints) {
    // One odd use of a name must not split its entity, so all its uses are judged together.
    let mut totals = HashMap::<_, [f32; 3]>::new();
    for mention in mentions.iter() {
        if let Some(name) = &mention.name {
            // A pet has a name and is "he", so among names only places count as things.
            let own = [
                of(mention, &[Person]),
                of(mention, &[Location, Facility]),
                1.0,
            ];
            (totals.entry(name).or_default().iter_mut().zip(own))
                .for_each(|(sum, one)| *sum += one);
        }
    }
    for (at, mention) in mentions.iter().enumerate() {
        let [person, thing] = match (mention.pronoun, &mention.name, &mention.head) {
            (Some(Pronoun::He | Pronoun::She | Pronoun::I), ..) if mention.types.is_some() => {
                [1.0, 0.0]
            }
            (_, Some(name), _) => [0, 1].map(|side| totals[name][side] / totals[name][2]),
            (_, _, Some(Head::Noun(noun)))
                if NounClass::of(mentions.word(noun.at)) != Some(NounClass::Personifiable) =>
            {
                [
                    of(mention, &[Person]),
                    of(mention, &[Location, Facility, Vehicle, Other]),
                ]
            }
            _ => continue,
        };
        if person.max(thing) > SURE {
            constraints.set(at, Feature::IsPerson, person > thing);
        }
    }
}

fn of(mention: &Mention<'_>, types: &[EntityType]) -> f32 {
    (mention.types).map_or(0.0, |own| {
        types.iter().map(|&one| probability(own, one)).sum()
    })
}
