//! Runs a row's pairs. One set of runs gives a pair both its verdict and its links.

use std::cell::OnceCell;
use std::sync::Arc;

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, ColumnName, Settings};

use crate::align::{Aligned, Aligner};
use crate::{Cells, Sides, Verified, Verifier, Watcher};

/// Runs the pairs of one row.
pub struct Runner<'r> {
    cells: &'r [Parsed<'r>; 6],
    settings: Settings,
    /// Made for the first pair, since many rows have none.
    verifier: OnceCell<Verifier<'r>>,
    /// The vendor whose cells both sides are in, if they are not one of each.
    only: Option<Vendor>,
}

/// What the runs of one pair showed.
pub struct Ran {
    /// Its verdict.
    pub verified: Verified,
    /// Its links, if they were asked for and both kernels are machine code.
    pub aligned: Option<Aligned>,
}

impl<'r> Runner<'r> {
    /// For a row's cells, in the order of [`ColumnName::ALL`].
    pub fn new(cells: &'r [Parsed<'r>; 6], settings: Settings) -> Self {
        Self { cells, settings, verifier: OnceCell::new(), only: None }
    }

    /// For kernels that are both in one vendor's cells.
    pub fn of_one_vendor(self, vendor: Vendor) -> Self {
        Self { only: Some(vendor), ..self }
    }

    /// Runs one pair, and links it if `aligns`.
    pub fn run(&self, pair_id: u32, name: &Arc<str>, codes: ByVendor<&Code>, aligns: bool) -> Ran {
        let aligner = aligns.then(|| Aligner::new(codes)).flatten();
        let mut agreement = aligner.as_ref().map(Aligner::watcher);
        let watcher = agreement.as_mut().map(|agreement| agreement as &mut dyn Watcher);
        let verified = self.verifier().verify(pair_id, name.clone(), codes.into(), watcher);
        let aligned = aligner.as_ref().zip(agreement).map(|(aligner, agreement)| aligner.link(pair_id, agreement));
        Ran { verified, aligned }
    }

    fn verifier(&self) -> &Verifier<'r> {
        self.verifier.get_or_init(|| {
            let cells = ByVendor::from_fn(|vendor| self.only.unwrap_or(vendor)).map(|vendor| Cells {
                device: &self.cells[ColumnName::DEVICES[vendor] as usize],
                source: &self.cells[ColumnName::SOURCES[vendor] as usize],
                host: &self.cells[ColumnName::HOSTS[vendor] as usize],
            });
            Verifier::new(cells.into(), Sides { reference: "SASS", candidate: "AMDGCN" }, self.settings)
        })
    }
}
