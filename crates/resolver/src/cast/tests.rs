use triad_data::EntityType::{Geopolitical, Person};
use triad_data::{Annotation, Document, Quotation, ScoredEntity, Span};

use crate::Resolution;

#[test]
fn of_a_models_singletons_a_speaker_stays_an_entity_and_a_new_name_joins_the_cast() {
    let text = "In Oslo , Ilse met Orla and a boy . \" Hi , Ilse , \" said Bram to her .";
    let entity = |words: &[usize], entity_type| {
        let mentions = words.iter().map(|&at| (Span::new(at, at + 1), 1.0));
        ScoredEntity::new(mentions.collect(), Some(entity_type))
    };
    let mut entities = vec![entity(&[1], Geopolitical), entity(&[3, 19], Person)];
    entities.extend([5, 8, 13, 17].map(|word| entity(&[word], Person)));
    let said = vec![Quotation::new(Span::new(10, 16), Some(5))];
    let annotation = Annotation::new(entities, Some(said));
    let resolution = Resolution::new(Document::from_text("", text), annotation, false);

    let entities = resolution.entities().iter();
    let entities = Vec::from_iter(entities.map(|one| (one.id, one.name.as_str())));
    assert_eq!(entities, [(1, "Ilse"), (2, "Bram")]);
    assert_eq!(resolution.quotations().unwrap()[0].speaker, Some(2));
    let names = Vec::from_iter(resolution.cast().into_iter().map(|member| member.name));
    assert_eq!(names, ["Ilse", "Bram", "Orla"]);
}

#[test]
fn two_singletons_of_one_name_are_one_member() {
    let entity = |end| ScoredEntity::new(vec![(Span::new(1, end), 1.0)], Some(Person));
    let annotation = Annotation::new(vec![entity(3), entity(6)], None);
    let document = Document::from_text("", "Ask Ilse Marr, a welder.");
    assert_eq!(Resolution::new(document, annotation, false).cast().len(), 1);
}
