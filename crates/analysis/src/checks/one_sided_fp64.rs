use warpwave_features::device::Code;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Class, Severity};

use super::{Check, Report, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "one_sided_fp64",
    scope: Scope::Pair,
    severity: Severity::Warning,
    finds: "Twins of which only one adds or multiplies in double precision. Negation, minimum and maximum, \
        conversions, atomics and the argument reduction of `sinf`, which the vendors spell differently, do not count.",
    remedy: "Check the literals and overloads: `0.5` in place of `0.5f`, or `pow` in place of `powf`.",
    rule: Rule::Paired(run),
};

fn run(codes: ByVendor<&Code>, report: &mut Report) {
    if codes.nvidia.has_user_op(Class::Fp64) == codes.amd.has_user_op(Class::Fp64) {
        return;
    }
    let doubles = codes.map(Doubles::of);
    report.one_sided(codes, "double-precision arithmetic", |vendor| {
        doubles[vendor] == Doubles::Arithmetic && doubles[vendor.other()] == Doubles::None
    });
}

/// What a kernel does with doubles.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubles {
    /// Nothing, or it only moves, compares, widens and narrows them.
    None,
    /// Something that the other vendor may spell with arithmetic.
    Other,
    Arithmetic,
}

impl Doubles {
    fn of(code: &Code) -> Self {
        let (mut arithmetic, mut from_long, mut has_other) = (0, 0, false);
        for (meaning, mnemonic) in code.user_operations() {
            let has = |names: [&str; 2]| names.into_iter().any(|name| has_part(mnemonic, name));
            match meaning.class {
                Class::Fp64 if meaning.flops > 0 => arithmetic += 1,
                Class::Fp64 => has_other = true,
                Class::Atomic | Class::Transcendental | Class::Matrix => {
                    has_other |= has(["F64", "f64"]) || has(["64H", "DMMA"])
                }
                Class::Conversion if has(["F64", "f64"]) => {
                    has_other |= !has(["F32", "f32"]);
                    from_long += usize::from(has(["F64.S64", "f64.s64"]));
                }
                _ => {}
            }
        }
        // NVIDIA reduces a large argument of `sinf` with one conversion from a 64-bit integer and one product.
        if arithmetic > from_long {
            Self::Arithmetic
        } else if has_other {
            Self::Other
        } else {
            Self::None
        }
    }
}

/// `str::contains`, without its cost of setting up for long texts.
#[inline]
fn has_part(mnemonic: &str, part: &str) -> bool {
    mnemonic.as_bytes().windows(part.len()).any(|window| window[0] == part.as_bytes()[0] && window == part.as_bytes())
}
