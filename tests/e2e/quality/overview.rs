//! The `overview` table.

use serde_json::{Value, json};

use crate::harness::{Sandbox, demo_index, demo_row, json, table, write_parquet};

#[test]
fn it_has_the_figures_of_pairs_and_the_fates_of_the_report() {
    let (overview, pairs) = (table(demo_index(), "overview"), table(demo_index(), "pairs"));
    assert!(overview.len() == pairs.len() && overview[0].as_object().unwrap().len() <= 27);
    let renamed = [("amdgcn_registers", "amdgcn_vgprs"), ("amdgcn_shared_bytes", "amdgcn_lds_bytes")];
    for (short, long) in overview.iter().zip(&pairs) {
        for (name, value) in short.as_object().unwrap().iter().filter(|(name, _)| long.get(name).is_some()) {
            assert_eq!(value, &long[name], "{name}");
        }
        assert!(renamed.iter().all(|(ours, theirs)| short[ours] == long[theirs]));
        assert!(!short["kernel"].as_str().unwrap().contains('('));
        assert_eq!(short["kept"] == true, short["dropped_because"].is_null());
        assert!(short["verdict"].is_null() && short["sass_flops_per_byte"].is_null());
    }
    let count = |reason: Value| overview.iter().filter(|record| record["dropped_because"] == reason).count();
    assert_eq!(json(&demo_index().join("report.json"))["summary"]["surviving_pairs"], count(Value::Null));
    assert!(["error", "copy", "unpaired"].into_iter().all(|reason| count(reason.into()) > 0));
}

#[test]
fn a_pair_that_was_run_has_its_verdict_and_its_flops_for_each_byte() {
    let mut row = demo_row("saxpy_bandwidth");
    row.insert("split".into(), "test".into());
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in.parquet"), &[row]);
    sandbox.run(["index", "in.parquet", "-o", "out", "--verify"]).succeeds();
    let record = &sandbox.table("overview")[0];
    let found = ["kernel", "split", "verdict", "kept"].map(|name| record[name].clone());
    assert_eq!(found, [json!("saxpy"), json!("test"), json!("same"), json!(true)]);
    // A multiply-add for two loads and a store of four bytes.
    assert_eq!([&record["sass_flops_per_byte"], &record["amdgcn_flops_per_byte"]], [2.0 / 12.0; 2]);
}
