//! How many of OntoGUM's chunks name the entities that they refer to, and how many get a wrong name.
//! With `--nocapture`, the tests print the rows of the table in `docs/guide/chunking.md`.

use std::ops::Range;

use triad_data::{Corpus, Document, Locations, MentionKind, Split};
use triad_resolver::{
    Chunk, ChunkOptions, DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE, Edit, Resolution, Resolver,
    RewriteOptions,
};

struct GoldEntity {
    mentions: Vec<Range<usize>>,
    /// The head words of its mentions that are tagged as proper nouns.
    names: Vec<String>,
}

#[derive(Default)]
struct Counts {
    /// Those that refer to a named entity, and the same that name them all before and after.
    chunks: usize,
    before: usize,
    after: usize,
    all_chunks: usize,
    wrong_chunks: usize,
    edits: usize,
    wrong_edits: usize,
}

#[test]
#[ignore = "needs OntoGUM, and the encoder from the hub"]
fn on_dev_more_chunks_name_their_entities_and_few_get_a_wrong_name() {
    measure(Split::Dev);
}

#[test]
#[ignore = "needs OntoGUM, and the encoder from the hub"]
fn on_test_more_chunks_name_their_entities_and_few_get_a_wrong_name() {
    measure(Split::Test);
}

fn measure(split: Split) {
    let corpus = Corpus::load(&"ontogum".into(), &Locations::from_env()).unwrap();
    let documents = corpus.split(split);
    // The model gets raw text, without the corpus's words, tags or speakers.
    let texts = Vec::from_iter(documents.iter().map(|one| one.layout().text().to_owned()));
    let predicted = Resolver::new().unwrap().resolve_batch(&texts).unwrap();
    let given = Vec::from_iter(documents.iter().cloned().map(Resolution::of_annotation));

    let row = |name: &str, resolutions: &[Resolution], words: usize, min_score: f64| {
        let rewriting = RewriteOptions::default().min_score(min_score).unwrap();
        let options = ChunkOptions::new(words, 0).unwrap().rewriting(rewriting);
        let mut counts = Counts::default();
        for (document, resolution) in documents.iter().zip(resolutions) {
            let gold = gold_entities(document);
            for chunk in resolution.chunks_with(&options) {
                counts.add(&chunk, resolution, &gold);
            }
        }
        println!("| {words} | {name} | {min_score} | {} |", counts.cells());
        counts
    };
    let rows = [DEFAULT_CHUNK_WORDS, 50].map(|words| {
        let scores = [DEFAULT_MIN_SCORE, 0.5, 0.0];
        let [default, _, all] = scores.map(|score| row("`fast`", &predicted, words, score));
        [default, all, row("Gold", &given, words, DEFAULT_MIN_SCORE)]
    });
    for [default, all, gold] in rows {
        assert!(default.edits > 0 && 20 * default.wrong_chunks <= default.all_chunks);
        assert!(10 * (all.after - all.before) >= all.chunks);
        assert!(100 * gold.after >= 85 * gold.chunks && gold.wrong_edits == 0);
    }
}

fn gold_entities(document: &Document) -> Vec<GoldEntity> {
    let layout = document.layout();
    let entity = |entity: &triad_data::Entity| {
        let mentions = entity.mentions().iter();
        let names = (mentions.clone()).filter(|one| document.kind(one) == MentionKind::Name);
        let heads = names.filter_map(|mention| document.head(mention));
        let spans = mentions.filter_map(|mention| mention.span());
        GoldEntity {
            mentions: spans.map(|span| layout.bytes(span)).collect(),
            names: heads.map(|at| document.words()[at].clone()).collect(),
        }
    };
    document.entities().iter().map(entity).collect()
}

impl Counts {
    fn add(&mut self, chunk: &Chunk, resolution: &Resolution, gold: &[GoldEntity]) {
        let is_here = |mention: &Range<usize>| chunk.bytes.contains(&mention.start);
        let is_referred_to =
            |entity: &&GoldEntity| !entity.names.is_empty() && entity.mentions.iter().any(is_here);
        let named = Vec::from_iter(gold.iter().filter(is_referred_to));
        let names_all = |text: &str| {
            (named.iter()).all(|entity| entity.names.iter().any(|name| has_word(text, name)))
        };
        if !named.is_empty() {
            self.chunks += 1;
            self.before += usize::from(names_all(&chunk.text));
            self.after += usize::from(names_all(&chunk.rewritten));
        }
        let wrong = (chunk.edits.iter()).filter(|edit| !is_right(edit, resolution, gold));
        let wrong = wrong.count();
        self.all_chunks += 1;
        self.wrong_chunks += usize::from(wrong > 0);
        self.edits += chunk.edits.len();
        self.wrong_edits += wrong;
    }

    fn cells(&self) -> String {
        let share = |part: usize, all: usize| format!("{:.0}%", 100.0 * part as f64 / all as f64);
        let cells = [
            share(self.before, self.chunks),
            share(self.after, self.chunks),
            share(self.wrong_chunks, self.all_chunks),
            format!("{} of {}", self.wrong_edits, self.edits),
            format!("{} of {}", self.chunks, self.all_chunks),
        ];
        cells.join(" | ")
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Whether the gold entity of the mention that got the name has that name, or the mention that it
/// came from.
fn is_right(edit: &Edit, resolution: &Resolution, gold: &[GoldEntity]) -> bool {
    let mentions = &resolution.entities()[edit.entity - 1].mentions;
    let target = mentions.iter().rfind(|one| one.start <= edit.start);
    let source = (mentions.iter()).find(|one| Some(one.start..one.end) == edit.source);
    let [target, source] = [target, source].map(|mention| owner(&mention?.bytes, gold));
    let has_name =
        |index: usize| (gold[index].names.iter()).any(|name| has_word(&edit.replacement, name));
    target.is_some_and(|index| source == target || has_name(index))
}

/// The gold entity with the mention that is most like these bytes, if they share over half of both.
fn owner(bytes: &Range<usize>, gold: &[GoldEntity]) -> Option<usize> {
    let likeness = |other: &Range<usize>| {
        let shared = bytes
            .end
            .min(other.end)
            .saturating_sub(bytes.start.max(other.start));
        100 * shared / bytes.len().max(other.len())
    };
    let best = |entity: &GoldEntity| entity.mentions.iter().map(likeness).max();
    let (likeness, index) = gold.iter().map(best).zip(0..).max()?;
    (likeness? > 50).then_some(index)
}
