//! `--shard` and `merge`, and the same three steps in the library.

use std::process::Stdio;

use warpwave_index::{Control, Error, Options, Plan, Source};

use super::{assert_same, corpus, run};
use crate::harness::json;

#[test]
fn concurrent_shards_and_a_merge_equal_a_plain_run() {
    let sandbox = corpus(7);
    let start = |shard| sandbox.command(["index", "in", "-o", "out", "--shard", shard]).stdout(Stdio::null()).spawn();
    // A scheduler may start one shard twice.
    for mut shard in ["0/3", "1/3", "2/3", "2/3"].map(|shard| start(shard).unwrap()) {
        assert!(shard.wait().unwrap().success());
    }
    assert!(!sandbox.path("out/manifest.json").exists());
    run(&sandbox, "index in -o plain").succeeds();
    for _ in 0..2 {
        run(&sandbox, "merge out").succeeds();
        assert_same(&sandbox.path("plain"), &sandbox.path("out"), &[]);
    }
    assert_eq!(json(&sandbox.path("plain/manifest.json")), json(&sandbox.path("out/manifest.json")));
}

#[test]
fn merge_names_each_missing_shard() {
    let sandbox = corpus(3);
    run(&sandbox, "index in -o out --shard 0/4").succeeds();
    run(&sandbox, "index in -o out --shard 2/4").succeeds();
    run(&sandbox, "merge out").fails(1, &["shards 1/4, 3/4;"]);
    run(&sandbox, "index in -o out --shard 1/4").succeeds();
    run(&sandbox, "index in -o out --shard 3/4").succeeds();
    std::fs::remove_file(sandbox.path("out/rows/part-0000002-0000000000.parquet")).unwrap();
    run(&sandbox, "merge out").fails(1, &["shard 2/4;"]);
    run(&sandbox, "index in -o out --shard 0/1").succeeds();
    run(&sandbox, "merge out").succeeds();
}

#[test]
fn a_plan_can_be_sent_elsewhere_and_run_in_any_order() {
    let (sandbox, control) = (corpus(3), &mut Control::default());
    let out = sandbox.path("out");
    let plan = warpwave_index::plan(&[Source::Path(sandbox.path("in"))], &out, &Options::default(), control).unwrap();
    let plan: Plan = serde_json::from_str(&serde_json::to_string(&plan).unwrap()).unwrap();
    assert_eq!(warpwave_index::run(&plan, [2, 0], control).unwrap().rows, 4);
    assert!(matches!(warpwave_index::finish(&out, control), Err(Error::Unfinished { .. })));
    assert_eq!(warpwave_index::run(&plan, 0..plan.pieces(), control).unwrap().rows, 2);
    warpwave_index::finish(&out, control).unwrap();
    run(&sandbox, "index in -o plain").succeeds();
    assert_same(&sandbox.path("plain"), &out, &[]);
}
