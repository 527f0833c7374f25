//! Finds the records that queries ask for, in one pass over the columns that they name.
//!
//! Only the first `offset + limit` matches of each query are held, as a sort key and a place.

use std::ops::Range;

use rayon::prelude::*;
use warpwave_call::{Error, Result};
use warpwave_report::study::Study;
use warpwave_report::wording::number;
use warpwave_store::PartReader;

use super::batch::ColumnValues;
use super::catalog::List;
use super::column::Basis;
use super::first::{First, Hit, Order, Place};
use super::query::{Condition, ListQuery};
use super::value::Value;

/// Past this offset the matches are counted first, which shows the cheaper way to the page.
const SHALLOW_OFFSET: usize = 200;
/// A sorted page needs the keys of all records between it and the nearer end of the list.
const DEEPEST_SORTED: usize = 500_000;

pub(crate) struct Matches {
    pub total: usize,
    /// The page that the query asked for, in its order.
    pub places: Vec<Place>,
}

/// A query with its names resolved.
struct SearchPlan {
    conditions: Vec<Condition>,
    sort: Option<usize>,
    /// A gap between the vendors sorts by its size, whichever of them is ahead.
    ignores_sign: bool,
    order: Order,
    /// The ranks of the matches that are wanted.
    ranks: Range<usize>,
}

struct Hits {
    /// The matches in each part that was searched.
    counts: Vec<usize>,
    first: First,
}

impl SearchPlan {
    fn new(query: &ListQuery, list: &List) -> Result<Self> {
        let sort = query.sort.as_deref();
        let column = sort.map(|sort| list.place(sort.strip_prefix('-').unwrap_or(sort))).transpose()?;
        Ok(Self {
            conditions: query.conditions(list)?,
            sort: column,
            ignores_sign: column.is_some_and(|column| matches!(list.columns[column].basis, Basis::Gap { .. })),
            order: Order { is_descending: sort.is_some_and(|sort| sort.starts_with('-')), is_from_end: false },
            ranks: query.offset..query.offset.saturating_add(query.limit),
        })
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.conditions.iter().flat_map(|condition| &condition.columns).copied().chain(self.sort)
    }

    fn nothing_yet(&self) -> Hits {
        Hits { counts: Vec::new(), first: First::new(self.order, self.ranks.end) }
    }

    /// Offers a batch's matches, and counts them. `values` are by column, and `start` is its first record's place.
    fn add(&self, values: &[ColumnValues], records: u32, start: Place, first: &mut First) -> usize {
        let mut matching: Vec<u32> = (0..records).collect();
        for Condition { columns, test } in &self.conditions {
            let mut passes = vec![false; matching.len()];
            columns.iter().for_each(|&column| values[column].mark_passing(test, &matching, &mut passes));
            let mut passes = passes.into_iter();
            matching.retain(|_| passes.next() == Some(true));
        }
        let offered = if self.sort.is_some() { matching.len() } else { self.ranks.end };
        for &at in matching.iter().take(offered) {
            let key = match self.sort.map_or(Value::Unknown, |column| values[column].at(at as usize)) {
                Value::Number(gap) if self.ignores_sign => Value::Number(gap.abs()),
                key => key,
            };
            first.offer(Hit { key, place: Place { record: start.record + at, ..start } });
        }
        matching.len()
    }
}

/// The places that each of several queries asks for. It runs on the current rayon pool.
pub(crate) fn select_each(study: &Study, list: &List, queries: &[ListQuery]) -> Result<Vec<Vec<Place>>> {
    let plans = queries.iter().map(|query| SearchPlan::new(query, list)).collect::<Result<Vec<_>>>()?;
    let parts: Vec<_> = (0..).zip(study.index.part_readers(list.table)?).collect();
    let found = search(study, list, &parts, &plans)?;
    Ok(found.into_iter().zip(&plans).map(|(found, plan)| found.first.after(plan.ranks.start)).collect())
}

