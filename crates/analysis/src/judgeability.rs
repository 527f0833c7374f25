//! Whether a kernel can be the reference for a translation.

use rustc_hash::FxHashMap;
use warpwave_features::row::{ParsedRow, prepare};
use warpwave_formats::source::Header;
use warpwave_schema::record::{Conclusion, Vendor, Verdict};
use warpwave_schema::{ByVendor, Cell, Settings};
use warpwave_verify::Runner;

/// Runs one vendor's kernel of each wanted pair against itself. Where even that is not `same`, no translation can be
/// shown to be, and the result has the reason under the `pair_id`.
pub fn unjudgeable(
    cells: [Cell; 6],
    headers: ByVendor<&[Header]>,
    vendor: Vendor,
    is_wanted: impl Fn(u32) -> bool,
) -> FxHashMap<u32, String> {
    let prepared = prepare(cells, headers);
    let row = ParsedRow::read(&prepared);
    let runner = Runner::new(&row.cells, Settings::default()).of_one_vendor(vendor);
    let mut reasons = FxHashMap::default();
    for (pair_id, twin) in (0..).zip(&row.program.twins).filter(|(pair_id, _)| is_wanted(*pair_id)) {
        let Some(code) = row.codes(twin)[vendor] else { continue };
        let ran = runner.run(pair_id, &twin.name, ByVendor::from_fn(|_| code), false);
        let Verdict { verdict, reason, .. } = ran.verified.verdict;
        if verdict != Conclusion::Same {
            reasons.insert(pair_id, reason.unwrap_or_else(|| verdict.to_string()));
        }
    }
    reasons
}
