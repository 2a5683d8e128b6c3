//! Where named corpora are looked for.

use std::path::PathBuf;

use crate::Error;

/// The part of a GitHub repository that a named corpus needs.
#[cfg_attr(
    not(feature = "fetch"),
    expect(dead_code, reason = "some fields serve downloads")
)]
pub(super) struct Pin {
    pub owner: &'static str,
    /// The repository's name, which is also its folder under `TRIAD_DATA`.
    pub name: &'static str,
    pub commit: &'static str,
    /// A folder that shows a local checkout to have the corpus.
    pub marker_folder: &'static str,
    /// The files and folders to keep from a download.
    pub paths: Vec<String>,
    /// `triad_fetch::tree_checksum` of `paths`.
    pub checksum: &'static str,
    /// The paths and checksum of an earlier release's download, which a cache may still hold.
    pub former: Option<(Vec<String>, &'static str)>,
}

/// The places in which to look for a named corpus: a data folder, then a fetcher's cache, then the
/// corpus's repository. The default has none of them.
#[derive(Clone, Debug, Default)]
pub struct Locations {
    data_dir: Option<PathBuf>,
    #[cfg(feature = "fetch")]
    fetcher: Option<triad_fetch::Fetcher>,
}

impl Locations {
    /// Looks in `$TRIAD_DATA`, if that is set.
    pub fn from_env() -> Self {
        match std::env::var_os("TRIAD_DATA").filter(|value| !value.is_empty()) {
            Some(folder) => Self::default().with_data_dir(folder),
            None => Self::default(),
        }
    }

    /// Looks in this folder of checkouts, in place of `$TRIAD_DATA`.
    #[must_use]
    pub fn with_data_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.data_dir = Some(folder.into());
        self
    }

    /// Takes what the data folder lacks from this fetcher's cache, or downloads it.
    #[cfg(feature = "fetch")]
    #[must_use]
    pub fn with_fetcher(mut self, fetcher: triad_fetch::Fetcher) -> Self {
        self.fetcher = Some(fetcher);
        self
    }

    /// The root of a checkout or download that has the files, on behalf of the corpus `name`.
    pub(super) fn find(&self, name: &str, pin: &Pin) -> Result<PathBuf, Error> {
        let not_local = match self.data_dir.as_ref().map(|folder| folder.join(pin.name)) {
            Some(checkout) if checkout.join(pin.marker_folder).is_dir() => return Ok(checkout),
            Some(checkout) => format!("there is no {}", checkout.join(pin.marker_folder).display()),
            None => "TRIAD_DATA is not set".to_owned(),
        };
        #[cfg(feature = "fetch")]
        if let Some(fetcher) = &self.fetcher {
            return fetch(fetcher, pin).map_err(|error| match error.is_unavailable() {
                true => unavailable(name, pin, format!("{not_local}; {error}")),
                false => Error::Fetch(error),
            });
        }
        Err(unavailable(name, pin, not_local))
    }
}

#[cfg(feature = "fetch")]
fn fetch(fetcher: &triad_fetch::Fetcher, pin: &Pin) -> triad_fetch::Result<PathBuf> {
    let address = format!("{}/{}", pin.owner, pin.name);
    let find = |fetcher: &triad_fetch::Fetcher, paths: &[String], checksum| {
        let paths = Vec::from_iter(paths.iter().map(String::as_str));
        let repository = triad_fetch::Repository::new(&address, pin.commit, &paths, checksum);
        fetcher.repository(&repository)
    };
    let cached = pin
        .former
        .as_ref()
        .and_then(|(paths, checksum)| find(&fetcher.clone().offline(true), paths, checksum).ok());
    cached.map_or_else(|| find(fetcher, &pin.paths, pin.checksum), Ok)
}

fn unavailable(corpus: &str, pin: &Pin, reason: String) -> Error {
    let Pin {
        owner,
        name,
        commit,
        ..
    } = pin;
    let remedy = format!(
        "clone https://github.com/{owner}/{name} at commit {commit}, \
         and set TRIAD_DATA to the folder that holds `{name}`"
    );
    Error::Unavailable {
        name: corpus.to_owned(),
        reason,
        remedy,
    }
}
