//! What a row's PTX adds to the verdict on its SASS.

use warpwave_features::device::Code;
use warpwave_machine::Stop;
use warpwave_schema::Settings;
use warpwave_schema::record::Conclusion;

use super::{Verified, Verifier};
use crate::build::{Build, KernelName};
use crate::policy::PTX_EFFORT;
use crate::search::compare;
use crate::sides::Sides;

impl Verifier<'_> {
    /// Compares the reference, which is SASS, with its PTX in `build`. If the SASS is `sound` and only the machine is to
    /// blame that it could not be run, the PTX is compared with the candidate in its place.
    pub fn consult_ptx(
        &self,
        verified: &mut Verified,
        codes: Sides<&Code>,
        build: &Build,
        is_sound: impl Fn() -> bool,
    ) {
        let name = KernelName { symbol: &codes.reference.symbol, arch: codes.reference.features.arch.as_deref() };
        let Some(ptx) = build.ptx_of(name) else { return };
        let Sides { reference: Some(sass), candidate } = self.subjects(codes) else { return };
        let checked =
            compare(&ptx, &sass, Settings { effort: self.settings.effort * PTX_EFFORT, ..self.settings }, None);
        if let Some(candidate) = candidate
            && verified.stop.as_ref().is_some_and(is_the_machines_lack)
            && checked.conclusion == Conclusion::Unknown
            && is_sound()
        {
            let assessment = compare(&ptx, &candidate, self.settings, None);
            if assessment.conclusion != Conclusion::Unknown {
                let subjects = Sides { reference: Some(ptx), candidate: Some(candidate) };
                *verified =
                    self.record(verified.verdict.pair_id, verified.verdict.name.clone(), codes, &subjects, &assessment);
                // The row's loops and instructions are those of the SASS.
                verified.trips.reference.clear();
                let ran = &mut verified.verdict.sass;
                ran.loop_trips = None;
                ran.profile = None;
                ran.instruction_index = None;
            }
        }
        verified.verdict.ptx_verdict = Some(checked.conclusion);
        verified.verdict.ptx_reason = checked.reason;
    }
}

fn is_the_machines_lack(stop: &Stop) -> bool {
    use Stop::*;
    matches!(
        stop,
        MissingBank(_) | UnboundAddress | UnsupportedOpcode(_) | UnsupportedModifier(_) | UnsupportedOperand(_)
    )
}
