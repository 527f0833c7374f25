//! One input row in, its records out.

use rustc_hash::FxHashMap;
use warpwave_features::cell::{Parsed, Prepared, arch};
use warpwave_features::device::{Code, Declared, LaunchFacts, Place, Symbols, dynamic_alignment, link_loops};
use warpwave_features::pairs;
use warpwave_features::program::{self, Listed, Program, Side};
use warpwave_formats::source::Header;
use warpwave_isa::Fingerprint;
use warpwave_schema::record::{self, Origin, PairStatus, Severity, Vendor};
use warpwave_schema::{ByVendor, Cell, ColumnName, Records};
use warpwave_verify::{Aligned, Runner, Verified};

use crate::checks;
use crate::sketch;

/// What to produce beyond the usual tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Also make one record per instruction.
    pub instructions: bool,
    /// Also keep excerpts of this row's code, for the report's sample.
    pub excerpts: bool,
}

/// What to do beyond [`Options`], which callers build field by field and so cannot grow.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    /// The headers that each vendor's source includes from its own tree.
    pub headers: ByVendor<&'a [Header<'a>]>,
    /// Run the kernels of each pair, and make their verdicts.
    pub verify: bool,
    /// Link the instructions of each pair.
    pub align: bool,
}

/// A row, and what to make of it.
#[derive(Clone, Copy, Debug)]
pub struct RowRequest<'a> {
    pub cells: [Cell<'a>; 6],
    pub options: Options,
    pub extras: Extras<'a>,
}

/// Analyses one row, whose cells are in the order of [`ColumnName::ALL`].
pub fn analyse(cells: [Cell; 6], options: Options) -> Records {
    analyse_all(&[RowRequest { cells, options, extras: Extras::default() }]).remove(0)
}

/// Analyses several rows, which share nothing.
///
/// The code for a whole row is larger than a core's caches, so all the rows take each step before any takes the next.
pub fn analyse_all(requests: &[RowRequest]) -> Vec<Records> {
    let prepared: Vec<_> = requests.iter().map(|request| prepare(request.cells, request.extras.headers)).collect();
    let mut rows = Row::read_all(&prepared);
    let mut aligned = Vec::with_capacity(rows.len());
    for ((row, program), request) in rows.iter_mut().zip(requests) {
        let (verified, links) = row.run(program, request.extras);
        row.verified = verified;
        aligned.push(links);
    }
    let mut all: Vec<Records> = rows.iter().map(|(row, program)| row.checked(program)).collect();
    let mut fingerprints = Vec::with_capacity(rows.len());
    for ((((row, program), records), request), aligned) in rows.iter_mut().zip(&mut all).zip(requests).zip(aligned) {
        fingerprints.push(row.add_device_records(program, request.options, records));
        warpwave_verify::add_trips(&row.verified, &records.kernels, &mut records.loops);
        for (pair_id, aligned) in aligned {
            records.pairs[pair_id as usize].linked = aligned.shares;
            records.alignments.extend(aligned.instructions);
            records.block_alignments.extend(aligned.blocks);
        }
        Program { launches: records.launches, host_functions: records.host_functions, api_use: records.api_use, .. } =
            std::mem::take(program);
    }
    for ((((row, _), records), request), fingerprints) in rows.iter().zip(&mut all).zip(requests).zip(fingerprints) {
        let texts = row.cells.each_ref().map(|cell| cell.belongs().then_some(cell.text));
        records.sketches = sketch::sketches(row.sources(), &request.cells, texts, records, &fingerprints);
        if request.options.excerpts {
            records.excerpts = sketch::excerpts(texts, &records.pairs);
        }
    }
    all
}

/// Decodes and repairs a row's cells.
pub(crate) fn prepare<'a>(cells: [Cell<'a>; 6], headers: ByVendor<&'a [Header<'a>]>) -> [Prepared<'a>; 6] {
    let mut prepared = cells.map(Prepared::new);
    for (vendor, &source) in ColumnName::SOURCES.iter() {
        prepared[source as usize].headers = headers[vendor];
    }
    prepared
}

/// A row's parsed cells.
pub(crate) struct Row<'a> {
    pub cells: [Parsed<'a>; 6],
    /// The kernels that `pairs` uses, as indices into each device cell's code; `None` if that cell was not read.
    kernels: ByVendor<Option<Vec<usize>>>,
    /// What running each paired kernel showed, if that was asked for.
    pub verified: Vec<Verified>,
}

