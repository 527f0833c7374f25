//! One row, parsed, measured and paired.

mod records;

use rustc_hash::FxHashMap;
use warpwave_formats::source::{Header, Source};
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, Cell, ColumnName};

use crate::cell::{Parsed, Prepared, arch};
use crate::device::{Code, Declared, LaunchFacts, Symbols, dynamic_alignment};
use crate::program::{self, ListedKernel, Program, Twin, VendorCells};

/// Makes a row's cells ready to be parsed.
pub fn prepare<'a>(cells: [Cell<'a>; 6], headers: ByVendor<&'a [Header<'a>]>) -> [Prepared<'a>; 6] {
    let mut prepared = cells.map(Prepared::new);
    for (vendor, &source) in ColumnName::SOURCES.iter() {
        prepared[source as usize].headers = headers[vendor];
    }
    prepared
}

/// A row's parsed cells, and what belongs together in them.
pub struct ParsedRow<'a> {
    /// In the order of [`ColumnName::ALL`].
    pub cells: [Parsed<'a>; 6],
    /// The kernels that `pairs` uses, as indices into each device cell's code; `None` if that cell was not read.
    kernels: ByVendor<Option<Vec<usize>>>,
    /// Its kernels, linked across vendors and columns.
    pub program: Program,
}

impl<'a> ParsedRow<'a> {
    /// Parses the cells, and finds what belongs together in them.
    pub fn read(prepared: &'a [Prepared; 6]) -> Self {
        Self::read_all(std::slice::from_ref(prepared)).remove(0)
    }

    /// The same for several rows, of which all take each step before any takes the next.
    pub fn read_all(prepared: &'a [[Prepared; 6]]) -> Vec<Self> {
        let link = |mut row: Self| {
            let program = row.link();
            row.add_resources(&program);
            Self { program, ..row }
        };
        Self::parse_all(prepared).into_iter().map(link).collect()
    }

    fn parse_all(prepared: &'a [[Prepared; 6]]) -> Vec<Self> {
        let unparsed = |_| Self {
            cells: ColumnName::ALL.map(Parsed::absent),
            kernels: ByVendor::default(),
            program: Program::default(),
        };
        let mut rows: Vec<Self> = prepared.iter().map(unparsed).collect();
        let mut symbols: Vec<Symbols> = rows.iter().map(|_| Symbols::default()).collect();
        let ByVendor { nvidia: sass, amd: amdgcn } = ColumnName::DEVICES;
        // The two sources are much the same text, so the processor foresees the second's branches from the first's.
        let sources = [ColumnName::CudaSource, ColumnName::HipSource];
        for columns in [&[sass][..], &[amdgcn], &sources, &[ColumnName::CudaHost, ColumnName::HipHost]] {
            for ((row, cells), symbols) in rows.iter_mut().zip(prepared).zip(&mut symbols) {
                columns.iter().for_each(|&column| row.parse(column, &cells[column as usize], symbols));
            }
        }
        rows
    }

    /// Parses one cell. A source needs its vendor's device cell first, whose architecture decides its conditionals.
    fn parse(&mut self, column: ColumnName, prepared: &'a Prepared, symbols: &mut Symbols<'a>) {
        let vendor = column.vendor();
        let device = ColumnName::DEVICES[vendor];
        let arch = arch(self.cell(device), self.kernels[vendor].as_deref());
        let parsed = prepared.parse(column, arch.filter(|_| column == ColumnName::SOURCES[vendor]), symbols);
        if column == device {
            self.kernels[vendor] = parsed.belongs().then(|| parsed.kernels_to_pair());
        }
        self.cells[column as usize] = parsed;
    }

