//! Pair scores in, groups of mentions out.
