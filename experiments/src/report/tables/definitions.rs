//! Which rows each table has, and what each is compared with.

use anyhow::{Result, ensure};
use triad_data::Split;
use triad_models::{Candidates, rule_mentions};

use crate::config::{Catalogue, Needs, STRING_MATCH, Target};
use crate::run::Inputs;
use crate::run::shipped::{self, ACCURATE, ACCURATE_NO_RULES, FAST, FAST_NO_RULES};

/// A difference is called clear only with at least so many seeds.
pub(crate) const LEAST_SEEDS: u64 = 3;
/// The ablations' bases and the one that the study explains. Their models always have that many.
const REPEATED: [&str; 3] = [SPAN_RANKING, TRIAD, "triad-no-context-words"];
pub(super) const SPAN_RANKING: &str = "span-ranking";
pub(super) const TRIAD: &str = "triad-40";
pub(super) const TETRADS_BASELINE: &str = "triad-15";
const TUNED_TRIAD: &str = "triad-40-tuned";

/// Some systems, and the one that they are compared with.
type Rows = (Group, Option<&'static str>, &'static [&'static str]);

#[rustfmt::skip]
const TABLE2: &[Rows] = &[
    (Group::Scores, None, &[STRING_MATCH]),
    (Group::Scores, Some(STRING_MATCH), &[
        "dyad-40", "triad-40", "dyad-40-tuned", "triad-40-tuned", "dyad-plus", "triad-plus",
        "span-ranking-gold",
    ]),
    (Group::Scores, None, &[SPAN_RANKING]),
    (Group::Scores, Some(SPAN_RANKING), &[
        FAST, FAST_NO_RULES, ACCURATE, ACCURATE_NO_RULES, "span-ranking-ensemble",
        "dyad-40-predicted", "triad-40-predicted", "dyad-40-tuned-predicted",
        "triad-40-tuned-predicted",
    ]),
];

/// Each dyad, and the triad that is compared with it.
const TABLE3: [[&str; 2]; 5] = [
    ["dyad-15", "triad-15"],
    ["dyad-40", "triad-40"],
    ["dyad-15-tuned", "triad-15-tuned"],
    ["dyad-40-tuned", "triad-40-tuned"],
    ["dyad-plus", "triad-plus"],
];

#[rustfmt::skip]
const ABLATION: &[Rows] = &[
    (Group::SpanRanking, None, &[SPAN_RANKING]),
    (Group::SpanRanking, Some(SPAN_RANKING), &[
        "span-ranking-ensemble", "span-ranking-no-distance-width", "span-ranking-no-first-vectors",
        "span-ranking-no-speaker-genre", "span-ranking-no-attention", "span-ranking-no-characters",
        "span-ranking-no-second-vectors", "span-ranking-rules", "span-ranking-gold",
    ]),
    (Group::Retrained, None, &[TRIAD]),
    (Group::Retrained, Some(TRIAD), &[
        "triad-no-shared-context", "triad-no-tags", "triad-no-speaker", "triad-no-distance",
        "triad-no-context-words", "triad-unrestricted", TETRADS_BASELINE,
    ]),
    (Group::Retrained, Some(TETRADS_BASELINE), &["tetrad-15"]),
    (Group::Decoded, None, &[TUNED_TRIAD]),
    (Group::Decoded, Some(TUNED_TRIAD), &[
        "triad-max-pooling", "triad-top-3-pooling", "triad-single-linkage", "triad-average-linkage",
        "triad-complete-linkage", "triad-15-tuned", "triad-25-tuned", "triad-80-tuned",
        "triad-best-antecedent", "triad-likeliest-entity",
    ]),
];

pub(crate) struct Definition {
    pub(super) target: Target,
    pub(super) label: &'static str,
    pub(super) title: &'static str,
    pub(super) split: Split,
    pub(super) rows: Vec<Row>,
    /// The systems that need trees, if the corpus has none.
    pub(super) left_out: Vec<String>,
}

pub(super) struct Row {
    pub(super) group: Group,
    pub(super) system: String,
    pub(super) baseline: Option<String>,
    /// For an ensemble, the number of its members.
    pub(super) seeds: u64,
    pub(super) is_shipped: bool,
}

/// The sections of the ablations. The other tables are divided by their kind of mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Scores,
    SpanRanking,
    Retrained,
    Decoded,
    Added,
}

impl Definition {
    /// `None` if the target is not a table. `added` are variants, each with its base.
    pub(crate) fn new(
        target: Target,
        seeds: u64,
        added: &[(String, String)],
        catalogue: &Catalogue,
        inputs: &Inputs,
    ) -> Result<Option<Self>> {
        let listed = |rows: &'static [Rows]| {
            let each = |&(group, baseline, systems): &Rows| {
                (systems.iter()).map(move |&system| (group, system, baseline))
            };
            Vec::from_iter(rows.iter().flat_map(each))
        };
        let (label, title, split, mut rows) = match target {
            Target::Table2 => ("Table 2", "Coreference scores", Split::Test, listed(TABLE2)),
            Target::Table3 => {
                let rows = TABLE3.into_iter().flat_map(|[dyad, triad]| {
                    [
                        (Group::Scores, dyad, None),
                        (Group::Scores, triad, Some(dyad)),
                    ]
                });
                (
                    "Table 3",
                    "The dyad against the triad",
                    Split::Test,
                    rows.collect(),
                )
            }
            Target::Ablation => (
                "Ablations",
                "The effect of each component",
                Split::Dev,
                listed(ABLATION),
            ),
            Target::Figures | Target::All | Target::Study => return Ok(None),
        };
        let has_trees = inputs.documents().all(|d| rule_mentions(d).is_some());
        let lacks_trees = |system: &str| {
            let finder = catalogue
                .systems
                .get(system)
                .and_then(|s| s.mentions.as_deref());
            !has_trees && catalogue.candidates(finder.unwrap_or(system)) == Some(Candidates::Rules)
        };
        let left_out = rows.extract_if(.., |(_, system, _)| lacks_trees(system));
        let left_out = left_out.map(|(_, system, _)| system.to_owned()).collect();

        let is_ensemble = |system: &str| catalogue.systems.get(system).is_some_and(|s| s.ensemble);
        let seeds_of = |system: &str| {
            let model = |system| catalogue.systems.get(system).map(|system| &system.model);
            let is_repeated = REPEATED
                .into_iter()
                .any(|other| model(other) == model(system));
            if target == Target::Ablation && (is_repeated || is_ensemble(system)) {
                seeds.max(LEAST_SEEDS)
            } else {
                seeds
            }
        };
        rows.retain(|(_, system, _)| !is_ensemble(system) || seeds_of(system) > 1);
        let is_shipped = |system: &str| shipped::has_a_row(system, inputs, catalogue);
        rows.retain(|&(_, system, _)| shipped::model_of(system).is_none() || is_shipped(system));
        for (variant, base) in added {
            for system in [variant, base] {
                ensure!(
                    !lacks_trees(system),
                    "`{system}` takes its mentions from trees, which this corpus does not have"
                );
                ensure!(
                    !is_ensemble(system) || seeds_of(system) > 1,
                    "`{system}` is an ensemble, and needs --seeds 2 or more"
                );
            }
            if rows.iter().all(|(_, system, _)| system != base) {
                rows.push((Group::Added, base, None));
            }
            rows.push((Group::Added, variant, Some(base)));
        }
        let row = |(group, system, baseline): (Group, &str, Option<&str>)| Row {
            group,
            system: system.into(),
            baseline: baseline.map(String::from),
            seeds: seeds_of(system),
            is_shipped: is_shipped(system),
        };
        Ok(Some(Self {
            target,
            label,
            title,
            split,
            rows: rows.into_iter().map(row).collect(),
            left_out,
        }))
    }

    pub(crate) fn shows_shipped(&self) -> bool {
        self.rows.iter().any(|row| row.is_shipped)
    }

    pub(crate) fn needs(&self) -> Needs {
        let trained = self.rows.iter().filter(|row| !row.is_shipped);
        trained.map(|row| (&row.system, row.seeds)).collect()
    }
}
