//! `warpwave clean`.

use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{ListBuilder, MapBuilder, StringBuilder, StringViewBuilder};
use arrow_array::{ArrayRef, BinaryArray, BinaryViewArray, Float32Array, Int64Array, RecordBatch, StringArray};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::{Value, json};

use crate::harness::{self, Row, Sandbox, demo_index, demo_row, demo_rows, table, write_parquet, write_parquet_with};

fn names(rows: &[Value]) -> Vec<&str> {
    rows.iter().map(|row| row["filename"].as_str().unwrap()).collect()
}

fn batch(part: &Path) -> RecordBatch {
    let reader = ParquetRecordBatchReaderBuilder::try_new(std::fs::File::open(part).unwrap()).unwrap().build();
    reader.unwrap().next().unwrap().unwrap()
}

/// Cleans `index` into `cleaned`, and returns the summary.
fn clean(sandbox: &Sandbox, index: &str, options: &[&str]) -> Value {
    sandbox.run(["clean", index, "-o", "cleaned"].iter().chain(options)).succeeds();
    harness::json(&sandbox.path("cleaned/clean.json"))["summary"].take()
}

#[test]
fn by_default_it_drops_what_the_report_lists_and_keeps_the_rest_as_it_was() {
    let (sandbox, index) = (Sandbox::new(), demo_index().to_str().unwrap());
    let summary = clean(&sandbox, index, &[]);
    let lines = |text: &str| text.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    let listed = lines(&sandbox.run(["report", index, "--drop"]).succeeds().stdout);
    let dropped = lines(&std::fs::read_to_string(sandbox.path("cleaned/dropped.jsonl")).unwrap());
    let reasons = |rows: &[Value]| rows.iter().map(|row| json!([row["row_id"], row["reasons"]])).collect::<Vec<_>>();
    assert!(!listed.is_empty());
    assert_eq!(reasons(&dropped), reasons(&listed));

    let is_kept = |number: usize| !listed.iter().any(|row| row["input_row"] == number);
    let original = harness::read_parquet(&harness::data("demo.parquet"));
    let expected: Vec<Value> =
        original.into_iter().enumerate().filter(|(at, _)| is_kept(*at)).map(|(_, row)| row).collect();
    assert_eq!(table(&sandbox.path("cleaned"), "train"), expected);
    let firsts = summary["dropped"].as_object().unwrap().values().map(|count| count["first"].as_u64().unwrap());
    assert_eq!(firsts.sum::<u64>(), listed.len() as u64);
    let card = std::fs::read_to_string(sandbox.path("cleaned/README.md")).unwrap();
    assert!(card.contains("| `duplicate` |") && card.contains("a copy or a near copy"), "{card}");
}

#[test]
fn each_option_drops_its_own_rows() {
    let mut rows = demo_rows();
    rows.retain(|row| row["filename"] == "saxpy_bandwidth");
    let source =
        |name: &str, text: &str| Row::from([("filename".into(), name.into()), ("cuda_source".into(), text.into())]);
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in/a.parquet"), &[rows[0].clone(), rows[0].clone()]);
    write_parquet(&sandbox.path("in/b.parquet"), &[source("signed", "__global__ void k() {} // ann@lab.example")]);
    sandbox.run(["index", "in", "-o", "out", "--verify"]).succeeds();
    sandbox.run(["index", "in/a.parquet", "-o", "benchmark"]).succeeds();
    for (options, kept, reason) in [
        (&[][..], &["saxpy_bandwidth", "signed"][..], "duplicate"),
        (&["--drop-unpaired"], &["saxpy_bandwidth"], "unpaired"),
        (&["--drop-findings", "email_address"], &["saxpy_bandwidth"], "email_address"),
        (&["--drop-findings", "warning"], &["saxpy_bandwidth"], "email_address"),
        (&["--drop-verdicts", "differs"], &["saxpy_bandwidth", "signed"], "duplicate"),
        (&["--against", "benchmark", "--keep-duplicates"], &["signed"], "overlap"),
    ] {
        let summary = clean(&sandbox, "out", options);
        assert_eq!(names(&table(&sandbox.path("cleaned"), "train")), kept, "{options:?}");
        assert!(summary["dropped"][reason]["rows"].as_u64() > Some(0), "{summary}");
    }
    sandbox.run(["clean", "benchmark", "-o", "x", "--drop-verdicts", "differs"]).fails(2, &["--verify"]);
    sandbox.run(["clean", "out", "-o", "x", "--drop-findings", "typo"]).fails(2, &["typo"]);
    sandbox.run(["clean", "out", "-o", "in"]).fails(1, &["not empty"]);
    assert!(!sandbox.path("x").exists());
}

