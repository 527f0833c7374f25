//! A pair's code, as the page draws it.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_analysis::view::{self, KernelView, Links, LoopView, PairView, SourceView};
use warpwave_input::InputRow;
use warpwave_schema::ColumnName;
use warpwave_schema::record::{Behaviour, Class, Verdict};

#[derive(Serialize)]
pub(crate) struct PairCode {
    #[serde(skip)]
    pub pair_id: u32,
    sources: Vec<DefinitionCode>,
    sass: KernelCode,
    amdgcn: KernelCode,
    /// The indices of a SASS instruction and of its twin.
    links: Vec<(u32, u32)>,
    /// What each opcode of the two kernels does.
    help: BTreeMap<String, &'static str>,
    /// The counterexample, as the text of a launch file.
    #[serde(skip_serializing_if = "Option::is_none")]
    launch: Option<String>,
}

#[derive(Default, Serialize)]
struct KernelCode {
    lines: Vec<Line>,
    loops: Vec<LoopView>,
}

#[derive(Serialize)]
struct DefinitionCode {
    column: &'static str,
    first_line: u32,
    text: String,
}

#[derive(Serialize)]
struct Line {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    opcodes: Vec<String>,
    block: u32,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    loop_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_line: Option<u32>,
    /// By how many threads, in the verdict's launch.
    #[serde(skip_serializing_if = "Option::is_none")]
    executed: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_foldable: bool,
}

impl PairCode {
    /// The pairs of a row, or the one with the `pair_id` in `only`. `verdicts` are the row's stored ones.
    pub fn of_row(row: &InputRow, only: Option<u32>, links: Links, verdicts: &[Verdict]) -> Vec<Self> {
        let with_verdict = |view: PairView| {
            let stored = verdicts.binary_search_by_key(&view.pair_id, |verdict| verdict.pair_id).ok();
            Self::of(view, stored.map(|place| &verdicts[place]))
        };
        let headers = row.headers();
        view::pairs(row.cells(), headers.as_ref().map(Vec::as_slice), only, links)
            .into_iter()
            .map(with_verdict)
            .collect()
    }

    fn of(
        PairView { pair_id, sources, listings, links, verdict: own, .. }: PairView,
        stored: Option<&Verdict>,
    ) -> Self {
        let verdict = stored.or(own.as_ref());
        let definition = |(vendor, source): (_, &Option<SourceView>)| {
            let SourceView { text, first_line, .. } = source.clone()?;
            Some(DefinitionCode { column: ColumnName::SOURCES[vendor].as_str(), first_line, text })
        };
        let help = listings.iter().flat_map(|(_, listing)| listing).flat_map(KernelView::help);
        Self {
            pair_id,
            sources: sources.iter().filter_map(definition).collect(),
            launch: stored.and_then(|verdict| verdict.counterexample.clone()),
            help: help.map(|(opcode, help)| (opcode.into(), help)).collect(),
            sass: listings
                .nvidia
                .map(|it| KernelCode::of(it, verdict.map(|verdict| &verdict.sass)))
                .unwrap_or_default(),
            amdgcn: listings
                .amd
                .map(|it| KernelCode::of(it, verdict.map(|verdict| &verdict.amdgcn)))
                .unwrap_or_default(),
            links: links.iter().map(|link| (link.sass_index, link.amdgcn_index)).collect(),
        }
    }

    /// Its definition and its two listings, each with a name.
    pub fn texts(&self) -> [(&'static str, String); 3] {
        let listing = |lines: &[Line]| lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let source = self.sources.first().map(|source| source.text.clone()).unwrap_or_default();
        [("source", source), ("SASS", listing(&self.sass.lines)), ("AMDGCN", listing(&self.amdgcn.lines))]
    }
}

impl KernelCode {
    fn of(KernelView { instructions, loops, .. }: KernelView, run: Option<&Behaviour>) -> Self {
        let counts = run.and_then(|run| run.counts(instructions.len()));
        let lines = instructions.into_iter().map(|one| Line {
            is_foldable: one.is_runtime || one.class == Class::WaitHint,
            executed: counts.as_ref().map(|counts| counts[one.index as usize]),
            text: one.text,
            address: one.address,
            label: one.label,
            opcodes: one.opcodes,
            block: one.block,
            loop_id: one.loop_id,
            target: one.target,
            source_line: one.source_line,
        });
        Self { lines: lines.collect(), loops }
    }
}
