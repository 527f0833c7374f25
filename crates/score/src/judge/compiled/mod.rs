//! Judges a translation of source by compiling it, and running its kernels against the reference's.
//!
//! The reference is compiled in the same way, and first. So a compiler that cannot build this program makes a
//! prediction `unknown`, and never `invalid`. Host code is checked by the compiler, and is not run.

mod splice;
mod workspace;

use std::cell::OnceCell;

use warpwave_features::cell::{Parsed, Prepared};
use warpwave_features::device::{Code, Symbols};
use warpwave_features::pairing::{self, Candidate};
use warpwave_formats::Kind;
use warpwave_formats::source::{self, Source};
use warpwave_formats::symbol::Symbol;
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, Cell, ColumnName};
use warpwave_toolchain::Failure;
use warpwave_verify::{Build, KernelName};

use super::machine_code::ruling_of;
use super::{Attempt, Judgement, Outcome, Reference, Ruling, Wanted, reply};
pub use workspace::SourceCompilers;
use workspace::{DeviceImage, Workspace};

/// The reference's program, ready to be held against any number of replies.
pub(super) struct CompiledJudge<'a> {
    reference: Reference<'a>,
    source: &'a Source<'a>,
    vendor: Vendor,
    arch: Option<&'a str>,
    /// Made for the first reply that needs it.
    original: OnceCell<Result<(Workspace<'a>, DeviceImage), Failure>>,
}

impl<'a> CompiledJudge<'a> {
    pub fn new(reference: Reference<'a>, source: &'a Source<'a>, vendor: Vendor, arch: Option<&'a str>) -> Self {
        Self { reference, source, vendor, arch, original: OnceCell::new() }
    }

    /// Settles the judgements that the text alone left open.
    pub fn settle(&self, attempt: &Attempt, judgements: &mut [Judgement]) {
        let is_open = |judgement: &Judgement| judgement.ruling.outcome != Outcome::Same;
        if attempt.is_too_large() || !judgements.iter().any(is_open) {
            return;
        }
        let Some(code) = self.code_in(attempt) else { return };
        let rulings = self.rule(attempt, &code).unwrap_or_else(|ruling| vec![ruling; judgements.len()]);
        for (judgement, ruling) in judgements.iter_mut().zip(rulings) {
            // A kernel that the text lacks is missing, whatever else is unknown.
            if judgement.ruling.outcome != Outcome::Missing || ruling.outcome != Outcome::Unknown {
                judgement.ruling = ruling;
            }
        }
    }

    /// Of the blocks that have a wanted kernel, the last; or for a whole program, the longest.
    fn code_in(&self, attempt: &Attempt) -> Option<String> {
        let names: Vec<String> = attempt.wanted.iter().filter_map(|wanted| self.name_of(wanted)).collect();
        let has_kernel = |text: &str| {
            names.iter().any(|name| text.contains(name)) && text.contains("__global__")
                || attempt.is_whole && text.contains("#include")
        };
        let blocks = reply::blocks(attempt.reply).into_iter().filter(|block| has_kernel(&block.text));
        blocks
            .max_by_key(|block| if attempt.is_whole { block.text.len() } else { 0 })
            .map(|block| block.text.into_owned())
    }

    fn name_of(&self, wanted: &Wanted) -> Option<String> {
        let mut functions = self.source.functions.iter().filter(|function| function.header.is_none());
        let defined = functions.find(|function| Some(function.span.start) == wanted.source_start);
        defined
            .map(|function| function.name.clone())
            .or_else(|| Some(Symbol::parse(wanted.symbol.as_deref()?).base().into()))
    }

