//! Which systems a report needs.

use std::collections::BTreeMap;

use super::system::STRING_MATCH;

/// The systems that some pages show, each with its number of seeds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs(pub(crate) BTreeMap<String, u64>);

impl<S: Into<String>> FromIterator<(S, u64)> for Needs {
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(needs: I) -> Self {
        let mut most = BTreeMap::new();
        for (system, seeds) in needs {
            let most = most.entry(system.into()).or_default();
            *most = seeds.max(*most);
        }
        most.remove(STRING_MATCH);
        Self(most)
    }
}
