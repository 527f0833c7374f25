//! Why a kernel is wrong or worse on the other vendor's GPU.

use serde::Serialize;
use warpwave_schema::record::{Conclusion, Limiter, Origin, Pair, PairStatus, Vendor, Verdict};
use warpwave_schema::{ByVendor, projection, words};
use warpwave_store::PairKey;

/// The share of the hardware's waves that must be lost. Smaller losses come from the vendors' different granules.
const LOST_OCCUPANCY: f64 = 0.2;
/// How many times as much AMD must execute. Its waits and scalar work make the instructions of sound twins about 1.5
/// times as many, and each vendor has its own division and math library.
const MORE_INSTRUCTIONS: f64 = 3.0;
const MORE_FLOPS: f64 = 2.0;
const MORE_BYTES: f64 = 1.5;
const VENDOR_NAMES: ByVendor<&str> = ByVendor { nvidia: "NVIDIA", amd: "AMD" };

words! {
    /// A kind of reason, the gravest first.
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    pub enum ReasonKind {
        /// The twins left different results.
        DifferentResults = "different_results",
        /// The port assumes a warp of 32 lanes.
        WarpSize = "warp_size",
        /// One vendor's listing lacks the kernel.
        NoTwin = "no_twin",
        /// One side alone spills registers.
        Spills = "spills",
        /// AMD's kernel keeps a smaller share of the hardware busy.
        Occupancy = "occupancy",
        /// One side alone keeps arrays in local memory.
        Scratch = "scratch",
        /// AMD's kernel executes far more.
        MoreWork = "more_work",
        /// AMD's widest access to global memory is narrower.
        NarrowerAccesses = "narrower_accesses",
    }
}

/// One reason to look at a kernel.
#[derive(Clone, Debug)]
pub(super) struct Concern {
    pub kind: ReasonKind,
    pub text: String,
    /// Orders the kernels that have the same kinds of reason: the larger, the worse.
    pub size: f64,
}

projection! {
    pub(super) struct AccessWidths {
        narrow: Option<u32>,
        bits_32: Option<u32> => "32",
        bits_64: Option<u32> => "64",
        bits_128: Option<u32> => "128",
    }

    pub(super) struct VendorFigures {
        spill_bytes: Option<u32>,
        local_array_bytes: Option<u32>,
        occupancy: Option<f64>,
        occupancy_limiter: Option<Limiter>,
        loads: AccessWidths => "loads_",
        stores: AccessWidths => "stores_",
    }

    pub(super) struct ReviewedPair from Pair {
        pub key: PairKey => "",
        pub filename: Option<String>,
        pub name: String,
        pub status: PairStatus,
        pub origin: Origin,
        pub usable: bool,
        pub cuda_symbol: Option<String>,
        pub hip_symbol: Option<String>,
        amdgcn_vgprs: Option<u32>,
        nvidia: VendorFigures => "sass_",
        amd: VendorFigures => "amdgcn_",
    }

    pub(super) struct ExecutedWork {
        instructions: Option<i64>,
        flops: Option<i64>,
        global_bytes: Option<i64>,
    }

    pub(super) struct ReviewedVerdict from Verdict {
        pub key: PairKey => "",
        pub verdict: Conclusion,
        reason: Option<String>,
        element: Option<String>,
        sass_value: Option<String>,
        amdgcn_value: Option<String>,
        nvidia: ExecutedWork => "sass_executed_",
        amd: ExecutedWork => "amdgcn_executed_",
    }
}

impl AccessWidths {
    /// The bits of the widest; 16 stands for 8 too.
    fn widest(&self) -> Option<u32> {
        let counts = [(128, self.bits_128), (64, self.bits_64), (32, self.bits_32), (16, self.narrow)];
        counts.into_iter().find(|&(_, count)| count > Some(0)).map(|(bits, _)| bits)
    }
}

impl ReviewedVerdict {
    /// What the runs showed against the kernel.
    pub fn concern(&self) -> Option<Concern> {
        match self.verdict {
            Conclusion::Differs => Some(self.difference()),
            Conclusion::Same => self.more_work(),
            Conclusion::Unknown => None,
        }
    }

    fn difference(&self) -> Concern {
        let particulars = match (&self.element, &self.sass_value, &self.amdgcn_value) {
            (Some(element), Some(nvidia), Some(amd)) => format!("{element} is {nvidia} on NVIDIA and {amd} on AMD"),
            _ => self.reason.clone().unwrap_or_default(),
        };
        Concern { kind: ReasonKind::DifferentResults, text: format!("different results: {particulars}"), size: 0.0 }
    }

