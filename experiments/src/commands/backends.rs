//! `backends`: what is compiled in, what it finds, and whether that works.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use triad_data::vectors::{WordVectors, learn};
use triad_data::{Corpus, Document, Locations, Split};
use triad_models::{
    Backend, Device, Error, PolyadConfig, PolyadInput, PolyadNetwork, SeededRng, Vocabulary,
};

use crate::config::{Catalogue, Profile};
use crate::console::Console;
use crate::run::guarded;

/// Of the largest value. It allows for products in TF32.
const TOLERANCE: f32 = 1e-2;

#[derive(Serialize)]
struct Line {
    backend: String,
    compiled: bool,
    device: Option<usize>,
    name: Option<String>,
    gpu: bool,
    works: bool,
    problem: Option<String>,
}

/// Fails if a device that was found does not work.
pub(crate) fn list(as_json: bool, console: &Console) -> Result<()> {
    let (probe, mut broken) = (Probe::new()?, 0);
    for &backend in Backend::ALL {
        let devices = match backend.devices() {
            Ok(count) => (0..count).map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        for device in devices {
            let line = Line::new(backend, device, &probe);
            broken += usize::from(line.device.is_some() && !line.works);
            let text = if as_json {
                serde_json::to_string(&line)?
            } else {
                line.describe()
            };
            console.print(&format!("{text}\n"))?;
        }
    }
    ensure!(broken == 0, "{broken} of the devices did not pass");
    Ok(())
}

impl Line {
    fn new(backend: Backend, device: Result<usize, Error>, probe: &Probe) -> Self {
        let mut line = Self {
            backend: backend.to_string(),
            compiled: !matches!(device, Err(Error::NotCompiled(_))),
            device: device.as_ref().ok().copied(),
            name: None,
            gpu: false,
            works: false,
            problem: None,
        };
        let check = || {
            let handle = backend.device(device?)?;
            (line.name, line.gpu) = (Some(handle.name), handle.is_gpu);
            probe.check(handle.device)
        };
        line.problem = guarded(backend, check).err().map(|error| error.to_string());
        line.works = line.problem.is_none();
        line
    }

    fn describe(&self) -> String {
        let device = (self.device.zip(self.name.as_ref()))
            .map_or(String::new(), |(index, name)| {
                format!("device {index}, {name}: ")
            });
        let outcome = (self.problem.as_deref()).unwrap_or("forward and backward passes work");
        let outcome = outcome.trim_start_matches(&format!("the back end `{}` ", self.backend));
        format!("{:<10}  {device}{outcome}", self.backend)
    }
}

/// The smoke profile's triad on one document of the sample corpus.
struct Probe {
    document: Document,
    vectors: WordVectors,
    vocabulary: Vocabulary,
    config: PolyadConfig,
}

impl Probe {
    fn new() -> Result<Self> {
        let corpus = Corpus::load(&"sample".into(), &Locations::default())?;
        let documents = corpus.split(Split::Train);
        let vectors = learn(documents.iter().map(Document::words));
        let catalogue = Catalogue::load(Profile::Smoke)?;
        let config = catalogue.models["triad"].network.polyad();
        Ok(Self {
            document: documents[0].clone(),
            vocabulary: Vocabulary::new(documents, &vectors),
            vectors,
            config: config.context("the triad takes given mentions")?.clone(),
        })
    }

    fn check(&self, device: Device) -> Result<()> {
        let expected = self.gradient(Backend::Cpu.open()?)?;
        let found = self.gradient(device)?;
        let largest = expected.iter().copied().map(f32::abs).fold(0.0, f32::max);
        let is_close =
            |(found, expected): (&f32, &f32)| (found - expected).abs() < TOLERANCE * largest;
        ensure!(
            found.len() == expected.len() && found.iter().zip(&expected).all(is_close),
            "the pass gave other gradients than on cpu"
        );
        Ok(())
    }

    fn gradient(&self, device: Device) -> Result<Vec<f32>> {
        let network = PolyadNetwork::new(&self.config, &self.vocabulary, 1, &device.autodiff())?;
        let input = PolyadInput::new(&self.document, &self.vocabulary, &self.vectors)?;
        let loss = network.loss(&input, 0, &mut SeededRng::new(&[1]))?;
        let gradients = network.gradients(loss.context("the sample has no links")?);
        Ok(gradients
            .into_iter()
            .flat_map(|tensor| tensor.values)
            .collect())
    }
}
