//! Scoring every document of a response.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use triad_data::{Document, Entity, SourceDocument};
use triad_scoring::{Counts, Extent, Matching, Mistake, Place, Rules, Scorer, Singletons};

use crate::arguments::{Score, Unpaired};
use crate::console;
use crate::extents::Positions;
use crate::pairing::{Pairing, Side};
use crate::warnings::{Warnings, shortened};

pub(super) struct Evaluation<'a> {
    pub key: &'a Side,
    pub responses: &'a [Side],
    pub matching: Matching,
    pub singletons: Singletons,
    pub rules: Rules,
    pub documents: Vec<Scored<'a>>,
    /// The same documents of the response that it is compared with.
    pub other: Option<Vec<Counts>>,
    /// The ids of the documents that are not in the score.
    pub left_out: Vec<&'a str>,
    /// The ids of those that were scored against no entities.
    pub unanswered: Vec<&'a str>,
}

pub(super) struct Scored<'a> {
    pub source: &'a SourceDocument,
    pub genre: Option<&'a str>,
    pub key: Cow<'a, Document>,
    pub response: Cow<'a, [Entity]>,
    pub counts: Counts,
    /// These two are filled only if the score is to be explained.
    pub pairs: Vec<(Place, Place)>,
    pub mistakes: Vec<Mistake>,
}

impl<'a> Evaluation<'a> {
    pub fn new(key: &'a Side, responses: &'a [Side], arguments: &Score) -> Result<Self> {
        let usual = if key.is_conllu {
            Rules::Corefud
        } else {
            Rules::Conll
        };
        let mut evaluation = Self {
            key,
            responses,
            matching: arguments.matching,
            singletons: arguments.singletons,
            rules: arguments.rules.unwrap_or(usual),
            documents: Vec::new(),
            other: None,
            left_out: Vec::new(),
            unanswered: Vec::new(),
        };
        let pairings: Vec<_> = responses
            .iter()
            .map(|side| Pairing::new(key, side))
            .collect();
        let chosen = evaluation.choose(&pairings, arguments.unpaired)?;
        let explains = arguments.explain || arguments.html.is_some();
        for (index, (side, pairing)) in responses.iter().zip(&pairings).enumerate() {
            let (mut warnings, mut documents) = (Warnings::default(), Vec::new());
            for &at in &chosen {
                let pair = (&key.documents[at], pairing.partners[at]);
                documents.extend(evaluation.score(
                    pair,
                    side,
                    explains && index == 0,
                    &mut warnings,
                )?);
            }
            warnings.report()?;
            if documents.iter().all(|at| at.response.is_empty()) {
                console::several(
                    "warning",
                    [format!("{}: the response has no mentions", side.name)],
                );
            }
            match index {
                0 => evaluation.documents = documents,
                _ => evaluation.other = Some(documents.into_iter().map(|at| at.counts).collect()),
            }
        }
        if evaluation
            .documents
            .iter()
            .all(|at| at.key.entities().is_empty())
        {
            console::several(
                "warning",
                [format!("{}: the key has no mentions", key.name)],
            );
        }
        Ok(evaluation)
    }

    pub fn total(&self) -> Counts {
        self.documents.iter().map(|at| &at.counts).sum()
    }

    /// The indices of the key's documents that are scored.
    fn choose(&mut self, pairings: &[Pairing<'a>], unpaired: Unpaired) -> Result<Vec<usize>> {
        let level = if unpaired == Unpaired::Error {
            "error"
        } else {
            "warning"
        };
        for (pairing, response) in pairings.iter().zip(self.responses) {
            pairing.report(level, self.key, response);
        }
        ensure!(
            unpaired != Unpaired::Error || pairings.iter().all(Pairing::is_complete),
            "nothing was scored: `--unpaired skip` leaves such documents out, and `--unpaired empty` \
             counts the key's as missed"
        );
        let mut chosen = Vec::new();
        for (index, source) in self.key.documents.iter().enumerate() {
            let is_paired = pairings.iter().all(|at| at.partners[index].is_some());
            match (is_paired, unpaired) {
                (true, _) => {}
                (false, Unpaired::Empty) => self.unanswered.push(source.document().id()),
                (false, _) => self.left_out.push(source.document().id()),
            }
            chosen.extend((is_paired || unpaired == Unpaired::Empty).then_some(index));
        }
        let strays = pairings.iter().flat_map(|at| &at.only_in_response);
        self.left_out.extend(strays.map(|at| at.document().id()));
        self.left_out.sort_unstable();
        self.left_out.dedup();
        ensure!(
            !chosen.is_empty(),
            "the key and the response have no document in common"
        );
        Ok(chosen)
    }

    /// `None` if the documents do not line up, which `warnings` then reports.
    fn score(
        &self,
        (source, response): (&'a SourceDocument, Option<&'a SourceDocument>),
        side: &Side,
        explains: bool,
        warnings: &mut Warnings,
    ) -> Result<Option<Scored<'a>>> {
        let owner = response.unwrap_or(source);
        let Some(mut aligned) = warnings.align(source, owner) else {
            return Ok(None);
        };
        if response.is_none() {
            aligned.response = Cow::Borrowed(&[]);
        }
        let positions = Positions::new(
            &aligned.key,
            owner.document(),
            self.key.is_conllu && side.is_conllu,
        );
        let in_key = positions.extents(aligned.key.entities(), source.document());
        let in_response = positions.extents(&aligned.response, owner.document());
        if self.matching != Matching::Exact {
            require_heads(&in_key, aligned.key.entities(), &aligned.key, source)?;
        }
        if self.matching == Matching::Head {
            require_heads(&in_response, &aligned.response, &aligned.key, owner)?;
        }
        let scorer = Scorer::default()
            .matching(self.matching)
            .singletons(self.singletons);
        let matched = scorer.rules(self.rules).compare(&in_key, &in_response);
        Ok(Some(Scored {
            source,
            genre: genre(source.document()).or_else(|| genre(owner.document())),
            counts: matched.counts(),
            pairs: matched.pairs().take_while(|_| explains).collect(),
            mistakes: if explains {
                matched.mistakes()
            } else {
                Vec::new()
            },
            key: aligned.key,
            response: aligned.response,
        }))
    }
}

/// Guessing a head would give a score that looks like CorefUD's and is not.
fn require_heads(
    extents: &[Vec<Extent>],
    entities: &[Entity],
    words: &Document,
    source: &SourceDocument,
) -> Result<()> {
    let mentions = entities.iter().flat_map(Entity::mentions);
    let mut both = extents.iter().flatten().zip(mentions);
    if let Some((_, mention)) = both.find(|(extent, _)| extent.head().is_none()) {
        let line = source.line_of(mention.span().map_or(0, |span| span.start()));
        bail!(
            "{}:{line}: this kind of matching needs the head of `{}`, and there is neither a `head` \
             field nor a dependency tree in the key: use CoNLL-U, or `--match exact`",
            source.file(),
            shortened(&words.quote(mention)),
        );
    }
    Ok(())
}

/// GUM's ids name the genre, for the formats that have no place for it.
fn genre(document: &Document) -> Option<&str> {
    let in_id = || Some(document.id().strip_prefix("GUM_")?.split_once('_')?.0);
    document.genre().or_else(in_id)
}