/// One page, at any depth. It runs on the current rayon pool.
pub(crate) fn select(study: &Study, list: &List, query: &ListQuery) -> Result<Matches> {
    let mut parts: Vec<(u32, PartReader)> = (0..).zip(study.index.part_readers(list.table)?).collect();
    if let Some(row_id) = query.row_id() {
        let holding = study.index.parts_with_row(list.table, row_id)?;
        parts.retain(|(part, _)| holding.contains(&(*part as usize)));
    }
    let search = |parts: &[(u32, PartReader)], plan: &SearchPlan| {
        search(study, list, parts, std::slice::from_ref(plan)).map(|mut found| found.remove(0))
    };
    let mut plan = SearchPlan::new(query, list)?;
    if query.offset <= SHALLOW_OFFSET {
        let Hits { counts, first } = search(&parts, &plan)?;
        return Ok(Matches { total: counts.iter().sum(), places: first.after(query.offset) });
    }

    let counts = search(&parts, &SearchPlan { sort: None, ranks: 0..0, ..SearchPlan::new(query, list)? })?.counts;
    let total: usize = counts.iter().sum();
    let Range { start, end } = plan.ranks.start.min(total)..plan.ranks.end.min(total);
    let mut searched = &parts[..];
    if plan.sort.is_none() {
        // In the table's order, only the parts that the page lies in are needed.
        let before = |part: usize| counts[..part].iter().sum::<usize>();
        let from = (0..parts.len()).rfind(|&part| before(part) <= start).unwrap_or(0);
        searched = &parts[from..(from..parts.len()).find(|&part| before(part) >= end).unwrap_or(parts.len())];
        plan.ranks = start - before(from)..end - before(from);
    } else if total - start < end {
        (plan.ranks, plan.order.is_from_end) = (total - end..total - start, true);
    }
    if plan.sort.is_some() && plan.ranks.end > DEEPEST_SORTED {
        let (deepest, total) = (number(DEEPEST_SORTED as u64), number(total as u64));
        return Err(Error::Usage(format!(
            "A sorted list has pages for its first and last {deepest} records, and this one has {total}. Add a filter."
        )));
    }
    let mut places = search(searched, &plan)?.first.after(plan.ranks.start);
    if plan.order.is_from_end {
        places.reverse();
    }
    Ok(Matches { total, places })
}

fn search(study: &Study, list: &List, parts: &[(u32, PartReader)], plans: &[SearchPlan]) -> Result<Vec<Hits>> {
    let columns: Vec<usize> = plans.iter().flat_map(SearchPlan::columns).collect();
    let stored = list.stored_for(&columns);
    let search_part = |(part, reader): &(u32, PartReader)| -> Result<Vec<Hits>> {
        let mut found: Vec<Hits> = plans.iter().map(|plan| Hits { counts: vec![0], ..plan.nothing_yet() }).collect();
        let mut start = Place { part: *part, record: 0 };
        for batch in reader.read(&stored, None)? {
            let batch = batch?;
            let values_of = |(place, column)| match columns.contains(&place) {
                true => ColumnValues::of(column, &batch, study),
                false => ColumnValues::Absent,
            };
            let values: Vec<ColumnValues> = list.columns.iter().enumerate().map(values_of).collect();
            for (plan, found) in plans.iter().zip(&mut found) {
                found.counts[0] += plan.add(&values, batch.num_rows() as u32, start, &mut found.first);
            }
            start.record += batch.num_rows() as u32;
        }
        Ok(found)
    };
    let mut all: Vec<Hits> = plans.iter().map(SearchPlan::nothing_yet).collect();
    // A few parts for each thread at a time, so that few of their matches wait to be merged.
    for some in parts.chunks(4 * rayon::current_num_threads()) {
        for in_part in some.par_iter().map(search_part).collect::<Result<Vec<_>>>()? {
            for (found, later) in all.iter_mut().zip(in_part) {
                found.counts.extend(later.counts);
                found.first.merge(later.first);
            }
        }
    }
    Ok(all)
}
