//! The file from which a run resumes.
//!
//! Format 1 is a line of JSON, then the parts whose lengths it lists, each in Burn's burnpack
//! format, then the SHA-256 of all that. The parts are the best model so far and, unless the run
//! has finished, the latest model, Adam's state, and the averaged model if there is one. They
//! share a file so that one rename replaces them all.

use std::io::ErrorKind;
use std::path::Path;

use burn::module::Module;
use burn::optim::ModuleOptimizer;
use burn::store::{ModuleRecord, RecordError};
use burn::tensor::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, LearningCurve};

const VERSION: u32 = 1;

/// Everything that changes during a run.
pub(crate) struct State<M> {
    pub(crate) curve: LearningCurve,
    pub(crate) steps: usize,
    pub(crate) best: M,
    pub(crate) model: M,
    pub(crate) optimizer: ModuleOptimizer,
    pub(crate) average: Option<M>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    /// The seed and the schedule, so that one run cannot resume from another's file.
    run: serde_json::Value,
    curve: LearningCurve,
    steps: usize,
    parts: Vec<usize>,
}

pub(crate) struct Checkpoint<'a> {
    pub(crate) path: &'a Path,
    pub(crate) run: serde_json::Value,
}

type Restore<M> = fn(M, ModuleRecord) -> Result<M, RecordError>;
type Cause = Box<dyn std::error::Error>;

impl Checkpoint<'_> {
    pub(crate) fn save<M: Module>(&self, state: &State<M>, is_finished: bool) -> Result<(), Error> {
        let bytes = self
            .encode(state, is_finished)
            .map_err(|cause| self.error(cause))?;
        triad_fetch::write_atomically(self.path, &bytes).map_err(|cause| self.error(cause))
    }

    /// The saved state, or `fresh` if there is no file.
    pub(crate) fn load<M: Module>(
        &self,
        fresh: State<M>,
        restore: Restore<M>,
    ) -> Result<State<M>, Error> {
        match std::fs::read(self.path) {
            Ok(bytes) => self.decode(&bytes, fresh, restore).map_err(|cause| {
                self.error(format!("{cause}; delete the file to train this run again"))
            }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(fresh),
            Err(cause) => Err(self.error(cause)),
        }
    }

    fn encode<M: Module>(&self, state: &State<M>, is_finished: bool) -> Result<Vec<u8>, Cause> {
        let pack = |model: &M| model.clone().into_record().into_bytes();
        let mut parts = vec![pack(&state.best)?];
        if !is_finished {
            parts.extend([pack(&state.model)?, state.optimizer.into_bytes()?]);
            parts.extend(state.average.as_ref().map(pack).transpose()?);
        }
        let mut bytes = serde_json::to_vec(&Header {
            version: VERSION,
            run: self.run.clone(),
            curve: state.curve.clone(),
            steps: state.steps,
            parts: parts.iter().map(|part| part.len()).collect(),
        })?;
        bytes.push(b'\n');
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        let checksum = Sha256::digest(&bytes);
        bytes.extend(checksum);
        Ok(bytes)
    }

    fn decode<M: Module>(
        &self,
        bytes: &[u8],
        mut state: State<M>,
        restore: Restore<M>,
    ) -> Result<State<M>, Cause> {
        const DAMAGED: &str = "the checkpoint is damaged";
        let line = bytes
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let header: serde_json::Value = serde_json::from_slice(line).map_err(|_| DAMAGED)?;
        if header["version"] != VERSION {
            let found = &header["version"];
            return Err(format!(
                "the checkpoint has format {found}, and this release reads {VERSION}"
            )
            .into());
        }
        let (content, checksum) = bytes.split_last_chunk::<32>().ok_or(DAMAGED)?;
        if Sha256::digest(content)[..] != checksum[..] {
            return Err(DAMAGED.into());
        }
        let header: Header = serde_json::from_value(header)?;
        if header.run != self.run {
            return Err("the checkpoint is of a run with another seed or schedule".into());
        }
        let mut rest = content.get(line.len() + 1..).ok_or(DAMAGED)?;
        let mut parts = header.parts.iter().map(|&length| {
            let part = rest.split_off(..length).ok_or(DAMAGED)?;
            Ok::<_, Cause>(Bytes::from_bytes_vec(part.to_vec()))
        });
        let unpack =
            |model: M, part| Ok::<_, Cause>(restore(model, ModuleRecord::from_bytes(part)?)?);
        state.best = unpack(state.best, parts.next().ok_or(DAMAGED)??)?;
        if let Some(model) = parts.next() {
            state.model = unpack(state.model, model?)?;
            state.optimizer = state.optimizer.from_bytes(parts.next().ok_or(DAMAGED)??)?;
            if let Some(average) = state.average {
                state.average = Some(unpack(average, parts.next().ok_or(DAMAGED)??)?);
            }
        }
        (state.curve, state.steps) = (header.curve, header.steps);
        Ok(state)
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error::Checkpoint {
            path: self.path.to_owned(),
            cause: cause.to_string(),
        }
    }
}
