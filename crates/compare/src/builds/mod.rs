//! Two builds of the same programs, kernel by kernel. A few hundred bytes are held for each kernel.

mod gate;
mod matching;
mod read;
mod record;

use std::collections::BTreeMap;
use std::path::Path;

use arrow_array::RecordBatch;
use serde::Serialize;
use serde_json::json;
use warpwave_call::{Error, Result};
use warpwave_schema::record::Isa;
use warpwave_store::output::Output;
use warpwave_store::{Index, RowKey, TableBuilder};

pub use gate::Gate;
use matching::Matched;
use read::{Build, BuildKernel, BuildProgram};
pub use record::{Built, Change, Figure, Status, Values};

/// What changed from build A to build B.
pub struct Comparison {
    /// The totals.
    pub summary: Summary,
    /// Every kernel of either build, in A's order.
    pub changes: Vec<Joined>,
}

/// A record of the joined table, with its row.
pub struct Joined {
    /// B's row, or A's if B lacks the kernel.
    pub row_id: i64,
    /// That row's `filename`.
    pub filename: Option<String>,
    /// The record.
    pub change: Change,
}

/// The totals of a comparison.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    /// Rows that both builds have.
    pub programs: usize,
    /// Rows that only A has.
    pub programs_only_in_a: usize,
    /// Rows that only B has.
    pub programs_only_in_b: usize,
    /// The columns of `rows` that name a tool or a target, and differ.
    pub toolchains: Vec<Toolchain>,
    /// For each instruction set, its kernels by status.
    pub kernels: BTreeMap<&'static str, BTreeMap<&'static str, usize>>,
    /// Each figure that some kernel has in both builds.
    pub figures: Vec<Total>,
}

/// A tool or a target that differs.
#[derive(Clone, Debug, Serialize)]
pub struct Toolchain {
    /// The column of `rows`.
    pub column: &'static str,
    /// A's rows by value.
    pub a: BTreeMap<String, u64>,
    /// B's rows by value.
    pub b: BTreeMap<String, u64>,
}

/// One figure over the kernels that have it in both builds.
#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// `sass` or `amdgcn`.
    pub isa: &'static str,
    /// The figure's name.
    pub figure: &'static str,
    /// Its mean.
    pub mean: Values,
    /// The kernels in which it rose.
    pub rose: usize,
    /// The kernels in which it fell.
    pub fell: usize,
}

impl Joined {
    fn key(&self) -> RowKey<'_> {
        RowKey { row_id: self.row_id, filename: self.filename.as_deref() }
    }

    /// Its kernel, instruction set and program, for a sentence.
    pub fn label(&self) -> String {
        let program = self.filename.clone().unwrap_or_else(|| format!("row {}", self.row_id));
        format!("{} ({}, {program})", self.change.name, self.change.isa)
    }

    /// How far its figures moved: the sum of their changes, each as a share of the larger value.
    pub fn movement(&self) -> f64 {
        let moved = Figure::ALL.into_iter().filter_map(|figure| self.change.values(figure)).filter(|it| it.a != it.b);
        moved.map(|Values { a, b }| (a - b).abs() / a.max(b)).sum()
    }
}

