//! Applies overrides to a base config, as TOML.

use toml::{Table, Value};

/// The settings that a model can do without.
const OPTIONAL: [&str; 12] = [
    "decay_per_hundred_steps",
    "documents_per_step",
    "max_gradient_norm",
    "mentions_per_step",
    "negatives_per_link",
    "projection",
    "ranking",
    "shortlist",
    "triad",
    "warmup_steps",
    "weight_averaging",
    "without",
];

/// The settings that hold one of several alternatives, as `encoder.lstm` or `encoder.transformer`.
const CHOICES: [&str; 2] = ["encoder", "tuning"];

/// Tables merge key by key, and any other value replaces the old. `false` removes an optional one,
/// and another alternative of a choice replaces the base's.
pub(super) fn merge(settings: &mut Table, differences: &Table) {
    for (key, value) in differences {
        match (settings.get_mut(key), value) {
            (Some(Value::Table(inner)), Value::Table(differences)) => {
                if CHOICES.contains(&&**key) && !differences.is_empty() {
                    inner.retain(|alternative, _| differences.contains_key(alternative));
                }
                merge(inner, differences);
            }
            (_, Value::Boolean(false)) if OPTIONAL.contains(&&**key) => drop(settings.remove(key)),
            _ => drop(settings.insert(key.clone(), value.clone())),
        }
    }
}
