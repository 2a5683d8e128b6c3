//! What common nouns say about their referents, for agreement with pronouns.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Gender, WordList, has_plural_form};

/// What a singular noun refers to in all of its common senses. Most nouns have no class: a
/// "driver" may be a program, and a "tenant" a company.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NounClass {
    /// Never "it".
    Person(Option<Gender>),
    /// "It" or "they", but never "he" or "she".
    Organisation,
    /// Only "it".
    Thing,
    /// "It", but also "he" or "she": an animal, a baby, a vessel or a country.
    Personifiable,
}

impl NounClass {
    /// The class of a word in lower case.
    pub fn of(word: &str) -> Option<Self> {
        static CLASSES: LazyLock<HashMap<&str, NounClass>> = LazyLock::new(|| {
            let lists = [
                (MEN, NounClass::Person(Some(Gender::Masculine))),
                (WOMEN, NounClass::Person(Some(Gender::Feminine))),
                (PEOPLE, NounClass::Person(None)),
                (ORGANISATIONS, NounClass::Organisation),
                (THINGS, NounClass::Thing),
                (PERSONIFIABLE, NounClass::Personifiable),
            ];
            let entries =
                |(list, class): (WordList, _)| list.words().map(move |word| (word, class));
            lists.into_iter().flat_map(entries).collect()
        });
        CLASSES.get(word).copied()
    }
}

/// Whether a common noun in lower case is surely plural, which "1990s" and "aerobics" are not.
pub fn is_plural_noun(word: &str) -> bool {
    has_plural_form(word)
        && word
            .chars()
            .all(|letter| letter.is_alphabetic() || letter == '-')
        && (!word.ends_with("ics") || PLURALS_IN_ICS.contains(word))
        && !DOUBTFUL_PLURALS.contains(word)
}

/// Plurals that state one amount, which may be "it": "ten dollars", "lots of sand".
pub const MEASURES: WordList = WordList(
    "acres billions bucks cents cups days degrees dollars euros feet francs grams heaps hours \
     inches kilometers kilometres kilos liters litres loads lots meters metres miles millions \
     minutes months ounces pounds quarters seconds shillings tablespoons teaspoons thirds \
     thousands tonnes tons weeks yards years",
);
/// Nouns for organisations that are surnames too.
pub const SURNAME_NOUNS: WordList =
    WordList("board church co court guild lab league parish press shop store temple");
