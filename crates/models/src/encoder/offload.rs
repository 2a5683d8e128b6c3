//! Runs an encoder's layers on a GPU, for a network that is otherwise on the host.
//!
//! Documents are tokenised, embedded, scored and decoded on the callers' threads. One more thread
//! owns the device. It packs the segments that have queued meanwhile, from any documents, into one
//! batch, which takes one upload and one read-back. It never waits for a batch to fill.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use burn::tensor::{DType, Device, Tensor, TensorData};

use super::{AdaptedEncoder, Segments};
use crate::device::catch_failure;
use crate::kernels::padded;

/// A batch takes no further job once it has this many subwords, which bounds the device's memory.
const SUBWORDS_PER_BATCH: usize = 8192;
const OVERFLOW: &str = "this encoder overflows half precision, so ask for exact inference";

/// The queue of the thread that runs an encoder's layers.
#[derive(Debug)]
pub(crate) struct Offloaded {
    /// Both are present until it is dropped.
    queue: Option<mpsc::Sender<Job>>,
    thread: Option<JoinHandle<()>>,
    precision: DType,
}

/// One caller's segments, and their embeddings in the device's precision.
struct Job {
    states: TensorData,
    feature_ids: Vec<usize>,
    rows: Vec<Range<usize>>,
    reply: mpsc::SyncSender<Reply>,
}

/// The whole batch's states and the job's bytes among them, or why the device failed.
type Reply = Result<(Arc<TensorData>, Range<usize>), String>;

impl AdaptedEncoder {
    /// [Merges](Self::merge) the adapters into the layers, and moves those to a device.
    pub(crate) fn offload(&mut self, device: &Device, precision: DType) -> std::io::Result<()> {
        self.merge();
        let (encoder, device) = (self.clone(), device.clone());
        let (queue, jobs) = mpsc::channel();
        let thread = thread::Builder::new().name("encoder".into());
        let thread = thread.spawn(move || serve(encoder, &device, precision, &jobs))?;
        self.pretrained.layers.clear();
        self.offloaded = Some(Arc::new(Offloaded {
            queue: Some(queue),
            thread: Some(thread),
            precision,
        }));
        Ok(())
    }

    pub(crate) fn is_offloaded(&self) -> bool {
        self.offloaded.is_some()
    }
}

impl Offloaded {
    /// The last hidden states, from the embeddings. Like Burn, it reports a device that fails by
    /// unwinding, for [`catch_failure`].
    pub(super) fn forward(&self, states: Tensor<2>, segments: &Segments) -> Tensor<2> {
        let (host, shape) = (states.device(), states.dims());
        let (reply, replied) = mpsc::sync_channel(1);
        let job = Job {
            states: states.into_data().convert_dtype(self.precision),
            feature_ids: segments.feature_ids.clone(),
            rows: segments.rows.clone(),
            reply,
        };
        let sent = self.queue.as_ref().and_then(|queue| queue.send(job).ok());
        let reply = sent.and_then(|()| replied.recv().ok());
        let (batch, own) = (reply.expect("the encoder's thread answers every job"))
            .unwrap_or_else(|cause| resume_unwind(Box::new(cause)));
        let bytes = batch.as_bytes()[own].to_vec();
        let states = TensorData::from_bytes_vec(bytes, shape, self.precision);
        let states = states.convert_dtype(DType::F32);
        let values: &[f32] = bytemuck::cast_slice(states.as_bytes());
        if self.precision != DType::F32 && !values.iter().all(|value| value.is_finite()) {
            resume_unwind(Box::new(String::from(OVERFLOW)));
        }
        Tensor::from_data(states, &host)
    }
}

