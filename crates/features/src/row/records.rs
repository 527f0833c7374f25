//! The records of a row, its pairs and its functions.

use rustc_hash::FxHashMap;
use warpwave_isa::Fingerprint;
use warpwave_schema::record::{self, Origin, PairStatus, Severity, Vendor};
use warpwave_schema::{ByVendor, ColumnName, Records};

use super::ParsedRow;
use crate::cell::{Parsed, arch};
use crate::device::{Place, link_loops};
use crate::pairs;

impl ParsedRow<'_> {
    /// Its record of `rows`.
    pub fn record(&self, findings: &[record::Finding]) -> record::Row {
        let mut errors: Vec<&str> =
            findings.iter().filter(|one| one.severity == Severity::Error).map(|one| one.check).collect();
        errors.dedup();
        let [cuda_source, cuda_host, cuda_device, hip_source, hip_host, hip_device] =
            self.cells.each_ref().map(Parsed::summary);
        let kernels = self.kernels.as_ref().map(|kernels| kernels.as_ref().map(Vec::len));
        let archs = ByVendor::from_fn(|vendor| {
            arch(self.cell(ColumnName::DEVICES[vendor]), self.kernels[vendor].as_deref()).map(Into::into)
        });
        let host_compilers = ColumnName::HOSTS.map(|column| self.cell(column).host.as_ref()?.compiler.map(Into::into));
        record::Row {
            usable: errors.is_empty(),
            unusable_because: (!errors.is_empty()).then(|| errors.join(",")),
            cuda_kernels: kernels.nvidia,
            hip_kernels: kernels.amd,
            paired_kernels: self.program.twins.iter().filter(|twin| twin.status == PairStatus::Paired).count(),
            sass_arch: archs.nvidia,
            amdgcn_arch: archs.amd,
            cuda_host_compiler: host_compilers.nvidia,
            hip_host_compiler: host_compilers.amd,
            hip_device_compiler: self.cell(ColumnName::HipDevice).listing.compiler.map(Into::into),
            translation: self.program.translation.clone(),
            cuda_source,
            cuda_host,
            cuda_device,
            hip_source,
            hip_host,
            hip_device,
        }
    }

    /// Adds the records of the pairs and of each function, and returns the functions' hashes by `kernel_id`.
    pub fn add_device_records(&self, with_instructions: bool, out: &mut Records) -> Vec<Fingerprint> {
        let codes = || self.cells.iter().flat_map(|cell| &cell.listing.codes);
        out.pairs.reserve(self.program.twins.len());
        out.kernels.reserve(codes().count());
        out.opcodes.reserve(codes().map(|code| code.outline.opcodes.len()).sum());
        out.loops.reserve(codes().map(|code| code.outline.flow.loops.all().len()).sum());
        let mut fingerprints = Vec::with_capacity(codes().count());
        // By column and place among its code: the `pair_id`, and the links of the loops.
        let mut paired = FxHashMap::default();
        // A kernel's other architectures, and its PTX, have the origin of the one in `pairs`.
        let mut origins: FxHashMap<&str, Origin> = FxHashMap::default();
        for (pair_id, twin) in (0..).zip(&self.program.twins) {
            let codes = self.codes(twin);
            let mut links = codes.both().map(link_loops).unwrap_or_default();
            out.pairs.push(record::Pair { usable: out.row.usable, ..pairs::record(pair_id, twin, codes, &links) });
            for vendor in Vendor::ALL {
                if let (Some(at), Some(code)) = (self.position(twin, vendor), codes[vendor]) {
                    paired.insert((ColumnName::DEVICES[vendor], at), (pair_id, std::mem::take(&mut links[vendor])));
                    origins.insert(&code.symbol, twin.origin);
                }
            }
        }
        // The device cells come first, so that a fatbin's PTX does not change their numbers.
        let columns = [ColumnName::DEVICES, ColumnName::HOSTS, ColumnName::SOURCES];
        for column in columns.into_iter().flat_map(|both| [both.nvidia, both.amd]) {
            let cell = self.cell(column);
            for (index, code) in cell.listing.codes.iter().enumerate() {
                let pair = paired.get(&(column, index));
                let place = Place {
                    kernel_id: out.kernels.len() as u32,
                    column,
                    text: cell.listing_text(),
                    pair_id: pair.map(|&(pair_id, _)| pair_id),
                    origin: origins.get(&*code.symbol).copied().unwrap_or_else(|| code.origin()),
                };
                out.kernels.push(code.kernel_record(place));
                fingerprints.push(code.fingerprint_with_callees());
                out.opcodes.extend(code.opcode_records(place.kernel_id));
                code.loop_records(place.kernel_id, pair.map_or(&[], |(_, links)| links), &mut out.loops);
                if with_instructions {
                    code.instruction_records(place, &mut out.instructions);
                }
            }
        }
        fingerprints
    }
}
