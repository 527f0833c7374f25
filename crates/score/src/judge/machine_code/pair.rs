//! One predicted kernel against the reference's: would it assemble, would it load, and does it compute the same?

use warpwave_features::device::Code;
use warpwave_formats::{Repair, amdgcn, excerpt, offset_of};
use warpwave_isa::{Cause, Refusal};
use warpwave_schema::record::Conclusion;
use warpwave_verify::{Assessment, KernelName, Shown, Sides};

use super::Originals;
use super::find::Found;
use super::linking::{self, Reach};
use super::text::{Text, declares_alike};
use crate::judge::assembly::{Flaw, Launched, Loaded, Written};
use crate::judge::{Outcome, Ruling};

pub(super) struct Pair<'c, 'r, 'w> {
    originals: &'c Originals<'c, 'r>,
    block: &'c Text<'w>,
    original: &'c Code<'c>,
    kernel: &'c Code<'c>,
    /// Whether it has the reference's instructions, and changes nothing that they use.
    is_same_code: bool,
}

impl<'c, 'r, 'w> Pair<'c, 'r, 'w> {
    pub fn new(
        originals: &'c Originals<'c, 'r>,
        original: &'c Code<'c>,
        found: Found<'c, 'w>,
        has_same_body: bool,
    ) -> Self {
        let is_same_code =
            has_same_body && declares_alike(found.code, original) && found.block.keeps_the_rest(originals.text);
        Self { originals, block: found.block, original, kernel: found.code, is_same_code }
    }

    pub fn rule(&self) -> Ruling {
        let code = self.block.with_callees(self.kernel, self.originals.text);
        let own: Vec<&Code> = code.iter().copied().filter(|code| self.block.holds(code)).collect();
        let refused = self.refusal(&own).map(|Refusal { offset, cause, message }| {
            Ruling::new(Outcome::Invalid, &cause.to_string()).on_line(self.block.line_of(offset), &message)
        });
        let ruling = match self.kernel.amdgcn() {
            Some(_) => self.rule_on_amdgcn(refused, &code, &own),
            None => refused.unwrap_or_else(|| if self.is_same_code { Ruling::IDENTICAL } else { self.run(None) }),
        };
        let is_cut_off = own.iter().any(|code| code.runs_past_its_end()) && !self.original.runs_past_its_end();
        match ruling.outcome {
            _ if !is_cut_off => ruling,
            // No run reached the end, so the runs say nothing of what is lost.
            Outcome::Same => Ruling::new(Outcome::Unknown, "cut off"),
            outcome => {
                let particulars = ruling.reason.unwrap_or_default();
                Ruling { line: ruling.line, ..Ruling::new(outcome, "cut off").because(particulars) }
            }
        }
    }

    /// The first instruction that an assembler would refuse in the kernel or in what it calls.
    fn refusal(&self, own: &[&Code]) -> Option<Refusal> {
        let text = self.block.parsed.code_text;
        let of_function = |code: &&Code| match code.sass() {
            Some(function) => {
                let described = if code.features.arch.is_some() { *code } else { self.original };
                warpwave_nvidia::sass::validate(text, function, described.sass().unwrap_or(function))
            }
            None if let Some(function) = code.ptx() => warpwave_nvidia::ptx::validate(text, function),
            None => warpwave_amdgcn::validate(&self.block.definitions, code.amdgcn()?, self.original.amdgcn()?),
        };
        own.iter().filter_map(of_function).chain(taken_for_prose(self.block, self.kernel)).min_by_key(|it| it.offset)
    }

    /// `code` is the kernel with all that it calls, and `own` the part of that which the reply holds.
    fn rule_on_amdgcn(&self, refused: Option<Ruling>, code: &[&Code], own: &[&Code]) -> Ruling {
        let Originals { text: reference, excuses, .. } = self.originals;
        let assembly = self.block.assembly(excuses);
        let their_code = reference.with_callees(self.original, reference);
        let mut flaws = assembly.flaws(own.iter().map(|code| &*code.symbol));
        flaws.extend(self.block.unclosed_macro());
        flaws.extend(linking::flaw(
            Reach { text: self.block, assembly, code },
            Reach { text: reference, assembly: &self.originals.assembly, code: &their_code },
            &self.originals.names,
        ));
        let functions = Sides { reference: functions(&their_code), candidate: functions(code) };
        let written = Sides {
            reference: Written::new(reference.parsed.code_text, &self.originals.assembly, &functions.reference),
            candidate: Written::new(self.block.parsed.code_text, assembly, &functions.candidate),
        };
        let load = |own| Loaded::new(own, written.reference);
        let loaded = load(written.candidate);
        let theirs = load(written.reference);
        if let Some(loaded) = &loaded {
            flaws.extend(loaded.flaws(written.candidate, written.reference, theirs.as_ref().unwrap_or(loaded)));
        }
        flaws.extend(
            loaded.as_ref().zip(theirs.as_ref()).and_then(|(own, theirs)| own.narrowness(theirs, || self.launched())),
        );
        let flawed = Flaw::worst(flaws).map(|flaw| self.block.ruling_on(flaw));
        let first = |ruling: &Ruling| (ruling.outcome != Outcome::Invalid, ruling.line);
        if let Some(ruling) = refused.into_iter().chain(flawed).min_by_key(first) {
            return ruling;
        }
        let both = loaded.as_ref().zip(theirs.as_ref()).filter(|_| self.is_same_code);
        let shortage = both.and_then(|(own, theirs)| own.shortage(theirs));
        if self.is_same_code && shortage.is_none() && both.is_none_or(|(own, theirs)| own.starts_like(theirs)) {
            return Ruling::IDENTICAL;
        }
        let ruling = self.run(loaded.as_ref().map(Loaded::described).as_ref());
        shortage.filter(|_| ruling.outcome != Outcome::Differs).map_or(ruling, |flaw| self.block.ruling_on(flaw))
    }