/// Matches the programs and kernels of two indexes. It fails if they share no program.
pub fn compare(a: &Index, b: &Index) -> Result<Comparison> {
    let formats = [a, b].map(|index| index.manifest().format_version);
    // Format 1 hashed code in another way.
    let hashes_compare = formats.iter().all(|&format| format == 1) || !formats.contains(&1);
    let (before, after) = (Build::read(a)?, Build::read(b)?);
    let (mut summary, mut changes) = (Summary::default(), Vec::new());
    for programs in matching::programs(&before.programs, &after.programs) {
        match programs {
            Matched { a: Some(_), b: Some(_) } => summary.programs += 1,
            Matched { a: Some(_), .. } => summary.programs_only_in_a += 1,
            Matched { .. } => summary.programs_only_in_b += 1,
        }
        let kernels = matching::kernels(kernels_of(programs.a), kernels_of(programs.b));
        changes.extend(kernels.iter().filter_map(|kernels| join(&programs, kernels, hashes_compare)));
    }
    if summary.programs == 0 {
        return Err(Error::Unclear {
            input: format!("{} and {}", a.path().display(), b.path().display()),
            cause: "they share no program; give each program the same filename in both builds".into(),
        });
    }
    for (column, a) in before.toolchains {
        let b = after.toolchains.get(column).cloned().unwrap_or_default();
        summary.toolchains.extend((!a.keys().eq(b.keys())).then_some(Toolchain { column, a, b }));
    }
    for Joined { change, .. } in &changes {
        *summary.kernels.entry(change.isa.as_str()).or_default().entry(change.status.as_str()).or_default() += 1;
    }
    for isa in [Isa::Sass, Isa::Amdgcn] {
        summary.figures.extend(Figure::ALL.into_iter().filter_map(|figure| total(&changes, isa, figure)));
    }
    Ok(Comparison { summary, changes })
}

fn kernels_of(program: Option<&BuildProgram>) -> &[BuildKernel] {
    program.map_or(&[], |program| &program.kernels)
}

fn join(programs: &Matched<BuildProgram>, kernels: &Matched<BuildKernel>, hashes_compare: bool) -> Option<Joined> {
    let (program, kernel) = programs.b.zip(kernels.b).or(programs.a.zip(kernels.a))?;
    let (a, b) = (kernels.a.map(|it| it.built.clone()), kernels.b.map(|it| it.built.clone()));
    let is_unchanged = |a: &Built, b: &Built| {
        (!hashes_compare || a.code_hash == b.code_hash)
            && Figure::ALL.iter().filter_map(|figure| figure.of(a).zip(figure.of(b))).all(|(a, b)| a == b)
    };
    let status = match (&a, &b) {
        (Some(a), Some(b)) if is_unchanged(a, b) => Status::Unchanged,
        (Some(_), Some(_)) => Status::Changed,
        (Some(_), None) => Status::Vanished,
        (None, _) => Status::Appeared,
    };
    let change = Change { name: kernel.name.clone(), isa: kernel.isa, status, a, b };
    Some(Joined { row_id: program.row_id, filename: program.filename.clone(), change })
}

fn total(changes: &[Joined], isa: Isa, figure: Figure) -> Option<Total> {
    let of_isa = changes.iter().filter(|joined| joined.change.isa == isa);
    let all: Vec<Values> = of_isa.filter_map(|joined| joined.change.values(figure)).collect();
    let mean = |side: fn(&Values) -> f64| all.iter().map(side).sum::<f64>() / all.len() as f64;
    (!all.is_empty()).then(|| Total {
        isa: isa.as_str(),
        figure: figure.as_str(),
        mean: Values { a: mean(|it| it.a), b: mean(|it| it.b) },
        rose: all.iter().filter(|it| it.b > it.a).count(),
        fell: all.iter().filter(|it| it.b < it.a).count(),
    })
}

impl Comparison {
    /// The joined table.
    pub fn batch(&self) -> Result<RecordBatch> {
        let mut table = TableBuilder::of::<Change>();
        self.changes.iter().for_each(|joined| table.push(joined.key(), &joined.change));
        table.into_batch().map_err(|cause| {
            Error::Usage(format!("the table is too large for memory ({cause}); give an output folder"))
        })
    }

    /// Writes `changes/` and `compare.json` into a new folder, or over an earlier comparison.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let output = Output::begin(folder, "compare", &[])?;
        let mut table = output.table::<Change>("changes")?;
        self.changes.iter().try_for_each(|joined| table.push(joined.key(), &joined.change))?;
        table.close()?;
        output.commit(json!({ "summary": self.summary }))
    }
}
