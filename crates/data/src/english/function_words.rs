//! Determiners, prepositions and conjunctions, and the lists that mark where a phrase ends.

use super::WordList;

/// Articles, demonstratives and quantifiers. [`is_determiner`] adds the possessives.
pub const DETERMINERS: WordList =
    WordList("the a an this that these those some any each every no all both another");
/// As in "her kayak".
pub const POSSESSIVE_DETERMINERS: WordList = WordList("my your his her its our their thy");
/// As in "that kayak".
pub const DEMONSTRATIVES: WordList = WordList("this that these those");
/// After these, a proper noun names no particular entity.
pub const INDEFINITE_DETERMINERS: WordList = WordList("a an another any some no each every");
/// Determiners that open a description beside a name, as in "Ilse, a welder".
pub const APPOSITIVE_DETERMINERS: WordList = WordList("a an the one my our his her their");
/// Words that open a noun phrase, and are capitalised only at the start of a sentence.
pub const DETERMINERS_AND_NUMERALS: WordList = WordList(
    "a an the this that these those some any no each another both all one two three several many \
     few most other every my your his her its our their",
);
/// The possessive clitic, as a token of its own.
pub const POSSESSIVE_MARKERS: WordList = WordList("'s ’s ' ’");
/// Prepositions and verb particles.
pub const PREPOSITIONS: WordList = WordList(
    "about above across after against along among around as at before behind below beside between \
     beyond by down during for from in inside into like near of off on onto out outside over \
     through throughout to toward towards under until up upon with within without",
);
/// The conjunctions that end a list.
pub const COORDINATORS: WordList = WordList("and or");

/// What follows a noun phrase's head: prepositions, relative pronouns, conjunctions and
/// punctuation. The models' features and decoding rules use this list.
pub const POSTMODIFIER_OPENERS: WordList = WordList(
    "of in on at by for from with without to about into over under between near like as who whom \
     whose which that where when and or but , ( [ : ; -- — –",
);
/// What follows the head when a mention's kind is told. Unlike [`POSTMODIFIER_OPENERS`] it has the
/// possessive markers, no conjunctions and fewer prepositions.
pub const HEAD_BOUNDARIES: WordList =
    WordList(", ( 's ’s ' ’ of in on at for from with to who whom whose which that");
/// What follows the head when GAP is scored. Unlike [`HEAD_BOUNDARIES`] it has "by", and neither
/// punctuation nor possessive markers, so that the head of "Ilse's tutor" is not "Ilse".
pub const GAP_HEAD_BOUNDARIES: WordList =
    WordList("of in on at for from with to by who whom whose which that");

/// Words besides the [`PREPOSITIONS`] that never follow a possessive determiner, so that "her"
/// before one is an object. Rewriting uses this list.
pub const NEVER_AFTER_POSSESSIVE: WordList = WordList(
    "a an the this that these those some any no each another both all my your his her its our \
     their I you he she it we they me him us them and or but nor so yet if because since while \
     though although unless than when where why how what who which whether is was are were am be \
     been has had have do does did would could should shall not again away too now then here \
     there today tonight yesterday tomorrow once twice ever never always often soon later alone \
     anyway enough instead either something anything nothing everything go come feel know see \
     think carry get give bring tell keep write sing speak eat sit understand enter arrive die \
     become lose choose learn believe forget remember realize realise",
);
/// The shorter list that gender swapping uses for the same decision as [`NEVER_AFTER_POSSESSIVE`].
/// It includes prepositions.
pub const AFTER_OBJECT_HER: WordList = WordList(
    "a an the this that these those to of in on at by for from with into as about after before up \
     down out off away over through and or but if when while than so not again now then there \
     here is was were had has have would could will he she it they i we you his her my what how \
     all very",
);
/// Punctuation before which "her" is an object.
pub const PHRASE_FINAL_PUNCTUATION: WordList = WordList(". , ; : ! ? ) ”");

/// Whether a word in lower case is a determiner, possessives included.
pub fn is_determiner(word: &str) -> bool {
    DETERMINERS.contains(word) || POSSESSIVE_DETERMINERS.contains(word)
}

/// Whether a word in lower case says something about what a mention refers to.
pub fn is_content_word(word: &str) -> bool {
    is_word(word)
        && !is_determiner(word)
        && !POSTMODIFIER_OPENERS.contains(word)
        && !POSSESSIVE_MARKERS.contains(word)
}

/// Whether a token is more than punctuation.
pub(super) fn is_word(token: &str) -> bool {
    token.chars().any(char::is_alphanumeric)
}
