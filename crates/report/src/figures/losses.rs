//! Why rows and kernels are lost, the largest reason first. Each counts under one reason, so the lists add up.

use std::cmp::Reverse;

use serde::Serialize;
use warpwave_store::corpus::Likeness;

use super::duplicates::CopyCounts;
use super::funnel::{FunnelStep, Funnels, loss};
use super::tally::Counted;
use crate::fates::Fate;

/// Each list has a total, its losses, and what is left.
#[derive(Serialize)]
pub struct Losses {
    pub rows: Vec<FunnelStep>,
    pub pairs: Vec<FunnelStep>,
}

impl Losses {
    /// `errors` are the commonest values of `unusable_because`.
    pub fn of(funnels: &Funnels, errors: &[Counted], copies: &CopyCounts) -> Self {
        let finer = |step: &FunnelStep| match step.records.strip_prefix("rows?fate=").and_then(Fate::from_word) {
            Some(Fate::Error) => by_error(step, errors),
            Some(Fate::Copy) => by_kind_of_copy(step, copies),
            _ => vec![step.clone()],
        };
        Self { rows: ranked(&funnels.rows, finer), pairs: ranked(&funnels.pairs, |step| vec![step.clone()]) }
    }
}

fn ranked(funnel: &[FunnelStep], finer: impl Fn(&FunnelStep) -> Vec<FunnelStep>) -> Vec<FunnelStep> {
    let mut losses: Vec<FunnelStep> = funnel.iter().filter(|step| step.is_loss).flat_map(finer).collect();
    losses.retain(|step| step.count > 0);
    losses.sort_by_key(|step| Reverse(step.count));
    funnel.first().cloned().into_iter().chain(losses).chain(funnel.last().cloned()).collect()
}

fn by_error(all: &FunnelStep, errors: &[Counted]) -> Vec<FunnelStep> {
    let named = |Counted { name, count }: &Counted| {
        let label = format!("with an error: {}", name.replace('_', " ").replace(',', ", "));
        loss(&label, *count, &format!("{}&unusable_because={name}", all.records))
    };
    let unnamed = all.count - errors.iter().map(|error| error.count).sum::<u64>();
    let others: String = errors.iter().map(|error| format!("&unusable_because.not={}", error.name)).collect();
    errors.iter().map(named).chain([loss("with other errors", unnamed, &(all.records.clone() + &others))]).collect()
}

fn by_kind_of_copy(all: &FunnelStep, copies: &CopyCounts) -> Vec<FunnelStep> {
    let step = |(kind, copies): (Likeness, &Counted)| {
        let label = match kind {
            Likeness::Exact | Likeness::Variant => "with the same source as another row",
            Likeness::Reformatted => "with another row's source, reformatted",
            Likeness::Renamed => "copying another row under other names",
            Likeness::Near => "sharing most of its code with another row",
        };
        loss(label, copies.count, &format!("{}&copy_kind={kind}", all.records))
    };
    Likeness::ALL.into_iter().zip(&copies.dropped_by_kind).map(step).collect()
}
