//! The native part of `triad_coref`. It takes and gives plain values, of which the package's Python
//! makes its public types. `_native.pyi` describes it.
//!
//! An `Input` goes to `Model.start`, which queues a job on the resolver's worker pool and returns a
//! `Task`. `Task.wait` releases the GIL until the entities are ready.

mod answer;
mod cast;
mod chunking;
mod documents;
mod errors;
mod files;
mod forks;
mod job;
mod model;
mod rewriting;
mod scoring;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cast::join_casts;
    #[pymodule_export]
    use crate::chunking::Chunking;
    #[pymodule_export]
    use crate::documents::Input;
    #[pymodule_export]
    use crate::files::{File, Record, write_file};
    #[pymodule_export]
    use crate::forks::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use crate::model::{Model, Task, check_backend, copy_model};
    #[pymodule_export]
    use crate::rewriting::Rewriting;
    #[pymodule_export]
    use crate::scoring::{add_counts, count_clusters, count_files, names_corpus, scores_of};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_MIN_SCORE: f64 = triad_resolver::DEFAULT_MIN_SCORE;
    #[pymodule_export]
    const DEFAULT_CHUNK_WORDS: usize = triad_resolver::DEFAULT_CHUNK_WORDS;
}
