//! Scoring every document of a response.

use std::borrow::Cow;

use triad_data::{Document, Entity, SourceDocument};
use triad_scoring::{Counts, Matching, Mistake, Place, Rules, Scorer, Singletons};

use crate::extents::{Positions, Zeros};
use crate::warnings::Warnings;
use crate::{Diagnostics, Error, Level, Pairing, Side, heads};

/// How to score.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// When two mentions are the same.
    pub matching: Matching,
    /// Whether entities of one mention count.
    pub singletons: Singletons,
    /// By default CorefUD's for a key in CoNLL-U, and otherwise CoNLL's.
    pub rules: Option<Rules>,
    /// How zero mentions match, if both sides are CoNLL-U.
    pub zeros: Zeros,
    /// What to do about a document that only one side has.
    pub unpaired: Unpaired,
    /// Whether to list the first response's matches and mistakes.
    pub explains: bool,
}

/// What to do about a document that only one side has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unpaired {
    /// Give no score.
    #[default]
    Error,
    /// Leave it out.
    Skip,
    /// Score a key's document against no entities, and leave a response's out.
    Empty,
}

/// A response's score, document by document.
#[derive(Debug)]
#[non_exhaustive]
pub struct Evaluation<'a> {
    /// The gold annotation.
    pub key: &'a Side,
    /// The response, and any that it is compared with.
    pub responses: &'a [Side],
    /// When two mentions were the same.
    pub matching: Matching,
    /// Whether entities of one mention counted.
    pub singletons: Singletons,
    /// The rules from the settings, or else the default for the key's format.
    pub rules: Rules,
    /// How zero mentions matched.
    pub zeros: Zeros,
    /// The first response's scores, in the key's order.
    pub documents: Vec<Scored<'a>>,
    /// The second response's counts for those documents, if two are compared.
    pub other: Option<Vec<Counts>>,
    /// The ids of the documents that are not in the score.
    pub left_out: Vec<&'a str>,
    /// The ids of those that were scored against no entities.
    pub unanswered: Vec<&'a str>,
}

/// One document's score.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scored<'a> {
    /// The key's document as it was read.
    pub source: &'a SourceDocument,
    /// The genre, if either side has one.
    pub genre: Option<&'a str>,
    /// The key's document, over the words that both sides share.
    pub key: Cow<'a, Document>,
    /// The response's entities over those words.
    pub response: Cow<'a, [Entity]>,
    /// The counts of every metric.
    pub counts: Counts,
    /// The mentions that match, if the score is to be explained.
    pub pairs: Vec<(Place, Place)>,
    /// The mistakes, if the score is to be explained.
    pub mistakes: Vec<Mistake>,
}

impl<'a> Evaluation<'a> {
    /// Scores one response, or two to compare.
    pub fn new(
        key: &'a Side,
        responses: &'a [Side],
        settings: Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        let usual = if key.is_conllu {
            Rules::Corefud
        } else {
            Rules::Conll
        };
        let mut evaluation = Self {
            key,
            responses,
            matching: settings.matching,
            singletons: settings.singletons,
            rules: settings.rules.unwrap_or(usual),
            zeros: settings.zeros,
            documents: Vec::new(),
            other: None,
            left_out: Vec::new(),
            unanswered: Vec::new(),
        };
        let pairings: Vec<_> = responses
            .iter()
            .map(|side| Pairing::new(key, side))
            .collect();
        let chosen = evaluation.choose(&pairings, settings.unpaired, diagnostics)?;
        for (index, (side, pairing)) in responses.iter().zip(&pairings).enumerate() {
            let (mut warnings, mut documents) = (Warnings::default(), Vec::new());
            for &at in &chosen {
                let pair = (&key.documents[at], pairing.partners[at]);
                documents.extend(evaluation.score(
                    pair,
                    side,
                    settings.explains && index == 0,
                    &mut warnings,
                )?);
            }
            warnings.report(diagnostics)?;
            if documents.iter().all(|scored| scored.response.is_empty()) {
                diagnostics.add(
                    Level::Warning,
                    [format!("{}: the response has no mentions", side.name)],
                );
            }
            match index {
                0 => evaluation.documents = documents,
                _ => {
                    evaluation.other =
                        Some(documents.into_iter().map(|scored| scored.counts).collect())
                }
            }
        }
        if evaluation
            .documents
            .iter()
            .all(|scored| scored.key.entities().is_empty())
        {
            diagnostics.add(
                Level::Warning,
                [format!("{}: the key has no mentions", key.name)],
            );
        }
        Ok(evaluation)
    }

    /// The counts of all documents.
    pub fn total(&self) -> Counts {
        self.documents.iter().map(|scored| &scored.counts).sum()
    }

    /// The indices of the key's documents that are scored.
    fn choose(
        &mut self,
        pairings: &[Pairing<'a>],
        unpaired: Unpaired,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<usize>, Error> {
        let level = match unpaired {
            Unpaired::Error => Level::Error,
            _ => Level::Warning,
        };
        for (pairing, response) in pairings.iter().zip(self.responses) {
            pairing.report(level, self.key, response, diagnostics);
        }
        if unpaired == Unpaired::Error && !pairings.iter().all(Pairing::is_complete) {
            return Err(Error::Unpaired);
        }
        let mut chosen = Vec::new();
        for (index, source) in self.key.documents.iter().enumerate() {
            let is_paired = pairings
                .iter()
                .all(|pairing| pairing.partners[index].is_some());
            match (is_paired, unpaired) {
                (true, _) => {}
                (false, Unpaired::Empty) => self.unanswered.push(source.document().id()),
                (false, _) => self.left_out.push(source.document().id()),
            }
            chosen.extend((is_paired || unpaired == Unpaired::Empty).then_some(index));
        }
        let strays = pairings
            .iter()
            .flat_map(|pairing| &pairing.only_in_response);
        self.left_out
            .extend(strays.map(|source| source.document().id()));
        self.left_out.sort_unstable();
        self.left_out.dedup();
        if chosen.is_empty() {
            return Err(Error::NothingInCommon);
        }
        Ok(chosen)
    }

    /// `None` if the documents do not line up, which `warnings` then reports.
    fn score(
        &self,
        (source, response): (&'a SourceDocument, Option<&'a SourceDocument>),
        side: &Side,
        explains: bool,
        warnings: &mut Warnings,
    ) -> Result<Option<Scored<'a>>, Error> {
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
            (self.key.is_conllu && side.is_conllu).then_some(self.zeros),
        );
        let mut in_key = positions.extents(aligned.key.entities(), source.document());
        let mut in_response = positions.extents(&aligned.response, owner.document());
        let mut headless = None;
        if self.matching != Matching::Exact {
            headless = heads::supply(&mut in_key, aligned.key.entities(), &aligned.key, source);
        }
        if self.matching == Matching::Head {
            let found = heads::supply(&mut in_response, &aligned.response, &aligned.key, owner);
            headless = headless.or(found);
        }
        match headless {
            Some(mention) if self.key.is_conllu => warnings.note_headless(&mention),
            Some(mention) => return Err(mention.error()),
            None => {}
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

/// GUM's ids name the genre, for the formats that have no place for it.
fn genre(document: &Document) -> Option<&str> {
    let in_id = || Some(document.id().strip_prefix("GUM_")?.split_once('_')?.0);
    document.genre().or_else(in_id)
}
