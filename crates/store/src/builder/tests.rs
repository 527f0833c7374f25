use arrow_array::{ArrayRef, BinaryArray, BooleanArray, Float64Array, Int64Array, StringArray};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::file::statistics::Statistics;
use warpwave_schema::columns;
use warpwave_schema::record::Isa;

use super::*;

columns! {
    /// Every kind of column.
    struct Sample in "samples" {
        /// A number that is always there.
        pub count: i64,
        /// A number.
        pub number: Option<i64>,
        /// A float.
        pub float: Option<f64>,
        /// A truth value.
        pub truth: Option<bool>,
        /// A text.
        pub text: Option<String>,
        /// A shared text.
        pub shared: Option<Arc<str>>,
        /// A word.
        pub word: Option<Isa>,
        /// Bytes.
        pub bytes: Option<Vec<u8>>,
    }
}

/// Runs of up to `longest_run` equal records, with up to `distinct` values in a column.
fn samples(count: usize, distinct: i64, longest_run: usize, null_share: f64, text_width: usize) -> Vec<Sample> {
    let (mut random, mut samples) = (fastrand::Rng::with_seed(1), Vec::new());
    while samples.len() < count {
        let value = random.i64(0..distinct);
        let known = (random.f64() >= null_share).then_some(value);
        let text = known.map(|value| format!("{}{value}é", "x".repeat(text_width)));
        let sample = Sample {
            count: value,
            number: known.map(|value| (value - 3) * 1001),
            float: known.map(|value| value as f64 / 3.0),
            truth: known.map(|value| value % 3 == 0),
            shared: text.as_deref().map(Arc::from),
            text,
            word: known.map(|value| Isa::ALL[value as usize % Isa::ALL.len()]),
            bytes: known.map(|value| vec![value as u8; value as usize % 5]),
        };
        samples.extend(std::iter::repeat_n(sample, random.usize(1..=longest_run)));
    }
    samples.truncate(count);
    samples
}

/// Checks that the part and the batch both hold `samples`, as the rows 7, 8 and so on, of three records each.
fn check(samples: &[Sample]) {
    let filename = |row_id: i64| (row_id % 2 == 0).then_some("a.cu");
    let build = || {
        let mut builder = TableBuilder::of::<Sample>();
        for (row_id, records) in (7..).zip(samples.chunks(3)) {
            builder.extend(RowKey { row_id, filename: filename(row_id) }, records);
        }
        builder
    };
    let builder = build();
    let row_ids = (0..samples.len() as i64).map(|number| 7 + number / 3);
    let all = || samples.iter();
    let arrays: Vec<ArrayRef> = vec![
        Arc::new(Int64Array::from_iter_values(row_ids.clone())),
        Arc::new(StringArray::from_iter(row_ids.clone().map(filename))),
        Arc::new(Int64Array::from_iter_values(all().map(|it| it.count))),
        Arc::new(Int64Array::from_iter(all().map(|it| it.number))),
        Arc::new(Float64Array::from_iter(all().map(|it| it.float))),
        Arc::new(BooleanArray::from_iter(all().map(|it| it.truth))),
        Arc::new(StringArray::from_iter(all().map(|it| it.text.as_deref()))),
        Arc::new(StringArray::from_iter(all().map(|it| it.shared.as_deref()))),
        Arc::new(StringArray::from_iter(all().map(|it| it.word.map(Isa::as_str)))),
        Arc::new(BinaryArray::from_iter(all().map(|it| it.bytes.as_deref()))),
    ];
    let expected = RecordBatch::try_new(builder.table.schema(), arrays).unwrap();

    let file = bytes::Bytes::from(pages::file(&builder.table, columns(builder.encoders, builder.entries)).unwrap());
    let reader = ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
    assert_eq!(*reader.schema(), expected.schema());
    for group in reader.metadata().row_groups() {
        let Some(Statistics::Int64(ids)) = group.column(0).statistics() else { panic!("`row_id` has statistics") };
        assert_eq!((ids.min_opt().copied(), ids.max_opt().copied()), (Some(7), row_ids.clone().next_back()));
    }
    let batches: Vec<_> = reader.build().unwrap().map(Result::unwrap).collect();
    assert!(arrow_select::concat::concat_batches(&expected.schema(), &batches).unwrap() == expected);
    assert!(build().into_batch().unwrap() == expected);
}

#[test]
fn every_width_of_key_and_kind_of_run_is_read_back() {
    for distinct in [1, 2, 3, 5, 17, 257, 5000, 1 << 32] {
        for (longest_run, null_share) in [(1, 0.0), (1, 0.4), (150, 0.0), (150, 0.4), (9, 1.0)] {
            check(&samples(2003, distinct, longest_run, null_share, 3));
        }
    }
}

#[test]
fn few_records_or_none_are_read_back() {
    (0..20).for_each(|count| check(&samples(count, 4, 3, 0.3, 0)));
}

#[test]
fn columns_too_varied_for_a_dictionary_or_too_long_for_a_page_are_read_back() {
    check(&samples(600, 1000, 1, 0.1, 5000));
    check(&samples(270_000, 1 << 40, 2, 0.1, 0));
}
