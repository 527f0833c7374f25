//! Which records `report.html` holds of each list: all of a short one, and the extremes and a sample of a long one.

use std::collections::BTreeSet;

use warpwave_call::Result;
use warpwave_report::fates::groups::Groups;
use warpwave_report::study::Study;

use crate::lists::{self, Basis, List, ListColumn, ListFilter, ListQuery, Records};

/// At either end of each of a list's `extremes`.
pub(super) const EXTREME_RECORDS: usize = 10;
/// For each value that a menu offers, such as each check, and for each of the largest groups.
const EXAMPLES: usize = 10;
const LARGEST_GROUPS: usize = 6;
/// Of the records of the rows that other lists have named.
const RELATED_RECORDS: usize = 1500;
/// A list is whole if it has no more values than this, over all its columns.
const WHOLE_VALUES: u64 = 1_500_000;

/// What the page of one pair needs, beside the columns that the list shows, searches and sorts by.
const PAIR_COLUMNS: &[&str] = &[
    "row_id",
    "pair_id",
    "match",
    "usable",
    "sass_arch",
    "amdgcn_arch",
    "sass_shared_bytes",
    "amdgcn_lds_bytes",
    "sass_stack_bytes",
    "amdgcn_scratch_bytes",
    "sass_occupancy_limiter",
    "amdgcn_occupancy_limiter",
];

pub(super) fn is_short(list: &List) -> bool {
    list.records * list.columns.len() as u64 <= WHOLE_VALUES
}

pub(super) fn whole(study: &Study, list: &List) -> Result<Records> {
    records(study, list, &[ListQuery { limit: list.records as usize, ..ListQuery::default() }])
}

/// The rows that the overview links to by name, and those of the verdicts' examples, which lead to their pairs.
pub(super) fn linked_rows(study: &Study, lists: &mut [List]) -> Result<BTreeSet<i64>> {
    let mut row_ids = BTreeSet::from_iter(study.figures.named_rows());
    if let Some(verdicts) = lists.iter_mut().find(|list| list.name == "verdicts") {
        row_ids.extend(sample(study, verdicts, &BTreeSet::new())?.row_ids());
    }
    Ok(row_ids)
}

/// Narrows a list to its main columns, and reads its extremes, its examples, and the records of `rows`.
pub(super) fn sample(study: &Study, list: &mut List, rows: &BTreeSet<i64>) -> Result<Records> {
    // `pairs` has hundreds of columns, and reading them all would slow the job.
    if list.name == "pairs" {
        let main = [PAIR_COLUMNS, &list.shown, list.searched, list.extremes].concat();
        let is_left_out = |column: &mut ListColumn| {
            let is_charted = column.name.contains("_mix_");
            let is_free = matches!(column.basis, Basis::Keyed(..));
            !(is_charted || is_free || main.contains(&column.name.as_str()) || !column.choices.is_empty())
        };
        list.columns_left_out = list.columns.extract_if(.., is_left_out).map(|column| column.name).collect();
    }
    let first = |filters: Vec<ListFilter>, sort: Option<String>, limit| ListQuery {
        filters,
        sort,
        limit,
        ..ListQuery::default()
    };
    let ends = list.extremes.iter().flat_map(|name| [name.to_string(), format!("-{name}")]);
    let mut queries: Vec<ListQuery> = ends.map(|sort| first(vec![], Some(sort), EXTREME_RECORDS)).collect();
    for column in &list.columns {
        queries.extend(
            column.choices.iter().map(|value| first(vec![ListFilter::new(&column.name, "is", value)], None, EXAMPLES)),
        );
    }
    for group in groups_in(study, list).into_iter().flat_map(|groups| groups.largest(LARGEST_GROUPS)) {
        queries.push(first(vec![ListFilter::new("group", "is", group)], Some("-leads_group".into()), EXAMPLES));
    }
    if !rows.is_empty() {
        let row_ids: Vec<String> = rows.iter().map(i64::to_string).collect();
        queries.push(first(
            vec![ListFilter::new("row_id", "in", row_ids.join(","))],
            None,
            RELATED_RECORDS.max(rows.len()),
        ));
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
fn records(study: &Study, list: &List, queries: &[ListQuery]) -> Result<Records> {
    let mut places: Vec<_> = lists::select_each(study, list, queries)?.concat();
    places.sort_unstable();
    places.dedup();
    lists::fetch(study, list, &places, &(0..list.columns.len()).collect::<Vec<_>>())
}
