//! Rule-based systems that the networks are compared with.

mod rule_mentions;
mod string_match;

pub use rule_mentions::rule_mentions;
pub use string_match::string_match;
