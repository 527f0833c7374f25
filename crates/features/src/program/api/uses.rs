//! The API names in each cell, and which of them the HIP source renames or leaves behind.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::source::{Source, TokenKind};
use warpwave_schema::record::{ApiUse, Translation, Vendor};
use warpwave_schema::{ByVendor, ColumnName};

use super::renames::{self, Folded};
use super::{names, similarity};
use crate::program::twin::VendorCells;

/// Whether the token at `at` is being declared, or is a member: then it is the program's own name.
fn is_own(source: &Source, at: usize) -> bool {
    let text = |at: usize| source.tokens.get(at).map_or("", |token| token.text(source.text));
    let before = text(at.wrapping_sub(1));
    match before {
        "define" | "." | "->" => true,
        "struct" | "class" | "enum" | "namespace" => matches!(text(at + 1), "{" | "="),
        "void" | "bool" | "char" | "short" | "int" | "long" | "unsigned" | "float" | "double" | "auto" => true,
        _ => before.ends_with("_t") && text(at.wrapping_sub(2)) != "define" && matches!(text(at + 1), "=" | ";" | ","),
    }
}

/// One mention of an API name.
struct Use<'a> {
    name: &'a str,
    vendor: Vendor,
    is_call: bool,
}

/// The API names in the code that the platform's compiler reads, by name.
fn source_uses(source: &Source, column: ColumnName) -> Vec<ApiUse> {
    let mut own = FxHashSet::default();
    let mut found = Vec::new();
    for (at, token) in source.tokens.iter().enumerate() {
        if !(token.kind == TokenKind::Identifier && token.active && names::may_be_api(token.bytes(source.text))) {
            continue;
        }
        let name = token.text(source.text);
        let Some(vendor) = names::vendor(name) else { continue };
        let next = source.tokens.get(at + 1).map_or("", |next| next.text(source.text));
        // `cub` is a word too, and is the library only as a namespace.
        let is_variable =
            name == "cub" && next != "::" && source.tokens[at.saturating_sub(1)].text(source.text) != "namespace";
        if is_variable {
            continue;
        } else if is_own(source, at) {
            own.insert(name);
        }
        found.push(Use { name, vendor, is_call: matches!(next, "(" | "<") });
    }

    found.retain(|used| !own.contains(used.name));
    found.sort_unstable_by_key(|used| used.name);
    let record = |run: &[Use]| ApiUse {
        column,
        name: run[0].name.into(),
        count: run.len() as u32,
        calls: run.iter().filter(|used| used.is_call).count() as u32,
        renamed_to: None,
        leftover: column == ColumnName::HipSource && run[0].vendor == Vendor::Cuda,
    };
    found.chunk_by(|a, b| a.name == b.name).map(record).collect()
}

/// How often a HIP source uses a name of CUDA's.
pub fn cuda_leftovers(source: &Source) -> u32 {
    count_leftovers(&source_uses(source, ColumnName::HipSource))
}

fn count_leftovers(uses: &[ApiUse]) -> u32 {
    uses.iter().filter(|used| used.leftover).map(|used| used.count).sum()
}

/// The names in `source` that can be HIP's, with those of releases that are newer than the list.
fn hip_names_by_folded<'s>(source: &Source<'s>) -> FxHashMap<Folded, &'s str> {
    let words = source.tokens.iter().filter(|token| token.kind == TokenKind::Identifier && token.active);
    let is_hips = |name: &&str| {
        ["hip", "ihip", "HIP"].iter().any(|prefix| name.starts_with(prefix)) || names::vendor(name) == Some(Vendor::Hip)
    };
    let names: BTreeSet<&str> = words.map(|token| token.text(source.text)).filter(is_hips).collect();
    // Of two spellings, the one that is known to be the API's comes last and stays.
    let (known, others): (Vec<&str>, Vec<&str>) = names.into_iter().partition(|name| names::vendor(name).is_some());
    others.into_iter().chain(known).map(|name| (Folded::of_hip(name), name)).collect()
}

/// The `api_use` records of a row, and its translation if it has both sources.
pub(in crate::program) fn uses(sides: &ByVendor<VendorCells>) -> (Vec<ApiUse>, Option<Translation>) {
    let ByVendor { nvidia: cuda, amd: hip } = sides;
    let mut records = cuda.source.map_or_else(Vec::new, |source| source_uses(source, ColumnName::CudaSource));
    let in_hip = hip.source.map_or_else(Vec::new, |source| source_uses(source, ColumnName::HipSource));
    let hip_uses = |name: &str| in_hip.binary_search_by(|used| used.name.as_str().cmp(name)).is_ok();
    let by_folded = OnceCell::new();
    for record in records.iter_mut().filter(|record| names::vendor(&record.name) == Some(Vendor::Cuda)) {
        record.renamed_to = renames::swapped(&record.name).filter(|twin| hip_uses(twin)).or_else(|| {
            let by_folded = by_folded.get_or_init(|| hip.source.map(hip_names_by_folded).unwrap_or_default());
            let plain = renames::swapped(&record.name).map(|twin| Folded::of_hip(&twin));
            let mut twins = Folded::of_cuda(&record.name).into_iter().chain(plain);
            twins.find_map(|twin| by_folded.get(&twin)).map(|&name| name.into())
        });
    }
    let translation = cuda.source.zip(hip.source).map(|(cuda, hip)| Translation {
        source_similarity: similarity::of(cuda, hip),
        api_renames: records.iter().filter(|used| used.renamed_to.is_some()).map(|used| used.count).sum(),
        cuda_leftovers: count_leftovers(&in_hip),
    });
    let calls = |side: &VendorCells, column| {
        let calls = side.host.map_or(&[][..], |host| &host.runtime_calls);
        let record = |&(name, count): &(&str, u32)| ApiUse {
            column,
            name: name.into(),
            count,
            calls: count,
            renamed_to: None,
            leftover: false,
        };
        calls.iter().map(record).collect::<Vec<_>>()
    };
    records.extend(calls(cuda, ColumnName::CudaHost));
    records.extend(in_hip);
    records.extend(calls(hip, ColumnName::HipHost));
    (records, translation)
}
