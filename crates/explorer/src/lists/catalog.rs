//! The lists that the page offers.

use serde::Serialize;
use warpwave_call::{Error, Result};
use warpwave_report::fates::Fate;
use warpwave_report::study::Study;
use warpwave_schema::record::{self, Conclusion, Isa, PairStatus, Severity};
use warpwave_schema::table::Record;
use warpwave_store::{IndexedRow, TableInfo};

use super::column::ListColumn;
use super::derived;

/// A table, as the page shows it.
#[derive(Default, Serialize)]
pub(crate) struct List {
    #[serde(skip)]
    pub name: &'static str,
    #[serde(skip)]
    pub table: &'static str,
    /// How many the index has.
    pub records: u64,
    pub columns: Vec<ListColumn>,
    /// The names of those that a sample of it leaves out.
    pub columns_left_out: Vec<String>,
    /// The columns that it opens with.
    pub shown: Vec<&'static str>,
    /// Those in which a search looks.
    pub searched: &'static [&'static str],
    /// Those whose ends a sample holds.
    pub extremes: &'static [&'static str],
    /// A true-or-false column, if the list is only the table's records for which that is true.
    #[serde(skip)]
    pub only: Option<&'static str>,
}

/// Every list of an index. `rows` comes last, so that a sample can add the rows of all its other records.
pub(crate) fn all(study: &Study) -> Vec<List> {
    let mut lists = vec![pairs(study), findings(study), opcodes(study), leftovers(study)];
    lists.extend(study.index.has::<record::Verdict>().then(|| verdicts(study)));
    lists.extend(study.index.has::<record::Alignment>().then(|| alignments(study)));
    lists.push(rows(study));
    lists
}

impl List {
    fn of<R: Record>(study: &Study, name: &'static str) -> Self {
        let columns = TableInfo::of::<R>().columns.into_iter().filter_map(ListColumn::stored).collect();
        Self { name, table: R::TABLE, records: study.index.count::<R>(), columns, ..Self::default() }
    }

    fn offering(mut self, name: &str, choices: impl IntoIterator<Item = impl ToString>) -> Self {
        if let Some(column) = self.columns.iter_mut().find(|column| column.name == name) {
            column.choices = choices.into_iter().map(|choice| choice.to_string()).collect();
        }
        self
    }

    /// The table's columns from which those at these places are read.
    pub(super) fn stored_for(&self, columns: &[usize]) -> Vec<&str> {
        columns.iter().flat_map(|&column| self.columns[column].needs()).collect()
    }

    /// The place of a column among `columns`.
    pub fn place(&self, name: &str) -> Result<usize> {
        let place = self.columns.iter().position(|column| column.name == name);
        place.ok_or_else(|| Error::Usage(format!("This list has no column `{name}`.")))
    }
}

fn rows(study: &Study) -> List {
    let mut list = List {
        shown: vec![
            "filename",
            "row_id",
            "fate",
            "unusable_because",
            "paired_kernels",
            "cuda_source_bytes",
            "cuda_device_bytes",
            "hip_device_bytes",
            "group_size",
        ],
        searched: &["filename", "input", "unusable_because"],
        extremes: &[
            "paired_kernels",
            "cuda_source_bytes",
            "cuda_host_bytes",
            "cuda_device_bytes",
            "hip_source_bytes",
            "hip_host_bytes",
            "hip_device_bytes",
        ],
        ..List::of::<IndexedRow>(study, "rows")
    };
    list.columns.extend(derived::of_rows());
    list.offering("fate", Fate::OF_ROWS).offering("split", study.figures.split_names())
}

fn pairs(study: &Study) -> List {
    let mut list = List {
        shown: vec![
            "name",
            "filename",
            "fate",
            "sass_instructions",
            "amdgcn_instructions",
            "instructions_gap",
            "like_for_like_ratio",
            "sass_registers",
            "amdgcn_vgprs",
        ],
        searched: &["name", "filename", "cuda_symbol", "hip_symbol"],
        extremes: &[
            "sass_instructions",
            "amdgcn_instructions",
            "instructions_gap",
            "instruction_ratio",
            "like_for_like_ratio",
            "sass_registers",
            "amdgcn_vgprs",
            "registers_gap",
            "sass_occupancy",
            "amdgcn_occupancy",
            "occupancy_gap",
            "sass_loops",
            "amdgcn_loops",
            "amdgcn_vgpr_spills",
        ],
        ..List::of::<record::Pair>(study, "pairs")
    };
    let is_verified = study.index.has::<record::Verdict>();
    list.columns.extend(derived::of_pairs(&list.columns, is_verified));
    list.shown.extend(is_verified.then_some("verdict"));
    list.offering("fate", Fate::ALL).offering("status", PairStatus::ALL).offering("verdict", Conclusion::ALL)
}

fn verdicts(study: &Study) -> List {
    let mut list = List {
        shown: vec![
            "name",
            "filename",
            "verdict",
            "reason",
            "sass_coverage",
            "amdgcn_coverage",
            "sass_executed_instructions",
            "amdgcn_executed_instructions",
        ],
        searched: &["name", "filename", "reason"],
        ..List::of::<record::Verdict>(study, "verdicts")
    };
    list.columns.extend(derived::gaps(&list.columns));
    list.offering("verdict", Conclusion::ALL)
}

fn alignments(study: &Study) -> List {
    let list = List {
        shown: vec!["cuda_symbol", "filename", "sass_text", "amdgcn_text", "basis"],
        searched: &["sass_opcode", "amdgcn_opcode"],
        ..List::of::<record::Alignment>(study, "alignments")
    };
    list.offering("basis", record::LinkBasis::ALL)
}

fn findings(study: &Study) -> List {
    let list = List {
        shown: vec!["message", "check", "severity", "filename", "column"],
        searched: &["message", "check", "filename", "symbol"],
        ..List::of::<record::Finding>(study, "findings")
    };
    list.offering("severity", Severity::ALL).offering("check", study.figures.rows_by_check.keys())
}

fn opcodes(study: &Study) -> List {
    let list = List {
        shown: vec!["symbol", "filename", "isa", "opcode", "class", "count"],
        searched: &["opcode"],
        ..List::of::<record::Opcode>(study, "opcodes")
    };
    list.offering("isa", Isa::ALL)
}

fn leftovers(study: &Study) -> List {
    List {
        records: study.figures.leftover_records(),
        shown: vec!["filename", "name", "count"],
        searched: &["name", "filename"],
        only: Some("leftover"),
        ..List::of::<record::ApiUse>(study, "leftovers")
    }
}
