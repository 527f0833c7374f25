//! The columns that lists have and their tables do not.

use warpwave_report::fates::groups::{Groups, Member};
use warpwave_report::study::Study;
use warpwave_store::PairKey;

use super::column::{Basis, Kind, Level, ListColumn, LookUp};
use super::value::Value;

const FATE: &str = "`kept` if it survives, or else the first reason why it does not.";

pub(super) fn of_rows() -> Vec<ListColumn> {
    let fate: LookUp = |study, _, key| study.fates.of_row(key.row_id).as_str().into();
    let crosses: LookUp = |study, _, key| study.figures.across_splits.binary_search(&key.row_id).is_ok().into();
    let mut columns = vec![
        ListColumn::new("fate", Kind::Text, FATE, Basis::Keyed(Level::Row, fate)),
        ListColumn::new(
            "crosses_splits",
            Kind::Bool,
            "Whether it has a copy, or shares a kernel, in another split.",
            Basis::Keyed(Level::Row, crosses),
        ),
    ];
    columns.extend(of_copies(Level::Row));
    columns
}

pub(super) fn of_pairs(stored: &[ListColumn], is_verified: bool) -> Vec<ListColumn> {
    let original: LookUp =
        |study, level, key| member(study, level, key).and_then(Member::original).map(|key| key.pair_id).into();
    let mut columns = vec![ListColumn::new("fate", Kind::Text, FATE, Basis::KernelFate)];
    if is_verified {
        let verdict: LookUp = |study, _, key| study.fates.verdict(key).map(|verdict| verdict.as_str()).into();
        let description = "What running both sides showed: `same`, `differs` or `unknown`.";
        columns.push(ListColumn::new("verdict", Kind::Text, description, Basis::Keyed(Level::Kernel, verdict)));
    }
    columns.extend(gaps(stored));
    columns.extend(of_copies(Level::Kernel));
    columns.push(ListColumn::new(
        "duplicate_of_pair_id",
        Kind::Int,
        "The `pair_id` of the kept kernel that stands for it.",
        Basis::Keyed(Level::Kernel, original),
    ));
    columns
}

/// AMD's figure less NVIDIA's, for each figure that both have.
pub(super) fn gaps(stored: &[ListColumn]) -> Vec<ListColumn> {
    let gap = |nvidia: &ListColumn| {
        let figure = nvidia.name.strip_prefix("sass_")?;
        let is_place = figure.starts_with("span_") || figure.ends_with("_index");
        let amd = if figure == "registers" { "amdgcn_vgprs".into() } else { format!("amdgcn_{figure}") };
        if is_place || !matches!(nvidia.kind, Kind::Int | Kind::Float) || !stored.iter().any(|one| one.name == amd) {
            return None;
        }
        let description = format!("`{amd}` less `{}`. It sorts by its size, in either direction.", nvidia.name);
        let basis = Basis::Gap { amd, nvidia: nvidia.name.clone() };
        Some(ListColumn::new(&format!("{figure}_gap"), nvidia.kind, &description, basis))
    };
    stored.iter().filter_map(gap).collect()
}

fn groups(study: &Study, level: Level) -> &Groups {
    match level {
        Level::Row => &study.fates.row_groups,
        Level::Kernel => &study.fates.kernel_groups,
    }
}

fn member(study: &Study, level: Level, key: PairKey) -> Option<&Member> {
    groups(study, level).member(key)
}

fn of_copies(level: Level) -> Vec<ListColumn> {
    let column = |name, kind, description, look_up: LookUp| {
        ListColumn::new(name, kind, description, Basis::Keyed(level, look_up))
    };
    vec![
        column("group", Kind::Int, "Its group of copies.", |study, level, key| {
            member(study, level, key).map(|member| member.group).into()
        }),
        column("group_size", Kind::Int, "The members of that group.", |study, level, key| {
            member(study, level, key).map(|member| groups(study, level).size(member.group)).into()
        }),
        column("leads_group", Kind::Bool, "Whether it is its group's first kept member.", |study, level, key| {
            member(study, level, key).map(|member| groups(study, level).leader(member.group).key() == key).into()
        }),
        column("copy_kind", Kind::Text, "How it differs from the member that stands for it.", |study, level, key| {
            member(study, level, key).map(|member| member.kind.as_str()).into()
        }),
        column("similarity", Kind::Float, "How alike it is to its closest copy, from 0 to 1.", |study, level, key| {
            member(study, level, key).map(|member| f64::from(member.similarity)).into()
        }),
        column(
            "duplicate_of",
            Kind::Int,
            "The `row_id` of the kept member that stands for it.",
            |study, level, key| member(study, level, key).and_then(Member::original).map(|key| key.row_id).into(),
        ),
        column("overlap_with", Kind::Text, "Its first copy in another index.", overlap_with),
    ]
}

fn overlap_with(study: &Study, level: Level, key: PairKey) -> Value<'_> {
    let mut shared = study.fates.overlaps.of_row(key.row_id).iter();
    let first = shared.find(|shared| level == Level::Row || shared.pair_id == Some(key.pair_id));
    first.map(|shared| shared.other_place()).into()
}
