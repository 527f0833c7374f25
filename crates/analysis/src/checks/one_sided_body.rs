use warpwave_features::device::Code;
use warpwave_formats::excerpt;
use warpwave_schema::record::{Class, Severity};
use warpwave_schema::{ByVendor, ColumnName};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_body",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which one does nothing while the other writes memory.",
    remedy: "Look for code behind `__CUDA_ARCH__`, or undefined behaviour that one compiler removed.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    // An empty kernel may still set its stack pointer before it exits.
    let is_empty =
        |code: &Code| code.features.like_for_like_instructions <= 2 && code.features.runtime_instructions == 0;
    let writes = |code: &Code| {
        [Class::StoreGlobal, Class::StoreGeneric, Class::Atomic].into_iter().any(|class| code.features.mix[class] > 0)
    };
    for (vendor, code) in codes.iter() {
        let other = codes[vendor.other()];
        if is_empty(code) && writes(other) {
            let name = excerpt(&code.parsed.name);
            report
                .add(format!("`{name}` is empty, and its twin has {} instructions", other.features.instructions))
                .within(ColumnName::DEVICES[vendor]);
        }
    }
}