    fn launched(&self) -> Launched {
        let symbol = &self.original.parsed;
        let source = self.originals.build.source;
        let launches = source.iter().flat_map(|source| &source.launches);
        let blocks: Vec<_> = launches
            .filter(|it| it.name == symbol.base() && it.may_launch(symbol))
            .map(|it| it.block_threads)
            .collect();
        let escapes =
            source.iter().flat_map(|source| &source.functions).any(|it| it.escapes && it.name == symbol.base());
        Launched {
            most_threads: blocks.iter().flatten().copied().max().unwrap_or(0),
            is_all: !blocks.is_empty() && !blocks.contains(&None) && !escapes,
        }
    }

    /// `described` gives AMDGCN its descriptor and its metadata.
    fn run(&self, described: Option<&amdgcn::Function>) -> Ruling {
        let lender = &self.originals.build;
        let build = self.block.build();
        let name = KernelName { symbol: &self.original.symbol, arch: self.block.arch };
        let own_name = KernelName { symbol: &self.kernel.symbol, arch: self.kernel.features.arch.as_deref() };
        match lender.kernel(name).zip(build.kernel_in_place_of(own_name, described, lender, name)) {
            Some((reference, candidate)) => {
                ruling_of(&warpwave_verify::compare(&reference, &candidate, self.originals.settings, None))
            }
            None => Ruling::new(Outcome::Unknown, "no machine code"),
        }
    }
}

fn functions<'c>(code: &[&'c Code<'c>]) -> Vec<&'c amdgcn::Function<'c>> {
    code.iter().filter_map(|code| code.amdgcn()).collect()
}

/// An invented instruction at the very start of bare code looks like the prose before a block.parsed. Its registers tell.
fn taken_for_prose(block: &Text, kernel: &Code) -> Option<Refusal> {
    if !kernel.symbol.is_empty() || !block.parsed.repairs.contains(&Repair::PageText) {
        return None;
    }
    let is_register = |word: &str| {
        word.strip_prefix(['v', 's', 'R'])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '['))
    };
    let is_blanked = |line: &str| {
        let start = offset_of(block.written, line);
        block.parsed.text.get(start..start + line.len()).is_some_and(|now| now.trim().is_empty())
    };
    let is_statement = |line: &str| line.split_whitespace().nth(1).is_some_and(is_register);
    let line = block.written.lines().find(|line| is_statement(line) && is_blanked(line))?;
    let message = format!("`{}` is not an instruction", excerpt(line));
    Some(Refusal { offset: offset_of(block.written, line), cause: Cause::UnknownMnemonic, message })
}

pub(in crate::judge) fn ruling_of(comparison: &Assessment) -> Ruling {
    let shown = comparison.shown.as_ref();
    let executed = shown.filter(|shown| shown.runs.iter().all(|run| run.stop.is_none())).map(|shown| {
        Sides::from_fn(|side| shown.runs[side].counts.iter().map(|count| count.threads as f64).sum::<f64>())
    });
    let cause = comparison.reason.as_deref().unwrap_or_default();
    let ruling = match comparison.conclusion {
        Conclusion::Same => Ruling::SAME,
        Conclusion::Unknown => Ruling::new(Outcome::Unknown, cause),
        Conclusion::Differs => Ruling::new(Outcome::Differs, cause),
    };
    let ruling = match comparison.counterexample.as_ref().zip(shown) {
        Some((example, shown)) => {
            let difference = example.describe(Sides { reference: "the reference", candidate: "the prediction" });
            let Shown { launch, arguments, kind, .. } = shown;
            ruling.because(format_args!("{difference}, launched as {launch}({arguments}), on {kind} inputs"))
        }
        None if let Some(explanation) = &comparison.explanation => ruling.because(explanation),
        None => ruling,
    };
    Ruling {
        coverage: comparison.coverage.map(|coverage| coverage.candidate),
        executed_ratio: executed.filter(|it| it.reference > 0.0).map(|it| it.candidate / it.reference),
        ..ruling
    }
}
