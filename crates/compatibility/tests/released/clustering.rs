use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;

use serde::Serialize;
use serde::de::DeserializeOwned;
use triad_clustering::*;

calls! {
    Affinities::new(mentions: usize, window: usize) -> Affinities;
    Affinities::set(this: &mut Affinities, i: usize, j: usize, score: f32) -> Result<(), Error>;
    Affinities::get(this: &Affinities, i: usize, j: usize) -> Option<f32>;
    Affinities::mentions(this: &Affinities) -> usize;
    Affinities::window(this: &Affinities) -> usize;
    Affinities::pairs(this: &Affinities) -> impl Iterator<Item = (usize, usize, f32)>;
    Decoder::new['a](affinities: &'a Affinities, scale: Scale) -> Decoder<'a>;
    Decoder::groups['a](
        this: &mut Decoder<'a>, decoding: Decoding
    ) -> Result<Vec<Vec<usize>>, Error>;
    Decoding::threshold(this: Decoding) -> f32;
    Dendrogram::new(affinities: &Affinities, linkage: Linkage) -> Result<Dendrogram, Error>;
    Dendrogram::leaves(this: &Dendrogram) -> usize;
    Dendrogram::merges(this: &Dendrogram) -> &[Merge];
    Dendrogram::leaf_order(this: &Dendrogram) -> Vec<usize>;
    Dendrogram::cut(this: &Dendrogram, threshold: f64) -> Vec<Vec<usize>>;
    Pool::new(mentions: usize, window: usize, pooling: Pooling) -> Pool;
    Pool::add(this: &mut Pool, i: usize, j: usize, score: f32) -> Result<(), Error>;
    Pool::finish(this: Pool) -> Affinities;
    Search::candidates(this: Search) -> Vec<Decoding>;
    best_antecedents(affinities: &Affinities, threshold: f32) -> Vec<Vec<usize>>;
    components(mentions: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<Vec<usize>>;
    likeliest_entities(
        affinities: &Affinities, threshold: f32, singleton_cost: f32
    ) -> Vec<Vec<usize>>;
}

fields! {
    Merge { left: usize, right: usize, distance: f64, size: usize }
}

variants! {
    Decoding {
        Linkage { linkage: Linkage, cut: f64 }, BestAntecedent { threshold: f32 },
        Entities { threshold: f32, singleton_cost: f32 }
    }
    Error {
        OutOfBand { i: usize, j: usize, mentions: usize, window: usize },
        NotFinite { i: usize, j: usize, score: f32 },
        NotAProbability { i: usize, j: usize, score: f32 }
    }
    Linkage { Single, Average, Complete }
    Pooling { Mean, Max, TopK(NonZeroUsize) }
    Scale { Probability, LogOdds }
    Search {
        Paper, TunedLinkage, TunedRanking, SingleLinkage, AverageLinkage, CompleteLinkage,
        BestAntecedent, LikeliestEntity
    }
}

traits! {
    Affinities { Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Decoder<'static> { Debug + Send + Sync }
    Decoding { Copy + Debug + DeserializeOwned + Display + PartialEq + Send + Serialize + Sync }
    Dendrogram { Clone + Debug + PartialEq + Send + Sync }
    Error { Clone + PartialEq + Send + Sync + std::error::Error }
    Linkage { Copy + Debug + DeserializeOwned + Display + Eq + Hash + Send + Serialize + Sync }
    Merge { Copy + Debug + PartialEq + Send + Sync }
    Pool { Clone + Debug + Send + Sync }
    Pooling { Copy + Debug + Default + DeserializeOwned + Eq + Hash + Send + Serialize + Sync }
    Scale { Copy + Debug + Eq + Send + Sync }
    Search { Copy + Debug + DeserializeOwned + Eq + Send + Serialize + Sync }
}

const _: &[Linkage] = Linkage::ALL;
const _: f64 = MAX_DISTANCE;
const _: f64 = PAPER_CUT;
