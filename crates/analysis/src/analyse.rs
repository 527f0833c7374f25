//! Takes rows through the steps that make their records.

use warpwave_features::row::{ParsedRow, prepare};
use warpwave_formats::source::Header;
use warpwave_isa::Fingerprint;
use warpwave_schema::{ByVendor, Cell, Records};
use warpwave_verify::{Aligned, Runner, Verified, add_trips};

use crate::{checks, sketch};

/// What to produce beyond the usual tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Also make one record per instruction.
    pub instructions: bool,
    /// Also keep excerpts of this row's code, for the report's sample.
    pub excerpts: bool,
    /// Run the kernels of each pair, and make their verdicts.
    pub verify: bool,
    /// The seed, the effort and the tolerance of those runs.
    pub settings: warpwave_schema::Settings,
    /// Link the instructions of each pair.
    pub align: bool,
}

/// A row, and what to make of it.
#[derive(Clone, Copy, Debug)]
pub struct RowRequest<'a> {
    /// In the order of `ColumnName::ALL`.
    pub cells: [Cell<'a>; 6],
    /// The headers that each vendor's source includes from its own tree.
    pub headers: ByVendor<&'a [Header<'a>]>,
    /// The PTX that lay beside its SASS in a folder.
    pub ptx: Option<&'a str>,
    /// What to produce.
    pub options: Options,
}

/// Analyses one row without headers, whose cells are in the order of `ColumnName::ALL`.
pub fn analyse(cells: [Cell; 6], options: Options) -> Records {
    analyse_all(&[RowRequest { cells, headers: ByVendor::default(), ptx: None, options }]).remove(0)
}

/// Analyses several rows, which share nothing.
///
/// The code for a whole row is larger than a core's caches, so all the rows take each step before any takes the next.
pub fn analyse_all(requests: &[RowRequest]) -> Vec<Records> {
    let prepared: Vec<_> = requests.iter().map(|request| prepare(request.cells, request.headers)).collect();
    let rows = ParsedRow::read_all(&prepared);
    let mut analyses: Vec<Analysis> =
        requests.iter().zip(rows).map(|(request, row)| Analysis::begin(request, row)).collect();
    analyses.iter_mut().for_each(Analysis::add_records);
    analyses.into_iter().map(Analysis::finish).collect()
}

/// One row on its way to its records.
struct Analysis<'a> {
    request: &'a RowRequest<'a>,
    row: ParsedRow<'a>,
    runs: PairRuns,
    records: Records,
    /// The hashes of each function, by `kernel_id`.
    fingerprints: Vec<Fingerprint>,
}

/// What running a row's pairs showed, as far as that was asked for.
#[derive(Default)]
struct PairRuns {
    verified: Vec<Verified>,
    /// Each with its `pair_id`.
    aligned: Vec<(u32, Aligned)>,
}

impl PairRuns {
    fn of(row: &ParsedRow, request: &RowRequest) -> Self {
        let options = request.options;
        let mut runs = Self::default();
        if !options.verify && !options.align {
            return runs;
        }
        let runner = Runner::new(&row.cells, options.settings);
        let ptx = options.verify.then(|| runner.ptx(request.ptx)).flatten();
        for (pair_id, twin) in (0..).zip(&row.program.twins) {
            let Some(codes) = row.codes(twin).both() else { continue };
            let mut ran = runner.run(pair_id, &twin.name, codes, options.align);
            if let Some(ptx) = &ptx {
                runner.consult_ptx(&mut ran.verified, codes, ptx);
            }
            runs.verified.extend(options.verify.then_some(ran.verified));
            runs.aligned.extend(ran.aligned.map(|links| (pair_id, links)));
        }
        runs
    }
}

impl<'a> Analysis<'a> {
    /// Runs the pairs and the checks, which decide whether the row is usable.
    fn begin(request: &'a RowRequest, row: ParsedRow<'a>) -> Self {
        let runs = PairRuns::of(&row, request);
        let findings = checks::run(&row, &runs.verified);
        let mut records = Records::new(row.record(&findings));
        records.findings = findings;
        Self { request, row, runs, records, fingerprints: Vec::new() }
    }

    fn add_records(&mut self) {
        let records = &mut self.records;
        self.fingerprints = self.row.add_device_records(self.request.options.instructions, records);
        add_trips(&self.runs.verified, &records.kernels, &mut records.loops);
        records.verdicts.extend(self.runs.verified.drain(..).map(|verified| verified.verdict));
        for (pair_id, aligned) in self.runs.aligned.drain(..) {
            records.pairs[pair_id as usize].linked = aligned.shares;
            records.alignments.extend(aligned.instructions);
            records.block_alignments.extend(aligned.blocks);
        }
        let program = std::mem::take(&mut self.row.program);
        records.launches = program.launches;
        records.host_functions = program.host_functions;
        records.api_use = program.api_use;
    }

    /// Adds the sketches and the excerpts, which are made from the other records.
    fn finish(self) -> Records {
        let mut records = self.records;
        let texts = self.row.cells.each_ref().map(|cell| cell.belongs().then_some(cell.text));
        records.sketches =
            sketch::sketches(self.row.sources(), &self.request.cells, texts, &records, &self.fingerprints);
        if self.request.options.excerpts {
            records.excerpts = sketch::excerpts(texts, &records.pairs);
        }
        records
    }
}
