//! Writing CoNLL-U with CorefUD entities.

use super::entity_ids::NewIds;
use crate::document::Layout;
use crate::formats::annotated::cells::{Cell, cells};
use crate::formats::{Format, Losses};
use crate::{Document, Span};

pub(super) const ENTITY_FIELDS: &str = "# global.Entity = eid-etype-head-other\n";
const UNIVERSAL_TAGS: &str =
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";

/// Entities are numbered after the `earlier` ones of the output.
pub fn document(document: &Document, earlier: usize, losses: &mut Losses) -> String {
    let id = losses.cell(document.id());
    let mut out = format!("# newdoc id = {id}\n{ENTITY_FIELDS}");
    let cells = cells(document, Format::Conllu, losses);
    let (layout, ids) = (document.layout(), NewIds::new(document, earlier));
    let is_universal =
        |tag: &String| tag.is_empty() || UNIVERSAL_TAGS.split(' ').any(|upos| upos == tag);
    let has_upos = document
        .tags()
        .is_some_and(|tags| tags.iter().all(is_universal));
    let prefix = String::from_iter(id.chars().take(100)).replace([' ', '/'], "_");
    for (number, &sentence) in (1..).zip(document.sentences()) {
        if document.layout.is_some() && starts_paragraph(&layout, sentence) {
            out += "# newpar\n";
        }
        out += &format!("# sent_id = {prefix}-{number}\n");
        if let Some(speaker) = speaker(document, sentence, losses) {
            out += &format!("# speaker = {}\n", losses.cell(speaker));
        }
        let (mut text, mut rows) = (String::new(), String::new());
        for (number, at) in (1..).zip(sentence.range()) {
            let word = losses.cell(&document.words()[at]);
            losses.add_if(word.is_empty(), "empty words");
            let tag = losses.cell(document.tags().map_or("", |tags| &tags[at]));
            let (word, tag) = (or_blank(&word), or_blank(&tag));
            let (upos, xpos) = if has_upos { (tag, "_") } else { ("_", tag) };
            let touches = at + 1 < cells.len() && layout.gap_before(at + 1).is_empty();
            let misc = misc(&cells[at], &ids, touches);
            // Udapi warns of each HEAD that is `_`, and itself puts unparsed words on the root.
            rows += &format!("{number}\t{word}\t_\t{upos}\t{xpos}\t_\t0\t_\t_\t{misc}\n");
            text.extend([word, if touches { "" } else { " " }]);
        }
        out += &format!("# text = {}\n{rows}\n", text.trim_end());
    }
    losses.add_if(
        !holds_spacing(document, &layout),
        "runs of spaces and line breaks",
    );
    if cells.is_empty() {
        out.push('\n');
    }
    out
}

fn starts_paragraph(layout: &Layout, sentence: Span) -> bool {
    sentence.start() == 0 || layout.gap_before(sentence.start()).contains('\n')
}

fn holds_spacing(document: &Document, layout: &Layout) -> bool {
    let holds = |sentence: &Span| {
        sentence.range().all(|at| match layout.gap_before(at) {
            "" => true,
            " " => at > 0,
            gap => gap == "\n" && at > 0 && at == sentence.start(),
        })
    };
    layout.gap_before(layout.words.len()).is_empty() && document.sentences().iter().all(holds)
}

fn speaker<'a>(document: &'a Document, sentence: Span, losses: &mut Losses) -> Option<&'a str> {
    let speakers = &document.speakers()?[sentence.range()];
    if speakers.iter().any(|speaker| *speaker != speakers[0]) {
        losses.count("changes of speaker inside a sentence");
    }
    speakers[0].as_deref()
}

pub(super) fn or_blank(value: &str) -> &str {
    if value.is_empty() { "_" } else { value }
}

fn misc(cell: &Cell, ids: &NewIds, touches_next: bool) -> String {
    let entity = entity_item(cell, ids, |_| None);
    let space = touches_next.then(|| "SpaceAfter=No".to_owned());
    or_blank(&Vec::from_iter(entity.into_iter().chain(space)).join("|")).to_owned()
}

/// A word's `Entity=`, if it has brackets. `head` counts a mention's head from 1.
pub(super) fn entity_item(
    cell: &Cell,
    ids: &NewIds,
    head: impl Fn(Span) -> Option<usize>,
) -> Option<String> {
    let id = |&entity: &usize| ids.of(entity);
    let open = |(entity, &span)| match head(span) {
        Some(head) => format!("({}--{head}", id(entity)),
        None => format!("({}", id(entity)),
    };
    let opens: String = cell.opens.iter().zip(&cell.opened).map(open).collect();
    let closes: String = (cell.closes.iter().map(|entity| format!("{})", id(entity)))).collect();
    let single_word: String = (cell
        .single_word
        .iter()
        .map(|entity| format!("({})", id(entity))))
    .collect();
    let brackets = match opens.is_empty() {
        true => single_word + &closes,
        false => closes + &opens + &single_word,
    };
    (!brackets.is_empty()).then(|| format!("Entity={brackets}"))
}
