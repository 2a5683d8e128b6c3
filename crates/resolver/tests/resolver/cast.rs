//! The cast of annotated texts.

use serde_json::{Value, json};
use triad_resolver::{Cast, CastMember, EntityType, MentionKind, Resolution};

use crate::support::{annotated, read};

/// `marked` is as for [`annotated`]. Each entity has one of the `types`, and each pair of straight
/// marks one of the `speakers`, both in the order of the text.
fn record(id: &str, marked: &str, types: &[&str], speakers: &[usize]) -> Value {
    let resolution = annotated(marked);
    let mut entities = json!(resolution.entities());
    for (at, label) in types.iter().enumerate() {
        entities[at]["type"] = json!(label);
    }
    let signs = resolution.text().chars().enumerate();
    let marks = Vec::from_iter(signs.filter(|&(_, sign)| sign == '"').map(|(at, _)| at));
    let quotation = |(ends, speaker): (&[usize], &usize)| json!({"start": ends[0], "end": ends[1] + 1, "speaker": speaker});
    let quotations = Vec::from_iter(marks.chunks(2).zip(speakers).map(quotation));
    json!({"id": id, "text": resolution.text(), "entities": entities, "quotations": quotations})
}

fn typed(marked: &str, types: &[&str], speakers: &[usize]) -> Resolution {
    read(&record("d", marked, types, speakers))
}

fn names(resolution: &Resolution) -> Vec<String> {
    (resolution.cast().into_iter().map(|member| member.name)).collect()
}

/// Each text is a document whose entities have this type. Its id is its position.
fn joined(texts: &[&str], label: &str) -> Vec<CastMember> {
    let mut cast = Cast::default();
    for (at, text) in texts.iter().enumerate() {
        let types = vec![label; annotated(text).entities().len()];
        cast.add(read(&record(&at.to_string(), text, &types, &[])).cast());
    }
    cast.members()
}

fn places(texts: &[&str], label: &str) -> Vec<String> {
    let members = joined(texts, label).into_iter();
    let mut places = Vec::from_iter(members.map(|member| member.documents.concat()));
    places.sort();
    places
}

#[test]
fn given_types_and_speakers_follow_their_entities_into_the_order_of_the_text() {
    let resolution = read(&json!({
        "text": "🙂 \"Oslo,\" said Ilse's tutor.",
        "entities": [
            {"id": 5, "type": "PER", "mentions": [{"start": 15, "end": 27}]},
            {"id": 6, "type": "GPE", "mentions": [{"start": 3, "end": 7}]},
        ],
        "quotations": [{"start": 2, "end": 9, "speaker": 5}],
    }));
    let entities = resolution.entities().iter();
    let found = Vec::from_iter(entities.map(|one| (one.entity_type, one.mentions[0].kind)));
    let (place, person) = (Some(EntityType::Geopolitical), Some(EntityType::Person));
    assert_eq!(
        found,
        [(place, MentionKind::Name), (person, MentionKind::Other)]
    );
    let quotations = resolution.quotations().unwrap();
    assert_eq!(
        json!(quotations),
        json!([{"start": 2, "end": 9, "speaker": 2}])
    );
    assert_eq!(&resolution.text()[quotations[0].bytes.clone()], "\"Oslo,\"");
    assert_eq!(
        resolution.annotation().quotations.unwrap()[0].speaker,
        Some(1)
    );
    assert_eq!(annotated("\"Oslo,\" said [1 Ilse].").quotations(), None);
}

#[test]
fn people_and_organisations_are_listed_by_frequency() {
    let text = "[1 Northgale Bank] is in [2 Oslo]. \"[3 I] left,\" said [3 Ilse Marr]. \
                [3 Ilse] took [3 her] coat.";
    let cast = typed(text, &["ORG", "GPE", "PER"], &[3]).cast();
    let expected = json!([
        {"name": "Ilse Marr", "type": "PER", "aliases": ["Ilse Marr", "Ilse"], "pronouns": "she",
         "mentions": 4, "quotations": 1, "documents": ["d"]},
        {"name": "Northgale Bank", "type": "ORG", "aliases": ["Northgale Bank"], "pronouns": null,
         "mentions": 1, "quotations": 0, "documents": ["d"]},
    ]);
    assert_eq!(json!(cast), expected);
}

