//! Runs a row's pairs. One set of runs gives a pair both its verdict and its links.

use std::cell::OnceCell;
use std::sync::Arc;

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_formats::Kind;
use warpwave_schema::record::Isa;
use warpwave_schema::{ByVendor, ColumnName, Settings};

use crate::align::{Aligned, Aligner};
use crate::{Build, Cells, Verified, Verifier, Watcher};

/// Runs the pairs of one row.
pub struct Runner<'r> {
    cells: &'r [Parsed<'r>; 6],
    settings: Settings,
    /// Made for the first pair, since many rows have none.
    verifier: OnceCell<Verifier<'r>>,
}

/// What the runs of one pair showed.
pub struct Ran {
    /// Its verdict.
    pub verified: Verified,
    /// Its links, if they were asked for.
    pub aligned: Option<Aligned>,
}

impl<'r> Runner<'r> {
    /// For a row's cells, in the order of [`ColumnName::ALL`].
    pub fn new(cells: &'r [Parsed<'r>; 6], settings: Settings) -> Self {
        Self { cells, settings, verifier: OnceCell::new() }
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

    /// All of the row's PTX, with the text that lies `beside` its SASS. `None` if there is none.
    pub fn ptx(&self, beside: Option<&'r str>) -> Option<Build<'r>> {
        let [source, host, device] =
            [ColumnName::CudaSource, ColumnName::CudaHost, ColumnName::CudaDevice].map(|it| &self.cells[it as usize]);
        let in_fatbin = host.fatbin.iter().flat_map(|fatbin| &fatbin.entries).filter_map(|entry| entry.ptx.as_deref());
        let in_listing = device.listing.codes.iter().any(|code| code.isa() == Isa::Ptx).then_some(device.code_text);
        let mut texts = in_fatbin.chain(in_listing).chain(beside);
        let mut build = Build::read(texts.next()?, Kind::Ptx, None);
        texts.for_each(|text| build.add_ptx(text));
        build.source = source.source.as_ref();
        Some(build)
    }

    /// Checks a pair's SASS against its kernel in `ptx`, which gives the verdict if the SASS could not be run.
    pub fn consult_ptx(&self, verified: &mut Verified, codes: ByVendor<&Code>, ptx: &Build) {
        let Some(function) = codes.nvidia.sass() else { return };
        let device = &self.cells[ColumnName::CudaDevice as usize];
        let is_sound = || {
            device.diagnostics().iter().next().is_none()
                && warpwave_nvidia::sass::validate(device.code_text, function, function).is_none()
        };
        self.verifier().consult_ptx(verified, codes.into(), ptx, is_sound);
    }

    fn verifier(&self) -> &Verifier<'r> {
        self.verifier.get_or_init(|| {
            let cells = ByVendor::from_fn(|vendor| Cells {
                device: &self.cells[ColumnName::DEVICES[vendor] as usize],
                source: &self.cells[ColumnName::SOURCES[vendor] as usize],
                host: &self.cells[ColumnName::HOSTS[vendor] as usize],
            });
            Verifier::new(cells.into(), None, self.settings)
        })
    }
}
