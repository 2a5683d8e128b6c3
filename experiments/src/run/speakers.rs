//! Fitting and scoring the speaker ranker on LitBank's quotations.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use triad_clustering::Decoding;
use triad_data::english::Pronoun;
use triad_data::speakers::quoted_words;
use triad_data::{Document, Locations, Span, Split, labels};
use triad_models::{
    GoldEntities, ModelFiles, Predictor, Scores, SpeakerExamples, SpeakerRanker, map_documents,
};
use triad_scoring::{Counts, Metric, score};

use super::Evaluator;

/// The ranker is checked on the whole of these books, so it never sees their excerpts.
const HELD_OUT: [&str; 2] = ["11_alices_adventures", "1342_pride_and_prejudice"];
const FOLDS: usize = 4;

/// An excerpt, as a model reads it in its default scheme.
pub(crate) struct Book {
    document: Document,
    scores: Scores,
    decoding: Decoding,
    /// With the gold entities, and with the model's.
    examples: [SpeakerExamples; 2],
}

/// Counts of the annotated quotations that have a speaker.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) quotations: usize,
    /// With gold quotations and entities.
    pub(crate) right_among_gold: usize,
    by_speaker: Vec<Counts>,
    /// From the words alone: those that share most of their words with a predicted quotation.
    pub(crate) found: usize,
    /// Those whose predicted speaker has more mentions of the right character than of any other.
    pub(crate) right: usize,
    /// Those whose predicted speaker's name is a mention of the right character.
    pub(crate) rightly_named: usize,
}

impl Evaluator {
    pub(crate) fn books(
        &self,
        files: &ModelFiles,
        locations: &Locations,
        split: Split,
    ) -> Result<Vec<Book>> {
        let model = Predictor::open(files, &self.fetcher, &self.device)?;
        ensure!(
            model.finds_mentions(),
            "only a model that finds mentions finds speakers"
        );
        let mut documents = labels::litbank(locations, split)?;
        documents.retain(|document| !HELD_OUT.iter().any(|id| document.id().starts_with(id)));
        map_documents(&self.device, &documents, |document| {
            let (scores, decoding) = (model.score(document)?, files.decoding());
            let predicted = SpeakerExamples::of_scores(document, &scores, decoding)?;
            anyhow::Ok(Book {
                document: document.clone(),
                scores,
                decoding,
                examples: [SpeakerExamples::of_gold(document), predicted],
            })
        })
    }
}

pub(crate) fn fit<'a>(books: impl IntoIterator<Item = &'a Book>) -> SpeakerRanker {
    SpeakerRanker::fitted(books.into_iter().flat_map(|book| &book.examples))
}

/// Scores each book with a ranker that was fitted without it.
pub(crate) fn cross_validate(books: &[&Book]) -> Result<Tally> {
    let mut tally = Tally::default();
    for fold in 0..FOLDS {
        let others = (0..books.len()).filter(|at| at % FOLDS != fold);
        let ranker = fit(others.map(|at| books[at]));
        for book in books.iter().skip(fold).step_by(FOLDS) {
            tally.add(&ranker, book)?;
        }
    }
    Ok(tally)
}

impl Tally {
    pub(crate) fn of(ranker: &SpeakerRanker, books: &[Book]) -> Result<Self> {
        let mut tally = Self::default();
        books.iter().try_for_each(|book| tally.add(ranker, book))?;
        Ok(tally)
    }

    /// Of the quotations, grouped by their speakers. One without a speaker stands alone.
    pub(crate) fn b_cubed(&self) -> f64 {
        self.by_speaker
            .iter()
            .sum::<Counts>()
            .score(Metric::Bcub)
            .f1
    }

    fn add(&mut self, ranker: &SpeakerRanker, book: &Book) -> Result<()> {
        self.add_among_gold(ranker, &book.document);
        self.add_from_words(ranker, book)
    }

    fn add_among_gold(&mut self, ranker: &SpeakerRanker, document: &Document) {
        let (mut key, mut response) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let quotations = document.quotations().unwrap_or_default().iter();
        for (at, (gold, found)) in quotations
            .zip(ranker.speakers_among_gold(document))
            .enumerate()
        {
            if let Some(speaker) = gold.speaker {
                key.entry(speaker).or_default().push(at);
                response.entry(found.ok_or(at)).or_default().push(at);
                self.quotations += 1;
                self.right_among_gold += usize::from(found == gold.speaker);
            }
        }
        let (key, response) = (
            Vec::from_iter(key.into_values()),
            Vec::from_iter(response.into_values()),
        );
        self.by_speaker.push(score(&key, &response));
    }

    fn add_from_words(&mut self, ranker: &SpeakerRanker, book: &Book) -> Result<()> {
        let document = &book.document;
        let prediction = ranker.predict(document, &book.scores, book.decoding)?;
        let (gold, are_quoted) = (GoldEntities::new(document), quoted_words(document));
        // A quoted "I" or "you" is in its entity because of the ranker, so it is no evidence.
        let is_evidence = |span: &Span| {
            let pronoun = Pronoun::of(&document.words()[span.start()].to_lowercase());
            !(span.len() == 1
                && are_quoted[span.start()]
                && matches!(pronoun, Some(Pronoun::I | Pronoun::You)))
        };
        let quotations = document.quotations().unwrap_or_default().iter();
        for wanted in quotations.filter(|quotation| quotation.speaker.is_some()) {
            let mut predicted = prediction.quotations.iter().flatten();
            let Some(found) = predicted.find(|found| mostly_overlap(found.span, wanted.span))
            else {
                continue;
            };
            self.found += 1;
            let mentions = found
                .speaker
                .iter()
                .flat_map(|&at| &prediction.entities[at]);
            let spans = Vec::from_iter(mentions.map(|mention| mention.span).filter(is_evidence));
            let mut votes = BTreeMap::new();
            for entity in spans.iter().filter_map(|&span| gold.entity(span)) {
                *votes.entry(entity).or_insert(0) += 1;
            }
            let commonest = votes.into_iter().max_by_key(|&(_, count)| count);
            self.right += usize::from(commonest.map(|(entity, _)| entity) == wanted.speaker);
            let name = document
                .name(spans.iter().copied())
                .or(spans.first().copied());
            self.rightly_named +=
                usize::from(name.and_then(|name| gold.entity(name)) == wanted.speaker);
        }
        Ok(())
    }
}

fn mostly_overlap(one: Span, other: Span) -> bool {
    let shared = (one.end().min(other.end())).saturating_sub(one.start().max(other.start()));
    2 * shared > one.len().max(other.len())
}
