//! What span ranking's pruning keeps, and what its head attention finds.

use anyhow::{Context, Result};
use triad_data::{Document, Span, Split};
use triad_models::rule_mentions;

use super::{Figure, SPAN_RANKING, Sources, credit, percent};
use crate::report::plot::{self, AttendedSpan, Line, LinePanel};
use crate::store::figure_data::{
    HUNDREDTHS, Heads, annotated_among, example_document, syntactic_heads,
};

pub(super) fn mention_recall(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let record = sources.runs.record(SPAN_RANKING);
    let config = record.and_then(|record| record.spec.config.network.span_ranker());
    let inspection = sources.runs.outcome(SPAN_RANKING)?.inspection.as_ref();
    let Some((config, inspection)) = config.zip(inspection) else {
        return Ok(None);
    };
    let dev = sources.inputs.corpus.split(Split::Dev);
    let mentions = Vec::from_iter(dev.iter().flat_map(Document::clusters).flatten());
    let line = |(&width, kept): (&usize, &Vec<usize>)| Line {
        name: format!(
            "spans of up to {width} word{}",
            if width == 1 { "" } else { "s" }
        ),
        points: (HUNDREDTHS.iter().zip(kept))
            .map(|(&hundredths, &kept)| (hundredths as f64 / 100.0, percent(kept, mentions.len())))
            .collect(),
    };
    let mut lines: Vec<Line> = inspection.kept.iter().rev().map(line).collect();

    let (per_word, widest) = (config.spans_per_word(), config.max_width());
    let fitting = mentions.iter().filter(|span| span.len() <= widest).count();
    let mut finding = format!(
        "Of the dev mentions, {:.1}% have at most {widest} words.",
        percent(fitting, mentions.len())
    );
    let points = lines.first().into_iter().flat_map(|line| &line.points);
    finding.extend(
        points
            .filter(|point| point.0 == per_word)
            .map(|(_, recall)| {
                format!(" Keeping {per_word} spans for each word keeps {recall:.1}% of them all.")
            }),
    );
    if let Some((spans, recall)) = by_rule(dev, mentions.len()) {
        finding += &format!(" Rules over the corpus's trees find {recall:.1}% with {spans:.2}.");
        lines.push(Line {
            name: "rules over the corpus's trees".into(),
            points: vec![(spans, recall)],
        });
    }
    let panel = LinePanel {
        heading: String::new(),
        x: "Spans kept per word (λ)",
        y: "Mention recall on dev (%)",
        lines,
        mark: Some((per_word, format!("the model's λ, {per_word}"))),
    };
    let title = "Mention recall against spans kept per word";
    let caption = format!(
        "All lines are one network's, with wider spans set aside. {}",
        sources.setup
    );
    Ok(Some(Figure {
        name: "mention-recall",
        title,
        finding,
        image: plot::lines(title, &caption, &[panel])?,
    }))
}

/// The spans for each word that rules give, and their recall.
fn by_rule(documents: &[Document], mentions: usize) -> Option<(f64, f64)> {
    let (mut spans, mut words, mut found) = (0, 0, 0);
    for document in documents {
        let proposed = rule_mentions(document)?;
        found += annotated_among(document, &proposed);
        (spans, words) = (spans + proposed.len(), words + document.words().len());
    }
    Some((percent(spans, words) / 100.0, percent(found, mentions)))
}

pub(super) fn head_attention(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let Some(inspection) = &sources.runs.outcome(SPAN_RANKING)?.inspection else {
        return Ok(None);
    };
    let corpus = &sources.inputs.corpus;
    let document = &corpus.split(Split::Dev)[example_document(corpus)];
    let heads = syntactic_heads(document);
    let example = |&([first, last], ref shares): &([usize; 2], Vec<f32>)| {
        let words = document
            .words()
            .get(first..=last)
            .filter(|w| !w.is_empty())?;
        Some(AttendedSpan {
            words: words.iter().cloned().zip(shares.iter().copied()).collect(),
            head: (heads.get(&Span::inclusive(first, last))).map(|head| head - first),
        })
    };
    let examples: Option<Vec<_>> = inspection.examples.iter().map(example).collect();
    let examples = examples.context("span ranking's record is of another document")?;

    let line = |name: &str, share: fn(usize, &Heads) -> f64| Line {
        name: name.into(),
        points: (inspection
            .heads
            .iter()
            .map(|(&n, heads)| (n as f64, share(n, heads))))
        .collect(),
    };
    let panel = (!inspection.heads.is_empty()).then(|| LinePanel {
        heading: String::new(),
        x: "Span width (words)",
        y: "Is the syntactic head (%)",
        lines: vec![
            line("the most attended word", |_, h| {
                percent(h.most_attended, h.mentions)
            }),
            line("the last word", |_, h| percent(h.last, h.mentions)),
            line("a word at random", |width, _| percent(1, width)),
        ],
        mark: None,
    });
    let total = |count: fn(&Heads) -> usize| inspection.heads.values().map(count).sum::<usize>();
    let mentions = total(|heads| heads.mentions);
    let finding = match mentions {
        0 => "The corpus marks no syntactic heads, so agreement with them is not measured.".into(),
        _ => format!(
            "In {mentions} dev mentions of several words, the most attended word is the syntactic \
             head {:.1}% of the time, though training never sees a head. The last word is {:.1}% \
             of the time.",
            percent(total(|heads| heads.most_attended), mentions),
            percent(total(|heads| heads.last), mentions),
        ),
    };
    let title = "Head attention";
    let caption = format!(
        "The examples are the first mention of each width in {}. {} {}",
        document.id(),
        credit(corpus, document),
        sources.setup
    );
    Ok(Some(Figure {
        name: "head-attention",
        title,
        finding,
        image: plot::attention(title, &caption, &examples, panel)?,
    }))
}
