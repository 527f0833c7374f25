//! Judges a model's translations of a row's kernels against the row's own.
//!
//! A reply is searched for its code, the code for each wanted kernel, and that kernel is checked as an assembler would
//! check it and then run against the reference.

mod assembly;
mod compiled;
mod difference;
mod machine_code;
mod reply;
mod source;

use std::sync::Arc;

use warpwave_explorer::Difference;
use warpwave_features::cell::Prepared;
use warpwave_features::device::Symbols;
use warpwave_formats::source::Header;
use warpwave_schema::record::{Class, Vendor};
use warpwave_schema::{Cell, ColumnName, words};

use crate::measures::chrf;
pub use compiled::SourceCompilers;
pub use reply::{kind_of, stops_short};

words! {
    /// What became of one kernel in one prediction.
    pub enum Outcome {
        /// It has the reference's instructions, or agreed with the reference in runs.
        Same = "same",
        /// A run told it from the reference, or the GPU would not run it as the reference is run.
        Differs = "differs",
        /// The vendor's assembler would refuse it, or the prediction is over the limit on its size.
        Invalid = "invalid",
        /// It is not there.
        Missing = "missing",
        /// Nothing above could be shown.
        Unknown = "unknown",
    }
}

/// The language that a model is to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    /// Whose language it is.
    pub vendor: Vendor,
    /// Whether it is source, and not machine code.
    pub is_source: bool,
}

/// One vendor's cells of a row.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    /// What compiles predicted source, if anything is to.
    pub compilers: &'a SourceCompilers<'a>,
    pub source: Cell<'a>,
    pub host: Cell<'a>,
    pub device: Cell<'a>,
    /// What the source includes from its own tree.
    pub headers: &'a [Header<'a>],
    /// How kernels are compared with its own.
    pub settings: warpwave_schema::Settings,
}

/// A kernel that a reply should hold, as `pairs` knows it on the target's side.
#[derive(Clone, Debug)]
pub struct Wanted {
    /// Its symbol, if it was compiled.
    pub symbol: Option<String>,
    /// Where its definition starts in the source cell.
    pub source_start: Option<usize>,
}

/// One reply of a model.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    /// Its text, with any fences and prose.
    pub reply: &'a str,
    /// The kernels to judge.
    pub wanted: &'a [&'a Wanted],
    /// Whether the model was asked for a whole program, and not for one kernel.
    pub is_whole: bool,
    /// Whether a kernel with this ruling is to be compared with the reference line by line.
    pub wants_difference: &'a dyn Fn(&Ruling) -> bool,
}

impl Attempt<'_> {
    fn is_too_large(&self) -> bool {
        self.reply.len() > reply::MOST_BYTES
    }
}

/// A kernel in the form in which texts are compared: without addresses, encodings, comments and layout.
#[derive(Clone, Debug, Default)]
pub struct Plain {
    /// Machine code has an instruction to a line and canonical labels, and source has a space between tokens.
    pub text: Arc<str>,
    /// The opcodes of machine code, in order.
    pub opcodes: Vec<String>,
    /// The classes of those opcodes, each once.
    pub classes: Vec<Class>,
    /// The registers of a thread that machine code uses, up to the highest.
    pub registers: Option<u32>,
}

/// A verdict with its grounds.
#[derive(Clone, Debug)]
pub struct Ruling {
    /// The verdict.
    pub outcome: Outcome,
    /// Why it is not `same`, in words that can be counted.
    pub cause: Option<String>,
    /// The same with the particulars.
    pub reason: Option<String>,
    /// The reply's line that is at fault, from 1.
    pub line: Option<usize>,
    /// The share of the prediction's instructions that ran.
    pub coverage: Option<f64>,
    /// The instructions that it executed, over those that the reference did in the same launch.
    pub executed_ratio: Option<f64>,
}

impl Ruling {
    const SAME: Self =
        Self { outcome: Outcome::Same, cause: None, reason: None, line: None, coverage: None, executed_ratio: None };

    /// For the reference's own instructions, which need no run.
    const IDENTICAL: Self = Self {
        outcome: Outcome::Same,
        cause: None,
        reason: None,
        line: None,
        coverage: None,
        executed_ratio: Some(1.0),
    };