#[test]
fn one_without_a_name_needs_a_part_to_play() {
    let text = "[1 My] day began when [2 the doctor] took [2 her] hat and [1 I] woke. [3 He] left \
                [3 his] dog with [4 a boy]. \"[5 I] lost [5 my] way,\" said [6 a porter].";
    let types = ["PER"; 6];
    assert_eq!(
        names(&typed(text, &types, &[6])),
        ["I", "the doctor", "a porter"]
    );
    let book = format!("{text} {}", "Then [7 Ilse] sang. ".repeat(300));
    assert_eq!(
        names(&typed(&book, &["PER"; 7], &[6])),
        ["Ilse", "a porter"]
    );
    let fable = "Then [1 he] walked on. ".repeat(20);
    assert_eq!(names(&typed(&fable, &["PER"], &[])), ["he"]);
}

#[test]
fn a_speakers_label_names_one_who_is_only_i() {
    let said = json!([{"speaker": "Agent", "text": "I lost my pen."}]);
    let resolution = read(&json!({"utterances": said, "clusters": [[[0, 1], [7, 9]]]}));
    assert_eq!(names(&resolution), ["Agent"]);
}

#[test]
fn without_types_every_name_is_listed_and_a_description_only_of_a_person() {
    let text = "In [1 Oslo], [2 the doctor] sold [3 the boat] because [2 she] hated [3 it].";
    assert_eq!(names(&annotated(text)), ["the doctor", "Oslo"]);
}

#[test]
fn documents_add_up_by_name() {
    let texts = [
        "We met [1 Dr. Ilse Marr].",
        "We met [1 Ilse Marr]. [1 Ilse] took [1 her] coat.",
    ];
    let expected = json!([{"name": "Ilse Marr", "type": "PER", "pronouns": "she", "mentions": 4,
        "aliases": ["Ilse Marr", "Ilse", "Dr. Ilse Marr"], "quotations": 0, "documents": ["0", "1"]}]);
    assert_eq!(json!(joined(&texts, "PER")), expected);
    let bank = [
        "We sued [1 the Northgale Bank].",
        "We sued [1 NORTHGALE BANK].",
    ];
    assert_eq!(places(&bank, "ORG"), ["01"]);
}

#[test]
fn different_people_are_not_joined() {
    for (one, other) in [
        (
            "[1 Ilse Marr], and [1 Marr] sat",
            "[1 Bram Marr], and [1 Marr] sat",
        ),
        ("[1 Ilse Marr], and [1 Marr] sat", "[1 Marr]"),
        ("[1 Mr. Marr]", "[1 Mrs. Marr]"),
        ("[1 Dr. Van Marr]", "[1 Captain Van Marr]"),
        ("[1 Bram Marr]", "[1 Mrs. Bram Marr]"),
        (
            "[1 Robin Marr] and [1 his] dog",
            "[1 Robin Marr] and [1 her] cat",
        ),
        (
            "[1 the doctor] and [1 his] dog",
            "[1 the doctor] and [1 his] cat",
        ),
        ("[1 my] dog and [1 my] cat", "[1 my] dog and [1 my] cat"),
    ] {
        let texts = [one, other].map(|text| format!("We met {text}."));
        assert_eq!(places(&[&texts[0], &texts[1]], "PER"), ["0", "1"], "{one}");
    }
    let firms = [
        "We sued [1 Major Freight Lines].",
        "We sued [1 Freight Lines].",
    ];
    assert_eq!(places(&firms, "ORG"), ["0", "1"]);
    let namesakes = ["We met [1 Bram] and another [2 Bram].", "We met [1 Bram]."];
    assert_eq!(places(&namesakes, "PER"), ["0", "01"]);
}

#[test]
fn a_person_is_not_joined_to_a_firm_of_that_name() {
    let mut cast = Cast::default();
    for label in ["PER", "ORG"] {
        cast.add(typed("We sued [1 Marlow].", &[label], &[]).cast());
    }
    assert_eq!(cast.members().len(), 2);
}

#[test]
fn two_people_together_are_no_member_unless_they_speak() {
    let text = "\"No,\" [1 Ilse and Bram] told [2 Marr and Venn] and [3 Orla and Anneke].";
    let resolution = typed(text, &["PER", "ORG", "PER"], &[1]);
    assert_eq!(names(&resolution), ["Ilse and Bram", "Marr and Venn"]);
}
