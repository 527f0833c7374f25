//! Compares two measured kernels, and makes their record of `verdicts`.

mod beside_ptx;

use std::sync::Arc;

use warpwave_features::cell::Parsed;
use warpwave_features::device::Code;
use warpwave_machine::{Run, Stop, Traffic};
use warpwave_schema::Settings;
use warpwave_schema::record::{Behaviour, Isa, Kernel, Loop, Verdict};

use super::assessment::{Assessment, Watcher};
use super::build::{Build, KernelName};
use super::given::compare_on;
use super::launch_file::{LaunchError, LaunchFile};

use super::reason::Cause;
use super::search::compare;
use super::sides::{Side, Sides};
use super::subject::Subject;

/// What the runs of one pair showed.
#[derive(Clone, Debug)]
pub struct Verified {
    /// Its record. The reference has NVIDIA's columns, and the candidate has AMD's.
    pub verdict: Verdict,
    /// A sentence on what differs.
    pub difference: Option<String>,
    /// The trips of each loop in the verdict's launch, by `loop_id`; empty without a launch that ran to its end.
    pub trips: Sides<Vec<i64>>,
    stop: Option<Stop>,
}

/// Compares the kernels of two listings.
pub(crate) struct Verifier<'a> {
    builds: Sides<Build<'a>>,
    /// What a sentence calls each side, if not by its instruction set.
    names: Option<Sides<&'static str>>,
    settings: Settings,
    /// The block to launch in place of the sources'.
    pub(super) block: Option<[u32; 3]>,
}

/// The cells of one side.
pub(crate) struct Cells<'a> {
    pub device: &'a Parsed<'a>,
    pub source: &'a Parsed<'a>,
    pub host: &'a Parsed<'a>,
}

impl<'a> Verifier<'a> {
    pub fn new(cells: Sides<Cells<'a>>, names: Option<Sides<&'static str>>, settings: Settings) -> Self {
        let builds = Sides::from_fn(|side| {
            let Cells { device, source, host } = cells[side];
            let mut build = Build::read(device.code_text, device.kind.unwrap_or(warpwave_formats::Kind::Sass), None);
            build.source = source.source.as_ref();
            build.fatbin = host.fatbin;
            build
        });
        Self { builds, names, settings, block: None }
    }

    pub fn verify(
        &self,
        pair_id: u32,
        name: Arc<str>,
        codes: Sides<&Code>,
        watcher: Option<&mut dyn Watcher>,
    ) -> Verified {
        let subjects = self.subjects(codes);
        let assessment = match &subjects {
            Sides { reference: Some(reference), candidate: Some(candidate) } => {
                compare(reference, candidate, self.settings, watcher)
            }
            _ => Assessment::unknown(&Cause::NoCode),
        };
        self.record(pair_id, name, codes, &subjects, &assessment)
    }

    /// The same on one launch.
    pub fn verify_on(
        &self,
        pair_id: u32,
        name: Arc<str>,
        codes: Sides<&Code>,
        launch: &LaunchFile,
    ) -> Result<Verified, LaunchError> {
        let subjects = self.subjects(codes);
        let assessment = match &subjects {
            Sides { reference: Some(reference), candidate: Some(candidate) } => {
                compare_on(Sides { reference, candidate }, launch, self.settings)?
            }
            _ => Assessment::unknown(&Cause::NoCode),
        };
        Ok(self.record(pair_id, name, codes, &subjects, &assessment))
    }

