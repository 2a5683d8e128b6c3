//! GAP's files.

use triad_data::{Error, Gap, Locations, Span, Split};

use crate::support::{assert_refused, folder_of, quoted};

const HEADER: &str =
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n";
const ROW: &str = "1\tZoë Marr's tutor met Noor. Her kayak sank.\tHer\t27\tZoë Marr\t0\tTRUE\tNoor\t21\tFALSE\t-\n";

fn load(development: &str) -> Result<Gap, Error> {
    let folder = folder_of(&[
        ("gap-coreference/gap-development.tsv", development),
        (
            "gap-coreference/gap-validation.tsv",
            &format!("{HEADER}{ROW}"),
        ),
    ]);
    Gap::load(&Locations::default().with_data_dir(folder.path()))
}

#[test]
fn offsets_count_characters_and_a_mention_takes_its_possessive() {
    // The last row that is held out shares its page with the first row.
    let rows = (1..=24).map(|at| ROW.replace("\t-", &format!("\tpage{}", at % 23)));
    let file = HEADER.to_owned() + &String::from_iter(rows);
    let gap = load(&file).unwrap();
    assert_eq!(Split::ALL.map(|split| gap.split(split).len()), [21, 2, 1]);
    let snippet = &gap.split(Split::Dev)[0];
    assert_eq!(
        snippet.names,
        [(Span::new(0, 2), true), (Span::new(5, 6), false)]
    );
    assert!(snippet.is_feminine && snippet.pronoun == Span::new(7, 8));
    let mut entities = quoted(&snippet.document, snippet.document.entities());
    entities[0].sort();
    assert_eq!(entities, [&["Her", "Zoë Marr's"][..], &["Noor"]]);

    let from_windows = format!("\u{feff}{}\r\n", file.replace('\n', "\r\n"));
    assert_eq!(
        load(&from_windows).unwrap().split(Split::Dev),
        gap.split(Split::Dev)
    );
}

#[test]
fn a_bad_row_is_refused_by_its_line() {
    for (from, to, message) in [
        ("\t27\t", "\t28\t", "does not have `Her` at the offset 28"),
        ("\t27\t", "\t999\t", "at the offset 999"),
        ("TRUE", "yes", "`yes` is neither TRUE nor FALSE"),
        ("\tNoor\t", "\t", "this has 10"),
    ] {
        let file = format!("{HEADER}{ROW}{}", ROW.replace(from, to));
        assert_refused(load(&file), 3, message);
    }
    assert_refused(load(ROW), 1, "not the header");
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA"]
fn gap_has_its_known_counts_and_as_many_pronouns_of_each_gender() {
    let gap = Gap::load(&Locations::from_env()).unwrap();
    assert_eq!(
        Split::ALL.map(|split| gap.split(split).len()),
        [1750, 210, 454]
    );
    let feminine = gap
        .split(Split::Test)
        .iter()
        .filter(|snippet| snippet.is_feminine);
    assert_eq!(feminine.count(), 227);
}
