//! A pair's code, as the page draws it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use warpwave_analysis::view::{self, KernelView, Links, LoopView, PairView, SourceView};
use warpwave_input::InputRow;
use warpwave_schema::record::{Behaviour, Class, Verdict};
use warpwave_schema::{ByVendor, ColumnName};

#[derive(Serialize)]
pub(crate) struct PairCode {
    #[serde(skip)]
    pub pair_id: u32,
    sources: Vec<DefinitionCode>,
    sass: KernelCode,
    amdgcn: KernelCode,
    /// The indices of a SASS instruction and of its twin.
    links: Vec<(u32, u32)>,
    /// The counterexample, as the text of a launch file.
    #[serde(skip_serializing_if = "Option::is_none")]
    launch: Option<String>,
}

/// A listing by columns, which takes a third of the bytes that an object for each line would.
#[derive(Default, Serialize)]
struct KernelCode {
    /// Each instruction, and a line feed after it.
    text: String,
    /// Each line's opcodes, as a place in `opcodes`.
    opcode_ids: Vec<u32>,
    opcodes: Vec<Vec<String>>,
    /// What each opcode does.
    help: BTreeMap<String, &'static str>,
    /// How far each line's address lies past that of the line before, or past 0.
    address_steps: Runs<Option<i64>>,
    columns: LineColumns,
    loops: Vec<LoopView>,
}

#[derive(Default, Serialize)]
struct LineColumns {
    label: Runs<Option<String>>,
    block: Runs<u32>,
    #[serde(rename = "loop")]
    loop_id: Runs<Option<u32>>,
    target: Runs<Option<u32>>,
    source_line: Runs<Option<u32>>,
    /// By how many threads, in the verdict's launch.
    executed: Runs<Option<u64>>,
    is_foldable: Runs<bool>,
}

/// Values, each with the number of lines in a row that have it.
#[derive(Default, Serialize)]
struct Runs<T>(Vec<(T, u32)>);

impl<T: PartialEq> Runs<T> {
    fn push(&mut self, value: T) {
        match self.0.last_mut() {
            Some((last, lines)) if *last == value => *lines += 1,
            _ => self.0.push((value, 1)),
        }
    }
}

#[derive(Serialize)]
struct DefinitionCode {
    column: &'static str,
    first_line: u32,
    text: String,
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
        PairView { pair_id, sources, mut listings, links, verdict: own, .. }: PairView,
        stored: Option<&Verdict>,
    ) -> Self {
        let verdict = stored.or(own.as_ref());
        let definition = |(vendor, source): (_, &Option<SourceView>)| {
            let SourceView { text, first_line, .. } = source.clone()?;
            Some(DefinitionCode { column: ColumnName::SOURCES[vendor].as_str(), first_line, text })
        };
        let listings = ByVendor::from_fn(|vendor| {
            let run = verdict.map(|verdict| ByVendor { nvidia: &verdict.sass, amd: &verdict.amdgcn }[vendor]);
            listings[vendor].take().map(|listing| KernelCode::of(listing, run)).unwrap_or_default()
        });
        Self {
            pair_id,
            sources: sources.iter().filter_map(definition).collect(),
            launch: stored.and_then(|verdict| verdict.counterexample.clone()),
            sass: listings.nvidia,
            amdgcn: listings.amd,
            links: links.iter().map(|link| (link.sass_index, link.amdgcn_index)).collect(),
        }
    }

    /// Its definition and its two listings, each with a name.
    pub fn texts(&self) -> [(&'static str, &str); 3] {
        let source = self.sources.first().map_or("", |source| &source.text);
        [("source", source), ("SASS", &self.sass.text), ("AMDGCN", &self.amdgcn.text)]
    }
}

impl KernelCode {
    fn of(view: KernelView, run: Option<&Behaviour>) -> Self {
        let counts = run.and_then(|run| run.counts(view.instructions.len()));
        let mut code = Self::default();
        let mut ids = FxHashMap::default();
        let mut last_address = 0;
        for line in &view.instructions {
            code.text.extend([&line.text, "\n"]);
            code.opcode_ids.push(*ids.entry(&line.opcodes).or_insert_with(|| {
                code.opcodes.push(line.opcodes.clone());
                code.opcodes.len() as u32 - 1
            }));
            let step = |address: i64| address.wrapping_sub(std::mem::replace(&mut last_address, address));
            code.address_steps.push(line.address.map(step));
            let columns = &mut code.columns;
            columns.label.push(line.label.clone());
            columns.block.push(line.block);
            columns.loop_id.push(line.loop_id);
            columns.target.push(line.target);
            columns.source_line.push(line.source_line);
            columns.executed.push(counts.as_ref().map(|counts| counts[line.index as usize]));
            columns.is_foldable.push(line.is_runtime || line.class == Class::WaitHint);
        }
        let help = code.opcodes.iter().flatten().filter_map(|opcode| Some((opcode.clone(), view.help(opcode)?)));
        Self { help: help.collect(), loops: view.loops, ..code }
    }
}