const PLURALS_IN_ICS: WordList = WordList(
    "academics clinics comics critics fabrics mechanics medics metrics paramedics relics topics",
);
/// They look like plurals, but may be "it", "he" or "she".
const DOUBTFUL_PLURALS: WordList = WordList(
    "amen barracks billiards christmas cosmos crossroads darts does gramps has hers herpes \
     kudos measles mumps omen ours pancreas pathos pops premises rabies ramen regimen sales shingles \
     thanks theirs thermos was whereabouts works yes yours",
);
const MEN: WordList = WordList(
    "bloke boy boyfriend bridegroom brother brother-in-law businessman chap congressman dad daddy \
     duke earl emperor ex-boyfriend ex-husband father father-in-law fiancé gentleman godfather \
     godson grandad granddad grandfather grandpa grandson guy husband king lad man monk nephew \
     papa policeman prince salesman son son-in-law spokesman stepbrother stepdad stepfather \
     stepson uncle widower",
);
const WOMEN: WordList = WordList(
    "actress aunt auntie baroness bride businesswoman chairwoman congresswoman countess daughter \
     daughter-in-law duchess empress ex-girlfriend ex-wife fiancée girl girlfriend goddaughter \
     godmother governess granddaughter grandma grandmother granny headmistress heiress heroine \
     hostess housewife lady landlady lass maid mama mamma mom mommy mother mother-in-law mum \
     mummy niece nun policewoman princess queen saleswoman sister sister-in-law spokeswoman \
     stepdaughter stepmom stepmother stepmum stepsister waitress widow wife woman",
);
const PEOPLE: WordList = WordList(
    "accountant architect attorney barrister cashier ceo chairman chef clerk colleague cousin \
     coworker dentist detective doctor electrician employee engineer intern journalist lawyer \
     lecturer mayor mechanic midwife minister musician novelist nurse officer passenger patient \
     person pharmacist physician plumber poet president priest professor pupil receptionist \
     reporter researcher scientist secretary senator sibling singer soldier solicitor \
     spokesperson spouse student surgeon teacher technician teenager therapist tutor waiter",
);
const ORGANISATIONS: WordList = WordList(
    "academy administration agency airline airport alliance army association bakery bank board \
     branch brewery bureau business cabinet cafe café center centre charity church clinic club co \
     coalition college commission committee company consortium consultancy cooperative corp \
     corporation council court crew daycare dealership department desk division embassy \
     enterprise factory faculty family federation firm foundation fund garage gmbh government \
     group guild gym helpdesk hospice hospital hotel hotline hr inc industry institute institution \
     jury lab laboratory league library llc llp ltd magazine management ministry municipality \
     museum newspaper nonprofit nursery office orchestra organisation organization panel parish \
     parliament partnership payroll pharmacy plc practice press pub reception restaurant salon school \
     senate service shop society staff startup station store studio subsidiary supermarket support \
     surgery team theater theatre tribunal trust union unit university utility venue warehouse \
     workshop",
);
const THINGS: WordList = WordList(
    "accident account address advice agenda agreement alarm amount analysis announcement answer \
     apartment app appeal application appointment approach article attachment audit award bag \
     balance basket battery bed bill blanket boiler book booking bottle bowl box bridge budget \
     building button cable cake call camera campaign card carpet certificate chair change chapter \
     charge chart cheque claim clause clock coat code coffee complaint computer conference \
     contract copy cost course cup database deadline deal decision delivery deposit design device \
     diagnosis diary dinner discount document door dose draft dress drug email envelope error \
     essay estimate event evidence exam experiment fee fence file film folder food form fridge \
     furniture garden gate gift grant hat heater house idea incident information injury \
     inspection insurance interview investigation invitation invoice issue item jacket job \
     journey kettle key keyboard kitchen knife lamp laptop law lawsuit lease lesson letter \
     licence license link list loan lock lunch machine manual map meal medication medicine \
     meeting memo menu merger message method money mortgage movie note notebook notice novel \
     offer order oven package page painting parcel passport password payment pen permit phone \
     photo photograph picture pipe plan plate poem policy prescription presentation price printer \
     problem procedure process product program programme project proposal pump purchase question \
     receipt recipe recording refund rent repair reply report request result review road roof \
     room router rule salary sale scan schedule scheme screen script sensor server shipment shirt \
     sofa software song speech spreadsheet statement story strategy street study suitcase summary \
     survey system table tablet task tax test text ticket tool transaction transfer treatment \
     trial trip umbrella update valve video voicemail wall wallet warranty website window",
);
const PERSONIFIABLE: WordList = WordList(
    "aeroplane aircraft airplane airship animal ape baby barge barque battleship beagle bear \
     beast bee bird boat brig brigantine budgie bull calf car caravel cat catamaran chicken child \
     clipper collie colt corvette country cow craft creature crow cruiser cub cutter deer \
     destroyer dinghy dog dolphin donkey dragon duck eagle elephant ferry fish flagship foal fox \
     freighter frigate frog galleon galley goat goose gorilla gunboat hamster hare hen horse \
     hound icebreaker infant ketch kitten labrador lamb leopard lifeboat liner lion lizard \
     locomotive lugger mare monkey monster mouse mule nation newborn owl ox parrot pet pig plane \
     pony poodle pup puppy rabbit ram rat retriever robot rooster sailboat schooner seal shark \
     sheep ship sloop snake spacecraft spaceship spaniel spider squirrel stallion starship \
     steamboat steamer steamship submarine swan tanker terrier tiger toad toddler tortoise \
     trawler truck tug tugboat turtle vessel warship whale whaler wolf yacht yawl",
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_noun_is_in_two_classes() {
        let lists = [MEN, WOMEN, PEOPLE, ORGANISATIONS, THINGS, PERSONIFIABLE];
        let mut seen = std::collections::HashSet::new();
        for word in lists.into_iter().flat_map(WordList::words) {
            assert!(seen.insert(word), "{word}");
        }
    }

    #[test]
    fn an_s_alone_makes_no_plural() {
        for word in ["errors", "clinics", "women", "e-mails"] {
            assert!(is_plural_noun(word), "{word}");
        }
        for word in "boss status basis news physics gas 1990s report".split(' ') {
            assert!(!is_plural_noun(word), "{word}");
        }
    }
}
