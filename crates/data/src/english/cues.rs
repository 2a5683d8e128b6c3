//! Words that show who speaks, and what a contract defines.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{SPEECH_VERBS, WordList};

/// Verbs that attribute a quotation to their subject, besides the
/// [`SPEECH_VERBS`](super::SPEECH_VERBS).
pub const REPORTING_VERBS: WordList = WordList(
    "adds admits admitted agreed announced announces argued argues began begged commented \
     complained concluded confessed continued continues declared explained explains grumbled \
     inquired insisted insists interrupted joked laughed murmured noted notes objected observed \
     pleaded promised protested recalled recalls remarked repeated replies responded retorted \
     returned screamed sighed snapped sobbed stated suggested tells thought told urged warned \
     warns wondered writes wrote",
);
/// Rarer verbs of speech, and other forms of the common ones.
const OTHER_SPEECH_VERBS: WordList = WordList(
    "say saying ask asking answer answers answering reply replying adding crying exclaiming \
     whispering muttering shouting remarking observing telling cries exclaims whispers shouts \
     acknowledged advised affirmed asserted assented assured bellowed claimed claims commanded \
     conceded confided confirmed countered drawled echoed ejaculated enquired faltered gasped \
     groaned growled hissed interjected interposed moaned mumbled mused ordered persisted posted \
     proclaimed pursued queried quoth reflected rejoined reported resumed roared shrieked sneered \
     spoke stammered states stressed testified tweeted ventured wailed",
);
/// Words that address someone without a name, besides the nouns for people.
pub const TERMS_OF_ADDRESS: WordList = WordList(
    "sir madam ma'am ma’am miss dear darling dearest love honey mamma mama papa ma pa child \
     fellow friend",
);
/// Words that may stand before a vocative without a comma.
pub const VOCATIVE_OPENERS: WordList = WordList("oh o ah dear dearest hello hi hey you");
/// Words that dialect ends with an apostrophe, besides those in -in.
pub const CLIPPED_WORDS: WordList = WordList("an o ol th t wi n jus");
/// Between two mentions, these say that they are the same.
pub const LINKING_WORDS: WordList = WordList(
    "am is are was were be been being become becomes became remain remains remained called named \
     renamed dubbed nicknamed alias aka née formerly now later then himself herself itself",
);
/// Labels at the start of a line that open a note or a field, and not a speaker's turn.
pub const NOTE_LABELS: WordList = WordList(
    "ps p.s. pps nb note notes edit update warning tip example title summary description agenda \
     topic",
);
/// Labels that tell speakers apart by a number, unlike "Day 1" and "Day 2".
pub const NUMBERED_SPEAKERS: WordList = WordList(
    "speaker participant person user caller agent customer guest student interviewer interviewee \
     respondent witness voice man woman",
);
/// What follows a time of day.
pub const TIME_SUFFIXES: WordList = WordList("am pm a.m. p.m.");
/// What may stand in brackets before a defined term, as in `(hereinafter called the "Tenant")`.
pub const DEFINING_WORDS: WordList =
    WordList("the this hereinafter hereafter herein referred to as called known or ,");
/// What follows a party's name and opens its description, as in "Ana Ruiz of Leeds".
pub const PARTY_DESCRIPTION_OPENERS: WordList = WordList(
    "( a an of whose with having residing incorporated registered located trading inc inc. ltd \
     ltd. llc",
);
/// What follows the name of a son who is called after his father.
pub const JUNIOR_SUFFIXES: WordList = WordList("jr jnr");
/// What follows the name of that father.
pub const SENIOR_SUFFIXES: WordList = WordList("sr snr");

/// Whether a word in lower case is a verb that can attribute a quotation.
pub fn is_speech_verb(word: &str) -> bool {
    static VERBS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = [SPEECH_VERBS, REPORTING_VERBS, OTHER_SPEECH_VERBS];
        lists.into_iter().flat_map(WordList::words).collect()
    });
    VERBS.contains(word)
}
