//! Coreference networks and rule baselines.
