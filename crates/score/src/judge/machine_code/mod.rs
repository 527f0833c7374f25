//! Judges a translation into SASS or AMDGCN.

mod find;
mod sameness;

use warpwave_features::cell::{Parsed, Prepared};
use warpwave_features::device::{Code, Symbols};
use warpwave_formats::{Fault, Kind, Repair, excerpt, offset_of};
use warpwave_isa::{Cause, File, Refusal};
use warpwave_schema::Cell;
use warpwave_schema::record::{Conclusion, Vendor};
use warpwave_verify::{Build, Comparison, KernelName, Sides};

use super::reply::{Block, blocks};
use super::{Attempt, Judgement, Outcome, Plain, Ruling, Wanted};

/// The reference's listing, ready to be held against any number of replies.
pub(super) struct Originals<'a> {
    listing: &'a Parsed<'a>,
    build: Build<'a>,
    kind: Kind,
    arch: Option<&'a str>,
}

/// One block of a reply, parsed.
struct Written<'a> {
    block: Block<'a>,
    listing: Parsed<'a>,
}

impl<'a> Originals<'a> {
    pub fn new(listing: &'a Parsed<'a>, source: &'a Parsed<'a>, host: &'a Parsed<'a>, arch: Option<&'a str>) -> Self {
        let kind = if listing.column.vendor() == Vendor::Hip { Kind::Amdgcn } else { Kind::Sass };
        let mut build = Build::read(listing.code_text, kind, None);
        (build.source, build.fatbin) = (source.source.as_ref(), host.fatbin);
        Self { listing, build, kind, arch }
    }

    pub fn judge(&self, attempt: &Attempt) -> Vec<Judgement> {
        let blocks = blocks(attempt.reply);
        let texts = blocks.iter().map(|block| Cell::Text(without_open_directive(block.text)));
        let prepared: Vec<Prepared> = texts.map(|text| Prepared::of_kind(text, self.kind)).collect();
        let mut symbols = Symbols::default();
        let written: Vec<Written> = (blocks.iter().zip(&prepared))
            .map(|(&block, text)| Written { block, listing: text.parse(self.listing.column, None, &mut symbols) })
            .filter(|written| written.listing.kind == Some(self.kind))
            .collect();
        let originals = self.listing.machine_kernels();
        let listings: Vec<&Parsed> = written.iter().map(|written| &written.listing).collect();
        let finder = find::Finder::new(&originals, &listings, attempt.wanted.len() == 1);
        let judge_one = |wanted: &&Wanted| {
            let Some(place) = originals.iter().position(|code| Some(&*code.symbol) == wanted.symbol.as_deref()) else {
                return Judgement::without_reference("the reference has no machine code");
            };
            let reference = plain(originals[place]);
            let (ruling, prediction) = match finder.find(place) {
                Some((block, code)) => (self.rule(originals[place], &written[block], code), Some(plain(code))),
                None => (Ruling::new(Outcome::Missing, why_missing(attempt.reply, &listings, self.kind)), None),
            };
            Judgement { ruling, reference: Some(reference), prediction, cuda_leftovers: None }
        };
        attempt.wanted.iter().map(judge_one).collect()
    }

