//! Abbreviations, affixes and other words on which tokenisation and sentence splitting depend.

use super::WordList;

/// Abbreviations that never end a sentence.
pub const NON_FINAL_ABBREVIATIONS: WordList = WordList(
    "mr mrs ms mx messrs mme mlle dr prof rev hon gov sen pres capt lt sgt cmdr adm supt insp mt \
     vs cf viz approx e.g i.e",
);
/// Abbreviations in any case, which may end a sentence.
pub const ABBREVIATIONS: WordList = WordList(
    "etc jr sr esq inc ltd corp bros dept univ assn ave blvd rd hwy apt jan feb apr jun jul aug \
     sep sept oct nov dec tue tues thu thur thurs fri ibid eds pp vol vols fig figs eq ch yr yrs \
     calif fla conn tenn ph.d m.sc b.sc",
);
/// Abbreviations that are ordinary words in another case.
pub const CASED_ABBREVIATIONS: WordList = WordList("St Co Gen Col Maj Rep Fr Ft Mon Wed al ca v");
/// Abbreviations only before a number, as in "No. 5".
pub const NUMERIC_ABBREVIATIONS: WordList = WordList("no nos p art sec c b d mar ext tel est");

/// A hyphen after these stays inside the word. Any other hyphen is a token of its own.
pub const HYPHENATED_PREFIXES: WordList = WordList(
    "anti co counter cross de e ex extra hyper inter intra macro mega micro mid mini multi neo \
     non pan post pre pro proto pseudo quasi re semi socio sub super trans tri ultra un",
);
/// Endings that are split off with the apostrophe before them.
pub const CLITICS: WordList = WordList("s re m ve ll d");
/// Words that keep an opening apostrophe, as in "'em".
pub const ELISIONS: WordList = WordList("em cause til tis twas");
/// Two words written as one, which are split after the third letter.
pub const FUSED_WORDS: WordList = WordList("cannot gonna wanna gotta lemme gimme");
/// Units that are split from the number before them.
pub const UNITS: WordList = WordList(
    "am pm km m cm mm kg g mg ml ft lb lbs oz mph kph k bn min mins hr hrs GB MB KB AM PM",
);
/// Punctuation that stays one token.
pub const EMOTICONS: WordList = WordList(":) :-) :( :-( ;) ;-) :D :P :/ <3");

/// Words that are capitalised only at the start of a sentence.
pub const SENTENCE_STARTERS: WordList = WordList(
    "The A An This That These Those There He She It They We You His Her Its Their Our My Your But \
     And So Yet However In On At As If When While After Before For What Who Why How Then Now",
);
/// Tokens on which no sentence or heading ends.
pub const NON_FINAL_WORDS: WordList = WordList(
    "the a an of to in on at for from with by and or but as that than my your his its our their \
     is was are were , ; ( “ -",
);
/// Words that usually start a compound, so that a hyphen after one at a line's end is its own.
pub const COMPOUND_STARTS: WordList = WordList(
    "well self half non vice long short high low full first second third two three four five \
     seven eight twenty thirty forty fifty sixty seventy eighty ninety",
);
/// Words that usually end a compound, or follow a suspended hyphen.
pub const COMPOUND_ENDS: WordList = WordList(
    "and based known owned related driven looking made old year term scale free wide class level \
     friendly specific up off",
);
