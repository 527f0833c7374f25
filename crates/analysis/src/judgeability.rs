//! Whether a kernel can be the reference for a translation.

use warpwave_features::cell::Prepared;
use warpwave_features::device::Symbols;
use warpwave_formats::Kind;
use warpwave_formats::source::Header;
use warpwave_schema::record::Vendor;
use warpwave_schema::{Cell, ColumnName, Settings};
use warpwave_verify::{Build, KernelName, compare};

/// Whether translations can be judged against a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Judgeability {
    /// They can.
    Judgeable,
    /// They cannot, for this reason.
    Unjudgeable(String),
    /// It was not tried.
    Untested,
}

/// A kernel that translations are to be judged against.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    /// Its symbol.
    pub symbol: &'a str,
    /// Its architecture, which is that of every paired kernel in its cell.
    pub arch: Option<&'a str>,
}

impl Reference<'_> {
    /// The cells that running one vendor's kernel takes. Only NVIDIA's host code has something for it: the fatbin.
    pub fn cells(vendor: Vendor) -> impl Iterator<Item = ColumnName> {
        let host = (vendor == Vendor::Cuda).then_some(ColumnName::CudaHost);
        [ColumnName::DEVICES[vendor], ColumnName::SOURCES[vendor]].into_iter().chain(host)
    }
}

/// Runs each of one vendor's `references` against itself. Where even that is not `same`, no translation can be shown to be.
pub fn judgeability(
    cells: [Cell; 6],
    headers: &[Header],
    vendor: Vendor,
    references: &[Reference],
) -> Vec<Judgeability> {
    let Some(first) = references.first() else { return Vec::new() };
    let prepare = |column: ColumnName| {
        let is_needed = Reference::cells(vendor).any(|needed| needed == column);
        Prepared::new(if is_needed { cells[column as usize] } else { Cell::Null })
    };
    let device = prepare(ColumnName::DEVICES[vendor]);
    let host = prepare(ColumnName::HOSTS[vendor]);
    let mut source = prepare(ColumnName::SOURCES[vendor]);
    source.headers = headers;

    let mut symbols = Symbols::default();
    let parsed_source = source.parse(ColumnName::SOURCES[vendor], first.arch, &mut symbols);
    let listing = device.unparsed(ColumnName::DEVICES[vendor]).text;
    let mut build = Build::read(listing, device.kind().unwrap_or(Kind::Sass), None);
    build.source = parsed_source.source.as_ref();
    build.fatbin = host.parse(ColumnName::HOSTS[vendor], None, &mut symbols).fatbin;
    let judge = |&Reference { symbol, arch }: &Reference| {
        let Some(kernel) = build.kernel(KernelName { symbol, arch }) else {
            return Judgeability::Unjudgeable("no machine code".into());
        };
        let assessment = compare(&kernel, &kernel, Settings::default(), None);
        assessment.reason.map_or(Judgeability::Judgeable, Judgeability::Unjudgeable)
    };
    references.iter().map(judge).collect()
}
