//! Config keys that have two spellings.

use toml::Table;

use super::TrainingConfig;

/// A key's path, in which `*` is any label, and the spelling under which the key is stored.
const STORED: [(&[&str], &str); 4] = [
    (&["data", "augmentation"], "vary"),
    (&["data", "auxiliary"], "also"),
    (&["data", "also", "*", "teacher"], "labelled_by"),
    (
        &[
            "model",
            "network",
            "encoder",
            "transformer",
            "int8_training",
        ],
        "train_in_8_bits",
    ),
];

impl TrainingConfig {
    /// Gives every key of a config's TOML its stored spelling, so that two tables can be merged
    /// key by key. A key that stands in both spellings is left, for the parser to refuse.
    #[doc(hidden)]
    pub fn normalise_keys(config: &mut Table) {
        for (path, stored) in STORED {
            rename(config, path, stored);
        }
    }
}

fn rename(table: &mut Table, path: &[&str], stored: &str) {
    match path {
        [key] if !table.contains_key(stored) => {
            let value = table.remove(*key);
            table.extend(value.map(|value| (stored.to_owned(), value)));
        }
        [parent, rest @ ..] => {
            let children = (table.iter_mut()).filter(|(key, _)| *parent == "*" || key == parent);
            for child in children.filter_map(|(_, value)| value.as_table_mut()) {
                rename(child, rest, stored);
            }
        }
        [] => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_get_their_stored_spelling_and_labels_keep_theirs() {
        let mut config: Table = toml::toml! {
            data.augmentation.swap_names = 0.5
            data.auxiliary.teacher.teacher = "folder"
            model.network.encoder.transformer.int8_training = true
        };
        TrainingConfig::normalise_keys(&mut config);
        let stored = toml::toml! {
            data.vary.swap_names = 0.5
            data.also.teacher.labelled_by = "folder"
            model.network.encoder.transformer.train_in_8_bits = true
        };
        assert_eq!(config, stored);
    }
}
