use triad_data::{Annotation, Document, ScoredEntity, Span};

use super::*;

/// Each entity is its mentions, as their first word, their end and their score.
fn scored(text: &str, entities: &[&[(usize, usize, f32)]]) -> Resolution {
    let mention = |&(start, end, score): &(usize, usize, f32)| (Span::new(start, end), score);
    let groups = entities.iter().map(|all| all.iter().map(mention).collect());
    let entities = groups.map(|mentions| ScoredEntity::new(mentions, None));
    let annotation = Annotation::new(entities.collect(), None);
    Resolution::new(Document::from_text("", text), annotation, false)
}

fn edits(resolution: &Resolution, min_score: f64) -> Vec<(String, f64)> {
    let options = RewriteOptions::default().min_score(min_score).unwrap();
    let edits = resolution.rewrite_with(&options).edits.into_iter();
    edits.map(|edit| (edit.replacement, edit.score)).collect()
}

#[test]
fn the_minimum_is_compared_with_the_score_as_it_is_shown() {
    let resolution = scored(
        "Ilse said she sold her kayak",
        &[&[(0, 1, 1.0), (2, 3, 0.8349), (4, 5, 0.0)]],
    );
    let (subject, owner) = (("Ilse".to_owned(), 0.83), ("Ilse's".to_owned(), 0.0));
    assert_eq!(edits(&resolution, 0.0), [subject.clone(), owner]);
    assert_eq!(edits(&resolution, 0.83), [subject]);
    assert_eq!(edits(&resolution, 0.834), []);
}

#[test]
fn a_name_with_an_owner_is_as_sure_as_both_links_or_goes_without_the_owner() {
    let resolution = scored(
        "Bram met his tutor and she smiled",
        &[&[(0, 1, 1.0), (2, 3, 0.8)], &[(2, 4, 1.0), (5, 6, 0.9)]],
    );
    assert_eq!(edits(&resolution, 0.7)[1], ("Bram's tutor".into(), 0.72));
    assert_eq!(edits(&resolution, 0.8)[1], ("the tutor".into(), 0.9));
    assert_eq!(edits(&resolution, 0.9), [("the tutor".into(), 0.9)]);
}

#[test]
fn a_name_from_another_mention_is_as_sure_as_that_one() {
    let resolution = scored(
        "We hired one of them , a welder , and she starts today",
        &[&[(2, 5, 1.0), (6, 8, 0.5), (10, 11, 0.9)]],
    );
    assert_eq!(edits(&resolution, 0.0), [("the welder".into(), 0.45)]);
}

#[test]
fn a_minimum_is_a_probability_and_a_style_is_read_by_its_name() {
    for wrong in [-0.01, 1.01, f64::NAN, f64::INFINITY] {
        assert!(RewriteOptions::default().min_score(wrong).is_err());
    }
    for &style in Style::ALL {
        assert_eq!(style.name().parse::<Style>().unwrap(), style);
    }
    assert!("bracket".parse::<Style>().is_err());
}

#[test]
fn code_in_a_chat_stays() {
    let turns = [
        (Some("user"), "Ilse left."),
        (Some("bot"), "Run ` print her ` for her."),
    ];
    let document = Document::from_utterances("", turns);
    let words = document.words().iter().enumerate();
    let mentions = words.filter(|(_, word)| ["Ilse", "her"].contains(&word.as_str()));
    let mentions = Vec::from_iter(mentions.map(|(at, _)| (Span::new(at, at + 1), 1.0)));
    assert_eq!(mentions.len(), 3);
    let annotation = Annotation::new(vec![ScoredEntity::new(mentions, None)], None);
    let rewritten = Resolution::new(document, annotation, false).rewrite();
    assert_eq!(rewritten.text, "Ilse left.\nRun ` print her ` for Ilse.");
}