    fn rule(&self, original: &Code, written: &Written, code: &Code) -> Ruling {
        let used = sameness::with_callees(&written.listing, code);
        let is_cut_off = used.iter().any(|code| code.runs_past_its_end()) && !original.runs_past_its_end();
        let ruling = match refusal(written, &used, original) {
            Some(Refusal { line, cause, message }) => {
                let line = line + written.block.lines_before;
                let ruling = Ruling { line: Some(line), ..Ruling::new(Outcome::Invalid, &cause.to_string()) };
                ruling.because(format_args!("line {line}: {message}"))
            }
            None => self.rule_on_valid(original, written, code),
        };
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

    fn rule_on_valid(&self, original: &Code, written: &Written, code: &Code) -> Ruling {
        let is_same_code =
            sameness::is_same_code(Sides { reference: self.listing, candidate: &written.listing }, original, code);
        let same = Ruling { executed_ratio: Some(1.0), ..Ruling::SAME };
        if is_same_code && sameness::is_same_descriptor(original, code) {
            return same;
        }
        let build = Build::read(written.listing.code_text, self.kind, self.arch);
        let name = KernelName { symbol: &original.symbol, arch: self.arch };
        let own_name = KernelName { symbol: &code.symbol, arch: code.features.arch.as_deref() };
        let subjects = self.build.kernel(name).zip(build.kernel_in_place_of(own_name, &self.build, name));
        let Some((reference, candidate)) = subjects else {
            return Ruling::new(Outcome::Unknown, "no machine code");
        };
        match warpwave_verify::compare(&reference, &candidate, None) {
            comparison if is_same_code && comparison.conclusion == Conclusion::Unknown => same,
            comparison => ruling_of(&comparison),
        }
    }
}

/// The text before a descriptor or metadata that was cut off, so that the reference's can stand in for it.
fn without_open_directive(text: &str) -> &str {
    let open = [(".amdhsa_kernel", ".end_amdhsa_kernel"), (".amdgpu_metadata", ".end_amdgpu_metadata")];
    let starts = open.iter().filter_map(|(start, end)| text.rfind(start).filter(|&at| !text[at..].contains(end)));
    &text[..starts.min().unwrap_or(text.len())]
}

fn why_missing(reply: &str, listings: &[&Parsed], kind: Kind) -> &'static str {
    let codes = || listings.iter().flat_map(|listing| &listing.listing.codes);
    if reply.trim().is_empty() {
        "empty prediction"
    } else if codes().next().is_none() {
        if kind == Kind::Amdgcn { "no AMDGCN in the prediction" } else { "no SASS in the prediction" }
    } else if codes().any(|code| code.symbol.is_empty()) {
        "a kernel without a name, and no pair_id to say which it is"
    } else if listings.iter().any(|listing| listing.diagnostics().get(Fault::CutShort).is_some()) {
        "cut off"
    } else {
        "no kernel of that name"
    }
}

/// The first thing that an assembler would refuse in a kernel or in what it calls.
fn refusal(written: &Written, used: &[&Code], original: &Code) -> Option<Refusal> {
    let text = written.listing.code_text;
    let of_function = |code: &&Code| {
        let described = if code.features.arch.is_some() { *code } else { original };
        match code.sass() {
            Some(function) => warpwave_isa::sass::validate(text, function, described.sass()?),
            None => warpwave_isa::amdgcn::validate(text, code.amdgcn()?, described.amdgcn()?),
        }
    };
    used.iter().filter_map(of_function).chain(taken_for_prose(written, used[0])).min_by_key(|refusal| refusal.line)
}

/// An invented instruction at the very start of bare code looks like the prose before a listing. Its registers tell.
fn taken_for_prose(Written { block, listing }: &Written, kernel: &Code) -> Option<Refusal> {
    if !kernel.symbol.is_empty() || !listing.repairs.contains(&Repair::PageText) {
        return None;
    }
    let is_register = |word: &str| {
        word.strip_prefix(['v', 's', 'R'])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '['))
    };
    let is_blanked = |line: &str| {
        let start = offset_of(block.text, line);
        listing.text.get(start..start + line.len()).is_some_and(|now| now.trim().is_empty())
    };
    let is_statement = |line: &str| line.split_whitespace().nth(1).is_some_and(is_register);
    let (before, line) = block.text.lines().enumerate().find(|(_, line)| is_statement(line) && is_blanked(line))?;
    let message = format!("`{}` is not an instruction", excerpt(line));
    Some(Refusal { line: before + 1, cause: Cause::UnknownMnemonic, message })
}

fn ruling_of(comparison: &Comparison) -> Ruling {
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
            ruling.because(format_args!("{difference}, launched as {}({})", shown.launch, shown.arguments))
        }
        None => ruling,
    };
    Ruling {
        coverage: comparison.coverage.map(|coverage| coverage.candidate),
        executed_ratio: executed.filter(|it| it.reference > 0.0).map(|it| it.candidate / it.reference),
        ..ruling
    }
}

fn plain(code: &Code) -> Plain {
    let operations = &code.outline.operations;
    let mut classes: Vec<_> = operations.iter().map(|operation| operation.meaning.class).collect();
    classes.sort_unstable();
    classes.dedup();
    let effects = (0..operations.len()).filter_map(|at| code.effects(at));
    let used = effects.flat_map(|effects| effects.reads.into_iter().chain(effects.writes)).map(|it| it.registers);
    let own = used.filter(|registers| matches!(registers.file, File::General | File::Vector));
    Plain {
        text: sameness::body(code),
        opcodes: (0..operations.len()).map(|at| code.written(at).opcode.into()).collect(),
        classes,
        registers: Some(own.map(|registers| u32::from(registers.end())).max().unwrap_or(0)),
    }
}
