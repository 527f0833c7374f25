//! Which records `report.html` holds of each list: all of a short one, and the extremes and a sample of a long one.

use std::collections::BTreeSet;

use warpwave_call::Result;
use warpwave_report::fates::groups::Groups;
use warpwave_report::study::Study;

use crate::lists::{self, Filter, List, Query, Records};

/// At either end of each of a list's `extremes`.
pub(super) const EXTREME_RECORDS: usize = 10;
/// For each value that a menu offers, such as each check, and for each of the largest groups.
const EXAMPLES: usize = 10;
const LARGEST_GROUPS: usize = 6;
/// Of the records of the rows that other lists have named.
const RELATED_RECORDS: usize = 1500;
/// A list is whole if it has no more values than this, over all its columns.
const WHOLE_VALUES: u64 = 1_500_000;

/// What the pages of one record need, beside the columns that a list shows, searches and sorts by.
const LINKING_COLUMNS: &[&str] = &[
    "row_id",
    "pair_id",
    "input_row",
    "match",
    "usable",
    "byte_offset",
    "sass_arch",
    "amdgcn_arch",
    "cuda_source_start",
    "cuda_source_end",
    "group",
    "group_size",
    "leads_group",
    "copy_kind",
    "similarity",
    "duplicate_of",
    "duplicate_of_pair_id",
    "overlap_with",
    "crosses_splits",
];

pub(super) fn is_short(list: &List) -> bool {
    list.records * list.columns.len() as u64 <= WHOLE_VALUES
}

pub(super) fn whole(study: &Study, list: &List) -> Result<Records> {
    records(study, list, &[Query { limit: list.records as usize, ..Query::default() }])
}

/// Narrows a list to its main columns, and reads its extremes, its examples, and the records of `rows`.
pub(super) fn sample(study: &Study, list: &mut List, rows: &BTreeSet<i64>) -> Result<Records> {
    // Nearly all columns of `pairs` and `rows` are figures, and the others' are all needed.
    if !list.extremes.is_empty() {
        let main = [LINKING_COLUMNS, &list.shown, list.searched, list.extremes].concat();
        list.columns.retain(|column| main.contains(&column.name.as_str()) || !column.choices.is_empty());
    }
    let first = |filters: Vec<Filter>, sort: Option<String>, limit| Query { filters, sort, limit, ..Query::default() };
    let ends = list.extremes.iter().flat_map(|name| [name.to_string(), format!("-{name}")]);
    let mut queries: Vec<Query> = ends.map(|sort| first(vec![], Some(sort), EXTREME_RECORDS)).collect();
    for column in &list.columns {
        queries.extend(
            column.choices.iter().map(|value| first(vec![Filter::new(&column.name, "is", value)], None, EXAMPLES)),
        );
    }
    for group in groups_in(study, list).into_iter().flat_map(|groups| groups.largest(LARGEST_GROUPS)) {
        queries.push(first(vec![Filter::new("group", "is", group)], Some("-leads_group".into()), EXAMPLES));
    }
    if !rows.is_empty() {
        let row_ids: Vec<String> = rows.iter().map(i64::to_string).collect();
        queries.push(first(vec![Filter::new("row_id", "in", row_ids.join(","))], None, RELATED_RECORDS));
    }
    records(study, list, &queries)
}

fn groups_in<'a>(study: &'a Study, list: &List) -> Option<&'a Groups> {
    match list.name {
        "rows" => Some(&study.fates.row_groups),
        "pairs" => Some(&study.fates.kernel_groups),
        _ => None,
    }
}

/// What any of the queries finds, once, in the table's order.
fn records(study: &Study, list: &List, queries: &[Query]) -> Result<Records> {
    let mut places: Vec<_> = lists::select_each(study, list, queries)?.concat();
    places.sort_unstable();
    places.dedup();
    lists::fetch(study, list, &places, &(0..list.columns.len()).collect::<Vec<_>>())
}
