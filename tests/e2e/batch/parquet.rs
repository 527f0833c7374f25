//! Parquet as people save it.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, BinaryArray, Int32DictionaryArray, Int64Array, LargeStringArray, NullArray, RecordBatch, StringArray,
    StringViewArray,
};
use arrow_schema::DataType;
use parquet::basic::{Compression, Encoding};
use parquet::file::metadata::{ParquetMetaDataReader, ParquetMetaDataWriter};
use parquet::file::properties::{WriterProperties, WriterVersion};
use serde_json::json;

use super::{assert_same, column, run, small_rows};
use crate::harness::{self, Sandbox, data, write_parquet, write_parquet_with};

fn save(sandbox: &Sandbox, columns: Vec<(&str, ArrayRef)>) {
    let batch =
        RecordBatch::try_from_iter_with_nullable(columns.into_iter().map(|(name, column)| (name, column, true)))
            .unwrap();
    write_parquet_with(&sandbox.path("in.parquet"), &batch, WriterProperties::new());
}

fn retyped(texts: &StringArray, kind: &DataType) -> ArrayRef {
    match kind {
        DataType::LargeUtf8 => Arc::new(LargeStringArray::from_iter(texts)),
        DataType::Utf8View => Arc::new(StringViewArray::from_iter(texts)),
        DataType::Binary => Arc::new(BinaryArray::from_iter(texts)),
        DataType::Dictionary(..) => Arc::new(Int32DictionaryArray::from_iter(texts)),
        _ => Arc::new(texts.clone()),
    }
}

#[test]
fn every_type_codec_and_page_layout_gives_the_same_tables() {
    let mut rows = small_rows(4);
    rows[1].remove("hip_host");
    let sandbox = Sandbox::indexed(&rows);
    let pages = || WriterProperties::builder().set_write_batch_size(1).set_data_page_row_count_limit(1);
    let plain = || WriterProperties::builder().set_dictionary_enabled(false);
    let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
    for (kind, codec, properties) in [
        (DataType::LargeUtf8, Compression::SNAPPY, pages()),
        (DataType::Utf8, Compression::SNAPPY, pages().set_writer_version(WriterVersion::PARQUET_2_0)),
        (DataType::Utf8View, Compression::LZ4_RAW, pages().set_dictionary_page_size_limit(9000)),
        (dictionary, Compression::GZIP(Default::default()), pages().set_writer_version(WriterVersion::PARQUET_2_0)),
        (DataType::Binary, Compression::BROTLI(Default::default()), plain().set_max_row_group_row_count(Some(3))),
        (DataType::Utf8, Compression::ZSTD(Default::default()), plain().set_encoding(Encoding::DELTA_BYTE_ARRAY)),
        (DataType::Utf8, Compression::LZ4, plain().set_encoding(Encoding::DELTA_LENGTH_BYTE_ARRAY)),
    ] {
        let text = |name: &str| rows.iter().map(|row| row.get(name)).collect::<StringArray>();
        let columns = rows[0].keys().rev().map(|name| (name.as_str(), retyped(&text(name), &kind)));
        let batch = RecordBatch::try_from_iter([("tags", lists(4))].into_iter().chain(columns)).unwrap();
        write_parquet_with(&sandbox.path("in.parquet"), &batch, properties.set_compression(codec).build());
        run(&sandbox, "index in.parquet -o other --overwrite").succeeds();
        assert_same(&sandbox.path("out"), &sandbox.path("other"), &[]);
    }
}

fn lists(rows: usize) -> ArrayRef {
    let mut lists = ListBuilder::new(StringBuilder::new());
    (0..rows).for_each(|_| lists.append_value([Some("a"), Some("b")]));
    Arc::new(lists.finish())
}

#[test]
fn a_bad_cell_is_a_finding_and_its_row_stays() {
    let sandbox = Sandbox::new();
    save(
        &sandbox,
        vec![
            ("filename", Arc::new(Int64Array::from(vec![Some(7), None]))),
            ("cuda_device", Arc::new(BinaryArray::from_vec(vec![b"caf\xe9", b""]))),
            ("hip_device", Arc::new(Int64Array::from(vec![1, 2]))),
            ("hip_host", Arc::new(NullArray::new(2))),
        ],
    );
    run(&sandbox, "index in.parquet -o out").succeeds();
    assert_eq!(column(&sandbox, "filename"), json!(["7", null]));
    assert_eq!(column(&sandbox, "usable"), json!([false, false]));
    assert!(
        sandbox.table("findings").iter().any(|found| found["column"] == "hip_device" && found["severity"] == "error")
    );
}