impl<'a> Row<'a> {
    /// Parses the cells, and finds what belongs together in them.
    pub fn read(prepared: &'a [Prepared; 6]) -> (Self, Program) {
        Self::read_all(std::slice::from_ref(prepared)).remove(0)
    }

    fn read_all(prepared: &'a [[Prepared; 6]]) -> Vec<(Self, Program)> {
        let link = |mut row: Self| {
            let program = row.link();
            row.add_resources(&program);
            (row, program)
        };
        Self::parse_all(prepared).into_iter().map(link).collect()
    }

    fn parse_all(prepared: &'a [[Prepared; 6]]) -> Vec<Self> {
        let unparsed = |cells: &'a [Prepared; 6]| Self {
            cells: ColumnName::ALL.map(|column| cells[column as usize].unparsed(column)),
            kernels: ByVendor::default(),
            verified: Vec::new(),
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

    pub fn cell(&self, column: ColumnName) -> &Parsed<'a> {
        &self.cells[column as usize]
    }

    pub fn sources(&self) -> ByVendor<Option<&warpwave_formats::source::Source<'a>>> {
        ColumnName::SOURCES.map(|column| self.cell(column).source.as_ref())
    }

    /// Whether a vendor's device cell holds a listing of that vendor.
    pub fn has_listing(&self, vendor: Vendor) -> bool {
        self.kernels[vendor].is_some()
    }

    pub fn has_both_listings(&self) -> bool {
        self.has_listing(Vendor::Cuda) && self.has_listing(Vendor::Hip)
    }

    /// Where a twin's kernel on one side stands among its cell's code.
    fn position(&self, twin: &program::Twin, vendor: Vendor) -> Option<usize> {
        Some(self.kernels[vendor].as_ref()?[twin.sides[vendor].kernel?])
    }

    pub fn codes(&self, twin: &program::Twin) -> ByVendor<Option<&Code<'a>>> {
        ByVendor::from_fn(|vendor| {
            Some(&self.cell(ColumnName::DEVICES[vendor]).listing.codes[self.position(twin, vendor)?])
        })
    }

    fn link(&self) -> Program {
        let listed = ByVendor::from_fn(|vendor| {
            let codes = &self.cell(ColumnName::DEVICES[vendor]).listing.codes;
            let listed = |&index: &usize| Listed { symbol: &codes[index].symbol, parsed: &codes[index].parsed };
            self.kernels[vendor].as_ref().map(|kernels| kernels.iter().map(listed).collect::<Vec<_>>())
        });
        program::link(ByVendor::from_fn(|vendor| Side {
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
            let facts = |twin: &program::Twin| {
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

    /// The verdicts and the links that `extras` asks for. The links come with their `pair_id`.
    fn run(&self, program: &Program, extras: Extras) -> (Vec<Verified>, Vec<(u32, Aligned)>) {
        let (mut verified, mut aligned) = (Vec::new(), Vec::new());
        if extras.verify || extras.align {
            let runner = Runner::new(&self.cells);
            for (pair_id, twin) in (0..).zip(&program.twins) {
                let Some(codes) = self.codes(twin).both() else { continue };
                let ran = runner.run(pair_id, &twin.name, codes, extras.align);
                verified.extend(extras.verify.then_some(ran.verified));
                aligned.extend(ran.aligned.map(|links| (pair_id, links)));
            }
        }
        (verified, aligned)
    }

    /// Its own record with its findings and verdicts, and no other records yet.
    fn checked(&self, program: &Program) -> Records {
        let findings = checks::run(self, program);
        Records {
            row: self.record(program, &findings),
            kernels: Vec::new(),
            pairs: Vec::with_capacity(program.twins.len()),
            opcodes: Vec::new(),
            loops: Vec::new(),
            instructions: Vec::new(),
            verdicts: self.verified.iter().map(|verified| verified.verdict.clone()).collect(),
            alignments: Vec::new(),
            block_alignments: Vec::new(),
            launches: Vec::new(),
            host_functions: Vec::new(),
            api_use: Vec::new(),
            findings,
            sketches: Vec::new(),
            excerpts: Vec::new(),
        }
    }

    fn record(&self, program: &Program, findings: &[record::Finding]) -> record::Row {
        let mut errors: Vec<&str> =
            findings.iter().filter(|one| one.severity == Severity::Error).map(|one| one.check).collect();
        errors.dedup();
        let [cuda_source, cuda_host, cuda_device, hip_source, hip_host, hip_device] =
            self.cells.each_ref().map(Parsed::summary);
        let kernels = self.kernels.as_ref().map(|kernels| kernels.as_ref().map(Vec::len));
        let archs = ByVendor::from_fn(|vendor| {
            arch(self.cell(ColumnName::DEVICES[vendor]), self.kernels[vendor].as_deref()).map(Into::into)
        });
        let host_compilers = ColumnName::HOSTS.map(|column| self.cell(column).host.as_ref()?.compiler.map(Into::into));
        record::Row {
            usable: errors.is_empty(),
            unusable_because: (!errors.is_empty()).then(|| errors.join(",")),
            cuda_kernels: kernels.nvidia,
            hip_kernels: kernels.amd,
            paired_kernels: program.twins.iter().filter(|twin| twin.status == PairStatus::Paired).count(),
            sass_arch: archs.nvidia,
            amdgcn_arch: archs.amd,
            cuda_host_compiler: host_compilers.nvidia,
            hip_host_compiler: host_compilers.amd,
            hip_device_compiler: self.cell(ColumnName::HipDevice).listing.compiler.map(Into::into),
            translation: program.translation.clone(),
            cuda_source,
            cuda_host,
            cuda_device,
            hip_source,
            hip_host,
            hip_device,
        }
    }

    /// Adds the records of the pairs and of each function, and returns the functions' hashes by `kernel_id`.
    fn add_device_records(&self, program: &Program, options: Options, out: &mut Records) -> Vec<Fingerprint> {
        let codes = || self.cells.iter().flat_map(|cell| &cell.listing.codes);
        out.kernels.reserve(codes().count());
        out.opcodes.reserve(codes().map(|code| code.outline.opcodes.len()).sum());
        out.loops.reserve(codes().map(|code| code.outline.flow.loops.all().len()).sum());
        let mut fingerprints = Vec::with_capacity(codes().count());
        // By column and place among its code: the `pair_id`, and the links of the loops.
        let mut paired = FxHashMap::default();
        // A kernel's other architectures, and its PTX, have the origin of the one in `pairs`.
        let mut origins: FxHashMap<&str, Origin> = FxHashMap::default();
        for (pair_id, twin) in (0..).zip(&program.twins) {
            let codes = self.codes(twin);
            let mut links = codes.both().map(link_loops).unwrap_or_default();
            out.pairs.push(record::Pair { usable: out.row.usable, ..pairs::record(pair_id, twin, codes, &links) });
            for vendor in Vendor::ALL {
                if let (Some(at), Some(code)) = (self.position(twin, vendor), codes[vendor]) {
                    paired.insert((ColumnName::DEVICES[vendor], at), (pair_id, std::mem::take(&mut links[vendor])));
                    origins.insert(&code.symbol, twin.origin);
                }
            }
        }
        // The device cells come first, so that a fatbin's PTX does not change their numbers.
        let columns = [ColumnName::DEVICES, ColumnName::HOSTS, ColumnName::SOURCES];
        for column in columns.into_iter().flat_map(|both| [both.nvidia, both.amd]) {
            let cell = self.cell(column);
            for (index, code) in cell.listing.codes.iter().enumerate() {
                let pair = paired.get(&(column, index));
                let place = Place {
                    kernel_id: out.kernels.len() as u32,
                    column,
                    text: cell.listing_text(),
                    pair_id: pair.map(|&(pair_id, _)| pair_id),
                    origin: origins.get(&*code.symbol).copied().unwrap_or_else(|| code.origin()),
                };
                out.kernels.push(code.kernel_record(place));
                fingerprints.push(code.fingerprint_with_callees());
                out.opcodes.extend(code.opcode_records(place.kernel_id));
                code.loop_records(place.kernel_id, pair.map_or(&[], |(_, links)| links), &mut out.loops);
                if options.instructions {
                    code.instruction_records(place, &mut out.instructions);
                }
            }
        }
        fingerprints
    }
}
