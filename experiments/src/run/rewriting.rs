//! How often rewriting puts in the right name, and how much it leaves alone.

use std::ops::Range;

use anyhow::{Context, Result};
use triad_data::english::THIRD_PERSON_PRONOUNS;
use triad_data::{CodePoint, Document, Span, Split};
use triad_models::{GoldEntities, map_documents};
use triad_resolver::{Edit, ModelSource, Options, Resolution, RewriteOptions};

use super::Evaluator;
use super::calibration::everyday;

/// The edits at one minimum score.
pub(crate) struct OperatingPoint {
    pub(crate) min_score: f64,
    /// The percentage of the edits that copy a mention of the right entity.
    pub(crate) precision: f64,
    /// The right edits, as a percentage of the pronouns that have a name or a description.
    pub(crate) coverage: f64,
}

impl Evaluator {
    /// Rewrites the test split of the everyday texts at each of the `min_scores`.
    pub(crate) fn rewriting(
        &self,
        model: ModelSource,
        min_scores: &[f64],
    ) -> Result<Vec<OperatingPoint>> {
        let options = Options::default()
            .model(model)
            .fetcher(self.fetcher.clone());
        let resolver = options.device(self.backend, self.device_index).open()?;
        let corpus = everyday()?;
        let test = corpus.split(Split::Test);
        let resolve = |document: &Document| resolver.resolve_document(document.clone());
        let resolutions = map_documents(&self.device, test, resolve)?;
        let pronouns: usize = test.iter().map(named_pronouns).sum();
        let point = |&min_score: &f64| {
            let options = RewriteOptions::default().min_score(min_score)?;
            let (mut right, mut edits) = (0, 0);
            for resolution in &resolutions {
                let gold = GoldEntities::new(resolution.document());
                for edit in &resolution.rewrite_with(&options).edits {
                    let [pronoun, source] =
                        words(resolution, edit).context("an edit has no mention")?;
                    right += usize::from(gold.corefer(pronoun, source));
                    edits += 1;
                }
            }
            let percentage_of = |all: usize| 100.0 * right as f64 / all.max(1) as f64;
            Ok(OperatingPoint {
                min_score,
                precision: percentage_of(edits),
                coverage: percentage_of(pronouns),
            })
        };
        min_scores.iter().map(point).collect()
    }
}

/// The number of third-person pronouns, reflexives aside, whose gold entity has a name.
fn named_pronouns(document: &Document) -> usize {
    let is_pronoun = |span: &Span| {
        span.len() == 1
            && THIRD_PERSON_PRONOUNS.contains_ignore_case(&document.words()[span.start()])
    };
    let clusters = document.clusters().into_iter();
    let named = clusters.filter(|spans| document.name(spans.iter().copied()).is_some());
    named.flatten().filter(is_pronoun).count()
}

/// The words of an edit's pronoun, and of the mention that it copied.
fn words(resolution: &Resolution, edit: &Edit) -> Option<[Span; 2]> {
    let entity = (resolution.entities().iter()).find(|entity| entity.id == edit.entity)?;
    let narrowest_over = |place: Range<CodePoint>| {
        let mentions = entity.mentions.iter();
        let over =
            mentions.filter(|mention| mention.start < place.end && place.start < mention.end);
        over.map(|mention| mention.words)
            .min_by_key(|words| words.len())
    };
    Some([
        narrowest_over(edit.start..edit.end)?,
        narrowest_over(edit.source.clone()?)?,
    ])
}
