//! A key's and a response's mentions as positions, for the scorer.

use std::collections::BTreeSet;
use std::ops::Range;

use triad_data::{Document, EmptyNode, Entity, Mention, Span};
use triad_scoring::Extent;

/// How mentions whose head is an empty node match. These are the CorefUD scorer's two methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zeros {
    /// By the node's enhanced dependencies, wherever it stands in its sentence.
    #[default]
    Dependent,
    /// By the node's position.
    Linear,
}

/// An empty node: the number of words before it, its sentence, and its number after the point.
type Node = (usize, usize, usize);

/// Numbers the key's words and the empty nodes of both sides, in the order of the text.
pub(crate) struct Positions<'a> {
    key: &'a Document,
    empty_nodes: Vec<Node>,
    /// Only CoNLL-U has empty nodes. Against another format this is `None`, and a mention with
    /// words is just those.
    zeros: Option<Zeros>,
}

impl<'a> Positions<'a> {
    pub fn new(key: &'a Document, response: &Document, zeros: Option<Zeros>) -> Self {
        let nodes = key.empty_nodes().iter().chain(response.empty_nodes());
        let nodes: BTreeSet<Node> = nodes.map(|node| locate(node, key)).collect();
        Self {
            key,
            empty_nodes: nodes.into_iter().collect(),
            zeros,
        }
    }

    /// `owner` is the document whose empty nodes the mentions refer to.
    pub fn extents(&self, entities: &[Entity], owner: &Document) -> Vec<Vec<Extent>> {
        let of_entity = |entity: &Entity| {
            entity
                .mentions()
                .iter()
                .map(|mention| self.extent(mention, owner))
                .collect()
        };
        entities.iter().map(of_entity).collect()
    }

    fn extent(&self, mention: &Mention, owner: &Document) -> Extent {
        let of_node = |index: usize| {
            let node = locate(&owner.empty_nodes()[index], self.key);
            node.0 + self.empty_nodes.partition_point(|&other| other < node)
        };
        let of_word = |word: usize| word + self.nodes_before(word);
        let words = mention.parts().iter().flat_map(|&part| self.runs(part));
        let head = self.key.head(mention).map(of_word);
        if let Some(span) = mention.span().filter(|_| self.zeros.is_none()) {
            let stand_in = mention.empty_head().map(|_| of_word(span.start()));
            return Extent::new(words).with_head(head.or(stand_in));
        }
        let first_node = || {
            mention
                .empty_nodes()
                .next()
                .filter(|_| mention.parts().is_empty())
        };
        let empty_head = mention.empty_head().or_else(first_node);
        let nodes = mention
            .empty_nodes()
            .map(of_node)
            .map(|node| node..node + 1);
        let extent = Extent::new(words.chain(nodes)).with_head(empty_head.map(of_node).or(head));
        match empty_head.map(|index| &owner.empty_nodes()[index]) {
            Some(node) if self.zeros == Some(Zeros::Dependent) => {
                extent.with_zero_head(node.sentence, node.dependencies.iter().cloned())
            }
            _ => extent,
        }
    }

    fn nodes_before(&self, word: usize) -> usize {
        self.empty_nodes.partition_point(|node| node.0 <= word)
    }

    /// The positions of these words, without those of the empty nodes among them.
    fn runs(&self, words: Span) -> impl Iterator<Item = Range<usize>> {
        let (first, last) = (
            self.nodes_before(words.start()),
            self.nodes_before(words.last()),
        );
        (first..=last).map(move |nodes| {
            let start = if nodes == first {
                words.start()
            } else {
                self.empty_nodes[nodes - 1].0
            };
            let end = if nodes == last {
                words.end()
            } else {
                self.empty_nodes[nodes].0
            };
            start + nodes..end + nodes
        })
    }
}

fn locate(node: &EmptyNode, key: &Document) -> Node {
    let mut numbers = node
        .id
        .split('.')
        .map(|number| number.parse().unwrap_or(usize::MAX));
    let (after, number) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    let sentence = key.sentences().get(node.sentence);
    let words = sentence.map_or(key.words().len(), |sentence| {
        sentence.start() + after.min(sentence.len())
    });
    (words, node.sentence, number)
}
