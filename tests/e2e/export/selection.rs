//! Which kernels are taken, and into which split.

use std::collections::{BTreeMap, BTreeSet};

use super::Export;
use crate::harness::{Row, Sandbox, demo_index, demo_row, table, write_parquet};

#[test]
fn errors_always_go_and_duplicates_unless_they_are_wanted() {
    let (plain, with_copies) = (Export::of_demo(&[]), Export::of_demo(&["--keep-duplicates"]));
    for copy in ["letter_frequency_exact", "fir_filter_streams_reformatted"] {
        assert!(!plain.column("filename").contains(&copy) && with_copies.column("filename").contains(&copy));
    }
    let pairs = table(demo_index(), "pairs");
    let sound = pairs.iter().filter(|pair| pair["usable"] == true && pair["status"] == "paired");
    assert_eq!(with_copies.examples.len(), sound.count());
    assert!(!with_copies.column("filename").contains(&"connected_components_cut_sass"));
    assert!(["its row has an error", "its row is a duplicate"].iter().all(|reason| plain.stdout.contains(reason)));
}

/// A row without source that has the listings of two programs.
fn joined(name: &str, programs: [&str; 2]) -> Row {
    let rows = programs.map(demo_row);
    let cell = |column: &str| (column.to_owned(), rows.iter().map(|row| &*row[column]).collect());
    Row::from([("filename".into(), name.into()), cell("cuda_device"), cell("hip_device")])
}

#[test]
fn copies_and_rows_that_share_a_kernel_share_a_split_at_every_seed() {
    let names = ["letter_frequency", "letter_frequency_exact", "lab3_tiled_matmul", "floyd_warshall"];
    let others = ["saxpy_bandwidth", "fir_filter_streams", "reduce_variants", "warp_shuffles_and_votes"];
    let mut rows: Vec<Row> = names.into_iter().chain(others).map(demo_row).collect();
    rows.push(joined("both", ["lab3_tiled_matmul", "floyd_warshall"]));
    let sandbox = Sandbox::indexed(&rows);
    let mut seen = BTreeSet::new();
    for seed in 0..8 {
        let export =
            Export::of(&sandbox, "out", &["--keep-duplicates", "--split", "1,1,1", "--seed", &seed.to_string()]);
        let splits: BTreeSet<_> = export.column("filename").into_iter().zip(export.column("split")).collect();
        assert_eq!(splits.len(), rows.len(), "each row is in one split");
        let splits: BTreeMap<_, _> = splits.into_iter().collect();
        assert_eq!(splits[names[0]], splits[names[1]]);
        assert_eq!([splits[names[2]], splits[names[3]]], [splits["both"]; 2]);
        seen.insert(format!("{splits:?}"));
    }
    assert!(seen.len() > 2, "the seed matters");
}

#[test]
fn splits_depend_on_neither_threads_nor_task_nor_filters() {
    let all = Export::of_demo(&["--split", "2,1,1", "--threads", "3"]);
    assert_eq!(all.examples, Export::of_demo(&["--split", "50,25,25", "--threads", "1", "--memory", "1M"]).examples);
    let splits: BTreeMap<_, _> = all.column("filename").into_iter().zip(all.column("split")).collect();
    assert_eq!(splits.values().collect::<BTreeSet<_>>().len(), 3);
    let some = Export::of_demo(&["--split", "2,1,1", "--task", "hip-to-cuda", "--max-instructions", "60"]);
    assert!(some.dropped("instructions") > 0 && !some.examples.is_empty());
    assert!(some.column("filename").into_iter().zip(some.column("split")).all(|(row, split)| splits[row] == split));
}

#[test]
fn what_a_benchmark_has_is_left_out_with_its_copies() {
    let names = ["fir_filter_streams", "fir_filter_streams_reformatted", "saxpy_bandwidth", "lab3_tiled_matmul"];
    let sandbox = Sandbox::indexed(&names.map(demo_row));
    let benchmark = [demo_row("fir_filter_streams"), joined("both", ["lab3_tiled_matmul", "floyd_warshall"])];
    write_parquet(&sandbox.path("benchmark.parquet"), &benchmark);
    sandbox.run(["index", "benchmark.parquet", "-o", "benchmark"]).succeeds();
    let export = Export::of(&sandbox, "out", &["--against", "benchmark", "--keep-duplicates"]);
    assert_eq!(export.column("filename").into_iter().collect::<BTreeSet<_>>(), BTreeSet::from(["saxpy_bandwidth"]));
    assert!(export.dropped("benchmark") >= 3);
}

