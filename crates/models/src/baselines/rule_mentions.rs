//! Mentions by rule, from a corpus's trees: what systems before span ranking started from.

use triad_data::{Dependency, Document, Span};

/// The dependents that belong to a noun's phrase.
const MODIFIERS: [&str; 8] = [
    "acl", "amod", "compound", "det", "flat", "goeswith", "nmod", "nummod",
];

/// Every noun phrase and pronoun, sorted, or `None` if the document has words but no trees.
///
/// With a constituency tree these are its `NP` and `NML` phrases. With dependencies and Penn or
/// universal tags they are each noun with its modifiers, both with and without its conjuncts.
pub fn rule_mentions(document: &Document) -> Option<Vec<Span>> {
    let tags = document.tags().unwrap_or_default();
    let mut spans = if let Some(phrases) = document.constituents() {
        let nominal = (phrases.iter()).filter(|phrase| matches!(&*phrase.label, "NP" | "NML"));
        let possessives = (0..tags.len()).filter(|&at| tags[at] == "PRP$");
        let possessives = possessives.map(|at| Span::inclusive(at, at));
        nominal
            .map(|phrase| phrase.span)
            .chain(possessives)
            .collect()
    } else if document.words().is_empty() {
        Vec::new()
    } else {
        from_dependencies(document.dependencies()?, document.tags()?)
    };
    spans.sort_unstable();
    spans.dedup();
    Some(spans)
}

fn from_dependencies(tree: &[Dependency], tags: &[String]) -> Vec<Span> {
    let relation = |at: usize| tree[at].relation.split(':').next().unwrap_or_default();
    let cover = |one: Span, other: Span| {
        Span::new(one.start().min(other.start()), one.end().max(other.end()))
    };
    let words: Vec<Span> = (0..tree.len()).map(|at| Span::inclusive(at, at)).collect();
    let (mut subtrees, mut phrases, mut conjoined) = (words.clone(), words.clone(), words);
    for (word, governor) in from_the_leaves(tree) {
        let subtree = subtrees[word];
        subtrees[governor] = cover(subtrees[governor], subtree);
        let is_possessive = relation(word) == "case" && matches!(&*tags[word], "POS" | "PART");
        let modifies = is_possessive || MODIFIERS.contains(&relation(word));
        if modifies {
            phrases[governor] = cover(phrases[governor], subtree);
        }
        if modifies || relation(word) == "conj" {
            conjoined[governor] = cover(conjoined[governor], subtree);
        }
    }
    let is_loose = |at: usize| relation(at) == "punct" && !matches!(&*tags[at], "''" | "-RRB-");
    let trimmed = |head: usize, span: Span| {
        let last = (head + 1..span.end()).rfind(|&at| !is_loose(at));
        Span::inclusive(span.start(), last.unwrap_or(head))
    };
    let heads = (0..tree.len()).filter(|&at| heads_a_mention(&tags[at], relation(at)));
    (heads.flat_map(|head| [phrases[head], conjoined[head]].map(|span| trimmed(head, span))))
        .collect()
}

fn heads_a_mention(tag: &str, relation: &str) -> bool {
    match (tag, relation) {
        (_, "flat" | "fixed" | "goeswith") => false,
        ("NNP" | "NNPS" | "PROPN", _) => true,
        (_, "compound") => false,
        ("DT" | "CD" | "DET" | "NUM", _) => !matches!(relation, "det" | "nummod"),
        _ => matches!(tag, "NN" | "NNS" | "PRP" | "PRP$" | "NOUN" | "PRON"),
    }
}

/// Each word with its governor, after all that it governs. Words on a cycle are left out.
fn from_the_leaves(tree: &[Dependency]) -> Vec<(usize, usize)> {
    let mut waiting = vec![0_usize; tree.len()];
    (tree.iter().filter_map(|word| word.governor)).for_each(|governor| waiting[governor] += 1);
    let mut ready: Vec<usize> = (0..tree.len()).filter(|&at| waiting[at] == 0).collect();
    let mut order = Vec::with_capacity(tree.len());
    while let Some(word) = ready.pop() {
        if let Some(governor) = tree[word].governor {
            order.push((word, governor));
            waiting[governor] -= 1;
            ready.extend((waiting[governor] == 0).then_some(governor));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use triad_data::{read_conll, read_conllu};

    use super::*;

    fn mentions(document: &Document) -> Vec<String> {
        let text = |span: Span| document.words()[span.range()].join(" ");
        rule_mentions(document)
            .unwrap()
            .into_iter()
            .map(text)
            .collect()
    }

    #[test]
    fn a_noun_takes_its_modifiers_and_its_possessive_mark_but_no_preposition() {
        let rows = "In IN 6 case|Ilse NNP 6 nmod:poss|'s POS 2 case|old JJ 6 amod|boat NN 6 compound|\
                    house NN 8 obl|she PRP 8 nsubj|keeps VBZ 0 root|oars NNS 8 obj|and CC 11 cc|\
                    rope NN 9 conj|. . 11 punct";
        let line = |(at, row): (usize, &str)| {
            let [word, tag, head, relation] = Vec::from_iter(row.split(' '))[..] else {
                panic!("{row}")
            };
            format!(
                "{}\t{word}\t_\t_\t{tag}\t_\t{head}\t{relation}\t_\t_\n",
                at + 1
            )
        };
        let file = String::from_iter(rows.split('|').enumerate().map(line));
        let document = &read_conllu(file.as_bytes(), "made.conllu").unwrap()[0];
        let expected = [
            "Ilse 's",
            "Ilse 's old boat house",
            "she",
            "oars",
            "oars and rope",
            "rope",
        ];
        assert_eq!(mentions(document), expected);
    }

    #[test]
    fn phrases_give_their_noun_phrases_and_possessives() {
        let rows = "Ilse NNP (S(NP*)|sold VBD (VP*|her PRP$ (NP*|kayak NN *)))";
        let line = |(at, row)| format!("d 0 {at} {row} - - - - * -\n");
        let rows = String::from_iter(rows.split('|').enumerate().map(line));
        let file = format!("#begin document (d); part 000\n{rows}\n#end document\n");
        let document = &read_conll(file.as_bytes(), "made.conll").unwrap()[0];
        assert_eq!(mentions(document), ["Ilse", "her", "her kayak"]);
        let bare = Document::builder("d").sentence(["Ilse"]).build().unwrap();
        assert_eq!(rule_mentions(&bare), None);
    }
}
