//! Whether the kernels of two listings compute the same.

use serde_json::{Map, Value, json};
use warpwave_schema::Settings;
use warpwave_schema::table::objects;
pub use warpwave_verify::{Compared, ListingsError, Side, Sides, Verified};
use warpwave_verify::{Request, compare_listings};

/// What [`verify`] is given beside the two listings.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// Verify only the kernels whose name or symbol contains this.
    pub kernel: Option<&'a str>,
    /// The program's source, for its launch shapes and its `__constant__` variables.
    pub source: Option<&'a [u8]>,
    /// The second listing's own source, where it has another.
    pub source_b: Option<&'a [u8]>,
    /// Host assembly that still has its fatbin, for the constant banks that SASS reads.
    pub host: Option<&'a [u8]>,
    /// The block to launch, in place of the source's.
    pub block: Option<[u32; 3]>,
    /// A launch file, to try that launch alone.
    pub launch: Option<&'a [u8]>,
    /// The seed, the effort and the tolerance.
    pub settings: Settings,
}

/// Pairs the kernels of two listings, given as their files' bytes, and runs both sides of each pair.
pub fn verify(a: &[u8], b: &[u8], options: &Options) -> Result<Compared, ListingsError> {
    let text = |bytes| warpwave_formats::decode(bytes).0;
    let source = options.source.map(text);
    let source_b = options.source_b.map(text);
    let launch = options.launch.map(|launch| text(launch).parse()).transpose().map_err(ListingsError::Launch)?;
    compare_listings(Request {
        listings: Sides { reference: &text(a), candidate: &text(b) },
        sources: Sides { reference: source.as_deref(), candidate: source_b.as_deref().or(source.as_deref()) },
        launch: launch.as_ref(),
        settings: options.settings,
        host: options.host.map(text).as_deref(),
        kernel: options.kernel,
        block: options.block,
    })
}

/// The block with these extents, of which the last ones may be left out.
pub fn block_size(extents: &[i64]) -> Result<[u32; 3], &'static str> {
    let threads = extents.iter().fold(1i64, |threads, &extent| threads.saturating_mul(extent.max(0)));
    if !(1..=3).contains(&extents.len()) || !(1..=1024).contains(&threads) {
        return Err("a block is one to three numbers whose product is 1 to 1024, such as 256 or 16,16");
    }
    Ok(std::array::from_fn(|axis| extents.get(axis).map_or(1, |&extent| extent as u32)))
}

/// What `warpwave verify --json` prints: the columns of `verdicts`, with `a_` and `b_` in place of the vendors.
pub fn json(compared: &Compared) -> Value {
    let rename = |column: String| match column.split_once('_') {
        Some(("sass" | "cuda", rest)) => format!("a_{rest}"),
        Some(("amdgcn" | "hip", rest)) => format!("b_{rest}"),
        _ => column,
    };
    let verdicts: Vec<_> = compared.pairs.iter().map(|pair| pair.verdict.clone()).collect();
    let kernels = objects(&verdicts).into_iter().map(|object| {
        let columns = object.into_iter().filter(|(column, _)| column != "pair_id");
        columns.map(|(column, value)| (rename(column), value)).collect::<Map<_, _>>()
    });
    let Sides { reference, candidate } = &compared.unpaired;
    json!({"kernels": kernels.collect::<Vec<_>>(), "only_in_a": reference, "only_in_b": candidate})
}
