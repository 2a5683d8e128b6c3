use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Range};

use serde::Serialize;
use serde::de::DeserializeOwned;
use triad_scoring::*;

calls! {
    Bootstrap::resamples(this: Bootstrap, resamples: usize) -> Bootstrap;
    Bootstrap::confidence(this: Bootstrap, confidence: f64) -> Bootstrap;
    Bootstrap::seed(this: Bootstrap, seed: u64) -> Bootstrap;
    Bootstrap::difference(
        this: &Bootstrap, a: &[Counts], b: &[Counts]
    ) -> Result<Difference, BootstrapError>;
    Bootstrap::difference_by(
        this: &Bootstrap, a: &[Counts], b: &[Counts], statistic: impl Fn(&Counts) -> f64
    ) -> Result<Difference, BootstrapError>;
    Counts::score(this: &Counts, metric: Metric) -> Score;
    Counts::conll(this: &Counts) -> f64;
    Counts::key_entities(this: &Counts) -> usize;
    Counts::response_entities(this: &Counts) -> usize;
    Difference::spans_zero(this: &Difference) -> bool;
    Extent::new(runs: impl IntoIterator<Item = Range<usize>>) -> Extent;
    Extent::with_head(this: Extent, head: Option<usize>) -> Extent;
    Extent::head(this: &Extent) -> Option<usize>;
    Matched::counts(this: &Matched<'_>) -> Counts;
    Matched::pairs(this: &Matched<'_>) -> impl Iterator<Item = (Place, Place)>;
    Matched::mistakes(this: &Matched<'_>) -> Vec<Mistake>;
    Metric::name(this: Metric) -> &'static str;
    MistakeKind::name(this: MistakeKind) -> &'static str;
    Ratio::value(this: Ratio) -> f64;
    Rules::score(this: Rules, counts: &Counts, metric: Metric) -> Score;
    Scorer::matching(this: Scorer, matching: Matching) -> Scorer;
    Scorer::singletons(this: Scorer, singletons: Singletons) -> Scorer;
    Scorer::rules(this: Scorer, rules: Rules) -> Scorer;
    Scorer::compare['a](
        this: &Scorer, key: &'a [Vec<Extent>], response: &'a [Vec<Extent>]
    ) -> Matched<'a>;
    Tally::score(this: Tally) -> Score;
    score[M: Eq + Hash](key: &[Vec<M>], response: &[Vec<M>]) -> Counts;
}

structs! {
    Place { entity: usize, mention: usize }
    Ratio { numerator: f64, denominator: f64 }
    Score { recall: f64, precision: f64, f1: f64 }
    Tally { recall: Ratio, precision: Ratio }
}

fields! {
    Counts {
        mentions: Tally, muc: Tally, bcub: Tally, ceafm: Tally, ceafe: Tally, blanc_coref: Tally,
        blanc_noncoref: Tally, lea: Tally
    }
    Difference { estimate: f64, low: f64, high: f64 }
    Mistake {
        kind: MistakeKind, key: Option<Place>, response: Option<Place>, antecedent: Option<Place>
    }
}

variants! {
    BootstrapError {
        Unpaired { a: usize, b: usize }, NoDocuments, NoResamples, Confidence(f64), NotFinite
    }
    Matching { Exact, Partial, Head }
    Metric { Mentions, Muc, Bcub, Ceafm, Ceafe, Blanc, Lea }
    MistakeKind { Missing, Extra, Span, Split, Merge }
    Rules { Conll, Corefud }
    Singletons { Keep, Drop }
}

traits! {
    Bootstrap { Copy + Debug + Default + PartialEq + Send + Sync }
    BootstrapError { Clone + PartialEq + Send + Sync + std::error::Error }
    Counts {
        Add<&'static Counts, Output = Counts> + Add<Output = Counts> + AddAssign +
        AddAssign<&'static Counts> + Clone + Debug + Default + DeserializeOwned + PartialEq + Send +
        Serialize + Sum + Sum<&'static Counts> + Sync
    }
    Difference { Copy + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Extent { Clone + Debug + Eq + From<Range<usize>> + Hash + Send + Sync }
    Matched<'static> { Debug + Send + Sync }
    Matching { Copy + Debug + Default + Eq + Send + Sync }
    Metric { Copy + Debug + DeserializeOwned + Display + Eq + Hash + Send + Serialize + Sync }
    Mistake { Copy + Debug + Eq + Send + Sync }
    MistakeKind { Copy + Debug + Hash + Ord + Send + Sync }
    Place { Copy + Debug + Eq + Hash + Send + Sync }
    Ratio { Copy + Debug + Default + PartialEq + Send + Sync }
    Rules { Copy + Debug + Default + Eq + Send + Sync }
    Score { Copy + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Scorer { Copy + Debug + Default + Eq + Send + Sync }
    Singletons { Copy + Debug + Default + Eq + Send + Sync }
    Tally {
        AddAssign + Copy + Debug + Default + DeserializeOwned + PartialEq + Send + Serialize +
        Sync
    }
}

const _: &[Metric] = Metric::ALL;
const _: &[MistakeKind] = MistakeKind::ALL;
