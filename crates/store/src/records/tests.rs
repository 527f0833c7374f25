use warpwave_schema::record::{Finding, Pair, PairStatus};
use warpwave_schema::{columns, projection};

use super::*;

fn fixture() -> Index {
    Index::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/format-1")).unwrap()
}

fn all<P: Projection>(index: &Index) -> Result<Vec<P>> {
    index.records()?.collect()
}

#[test]
fn a_projection_gives_the_values_of_the_whole_record() {
    projection! {
        struct Size {
            instructions: u32,
        }

        struct Sized from Pair {
            status: PairStatus,
            amd: Option<Size> => "amdgcn_",
        }
    }
    let (whole, parts) = (all::<Pair>(&fixture()).unwrap(), all::<Sized>(&fixture()).unwrap());
    assert_eq!(whole.len() as u64, fixture().manifest.counts.tables["pairs"]);
    assert!(whole.iter().any(|pair| pair.amdgcn.is_some()));
    for (whole, part) in whole.into_iter().zip(parts) {
        assert_eq!(whole.status, part.status);
        assert_eq!(whole.amdgcn.map(|amd| amd.instructions), part.amd.map(|amd| amd.instructions));
    }
}

#[test]
fn every_table_of_format_1_reads_whole() {
    let index = fixture();
    assert!(!all::<crate::IndexedRow>(&index).unwrap().is_empty());
    assert!(!all::<warpwave_schema::record::Kernel>(&index).unwrap().is_empty());
    assert!(!all::<warpwave_schema::record::Sketch>(&index).unwrap().is_empty());
    assert!(!all::<Finding>(&index).unwrap().is_empty());
}

#[test]
fn one_rows_records_are_those_of_the_table_with_its_id() {
    projection! {
        #[derive(Debug, PartialEq)]
        struct Named from Pair {
            row_id: i64,
            name: String,
        }
    }
    let mut named = all::<Named>(&fixture()).unwrap();
    named.retain(|pair| pair.row_id == 1);
    assert!(!named.is_empty());
    assert_eq!(fixture().records_of_row::<Named>(1).unwrap(), named);
}

#[test]
fn a_table_that_the_index_lacks_is_empty() {
    columns! {
        /// A table of a later version.
        struct Later in "later" {
            /// A value.
            pub value: i64,
        }
    }
    assert!(!fixture().has::<Later>());
    assert_eq!(all::<Later>(&fixture()).unwrap(), []);
}

#[test]
fn a_column_that_the_index_lacks_is_null() {
    let index = fixture();
    let later = arrow_schema::Field::new("later", arrow_schema::DataType::Int64, true);
    let selection =
        ColumnSelection { stored: vec!["row_id".into()], absent: vec![later], ..ColumnSelection::default() };
    let batch = Scan::new(&index, "rows", index.parts("rows").unwrap(), selection, None).next().unwrap().unwrap();
    assert_eq!(batch.ints("later").unwrap().null_count(), batch.records.num_rows());
}

#[test]
fn a_projection_is_checked_against_the_definition() {
    let fault = |name: &str, kind, nullable| {
        let column = Column { name: name.into(), kind, nullable, description: String::new() };
        check(&[column], &TableInfo::of::<Pair>()).err().unwrap_or_default()
    };
    assert_eq!(fault("hip_symbol", ColumnType::Text, true), "");
    assert!(fault("hip_symbol", ColumnType::Text, false).contains("can be null"));
    assert!(fault("hip_symbol", ColumnType::Int, true).contains("another type"));
    assert!(fault("amd_symbol", ColumnType::Text, true).contains("does not exist"));
}
