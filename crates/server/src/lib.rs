//! Triad's resolver as a local HTTP service.