/// A thread that still frees the device's memory while the process exits can crash the driver.
impl Drop for Offloaded {
    fn drop(&mut self) {
        self.queue = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(encoder: AdaptedEncoder, device: &Device, precision: DType, jobs: &mpsc::Receiver<Job>) {
    let upload = |tensor: Tensor<2>| Tensor::from_data(tensor.into_data(), (device, precision));
    let encoder = catch_failure(|| encoder.map_layers(upload));
    while let Some(batch) = next_batch(jobs) {
        let states = (encoder.as_ref().map_err(String::clone))
            .and_then(|encoder| catch_failure(|| Arc::new(run(encoder, &batch, device))));
        let mut start = 0;
        for job in batch {
            let own = start..start + job.states.as_bytes().len();
            start = own.end;
            let _ = job.reply.send(states.clone().map(|states| (states, own)));
        }
    }
}

/// Waits for one job, and adds those that are queued behind it.
fn next_batch(jobs: &mpsc::Receiver<Job>) -> Option<Vec<Job>> {
    let mut batch = vec![jobs.recv().ok()?];
    let subwords = |batch: &[Job]| batch.iter().map(|job| job.feature_ids.len()).sum::<usize>();
    while subwords(&batch) < SUBWORDS_PER_BATCH
        && let Ok(job) = jobs.try_recv()
    {
        batch.push(job);
    }
    Some(batch)
}

/// The states of all the jobs' subwords, in order, and then any padding.
fn run(encoder: &AdaptedEncoder, batch: &[Job], device: &Device) -> TensorData {
    let mut segments = Segments::default();
    for job in batch {
        let start = segments.feature_ids.len();
        let shifted = |rows: &Range<usize>| start + rows.start..start + rows.end;
        segments.rows.extend(job.rows.iter().map(shifted));
        segments.feature_ids.extend(&job.feature_ids);
    }
    let rows = padded(segments.feature_ids.len(), device);
    let (width, precision) = (encoder.pretrained.width(), batch[0].states.dtype());
    let length = rows * width * precision.size();
    let mut bytes = Vec::with_capacity(length);
    (batch.iter()).for_each(|job| bytes.extend_from_slice(job.states.as_bytes()));
    bytes.resize(length, 0);
    let states = TensorData::from_bytes_vec(bytes, [rows, width], precision);
    let states = Tensor::from_data(states, (device, precision));
    let states = encoder.contextualise(states, &segments).into_data();
    // CubeCL reads back lazily. Waiting here lets the next batch fill while the device works.
    std::hint::black_box(states.as_bytes());
    states
}

#[cfg(test)]
mod tests {
    use burn::module::Module;

    use super::*;
    use crate::SeededRng;
    use crate::encoder::Tuning;
    use crate::encoder::tests::{TUNINGS, read, tiny};
    use crate::nn::layers::{Init, assert_close, values};
    use crate::nn::parameters::perturbed;

    fn trained(tuning: Tuning) -> AdaptedEncoder {
        let (rng, device) = (SeededRng::new(&[1]), &Device::flex().autodiff());
        let pretrained = read(&tiny("roberta"), None).unwrap();
        let encoder = AdaptedEncoder::new(&pretrained, tuning, &mut Init { rng, device });
        perturbed(encoder.unwrap()).valid()
    }

    fn segments(lengths: &[usize]) -> Segments {
        let mut segments = Segments::default();
        for &length in lengths {
            let start = segments.subwords.len();
            (segments.subwords).extend((length..2 * length).map(|subword| subword as u32));
            (segments.feature_ids).extend((0..length).map(|at| at % AdaptedEncoder::WORD_FEATURES));
            segments.rows.push(start..start + length);
        }
        segments
    }

    fn job(encoder: &AdaptedEncoder, segments: &Segments) -> (Job, mpsc::Receiver<Reply>) {
        let embeddings = &encoder.pretrained.embeddings;
        let states = embeddings.forward(segments, encoder.embeddings.as_ref(), encoder.scale);
        let (reply, replied) = mpsc::sync_channel(1);
        let job = Job {
            states: states.into_data(),
            feature_ids: segments.feature_ids.clone(),
            rows: segments.rows.clone(),
            reply,
        };
        (job, replied)
    }

    #[test]
    fn every_tuning_gives_the_same_states_when_it_is_offloaded() {
        let segments = segments(&[5, 17]);
        for tuning in TUNINGS {
            let mut encoder = trained(tuning);
            let expected = values(encoder.forward(&segments));
            encoder.offload(&Device::flex(), DType::F32).unwrap();
            assert_close(&values(encoder.forward(&segments)), &expected, 1e-4);
        }
    }

    #[test]
    fn queued_jobs_share_a_batch_until_it_is_full_and_each_gets_its_own_states() {
        let mut encoder = trained(TUNINGS[2]);
        encoder.merge();
        let full = [16; SUBWORDS_PER_BATCH / 16];
        let documents = [&[3, 9][..], &[20], &full, &[4]].map(segments);
        let (queue, jobs) = mpsc::channel();
        let replies = documents.each_ref().map(|segments| {
            let (job, replied) = job(&encoder, segments);
            queue.send(job).unwrap();
            replied
        });
        drop(queue);
        serve(encoder.clone(), &Device::flex(), DType::F32, &jobs);

        let replies = replies.map(|replied| replied.recv().unwrap().unwrap());
        let is_in_first = (replies.each_ref()).map(|(batch, _)| Arc::ptr_eq(batch, &replies[0].0));
        assert_eq!(is_in_first, [true, true, true, false]);
        for ((batch, own), segments) in replies.into_iter().zip(&documents) {
            let found = bytemuck::cast_slice(&batch.as_bytes()[own]);
            assert_close(found, &values(encoder.forward(segments)), 1e-4);
        }
    }

    #[test]
    fn an_overflow_of_half_precision_is_named() {
        let (queue, jobs) = mpsc::channel::<Job>();
        let echo = |job: Job| {
            let own = 0..job.states.as_bytes().len();
            job.reply.send(Ok((Arc::new(job.states), own))).unwrap();
        };
        let offloaded = Offloaded {
            queue: Some(queue),
            thread: Some(thread::spawn(move || jobs.into_iter().for_each(echo))),
            precision: DType::F16,
        };
        let forward = |value: f32| {
            let states = Tensor::full([2, 3], value, &Device::flex());
            catch_failure(|| values(offloaded.forward(states, &segments(&[2]))))
        };
        assert_eq!(forward(0.5), Ok(vec![0.5; 6]));
        assert_eq!(forward(1e6), Err(OVERFLOW.into()));
    }

    #[test]
    fn a_batch_that_fails_tells_its_caller_why_and_the_next_one_runs() {
        let _alone = crate::device::PANICS.lock();
        let mut encoder = trained(Tuning::Frozen);
        let (good, mut bad) = (segments(&[5]), segments(&[5]));
        let expected = values(encoder.forward(&good));
        bad.feature_ids[0] = 1000;
        let cause = catch_failure(|| encoder.forward(&bad)).unwrap_err();
        encoder.offload(&Device::flex(), DType::F32).unwrap();
        assert_eq!(catch_failure(|| encoder.forward(&bad)).unwrap_err(), cause);
        assert_close(&values(encoder.forward(&good)), &expected, 1e-4);
    }
}
