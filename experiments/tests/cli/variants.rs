use std::path::Path;

use crate::sandbox::{QUICK, Sandbox, assert_has, cell, ends_with, number};

const NARROW: &str =
    "base = 'triad-40'\ndescription = 'étroit <b>|'\n\n[network]\npair.layers = [8, 4]\n";

#[test]
fn a_variant_is_a_row_against_its_base_and_is_trained_only_if_it_must_be() {
    let sandbox = Sandbox::new();
    sandbox.write("narrow.toml", NARROW);
    sandbox.write(
        "b.toml",
        "name = 'short'\nbase = 'narrow'\nwindow = 3\npooling = 'max'",
    );
    sandbox.write(
        "same.toml",
        "base = 'triad'\nnetwork.window = 15\nschedule.weight_averaging = false",
    );
    sandbox.write(
        "few.toml",
        "base = 'span-ranking'\nnetwork.pairs.projection = false",
    );
    let variants = "--variant narrow.toml --variant b.toml --variant same.toml --variant few.toml";
    let said = sandbox.run(&format!("table3 {QUICK} {variants}"));
    assert_has(
        &said,
        &["narrow: 6 epochs to train", "few: 4 epochs to train"],
    );
    assert!(
        !said.contains("short:") && !said.contains("same:"),
        "{said}"
    );
    let rows = sandbox.rows("out/sample/table3.csv");
    for (variant, base) in [
        ("narrow", "triad-40"),
        ("short", "narrow"),
        ("few", "span-ranking"),
    ] {
        assert_eq!(cell(&rows, variant, "baseline"), base);
        let expected = number(&rows, variant, "conll") - number(&rows, base, "conll");
        assert!((number(&rows, variant, "difference") - expected).abs() < 0.011);
    }
    assert_eq!(number(&rows, "same", "difference"), 0.0);
    assert_eq!(cell(&rows, "few", "mentions"), "predicted");
    assert_has(
        &sandbox.read("out/sample/table3.md"),
        &["narrow: étroit \\<b\\>\\|."],
    );
    let record = sandbox.read("out/sample/runs/few-seed1.json");
    assert!(record.contains("antecedents") && !record.contains("projection"));
}

#[test]
fn a_span_ranker_on_a_transformer_is_a_row_of_table_2() {
    let sandbox = Sandbox::new();
    let tiny = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/models/tests/encoders/bert");
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let content = std::fs::read(tiny.join(name)).unwrap();
        sandbox.write(&format!("variants/tiny/{name}"), content);
    }
    sandbox.write(
        "variants/lora.toml",
        "base = 'span-ranking'\nencoder.folder = 'tiny'\n[network.encoder.transformer]\n\
         segment = 64\ntuning.lora = { rank = 2, scale = 1 }\nint8_training = true",
    );
    sandbox.write(
        "frozen.toml",
        "base = 'lora'\nnetwork.encoder.transformer = { tuning = 'frozen', int8_training = false }",
    );
    let command = format!("table2 {QUICK} --variant variants/lora.toml --variant frozen.toml");
    let said = sandbox.run(&command);
    assert_has(
        &said,
        &["lora: 4 epochs to train", "frozen: 4 epochs to train"],
    );
    let rows = sandbox.rows("out/sample/table2.csv");
    assert_eq!(cell(&rows, "lora", "baseline"), "span-ranking");
    assert_eq!(cell(&rows, "lora", "mentions"), "predicted");
    let record = sandbox.read("out/sample/runs/lora-seed1.json");
    assert!(record.contains("transformer") && !record.contains("lstm"));

    // The encoder's content is part of the key.
    assert_has(&sandbox.run(&command), &["lora: already trained"]);
    let config = sandbox.read("variants/tiny/config.json");
    sandbox.write("variants/tiny/config.json", config.replace("1e-12", "1e-5"));
    assert_has(&sandbox.run(&command), &["lora: 4 epochs to train"]);
}