#[test]
fn the_first_copy_that_passes_stays_if_an_option_drops_its_original() {
    let copy = |name: &str, comment: &str| {
        let mut row = demo_row("saxpy_bandwidth");
        row.insert("filename".into(), name.into());
        *row.get_mut("cuda_source").unwrap() += comment;
        row
    };
    let signed = "// ann@lab.example\n";
    let sandbox = Sandbox::indexed(&[copy("a", signed), copy("b", signed), copy("c", ""), copy("d", "")]);
    for (options, kept) in [(&[][..], "a"), (&["--drop-findings", "email_address"], "c")] {
        assert_eq!(clean(&sandbox, "out", options)["kept"], 1);
        assert_eq!(names(&table(&sandbox.path("cleaned"), "train")), [kept]);
    }
}

#[test]
fn a_row_whose_kernels_compute_different_things_can_be_dropped() {
    let mut row = demo_row("saxpy_bandwidth");
    let mutant = row["hip_device"].replace("v_fmac_f32", "v_mul_f32");
    assert_ne!(row.insert("hip_device".into(), mutant.clone()), Some(mutant));
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in.parquet"), &[row]);
    sandbox.run(["index", "in.parquet", "-o", "out", "--verify"]).succeeds();
    let summary = clean(&sandbox, "out", &["--drop-verdicts", "differs"]);
    assert_eq!((&summary["kept"], &summary["dropped"]["verdict_differs"]["rows"]), (&json!(0), &json!(1)));
}

#[test]
fn inputs_of_every_format_keep_their_columns_and_splits_in_one_schema() {
    let sandbox = Sandbox::new();
    let columns: [(&str, ArrayRef); 3] = [
        ("cuda_source", Arc::new(StringArray::from(vec!["int a;"]))),
        ("stars", Arc::new(Int64Array::from(vec![7]))),
        ("blob", Arc::new(BinaryArray::from_vec(vec![b"\0\xff"]))),
    ];
    write_parquet_with(
        &sandbox.path("train.parquet"),
        &RecordBatch::try_from_iter(columns).unwrap(),
        Default::default(),
    );
    let lines = [
        json!({"cuda_source": "float b();", "stars": 0.5, "split": "test-hard", "meta": {"tags": []}}),
        json!({"cuda_source": "void c(int);", "split": "test-hard", "meta": {"tags": ["x"], "year": 2024}}),
    ];
    sandbox.write("more.jsonl", format!("{}\nnot JSON\n{}", lines[0], lines[1]));
    sandbox.write("rest.csv", "cuda_source,note\nchar d[2]; // café,kept\n");
    sandbox.run(["index", "train.parquet", "more.jsonl", "rest.csv", "-o", "out"]).succeeds();
    let summary = clean(&sandbox, "out", &["--keep-duplicates"]);
    assert_eq!(summary["splits"], json!({"test_hard": 2, "train": 1, "unsplit": 1}));

    let [train, test, rest] = ["train", "test_hard", "unsplit"]
        .map(|split| batch(&sandbox.path(format!("cleaned/{split}/part-00000.parquet"))));
    assert!(train.schema() == test.schema() && test.schema() == rest.schema());
    let shown =
        |batch: &RecordBatch, column: &str| format!("{:?}", batch[column]).split_whitespace().collect::<String>();
    assert!(shown(&train, "stars").contains("[7.0,]") && shown(&train, "blob").contains("[0,255]"));
    assert!(shown(&test, "stars").contains("[0.5,null,]"));
    assert!(shown(&test, "meta").contains("[\"x\",]") && shown(&test, "meta").contains("[null,2024,]"));
    assert!(shown(&rest, "note").contains("kept") && shown(&rest, "cuda_source").contains("café"));
}

