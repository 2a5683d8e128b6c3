use std::borrow::Cow;
use std::fmt::Debug;
use std::path::Path;

use triad_data::{Document, Entity, SourceDocument};
use triad_evaluation::*;
use triad_scoring::{Counts, Matching, Mistake, Place, Rules, Singletons};

calls! {
    AsReference::all(
        pairs: &[(&SourceDocument, &SourceDocument)], remarks: &mut Remarks
    ) -> Result<Vec<AsReference>, Error>;
    Evaluation::new['a](
        key: &'a Side, responses: &'a [Side], settings: Settings, remarks: &mut Remarks
    ) -> Result<Evaluation<'a>, Error>;
    Evaluation::total['a](this: &Evaluation<'a>) -> Counts;
    Level::name(this: Level) -> &'static str;
    Pairing::new['a](key: &'a Side, response: &'a Side) -> Pairing<'a>;
    Pairing::is_complete['a](this: &Pairing<'a>) -> bool;
    Pairing::report['a](
        this: &Pairing<'a>, level: Level, key: &Side, response: &Side, remarks: &mut Remarks
    );
    Remarks::kinds(this: &Remarks) -> impl Iterator<Item = (Level, &[String])>;
    Side::read_all(
        key: &Path, responses: &[&Path], remarks: &mut Remarks
    ) -> Result<(Side, Vec<Side>), Error>;
    place(source: &SourceDocument) -> String;
    shortened(text: &str) -> String;
}

fields! {
    AsReference { key: Vec<Entity>, response: Vec<Entity>, counts: Counts }
    Evaluation<'static> {
        key: &'static Side, responses: &'static [Side], matching: Matching, singletons: Singletons,
        rules: Rules, documents: Vec<Scored<'static>>, other: Option<Vec<Counts>>,
        left_out: Vec<&'static str>, unanswered: Vec<&'static str>
    }
    Pairing<'static> { partners: Vec<Option<&'static SourceDocument>> }
    Scored<'static> {
        source: &'static SourceDocument, genre: Option<&'static str>, key: Cow<'static, Document>,
        response: Cow<'static, [Entity]>, counts: Counts, pairs: Vec<(Place, Place)>,
        mistakes: Vec<Mistake>
    }
    Settings {
        matching: Matching, singletons: Singletons, rules: Option<Rules>, unpaired: Unpaired,
        explains: bool
    }
    Side { name: String, documents: Vec<SourceDocument> }
}

variants! {
    Error {
        Listing(triad_data::Error), Faults, Unpaired, NoDocuments(String), NothingInCommon,
        NoHead { place: String, mention: String, .. }
    }
    Level { Note, Warning, Error }
    Unpaired { Error, Skip, Empty }
}

traits! {
    AsReference { Debug + Send + Sync }
    Error { From<triad_data::Error> + Send + Sync + std::error::Error }
    Evaluation<'static> { Debug + Send + Sync }
    Level { Copy + Debug + Eq + Send + Sync }
    Pairing<'static> { Debug + Send + Sync }
    Remarks { Debug + Default + Send + Sync }
    Scored<'static> { Debug + Send + Sync }
    Settings { Copy + Debug + Default + Send + Sync }
    Side { Debug + Send + Sync }
    Unpaired { Copy + Debug + Default + Eq + Send + Sync }
}

const _: usize = MOST_COPIES;
