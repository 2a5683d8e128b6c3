//! Which rows of a table an operation takes.

use std::ops::Range;
use std::sync::Arc;

use burn::tensor::{Device, Int, Tensor, TensorData};

use super::padded;

#[derive(Clone, Debug)]
pub(crate) enum Rows {
    /// Known on the host.
    Listed(Arc<List>),
    /// Computed on the device, and never read back. They never include [`Rows::ZEROS`].
    Computed(Arc<Computed>),
}

#[derive(Debug)]
pub(crate) struct Computed {
    pub(crate) rows: Tensor<1, Int>,
    /// What the host knows of them. No two regions share a row, and a place that names a row
    /// outside its regions must carry no value or gradient.
    #[cfg_attr(
        not(feature = "cube"),
        expect(dead_code, reason = "only a GPU needs them")
    )]
    pub(crate) regions: Vec<Region>,
}

/// Some rows of a table, and the only places in a list that can name them.
#[derive(Clone, Debug)]
#[cfg_attr(
    not(feature = "cube"),
    expect(dead_code, reason = "only a GPU needs them")
)]
pub(crate) struct Region {
    pub(crate) rows: Range<usize>,
    pub(crate) places: Range<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct List {
    pub(super) rows: Vec<u32>,
    #[cfg(feature = "cube")]
    pub(super) uploads: super::cube::Uploads,
}

impl Rows {
    /// Stands for a row of zeros, which takes no gradient.
    pub(crate) const ZEROS: usize = u32::MAX as usize;

    /// These rows, and then zeros up to the device's [`padded`] count.
    pub(crate) fn new(rows: impl IntoIterator<Item = usize>, device: &Device) -> Self {
        let mut rows: Vec<u32> = rows.into_iter().map(|row| row as u32).collect();
        rows.resize(padded(rows.len(), device), Self::ZEROS as u32);
        Self::listed(rows)
    }

    /// These rows and no more.
    pub(crate) fn exact(rows: impl IntoIterator<Item = usize>) -> Self {
        Self::listed(rows.into_iter().map(|row| row as u32).collect())
    }

    fn listed(rows: Vec<u32>) -> Self {
        Self::Listed(Arc::new(List {
            rows,
            #[cfg(feature = "cube")]
            uploads: Default::default(),
        }))
    }

    pub(super) fn list(&self) -> Option<&Arc<List>> {
        match self {
            Self::Listed(list) => Some(list),
            Self::Computed(_) => None,
        }
    }

    /// The rows as a tensor, with `zeros` for the number of the row of zeros.
    pub(super) fn tensor(&self, zeros: usize, device: &Device) -> Tensor<1, Int> {
        match self {
            Self::Listed(list) => {
                let rows = list.rows.iter().map(|&row| row.min(zeros as u32) as i32);
                Tensor::from_data(TensorData::new(rows.collect(), [list.rows.len()]), device)
            }
            Self::Computed(computed) => computed.rows.clone(),
        }
    }
}

impl List {
    pub(super) fn has_zeros(&self) -> bool {
        self.rows.contains(&(Rows::ZEROS as u32))
    }
}
