//! Rewriting, given the right entities.

use triad_resolver::{RewriteOptions, Style};

use crate::support::{TABLE, annotated, assert_rewrites, read};

#[test]
fn third_person_pronouns_become_names() {
    assert_rewrites(&TABLE);
}

#[test]
fn her_is_a_possessive_only_before_a_noun_phrase() {
    assert_rewrites(&[
        (
            "[1 Ilse] said Bram gave [1 her] the oar.",
            "Ilse said Bram gave Ilse the oar.",
        ),
        (
            "[1 Ilse] asked, and Bram let [1 her] row.",
            "Ilse asked, and Bram let Ilse row.",
        ),
        (
            "[1 Ilse] rang. Bram called [1 her] back.",
            "Ilse rang. Bram called Ilse back.",
        ),
        ("[1 Ilse] lay on [1 her] back.", "Ilse lay on Ilse's back."),
        (
            "[1 Ilse] won. We thanked [1 her] warmly.",
            "Ilse won. We thanked Ilse warmly.",
        ),
        (
            "[1 Ilse] sold [1 her] newly painted boat.",
            "Ilse sold Ilse's newly painted boat.",
        ),
        (
            "[1 Ilse] met [1 her] family. It is [1 hers].",
            "Ilse met Ilse's family. It is Ilse's.",
        ),
    ]);
}

#[test]
fn a_contraction_is_spelled_out_where_it_has_one_meaning() {
    assert_rewrites(&[
        (
            "[1 Bram] says [1 he]'s been ill.",
            "Bram says Bram has been ill.",
        ),
        (
            "[1 Bram] says [1 he]'s not a cook.",
            "Bram says Bram is not a cook.",
        ),
        (
            "[1 Bram] says [1 he]'s finished.",
            "Bram says Bram's finished.",
        ),
        (
            "[1 Bram] said [1 he]'d gone, and [1 he]'d stay.",
            "Bram said Bram had gone, and Bram would stay.",
        ),
        (
            "[1 Bram]’s sure [1 he]’ll find [1 his] hat.",
            "Bram’s sure Bram will find Bram’s hat.",
        ),
    ]);
}

#[test]
fn a_name_is_cut_to_its_core_and_fits_its_new_place() {
    assert_rewrites(&[
        (
            "[1 James's] boat sank. [1 His] oar floats.",
            "James's boat sank. James's oar floats.",
        ),
        (
            "[1 The men] lost [1 their] way.",
            "The men lost the men's way.",
        ),
        (
            "We met [1 a welder]. [1 She] left.",
            "We met a welder. The welder left.",
        ),
        (
            "We met [1 our tutor, Ilse Marr]. [1 She] left.",
            "We met our tutor, Ilse Marr. Ilse Marr left.",
        ),
        (
            "[1 Ilse, Bram and Cor] came. [1 They] ate.",
            "Ilse, Bram and Cor came. Ilse, Bram and Cor ate.",
        ),
        (
            "[1 A big, red boat] sank. We saw [1 it].",
            "A big, red boat sank. We saw the big, red boat.",
        ),
        (
            "[1 A welder] came. [1 Ilse] says [1 she] won.",
            "A welder came. Ilse says Ilse won.",
        ),
        ("I like [1 eBay]. [1 It] works.", "I like eBay. eBay works."),
        (
            "[1 Bram] won. [2 [1 His] tutor] says [2 she] knew.",
            "Bram won. Bram's tutor says Bram's tutor knew.",
        ),
    ]);
}

#[test]
fn every_other_byte_stays() {
    assert_rewrites(&[(
        "[1 Acme] says that [1 they]\nhave paid.",
        "Acme says that they\nhave paid.",
    )]);
    assert_rewrites(&[(
        "\u{feff}🙂 [1 Zoe\u{308}\u{a0}Marr]  left.\r\n\r\n\t[1 She] ran",
        "\u{feff}🙂 Zoe\u{308}\u{a0}Marr  left.\r\n\r\n\tZoe\u{308} Marr ran",
    )]);
}

