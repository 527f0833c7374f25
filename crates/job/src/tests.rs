//! What needs a piece of several parts, which only a test build makes of a small input.

use std::sync::atomic::AtomicBool;

use arrow_array::RecordBatch;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;

use super::*;

const DEMO: &[u8] = include_bytes!("../../../data/demo.parquet");

fn options() -> Options {
    let mut options = Options::default();
    options.limit = Some(8);
    options
}

fn index_demo(output: &Path, threads: usize) -> Index {
    let mut control = Control::default();
    control.threads = threads.try_into().ok();
    index(&[Source::Demo], output, &options(), &mut control, |_| Ok(())).unwrap()
}

fn batches(index: &Index, table: &str) -> Vec<RecordBatch> {
    index.scan(table, &[]).unwrap().map(|batch| batch.unwrap().records).collect()
}

#[test]
fn a_piece_resumes_at_its_first_lost_part() {
    let out = tempfile::tempdir().unwrap();
    let first = index_demo(out.path(), 1);
    let (parts, rows, opcodes) = (first.parts("rows").unwrap(), batches(&first, "rows"), batches(&first, "opcodes"));
    assert!(parts.len() > 1);
    std::fs::remove_file(&parts[1]).unwrap();
    let plan = plan(&[Source::Demo], out.path(), &options(), &mut Control::default()).unwrap();

    let cancelled = run(&plan, [0], &mut Control::with_cancel(&AtomicBool::new(true)));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    assert_eq!(run(&plan, [0], &mut Control::default()).unwrap().rows as usize, 8 - rows[0].num_rows());
    let second = index_demo(out.path(), 3);
    assert_eq!((batches(&second, "rows"), batches(&second, "opcodes")), (rows, opcodes));
}

#[test]
fn batches_in_memory_give_the_records_of_a_job() {
    let out = tempfile::tempdir().unwrap();
    let on_disk = batches(&index_demo(out.path(), 2), "pairs");
    let input = ParquetRecordBatchReader::try_new(bytes::Bytes::from_static(DEMO), 3).unwrap();
    let tables = index_batches(input, &options(), &mut Control::default()).unwrap();
    let (_, pairs) = tables.iter().find(|(name, _)| *name == "pairs").unwrap();
    let mut start = 0;
    for part in on_disk {
        assert_eq!(pairs.slice(start, part.num_rows()).columns(), part.columns());
        start += part.num_rows();
    }
    assert!(start > 0 && start == pairs.num_rows());
}

#[test]
fn a_piece_of_many_inputs_resumes_in_the_middle() {
    let scratch = tempfile::tempdir().unwrap();
    let line = format!("{{\"cuda_source\": \"// {}\"}}\n", "x".repeat(10_000));
    let sources: Vec<Source> = (0..20)
        .map(|file| scratch.path().join(format!("{file:02}.jsonl")))
        .inspect(|path| std::fs::write(path, line.repeat(4)).unwrap())
        .map(Source::Path)
        .collect();
    let out = scratch.path().join("out");
    let job = || index(&sources, &out, &Options::default(), &mut Control::default(), |_| Ok(())).unwrap();
    let first = job();
    let (parts, rows) = (first.parts("rows").unwrap(), batches(&first, "rows"));
    assert!(parts[1].ends_with("part-0000006-0000000003.parquet"), "{parts:?}");
    std::fs::remove_file(&parts[1]).unwrap();
    let second = job();
    assert_eq!((batches(&second, "rows"), second.manifest()), (rows, first.manifest()));
}
