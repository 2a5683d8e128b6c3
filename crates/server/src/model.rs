//! What the server asks of a resolver.

use std::sync::atomic::AtomicBool;

use triad_resolver::{Document, Error, Resolution, Resolver};

/// A [`Resolver`], or in tests a stand-in that waits or panics when it is told to.
pub trait Model: Send + Sync + 'static {
    /// As [`Resolver::resolve_until`].
    fn resolve_until(&self, document: Document, stop: &AtomicBool) -> Result<Resolution, Error>;

    /// As [`Resolver::link_mentions`].
    fn link_mentions(&self, document: Document) -> Result<Resolution, Error>;
}

impl Model for Resolver {
    fn resolve_until(&self, document: Document, stop: &AtomicBool) -> Result<Resolution, Error> {
        self.resolve_until(document, stop)
    }

    fn link_mentions(&self, document: Document) -> Result<Resolution, Error> {
        self.link_mentions(document)
    }
}
