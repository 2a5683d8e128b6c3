//! Our own cases of wrong links and bad English, through the shipped models.

use serde::Deserialize;
use triad_resolver::{ModelSource, Options, Resolution};

use crate::support::read;

const FILES: [&str; 2] = [
    include_str!("../cases/rewrite.jsonl"),
    include_str!("../cases/reports.jsonl"),
];

/// The cases that each model fails, in the order of the files. Its card lists them too.
const FAST_FAILS: &[&str] = &[
    "name-aside-2",
    "we-company-1",
    "we-company-2",
    "later-description-2",
    "possessed-1",
    "two-pronouns-2",
];
const ACCURATE_FAILS: &[&str] = &["relatives-1"];
const LARGE_FAILS: &[&str] = &[
    "we-company-1",
    "we-company-2",
    "later-description-2",
    "short-sentences-2",
];

#[derive(Deserialize)]
struct Case {
    id: String,
    text: String,
    /// If there are any, the text is a JSON line that gives its entities.
    #[serde(default)]
    args: Vec<String>,
    /// Pairs of offsets, each inside a mention.
    #[serde(default)]
    same: Vec<[usize; 2]>,
    #[serde(default)]
    different: Vec<[usize; 2]>,
    #[serde(default, alias = "rewrite_contains")]
    must_contain: Vec<String>,
    #[serde(default, alias = "rewrite_lacks")]
    must_not_contain: Vec<String>,
}

/// The entity of the narrowest mention at an offset.
fn entity_at(resolution: &Resolution, offset: usize) -> Option<usize> {
    let covering = resolution.entities().iter().flat_map(|entity| {
        let mentions = entity.mentions.iter();
        let covering =
            mentions.filter(|mention| (mention.start.0..mention.end.0).contains(&offset));
        covering.map(|mention| (mention.end.0 - mention.start.0, entity.id))
    });
    covering.min().map(|(_, id)| id)
}

impl Case {
    fn passes(&self, resolution: &Resolution) -> bool {
        let are_linked = |&[one, other]: &[usize; 2]| {
            entity_at(resolution, one).is_some_and(|id| entity_at(resolution, other) == Some(id))
        };
        let rewritten = resolution.rewrite().text;
        let is_there = |words: &String| rewritten.contains(words);
        self.same.iter().all(are_linked)
            && !self.different.iter().any(are_linked)
            && self.must_contain.iter().all(is_there)
            && !self.must_not_contain.iter().any(is_there)
    }
}

fn failures(model: ModelSource) -> Vec<String> {
    // With int8, a link near its threshold depends on the processor.
    let resolver = Options::default().model(model).exact(true).open().unwrap();
    let fails = |case: &Case| {
        let resolution = match case.args.is_empty() {
            true => resolver.resolve(&case.text).unwrap(),
            false => read(&case.text.parse().unwrap()),
        };
        !case.passes(&resolution)
    };
    let lines = FILES.iter().flat_map(|file| file.lines());
    let cases = lines.map(|line| serde_json::from_str(line).unwrap());
    cases.filter(fails).map(|case| case.id).collect()
}

#[test]
#[ignore = "downloads the encoders from the hub"]
fn the_shipped_models_fail_only_the_cases_that_they_are_known_to() {
    let failed = [ModelSource::Fast, ModelSource::Accurate, ModelSource::Large].map(failures);
    assert_eq!(failed, [FAST_FAILS, ACCURATE_FAILS, LARGE_FAILS]);
}
