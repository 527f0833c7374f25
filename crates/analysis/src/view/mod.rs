//! One pair as a reader wants it: its source, both listings, and the links that put them in step.
//!
//! The terminal, the notebook and the explorer each draw this. It is made from the row's cells, so it needs no table.

mod listing;
mod steps;

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use warpwave_features::device::link_loops;
use warpwave_features::program::Twin;
use warpwave_features::row::{ParsedRow, prepare};
use warpwave_formats::source::Header;
use warpwave_schema::record::{self, Class, LinkBasis, Severity, SourceFeatures, Vendor};
use warpwave_schema::{ByVendor, Cell, ColumnName};
use warpwave_verify::{Aligner, Runner};

use crate::checks;
pub use listing::{InstructionView, KernelView, LoopView, times};
pub use steps::Step;
use steps::{Anchor, in_step};

/// How strongly twins pull their lines together. Address arithmetic is scheduled freely, so it gives way.
const INTEGER_WEIGHT: u64 = 1;
const WORK_WEIGHT: u64 = 4;
const LOOP_WEIGHT: u64 = 16;

/// Where a view's links come from.
#[derive(Clone, Copy, Debug)]
pub enum Links<'a> {
    /// From running the pair, as `--align` does. The view then has a verdict too.
    Runs,
    /// From the flow of data alone, which is quicker and links less.
    DataFlow,
    /// From the row's records in `alignments`.
    Given(&'a [record::Alignment]),
}

/// One pair with its code.
#[derive(Clone, Debug, Serialize)]
pub struct PairView {
    /// Its number in its row.
    pub pair_id: u32,
    /// Its record in `pairs`.
    #[serde(skip)]
    pub pair: record::Pair,
    /// Its record in `verdicts`, if it was run.
    #[serde(skip)]
    pub verdict: Option<record::Verdict>,
    /// Its definition in each source.
    pub sources: ByVendor<Option<SourceView>>,
    /// Each vendor's kernel.
    pub listings: ByVendor<Option<KernelView>>,
    /// The instructions that do the same work.
    pub links: Vec<Link>,
    /// All instructions of both listings, in step.
    pub steps: Vec<Step>,
}

/// A kernel's definition.
#[derive(Clone, Debug, Serialize)]
pub struct SourceView {
    /// Its text.
    pub text: String,
    /// The line of its name, from 1.
    pub line: Option<u32>,
    /// The line that its text starts on.
    pub first_line: u32,
    /// The header that holds it, unless the source cell does.
    pub header: Option<String>,
}

/// Two instructions that do the same work.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Link {
    /// The SASS instruction's index.
    pub sass_index: u32,
    /// The AMDGCN instruction's index.
    pub amdgcn_index: u32,
    /// How that is known.
    #[serde(serialize_with = "as_word")]
    pub basis: LinkBasis,
}

impl Link {
    /// Both indices.
    pub fn indices(self) -> ByVendor<u32> {
        ByVendor { nvidia: self.sass_index, amd: self.amdgcn_index }
    }
}

fn as_word<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// The views of a row's pairs, or of the one with the `pair_id` in `only`.
pub fn pairs(cells: [Cell; 6], headers: ByVendor<&[Header]>, only: Option<u32>, links: Links) -> Vec<PairView> {
    let mut views = Vec::new();
    let is_wanted = |pair_id| only.is_none_or(|only| only == pair_id);
    let Ok(()) = each_pair(cells, headers, is_wanted, links, |view| {
        views.push(view);
        Ok::<_, std::convert::Infallible>(())
    });
    views
}

/// Hands `visit` the view of each pair whose `pair_id` is wanted. The row is parsed once for all of them.
pub fn each_pair<E>(
    cells: [Cell; 6],
    headers: ByVendor<&[Header]>,
    is_wanted: impl Fn(u32) -> bool,
    links: Links,
    visit: impl FnMut(PairView) -> Result<(), E>,
) -> Result<(), E> {
    let prepared = prepare(cells, headers);
    let row = ParsedRow::read(&prepared);
    let usable = checks::run(&row, &[]).iter().all(|finding| finding.severity != Severity::Error);
    let runner = Runner::new(&row.cells, Default::default());
    let view = |(pair_id, twin): (u32, &Twin)| {
        let mut view = PairView::unlinked(pair_id, twin, &row, headers);
        view.pair.usable = usable;
        let aligned = row.codes(twin).both().and_then(|codes| match links {
            Links::Runs => {
                let ran = runner.run(pair_id, &twin.name, codes, true);
                view.verdict = Some(ran.verified.verdict);
                ran.aligned
            }
            Links::DataFlow => Aligner::new(codes).map(|aligner| aligner.link(pair_id, aligner.watcher())),
            Links::Given(_) => None,
        });
        if let Some(aligned) = aligned {
            view.pair.linked = aligned.shares;
            view.add_links(&aligned.instructions);
        } else if let Links::Given(given) = links {
            view.add_links(given);
        }
        view.steps = view.in_step(|_, _| true);
        view
    };
    (0..).zip(&row.program.twins).filter(|(pair_id, _)| is_wanted(*pair_id)).map(view).try_for_each(visit)
}

