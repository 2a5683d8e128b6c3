//! Adverbs and adjectives.

use super::WordList;

/// Nouns or adjectives after a possessive ("her back"), but adverbs or complements after an object
/// ("sent her back").
pub const AMBIGUOUS_MODIFIERS: WordList = WordList(
    "back home right first last more most very well much best still just even happy unhappy sad \
     angry proud glad nervous anxious afraid sick ill tired rich famous busy safe warm quiet \
     awake asleep alive dead free uneasy uncomfortable guilty beautiful",
);
/// Words in -ly that are not adverbs.
pub const NON_ADVERBS_IN_LY: WordList = WordList(
    "family belly ally reply supply early daily only lovely elderly friendly lonely weekly \
     monthly yearly",
);
/// Adverbs that may stand between an auxiliary and its verb.
pub const MID_POSITION_ADVERBS: WordList =
    WordList("not never just already always also still ever");
