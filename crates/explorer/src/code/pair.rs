//! A pair's code, as the page draws it.

use serde::Serialize;
use warpwave_analysis::view::{self, KernelView, Links, PairView, SourceView};
use warpwave_input::InputRow;
use warpwave_schema::ColumnName;
use warpwave_schema::record::Class;

#[derive(Serialize)]
pub(crate) struct PairCode {
    #[serde(skip)]
    pub pair_id: u32,
    sources: Vec<Definition>,
    sass: Vec<Line>,
    amdgcn: Vec<Line>,
    /// The rows that put the listings in step: an index into either, or null for a gap.
    steps: Vec<(Option<u32>, Option<u32>)>,
    links: Vec<(u32, u32)>,
}

#[derive(Serialize)]
struct Definition {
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
    depth: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_foldable: bool,
}

impl PairCode {
    /// The pairs of a row, or the one with the `pair_id` in `only`.
    pub fn of_row(row: &InputRow, only: Option<u32>, links: Links) -> Vec<Self> {
        let headers = row.headers();
        view::pairs(row.cells(), headers.as_ref().map(Vec::as_slice), only, links).into_iter().map(Self::of).collect()
    }

    fn of(PairView { pair_id, sources, listings, links, steps, .. }: PairView) -> Self {
        let definition = |(vendor, source): (_, &Option<SourceView>)| {
            let SourceView { text, first_line, .. } = source.clone()?;
            Some(Definition { column: ColumnName::SOURCES[vendor].as_str(), first_line, text })
        };
        Self {
            pair_id,
            sources: sources.iter().filter_map(definition).collect(),
            sass: lines(listings.nvidia),
            amdgcn: lines(listings.amd),
            steps: steps.iter().map(|step| (step.sass_index, step.amdgcn_index)).collect(),
            links: links.iter().map(|link| (link.sass_index, link.amdgcn_index)).collect(),
        }
    }

    /// Its definition and its two listings, each with a name.
    pub fn texts(&self) -> [(&'static str, String); 3] {
        let listing = |lines: &[Line]| lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let source = self.sources.first().map(|source| source.text.clone()).unwrap_or_default();
        [("source", source), ("SASS", listing(&self.sass)), ("AMDGCN", listing(&self.amdgcn))]
    }
}

fn lines(listing: Option<KernelView>) -> Vec<Line> {
    let instructions = listing.into_iter().flat_map(|listing| listing.instructions);
    let lines = instructions.map(|one| Line {
        is_foldable: one.is_runtime || one.class == Class::WaitHint,
        text: one.text,
        address: one.address,
        label: one.label,
        depth: one.loop_depth,
    });
    lines.collect()
}
