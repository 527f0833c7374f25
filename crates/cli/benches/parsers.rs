//! Each parser's throughput, and a whole row's, on the demo sample: `cargo bench --bench parsers`.

use std::fs::File;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use arrow_array::cast::AsArray;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use warpwave_analysis::{Options, analyse};
use warpwave_formats::source::Platform;
use warpwave_formats::{amdgcn, fatbin, host, ptx, sass, source};
use warpwave_schema::{Cell, ColumnName};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data").join(name)
}

/// The demo's cells, in the order of [`ColumnName::ALL`].
fn demo_rows() -> Vec<[String; 6]> {
    let mut rows = Vec::new();
    for batch in ParquetRecordBatchReader::try_new(File::open(data("demo.parquet")).unwrap(), 64).unwrap() {
        let batch = batch.unwrap();
        let columns = ColumnName::ALL.map(|name| batch[name.as_str()].as_string::<i32>());
        rows.extend((0..batch.num_rows()).map(|row| columns.map(|column| column.value(row).to_owned())));
    }
    rows
}

fn parsers(criterion: &mut Criterion) {
    let rows = demo_rows();
    let column = |name: ColumnName| rows.iter().map(|row| row[name as usize].as_str()).collect::<Vec<_>>();
    let mut group = criterion.benchmark_group("parse");
    let mut measure = |name: &str, texts: &[&str], parse: &dyn Fn(&str)| {
        group.throughput(Throughput::BytesDecimal(texts.iter().map(|text| text.len() as u64).sum()));
        group.bench_function(name, |bencher| bencher.iter(|| texts.iter().for_each(|text| parse(text))));
    };
    measure("sass", &column(ColumnName::CudaDevice), &|text| drop(black_box(sass::parse(text))));
    measure("amdgcn", &column(ColumnName::HipDevice), &|text| drop(black_box(amdgcn::parse(text))));
    measure("host-gcc", &column(ColumnName::CudaHost), &|text| drop(black_box(host::parse(text))));
    measure("host-clang", &column(ColumnName::HipHost), &|text| drop(black_box(host::parse(text))));
    let read_cuda = |text: &str| drop(black_box(source::parse(text, Platform::Cuda, Some("sm_89"))));
    measure("source", &column(ColumnName::CudaSource), &read_cuda);
    let listing = std::fs::read_to_string(data("listings/lab3_tiled_matmul.lines.ptx")).unwrap();
    measure("ptx", &[&listing], &|text| drop(black_box(ptx::parse(text))));

    let binary = std::fs::read(data("fatbin/lz4.fatbin")).unwrap();
    group.throughput(Throughput::BytesDecimal(binary.len() as u64));
    group.bench_function("fatbin", |bencher| bencher.iter(|| fatbin::parse(&binary)));

    let whole =
        |row: &[String; 6]| analyse(row.each_ref().map(|cell| Cell::Bytes(cell.as_bytes())), Options::default());
    group.throughput(Throughput::BytesDecimal(rows.iter().flatten().map(|cell| cell.len() as u64).sum()));
    group.bench_function("whole-row", |bencher| {
        bencher.iter(|| rows.iter().for_each(|row| drop(black_box(whole(row)))))
    });
    group.finish();
}

criterion_group!(benches, parsers);
criterion_main!(benches);
