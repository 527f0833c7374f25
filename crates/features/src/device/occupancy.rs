//! Theoretical occupancy, from tables of each architecture's limits.

use warpwave_formats::{amdgcn, sass};
use warpwave_nvidia::sass::reserved_shared_bytes;
use warpwave_schema::record::{Basis, Limiter};

use super::code::{Body, Code};
use super::shared_memory::Declared;

const DEFAULT_BLOCK_THREADS: u32 = 256;
const KIB: u32 = 1024;

/// What the source says about how a kernel runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct LaunchFacts {
    /// Threads per block, where all its launches have the same constant.
    pub block_threads: Option<u32>,
    /// The first argument of its `__launch_bounds__`.
    pub launch_bounds: Option<u32>,
    /// Dynamic shared memory, where all its launches have the same constant.
    pub dynamic_shared_bytes: Option<u32>,
    /// What the CUDA source declares of its shared memory.
    pub declared: Option<Declared>,
    /// The static shared memory that AMD's compiler states for the kernel or its twin.
    pub lds_bytes: Option<u32>,
}

/// Resident warps or waves, the most there can be, and what caps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Residency {
    resident: u32,
    most: u32,
    limiter: Limiter,
}

impl Code<'_> {
    /// Fills in a kernel's occupancy, and in SASS the shared memory that it depends on.
    pub fn estimate_occupancy(&mut self, mut launch: LaunchFacts) {
        if let Some(required) = self.required_launch {
            launch.block_threads = Some(required.threads);
            launch.dynamic_shared_bytes = required.shared_bytes.or(launch.dynamic_shared_bytes);
        }
        launch.launch_bounds = launch.launch_bounds.or(self.ptx_threads);
        let (true, Some(arch)) = (self.is_kernel, self.features.arch.as_deref()) else { return };
        let allowed = match &self.body {
            Body::Amdgcn(function, _) => function.stated.max_flat_workgroup_size,
            Body::Sass(..) => None,
            Body::Ptx(function, _) => {
                // PTX has no count of registers, and so no occupancy.
                self.features.block_threads = function.max_threads;
                self.features.block_threads_basis = self.features.block_threads.map(|_| "launch_bounds");
                return;
            }
        };
        let runnable = |threads: &u32| (1..=1024).contains(threads);
        let (threads, basis) = match (launch.block_threads.filter(runnable), launch.launch_bounds.filter(runnable)) {
            (Some(threads), _) => (threads, "launch"),
            (None, Some(threads)) => (threads, "launch_bounds"),
            (None, None) => (
                allowed.filter(runnable).map_or(DEFAULT_BLOCK_THREADS, |most| most.min(DEFAULT_BLOCK_THREADS)),
                "default",
            ),
        };
        let dynamic = launch.dynamic_shared_bytes.unwrap_or(0);
        let residency = match &mut self.body {
            Body::Sass(_, figures) => sass::generation(arch).and_then(|generation| {
                if figures.shared_bytes.is_none() {
                    figures.shared_bytes = self.shared_use.bytes(generation, launch.declared, launch.lds_bytes);
                    figures.shared_bytes_basis = figures.shared_bytes.map(|_| Basis::Inferred);
                }
                let own = figures.shared_bytes.or((!self.shared_use.is_used()).then_some(0))?;
                let shared = own.saturating_sub(reserved_shared_bytes(generation)).saturating_add(dynamic);
                nvidia(generation, threads, figures.registers?, shared)
            }),
            Body::Amdgcn(function, _) => amd(arch, threads, &function.stated, dynamic),
            Body::Ptx(..) => None,
        };
        (self.features.block_threads, self.features.block_threads_basis) = (Some(threads), Some(basis));
        self.features.occupancy =
            residency.map(|Residency { resident, most, .. }| f64::from(resident) / f64::from(most));
        self.features.occupancy_limiter = residency.map(|residency| residency.limiter);
    }
}

/// The first of the tightest limits.
fn tightest<const N: usize>(limits: [(u32, Limiter); N]) -> (u32, Limiter) {
    limits.into_iter().min_by_key(|&(most, _)| most).unwrap_or((0, Limiter::Warps))
}

