//! The lines of a file that has been read: writing them back, and what else they hold.

use std::collections::HashMap;

use super::row::{Id, Row, columns};
use super::{comment, is_new_document, lines};
use crate::formats::Losses;

/// Writes every line back, with tabs between the columns and one blank line after each sentence.
/// `names` has ids for the documents that start on these lines.
pub fn echo(text: &str, names: &HashMap<usize, &str>, out: &mut String) {
    // Held back until the next row shows whether a sentence ended before them.
    let mut comments = String::new();
    let (mut in_sentence, mut in_wordless_document) = (false, false);
    let mut lines = lines(text).peekable();
    while let Some((line, content)) = lines.next() {
        let trimmed = content.trim();
        // Of two lines that were joined, it is the second that starts a document.
        let is_joined = lines.peek().is_some_and(|&(next, _)| next == line);
        if let Some(id) = names.get(&line).filter(|_| !is_joined) {
            comments += &format!("# newdoc id = {}\n", Losses::default().cell(id));
        }
        if let Some((key, _)) = comment(trimmed) {
            if is_new_document(key) && std::mem::replace(&mut in_wordless_document, true) {
                comments.push('\n');
            }
            if !(is_new_document(key) && names.contains_key(&line)) {
                comments.extend([content.trim_start(), "\n"]);
            }
        } else if let Ok(row) = Row::new(line, trimmed) {
            if in_sentence && row.id.starts_sentence() {
                out.push('\n');
                in_sentence = false;
            }
            in_wordless_document = false;
            in_sentence |= matches!(row.id, Id::Word(_));
            out.extend([
                &std::mem::take(&mut comments),
                &columns(trimmed).join("\t"),
                "\n",
            ]);
        }
    }
    if in_sentence {
        out.push('\n');
    }
    if !comments.is_empty() {
        out.extend([&comments, "\n"]);
    }
}

/// Resets `# global.Entity` for a file that has none, and is joined to one that may.
pub fn default_fields(text: &str) -> Option<&'static str> {
    let mut keys = lines(text).filter_map(|(_, line)| comment(line.trim()));
    let is_declared = keys.any(|(key, _)| key == "global.Entity");
    (!is_declared && text.contains("Entity=")).then_some("# global.Entity = eid\n")
}

/// What the lines hold beyond a [`Document`](crate::Document).
pub fn record_losses(text: &str, losses: &mut Losses) {
    for line in lines(text).map(|(_, line)| line.trim()) {
        if let Some((key, _)) = comment(line) {
            let is_read = [
                "global.Entity",
                "text",
                "speaker",
                "addressee",
                "meta::genre",
                "newpar",
            ];
            match key {
                "sent_id" => losses.add_if(true, "sentence ids"),
                _ => losses.add_if(!is_new_document(key) && !is_read.contains(&key), "comments"),
            }
        } else if let [id, _, lemma, upos, xpos, features, _, _, enhanced, misc] = columns(line)[..]
        {
            losses.add_if(id.contains('-'), "multiword tokens");
            losses.add_if(lemma != "_", "lemmas");
            losses.add_if(upos != "_" && xpos != "_", "a second set of tags");
            losses.add_if(features != "_", "features");
            losses.add_if(enhanced != "_", "enhanced dependencies");
            for item in misc.split('|') {
                match item.strip_prefix("Entity=") {
                    Some(brackets) => losses.add_if(brackets.contains('-'), "entities' attributes"),
                    None => {
                        losses.add_if(!matches!(item, "_" | "SpaceAfter=No"), "the rest of MISC")
                    }
                }
            }
        }
    }
}
