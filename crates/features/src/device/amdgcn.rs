//! The figures that only AMDGCN has.

use warpwave_amdgcn::Scheduling;
use warpwave_formats::amdgcn::{Function, Stated, version};
use warpwave_schema::record::AmdgcnFigures;

pub(super) fn figures(stated: &Stated, scheduling: &Scheduling) -> AmdgcnFigures {
    AmdgcnFigures {
        vgprs: stated.vgprs,
        agprs: stated.agprs,
        sgprs: stated.sgprs,
        lds_bytes: stated.lds_bytes,
        scratch_bytes: stated.scratch_bytes,
        vgpr_spills: stated.vgpr_spills,
        sgpr_spills: stated.sgpr_spills,
        wavefront_size: stated.wavefront_size,
        code_bytes: stated.code_bytes,
        kernarg_bytes: stated.kernarg_bytes,
        max_flat_workgroup_size: stated.max_flat_workgroup_size,
        llvm_occupancy: stated.occupancy,
        waits: scheduling.waits,
        delays: scheduling.delays,
        clauses: scheduling.clauses,
        dual_issues: scheduling.dual_issues,
    }
}

/// The stated size, or else the architecture's default: 64 before gfx10, and 32 from then on.
pub fn wavefront_size(function: &Function) -> u32 {
    let is_before_gfx10 = function.arch.as_deref().and_then(version).is_some_and(|(major, ..)| major < 10);
    function.stated.wavefront_size.unwrap_or(if is_before_gfx10 { 64 } else { 32 })
}
