//! An open model, and the documents that it is working on.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use triad_resolver::{Backend, Error, Fetcher, ModelSource, Options, Resolver, Scheme};

use crate::answer::{Answer, answer};
use crate::documents::Input;
use crate::errors::of_resolver;
use crate::forks::ForkSafePool;
use crate::job::Job;
use crate::rewriting::Rewriting;

const NOT_POISONED: &str = "nothing panics while it holds the lock";

#[pyclass(frozen)]
pub(crate) struct Model {
    resolver: Arc<Resolver>,
    /// Locked only with the GIL, so never while Python forks.
    pool: Mutex<ForkSafePool>,
    #[pyo3(get)]
    threads: usize,
    #[pyo3(get)]
    read_ahead: usize,
}

#[pyclass]
pub(crate) struct Task(Option<Job<Answer>>);

#[pymethods]
impl Model {
    #[new]
    #[pyo3(signature = (
        model, *, scheme, keep_singletons, rules, exact, threads, backend, device, offline
    ))]
    #[expect(clippy::too_many_arguments, reason = "Python gives them by name")]
    fn new(
        py: Python<'_>,
        model: PathBuf,
        scheme: Option<&str>,
        keep_singletons: bool,
        rules: bool,
        exact: bool,
        threads: Option<usize>,
        backend: &str,
        device: usize,
        offline: bool,
    ) -> PyResult<Self> {
        let backend = backend_named(backend)?;
        let fetcher = Fetcher::from_env().map_err(|cause| of_resolver(cause.into()))?;
        let mut options = Options::default()
            .model(source(model))
            .keep_singletons(keep_singletons)
            .rules(rules)
            .exact(exact)
            .device(backend, device)
            .fetcher(fetcher.offline(offline));
        if let Some(name) = scheme {
            let scheme = name.parse::<Scheme>().map_err(Error::from);
            options = options.scheme(scheme.map_err(of_resolver)?);
        }
        let mut pool = ForkSafePool::start(threads.unwrap_or(0), backend)?;
        let (job, open) = Job::new(|_| options.open().map_err(of_resolver));
        pool.get()?.submit(0, open);
        let resolver = job.wait(py)?;
        resolver.require_mention_detection().map_err(of_resolver)?;
        Ok(Self {
            resolver: resolver.into(),
            threads: pool.threads(),
            read_ahead: pool.get()?.read_ahead(),
            pool: pool.into(),
        })
    }

    fn start(&self, input: Input, rewriting: Rewriting) -> PyResult<Task> {
        let (resolver, words) = (self.resolver.clone(), input.approximate_words());
        let (job, resolve) = Job::new(move |stop| {
            let resolution = resolver.resolve_until(input.document()?, stop);
            Ok(answer(&resolution.map_err(of_resolver)?, &rewriting))
        });
        let mut pool = self.pool.lock().expect(NOT_POISONED);
        pool.get()?.submit(words, resolve);
        Ok(Task(Some(job)))
    }
}

fn backend_named(name: &str) -> PyResult<Backend> {
    name.parse().map_err(Error::from).map_err(of_resolver)
}

/// Refuses an unknown name. The back end need not be in this build.
#[pyfunction]
pub(crate) fn check_backend(name: &str) -> PyResult<()> {
    backend_named(name).map(drop)
}

/// Python gives a folder by its absolute path, so a pickle of `large` opens the shipped model in any
/// working directory.
fn source(model: PathBuf) -> ModelSource {
    match model.as_os_str() == "large" {
        true => ModelSource::Large,
        false => ModelSource::named(model),
    }
}

/// Checks a model's files, and writes them to another folder without its checkpoints.
#[pyfunction]
pub(crate) fn copy_model(py: Python<'_>, model: PathBuf, folder: PathBuf) -> PyResult<()> {
    let copy = || Ok(ModelSource::named(model).files()?.write(&folder)?);
    py.detach(copy).map_err(of_resolver)
}

#[pymethods]
impl Task {
    fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(Job::is_done)
    }

    fn cancel(&mut self) {
        self.0 = None;
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Answer> {
        let job = self.0.take();
        (job.ok_or_else(|| PyRuntimeError::new_err("this task is over"))?).wait(py)
    }
}
