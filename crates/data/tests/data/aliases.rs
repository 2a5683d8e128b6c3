//! An entity's name, aliases and pronouns, and the kinds of mentions in raw text.

use triad_data::{Document, Entity, MentionKind, Span};

/// A text, and the entity of all that is in brackets.
fn marked(text: &str) -> (Document, Entity) {
    let document = Document::from_text("", text.replace(['[', ']'], ""));
    let layout = document.layout();
    let starts = (0..document.words().len()).map(|at| layout.bytes(Span::new(at, at + 1)).start);
    let starts = Vec::from_iter(starts);
    let brackets = text.match_indices(['[', ']']).enumerate();
    let edges = brackets.map(|(count, (byte, _))| starts.partition_point(|&at| at < byte - count));
    let edges = Vec::from_iter(edges);
    let mentions = edges.chunks(2).map(|at| Span::new(at[0], at[1]).into());
    let entity = Entity::new(mentions.collect());
    (document, entity)
}

fn name(text: &str) -> String {
    let (document, entity) = marked(text);
    document.name_of(&entity)
}

fn aliases(text: &str) -> Vec<String> {
    let (document, entity) = marked(text);
    document.aliases(&entity)
}

/// The name of an entity with these mentions, each in the middle of a sentence.
fn name_among(mentions: &[&str]) -> String {
    let sentence = |mention| format!("We saw [{mention}] again. ");
    name(&String::from_iter(mentions.iter().map(sentence)))
}

#[test]
fn a_capital_makes_a_name_only_at_the_head_and_where_its_place_does_not_explain_it() {
    let names = [
        "[Ilse] left.",
        "[Ilse's] boat sank.",
        "[Ilse herself] left.",
        "[Rose] rose.",
        "[Barclays] fell.",
        "[NASA] agreed.",
        "[Florence] left. We missed Florence.",
        "We saw [Apollo 11] land.",
        "We use [eBay] often.",
        "We met [her tutor, Ilse Marr].",
        "We met [Mr. and Mrs. Marr].",
    ];
    let nominals = [
        "[Engineers] came.",
        "[Protesters] came.",
        "[Otters] are shy.",
        "[Moss] grew on moss.",
        "[Nobody] came.",
        "She said, \"[Rain] is coming.\"",
        "[Ilse's boat] sank.",
        "[Letters of Ilse] were found.",
        "We read [a letter about Ilse].",
        "We met [an Italian].",
        "We met [Ilse and her son].",
        "We saw [the man following Ilse].",
        "We asked [Bank of Oslo staff].",
        "Thank you, [Sir].",
    ];
    for (texts, kind) in [
        (&names[..], MentionKind::Name),
        (&nominals, MentionKind::Other),
    ] {
        for text in texts {
            let (document, entity) = marked(text);
            assert_eq!(document.kind(&entity.mentions()[0]), kind, "{text}");
        }
    }
}

#[test]
fn an_alias_is_the_name_alone() {
    for (mention, alias) in [
        ("My dear Ilse", "Ilse"),
        ("Poor Ilse's", "Ilse"),
        ("Old Mr. Marr", "Mr. Marr"),
        ("Little Rock", "Little Rock"),
        ("Ilse Marr, a welder", "Ilse Marr"),
        ("Susan Marr of Oslo", "Susan Marr"),
        ("A man called Bram", "Bram"),
        ("Oslo Mayor Ilse Marr", "Ilse Marr"),
        ("Bank of Oslo governor Ilse Marr", "Ilse Marr"),
        ("The Bank of the North", "The Bank of the North"),
        ("St Anne's College", "St Anne's College"),
        ("Lady Ilse de Marr", "Lady Ilse de Marr"),
        ("Bram Marr, Jr.", "Bram Marr, Jr."),
        ("Mei-Ling", "Mei-Ling"),
        ("Ilse\nMarr", "Ilse Marr"),
    ] {
        assert_eq!(aliases(&format!("[{mention}] was there.")), [alias]);
    }
}

#[test]
fn aliases_are_distinct_and_the_most_frequent_comes_first() {
    let text = "[Ms Marr] rows. Go, [ILSE]! [She] is [a welder]. [Poor Ilse] lost [Ilse's] oar. \
                So did [Ms. Marr].";
    assert_eq!(aliases(text), ["Ilse", "Ms Marr"]);
    let text = "[Only Marr] rows, and only [Marr] swims.";
    assert_eq!(aliases(text), ["Marr"]);
    assert_eq!(
        aliases("[The Petrel] sank. We miss [the Petrel]."),
        ["the Petrel"]
    );
    assert_eq!(aliases("[Engineers] came, and [they] left."), [""; 0]);
}

#[test]
fn the_name_is_the_full_form_of_the_most_frequent_alias() {
    for (mentions, expected) in [
        (&["a welder", "my dear Ilse"][..], "Ilse"),
        (
            &["Ilse", "Ilse", "Miss Ilse Marr", "Ilse Marr"],
            "Ilse Marr",
        ),
        (&["Mr. Marr", "Marr", "Mr. Marr"], "Mr. Marr"),
        (&["Maggie", "Maggie", "Margaret Marr"], "Margaret Marr"),
        (
            &["the NRC", "the NRC", "the Nordic Rowing Club"],
            "the Nordic Rowing Club",
        ),
        (
            &["Marlow Ltd", "the Supplier", "the Supplier"],
            "Marlow Ltd",
        ),
        (&["Greta Venn", "Ilse", "Ilse"], "Ilse"),
        (&["Ilse", "Ilse and Bram"], "Ilse"),
        (&["her", "a welder", "the woman"], "a welder"),
    ] {
        assert_eq!(name_among(mentions), expected);
    }
}

#[test]
fn a_full_name_that_occurs_once_among_many_counts_only_as_an_introduction() {
    let many = ["Mrs. Marr"; 30];
    assert_eq!(
        name_among(&[&many[..], &["Ilse Marr"]].concat()),
        "Mrs. Marr"
    );
    assert_eq!(
        name_among(&[&["Ilse Marr"], &many[..]].concat()),
        "Ilse Marr"
    );
}

#[test]
fn the_pronouns_are_the_most_frequent_of_the_third_person() {
    for (text, expected) in [
        (
            "[Her] oar hit [him], so [she] said [I], [I], [I].",
            Some("she"),
        ),
        ("[They] sold [its] boats.", Some("it")),
        ("[Their] boat sank.", Some("they")),
        ("[We] in [IT] like [this].", None),
    ] {
        let (document, entity) = marked(text);
        assert_eq!(document.pronouns(&entity), expected, "{text}");
    }
}

#[test]
fn any_span_has_a_kind_and_a_name() {
    let text = "The - of the , and 's ’ A of the B - c de 1 , Jr. _ __X__ Dear dear Mr. ( I İ for";
    let document = Document::from_text("", text);
    for end in 1..=document.words().len() {
        for start in 0..end {
            let entity = Entity::new(vec![Span::new(start, end).into()]);
            let is_name = document.kind(&entity.mentions()[0]) == MentionKind::Name;
            assert_eq!(document.aliases(&entity).len(), usize::from(is_name));
            assert!(!document.name_of(&entity).is_empty());
        }
    }
}