#[test]
fn redaction_leaves_no_finding_and_changes_no_figure() {
    let mut row = demo_row("saxpy_bandwidth");
    *row.get_mut("cuda_source").unwrap() += "// Ann <ann@lab.example>, C:\\Users\\Ann Lee\\gpu\n";
    *row.get_mut("hip_device").unwrap() += "\t.file\t1 \"/home/ann/gpu\" \"saxpy.hip\"\n";
    let sandbox = Sandbox::indexed(&[row]);
    let summary = clean(&sandbox, "out", &["--redact"]);
    assert_eq!(summary["redacted"], json!({"email_addresses": 1, "home_paths": 2}));
    let cleaned = &table(&sandbox.path("cleaned"), "train")[0];
    assert!(cleaned["cuda_source"].as_str().unwrap().ends_with("<xxxxxxxxxxxxxxx>, C:\\Users\\_______\\gpu\n"));

    sandbox.run(["index", "cleaned", "-o", "again"]).succeeds();
    assert_eq!(sandbox.table("findings").len(), table(&sandbox.path("again"), "findings").len() + 3);
    assert_eq!(sandbox.table("pairs"), table(&sandbox.path("again"), "pairs"));
}

#[test]
fn a_limited_index_is_cleaned_as_far_as_it_goes_and_a_changed_input_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.jsonl",
        (0..40).map(|n| format!("{}\n", json!({"filename": n, "cuda_source": "int a;"}))).collect::<String>(),
    );
    sandbox.run(["index", "in.jsonl", "-o", "out", "--limit", "21"]).succeeds();
    clean(&sandbox, "out", &["--keep-duplicates"]);
    let kept: Vec<Value> = table(&sandbox.path("cleaned"), "train").iter().map(|row| row["filename"].clone()).collect();
    assert_eq!(kept, (0..21).map(|n| json!(n)).collect::<Vec<_>>());
    sandbox.write("in.jsonl", "{\"cuda_source\": \"int b;\"}");
    sandbox.run(["clean", "out", "-o", "cleaned"]).fails(1, &["in.jsonl", "has changed"]);
    assert_eq!(table(&sandbox.path("cleaned"), "train").len(), 21);
}

/// A name, and its content.
type File<'a> = (&'a str, &'a [u8]);

/// A sandbox with these files, indexed into `out` in their order.
fn indexed_files(files: &[File]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, content)| sandbox.write(name, content));
    sandbox.run(["index", "-o", "out"].into_iter().chain(files.iter().map(|(name, _)| *name))).succeeds();
    sandbox
}

