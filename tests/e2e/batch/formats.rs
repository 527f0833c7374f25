//! CSV, TSV and Arrow as people save them, and the formats that are refused by name.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use serde_json::json;

use super::{assert_same, column, run, small_rows};
use crate::harness::{Row, Sandbox, write_parquet};

fn csv(rows: &[Row], delimiter: &str, line_end: &str) -> String {
    let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
    let header = rows[0].keys().cloned().collect::<Vec<_>>().join(delimiter);
    let lines = rows.iter().map(|row| row.values().map(quoted).collect::<Vec<_>>().join(delimiter));
    [header].into_iter().chain(lines).map(|line| line + line_end).collect()
}

fn batch(rows: &[Row]) -> RecordBatch {
    let texts = |name| Arc::new(rows.iter().map(|row| row.get(name)).collect::<StringArray>()) as ArrayRef;
    RecordBatch::try_from_iter(rows[0].keys().map(|name| (name, texts(name)))).unwrap()
}

/// A stream with a batch for each row.
fn arrow_stream(rows: &[Row]) -> Vec<u8> {
    let mut writer = StreamWriter::try_new(Vec::new(), &batch(rows).schema()).unwrap();
    rows.chunks(1).for_each(|row| writer.write(&batch(row)).unwrap());
    writer.into_inner().unwrap()
}

fn feather(rows: &[Row]) -> Vec<u8> {
    let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::LZ4_FRAME)).unwrap();
    let mut writer = FileWriter::try_new_with_options(Vec::new(), &batch(rows).schema(), options).unwrap();
    writer.write(&batch(rows)).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn every_format_gives_the_tables_that_parquet_does() {
    let rows = small_rows(3);
    let sandbox = Sandbox::indexed(&rows);
    let shout = |row: &Row| row.iter().map(|(name, cell)| (name.to_uppercase(), cell.clone())).collect();
    let upper: Vec<Row> = rows.iter().map(shout).collect();
    write_parquet(&sandbox.path("upper.parquet"), &upper);
    let utf16 = format!("\u{feff}{}", csv(&rows, "\t", "\r\n"));
    for (name, bytes) in [
        ("upper.parquet", std::fs::read(sandbox.path("upper.parquet")).unwrap()),
        ("upper.jsonl", upper.iter().flat_map(|row| format!("{}\n", json!(row)).into_bytes()).collect()),
        ("plain.csv", csv(&rows, ",", "\n").trim_end().into()),
        ("excel.csv", format!("\u{feff}Kernels;;\r\n\r\n{};;\r\n", csv(&upper, ";", ";\r\n")).into()),
        (
            "joined.tsv.zst",
            zstd::encode_all((csv(&rows[..1], "\t", "\n") + &csv(&rows[1..], "\t", "\n")).as_bytes(), 1).unwrap(),
        ),
        ("unicode.txt", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("table.feather", feather(&rows)),
        ("stream", arrow_stream(&rows)),
    ] {
        sandbox.write(name, bytes);
        run(&sandbox, &format!("index {name} -o other --overwrite")).succeeds();
        assert_same(&sandbox.path("out"), &sandbox.path("other"), &["input"]);
    }
}

#[test]
fn a_saved_data_set_gives_its_splits_and_not_its_caches() {
    let (sandbox, rows) = (Sandbox::new(), small_rows(2));
    sandbox.write("saved/dataset_dict.json", r#"{"splits": ["train", "held_out"]}"#);
    for (split, row) in ["held_out", "train"].into_iter().zip(rows.chunks(1)) {
        let state = json!({"_data_files": [{"filename": "data-00000-of-00001.arrow"}]});
        sandbox.write(&format!("saved/{split}/state.json"), state.to_string());
        sandbox.write(&format!("saved/{split}/data-00000-of-00001.arrow"), arrow_stream(row));
        sandbox.write(&format!("saved/{split}/cache-1f.arrow"), arrow_stream(row));
    }
    run(&sandbox, "index saved -o out").succeeds();
    assert_eq!(column(&sandbox, "split"), json!(["held_out", "train"]));
}

#[test]
fn a_csv_row_with_other_fields_than_the_header_is_an_error_that_names_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "filename,cuda_source\na,\"int a,\nb;\"\nb,int a, b;\nc\n");
    run(&sandbox, "index in.csv -o out").succeeds();
    assert_eq!(column(&sandbox, "filename"), json!(["a", null, null]));
    let findings = json!(sandbox.table("findings")).to_string();
    assert!(findings.contains("line 4 has 3 fields") && findings.contains("line 5 has 1 fields"), "{findings}");
}

#[test]
fn a_file_that_cannot_be_read_is_named_for_what_it_is() {
    let (sandbox, rows) = (Sandbox::new(), small_rows(2));
    let (table, stream) = (csv(&rows, ",", "\n"), arrow_stream(&rows));
    for (name, bytes, cause) in [
        ("a.json", json!(rows).to_string().as_bytes(), "a JSON array"),
        ("a.json", br#"{"cuda_source": {"0": "int a;"}}"#, "one JSON object"),
        ("a.zip", b"PK\x03\x04 __global__ void k() {}", "a zip archive"),
        ("a.jsonl.xz", b"\xfd7zXZ\0\0", "xz"),
        ("a.txt", b"id,cuda,hip\n1,\"__global__ void k() {}\",\n", "its columns are id, cuda, hip"),
        ("a.csv", &table.as_bytes()[..table.len() - 9], "never closed"),
        ("a.arrow", &stream[..stream.len() - 8], "cut short"),
    ] {
        sandbox.write(name, bytes);
        run(&sandbox, &format!("index {name} -o out --overwrite")).fails(1, &[name, cause]);
    }
}

#[test]
fn no_mutation_of_an_arrow_file_crashes_the_job() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(3));
    let rows = [Row::from([("cuda_device".into(), "text".into())])];
    for file in 0..300 {
        let mut bytes = if file % 2 == 0 { arrow_stream(&rows) } else { feather(&rows) };
        let place = random.usize(..bytes.len());
        bytes[place] = random.u8(..);
        sandbox.write(&format!("in/{file}.arrow"), bytes);
    }
    let done = run(&sandbox, "index in -o out --skip-unreadable").succeeds();
    assert!(done.stderr.contains("damaged") && !done.stderr.contains("panicked"), "{done:?}");
}

#[test]
fn a_space_after_each_comma_belongs_to_no_field() {
    let sandbox = Sandbox::new();
    sandbox
        .write("in.csv", "cuda_source, \"filename\", split\n\"int a, \"\" b;\", \" a, b\", train \nint c;,  c, test\n");
    run(&sandbox, "index in.csv -o out").succeeds();
    assert_eq!(column(&sandbox, "split"), json!(["train", "test"]));
    assert_eq!(column(&sandbox, "filename"), json!([" a, b", "c"]));
    assert_eq!(column(&sandbox, "cuda_source_bytes"), json!([11, 6]));
}
