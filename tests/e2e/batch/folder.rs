//! What a job leaves in its folder, and which folders it refuses.

use std::fs::File;

use warpwave_index::{Error, Index};

use super::{column, corpus, run};
use crate::harness::{Sandbox, demo_index, demo_rows, json, table};

#[test]
fn the_demo_has_thirty_pairs_and_its_manifest_counts_every_table() {
    let manifest = json(&demo_index().join("manifest.json"));
    assert_eq!(manifest["format_version"], 3);
    assert_eq!(manifest["counts"]["rows"], demo_rows().len());
    assert!(manifest["counts"]["pairs_by_status"]["paired"].as_u64().unwrap() >= 30);
    let on_request = ["instructions", "verdicts", "alignments", "block_alignments"];
    for info in warpwave_index::tables().iter().filter(|info| !on_request.contains(&info.name)) {
        assert_eq!(manifest["counts"][info.name], table(demo_index(), info.name).len(), "{}", info.name);
    }
    assert!(on_request.iter().all(|name| !demo_index().join(name).exists()));
    assert!(demo_index().join("report.html").exists() && demo_index().join("report.json").exists());
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let sandbox = corpus(1);
    sandbox.write("out/manifest.json", "{\"name\": \"a web app\"}");
    for line in ["index in -o out", "index in -o out --overwrite", "index in -o out --shard 0/2"] {
        run(&sandbox, line).fails(1, &["not a warpwave folder"]);
    }
    run(&sandbox, "merge out").fails(1, &["no job"]);
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1);
}

#[test]
fn overwriting_removes_the_old_tables_and_keeps_the_users_files() {
    let sandbox = corpus(2);
    run(&sandbox, "index in -o out --instructions").succeeds();
    assert!(!sandbox.table("instructions").is_empty());
    sandbox.write("out/notes.txt", "mine");
    run(&sandbox, "index in/01.parquet -o out --overwrite").succeeds();
    assert_eq!(column(&sandbox, "input"), serde_json::json!(["01.parquet", "01.parquet"]));
    assert!(sandbox.path("out/notes.txt").exists() && !sandbox.path("out/instructions").exists());
}

#[test]
fn a_folder_that_another_job_holds_is_refused() {
    let sandbox = corpus(1);
    run(&sandbox, "index in -o out --shard 0/2").succeeds();
    let running_shard = File::open(sandbox.path("out/.warpwave/lock")).unwrap();
    running_shard.lock_shared().unwrap();
    run(&sandbox, "index in -o out --shard 1/2").succeeds();
    for line in ["index in -o out", "index in -o out --overwrite", "merge out"] {
        run(&sandbox, line).fails(1, &["another warpwave job"]);
    }
}

#[test]
fn a_reader_refuses_unfinished_newer_and_incomplete_folders() {
    let sandbox = corpus(2);
    run(&sandbox, "index in -o out --shard 0/1").succeeds();
    assert!(matches!(Index::open(sandbox.path("out")), Err(Error::Unfinished { .. })));
    run(&sandbox, "merge out").succeeds();
    let index = Index::open(sandbox.path("out")).unwrap();
    std::fs::remove_file(&index.parts("rows").unwrap()[0]).unwrap();
    assert!(index.scan("rows", &["row_id"]).unwrap().last().unwrap().is_err());
    sandbox.write("out/manifest.json", "{\"format_version\": 4}");
    assert!(Index::open(sandbox.path("out")).unwrap_err().to_string().contains("format version 4"));
}

#[test]
fn rows_are_found_again_unless_their_input_is_gone_or_changed() {
    let rows = super::small_rows(3);
    let sandbox = Sandbox::indexed(&rows);
    let index = Index::open(sandbox.path("out")).unwrap();
    let sources = |moved_to: &[_]| {
        let mut sources = Vec::new();
        let read = index.read_rows(&[2, 0], moved_to, |_, row| {
            sources
                .push(String::from_utf8(row.bytes(warpwave_schema::ColumnName::CudaSource).unwrap().into()).unwrap());
            Ok::<_, Error>(())
        });
        read.map(|()| sources).map_err(|error| error.to_string())
    };
    let expected = Ok(vec![rows[0]["cuda_source"].clone(), rows[2]["cuda_source"].clone()]);
    assert_eq!(sources(&[]), expected);
    std::fs::rename(sandbox.path("in.parquet"), sandbox.path("renamed.parquet")).unwrap();
    assert!(sources(&[]).unwrap_err().contains("has moved"));
    crate::harness::write_parquet(&sandbox.path("in.parquet"), &rows[1..]);
    assert!(sources(&[]).unwrap_err().contains("has changed"));
    assert_eq!(sources(&[sandbox.path("")]), expected);
}