fn nvidia(generation: u32, threads: u32, registers: u32, shared_bytes: u32) -> Option<Residency> {
    // Per multiprocessor: warps, blocks, and KiB of shared memory at the largest carve-out.
    let (most_warps, most_blocks, shared_kib) = match generation {
        30 | 32 | 35 => (64, 16, 48),
        37 => (64, 16, 112),
        50 | 53 | 60 | 62 => (64, 32, 64),
        52 | 61 | 70 | 72 => (64, 32, 96),
        75 => (32, 16, 64),
        80 => (64, 32, 164),
        86 | 88 => (48, 16, 100),
        87 => (48, 16, 164),
        89 | 120 | 121 => (48, 24, 100),
        90 | 100 | 103 => (64, 32, 228),
        107 => (32, 16, 228),
        101 | 110 => (48, 24, 228),
        _ => return None,
    };
    let register_file = if generation == 37 { 128 * KIB } else { 64 * KIB };
    let partitions = if generation == 60 { 2 } else { 4 };
    let (reserved, granule) = if generation >= 80 { (KIB, 128) } else { (0, 256) };
    let warps = threads.div_ceil(32);
    let warp_registers = (32 * registers.clamp(1, 256)).next_multiple_of(256);
    let block_shared = shared_bytes.saturating_add(reserved).checked_next_multiple_of(granule)?;
    let (blocks, limiter) = tightest([
        (most_warps / warps, Limiter::Warps),
        (most_blocks, Limiter::Blocks),
        (register_file / partitions / warp_registers * partitions / warps, Limiter::Registers),
        ((shared_kib * KIB).checked_div(block_shared).unwrap_or(u32::MAX), Limiter::SharedMemory),
    ]);
    Some(Residency { resident: blocks * warps, most: most_warps, limiter })
}

