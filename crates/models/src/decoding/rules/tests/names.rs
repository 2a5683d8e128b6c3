use super::super::names::NameFinder;
use super::*;

fn name(text: &str, words: std::ops::Range<usize>) -> Option<String> {
    let document = Document::from_text("", text);
    let (name, _) = NameFinder::new(&document).name(Span::new(words.start, words.end))?;
    Some(Vec::from_iter(name.title.into_iter().chain(name.words)).join(" "))
}

#[test]
fn a_name_is_that_of_what_the_mention_refers_to() {
    for (mention, expected) in [
        ("Ilse", Some("ilse")),
        ("Ilse's", Some("ilse")),
        ("my dear Ilse", Some("ilse")),
        ("MRS. MARR", Some("mrs marr")),
        ("Ilse Marr, a welder", Some("ilse marr")),
        ("the Queen of Clubs", Some("queen of clubs")),
        ("his aunt, Lady Ilse de Marr", Some("lady ilse de marr")),
        ("Ilse and Bram", Some("ilse and bram")),
        ("Oslo Mayor Ilse Marr", Some("mayor ilse marr")),
        ("the Deputy Mayor of Oslo", Some("deputy mayor of oslo")),
        ("Doctor_Ilse_Marr", Some("doctor ilse marr")),
        ("Bram Marr, Jr.", Some("bram marr")),
        ("the Tenant's Agent", None),
        ("last Christmas", None),
        ("his Honda", None),
        ("Ilse's boat", None),
        ("a letter from Ilse", None),
        ("another Ilse", None),
        ("Monday", None),
        ("I", None),
    ] {
        let text = format!("So {mention}");
        let length = Document::from_text("", &text).words().len();
        assert_eq!(name(&text, 1..length).as_deref(), expected, "{mention}");
    }
}

#[test]
fn a_capital_that_opens_a_sentence_needs_more_evidence() {
    assert_eq!(name("Ilse left.", 0..1).as_deref(), Some("ilse"));
    assert_eq!(name("Poor Ilse was poor.", 0..2).as_deref(), Some("ilse"));
    assert_eq!(name("The Marrs left.", 0..2).as_deref(), Some("marrs"));
    assert_eq!(name("Rain fell on rain.", 0..1), None);
    assert_eq!(name("She left.", 0..1), None);
}

#[test]
fn one_name_is_one_entity_with_all_that_links_to_it() {
    let found = groups(&["Ilse", "she>0", "the boat", "Ilse", "her>3", "the boat"]);
    assert_eq!(found, [vec![0, 1, 3, 4], vec![2], vec![5]]);
    assert_eq!(groups(&["a welder", "she>0", "Ilse>1"]), [[0, 1, 2]]);
}

#[test]
fn a_wrong_link_does_not_make_two_people_one() {
    assert_eq!(
        groups(&["Ilse", "she>0", "Greta>1", "her>2"]),
        [[0, 1], [2, 3]]
    );
    assert_eq!(
        groups(&["Mr. Marr", "Ilse Marr>0", "she>1"]),
        [vec![0], vec![1, 2]]
    );
    assert_eq!(groups(&["Mr. Marr", "Mrs. Marr>0"]), [[0], [1]]);
    let found = groups(&["Marr", "Mrs. Marr>0", "Mr. Marr>0", "Marr>2"]);
    assert_eq!(found, [vec![0, 2, 3], vec![1]]);
    let found = groups(&[
        "Mr. Cor Marr",
        "Mr. Marr>0",
        "Mr. Bram Marr>1",
        "Mr. Marr>0",
    ]);
    assert_eq!(found, [vec![0, 1, 3], vec![2]]);
}

#[test]
fn one_person_may_have_two_titles_or_a_rank_for_a_surname() {
    assert_eq!(groups(&["Ms. Marr", "Mrs. Marr>0"]), [[0, 1]]);
    assert_eq!(groups(&["Ilse King", "she>0", "King"]), [[0, 1, 2]]);
}

#[test]
fn a_person_is_no_place_or_body_that_shares_a_word() {
    assert_eq!(
        groups(&["Oslo Mayor Ilse Marr", "she>0", "Oslo>0"]).len(),
        2
    );
    let found = groups(&["Bram Holland", "he>0", "Holland>0", "it>2"]);
    assert_eq!(found, [[0, 1], [2, 3]]);
}

#[test]
fn a_short_form_joins_the_only_person_whose_it_can_be() {
    assert_eq!(groups(&["Captain Orla Venn", "Venn"]), [[0, 1]]);
    assert_eq!(groups(&["Mr. Venn", "Mrs. Venn", "Venn"]).len(), 3);
    assert_eq!(groups(&["New York", "York"]).len(), 2);
}

#[test]
fn a_thing_may_have_two_names_unless_both_are_established() {
    let two = [["Oslo"; 5], ["Bergen>0"; 5]];
    assert_eq!(groups(&two.concat()).len(), 2);
    assert_eq!(
        groups(&["Holland", "it>0", "the Netherlands>1"]),
        [[0, 1, 2]]
    );
}

#[test]
fn relatives_are_not_one() {
    assert_apart(&[
        &["Orla Venn", "Tove Venn>0"],
        &["Orla Venn", "Venn>0", "Tove Venn>1"],
        &["Simon Venn", "Mrs. Venn>0"],
        &["Mr. Venn", "Susan Venn>0"],
        &["Cor Venn", "Cor Venn Jr.>0"],
        &["Cor Venn", "Venn>0", "Cor Venn , Jr.>1"],
        &["Cor Venn Jr.", "Cor Venn Sr.>0"],
        &["Cor Venn II", "Cor Venn III>0"],
        &["Orla_Venn", "Tove_Venn>0"],
    ]);
}

#[test]
fn one_person_may_write_their_name_in_several_ways() {
    assert_together(&[
        &["Orla Tove Venn", "she>0", "Orla Venn"],
        &["Orla Venn", "she>0", "O. Venn>0"],
        &["Orla_Venn", "Orla Venn"],
        &["Cor Venn Jr.", "Cor Venn>0"],
        &["Susan Venn", "Mrs. Venn>0"],
        // The text knows better than a list of given names.
        &["Simon Venn", "she>0", "her>1", "she>2", "Ms. Venn>0"],
    ]);
}
