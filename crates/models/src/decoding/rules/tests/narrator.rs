use super::*;

/// Four chapters that are too far apart for a link.
fn chapters(each: &str) -> String {
    format!("{each} {}\n\n", filler(500)).repeat(4)
}

#[test]
fn a_narrator_is_one_entity_across_gaps() {
    assert!(are_one(&chapters("Then [I] lost [my] oar."), "I", "my"));
    assert!(!are_one(&chapters("\"[I] lost [my] oar.\""), "I", "my"));
}

#[test]
fn an_occasional_i_is_no_narrator() {
    let text = format!("Then [I] left. {}So ends [my] tale.", filler(3000));
    assert!(!are_one(&text, "I", "my"));
}

#[test]
fn the_writers_of_letters_and_messages_are_not_one() {
    for each in [
        "Dear Aunt,\n\n[I] lost [my] oar.\n\nYours ever\n\n",
        "[I] thank you for [my] oar.",
    ] {
        assert!(!are_one(&chapters(each), "I", "my"), "{each}");
    }
    let text = format!(
        "From: Orla\n{}From: Bram\nSo ends [my] tale.",
        chapters("Then [I] left.")
    );
    assert!(!are_one(&text, "I", "my"));
}

#[test]
fn a_letter_within_a_narrative_has_its_own_writer() {
    let letter = "My dear Orla,\n\nHere is [my] oar.\n\nYours ever\n\n";
    let text = format!(
        "{}{letter}{}That cheered [me].",
        chapters("Then [I] left."),
        filler(100)
    );
    assert!(are_one(&text, "I", "me") && !are_one(&text, "I", "my"));
}

#[test]
fn a_narrator_is_nobody_whom_the_narrative_names() {
    let text = format!(
        "Then [Orla] came, and [I>0] left. {}",
        chapters("Then [I] left.")
    );
    assert!(!are_one(&text, "Orla", "I"));
    let text = format!(
        "They called me [Orla], and [I>0] left. {}",
        chapters("Then [I] left.")
    );
    assert!(are_one(&text, "Orla", "I"));
    let text = format!(
        "Then [I] left, and [he>0] came. {}",
        chapters("Then [I] left.")
    );
    assert!(!are_one(&text, "I", "he"));
}

#[test]
fn a_narrator_has_the_name_that_is_only_called_out() {
    let text = chapters("Then [I] met [Bram]. \"Oh, [God], look, [Bram]! Row, [Orla]!\"");
    assert!(are_one(&text, "I", "Orla"));
    assert!(!are_one(&text, "I", "Bram") && !are_one(&text, "I", "God"));
}
