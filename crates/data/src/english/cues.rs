//! Words that show who speaks, and what a contract defines.

use super::WordList;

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