#[test]
fn a_name_that_would_hold_itself_or_is_a_verb_is_not_used() {
    assert_rewrites(&[
        (
            "[1 A man with [1 his] hat] left.",
            "A man with his hat left.",
        ),
        (
            "Prices [1 dropped]. [1 It] hurt.",
            "Prices dropped. It hurt.",
        ),
        (
            "[1 [2 Her] son] met [2 [1 his] mother].",
            "Her son met his mother.",
        ),
    ]);
}

#[test]
fn a_name_keeps_its_capital_though_its_first_word_is_a_common_one() {
    assert_rewrites(&[
        (
            "[1 Bill Marr] paid the bill. I saw [1 him].",
            "Bill Marr paid the bill. I saw Bill Marr.",
        ),
        (
            "[1 Bank of Oslo] is a bank. I use [1 it].",
            "Bank of Oslo is a bank. I use Bank of Oslo.",
        ),
        (
            "[1 Red boats] are red. I like [1 them].",
            "Red boats are red. I like red boats.",
        ),
    ]);
}

#[test]
fn complements_and_irregular_verbs_are_known() {
    assert_rewrites(&[
        (
            "[1 Ilse] won. That made [1 her] happy.",
            "Ilse won. That made Ilse happy.",
        ),
        (
            "[1 Ilse] hid [1 her] happy face.",
            "Ilse hid Ilse's happy face.",
        ),
        (
            "[1 Ilse] rose. I saw [1 her] leave.",
            "Ilse rose. I saw Ilse leave.",
        ),
        ("[1 Ilse] took [1 her] leave.", "Ilse took Ilse's leave."),
        (
            "[1 Bram] said [1 he]'d proceed.",
            "Bram said Bram would proceed.",
        ),
        ("[1 Bram] says [1 he]'s slept.", "Bram says Bram has slept."),
        ("Bram [1 flew]. I liked [1 it].", "Bram flew. I liked it."),
    ]);
}

#[test]
fn annotating_keeps_the_pronoun_and_serves_where_no_name_can_stand() {
    let options = RewriteOptions::default().style(Style::Annotate);
    for (marked, expected) in [
        (
            "[1 Ilse] sold [1 her] kayak. We thanked [1 her].",
            "Ilse sold her [Ilse's] kayak. We thanked her [Ilse].",
        ),
        (
            "[1 A man] came. [1 He]'s late.",
            "A man came. He's [the man] late.",
        ),
        (
            "[1 The pump] works, doesn't [1 it]?",
            "The pump works, doesn't it [the pump]?",
        ),
        (
            "[1 Acme] rang. Do [1 they] know?",
            "Acme rang. Do they [Acme] know?",
        ),
        (
            "[1 Bram] met [2 [1 his] tutor]. [2 She] left.",
            "Bram met his [Bram's] tutor. She [Bram's tutor] left.",
        ),
        (
            "[1 Each party] bears [1 its] costs.",
            "Each party bears its costs.",
        ),
    ] {
        assert_eq!(annotated(marked).rewrite_with(&options).text, expected);
    }
}

#[test]
fn a_name_that_the_input_gives_is_used() {
    let rewritten = |name: serde_json::Value| {
        let mentions = serde_json::json!([{"start": 0, "end": 9}, {"start": 15, "end": 18}]);
        let entities = serde_json::json!([{"mentions": []}, {"name": name, "mentions": mentions}]);
        let line = serde_json::json!({"text": "A chemist sold her kayak.", "entities": entities});
        let edit = read(&line).rewrite().edits.remove(0);
        (edit.replacement, edit.source.is_some())
    };
    assert_eq!(
        rewritten("Ilse\nMarr".into()),
        ("Ilse Marr's".into(), false)
    );
    let entities =
        serde_json::json!([{"name": "x".repeat(301), "mentions": [{"start": 0, "end": 2}]}]);
    let line = serde_json::json!({"text": "He left.", "entities": entities});
    assert_eq!(read(&line).rewrite().edits, []);
    // The first is the name that `triad resolve` writes.
    for name in [
        "A chemist".into(),
        " ".into(),
        7.into(),
        serde_json::Value::Null,
    ] {
        assert_eq!(rewritten(name), ("the chemist's".into(), true));
    }
}
