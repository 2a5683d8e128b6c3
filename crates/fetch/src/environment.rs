//! The settings that environment variables give, read as the hub's own client reads them.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::proxy::Proxies;
use crate::token::Token;
use crate::{Error, Fetcher, Result};

impl Fetcher {
    /// Uses the platform's cache folder, and the hub's standard cache and token.
    ///
    /// | Setting | Variables |
    /// |---|---|
    /// | Caches | `TRIAD_CACHE`, `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME` |
    /// | Mirrors | `HF_ENDPOINT`, `TRIAD_GITHUB_URL` |
    /// | Offline mode | `HF_HUB_OFFLINE`, `TRANSFORMERS_OFFLINE` |
    /// | Token | `HF_TOKEN`, `HF_TOKEN_PATH`, `HF_HUB_DISABLE_IMPLICIT_TOKEN` |
    /// | Proxy | `https_proxy`, `http_proxy`, `all_proxy`, `no_proxy` |
    /// | Retries | `TRIAD_RETRIES` |
    /// | Checkouts to [export](Self::exporting_to) from | `TRIAD_DATA` |
    ///
    /// An empty variable counts as unset. Nothing is created yet.
    pub fn from_env() -> Result<Self> {
        Self::from_variables(|name| std::env::var_os(name))
    }

    /// [`Fetcher::from_env`] with another environment, for tests.
    #[doc(hidden)]
    pub fn from_variables(lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let variables = Variables(&lookup);
        let mut fetcher = match variables.path("TRIAD_CACHE") {
            Some(folder) => Self::new(folder),
            None => Self::new(variables.own_cache().ok_or(Error::NoCacheDir)?)
                .with_hub_cache(variables.hub_cache().ok_or(Error::NoCacheDir)?),
        };
        if let Some(url) = variables.text("HF_ENDPOINT") {
            fetcher = fetcher.with_hub_endpoint(url);
        }
        if let Some(url) = variables.text("TRIAD_GITHUB_URL") {
            fetcher = fetcher.with_github_url(url);
        }
        if let Some(value) = variables.text("TRIAD_RETRIES") {
            let what = "number for TRIAD_RETRIES";
            fetcher.retries = value.parse().map_err(|_| Error::Invalid { what, value })?;
        }
        let offline =
            (variables.flag("HF_HUB_OFFLINE")).or_else(|| variables.flag("TRANSFORMERS_OFFLINE"));
        fetcher.offline = offline.unwrap_or(false);
        fetcher.checkouts = variables.path("TRIAD_DATA");
        fetcher.token = variables.token();
        fetcher.proxies = Proxies::from_variables(|name| variables.text(name));
        Ok(fetcher)
    }
}

