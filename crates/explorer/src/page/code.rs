//! The code that `report.html` holds of a small corpus: every pair, every difference between copies, and every cell.
//!
//! It is read from the inputs, and a copy is kept beside the tables, so that the report can be rebuilt without them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use warpwave_analysis::view::Links;
use warpwave_call::Result;
use warpwave_input::InputRow;
use warpwave_report::fates::groups::Groups;
use warpwave_report::study::Study;
use warpwave_schema::record::{Alignment, Verdict};
use warpwave_schema::{ColumnName, projection};
use warpwave_store::{Index, PairKey, TOOL_VERSION};

use super::packs::{self, Answer, Packs};
use crate::code::{self, CELLS, CellText, CodePath, PairCode};

const KEPT_FILE: &str = "report.code.json";
/// Rows whose answers are made at a time. When there is no more room, the rest are not made at all.
const ROWS_AT_ONCE: usize = 32;

pub(super) struct PageCode {
    pub packs: Packs,
    is_new: bool,
}

/// What [`KEPT_FILE`] holds.
#[derive(Deserialize)]
struct KeptCode {
    /// Another version's page may expect other answers.
    tool_version: String,
    is_full: bool,
    packs: BTreeMap<String, Value>,
}

impl PageCode {
    /// The code of these rows or, if their inputs cannot be read, what was kept. `None` if nothing was.
    pub fn of(study: &Study, row_ids: &[i64], most_bytes: usize) -> Option<Self> {
        let Ok(rows) = code::read_rows(&study.index, row_ids, &CELLS, &[]) else {
            return Self::kept(&study.index, most_bytes);
        };
        let mut packs = Packs::within(most_bytes);
        add_all(
            study,
            &rows,
            &stored_verdicts(&study.index).unwrap_or_default(),
            stored_links(&study.index).ok().flatten().as_ref(),
            &mut packs,
        );
        Some(Self { packs, is_new: true })
    }

    fn kept(index: &Index, most_bytes: usize) -> Option<Self> {
        let kept: KeptCode = serde_json::from_slice(&std::fs::read(index.path().join(KEPT_FILE)).ok()?).ok()?;
        let mut packs = Packs::within(most_bytes);
        packs.is_full = kept.is_full;
        for (path, packed) in &kept.packs {
            packs.add_packed(&Answer::new(CodePath::parse(path)?, packed));
        }
        (kept.tool_version == TOOL_VERSION).then_some(Self { packs, is_new: false })
    }

    pub fn keep(&self, index: &Index) -> Result<()> {
        if !self.is_new {
            return Ok(());
        }
        let start = format!(r#"{{"tool_version":"{TOOL_VERSION}","is_full":{},"packs":"#, self.packs.is_full);
        let pieces = [vec![start.as_str()], packs::object(&[&self.packs]), vec!["}\n"]].concat();
        index.write_file(KEPT_FILE, pieces.concat().as_bytes())
    }
}

/// Each row's records in `alignments`.
type StoredLinks = BTreeMap<i64, Vec<Alignment>>;

projection! {
    struct RowAlignment from Alignment {
        row_id: i64,
        link: Alignment => "",
    }

    struct StoredVerdict from Verdict {
        row_id: i64,
        verdict: Verdict => "",
    }
}

fn stored_verdicts(index: &Index) -> Result<BTreeMap<i64, Vec<Verdict>>> {
    let mut by_row: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for stored in index.records::<StoredVerdict>()? {
        let StoredVerdict { row_id, verdict } = stored?;
        by_row.entry(row_id).or_default().push(verdict);
    }
    Ok(by_row)
}

fn stored_links(index: &Index) -> Result<Option<StoredLinks>> {
    let mut by_row = StoredLinks::new();
    for stored in index.records::<RowAlignment>()? {
        let RowAlignment { row_id, link } = stored?;
        by_row.entry(row_id).or_default().push(link);
    }
    Ok(index.has::<Alignment>().then_some(by_row))
}

/// Adds the answers in the order in which readers want them, in case there is no room for all.
fn add_all(
    study: &Study,
    rows: &BTreeMap<i64, InputRow>,
    verdicts: &BTreeMap<i64, Vec<Verdict>>,
    links: Option<&StoredLinks>,
    packs: &mut Packs,
) {
    let in_order: Vec<(i64, &InputRow)> = rows.iter().map(|(&row_id, row)| (row_id, row)).collect();
    let mut pairs: BTreeMap<PairKey, PairCode> = BTreeMap::new();
    for some in in_order.chunks(ROWS_AT_ONCE) {
        if packs.is_full {
            return;
        }
        let of_row = |&(row_id, row): &(i64, &InputRow)| {
            // A job that was not asked to run kernels runs none.
            let links = links.map_or(Links::DataFlow, |all| Links::Given(all.get(&row_id).map_or(&[], Vec::as_slice)));
            PairCode::of_row(row, None, links, verdicts.get(&row_id).map_or(&[], Vec::as_slice))
                .into_iter()
                .map(move |pair| (PairKey { row_id, pair_id: pair.pair_id }, pair))
        };
        let made: Vec<(PairKey, PairCode)> = some.par_iter().flat_map_iter(of_row).collect();
        packs.add(&made.par_iter().map(|(key, pair)| Answer::new(CodePath::Pair(*key), pair)).collect::<Vec<_>>());
        pairs.extend(made.into_iter().filter(|(key, _)| study.fates.kernel_groups.member(*key).is_some()));
    }
    add_each(packs, &compared(&study.fates.kernel_groups), |&(before, after)| {
        let texts =
            pairs.get(&before).zip(pairs.get(&after)).map(|(before, after)| code::kernel_difference(before, after));
        texts.iter().map(|texts| Answer::new(CodePath::KernelDifference { before, after }, texts)).collect()
    });
    add_each(packs, &compared(&study.fates.row_groups), |(before, after)| {
        let (before, after) = (before.row_id, after.row_id);
        let texts = rows.get(&before).zip(rows.get(&after)).map(|(before, after)| code::row_difference(before, after));
        texts.iter().map(|texts| Answer::new(CodePath::RowDifference { before, after }, texts)).collect()
    });
    for column in CELLS {
        for some in in_order.chunks(ROWS_AT_ONCE) {
            if packs.is_full {
                return;
            }
            let cells: Vec<_> = some.par_iter().map(|&(row_id, row)| (row_id, CellText::of(row, column))).collect();
            packs.add(&Vec::from_iter(cells.iter().flat_map(|(row_id, cell)| cell_parts(*row_id, column, cell))));
        }
    }
}

fn add_each<T: Sync>(packs: &mut Packs, items: &[T], answers: impl Fn(&T) -> Vec<Answer<'static>> + Sync) {
    for some in items.chunks(ROWS_AT_ONCE) {
        if !packs.is_full {
            packs.add(&some.par_iter().flat_map_iter(&answers).collect::<Vec<_>>());
        }
    }
}

/// Each member of a group, after the one that it is compared with.
fn compared(groups: &Groups) -> Vec<(PairKey, PairKey)> {
    groups.members.iter().filter_map(|member| Some((groups.counterpart(member)?, member.key()))).collect()
}

fn cell_parts<'a>(row_id: i64, column: ColumnName, cell: &'a CellText) -> impl Iterator<Item = Answer<'a>> {
    cell.parts().map(move |number| {
        let part = cell.part(number);
        Answer::new(CodePath::Cell { row_id, column, part: number }, &part).with_text(part.text)
    })
}