    fn more_work(&self) -> Option<Concern> {
        let Self { nvidia, amd, .. } = self;
        let measures = [
            (amd.global_bytes, nvidia.global_bytes, MORE_BYTES, "bytes of global memory"),
            (amd.flops, nvidia.flops, MORE_FLOPS, "floating-point operations"),
            (amd.instructions, nvidia.instructions, MORE_INSTRUCTIONS, "instructions"),
        ];
        measures.into_iter().find_map(|(amd, nvidia, least, unit)| {
            let ratio = amd? as f64 / nvidia.filter(|&count| count > 0)? as f64;
            let text = format!("more executed work on AMD: {ratio:.1} times the {unit} in the same launch");
            (ratio >= least).then_some(Concern { kind: ReasonKind::MoreWork, text, size: ratio })
        })
    }
}

impl ReviewedPair {
    /// What the listings alone show against the kernel.
    pub fn concerns(&self) -> impl Iterator<Item = Concern> {
        let spills = self.on_one_side(
            ReasonKind::Spills,
            |side| side.spill_bytes,
            |vendor, bytes| format!("spills on {vendor} only: {bytes} bytes of registers are stored to local memory"),
        );
        let scratch = self.on_one_side(
            ReasonKind::Scratch,
            |side| side.local_array_bytes,
            |vendor, bytes| format!("scratch on {vendor} only: {bytes} bytes of local arrays for each thread"),
        );
        let loads = narrower("load", &self.nvidia.loads, &self.amd.loads);
        let narrower = loads.or_else(|| narrower("store", &self.nvidia.stores, &self.amd.stores));
        [self.missing_twin(), spills, self.lost_occupancy(), scratch, narrower].into_iter().flatten()
    }

    fn missing_twin(&self) -> Option<Concern> {
        let vendor = match self.status {
            PairStatus::CudaOnly => Vendor::Hip,
            PairStatus::HipOnly => Vendor::Cuda,
            _ => return None,
        };
        Some(Concern { kind: ReasonKind::NoTwin, text: format!("no twin on {}", VENDOR_NAMES[vendor]), size: 0.0 })
    }

    /// An unknown figure on either side gives no reason.
    fn on_one_side(
        &self,
        kind: ReasonKind,
        bytes_of: fn(&VendorFigures) -> Option<u32>,
        describe: fn(&str, u32) -> String,
    ) -> Option<Concern> {
        let bytes = ByVendor { nvidia: &self.nvidia, amd: &self.amd }.map(bytes_of).both()?;
        let vendor = Vendor::ALL.into_iter().find(|&vendor| bytes[vendor] > 0 && bytes[vendor.other()] == 0)?;
        // What got worse on AMD comes before what got better.
        let size = f64::from(bytes.amd) - f64::from(bytes.nvidia).recip().min(1.0);
        Some(Concern { kind, text: describe(VENDOR_NAMES[vendor], bytes[vendor]), size })
    }

    fn lost_occupancy(&self) -> Option<Concern> {
        let nvidia = self.nvidia.occupancy?;
        let amd = self.amd.occupancy.filter(|amd| nvidia - amd >= LOST_OCCUPANCY)?;
        let limit = match (self.amd.occupancy_limiter?, self.amdgcn_vgprs) {
            (Limiter::Registers, Some(count)) => format!("its {count} vector registers"),
            (Limiter::Registers, None) => "vector registers".into(),
            (Limiter::ScalarRegisters, _) => "scalar registers".into(),
            (Limiter::SharedMemory, _) => "shared memory (LDS)".into(),
            (Limiter::Warps | Limiter::Blocks, _) => "the block size".into(),
        };
        let text = format!(
            "lost occupancy: {:.0}% on NVIDIA and {:.0}% on AMD, limited by {limit}",
            100.0 * nvidia,
            100.0 * amd
        );
        Some(Concern { kind: ReasonKind::Occupancy, text, size: nvidia - amd })
    }
}

fn narrower(access: &str, nvidia: &AccessWidths, amd: &AccessWidths) -> Option<Concern> {
    let nvidia = nvidia.widest().filter(|&bits| bits > 32)?;
    let amd = amd.widest().filter(|&bits| bits < nvidia)?;
    let text = format!("narrower accesses: the widest {access} has {nvidia} bits on NVIDIA and at most {amd} on AMD");
    Some(Concern { kind: ReasonKind::NarrowerAccesses, text, size: f64::from(nvidia / amd) })
}
