//! A model's tensors, to and from safetensors, by their paths in the network.

use std::collections::BTreeMap;
use std::path::PathBuf;

use burn::module::{Module, ModuleMapper, Param};
use burn::tensor::{Tensor, TensorData, f16};
use safetensors::tensor::{Dtype, SafeTensors, TensorView};

use crate::encoder::floats;
use crate::{Error, Parameter};

/// A tensor is written in half precision, unless one of its values is too large for that.
pub(super) fn encode(tensors: &[Parameter]) -> Result<Vec<u8>, Error> {
    let narrow = |tensor: &Parameter| {
        let values = tensor.values.iter();
        match values
            .clone()
            .all(|&value| f16::from_f32(value).is_finite())
        {
            true => (
                Dtype::F16,
                values
                    .flat_map(|&x| f16::from_f32(x).to_le_bytes())
                    .collect(),
            ),
            false => (Dtype::F32, values.flat_map(|x| x.to_le_bytes()).collect()),
        }
    };
    let bytes: Vec<(Dtype, Vec<u8>)> = tensors.iter().map(narrow).collect();
    let views = tensors.iter().zip(&bytes).map(|(tensor, (dtype, bytes))| {
        Ok((
            &tensor.name,
            TensorView::new(*dtype, tensor.shape.clone(), bytes)?,
        ))
    });
    let encoded = (views.collect::<Result<Vec<_>, _>>())
        .and_then(|views| safetensors::serialize(views, None));
    encoded.map_err(|cause| Error::file("the model's weights".as_ref(), cause))
}

/// The tensors of a file that nothing has taken yet.
pub(super) struct Tensors {
    file: PathBuf,
    left: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl Tensors {
    pub(super) fn decode(
        bytes: &[u8],
        file: PathBuf,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let all = SafeTensors::deserialize(bytes).map_err(|cause| Error::file(&file, cause))?;
        let mut left = BTreeMap::new();
        for (name, view) in all.iter().filter(|(name, _)| is_wanted(name)) {
            let mut values = Vec::new();
            floats(view.dtype(), view.data(), &mut values)
                .map_err(|cause| Error::file(&file, format!("`{name}` {cause}")))?;
            left.insert(name.to_owned(), (view.shape().to_vec(), values));
        }
        Ok(Self { file, left })
    }

    /// A tensor's shape and values, if the shape `fits`.
    pub(super) fn take(
        &mut self,
        name: &str,
        fits: impl FnOnce(&[usize]) -> bool,
    ) -> Result<(Vec<usize>, Vec<f32>), Error> {
        match self.left.remove(name) {
            Some(tensor) if fits(&tensor.0) => Ok(tensor),
            Some((shape, _)) => Err(self.misfit(format!("`{name}` has the shape {shape:?}"))),
            None => Err(self.misfit(format!("there is no tensor `{name}`"))),
        }
    }

    pub(super) fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.left.get(name)?.0)
    }

    pub(super) fn into_parameters(self) -> Vec<Parameter> {
        let parameter = |(name, (shape, values))| Parameter {
            name,
            shape,
            values,
        };
        self.left.into_iter().map(parameter).collect()
    }

    /// Replaces every weight of the network. No tensor may be left over.
    pub(super) fn fill<M: Module>(self, network: M) -> Result<M, Error> {
        self.fill_under(&[], network)
    }

    /// [Fills](Self::fill) a module whose tensors' names start with a `path`.
    pub(super) fn fill_under<M: Module>(self, path: &[&str], network: M) -> Result<M, Error> {
        let mut filler = Filler {
            tensors: self,
            path: path.iter().map(|&part| part.into()).collect(),
            outcome: Ok(()),
        };
        let network = network.map(&mut filler);
        filler.outcome?;
        match filler.tensors.left.keys().next() {
            Some(name) => Err(filler.tensors.misfit(format!("nothing takes `{name}`"))),
            None => Ok(network),
        }
    }

    fn misfit(&self, cause: String) -> Error {
        Error::file(
            &self.file,
            format!("the weights do not fit the config: {cause}"),
        )
    }
}

struct Filler {
    tensors: Tensors,
    path: Vec<String>,
    outcome: Result<(), Error>,
}

impl ModuleMapper for Filler {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let old = param.val();
        match (self.tensors).take(&self.path.join("."), |shape| shape == old.dims()) {
            Ok((shape, values)) => Param::from_data(TensorData::new(values, shape), &old.device()),
            Err(error) => {
                self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(Err(error));
                param
            }
        }
    }
}