#[test]
fn redaction_reaches_text_of_every_type_and_depth() {
    const SECRET: &str = "ann@lab.example /home/ann/a.cu";
    let mut list = ListBuilder::new(StringViewBuilder::new());
    let mut map = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
    for _ in 0..2 {
        list.append_value([Some(SECRET)]);
        map.keys().append_value(SECRET);
        map.values().append_value("kept");
        map.append(true).unwrap();
    }
    let binary = [b"\0\xff", SECRET.as_bytes()].concat();
    let columns: [(&str, ArrayRef); 4] = [
        ("cuda_source", Arc::new(StringArray::from(vec!["int a;"; 2]))),
        ("list", Arc::new(list.finish())),
        ("map", Arc::new(map.finish())),
        ("view", Arc::new(BinaryViewArray::from(vec![&binary[..]; 2]))),
    ];
    let sandbox = Sandbox::new();
    write_parquet_with(&sandbox.path("a.parquet"), &RecordBatch::try_from_iter(columns).unwrap(), Default::default());
    sandbox.write("b.jsonl", json!({"cuda_source": "void b();", "chat": [{"meta": {"by": SECRET}}]}).to_string());
    sandbox.run(["index", "a.parquet", "b.jsonl", "-o", "out"]).succeeds();
    // The second row is a copy, and is neither written nor counted.
    assert_eq!(clean(&sandbox, "out", &["--redact"])["redacted"], json!({"email_addresses": 4, "home_paths": 4}));
    let shown = format!("{:?}", batch(&sandbox.path("cleaned/train/part-00000.parquet")).columns());
    assert!(!shown.contains("ann") && !shown.contains("97, 110, 110") && shown.contains("kept"), "{shown}");

    let keyed = indexed_files(&[("a.jsonl", br#"{"cuda_source": "int a;", "commits": {"ann@lab.example": 3}}"#)]);
    keyed.run(["clean", "out", "-o", "cleaned", "--redact"]).fails(1, &["\"commits\"", "cannot be blanked"]);
}

#[test]
fn the_spellings_of_a_column_are_joined_unless_a_row_has_both() {
    let first = br#"{"cuda_source": "int a;", "n": 1, "N": 2}
                    {"CUDA Source": "void b();", "n": 3, "N": 4}"#;
    let sandbox = indexed_files(&[("a.jsonl", first), ("b.jsonl", br#"{"CUDA_SOURCE": "char c[2];", "N": 5}"#)]);
    clean(&sandbox, "out", &[]);
    let wanted = [
        json!({"cuda_source": "int a;", "n": 1, "N": 2}),
        json!({"cuda_source": "void b();", "n": 3, "N": 4}),
        json!({"cuda_source": "char c[2];", "n": null, "N": 5}),
    ];
    assert_eq!(table(&sandbox.path("cleaned"), "train"), wanted);
}

#[test]
fn a_value_that_would_change_is_refused_with_its_column() {
    let (id, fraction) =
        (r#"{"cuda_source": "int a;", "id": 4611686018427387905}"#, r#"{"cuda_source": "f();", "id": 1.5}"#);
    let both = format!("{id}\n{fraction}");
    let cases: [(&[File], [&str; 2]); 5] = [
        (&[("a.jsonl", id.as_bytes()), ("b.jsonl", fraction.as_bytes())], ["\"id\"", "rounded"]),
        (&[("a.jsonl", both.as_bytes())], ["\"id\"", "rounded"]),
        (&[("a.jsonl", br#"{"cuda_source": "int a;", "note": "\ud83d"}"#)], ["\"note\"", "surrogate"]),
        (&[("a.csv", b"cuda_source,note\nint a;,caf\xe9\n")], ["\"note\"", "not UTF-8"]),
        (&[("a.cu", b"__global__ void k() {} // caf\xe9\n")], ["\"cuda_source\"", "--drop-findings invalid_utf8"]),
    ];
    for (files, words) in cases {
        let sandbox = indexed_files(files);
        sandbox.run(["clean", "out", "-o", "cleaned"]).fails(1, &words);
        assert!(!sandbox.path("cleaned").exists());
    }
    let latin_1 = indexed_files(cases[4].0);
    assert_eq!(clean(&latin_1, "out", &["--drop-findings", "invalid_utf8"])["dropped"]["invalid_utf8"]["rows"], 1);
}

#[test]
fn unusual_numbers_keep_their_values() {
    let line = br#"{"cuda_source": "int a;", "x": 0.9856906946328695, "y": -Infinity, "id": 123456789012345678901234, "e": {}}"#;
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", line);
    let columns: [(&str, ArrayRef); 2] =
        [("cuda_source", Arc::new(StringArray::from(vec!["f();"]))), ("x", Arc::new(Float32Array::from(vec![0.1])))];
    write_parquet_with(&sandbox.path("b.parquet"), &RecordBatch::try_from_iter(columns).unwrap(), Default::default());
    sandbox.run(["index", "a.jsonl", "b.parquet", "-o", "out"]).succeeds();
    clean(&sandbox, "out", &[]);
    let rows = table(&sandbox.path("cleaned"), "train");
    assert_eq!([&rows[0]["x"], &rows[1]["x"]], [0.985_690_694_632_869_5, f64::from(0.1_f32)]);
    assert_eq!([&rows[0]["id"], &rows[0]["e"]], ["123456789012345678901234", "{}"]);
    assert!(format!("{:?}", batch(&sandbox.path("cleaned/train/part-00000.parquet"))["y"]).contains("-inf"));
}

#[test]
fn loose_files_keep_their_headers_for_the_next_index() {
    let sandbox = Sandbox::new();
    sandbox.write("in/main.cu", "#include \"kernel.cuh\"\nint main() { k<<<1, 1>>>(); }\n");
    sandbox.write("in/kernel.cuh", "\n__global__ void k() {}\n");
    sandbox.run(["index", "in", "-o", "out"]).succeeds();
    clean(&sandbox, "out", &[]);
    sandbox.run(["index", "cleaned", "-o", "again"]).succeeds();
    assert_eq!(sandbox.table("pairs")[0]["cuda_source_header"], "kernel.cuh");
    assert_eq!(table(&sandbox.path("again"), "pairs"), sandbox.table("pairs"));
}
