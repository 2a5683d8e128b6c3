//! A digest of a corpus's content, for keying runs.
//!
//! Every value is framed by its length or presence, so that two corpora never give the same bytes,
//! and numbers have one width and byte order on every platform.

use sha2::{Digest, Sha256};

use super::{Corpus, Split};
use crate::{Document, Mention, Span};

pub(super) fn of(corpus: &Corpus) -> String {
    let mut digest = Fingerprint(Sha256::new());
    for split in Split::ALL {
        digest.list(corpus.split(split), Fingerprint::document);
    }
    digest
        .0
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

struct Fingerprint(Sha256);

impl Fingerprint {
    fn document(&mut self, document: &Document) {
        self.text(document.id());
        self.option(document.genre(), Self::text);
        self.list(document.words(), Self::text);
        self.list(document.sentences(), Self::span);
        self.list(document.tags().unwrap_or_default(), Self::text);
        for names in [document.speakers(), document.addressees()] {
            self.list(names.unwrap_or_default(), |digest, name| {
                digest.option(name.as_ref(), Self::text)
            });
        }
        self.list(
            document.dependencies().unwrap_or_default(),
            |digest, dependency| {
                digest.option(dependency.governor, Self::number);
                digest.text(&dependency.relation);
            },
        );
        self.list(
            document.constituents().unwrap_or_default(),
            |digest, phrase| {
                digest.text(&phrase.label);
                digest.span(&phrase.span);
            },
        );
        self.list(document.entities(), |digest, entity| {
            digest.list(entity.mentions(), Self::mention)
        });
    }

    fn mention(&mut self, mention: &Mention) {
        self.list(mention.parts(), Self::span);
        self.list(
            &mention.empty_nodes().collect::<Vec<_>>(),
            |digest, &node| digest.number(node),
        );
        self.option(mention.head(), Self::number);
    }

    fn list<'a, T>(&mut self, items: &'a [T], write: impl Fn(&mut Self, &'a T)) {
        self.number(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn option<T>(&mut self, item: Option<T>, write: impl Fn(&mut Self, T)) {
        self.number(usize::from(item.is_some()));
        if let Some(item) = item {
            write(self, item);
        }
    }

    fn span(&mut self, span: &Span) {
        self.number(span.start());
        self.number(span.end());
    }

    fn text(&mut self, text: impl AsRef<str>) {
        self.number(text.as_ref().len());
        self.0.update(text.as_ref());
    }

    fn number(&mut self, number: usize) {
        self.0.update((number as u64).to_le_bytes());
    }
}
