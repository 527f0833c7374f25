//! Input rows into their records.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use warpwave_analysis::{RowRequest, analyse_all, sketch};
use warpwave_call::Options;
use warpwave_input::{InputRow, row_id};
use warpwave_schema::table::CarriedColumn;
use warpwave_schema::{ByVendor, Cell, Records};
use warpwave_store::{Provenance, RowKey, RowTables};

/// A row's records, which no longer hold on to its text.
pub(crate) struct Analysed {
    filename: Option<String>,
    split: Option<String>,
    records: Records,
    carried: Vec<serde_json::Value>,
    pub text_bytes: u64,
}

/// The input that some rows came from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub place: usize,
    pub name: Arc<str>,
    pub split: Option<Arc<str>>,
}

impl Analysed {
    /// Analyses some rows of one input, of which the first has the number `first_row`.
    ///
    /// It fails, with the cause, if a carried column's type does not hold a value.
    pub fn all(
        rows: &[InputRow],
        first_row: u64,
        options: &Options,
        carried: &[CarriedColumn],
    ) -> Result<Vec<Self>, String> {
        let headers: Vec<_> = rows.iter().map(InputRow::headers).collect();
        let request = |(place, row)| RowRequest {
            cells: InputRow::cells(row),
            ptx: InputRow::ptx(row),
            headers: ByVendor::as_ref(&headers[place]).map(Vec::as_slice),
            options: warpwave_analysis::Options {
                instructions: options.instructions,
                excerpts: sketch::is_sampled(first_row + place as u64),
                verify: options.verify,
                settings: options.settings,
                align: options.align,
            },
        };
        let requests: Vec<RowRequest> = rows.iter().enumerate().map(request).collect();
        let analysed = |(row, records): (&InputRow, Records)| {
            Ok(Self {
                filename: row.filename(),
                split: row.split(),
                records,
                carried: row.carried(carried)?,
                text_bytes: row.text_bytes(),
            })
        };
        rows.iter().zip(despite_bugs(&requests, analyse_all)).map(analysed).collect()
    }

    /// Adds the records to `tables`, as those of row `number` of `origin`.
    pub fn store(self, origin: &Origin, number: u64, tables: &mut RowTables) {
        let split = self.split.map(Arc::from).or_else(|| origin.split.clone());
        let key = RowKey { row_id: row_id(origin.place, number), filename: self.filename.as_deref() };
        tables.push(
            key,
            Provenance { input: origin.name.clone(), input_row: number as i64, split },
            self.records,
            &self.carried,
        );
    }
}

/// A bug that one row trips must cost neither the run nor the rows beside it.
fn despite_bugs(requests: &[RowRequest], analyse: fn(&[RowRequest]) -> Vec<Records>) -> Vec<Records> {
    catch_unwind(AssertUnwindSafe(|| analyse(requests))).unwrap_or_else(|_| match requests {
        [only] => {
            let cells = [Cell::Unreadable("warpwave failed on this row, which is a bug in warpwave"); 6];
            analyse(&[RowRequest { cells, ..*only }])
        }
        _ => requests.chunks(1).flat_map(|one| despite_bugs(one, analyse)).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_one_row() {
        let request = |text| {
            let mut cells = [Cell::NoColumn; 6];
            cells[0] = Cell::Text(text);
            RowRequest { cells, options: Default::default(), headers: ByVendor::default(), ptx: None }
        };
        let requests = ["__global__ void a() {}", "trap", "__global__ void b() {}"].map(request);
        let records = despite_bugs(&requests, |requests| {
            assert!(!requests.iter().any(|request| matches!(request.cells[0], Cell::Text("trap"))), "the planted bug");
            analyse_all(requests)
        });
        assert_eq!([&records[0], &records[2]], [&analyse_all(&requests[..1])[0], &analyse_all(&requests[2..])[0]]);
        assert!(records[1].findings.iter().any(|finding| finding.message.contains("a bug in warpwave")));
    }
}