impl SourceView {
    fn lines(&self) -> RangeInclusive<u32> {
        self.first_line..=self.first_line + self.text.matches('\n').count() as u32
    }

    fn new(definition: &SourceFeatures, first_line: u32, cell: &str, headers: &[Header]) -> Option<Self> {
        let file = match &definition.header {
            Some(path) => headers.iter().find(|header| header.path == path)?.text,
            None => cell,
        };
        let text = file.get(definition.start..definition.end)?.into();
        Some(Self { text, first_line, line: definition.line, header: definition.header.clone() })
    }
}

impl PairView {
    fn unlinked(pair_id: u32, twin: &Twin, row: &ParsedRow, headers: ByVendor<&[Header]>) -> Self {
        let codes = row.codes(twin);
        let loops = codes.both().map(link_loops).unwrap_or_default();
        let sources = ByVendor::from_fn(|vendor| {
            let cell = row.cell(ColumnName::SOURCES[vendor]).text;
            let side = &twin.sides[vendor];
            SourceView::new(side.source.as_ref()?, side.first_line.unwrap_or(1), cell, headers[vendor])
        });
        let listings = ByVendor::from_fn(|vendor| {
            let cell = row.cell(ColumnName::DEVICES[vendor]).code_text;
            Some(KernelView::new(codes[vendor]?, cell, sources[vendor].as_ref(), &loops[vendor]))
        });
        Self {
            pair_id,
            pair: warpwave_features::pairs::record(pair_id, twin, codes, &loops),
            verdict: None,
            sources,
            listings,
            links: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Takes the records that are this pair's.
    fn add_links(&mut self, records: &[record::Alignment]) {
        for record in records.iter().filter(|record| record.pair_id == self.pair_id) {
            let link = Link { sass_index: record.sass_index, amdgcn_index: record.amdgcn_index, basis: record.basis };
            if link.indices().iter().all(|(vendor, &index)| self.instruction(vendor, index).is_some()) {
                self.links.push(link);
            }
        }
    }

    /// The instruction with this index.
    pub fn instruction(&self, vendor: Vendor, index: u32) -> Option<&InstructionView> {
        self.listings[vendor].as_ref()?.instructions.get(index as usize)
    }

    /// The instructions for which `is_shown` holds, in step.
    pub fn in_step(&self, is_shown: impl Fn(Vendor, &InstructionView) -> bool) -> Vec<Step> {
        let shown: ByVendor<Vec<u32>> = ByVendor::from_fn(|vendor| {
            let all = self.listings[vendor].iter().flat_map(|listing| &listing.instructions);
            all.filter(|instruction| is_shown(vendor, instruction)).map(|instruction| instruction.index).collect()
        });
        let links = self.links.iter().map(|link| {
            let class = self.instruction(Vendor::Cuda, link.sass_index).map(|instruction| instruction.class);
            let weight = if class == Some(Class::Integer) { INTEGER_WEIGHT } else { WORK_WEIGHT };
            Anchor { indices: link.indices(), weight, is_link: true }
        });
        let headers = self.twin_loop_headers().map(|indices| Anchor { indices, weight: LOOP_WEIGHT, is_link: false });
        let both_shown =
            |anchor: &Anchor| anchor.indices.iter().all(|(vendor, index)| shown[vendor].binary_search(index).is_ok());
        in_step(shown.as_ref().map(Vec::as_slice), links.chain(headers).filter(both_shown).collect())
    }

    fn twin_loop_headers(&self) -> impl Iterator<Item = ByVendor<u32>> {
        self.listings.as_ref().map(Option::as_ref).both().into_iter().flat_map(|listings| {
            listings.nvidia.loops.iter().filter_map(move |own| {
                Some(ByVendor { nvidia: own.header, amd: listings.amd.loops.get(own.twin? as usize)?.header })
            })
        })
    }
}
