use super::*;

#[test]
fn a_pronoun_passes_over_an_entity_of_the_other_gender() {
    assert_eq!(
        groups(&["Bram", "his>0", "a tutor", "She>1>0>2"]),
        [[0, 1], [2, 3]]
    );
    assert_eq!(groups(&["Mr. Marr", "she>0"]), [[0], [1]]);
    // One early mistake is outvoted.
    assert_eq!(
        groups(&["Ilse", "he>0", "she>0", "her>0", "she>3", "her>4", "she>5"]),
        [vec![0, 2, 3, 4, 5, 6], vec![1]]
    );
}

#[test]
fn a_noun_shows_a_gender() {
    assert_apart(&[
        &["her nephew", "she>0"],
        &["the widow of the mayor", "him>0"],
        &["my brother Kit", "she>0"],
        &["Aunt Kit", "he>0"],
        &["Susan", "he>0"],
        &["my son - in - law", "she>0"],
        &["the Duchess", "he>0"],
        &["my niece", "the winner>0", "he>1"],
        &["my niece", "the old man>0"],
    ]);
    assert_together(&[
        &["my nephew 's tutor", "she>0"],
        &["Orla James", "James>0", "she>1"],
        &["my mother - in - law", "she>0"],
        &["Orla King", "she>0"],
        &["the nurse", "he>0"],
    ]);
    assert_eq!(
        groups(&["my aunt", "the vet", "He>0>1"]),
        [vec![0], vec![1, 2]]
    );
}

#[test]
fn one_is_not_several() {
    assert_apart(&[
        &["the invoices", "it>0"],
        &["two women from Oslo", "she>0"],
        &["the results of the test", "it>0"],
        &["Mr. and Mrs. Venn", "he>0"],
        &["Orla and Cor", "she>0"],
        &["the cook and his wife", "he>0"],
        &["the invoice", "they>0"],
        &["the pumps", "these>0", "it>1"],
        &["Cor", "he>0", "they>1"],
    ]);
    assert_together(&[
        &["a visitor", "they>0"],
        &["the patient", "their>0"],
        &["Kit Venn", "they>0"],
        &["the council", "it>0", "they>1", "we>2"],
        &["a box of letters", "they>0"],
        &["the news", "it>0"],
        &["ten dollars", "it>0"],
        &["the United States", "it>0"],
        &["Venn and Marr", "it>0"],
        &["my friend and colleague", "he>0"],
        &["Health and Safety Officer Kit Venn", "she>0"],
        &["the man selling tickets", "he>0"],
    ]);
}

#[test]
fn a_person_is_no_thing() {
    assert_apart(&[
        &["the pharmacy", "she>0"],
        &["the contract that she signed", "her>0"],
        &["Northgale Bank", "he>0"],
        &["Venn Ltd.", "the caller>0", "she>1"],
        &["Corvane", "it>0", "its>1", "she>2"],
        &["the surgeon", "it>0"],
        &["Mrs. Venn", "it>0"],
    ]);
    assert_together(&[
        &["the pharmacy manager", "she>0"],
        &["Orla Church", "she>0"],
        &["Bank of Norway governor Kit Venn", "he>0"],
        &["the supplier", "it>0"],
        &["the ferry", "it>0", "she>1"],
        &["a stray dog", "it>0", "Pip>1", "he>2"],
        &["Norway", "her>0"],
    ]);
}

#[test]
fn contrasting_words_tell_two_things_apart() {
    assert_apart(&[
        &["the first draft", "the second draft>0"],
        &["the old boiler", "it>0", "the boiler>1", "the new boiler>2"],
        &["the left valve", "the right one>0"],
        &["the first bid", "the third>0"],
        &["the staging server", "it>0", "the production server>1>0"],
        &["room 12", "room 14>0"],
        &["Plan A", "Plan B>0"],
        &["the 2019 budget", "the 2020 budget>0"],
        &["the 2019 Report", "the 2020 Report"],
        &["the lender", "it>0", "the borrower>1"],
        &["the Sending Party", "the Paying Party>0"],
    ]);
    assert_together(&[
        &["the first draft", "the old draft>0", "the 1st draft>1"],
        &["her second novel", "her first success>0"],
        &["the red van", "the van>0", "the big red van>1"],
        &[
            "the staging server",
            "the damaged server>0",
            "the older server>0",
        ],
        &["the lessee", "the tenant>0"],
        &["room 12", "the room>0"],
    ]);
}

#[test]
fn the_type_head_keeps_a_person_from_a_thing_that_no_list_knows() {
    let [person, unsure, thing] =
        [1.0, 0.5, 0.0].map(|one| [one, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0 - one]);
    let count = |mentions: &[&str], types: &[_]| typed_groups(mentions, types).len();
    assert_eq!(count(&["the farrier", "the anvil>0"], &[]), 1);
    assert_eq!(count(&["the farrier", "the anvil>0"], &[person, thing]), 2);
    assert_eq!(count(&["the farrier", "the anvil>0"], &[person, unsure]), 1);
    assert_eq!(count(&["the anvil", "she>0"], &[thing, person]), 2);
    assert_eq!(count(&["the spaniel", "she>0"], &[thing, person]), 1);
    assert_eq!(count(&["Rex", "he>0"], &[thing, person]), 1);
}

#[test]
fn a_vehicle_is_a_thing_but_a_ship_may_be_she() {
    let person = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    // GUM has one label for vehicles and objects, so the type head often splits between them.
    let vehicle = [0.0, 0.0, 0.0, 0.0, 0.0, 0.6, 0.4];
    let count = |noun| typed_groups(&[noun, "she>0"], &[vehicle, person]).len();
    assert_eq!(["a tractor", "a scooter"].map(count), [2, 2]);
    assert_eq!(["the ship", "the trawler"].map(count), [1, 1]);
}