#[test]
fn filters_drop_for_their_own_reason() {
    let sandbox = Sandbox::indexed(&[demo_row("lab3_tiled_matmul")]);
    let pair = &sandbox.table("pairs")[0];
    let counts = ["sass_instructions", "amdgcn_instructions"].map(|side| pair[side].as_u64().unwrap());
    let (least, most) = (counts[0].min(counts[1]), counts[0].max(counts[1]));
    let fits = format!("--min-instructions={least} --max-instructions={most} --arch=sm_80,sm_89 --origin=user");
    assert_eq!(Export::of(&sandbox, "out", &fits.split(' ').collect::<Vec<_>>()).examples.len(), 1);
    for (option, reason) in [
        ("--origin=library", "origin"),
        ("--arch=sm_89,gfx90a", "architecture"),
        (&format!("--min-instructions={}", least + 1), "instructions"),
        (&format!("--max-instructions={}", most - 1), "instructions"),
        ("--max-lines=20", "lines"),
    ] {
        assert_eq!(Export::of(&sandbox, "out", &[option]).dropped(reason), 1, "{option}");
    }
}

#[test]
fn a_row_without_source_has_machine_code_only() {
    let mut opencl = demo_row("floyd_warshall");
    opencl.retain(|column, _| column.ends_with("_device") || column == "filename");
    let sandbox = Sandbox::indexed(&[opencl, demo_row("lab3_tiled_matmul")]);
    assert!(Export::of(&sandbox, "out", &[]).column("filename").contains(&"floyd_warshall"));
    let sources = Export::of(&sandbox, "out", &["--task", "cuda-to-hip"]);
    assert!(sources.column("filename") == ["lab3_tiled_matmul"] && sources.dropped("no_text") > 0);

    let findings = sandbox.table("findings");
    let finding = findings.iter().find(|finding| finding["filename"] == "floyd_warshall").unwrap();
    for name in ["check", "severity"] {
        let export = Export::of(&sandbox, "out", &["--drop-findings", finding[name].as_str().unwrap()]);
        assert!(!export.column("filename").contains(&"floyd_warshall") && export.dropped("finding") > 0);
    }
}

#[test]
fn a_template_is_one_source_example() {
    let export = Export::of_demo(&["--task", "cuda-to-hip", "--keep-duplicates"]);
    let distinct: BTreeSet<_> = export.column("filename").into_iter().zip(export.column("input")).collect();
    assert!(distinct.len() == export.examples.len() && export.dropped("same_definition") > 0);
}

#[test]
fn a_kernel_that_is_ruled_out_is_replaced_by_its_copy_in_a_duplicate_row() {
    let sound = demo_row("vector_type_parameters");
    let mut flushing = sound.clone();
    *flushing.get_mut("hip_device").unwrap() = sound["hip_device"].replacen("denorm_mode_32 3", "denorm_mode_32 0", 1);
    let sandbox = Sandbox::indexed(&[flushing, sound]);
    let all = Export::of(&sandbox, "out", &[]).examples.len();
    let export = Export::of(&sandbox, "out", &["--drop-findings", "one_sided_flush"]);
    assert_eq!((export.dropped("finding"), export.examples.len()), (1, all));
    assert_eq!(export.examples.iter().filter(|example| example["row_id"] == 1).count(), 1);
}

#[test]
fn a_large_export_runs_what_will_be_judged_and_says_how_much_it_did_not() {
    let mut odd = demo_row("saxpy_bandwidth");
    *odd.get_mut("hip_device").unwrap() = odd["hip_device"].replace("global_store_b32", "image_made_up");
    let in_split = |row: &Row, split: &str| row.clone().into_iter().chain([("split".into(), split.into())]).collect();
    let mut rows: Vec<Row> = vec![in_split(&demo_row("lab3_tiled_matmul"), "train"); 101];
    rows.extend([in_split(&odd, "test"), in_split(&demo_row("floyd_warshall"), "test")]);
    let sandbox = Sandbox::indexed(&rows);
    let marks = |export: &Export, split: &str| {
        let own = export.examples.iter().filter(|example| example["split"] == split);
        Vec::from_iter(BTreeSet::from_iter(own.map(|example| example["judgeable"].as_bool())))
    };
    let plain = Export::of(&sandbox, "out", &["--keep-duplicates"]);
    assert_eq!([marks(&plain, "train"), marks(&plain, "test")], [vec![None], vec![Some(false), Some(true)]]);
    assert!(plain.stdout.contains("101  were not tested"), "{}", plain.stdout);
    let tested = Export::of(&sandbox, "out", &["--keep-duplicates", "--drop-unjudgeable"]);
    assert_eq!([marks(&tested, "train"), marks(&tested, "test")], [[Some(true)]; 2]);
}

#[test]
fn an_output_that_cannot_be_run_is_marked_and_can_be_left_out() {
    let mut odd = demo_row("saxpy_bandwidth");
    *odd.get_mut("hip_device").unwrap() = odd["hip_device"].replace("global_store_b32", "image_made_up");
    let sandbox = Sandbox::indexed(&[odd, demo_row("floyd_warshall")]);
    let marks = |options: &[&str]| {
        let export = Export::of(&sandbox, "out", options);
        [0, export.examples.len() - 1].map(|place| export.examples[place]["judgeable"].as_bool())
    };
    assert_eq!(marks(&[]), [Some(false), Some(true)]);
    assert_eq!(marks(&["--task", "amdgcn-to-sass"]), [Some(true), Some(true)]);
    assert_eq!(Export::of(&sandbox, "out", &["--drop-unjudgeable"]).dropped("unjudgeable"), 1);
}
