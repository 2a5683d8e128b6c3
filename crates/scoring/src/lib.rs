//! Coreference metrics and their confidence intervals.
