//! A safetensors file, of which only the tensors that are asked for are read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use burn::tensor::{bf16, f16};
use safetensors::tensor::{Dtype, Metadata};

use crate::Error;

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;
const BYTES_PER_READ: usize = 1 << 18;

pub(crate) struct TensorFile {
    path: PathBuf,
    file: File,
    metadata: Metadata,
    data_start: u64,
}

impl TensorFile {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let open = || {
            let mut file = File::open(path)?;
            let (length, mut header) = (file.metadata()?.len(), [0; 8]);
            let damaged = || io::Error::other("this is no safetensors file, or it is cut short");
            file.read_exact(&mut header).map_err(|_| damaged())?;
            let header = u64::from_le_bytes(header).min(MAX_HEADER_BYTES);
            let reader = io::BufReader::new(file.by_ref().take(header));
            let metadata: Metadata = serde_json::from_reader(reader).map_err(|_| damaged())?;
            let expected = (8 + header).saturating_add(metadata.data_len() as u64);
            if length < expected {
                let cause = format!("the file is cut short, at {length} of {expected} bytes");
                return Err(io::Error::other(cause));
            }
            Ok(Self {
                path: path.to_owned(),
                file,
                metadata,
                data_start: 8 + header,
            })
        };
        open().map_err(|cause| Error::file(path, cause))
    }

    /// An encoder's tensor, row by row. A checkpoint with a task's head puts its family before
    /// the name, and the oldest call a normalisation's parameters `gamma` and `beta`.
    pub(super) fn read(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let old = (name.replace("LayerNorm.weight", "LayerNorm.gamma"))
            .replace("LayerNorm.bias", "LayerNorm.beta");
        let names = ["", "bert.", "roberta."]
            .map(|prefix| [name, &old].map(|stem| prefix.to_owned() + stem));
        let info = (names.iter().flatten()).find_map(|name| self.metadata.info(name));
        let bad = |cause: String| Error::file(&self.path, cause);
        let info = info.ok_or_else(|| bad(format!("there is no tensor `{name}`")))?;
        if info.shape != shape {
            let found = &info.shape;
            return Err(bad(format!(
                "`{name}` has the shape {found:?}, but the config makes it {shape:?}"
            )));
        }
        let (start, end) = info.data_offsets;
        let mut values = Vec::with_capacity(shape.iter().product());
        let mut buffer = vec![0; BYTES_PER_READ.min(end - start)];
        for at in (start..end).step_by(BYTES_PER_READ) {
            let bytes = &mut buffer[..BYTES_PER_READ.min(end - at)];
            (self.file.seek(SeekFrom::Start(self.data_start + at as u64)))
                .and_then(|_| self.file.read_exact(bytes))
                .map_err(|cause| bad(cause.to_string()))?;
            floats(info.dtype, bytes, &mut values)
                .map_err(|cause| bad(format!("`{name}` {cause}")))?;
        }
        Ok(values)
    }
}

/// Appends the numbers in `bytes`.
pub(crate) fn floats(dtype: Dtype, bytes: &[u8], values: &mut Vec<f32>) -> Result<(), String> {
    let (start, halves) = (values.len(), bytes.as_chunks().0.iter().copied());
    match dtype {
        Dtype::F32 => values.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)),
        Dtype::F16 => values.extend(halves.map(|half| f16::from_le_bytes(half).to_f32())),
        Dtype::BF16 => values.extend(halves.map(|half| bf16::from_le_bytes(half).to_f32())),
        _ => return Err(format!("holds {dtype}, and must hold F32, F16 or BF16")),
    }
    // A fold, unlike `all`, is vectorised.
    let are_finite = (values[start..].iter()).fold(true, |all, value| all & value.is_finite());
    (are_finite.then_some(())).ok_or_else(|| "holds a value that is not a number".into())
}
