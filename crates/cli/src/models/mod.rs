//! What the subcommands that run a model share. It needs the Cargo feature `models`.

pub(crate) mod arguments;
pub(crate) mod progress;
pub(crate) mod stream;