    /// The cell of one column.
    pub fn cell(&self, column: ColumnName) -> &Parsed<'a> {
        &self.cells[column as usize]
    }

    /// Each vendor's source, if its cell holds one.
    pub fn sources(&self) -> ByVendor<Option<&Source<'a>>> {
        ColumnName::SOURCES.map(|column| self.cell(column).source.as_ref())
    }

    /// Whether a vendor's device cell holds a listing of that vendor.
    pub fn has_listing(&self, vendor: Vendor) -> bool {
        self.kernels[vendor].is_some()
    }

    /// Whether both do.
    pub fn has_both_listings(&self) -> bool {
        self.has_listing(Vendor::Cuda) && self.has_listing(Vendor::Hip)
    }

    /// Where a twin's kernel on one side stands among its cell's code.
    fn position(&self, twin: &Twin, vendor: Vendor) -> Option<usize> {
        Some(self.kernels[vendor].as_ref()?[twin.sides[vendor].kernel?])
    }

    /// A twin's kernel on each side.
    pub fn codes(&self, twin: &Twin) -> ByVendor<Option<&Code<'a>>> {
        ByVendor::from_fn(|vendor| {
            Some(&self.cell(ColumnName::DEVICES[vendor]).listing.codes[self.position(twin, vendor)?])
        })
    }

    fn link(&self) -> Program {
        let listed = ByVendor::from_fn(|vendor| {
            let codes = &self.cell(ColumnName::DEVICES[vendor]).listing.codes;
            let listed = |&index: &usize| ListedKernel { symbol: &codes[index].symbol, parsed: &codes[index].parsed };
            self.kernels[vendor].as_ref().map(|kernels| kernels.iter().map(listed).collect::<Vec<_>>())
        });
        program::link(ByVendor::from_fn(|vendor| VendorCells {
            source: self.sources()[vendor],
            host: self.cell(ColumnName::HOSTS[vendor]).host.as_ref(),
            kernels: listed[vendor].as_deref(),
        }))
    }

    /// Gives each kernel what the cubin and the source know about it, and with that its occupancy.
    fn add_resources(&mut self, program: &Program) {
        let entries = self.cell(ColumnName::CudaHost).fatbin.into_iter().flat_map(|fatbin| &fatbin.entries);
        let stated: FxHashMap<_, _> = entries
            .flat_map(|entry| entry.kernels.iter().map(|kernel| ((&*entry.arch, &*kernel.symbol), kernel)))
            .collect();
        let definitions = program.user_kernels(Vendor::Cuda).filter_map(|twin| twin.sides.nvidia.source.as_ref());
        let mut compiled: Vec<_> = definitions.map(|definition| definition.start..definition.end).collect();
        compiled.sort_unstable_by_key(|span| span.end);
        let module = self.sources().nvidia.map(|source| Declared {
            static_bytes: None,
            has_private_header: source.has_private_header,
            alignment: dynamic_alignment(source, &compiled),
        });
        for vendor in Vendor::ALL {
            let facts = |twin: &Twin| {
                let known = &twin.sides[vendor];
                let facts = LaunchFacts {
                    block_threads: known.block_threads,
                    launch_bounds: known.source.as_ref().and_then(|source| source.launch_bounds),
                    dynamic_shared_bytes: known.dynamic_shared_bytes,
                    declared: module.map(|module| Declared { static_bytes: known.static_shared_bytes, ..module }),
                    lds_bytes: self.codes(twin).amd.and_then(|code| code.amdgcn()?.stated.lds_bytes),
                };
                Some((self.codes(twin)[vendor]?.symbol.clone(), facts))
            };
            let launches: FxHashMap<_, _> = program.twins.iter().filter_map(facts).collect();
            for code in &mut self.cells[ColumnName::DEVICES[vendor] as usize].listing.codes {
                if let Some(&kernel) = code.features.arch.as_deref().and_then(|arch| stated.get(&(arch, &*code.symbol)))
                {
                    code.adopt(kernel);
                }
                code.estimate_occupancy(launches.get(&code.symbol).copied().unwrap_or_default());
            }
        }
    }
}
