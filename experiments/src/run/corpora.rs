//! Fingerprints of the corpora that the model search reads, so that an edit makes its runs stale.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use triad_data::{Corpus, Gap, Locations, Snippet, Split};

use super::benchmarks::Benchmarks;
use crate::config::digest;
use crate::config::trials::{GAP, Run};
use crate::store::Fingerprints;

/// Reads each corpus once, when it is first asked for.
pub(super) struct Corpora {
    locations: Locations,
    fingerprints: Mutex<HashMap<String, String>>,
}

impl Corpora {
    pub(super) fn new(locations: Locations) -> Self {
        Self {
            locations,
            fingerprints: Mutex::default(),
        }
    }

    /// The corpora on which a run's weights depend.
    pub(super) fn of_model(&self, run: &Run) -> Result<Fingerprints> {
        let corpora = run.corpora.iter();
        corpora
            .map(|(name, source)| Ok((name.clone(), self.fingerprint(source)?)))
            .collect()
    }

    /// The corpora on which a run's weights or its scores depend.
    pub(super) fn of_record(&self, run: &Run) -> Result<Fingerprints> {
        let mut fingerprints = self.of_model(run)?;
        for name in Benchmarks::NAMES {
            fingerprints.insert(name.into(), self.fingerprint(name)?);
        }
        Ok(fingerprints)
    }

    fn fingerprint(&self, source: &str) -> Result<String> {
        let known = || (self.fingerprints.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(fingerprint) = known().get(source) {
            return Ok(fingerprint.clone());
        }
        let fingerprint = match source {
            GAP => gap_fingerprint(&Gap::load(&self.locations)?)?,
            _ => Corpus::load_without_holding_out(&source.into(), &self.locations)?.fingerprint(),
        };
        known().insert(source.into(), fingerprint.clone());
        Ok(fingerprint)
    }
}

fn gap_fingerprint(gap: &Gap) -> Result<String> {
    let content = |snippet: &Snippet| {
        let names = snippet
            .names
            .map(|(name, corefers)| (name.range(), corefers));
        (
            snippet.document.words().to_vec(),
            snippet.pronoun.range(),
            names,
        )
    };
    let splits = Split::ALL.map(|split| Vec::from_iter(gap.split(split).iter().map(content)));
    Ok(digest(serde_json::to_vec(&splits)?))
}