    fn too_large() -> Self {
        let limit = format!("{} MiB, and {} lines of machine code", reply::MOST_BYTES >> 20, reply::MOST_CODE_LINES);
        Self::new(Outcome::Invalid, "over the limit").because(format_args!("a prediction may have {limit}"))
    }

    fn on_line(self, line: usize, message: &str) -> Self {
        Self { line: Some(line), ..self.because(format_args!("line {line}: {message}")) }
    }

    /// A ruling that needs no more words than its cause.
    pub fn new(outcome: Outcome, cause: &str) -> Self {
        Self { outcome, cause: Some(cause.into()), reason: Some(cause.into()), ..Self::SAME }
    }

    fn because(self, particulars: impl std::fmt::Display) -> Self {
        Self { reason: Some(format!("{}: {particulars}", self.cause.as_deref().unwrap_or_default())), ..self }
    }
}

/// All that is known of one kernel in one reply.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The verdict.
    pub ruling: Ruling,
    /// The reference's kernel; `None` if its cell does not hold it.
    pub reference: Option<Plain>,
    /// The reply's kernel; `None` if it has none.
    pub prediction: Option<Plain>,
    /// How alike their texts are; `None` without a reference.
    pub likeness: Option<Likeness>,
    /// Uses of CUDA's names in a reply that is to be HIP source.
    pub cuda_leftovers: Option<u32>,
    /// The first lines in which the two kernels differ, if that was wanted.
    pub difference: Option<Difference>,
}

/// How alike two texts are.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    /// Whether they are equal.
    pub is_exact: bool,
    /// Their chrF, from 0 to 100.
    pub chrf: f64,
}

impl Likeness {
    fn of(prediction: &str, reference: &str) -> Self {
        Self { is_exact: prediction == reference, chrf: chrf(prediction, reference) }
    }
}

impl Judgement {
    fn new(ruling: Ruling, reference: Plain, prediction: Option<Plain>) -> Self {
        let likeness = Likeness::of(prediction.as_ref().map_or("", |it| &it.text), &reference.text);
        Self {
            ruling,
            reference: Some(reference),
            prediction,
            likeness: Some(likeness),
            cuda_leftovers: None,
            difference: None,
        }
    }

    /// For a kernel that there is nothing to hold against.
    pub fn without_reference(cause: &str) -> Self {
        Self {
            ruling: Ruling::new(Outcome::Unknown, cause),
            reference: None,
            prediction: None,
            likeness: None,
            cuda_leftovers: None,
            difference: None,
        }
    }
}

/// For each attempt, a judgement of each kernel that it wants.
pub fn judge(target: Target, reference: Reference, attempts: &[Attempt]) -> Vec<Vec<Judgement>> {
    let vendor = target.vendor;
    let mut source = Prepared::new(reference.source);
    source.headers = reference.headers;
    let host = Prepared::new(reference.host);
    let device = Prepared::new(reference.device);
    let mut symbols = Symbols::default();
    let device = device.parse(ColumnName::DEVICES[vendor], None, &mut symbols);
    let kernels = device.kernels_to_pair();
    let arch = warpwave_features::cell::arch(&device, Some(&kernels)).map(String::from);
    let arch = arch.as_deref();
    let source = source.parse(ColumnName::SOURCES[vendor], arch, &mut symbols);
    if target.is_source {
        let program = source.source.as_ref().map(source::Program::new);
        let compiled = source.source.as_ref().filter(|_| reference.compilers.has(vendor));
        let compiled = compiled.map(|source| compiled::CompiledJudge::new(reference, source, vendor, arch));
        let judge_one = |attempt: &Attempt| {
            let mut judgements = source::judge(program.as_ref(), vendor, arch, attempt);
            if let Some(compiled) = &compiled {
                compiled.settle(attempt, &mut judgements);
            }
            judgements
        };
        return attempts.iter().map(judge_one).collect();
    }
    let host = host.parse(ColumnName::HOSTS[vendor], None, &mut symbols);
    let device = machine_code::Text::new(device, arch);
    let originals = machine_code::Originals::new(&device, &source, &host, reference.settings);
    attempts.iter().map(|attempt| originals.judge(attempt)).collect()
}
