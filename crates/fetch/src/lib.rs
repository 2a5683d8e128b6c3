//! The cache and every download.
