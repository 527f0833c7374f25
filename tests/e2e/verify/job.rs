//! Verdicts as part of a job and of the commands that read its folder.

use crate::harness::{Sandbox, demo_index, demo_rows, json, table, write_parquet};

#[test]
fn only_a_run_finds_the_demos_mistranslation() {
    let sandbox = Sandbox::new();
    let summary = sandbox.run(["index", "--demo", "-o", "out", "--verify"]).succeeds().stdout;
    assert!(summary.contains("verdicts ") && summary.contains(", 2 differs"), "{summary}");
    assert!(summary.contains("the commonest unknown is \""), "{summary}");
    let verdicts = sandbox.table("verdicts");
    assert!(verdicts.iter().all(|it| it["explanation"].is_string() == (it["verdict"] == "unknown")));
    let differing: Vec<_> = verdicts.iter().filter(|verdict| verdict["verdict"] == "differs").collect();
    assert_eq!([&differing[0]["filename"], &differing[0]["name"]], ["histogram_equalize", "BuildLookupTable(int)"]);
    assert_eq!(json(&sandbox.path("out/manifest.json"))["counts"]["verdicts_by_verdict"]["differs"], differing.len());

    assert!(!demo_index().join("verdicts").exists());
    assert!(table(demo_index(), "findings").iter().all(|finding| finding["filename"] != "histogram_equalize"));
    let shown = sandbox.run(["show", "out", "BuildLookupTable"]).succeeds().stdout;
    assert!(shown.contains("differs") && shown.contains("variable d_lut"), "{shown}");

    sandbox.run(["export", "out", "-o", "examples", "--verified", "--split", "1,0,0", "--keep-duplicates"]).succeeds();
    let usable = sandbox.table("pairs").into_iter().filter(|pair| pair["usable"] == true);
    let key = |record: &serde_json::Value| (record["row_id"].as_i64(), record["pair_id"].as_i64());
    let is_same = |pair: &_| verdicts.iter().any(|it| it["verdict"] == "same" && key(it) == key(pair));
    let mut exported: Vec<_> = table(&sandbox.path("examples"), "train").iter().map(key).collect();
    exported.sort();
    assert_eq!(exported, usable.filter(is_same).map(|pair| key(&pair)).collect::<Vec<_>>());
}

#[test]
fn an_index_without_verdicts_cannot_be_filtered_by_them() {
    let (sandbox, index) = (Sandbox::new(), demo_index().to_str().unwrap());
    sandbox.run(["export", index, "-o", "examples", "--verified"]).fails(2, &["--verify"]);
}

#[test]
fn verdicts_do_not_depend_on_threads_or_shards_and_a_job_is_not_resumed_without_them() {
    let sandbox = Sandbox::new();
    for (number, rows) in demo_rows()[..6].chunks(2).enumerate() {
        write_parquet(&sandbox.path(format!("in/{number}.parquet")), rows);
    }
    sandbox.run(["index", "in", "-o", "out", "--verify", "--threads", "1"]).succeeds();
    for shard in ["1/2", "0/2"] {
        sandbox.run(["index", "in", "-o", "sharded", "--verify", "--threads", "3", "--shard", shard]).succeeds();
    }
    sandbox.run(["merge", "sharded"]).succeeds();
    assert!(sandbox.table("verdicts").len() > 6);
    assert_eq!(table(&sandbox.path("sharded"), "verdicts"), sandbox.table("verdicts"));
    sandbox.run(["index", "in", "-o", "out"]).fails(1, &["--verify"]);
    sandbox.run(["index", "in", "-o", "out", "--verify", "--seed", "1"]).fails(1, &["--seed"]);
    sandbox.run(["index", "in", "-o", "seeded", "--seed", "1"]).fails(2, &["--verify"]);
    sandbox.run(["index", "in", "-o", "seeded", "--verify", "--seed", "1"]).succeeds();
    assert_ne!(table(&sandbox.path("seeded"), "verdicts"), sandbox.table("verdicts"));
}