#[test]
fn a_variants_batch_stands_unless_the_flag_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("big.toml", "base = 'dyad'\nschedule.documents_per_step = 5");
    for (flag, documents) in [("", 5), ("--batch 2", 2)] {
        sandbox.run(&format!("table3 {QUICK} --variant big.toml {flag}"));
        let record = sandbox.read("out/sample/runs/big-seed1.json");
        assert_has(&record, &[&format!("\"documents_per_step\": {documents}")]);
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_row() {
    let sandbox = Sandbox::new();
    let marked = format!("\u{feff}{}", NARROW.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let latin = Vec::from_iter(NARROW.replace('\n', "\r").chars().map(|c| c as u8));
    let pages = [NARROW.into(), marked.into_bytes(), utf16, latin].map(|content| {
        sandbox.write("narrow.toml", content);
        sandbox.run(&format!("table3 {QUICK} --variant narrow.toml"));
        sandbox.read("out/sample/table3.md")
    });
    assert!(pages.iter().all(|page| *page == pages[0]));
}

#[test]
fn a_mistake_is_reported_with_its_line_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let deep = format!("base = 'triad'\nnetwork = {}", "[".repeat(9000));
    for (content, place, cause) in [
        (
            "base = 'triad'\n\nwidnow = 3",
            ":3:",
            "unknown field `widnow`",
        ),
        (
            "base = 'triad'\n[network]\nwindow = 9\npair.layer = 1",
            ":4:",
            "unknown field `layer`",
        ),
        (
            "base = 'triad'\nschedule.epochs = 2\nschedule.rate = 1",
            ":3:",
            "unknown field `rate`",
        ),
        (
            "base = 'triad'\nnetwork.pair.droput = false",
            ":2:",
            "unknown field `droput`",
        ),
        (
            "base = 'triad'\nnetwork.without = ['width']",
            ":2:",
            "`shared-context`",
        ),
        (
            "base = 'span-ranking'\n\nnetwork.dropout = 1.5",
            ":3:",
            "`dropout` must be",
        ),
        (
            "base = 'triad'\n\nnetwork.pair.dropout = 'high'",
            ":3:",
            "invalid type",
        ),
        ("base = 'span-ranking'\nwindow = 5", ":2:", "no `window`"),
        (
            "base = 'triad'\nschedule.learning_rates = []",
            ":2:",
            "positive numbers",
        ),
        ("base = 'tetrad-15'\nwindow = 2", ":2:", "at least 3"),
        (
            "base = 'triad'\nmentions = 'dyad-40'",
            ":2:",
            "finds its own",
        ),
        ("# Mine\nbase = 'monad'", ":2:", "span-ranking-gold"),
        (
            "base = 'triad'\nname = '../up'",
            ":2:",
            "cannot name a variant",
        ),
        ("base = 'triad'\nname = 'Dyad'", ":2:", "is taken"),
        ("base = 'triad'\nwindow = ", ":2:", ""),
        ("window = 3", ":1:", "missing field `base`"),
        (&deep, ":2:", "recurs"),
        (&"#".repeat(70_000), ":", "limit of 65536 bytes"),
    ] {
        sandbox.write("v.toml", content);
        let mut command = sandbox.command(&format!("table2 {QUICK} --variant v.toml"));
        assert_has(
            &ends_with(1, &mut command),
            &[&format!("v.toml{place} "), cause],
        );
    }
    sandbox.write("v.toml", "base = 'span-ranking-rules'");
    sandbox.write("w.toml", "base = 'triad'");
    for (arguments, cause) in [
        ("table2 --variant v.toml", "from trees"),
        ("figures --variant w.toml", "adds a row to a table"),
        ("table2 --variant none.toml", "none.toml"),
    ] {
        let mut command = sandbox.command(&format!("{arguments} {QUICK}"));
        assert_has(&ends_with(1, &mut command), &[cause]);
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_variant_on_other_mentions_is_not_ranked_against_its_base() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "found.toml",
        "base = 'triad-plus'\nmentions = 'span-ranking'",
    );
    sandbox.run(&format!("table3 {QUICK} --variant found.toml"));
    assert_has(
        &sandbox.read("out/sample/table3.md"),
        &[
            "another task",
            "not comparable with those on gold",
            "found is run without the tags",
        ],
    );
}

#[test]
fn a_variants_decoding_does_not_choose_its_epoch() {
    let sandbox = Sandbox::new();
    let change = "network.pair.dropout = 0.2";
    sandbox.write(
        "a.toml",
        format!("base = 'triad-40'\ndecoding = 'tuned-linkage'\n{change}"),
    );
    sandbox.write("b.toml", format!("base = 'triad-40-tuned'\n{change}"));
    sandbox.run(&format!("table3 {QUICK} --variant a.toml --variant b.toml"));
    let rows = sandbox.rows("out/sample/table3.csv");
    for column in ["epoch", "conll"] {
        assert_eq!(cell(&rows, "a", column), cell(&rows, "b", column));
    }
}