/// Waves per SIMD, as LLVM counts them.
fn amd(arch: &str, threads: u32, stated: &amdgcn::Stated, dynamic_lds: u32) -> Option<Residency> {
    let version = amdgcn::version(arch)?;
    let lanes = stated.wavefront_size.filter(|lanes| [32, 64].contains(lanes))?;
    // Per SIMD: waves, and vector registers with their granule, both for 64 lanes.
    let (most_waves, register_file, granule) = match version {
        (9, 0, 10) | (9, 4..=5, _) => (8, 512, 8),
        (6..=9, ..) => (10, 256, 4),
        (10, 1, _) => (20, 512, 4),
        (11, 0, 0..=1) | (11, 5, 1) | (12, 0, _) => (16, 768, 12),
        (10..=11, ..) | (12, 5, _) => (16, 512, 8),
        _ => return None,
    };
    let (register_file, granule) = (register_file * 64 / lanes, granule * 64 / lanes);
    // An RDNA workgroup processor is two compute units with two SIMDs each.
    let (simds, lds_kib, barriers) = match (version, stated.wgp_mode) {
        ((9, 5, _), _) => (4, 160, 16),
        ((12, 5, _), _) => (4, 320, 16),
        ((6, ..), _) => (4, 32, 16),
        ((..10, ..), _) => (4, 64, 16),
        (_, Some(false)) => (2, 64, 16),
        _ => (4, 128, 32),
    };
    let waves = threads.div_ceil(lanes);
    let of_groups = |groups: u32| groups.saturating_mul(waves).div_ceil(simds);
    let vgprs = stated.allocated_vgprs.or(stated.vgprs)?.max(1).checked_next_multiple_of(granule)?;
    let by_sgprs = match stated.allocated_sgprs.or(stated.sgprs) {
        _ if matches!(version, (10.., ..)) => most_waves,
        // Before gfx8, a SIMD has 512 scalar registers in granules of 8.
        Some(sgprs) if matches!(version, (..8, ..)) => (512 / sgprs.clamp(1, 512).next_multiple_of(8)).max(5),
        Some(..=80) => 10,
        Some(81..=88) => 9,
        Some(89..=100) => 8,
        Some(_) => 7,
        None => return None,
    };
    let (resident, limiter) = tightest([
        (of_groups(most_waves * simds / waves), Limiter::Warps),
        // A workgroup of one wave needs no barrier.
        (if waves == 1 { most_waves } else { of_groups(barriers) }, Limiter::Blocks),
        ((register_file / vgprs).max(1), Limiter::Registers),
        (by_sgprs, Limiter::ScalarRegisters),
        (of_groups(lds_kib * KIB / stated.lds_bytes?.saturating_add(dynamic_lds).max(1)), Limiter::SharedMemory),
    ]);
    Some(Residency { resident, most: most_waves, limiter })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidia_agrees_with_the_toolkits_calculator() {
        for case in include_str!("../../../../data/device/occupancy.txt").lines() {
            let numbers: Vec<u32> = case.split(' ').map(|number| number.parse().unwrap()).collect();
            let [generation, threads, registers, shared, blocks] = numbers[..] else { panic!("{case}") };
            assert_eq!(
                nvidia(generation, threads, registers, shared).unwrap().resident,
                blocks * threads.div_ceil(32),
                "{case}"
            );
        }
    }

    fn residency(resident: u32, most: u32, limiter: Limiter) -> Residency {
        Residency { resident, most, limiter }
    }

    fn stated(vgprs: u32, sgprs: u32, lds: u32, lanes: u32) -> amdgcn::Stated {
        amdgcn::Stated {
            vgprs: Some(vgprs),
            sgprs: Some(sgprs),
            lds_bytes: Some(lds),
            wavefront_size: Some(lanes),
            ..Default::default()
        }
    }

    /// The waves are those of the `Occupancy` comments of LLVM 19 and 22.
    #[test]
    fn generic_targets_and_gfx1250_agree_with_llvm() {
        for (arch, lanes, threads, vgprs, lds, waves) in [
            ("gfx9-generic", 64, 256, 100, 64, 2),
            ("gfx9-4-generic", 64, 256, 100, 64, 4),
            ("gfx10-1-generic", 32, 256, 100, 64, 9),
            ("gfx10-3-generic", 32, 256, 100, 64, 9),
            ("gfx11-generic", 32, 256, 100, 64, 9),
            ("gfx12-generic", 32, 256, 100, 64, 12),
            ("gfx1250", 32, 256, 65, 64, 12),
            ("gfx1250", 32, 256, 10, 65_000, 10),
            ("gfx1250", 32, 64, 10, 64, 8),
            ("gfx1250", 32, 64, 10, 30_000, 5),
        ] {
            assert_eq!(amd(arch, threads, &stated(vgprs, 20, lds, lanes), 0).unwrap().resident, waves, "{arch}");
        }
        assert_eq!(nvidia(88, 32, 32, 0), Some(residency(16, 48, Limiter::Blocks)));
    }

    /// The waves are those of LLVM 19's comments, and sm_107's limits are those of CCCL's `arch_traits`.
    #[test]
    fn the_oldest_and_the_newest_targets_have_an_occupancy() {
        for (arch, sgprs, lds, waves) in [
            ("gfx700", 41, 4, 10),
            ("gfx700", 51, 4, 9),
            ("gfx700", 71, 4, 7),
            ("gfx700", 91, 4, 5),
            ("gfx700", 41, 9000, 7),
            ("gfx600", 41, 9000, 3),
        ] {
            assert_eq!(amd(arch, 256, &stated(3, sgprs, lds, 64), 0).unwrap().resident, waves, "{arch} {sgprs}");
        }
        assert_eq!(nvidia(107, 256, 32, 0), Some(residency(32, 32, Limiter::Warps)));
        assert_eq!(nvidia(107, 32, 32, 0), Some(residency(16, 32, Limiter::Blocks)));
    }

    #[test]
    fn each_resource_can_be_the_limiter() {
        assert_eq!(nvidia(89, 256, 32, 0), Some(residency(48, 48, Limiter::Warps)));
        assert_eq!(nvidia(89, 32, 32, 0), Some(residency(24, 48, Limiter::Blocks)));
        assert_eq!(nvidia(89, 256, 128, 0), Some(residency(16, 48, Limiter::Registers)));
        assert_eq!(nvidia(89, 256, 32, 40_000), Some(residency(16, 48, Limiter::SharedMemory)));
        assert_eq!(nvidia(999, 256, 32, 0), None);
        assert_eq!(amd("gfx1100", 256, &stated(96, 20, 0, 32), 0), Some(residency(16, 16, Limiter::Warps)));
        assert_eq!(amd("gfx1100", 256, &stated(97, 20, 0, 32), 0), Some(residency(12, 16, Limiter::Registers)));
        assert_eq!(
            amd("gfx1100", 256, &stated(8, 20, 1024, 32), 31_744),
            Some(residency(8, 16, Limiter::SharedMemory))
        );
        assert_eq!(amd("gfx906", 256, &stated(8, 90, 0, 64), 0), Some(residency(8, 10, Limiter::ScalarRegisters)));
    }
}