#[test]
fn columns_are_mapped_and_absent_ones_are_reported_once() {
    let (sandbox, rows) = (Sandbox::new(), small_rows(3));
    let renamed = [("id", "filename"), ("cuda", "cuda_device"), ("hip", "hip_device")];
    let renamed: Vec<_> =
        rows.iter().map(|row| renamed.map(|(new, old)| (new.into(), row[old].clone())).into()).collect();
    write_parquet(&sandbox.path("in/a.parquet"), &renamed);
    write_parquet(&sandbox.path("in/b.parquet"), &renamed);
    run(&sandbox, "index in -o out").fails(1, &["a.parquet", "no known column", "cuda, hip, id", "--column"]);
    run(&sandbox, "index in -o out --column cuda_device=sass").fails(1, &["no column \"sass\""]);
    run(&sandbox, "index in -o out --column cuda=cuda_device").fails(2, &["cuda_source"]);
    run(&sandbox, "index in -o out --column filename=id --column filename=hip").fails(2, &["twice"]);
    assert!(!sandbox.path("out").exists());

    let done = run(&sandbox, "index in -o out --column cuda_device=cuda --column hip_device=hip --column filename=id");
    assert_eq!(done.succeeds().stderr.matches("cuda_host").count(), 1);
    assert_eq!(column(&sandbox, "cuda_device_bytes")[4], rows[1]["cuda_device"].len());
    assert_eq!(column(&sandbox, "filename")[4], rows[1]["filename"]);
    let absent = &harness::json(&sandbox.path("out/manifest.json"))["inputs"][1]["absent_columns"];
    assert_eq!(*absent, json!(["cuda_source", "cuda_host", "hip_source", "hip_host"]));
}

#[test]
fn a_file_that_is_no_corpus_is_named_with_its_cause() {
    let (sandbox, demo) = (Sandbox::new(), std::fs::read(data("demo.parquet")).unwrap());
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    for (bytes, cause) in
        [(&pointer[..], "git lfs pull"), (&demo[..9000], "cut short"), (b"", "empty"), (b"<html>", "PAR1")]
    {
        sandbox.write("in.parquet", bytes);
        run(&sandbox, "index in.parquet -o out").fails(1, &["in.parquet", cause]);
    }
    save(&sandbox, vec![("cuda_device", lists(1))]);
    run(&sandbox, "index in.parquet -o out").fails(1, &["cuda_device", "lists"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn no_mutation_of_a_file_crashes_the_job() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(2));
    save(&sandbox, vec![("cuda_device", Arc::new(StringArray::from(vec![Some("a"), None, Some("bc")])))]);
    let sound = std::fs::read(sandbox.path("in.parquet")).unwrap();
    for file in 0..300 {
        let mut bytes = sound.clone();
        bytes[random.usize(..sound.len())] = random.u8(..);
        sandbox.write(&format!("in/{file}.parquet"), bytes);
    }
    let done = run(&sandbox, "index in -o out --skip-unreadable --column hip_device=cuda_device").succeeds();
    assert!(!done.stderr.contains("panicked"), "{done:?}");
    let manifest = harness::json(&sandbox.path("out/manifest.json"));
    let inputs = manifest["inputs"].as_array().unwrap();
    assert!(inputs.iter().all(|input| input["skipped"].is_string() != input["rows"].is_u64()));
    assert!(inputs.iter().any(|input| input["skipped"].is_string()));
}

#[test]
fn a_dictionary_offset_of_zero_means_no_dictionary() {
    let (sandbox, mut row) = (Sandbox::new(), small_rows(1).remove(0));
    row.insert("notes".into(), "kept".into());
    let columns = row.iter().map(|(name, text)| (name, Arc::new(StringArray::from(vec![text.as_str()])) as ArrayRef));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let path = sandbox.path("in.parquet");
    write_parquet_with(&path, &batch, WriterProperties::builder().set_dictionary_enabled(false).build());
    let mut file = std::fs::File::options().read(true).append(true).open(&path).unwrap();
    let mut footer = ParquetMetaDataReader::new().parse_and_finish(&file).unwrap().into_builder();
    let mut groups = footer.take_row_groups();
    for chunk in groups[0].columns_mut() {
        *chunk = chunk.clone().into_builder().set_dictionary_page_offset(Some(0)).build().unwrap();
    }
    ParquetMetaDataWriter::new(&mut file, &footer.set_row_groups(groups).build()).finish().unwrap();
    run(&sandbox, "index in.parquet -o out").succeeds();
    assert_eq!(column(&sandbox, "cuda_source_bytes"), json!([row["cuda_source"].len()]));
    run(&sandbox, "clean out -o cleaned").succeeds();
}

#[test]
fn a_page_that_fails_its_checksum_is_refused() {
    let sandbox = Sandbox::new();
    let mut bytes = std::fs::read(data("checksums.parquet")).unwrap();
    sandbox.write("in.parquet", &bytes);
    run(&sandbox, "index in.parquet -o out").succeeds();
    let letter = bytes.windows(4).position(|word| word == b"fill").unwrap();
    bytes[letter] = b'k';
    sandbox.write("in.parquet", &bytes);
    run(&sandbox, "index in.parquet -o other").fails(1, &["in.parquet", "checksum"]);
}
