//! The words at which a noun phrase is cut down to a name.

use super::WordList;

/// A phrase that opens with one of these means no particular thing, so its pronouns stay.
pub const BINDING_QUANTIFIERS: WordList = WordList(
    "every each no any either neither none nobody nothing anyone anybody anything everyone \
     everybody everything someone somebody something whoever whatever whichever who what which \
     few most",
);
/// What "the" replaces when the phrase is repeated.
pub const VAGUE_QUANTIFIERS: WordList =
    WordList("a an some several many all both various numerous certain few such");
/// What may stand before a numeral or a determiner, and is dropped from a name.
pub const APPROXIMATORS: WordList = WordList(
    "about around approximately roughly nearly almost over under more less fewer than at least up \
     to only just even also especially particularly",
);
/// With "of" these only count what follows, as in "a lot of people".
pub const QUANTITY_NOUNS: WordList = WordList(
    "all both lot lots number couple plenty dozens hundreds thousands millions handful bunch",
);
/// The cardinal numbers.
pub const NUMBER_WORDS: WordList = WordList(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
     sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety \
     hundred thousand million billion dozen",
);
/// A phrase that ends in one of these says no more than a pronoun.
pub const EMPTY_HEADS: WordList = WordList(
    "other others latter former same such own some several many most much more half few here \
     there now then mine yours ours both all another",
);
/// Words that open a clause.
pub const CLAUSE_OPENERS: WordList = WordList(
    "who whom whose which what where when why how if whether because although though while unless \
     whatever whoever whenever wherever",
);
/// The prepositions that never modify a noun, as "above" does in "the above address".
pub const SIMPLE_PREPOSITIONS: WordList = WordList("to in on at for with by from of");
/// Besides prepositions, clauses and participles, these open what follows a head noun.
pub const FURTHER_POSTMODIFIERS: WordList = WordList(
    "per via than since except despite such worth including regarding concerning using containing \
     wearing showing involving named called titled entitled dated aged known available \
     responsible due able unable eligible here there nearby upstairs downstairs today yesterday \
     tomorrow tonight ago alone earlier but not plus itself himself herself themselves",
);
/// Personal pronouns that can be a subject.
pub const SUBJECT_PRONOUNS: WordList = WordList("i you he she it we they");
/// What follows a comma and is still part of a name.
pub const NAME_SUFFIXES: WordList =
    WordList("inc ltd llc llp plc corp co gmbh ag sa l.p n.a s.a jr sr");
/// Titles that are no name by themselves.
const FORMS_OF_ADDRESS: WordList =
    WordList("mr mrs ms mx miss messrs mme mlle dr prof sir dame madam rev hon st");
/// Besides the [`OFFICES`](super::OFFICES), the last words of titles that stand before a name.
pub const LONG_TITLE_ENDS: WordList = WordList(
    "clerk producer senator premier founder spokesman spokeswoman spokesperson judge justice \
     general attorney sergeant inspector constable superintendent councillor councilman \
     councilwoman representative coach engineer analyst nurse",
);
/// Nouns that say what a name after them names, as in "the software firm Acme".
pub const CLASSIFYING_NOUNS: WordList = WordList(
    "company firm group maker giant retailer supplier vendor contractor manufacturer developer \
     operator provider lender insurer bank airline carrier chain startup start-up subsidiary \
     rival agency charity regulator union club band brand ship vessel boat novel film book song \
     album app platform dog cat horse town city village",
);
/// The pronoun before one of these is part of a title, as in "Her Majesty".
pub const STYLES_OF_ADDRESS: WordList = WordList(
    "Majesty Majesties Highness Highnesses Excellency Honour Honor Grace Holiness Lordship \
     Ladyship Eminence",
);

/// Whether a word in lower case is a title that is no name by itself, with its full stop or without.
pub fn is_form_of_address(word: &str) -> bool {
    FORMS_OF_ADDRESS.contains(word.trim_end_matches('.'))
}
