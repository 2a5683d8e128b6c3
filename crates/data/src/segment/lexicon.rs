//! The English words on which splitting depends.

/// Words between spaces, in lower case unless case matters.
#[derive(Clone, Copy)]
pub(super) struct List(&'static str);

impl List {
    pub fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|own| own == word)
    }

    pub fn has_in_any_case(self, word: &str) -> bool {
        self.0.split(' ').any(|own| own.eq_ignore_ascii_case(word))
    }
}

/// Abbreviations that lead up to something, and so never end a sentence.
pub(super) const LEADING: List = List(
    "mr mrs ms mx messrs mme mlle dr prof rev hon gov sen pres capt lt sgt cmdr adm supt insp mt \
     vs cf viz approx e.g i.e",
);
/// Abbreviations in any case.
pub(super) const ABBREVIATIONS: List = List(
    "etc jr sr esq inc ltd corp bros dept univ assn ave blvd rd hwy apt jan feb apr jun jul aug \
     sep sept oct nov dec tue tues thu thur thurs fri ibid eds pp vol vols fig figs eq ch yr yrs \
     calif fla conn tenn ph.d m.sc b.sc",
);
/// Abbreviations that are words in another case.
pub(super) const CAPITALISED: List = List("St Co Gen Col Maj Rep Fr Ft Mon Wed al ca v");
/// Abbreviations only before a number.
pub(super) const BEFORE_NUMBER: List = List("no nos p art sec c b d mar ext tel est");

/// A hyphen after these stays inside the word. Any other is a word of its own.
pub(super) const PREFIXES: List = List(
    "anti co counter cross de e ex extra hyper inter intra macro mega micro mid mini multi neo \
     non pan post pre pro proto pseudo quasi re semi socio sub super trans tri ultra un",
);
/// What follows an apostrophe as a word of its own.
pub(super) const CLITICS: List = List("s re m ve ll d");
/// What an opening apostrophe belongs to.
pub(super) const CLIPPED: List = List("em cause til tis twas");
/// Two words written as one, which part after their third letter.
pub(super) const FUSED: List = List("cannot gonna wanna gotta lemme gimme");
pub(super) const UNITS: List =
    List("am pm km m cm mm kg g mg ml ft lb lbs oz mph kph k bn min mins hr hrs GB MB KB AM PM");
pub(super) const EMOTICONS: List = List(":) :-) :( :-( ;) ;-) :D :P :/ <3");

/// Words that have their capital only at the start of a sentence.
pub(super) const OPENERS: List = List(
    "The A An This That These Those There He She It They We You His Her Its Their Our My Your But \
     And So Yet However In On At As If When While After Before For What Who Why How Then Now",
);
/// Words on which no sentence or heading ends.
pub(super) const UNFINISHED: List = List(
    "the a an of to in on at for from with by and or but as that than my your his its our their \
     is was are were , ; ( “ -",
);
pub(super) const SPEECH_VERBS: List = List(
    "said says asked asks cried shouted replied answered whispered exclaimed called yelled \
     demanded muttered added",
);
