//! The rules that count a name's uses over a whole document.

use super::*;

/// Five sentences about someone, and a pronoun for the name if it opens the text.
fn often(name: &str) -> String {
    format!("Then [{name}] rowed on. ").repeat(5)
}

fn introduced(name: &str, pronoun: &str) -> String {
    format!("At dawn [{name}] woke, and [{pronoun}>0] ate. ")
}

#[test]
fn a_nickname_that_is_called_out_joins_the_person_in_its_scene() {
    let start = introduced("Margaret", "she");
    for nickname in ["Maggie", "Meg", "Peggy"] {
        let text = format!("{start}\"Come, [{nickname}], quick!\" The door shut.");
        assert!(are_one(&text, "Margaret", nickname), "{nickname}");
    }
    for (rest, name) in [
        ("\"Come, [Greta], quick!\"".to_owned(), "Greta"),
        ("Then [Maggie] came.".to_owned(), "Maggie"),
        (filler(600) + "\"Come, [Maggie], quick!\"", "Maggie"),
    ] {
        assert!(
            !are_one(&format!("{start}{rest}"), "Margaret", name),
            "{rest}"
        );
    }
}

#[test]
fn nobody_is_called_by_their_own_nickname() {
    let calls = "\"Come, [Maggie],\" said [Margaret]. ".repeat(2);
    let text = introduced("Margaret", "she") + &calls;
    assert!(!are_one(&text, "Margaret", "Maggie"));
}

#[test]
fn a_nickname_with_its_surname_needs_only_a_link() {
    assert_together(&[&["William Venn", "he>0", "Bill Venn>0"]]);
    assert_apart(&[&["William Venn", "he>0", "Bill Marr>0"]]);
}

#[test]
fn a_frequent_name_joins_its_full_form_without_a_link() {
    let text = often("Orla") + "In came [Miss Orla Venn].";
    assert!(are_one(&text, "Orla", "Miss Orla Venn"));
    let text = introduced("Venn", "he") + &often("Miss Venn") + &often("Mr. Venn");
    assert!(are_one(&text, "Venn", "Mr. Venn") && !are_one(&text, "Venn", "Miss Venn"));
    let text = introduced("Victoria", "she") + &often("Victoria") + "Here is [Victoria Square].";
    assert!(!are_one(&text, "Victoria", "Victoria Square"));
}

#[test]
fn a_full_name_is_one_person_with_a_title_or_without_at_any_distance() {
    let text = format!(
        "In came [Orla Venn]. {}In came [Dr. Orla Venn].",
        filler(600)
    );
    assert!(are_one(&text, "Orla Venn", "Dr. Orla Venn"));
}

#[test]
fn a_given_name_is_not_anothers_surname() {
    let text = often("Colonel Lorne") + "In came [Mr. Lorne Venn].";
    assert!(!are_one(&text, "Colonel Lorne", "Mr. Lorne Venn"));
}

#[test]
fn a_name_that_two_sisters_share_is_neither() {
    let one = often("Miss Orla Venn") + &often("Miss Venn>0");
    assert!(are_one(&one, "Miss Orla Venn", "Miss Venn"));
    let two = one + &often("Miss Tove Venn");
    for sister in ["Miss Orla Venn", "Miss Tove Venn"] {
        assert!(!are_one(&two, sister, "Miss Venn"), "{sister}");
    }
}

#[test]
fn a_mother_does_not_take_her_daughters_name() {
    let wife = introduced("Orla Venn", "she") + &often("Mrs. Venn");
    assert!(are_one(&wife, "Orla Venn", "Mrs. Venn"));
    let both = wife + &often("Miss Venn");
    assert!(are_one(&both, "Orla Venn", "Miss Venn") && !are_one(&both, "Orla Venn", "Mrs. Venn"));
}

#[test]
fn a_titled_surname_joins_its_only_bearer_at_any_distance() {
    let start = introduced("Orla Venn", "she") + &filler(600);
    assert!(are_one(
        &(start.clone() + &often("Miss Venn")),
        "Orla Venn",
        "Miss Venn"
    ));
    let text = format!(
        "{start}In came [Miss Tove Venn]. {}{}",
        filler(600),
        often("Miss Venn")
    );
    assert!(!are_one(&text, "Orla Venn", "Miss Venn"));
}

#[test]
fn names_that_meet_in_sentences_are_two_people() {
    let start = introduced("Orla Venn", "she") + &often("Orla") + &often("Miss Venn>0");
    let text = |sentence: &str| start.clone() + &sentence.repeat(2);
    assert!(!are_one(
        &text("Then [Orla] wrote to [Miss Venn]. "),
        "Orla",
        "Miss Venn"
    ));
    assert!(are_one(
        &text("There [Orla] was known as [Miss Venn]. "),
        "Orla",
        "Miss Venn"
    ));
}

#[test]
fn a_later_namesake_in_other_scenes_is_someone_else() {
    let text = often("Orla") + &filler(600) + &"In came [Orla Venn>0]. ".repeat(2);
    assert!(!are_one(&text, "Orla", "Orla Venn"));
}
