//! Whether "her" is an object or a possessive, in a text without tags.

use crate::support::annotated;

/// The sentences in which "her" does not become `expected`. It always means Ilse.
fn failures<'a>(sentences: &[&'a str], expected: &str) -> Vec<&'a str> {
    let fails = |sentence: &&str| {
        let marked = format!("Ilse is here. {sentence}").replace("Ilse", "[1 Ilse]");
        let edits = annotated(&marked.replace(" her ", " [1 her] "))
            .rewrite()
            .edits;
        Vec::from_iter(edits.iter().map(|edit| &edit.replacement)) != [expected]
    };
    sentences.iter().copied().filter(fails).collect()
}

#[test]
fn it_is_an_object_before_a_second_object_a_complement_or_an_adverbial() {
    let sentences = [
        "It took her eleven years.",
        "The repair cost her £400.",
        "The repair cost her 400 euros.",
        "The trip took her hours.",
        "It took her three attempts to pass.",
        "The bank charged her interest.",
        "The board named her chief executive in June.",
        "The members elected her treasurer.",
        "They appointed her head of sales.",
        "They made her vice-president.",
        "We call her Illy.",
        "Critics called her brilliant.",
        "We consider her trustworthy.",
        "The jury found her guilty of fraud.",
        "The doctor gave her antibiotics.",
        "Tom sent her flowers.",
        "The firm offered her early retirement.",
        "Tom gave her good advice.",
        "Tom gave her two weeks' notice.",
        "Tom asked her questions.",
        "Tom asked her several difficult questions.",
        "Tom wished her luck.",
        "Tom showed her photos of the house.",
        "We drove her home.",
        "We met her last week.",
        "We rang her two days later.",
        "We helped her stand up.",
        "We helped her draft the letter.",
        "We kept her waiting.",
        "We kept her informed.",
        "The man who found her called an ambulance.",
        "We gave her first aid.",
        "We told her first.",
        "It made her feel old.",
        "We hired her full-time.",
        "We pay her monthly.",
        "We asked her not to come.",
        "We left her several messages.",
    ];
    assert_eq!(failures(&sentences, "Ilse"), [""; 0]);
}

#[test]
fn it_is_a_possessive_before_a_noun_that_needs_one_and_after_its_own_subject() {
    let sentences = [
        "We took her two children to school.",
        "Ilse took her time.",
        "The board named her successor in June.",
        "Ilse named her chief executive in June.",
        "We called her manager.",
        "Tom sent her report to the board.",
        "Tom sent her documents to the board.",
        "Ilse gave her two weeks' notice.",
        "Tom took her advice.",
        "Tom gave her parents a lift.",
        "Tom asked her colleagues.",
        "Ilse came in and showed her photos of the house.",
        "Ilse wanted to show her photos.",
        "Ilse fell on the ice and hurt her back.",
        "The doctor examined her back.",
        "Ilse sold her home.",
        "Thieves ransacked her home.",
        "Ilse turned her back on us.",
        "Ilse spent her last week in Rome.",
        "We helped her mother.",
        "We saw her report.",
        "We read her will.",
        "Ilse met her in-laws.",
        "Ilse began her two-year contract.",
        "Ilse led her long and happy life.",
        "Ilse sold her \"lucky\" hat.",
        "We let her lease expire.",
        "Ilse had two sons. Tom was her first.",
        "Ilse waived her right to appeal.",
        "Ilse kept her cool.",
    ];
    assert_eq!(failures(&sentences, "Ilse's"), [""; 0]);
}
