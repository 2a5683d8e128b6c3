//! How many of OntoGUM's chunks name the entities that they refer to, and how many get a wrong name.
//!
//! `cargo run -p triad-resolver --example chunk_quality -- [dev|test] [MODEL] [WORDS]...`

use std::error::Error;
use std::ops::Range;

use triad_data::{Corpus, Document, Locations, MentionKind, Split};
use triad_resolver::{Chunk, ChunkOptions, Edit, ModelSource, Options, Resolution};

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

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let split = match arguments.next().as_deref() {
        None | Some("dev") => Split::Dev,
        Some("test") => Split::Test,
        Some(other) => return Err(format!("`{other}` is neither dev nor test").into()),
    };
    let model = (arguments.next()).map_or(ModelSource::Fast, ModelSource::named);
    let mut sizes: Vec<usize> = arguments
        .map(|words| words.parse())
        .collect::<Result<_, _>>()?;
    if sizes.is_empty() {
        sizes = vec![50, 100, 200];
    }

    let corpus = Corpus::load(&"ontogum".into(), &Locations::from_env())?;
    let documents = corpus.split(split);
    // The model gets raw text, without the corpus's words, tags or speakers.
    let texts = Vec::from_iter(documents.iter().map(|one| one.layout().text().to_owned()));
    let resolver = Options::default().model(model).open()?;
    let predicted = resolver.resolve_batch(&texts)?;
    let given = Vec::from_iter(documents.iter().cloned().map(Resolution::of_annotation));

    println!("| Entities | Words | Chunks | Before | After | A wrong name | Wrong edits |");
    for (name, resolutions) in [("model's", predicted), ("gold", given)] {
        for &words in &sizes {
            let mut counts = Counts::default();
            for (document, resolution) in documents.iter().zip(&resolutions) {
                let gold = gold_entities(document);
                for chunk in resolution.chunks_with(&ChunkOptions::new(words, 0)?) {
                    counts.add(&chunk, resolution, &gold);
                }
            }
            println!("| {name} | {words} | {} |", counts.cells());
        }
    }
    Ok(())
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
        let share = |part: usize, all: usize| format!("{:.1}%", 100.0 * part as f64 / all as f64);
        let cells = [
            format!("{} of {}", self.chunks, self.all_chunks),
            share(self.before, self.chunks),
            share(self.after, self.chunks),
            share(self.wrong_chunks, self.all_chunks),
            format!("{} of {}", self.wrong_edits, self.edits),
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

/// Whether the mention that got the name, and the one that it came from, are of one gold entity.
fn is_right(edit: &Edit, resolution: &Resolution, gold: &[GoldEntity]) -> bool {
    let mentions = &resolution.entities()[edit.entity - 1].mentions;
    let target = mentions.iter().rfind(|one| one.start <= edit.start);
    let source = (mentions.iter()).find(|one| Some(one.start..one.end) == edit.source);
    let [target, source] = [target, source].map(|mention| owner(&mention?.bytes, gold));
    target.is_some() && target == source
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
