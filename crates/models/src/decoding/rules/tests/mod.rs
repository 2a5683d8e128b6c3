//! The rules on given links, with no model.

mod agreement;
mod characters;
mod dialogue;
mod names;
mod narrator;
mod syntax;

use triad_data::speakers::speakers_by_layout;

use super::*;
use crate::decoding::SpeakerRanker;
use crate::nn::numbering::Numbering;

fn decode(document: &Document, candidates: &[Candidate<'_>]) -> Vec<Vec<usize>> {
    let mut numbers = Numbering::default();
    let speakers = match document.speakers() {
        Some(names) => names.iter().map(|name| numbers.number(name)).collect(),
        None => speakers_by_layout(document).unwrap_or(vec![0; document.words().len()]),
    };
    let spans = Vec::from_iter(candidates.iter().map(|candidate| candidate.span));
    let speakers = SpeakerConstraints::new(document, &spans, &speakers);
    (SpeakerRanker::default().attribute(group(document, candidates, &speakers))).groups
}

/// Each mention is in a sentence of its own, with the number of each antecedent after a `>`.
fn groups(mentions: &[&str]) -> Vec<Vec<usize>> {
    typed_groups(mentions, &[])
}

fn typed_groups(mentions: &[&str], types: &[TypeProbabilities]) -> Vec<Vec<usize>> {
    let (mut builder, mut parts, mut start) = (Document::builder("d"), Vec::new(), 0);
    for mention in mentions {
        let mut fields = mention.split('>');
        let words = Vec::from_iter(["So"].into_iter().chain(fields.next().unwrap().split(' ')));
        let antecedents = Vec::from_iter(fields.map(|field| field.parse::<usize>().unwrap()));
        parts.push((Span::new(start + 1, start + words.len()), antecedents));
        start += words.len();
        builder = builder.sentence(words);
    }
    let candidates = parts
        .iter()
        .enumerate()
        .map(|(at, (span, antecedents))| Candidate {
            span: *span,
            antecedents,
            mention_probability: 0.9,
            types: types.get(at),
        });
    decode(&builder.build().unwrap(), &Vec::from_iter(candidates))
}

/// In each list of mentions, the first and the last are in different entities.
#[track_caller]
fn assert_apart(cases: &[&[&str]]) {
    for case in cases {
        assert!(!groups(case)[0].contains(&(case.len() - 1)), "{case:?}");
    }
}

#[track_caller]
fn assert_together(cases: &[&[&str]]) {
    for case in cases {
        assert_eq!(groups(case).len(), 1, "{case:?}");
    }
}

/// Checks the entities of a text whose mentions are in brackets, as `[her>1>0]`. They are numbered
/// by their opening brackets. Entities of one mention are left out of `expected`.
#[track_caller]
fn assert_entities(marked: &str, expected: &[&[usize]]) {
    let mut found = entities(marked);
    found.retain(|group| group.len() > 1);
    assert_eq!(found, expected, "{marked}");
}

/// Whether the first mention with the words `one` and the last with `other` are in one entity. No
/// mention may lie in another.
fn are_one(marked: &str, one: &str, other: &str) -> bool {
    let texts = marked.split('[').skip(1);
    let texts = Vec::from_iter(texts.filter_map(|rest| rest.split(['>', ']']).next()));
    let one = texts.iter().position(|&text| text == one).unwrap();
    let other = texts.iter().rposition(|&text| text == other).unwrap();
    (entities(marked).iter()).any(|group| group.contains(&one) && group.contains(&other))
}

/// So many words without a mention.
fn filler(words: usize) -> String {
    "The rain fell on. ".repeat(words / 5)
}

fn entities(marked: &str) -> Vec<Vec<usize>> {
    let (mut text, mut mentions, mut open) = (String::new(), Vec::new(), Vec::new());
    for part in marked.split_inclusive(['[', ']']) {
        if let Some(closed) = part.strip_suffix(']') {
            let mut fields = closed.split('>');
            text += fields.next().unwrap();
            let (_, end, antecedents) = &mut mentions[open.pop().unwrap()];
            *end = text.len();
            *antecedents = Vec::from_iter(fields.map(|field| field.parse::<usize>().unwrap()));
        } else {
            text += part.trim_end_matches('[');
            if part.ends_with('[') {
                open.push(mentions.len());
                mentions.push((text.len(), 0, Vec::new()));
            }
        }
    }
    let document = Document::from_text("", text);
    let layout = document.layout();
    let starts = (0..document.words().len()).map(|at| layout.bytes(Span::new(at, at + 1)).start);
    let starts = Vec::from_iter(starts);
    let word = |byte: usize| starts.partition_point(|&start| start < byte);
    let candidates = mentions.iter().map(|(start, end, antecedents)| Candidate {
        span: Span::new(word(*start), word(*end)),
        antecedents,
        mention_probability: 0.9,
        types: None,
    });
    decode(&document, &Vec::from_iter(candidates))
}
