use super::*;

#[test]
fn a_quoted_i_is_the_subject_of_the_speech_verb() {
    for text in [
        "\"[I] lost,\" [Tove] admitted.",
        "“Can [I] go?” asked [the girl].",
        "[Tove] said: \"[My] feet hurt.\"",
        "\"Well,\" said [Tove], \"[I] lost.\"",
        "\"Go on.\n\n\"[I] stay,\" [she] added.",
        "\"It is late,\" [she] said. \"[I] must go.\"",
    ] {
        assert_entities(text, &[&[0, 1]]);
    }
    assert_entities(
        "\"[I] won,\" [Tove] said. \"[I>0] lost,\" [Orla>2] replied.",
        &[&[0, 1], &[2, 3]],
    );
    assert_entities(
        "[Tove] asked, \"Am [I] late?\" [Cor] answered, \"No.\"",
        &[&[0, 1]],
    );
    assert_entities("[Tove] sat. \"[I] won,\" [she>1>0] said.", &[&[0, 1, 2]]);
}

#[test]
fn a_speech_verb_elsewhere_names_no_speaker() {
    for text in [
        "\"[I] lost.\" [Tove] said nothing.",
        "\"Who won?\" asked [Tove].\n\"[I] did.\"",
        "\"[I] lost,\" and [Tove] smiled.",
        "[It] said: \"[I] am out.\"",
    ] {
        assert_entities(text, &[]);
    }
}

#[test]
fn a_quoted_he_or_you_is_not_the_speaker() {
    assert_entities(
        "[Cor] met [Kit]. \"[He>1] is late,\" [he>2>0] said.",
        &[&[0, 3], &[1, 2]],
    );
    assert_entities("[Cor] sat. \"[You>0] won,\" [Cor] said.", &[&[0, 2]]);
}

#[test]
fn in_a_chat_of_two_you_is_the_other() {
    for [kit, jo] in [["Kit", "Jo"], ["kit", "jo"]] {
        assert_entities(
            &format!("[{kit}]: [I] left.\n[{jo}]: [I>1>0] stayed.\n[{kit}]: [You>4>0] won."),
            &[&[0, 1, 4], &[2, 3, 5]],
        );
    }
}

#[test]
fn in_a_chat_of_three_you_is_anyone_but_the_speaker() {
    assert_entities(
        "[Kit]: [I] left.\n[Jo]: [I] stayed.\n[Al]: Oh.\n[Kit]: [You>5>0>2] won.",
        &[&[0, 1, 5], &[2, 3, 6]],
    );
}

#[test]
fn given_speakers_are_constrained_like_those_of_a_chat() {
    let words = ["I", "asked", "Jo", "you", "saw", "me", "you", "did"];
    let speakers = ["Kit", "Kit", "Kit", "Jo", "Jo", "Jo", "Kit", "Kit"].map(Some);
    let document = Document::builder("").sentence(words).speakers(speakers);
    let links = [(0, &[][..]), (2, &[]), (3, &[1]), (5, &[2]), (6, &[2])];
    let candidates = links.map(|(at, antecedents)| Candidate {
        span: Span::new(at, at + 1),
        antecedents,
        mention_probability: 0.9,
        types: None,
    });
    let found = decode(&document.build().unwrap(), &candidates);
    assert_eq!(found, [vec![0, 2], vec![1, 3, 4]]);
}

#[test]
fn a_speaker_is_not_their_own_he_or_she() {
    assert_entities(
        "[Kit]: [I] met [the vet].\n[Jo]: [I] did too.\n[Kit]: [She>0>2] is kind.",
        &[&[0, 1, 5], &[2, 6], &[3, 4]],
    );
}