    fn subjects(&self, codes: Sides<&Code>) -> Sides<Option<Subject<'_>>> {
        Sides::from_fn(|side| {
            let name = KernelName { symbol: &codes[side].symbol, arch: codes[side].features.arch.as_deref() };
            let mut subject = self.builds[side].kernel(name)?;
            if let Some(block) = self.block {
                subject.launch_with(block);
            }
            Some(subject)
        })
    }

    fn record(
        &self,
        pair_id: u32,
        name: Arc<str>,
        codes: Sides<&Code>,
        subjects: &Sides<Option<Subject>>,
        assessment: &Assessment,
    ) -> Verified {
        let shown = assessment.shown.as_ref();
        let counts = Sides::from_fn(|side| match subjects[side].as_ref().zip(shown) {
            Some((subject, shown)) if shown.runs[side].stop.is_none() => Some(counts(subject, &shown.runs[side])),
            _ => None,
        });
        let trips = Sides::from_fn(|side| counts[side].as_ref().map_or_else(Vec::new, |it| trips(codes[side], it)));
        let example = assessment.counterexample.as_ref();
        let isas = Sides::from_fn(|side| subjects[side].as_ref().map_or(codes[side].isa(), Subject::isa));
        let names = self.names.unwrap_or(Sides {
            reference: if isas.reference == Isa::Ptx { "PTX" } else { "SASS" },
            candidate: "AMDGCN",
        });
        let verdict = Verdict {
            pair_id,
            name,
            cuda_symbol: codes.reference.symbol.clone(),
            hip_symbol: codes.candidate.symbol.clone(),
            cuda_isa: Some(isas.reference),
            ptx_verdict: None,
            ptx_reason: None,
            verdict: assessment.conclusion,
            reason: assessment.reason.clone(),
            explanation: assessment.explanation.clone(),
            input_kind: shown.filter(|_| example.is_some()).map(|shown| shown.kind),
            counterexample: example.and_then(|example| example.launch.as_ref()).map(LaunchFile::to_string),
            runs: assessment.runs,
            agreeing_runs: assessment.agreeing_runs,
            hazard: assessment.hazard.clone(),
            launch: shown.map(|shown| shown.launch.clone()),
            threads: shown.map(|shown| shown.threads as i64),
            arguments: shown.map(|shown| shown.arguments.clone()),
            inputs: shown.map(|shown| shown.inputs.clone()),
            element: example.and_then(|example| example.element.clone()),
            sass: behaviour(assessment, Side::Reference, &trips.reference, counts.reference.as_deref()),
            amdgcn: behaviour(assessment, Side::Candidate, &trips.candidate, counts.candidate.as_deref()),
        };
        Verified {
            verdict,
            difference: example.map(|example| example.describe(names)),
            trips,
            stop: assessment.stop.clone(),
        }
    }
}

/// Gives the loops of a row's paired kernels their trips. `verified` is in the order of `pair_id`.
pub fn add_trips(verified: &[Verified], kernels: &[Kernel], loops: &mut [Loop]) {
    let trips = |of: &Loop| {
        let pair_id = kernels[of.kernel_id as usize].pair_id?;
        let pair = &verified[verified.binary_search_by_key(&pair_id, |it| it.verdict.pair_id).ok()?];
        let side = if of.isa == Isa::Amdgcn { Side::Candidate } else { Side::Reference };
        pair.trips[side].get(of.loop_id as usize).copied()
    };
    loops.iter_mut().for_each(|it| it.trips = trips(it));
}

/// The threads that executed each of the kernel's own instructions, by `instruction_index`.
fn counts(subject: &Subject, run: &Run) -> Vec<u64> {
    subject.machine_indices().into_iter().map(|at| run.counts.get(at).map_or(0, |count| count.threads)).collect()
}

/// A trip is one thread's pass through a loop's header.
fn trips(code: &Code, counts: &[u64]) -> Vec<i64> {
    let threads = |header: u32| Some(*counts.get(header as usize)? as i64);
    let mut loops = Vec::new();
    code.loop_records(0, &[], &mut loops);
    loops.iter().map(|it| threads(it.header_instruction).unwrap_or(0)).collect()
}

fn behaviour(assessment: &Assessment, side: Side, trips: &[i64], counts: Option<&[u64]>) -> Behaviour {
    let example = assessment.counterexample.as_ref();
    let cited = example.and_then(|example| example.instructions[side].as_ref());
    // A run that stopped early has no totals.
    let run = assessment.shown.as_ref().map(|shown| &shown.runs[side]).filter(|run| run.stop.is_none());
    let moved = |traffic: Traffic| (traffic.loaded + traffic.stored) as i64;
    Behaviour {
        coverage: assessment.coverage.map(|coverage| coverage[side]),
        value: example.and_then(|example| Some(example.values.as_ref()?[side].clone())),
        instruction: cited.map(|cited| cited.text.clone()),
        instruction_index: cited.and_then(|cited| cited.index),
        executed_instructions: run.map(|run| run.counts.iter().map(|count| count.threads as i64).sum()),
        executed_warp_instructions: run.map(|run| run.steps as i64),
        executed_flops: run.map(|run| run.flops as i64),
        executed_global_bytes: run.map(|run| moved(run.global)),
        executed_shared_bytes: run.map(|run| moved(run.shared)),
        loop_trips: run.map(|_| trips.iter().sum()),
        profile: counts.map(Behaviour::profile_of),
    }
}