    /// A ruling for each wanted kernel, or as an error one for them all.
    fn rule(&self, attempt: &Attempt, code: &str) -> Result<Vec<Ruling>, Ruling> {
        let original = self.original.get_or_init(|| {
            let workspace = Workspace::new(self.reference.compilers, self.vendor, self.arch, self.reference.headers)?;
            let image = workspace.compile(self.source.text)?;
            Ok((workspace, image))
        });
        let (workspace, original) = original
            .as_ref()
            .map_err(|failure| Ruling::new(Outcome::Unknown, "the reference does not compile").because(failure))?;
        let reply = source::parse(code, self.vendor.platform(), self.arch);
        let program = match attempt.wanted {
            // A reply for one kernel may still be the whole program.
            [wanted] if !attempt.is_whole && !reply.functions.iter().any(|function| function.name == "main") => {
                let spliced = wanted.source_start.and_then(|start| splice::into_reference(self.source, start, &reply));
                spliced.ok_or_else(|| Ruling::new(Outcome::Unknown, "the reference's source does not define it"))?
            }
            _ => code.into(),
        };
        let predicted = workspace.compile(&program).map_err(|failure| match failure {
            Failure::Refused(message) => Ruling::new(Outcome::Invalid, "does not compile").because(message),
            stopped => Ruling::new(Outcome::Unknown, "the compiler did not finish").because(stopped),
        })?;
        let source = source::parse_with_headers(&program, self.vendor.platform(), self.arch, self.reference.headers);
        Ok(self.run(attempt.wanted, original, &predicted, &source))
    }

    fn run(&self, wanted: &[&Wanted], original: &DeviceImage, predicted: &DeviceImage, source: &Source) -> Vec<Ruling> {
        let kind = ByVendor { nvidia: Kind::Sass, amd: Kind::Amdgcn }[self.vendor];
        let texts = [original, predicted].map(|image| Prepared::of_kind(Cell::Text(&image.listing), kind));
        let mut symbols = Symbols::default();
        let [reference, prediction] =
            texts.each_ref().map(|text| text.parse(ColumnName::DEVICES[self.vendor], None, &mut symbols));
        let originals = reference.machine_kernels();
        let predictions = prediction.machine_kernels();
        let reference_build = build(&reference, kind, self.source, original);
        let predicted_build = build(&prediction, kind, source, predicted);
        let is_identical = predicted.is_like(original);
        let rule_on = |wanted: &&Wanted| {
            let symbol = wanted.symbol.as_deref().map(Symbol::parse);
            let name = self.name_of(wanted);
            // The index may come from another compiler, which spells a symbol in another way.
            let is_wanted = |code: &&&Code| match &symbol {
                Some(symbol) => code.parsed.name == symbol.name,
                None => Some(code.parsed.base()) == name.as_deref(),
            };
            let mut found = originals.iter().filter(is_wanted);
            let Some(&kernel) = found.next().filter(|_| found.next().is_none()) else {
                return Ruling::new(Outcome::Unknown, "the reference has no machine code");
            };
            let Some(twin) = twin_of(kernel, &originals, &predictions) else {
                return Ruling::new(Outcome::Missing, "no kernel of that name");
            };
            let subjects = reference_build
                .kernel(KernelName { symbol: &kernel.symbol, arch: None })
                .zip(predicted_build.kernel(KernelName { symbol: &twin.symbol, arch: None }));
            match subjects {
                _ if is_identical => Ruling::IDENTICAL,
                Some((reference, candidate)) => {
                    ruling_of(&warpwave_verify::compare(&reference, &candidate, self.reference.settings, None))
                }
                None => Ruling::new(Outcome::Unknown, "no machine code"),
            }
        };
        wanted.iter().map(rule_on).collect()
    }
}

fn build<'b>(listing: &'b Parsed, kind: Kind, source: &'b Source<'b>, image: &'b DeviceImage) -> Build<'b> {
    let mut build = Build::read(listing.code_text, kind, None);
    build.source = Some(source);
    build.fatbin = image.fatbin.as_ref();
    build
}

/// The predicted kernel that pairs with one of the reference's. The rules treat both sides alike, whatever their vendors.
fn twin_of<'c>(kernel: &Code, originals: &[&Code], predictions: &[&'c Code<'c>]) -> Option<&'c Code<'c>> {
    let theirs: Vec<Candidate> = originals.iter().map(|code| Candidate::of_code(code)).collect();
    let own: Vec<Candidate> = predictions.iter().map(|code| Candidate::of_code(code)).collect();
    let mut places = pairing::pair(ByVendor { nvidia: &theirs[..], amd: &own[..] })
        .into_iter()
        .filter_map(|pairing| pairing.kernels.both());
    places.find(|places| originals[places.nvidia].symbol == kernel.symbol).map(|places| predictions[places.amd])
}
