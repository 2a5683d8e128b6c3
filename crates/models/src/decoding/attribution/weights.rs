//! The ranker's weights, and their names in its file.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::chain::TRANSITIONS;
use super::features::{CANDIDATE_FEATURES, CHANGE_FEATURES, CandidateFeatures, ChangeFeatures};

const ROLES: [&str; 2] = ["speaker", "addressee"];
const FIRST_TRANSITION: usize = ROLES.len() * CANDIDATE_FEATURES.len();
const COUNT: usize = FIRST_TRANSITION + TRANSITIONS.len() * CHANGE_FEATURES.len();

/// Those of each role, and then those of each transition.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Weights(pub(super) [f64; COUNT]);

pub(super) static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
    let named: BTreeMap<String, f64> =
        serde_json::from_str(include_str!("weights.json")).expect("a test reads this file");
    // A new feature weighs nothing until the next fit.
    let mut values = names().map(|name| named.get(&name).copied());
    Weights(std::array::from_fn(|_| {
        values.next().flatten().unwrap_or_default()
    }))
});

fn names() -> impl Iterator<Item = String> {
    let of_role = |role| CANDIDATE_FEATURES.map(|(name, _)| format!("{role}.{name}"));
    let of_transition = |kind| CHANGE_FEATURES.map(|(name, _)| format!("{name}.{kind}"));
    (ROLES.into_iter().flat_map(of_role)).chain(TRANSITIONS.into_iter().flat_map(of_transition))
}

fn dot(weights: &[f64], features: &[f32]) -> f64 {
    let products = weights.iter().zip(features);
    products
        .map(|(weight, &value)| weight * f64::from(value))
        .sum()
}

impl Weights {
    pub(super) const ZERO: Self = Self([0.0; COUNT]);

    pub(super) fn of_candidate(&self, role: usize, features: &CandidateFeatures) -> f64 {
        dot(&self.0[role * features.len()..], features)
    }

    /// The transition after the last has no weights, and so scores 0.
    pub(super) fn of_transition(&self, kind: usize, features: &ChangeFeatures) -> f64 {
        dot(
            &self.0[FIRST_TRANSITION + kind * features.len()..],
            features,
        )
    }

    pub(super) fn add_candidate(&mut self, role: usize, features: &CandidateFeatures, scale: f64) {
        self.add(role * features.len(), features, scale);
    }

    pub(super) fn add_transition(&mut self, kind: usize, features: &ChangeFeatures, scale: f64) {
        self.add(FIRST_TRANSITION + kind * features.len(), features, scale);
    }

    fn add(&mut self, start: usize, features: &[f32], scale: f64) {
        for (weight, &value) in self.0[start..].iter_mut().zip(features) {
            *weight += scale * f64::from(value);
        }
    }

    pub(super) fn to_json(&self) -> String {
        let named = BTreeMap::from_iter(names().zip(self.0));
        serde_json::to_string_pretty(&named).expect("names and numbers are JSON") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_file_has_a_weight_for_each_feature_and_no_other() {
        assert_eq!(SHIPPED.to_json(), include_str!("weights.json"));
    }
}