struct Variables<'a>(&'a dyn Fn(&str) -> Option<OsString>);

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<OsString> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn text(&self, name: &str) -> Option<String> {
        Some(self.get(name)?.to_string_lossy().trim().to_owned())
    }

    /// With the spellings that the hub's own client accepts.
    fn flag(&self, name: &str) -> Option<bool> {
        let value = self.text(name)?.to_ascii_lowercase();
        Some(matches!(value.as_str(), "1" | "on" | "yes" | "true"))
    }

    /// The hub's own client expands `~`, and the two must agree on where the cache is.
    fn path(&self, name: &str) -> Option<PathBuf> {
        let path = PathBuf::from(self.get(name)?);
        match (path.strip_prefix("~"), dirs::home_dir()) {
            (Ok(rest), Some(home)) => Some(home.join(rest)),
            _ => Some(path),
        }
    }

    fn xdg_cache(&self) -> Option<PathBuf> {
        (self.path("XDG_CACHE_HOME")).filter(|path| path.is_absolute())
    }

    fn own_cache(&self) -> Option<PathBuf> {
        Some(self.xdg_cache().or_else(dirs::cache_dir)?.join("triad"))
    }

    /// The hub's own client uses `~/.cache` on every platform.
    fn hub_home(&self) -> Option<PathBuf> {
        self.path("HF_HOME")
            .or_else(|| Some(self.xdg_cache()?.join("huggingface")))
            .or_else(|| Some(dirs::home_dir()?.join(".cache/huggingface")))
    }

    fn hub_cache(&self) -> Option<PathBuf> {
        self.path("HF_HUB_CACHE")
            .or_else(|| self.path("HUGGINGFACE_HUB_CACHE"))
            .or_else(|| Some(self.hub_home()?.join("hub")))
    }

    fn token(&self) -> Option<Token> {
        if self.flag("HF_HUB_DISABLE_IMPLICIT_TOKEN") == Some(true) {
            return None;
        }
        let variable = |name| Token::new(&self.text(name)?, name);
        let file = || (self.path("HF_TOKEN_PATH")).or_else(|| Some(self.hub_home()?.join("token")));
        variable("HF_TOKEN")
            .or_else(|| variable("HUGGING_FACE_HUB_TOKEN"))
            .or_else(|| Token::read(&file()?))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn with(variables: &[(&str, &str)]) -> Fetcher {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name);
        Fetcher::from_variables(|name| lookup(name).map(|(_, value)| value.into())).unwrap()
    }

    #[test]
    #[cfg(unix)]
    fn cache_variables_rank_as_in_the_hubs_own_client() {
        let variables = [
            ("XDG_CACHE_HOME", "/x"),
            ("HF_HOME", "/h"),
            ("HF_HUB_CACHE", "/c"),
        ];
        assert_eq!(with(&variables).cache_dir(), Path::new("/x/triad"));
        assert_eq!(with(&variables).hub_cache, Path::new("/c"));
        assert_eq!(with(&variables[..2]).hub_cache, Path::new("/h/hub"));
        assert_eq!(
            with(&variables[..1]).hub_cache,
            Path::new("/x/huggingface/hub")
        );

        let home = dirs::home_dir().unwrap();
        assert_eq!(with(&[("HF_HOME", "~/h")]).hub_cache, home.join("h/hub"));
        let unusable = with(&[("HF_HOME", ""), ("XDG_CACHE_HOME", "relative")]);
        assert_eq!(unusable.hub_cache, home.join(".cache/huggingface/hub"));
    }

    #[test]
    fn one_variable_puts_both_caches_in_one_folder() {
        let fetcher = with(&[("TRIAD_CACHE", "export"), ("HF_HUB_CACHE", "/c")]);
        assert_eq!(fetcher.cache_dir(), Path::new("export"));
        assert_eq!(fetcher.hub_cache, Path::new("export/hub"));
    }

    #[test]
    fn the_offline_variables_cannot_be_undone() {
        for (value, offline) in [
            ("1", true),
            ("True", true),
            ("ON", true),
            ("0", false),
            ("", false),
        ] {
            for name in ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"] {
                assert_eq!(with(&[(name, value)]).offline(false).offline, offline);
            }
        }
        assert!(!with(&[("HF_HUB_OFFLINE", "0"), ("TRANSFORMERS_OFFLINE", "1")]).offline);
    }

    #[test]
    fn retries_must_be_a_number() {
        assert_eq!(with(&[]).retries, 5);
        assert_eq!(with(&[("TRIAD_RETRIES", "0")]).retries, 0);
        let lookup = |name: &str| (name == "TRIAD_RETRIES").then(|| "many".into());
        assert_eq!(
            Fetcher::from_variables(lookup).unwrap_err().to_string(),
            "\"many\" is not a valid number for TRIAD_RETRIES"
        );
    }

    #[test]
    fn mirrors_may_end_in_a_slash() {
        let fetcher = with(&[
            ("HF_ENDPOINT", "https://hub.example/"),
            ("TRIAD_GITHUB_URL", "https://git.example/mirror/"),
        ]);
        assert_eq!(fetcher.hub_endpoint, "https://hub.example");
        assert_eq!(fetcher.github_url, "https://git.example/mirror");
    }
}
