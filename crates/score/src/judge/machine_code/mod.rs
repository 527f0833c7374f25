//! Judges a translation into SASS, PTX or AMDGCN.

mod find;
mod linking;
mod pair;
mod text;

use warpwave_features::cell::{Parsed, Prepared};
use warpwave_features::device::{Code, Symbols};
use warpwave_formats::{Fault, Kind, count_lines};
use warpwave_isa::File;
use warpwave_schema::Cell;
use warpwave_schema::record::Vendor;
use warpwave_verify::Build;

use super::assembly::{Assembly, Excuses, Flaw};
use super::difference::{self, Located};
use super::reply::{self, MOST_CODE_LINES};
use super::{Attempt, Judgement, Outcome, Plain, Ruling, Wanted};
use find::Names;
use pair::Pair;
pub(super) use pair::ruling_of;
pub(super) use text::Text;

/// A kernel is not judged if its instructions take so many times the reference's bytes, and so many bytes more.
/// Unrolling stays far below that, and the cost of judging grows with the length.
const MOST_TIMES_LONGER: usize = 16;
const SPARE_BYTES: usize = 1 << 20;

/// The reference's listing, ready to be held against any number of replies.
pub(super) struct Originals<'c, 'a> {
    text: &'c Text<'a>,
    names: Names<'c, 'a>,
    build: Build<'c>,
    assembly: Assembly,
    excuses: Excuses,
    kind: Kind,
    settings: warpwave_schema::Settings,
}

impl<'c, 'a> Originals<'c, 'a> {
    pub fn new(
        text: &'c Text<'a>,
        source: &'c Parsed<'c>,
        host: &'c Parsed<'c>,
        settings: warpwave_schema::Settings,
    ) -> Self {
        let kind = match text.parsed.column.vendor() {
            Vendor::Hip => Kind::Amdgcn,
            Vendor::Cuda => text.parsed.kind.filter(|&kind| kind == Kind::Ptx).unwrap_or(Kind::Sass),
        };
        let mut build = Build::read(text.parsed.code_text, kind, None);
        build.source = source.source.as_ref();
        build.fatbin = host.fatbin;
        let (assembly, excuses) = match kind {
            Kind::Amdgcn => Assembly::of_reference(&text.listing()),
            _ => Default::default(),
        };
        Self { settings, text, names: Names::new(text.parsed.machine_kernels()), build, assembly, excuses, kind }
    }

    pub fn judge(&self, attempt: &Attempt) -> Vec<Judgement> {
        let blocks = reply::blocks(attempt.reply);
        let prepared: Vec<Prepared> =
            blocks.iter().map(|it| Prepared::of_kind(Cell::Text(&it.text), self.kind)).collect();
        let column = self.text.parsed.column;
        let lines: usize = prepared.iter().map(|text| count_lines(text.unparsed(column).text)).sum();
        let is_too_large = attempt.is_too_large() || lines > MOST_CODE_LINES;
        let mut symbols = Symbols::default();
        let read = blocks
            .iter()
            .zip(&prepared)
            .filter(|(_, text)| !is_too_large && text.kind().is_some_and(|kind| column.kinds().contains(&kind)));
        let texts: Vec<Text> = read
            .map(|(block, text)| Text::of_reply(text.parse(column, None, &mut symbols), block, self.text.arch))
            .collect();
        let original = |wanted: &Wanted| self.names.original(wanted.symbol.as_deref()?);
        let only = if let [only] = attempt.wanted { original(only) } else { None };
        let answers = self.names.answers(&texts, only.map(|code| &*code.symbol));
        let absence = match is_too_large {
            true => Ruling::too_large(),
            false => Ruling::new(Outcome::Missing, why_missing(attempt.reply, &texts, self.kind)),
        };
        let judge_one = |wanted: &&Wanted| {
            let Some(original) = original(wanted) else {
                return Judgement::without_reference("the reference has no machine code");
            };
            let reference = plain(original);
            match answers.get(&*original.symbol) {
                None => {
                    let refusal = texts.last().and_then(|last| self.hidden_by_fault(last, &original.symbol));
                    Judgement::new(refusal.unwrap_or_else(|| absence.clone()), reference, None)
                }
                Some(found) if size(found.code) > MOST_TIMES_LONGER * size(original) + SPARE_BYTES => {
                    Judgement::new(Ruling::new(Outcome::Unknown, "far longer than the reference"), reference, None)
                }
                Some(&found) => {
                    let prediction = plain(found.code);
                    let ruling = Pair::new(self, original, found, prediction.text == reference.text).rule();
                    let difference = (attempt.wants_difference)(&ruling).then(|| {
                        let own = Located { text: found.block, code: found.code };
                        difference::of_machine_code(Located { text: self.text, code: original }, own, ruling.line)
                    });
                    Judgement { difference, ..Judgement::new(ruling, reference, Some(prediction)) }
                }
            }
        };
        attempt.wanted.iter().map(judge_one).collect()
    }

    /// A kernel whose label is there can be lost to the parser through a wrong directive, which is then the cause.
    fn hidden_by_fault(&self, text: &Text, symbol: &str) -> Option<Ruling> {
        let assembly =
            (self.kind == Kind::Amdgcn).then(|| text.assembly(&self.excuses)).filter(|it| it.defines(symbol))?;
        let flaw = Flaw::worst(assembly.flaws([symbol].into_iter()));
        flaw.filter(|flaw| flaw.outcome == Outcome::Invalid).map(|flaw| text.ruling_on(flaw))
    }
}

fn size(code: &Code) -> usize {
    text::statements(code).map(|(mnemonic, operands)| mnemonic.len() + operands.len()).sum()
}

fn why_missing(reply: &str, texts: &[Text], kind: Kind) -> &'static str {
    let codes = || texts.iter().flat_map(|text| &text.parsed.listing.codes);
    if reply.trim().is_empty() {
        "empty prediction"
    } else if reply::is_all_thought(reply) {
        "no answer after the thoughts"
    } else if codes().next().is_none() {
        match kind {
            Kind::Amdgcn => "no AMDGCN in the prediction",
            Kind::Ptx => "no PTX in the prediction",
            _ => "no SASS in the prediction",
        }
    } else if codes().any(|code| code.symbol.is_empty()) {
        "a kernel without a name, and no pair_id to say which it is"
    } else if texts.iter().any(|text| text.parsed.diagnostics().get(Fault::CutShort).is_some()) {
        "cut off"
    } else {
        "no kernel of that name"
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
        text: text::body(code).into(),
        opcodes: (0..operations.len()).map(|at| code.written(at).opcode.into()).collect(),
        classes,
        registers: code.ptx().is_none().then(|| own.map(|registers| u32::from(registers.end())).max().unwrap_or(0)),
    }
}
