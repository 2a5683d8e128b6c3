//! Corpora given by name, and checkouts of them.

use tempfile::TempDir;
use triad_data::{Corpus, CorpusSource, Error, Locations, Split};

use crate::support::folder_of;

/// A data folder with tiny checkouts. A document's one word tells which layer was read.
fn data_folder() -> TempDir {
    let splits = "# Splits\n\n## dev\n\n  * b\n## test\n  * c\n## test2\n  * absent\n## train\n  * a\n  * r\n";
    let mut files = vec![("gum/splits.md".to_owned(), splits.to_owned())];
    for (folder, word) in [("dep", "full"), ("coref/ontogum/conllu", "onto")] {
        for (id, genre) in [
            ("a", "news"),
            ("b", "fiction"),
            ("c", "court"),
            ("r", "reddit"),
        ] {
            let word = if genre == "reddit" { "____" } else { word };
            let header =
                format!("# newdoc id = {id}\n# meta::genre = {genre}\n# meta::title = Tides\n");
            let credit = "# meta::author = Ada\n# meta::sourceURL = https://example.org/?id=1\n";
            let row = format!("1\t{word}{}\tEntity=(1)\n", "\t_".repeat(7));
            files.push((format!("gum/{folder}/{id}.conllu"), header + credit + &row));
        }
    }
    for split in Split::ALL {
        let document = format!("#begin document ({split}_brat); part 0\nAda\t(0)\n#end document\n");
        files.push((format!("litbank/coref/conll/{split}_brat.conll"), document));
        let list = format!("lrec2020-coref/data/litbank_tenfold_splits/0/{split}.ids");
        files.push((list, format!("{split}_brat.tsv\n")));
    }
    folder_of(&files)
}

fn load(name: &str, data: &TempDir) -> Result<Corpus, Error> {
    Corpus::load(
        &name.into(),
        &Locations::default().with_data_dir(data.path()),
    )
}

#[test]
fn the_sample_needs_no_files_and_says_who_labelled_it() {
    let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
    assert!(corpus.credit().unwrap().contains("model-labelled") && corpus.notes().is_empty());
    for document in Split::ALL.iter().flat_map(|&split| corpus.split(split)) {
        assert!(document.genre().is_some() && corpus.quotable(document).is_some());
    }
}

#[test]
fn gum_follows_its_list_and_leaves_out_masked_documents() {
    let data = data_folder();
    for (name, word) in [("gum", "full"), ("ontogum", "onto")] {
        let corpus = load(name, &data).unwrap();
        assert_eq!(Split::ALL.map(|split| corpus.split(split).len()), [1, 1, 1]);
        assert_eq!(
            (corpus.name(), &*corpus.split(Split::Train)[0].words()[0]),
            (name, word)
        );
        assert_eq!(
            corpus.notes(),
            ["Left out 1 Reddit document, whose words are masked"]
        );
    }
}

#[test]
fn only_cc_by_texts_of_the_corpus_itself_are_quotable() {
    let data = data_folder();
    let corpus = load("ontogum", &data).unwrap();
    let [news, fiction, court] = Split::ALL.map(|split| corpus.quotable(&corpus.split(split)[0]));
    let credit =
        "\"Tides\" by Ada (https://example.org/?id=1), CC BY 2.5; annotations from GUM, CC BY 4.0";
    assert_eq!((news.as_deref(), fiction), (Some(credit), None));
    assert!(court.unwrap().contains("), CC BY 4.0;"));
    assert_eq!(
        load("litbank", &data)
            .unwrap()
            .quotable(&corpus.split(Split::Train)[0]),
        None
    );
}

#[test]
fn a_path_into_a_checkout_gives_the_named_corpus() {
    let data = data_folder();
    for (path, name) in [
        ("gum", "gum"),
        ("gum/dep", "gum"),
        ("gum/coref/ontogum", "ontogum"),
        ("gum/coref/ontogum/conllu/", "ontogum"),
        ("litbank", "litbank"),
        ("litbank/coref/conll", "litbank"),
    ] {
        let source = CorpusSource::from(data.path().join(path).to_str().unwrap());
        assert!(!source.is_named() && CorpusSource::from(name).is_named());
        let by_path = Corpus::load(&source, &Locations::default()).unwrap();
        let by_name = load(name, &data).unwrap();
        assert_eq!(
            (by_path.fingerprint(), by_path.credit()),
            (by_name.fingerprint(), by_name.credit())
        );
    }
}

#[test]
fn an_absent_corpus_is_unavailable_and_says_how_to_supply_it() {
    let error = load("ontogum", &TempDir::new().unwrap()).unwrap_err();
    assert!(error.is_unavailable());
    let message = error.to_string();
    assert!(message.contains("github.com/amir-zeldes/gum") && message.contains("TRIAD_DATA"));
}

#[test]
fn a_damaged_or_misnamed_corpus_is_no_reason_to_fall_back() {
    let data = data_folder();
    std::fs::remove_file(data.path().join("gum/dep/b.conllu")).unwrap();
    for (name, words) in [
        ("gum", "b.conllu: the file is missing"),
        ("ontonotes", "ontogum, gum, litbank, sample"),
        ("no/such/folder", "cannot read no/such/folder"),
    ] {
        let error = load(name, &data).unwrap_err();
        assert!(
            !error.is_unavailable() && error.to_string().contains(words),
            "{error}"
        );
    }
}

#[cfg(feature = "fetch")]
#[test]
fn the_data_folder_comes_before_the_fetcher() {
    let (data, cache) = (data_folder(), TempDir::new().unwrap());
    let locations =
        Locations::default().with_fetcher(triad_fetch::Fetcher::new(cache.path()).offline(true));
    let error = Corpus::load(&"litbank".into(), &locations).unwrap_err();
    assert!(
        error.is_unavailable() && error.to_string().contains("offline"),
        "{error}"
    );
    let corpus = Corpus::load(&"litbank".into(), &locations.with_data_dir(data.path())).unwrap();
    assert_eq!(corpus.split(Split::Dev)[0].id(), "dev_brat_0");
}
