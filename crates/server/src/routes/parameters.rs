//! A request's query parameters, which are named as the commands' flags are.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::Query;
use axum::http::Uri;

use crate::refusal::Refusal;

/// The commands' flags that hold for the whole server.
const STARTUP_FLAGS: [&str; 5] = ["model", "scheme", "window", "exact", "no-rules"];

/// A route takes those that it knows, and any that is left is an error.
pub(super) struct Parameters {
    left: Vec<(String, String)>,
    known: Vec<&'static str>,
}

impl Parameters {
    pub fn of(uri: &Uri) -> Result<Self, Refusal> {
        let Query(left) = Query::try_from_uri(uri).map_err(Refusal::bad_input)?;
        let known = Vec::new();
        Ok(Self { left, known })
    }

    pub fn take<T: FromStr<Err: Display>>(
        &mut self,
        name: &'static str,
    ) -> Result<Option<T>, Refusal> {
        self.take_with(name, str::parse)
    }

    pub fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, Refusal> {
        self.take_with(name, |given| {
            let chosen = choices.iter().find(|(choice, _)| *choice == given);
            chosen.map(|&(_, value)| value).ok_or_else(|| {
                let names = Vec::from_iter(choices.iter().map(|&(choice, _)| choice));
                format!("give one of {}", names.join(", "))
            })
        })
    }

    /// Its name alone turns it on, as on a command line. Python writes `True`.
    pub fn switch(&mut self, name: &'static str) -> Result<bool, Refusal> {
        let is_on = self.take_with(name, |given| match given {
            "" => Ok(true),
            _ => given.to_ascii_lowercase().parse(),
        })?;
        Ok(is_on.unwrap_or_default())
    }

    pub fn finish(self) -> Result<(), Refusal> {
        let Some((name, _)) = self.left.first() else {
            return Ok(());
        };
        Err(Refusal::bad_input(match STARTUP_FLAGS.contains(&&**name) {
            true => format!("a request cannot choose `{name}`: start the server with --{name}"),
            false => format!(
                "there is no parameter `{name}`: this path takes {}",
                self.known.join(", ")
            ),
        }))
    }

    fn take_with<T, E: Display>(
        &mut self,
        name: &'static str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Refusal> {
        self.known.push(name);
        let given = Vec::from_iter(self.left.extract_if(.., |(given, _)| given == name));
        let value = match &given[..] {
            [] => Ok(None),
            [(_, value)] => (parse(value).map(Some))
                .map_err(|cause| format!("invalid value `{value}` for `{name}`: {cause}")),
            _ => Err(format!("the parameter `{name}` is given more than once")),
        };
        value.map_err(Refusal::bad_input)
    }
}
