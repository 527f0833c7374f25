use warpwave_features::device::Code;
use warpwave_formats::excerpt;
use warpwave_schema::record::{Severity, Vendor};
use warpwave_schema::{ByVendor, ColumnName};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_flush",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which only one flushes single-precision denormals to zero. NVIDIA's additions and products show \
        it, and AMD's descriptor states it.",
    remedy: "Build both alike: nvcc's `-ftz=true`, which `--use_fast_math` implies, is clang's \
        `-fgpu-flush-denormals-to-zero`.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    let Some(nvidia_flushes) = codes.nvidia.flushes_denormals() else { return };
    if codes.amd.flushes_denormals() == Some(!nvidia_flushes) {
        let vendor = if nvidia_flushes { Vendor::Cuda } else { Vendor::Hip };
        let code = codes[vendor];
        report
            .add(format!("`{}` flushes denormals to zero, and its twin keeps them", excerpt(&code.parsed.name)))
            .within(ColumnName::DEVICES[vendor])
            .about(&code.symbol);
    }
}
