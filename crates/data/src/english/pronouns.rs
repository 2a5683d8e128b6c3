//! Pronouns.

use super::WordList;

/// A pronoun's paradigm: `She` stands for "she", "her", "hers" and "herself".
///
/// The order of the variants indexes learned weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pronoun {
    I,
    We,
    You,
    He,
    She,
    It,
    They,
    This,
    These,
}

impl Pronoun {
    /// The number of variants.
    pub const COUNT: usize = 9;

    /// The paradigm of a word in lower case.
    pub fn of(word: &str) -> Option<Self> {
        Some(match word {
            "i" | "me" | "my" | "mine" | "myself" => Self::I,
            "we" | "us" | "our" | "ours" | "ourselves" | "'s" | "’s" => Self::We,
            "you" | "your" | "yours" | "yourself" | "yourselves" | "ya" | "ye" | "thou"
            | "thee" | "thy" | "thine" | "thyself" => Self::You,
            "he" | "him" | "his" | "himself" => Self::He,
            "she" | "her" | "hers" | "herself" => Self::She,
            "it" | "its" | "itself" => Self::It,
            "they" | "them" | "their" | "theirs" | "themselves" | "em" | "'em" => Self::They,
            "this" | "that" => Self::This,
            "these" | "those" => Self::These,
            _ => return None,
        })
    }

    /// Whether its referent depends on who is speaking.
    pub fn is_first_or_second_person(self) -> bool {
        matches!(self, Self::I | Self::We | Self::You)
    }
}

/// Personal, possessive, reflexive and demonstrative pronouns. Unlike [`Pronoun::of`], it leaves
/// out "'s", "ya" and "em".
pub const PRONOUNS: WordList = WordList(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee \
     thy thine thyself ye he him his himself she her hers herself it its itself they them their \
     theirs themselves 'em this that these those",
);
/// Acronyms that are spelled like pronouns.
pub const PRONOUN_ACRONYMS: WordList = WordList("US IT");
/// What may follow a pronoun within its mention, as in "you all".
pub const PRONOUN_QUANTIFIERS: WordList = WordList("all both guys");
/// Without the reflexives.
pub const THIRD_PERSON_PRONOUNS: WordList =
    WordList("he him his she her hers it its they them their theirs");
/// Those that are always possessive, which "her" is not.
pub const THIRD_PERSON_POSSESSIVES: WordList = WordList("his hers its their theirs");
/// Those that are always objects, which "her" and "it" are not.
pub const THIRD_PERSON_OBJECTS: WordList = WordList("him them");
/// Words that open a relative clause.
pub const RELATIVE_PRONOUNS: WordList = WordList("who whom whose which where that");
