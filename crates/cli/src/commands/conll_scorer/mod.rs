//! `triad conll-scorer`: the interface of the CoNLL reference scorer.

mod lines;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use triad_data::SourceDocument;
use triad_evaluation::{AsReference, Level, Pairing, Side, place};
use triad_scoring::Metric;

use self::lines::{Detail, Scored};
use crate::console;
use crate::corpus::CorpusArguments;

/// A drop-in replacement for scorer.pl, the CoNLL reference scorer: its arguments and its output
///
/// The word `conll-scorer` may be left out, so that a script needs only its path changed.
#[derive(Args)]
pub(crate) struct Arguments {
    /// `all` is every metric but LEA, as in scorer.pl
    #[arg(ignore_case = true)]
    metric: ConllMetric,
    /// The gold annotation, or a corpus's name
    pub key: PathBuf,
    /// The system's output
    pub response: PathBuf,
    /// One document to score, or `none` for just the totals [default: show every document]
    #[arg(allow_hyphen_values = true)]
    name: Option<String>,
    #[command(flatten)]
    corpus: CorpusArguments,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ConllMetric {
    Muc,
    Bcub,
    Ceafm,
    Ceafe,
    Blanc,
    Lea,
    All,
}

/// A key's document, and the response's.
type Pair<'a> = (&'a SourceDocument, &'a SourceDocument);

/// Whether `word` can be scorer.pl's first argument.
pub(super) fn is_metric(word: &str) -> bool {
    ConllMetric::from_str(word, true).is_ok()
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (key, responses) = arguments
        .corpus
        .read_sides(&arguments.key, &[&arguments.response])?;
    let (detail, pairs) = match arguments.name.as_deref() {
        None => (Detail::EveryDocument, all_pairs(&key, &responses[0])?),
        Some("none") => (Detail::Nothing, all_pairs(&key, &responses[0])?),
        Some(name) => (
            Detail::OneDocument,
            vec![named_pair(name, &key, &responses[0])?],
        ),
    };
    let scored = console::with_diagnostics(|diagnostics| AsReference::all(&pairs, diagnostics))?;
    let named = |(reference, &(key, _)): (AsReference, &Pair)| Scored {
        name: console::printable(name_of(key)),
        key: reference.key,
        response: reference.response,
        counts: reference.counts,
    };
    let documents: Vec<Scored> = scored.into_iter().zip(&pairs).map(named).collect();
    console::several("warning", pairs.iter().filter_map(other_header));
    console::several("warning", pairs.iter().filter_map(counted_comment));

    let mut out = format!("version: 8.01 triad {}\n", env!("CARGO_PKG_VERSION"));
    for &metric in metrics(arguments.metric) {
        if arguments.metric == ConllMetric::All {
            out += &format!("\nMETRIC {metric}:\n");
        }
        for document in documents.iter().filter(|_| detail != Detail::Nothing) {
            out += &lines::document(document, metric, detail);
        }
        out += &lines::totals(
            &documents.iter().map(|document| &document.counts).sum(),
            metric,
        );
    }
    Ok(console::print(&out)?)
}

fn metrics(choice: ConllMetric) -> &'static [Metric] {
    use Metric::{Bcub, Blanc, Ceafe, Ceafm, Lea, Muc};
    match choice {
        ConllMetric::Muc => &[Muc],
        ConllMetric::Bcub => &[Bcub],
        ConllMetric::Ceafm => &[Ceafm],
        ConllMetric::Ceafe => &[Ceafe],
        ConllMetric::Blanc => &[Blanc],
        ConllMetric::Lea => &[Lea],
        ConllMetric::All => &[Muc, Bcub, Ceafm, Ceafe, Blanc],
    }
}

fn all_pairs<'a>(key: &'a Side, response: &'a Side) -> Result<Vec<Pair<'a>>> {
    let pairing = Pairing::new(key, response);
    console::with_diagnostics(|diagnostics| {
        pairing.report(Level::Error, key, response, diagnostics)
    });
    ensure!(
        pairing.is_complete(),
        "nothing was scored: `triad score --unpaired skip` scores the documents that both have"
    );
    Ok(key
        .documents
        .iter()
        .zip(pairing.partners.into_iter().flatten())
        .collect())
}

fn named_pair<'a>(name: &str, key: &'a Side, response: &'a Side) -> Result<Pair<'a>> {
    let is_it = |source: &SourceDocument| {
        name_of(source).trim() == name.trim() || source.document().id() == name
    };
    let index = key.documents.iter().position(is_it).with_context(|| {
        let first = name_of(&key.documents[0]);
        format!(
            "{}: no document is called `{name}`; the first is `{first}`",
            key.name
        )
    })?;
    let source = &key.documents[index];
    let partner = Pairing::new(key, response).partners[index].with_context(|| {
        format!(
            "{}: the document `{name}` is missing from the response, {}",
            place(source),
            response.name
        )
    })?;
    Ok((source, partner))
}

fn name_of(source: &SourceDocument) -> &str {
    source.header().unwrap_or(source.document().id())
}

fn other_header(&(key, response): &Pair) -> Option<String> {
    let (ours, theirs) = key.header().zip(response.header())?;
    (ours != theirs).then(|| {
        format!(
            "{}: `{theirs}` is taken to be the key's `{ours}` ({}); scorer.pl would score it zero",
            place(response),
            place(key)
        )
    })
}

/// The first comment that has other words before it than the other side's has.
fn counted_comment(&(key, response): &Pair) -> Option<String> {
    key.header().and(response.header())?;
    let comment = |source: &SourceDocument, index: usize| {
        let &line = source.comment_lines().get(index)?;
        Some((source.word_at(line), source.file().to_owned(), line))
    };
    let (_, file, line) = (0..)
        .map(|index| [comment(key, index), comment(response, index)])
        .take_while(|pair| *pair != [None, None])
        .find(|[a, b]| a.as_ref().map(|at| at.0) != b.as_ref().map(|at| at.0))?
        .into_iter()
        .flatten()
        .min()?;
    Some(format!(
        "{file}:{line}: this comment is skipped; scorer.pl would count it as a word, and shift \
         every later mention"
    ))
}
