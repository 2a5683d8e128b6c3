//! Parsers for the values that several subcommands take.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use triad_data::{Encoding, Format};

#[derive(Args)]
pub(crate) struct EncodingArgument {
    /// The encoding of the files that have no byte order mark, such as windows-1252 or utf-16le
    /// [default: guessed]
    #[arg(long = "encoding", value_name = "NAME")]
    pub name: Option<Encoding>,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn formats(is_offered: fn(Format) -> bool) -> impl TypedValueParser<Value = Format> {
    let offered = Format::ALL.iter().filter(|&&format| is_offered(format));
    one_of(Vec::from_iter(
        offered.map(|&format| (format.name(), format)),
    ))
}

/// For the libraries' enums, which know nothing of Clap.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| *name == given);
        chosen.map(|&(_, value)| value).ok_or("not a choice")
    })
}
