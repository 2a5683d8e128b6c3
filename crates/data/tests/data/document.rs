//! Documents built in code.

use triad_data::{Cause, Document, DocumentBuilder, Error, Span};

use crate::support::ends;

fn four_words() -> DocumentBuilder {
    Document::builder("d")
        .sentence(["a", "b"])
        .sentence(["c", "d"])
}

fn refusal(builder: DocumentBuilder) -> Cause {
    match builder.build() {
        Err(Error::InvalidDocument { cause, .. }) => cause,
        other => panic!("expected an invalid document, but got {other:?}"),
    }
}

#[test]
fn clusters_are_an_ordered_partition() {
    let word = |position| Span::inclusive(position, position);
    let builder = four_words().entity([word(3), word(1)]).entity([word(1)]);
    let document = builder
        .entity([word(3), word(2), word(0), word(0)])
        .build()
        .unwrap();
    assert_eq!(ends(&document), [[(0, 0), (2, 2)], [(1, 1), (3, 3)]]);
    assert_eq!(document.entities().len(), 3);
}

#[test]
fn speakers_who_are_all_unknown_are_absent() {
    assert_eq!(
        four_words().speakers([None; 4]).build().unwrap().speakers(),
        None
    );
}

#[test]
fn layers_and_spans_must_fit_the_words() {
    let short = Cause::LayerLength {
        layer: "tags",
        found: 1,
        expected: 4,
    };
    assert_eq!(refusal(four_words().tags(["NN"])), short);
    let outside = Cause::SpanOutOfRange {
        first: 3,
        last: 4,
        words: 4,
    };
    assert_eq!(refusal(four_words().entity([Span::new(3, 5)])), outside);
}
