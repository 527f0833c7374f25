use serde_json::{Value, json};

use super::{edited, pick};
use crate::harness::{Sandbox, data, demo_index, demo_key, demo_row, table};

/// Every kernel of the key has one record, with its twin, origin, source line and registration.
fn agrees_with(key: &[Value], pairs: &[Value]) {
    for row in key {
        let listed =
            || pairs.iter().filter(|pair| pair["filename"] == row["filename"] && pair["status"] != "source_only");
        let kernels = row["kernels"].as_array().unwrap();
        assert_eq!(listed().count(), kernels.len(), "{}", row["program"]);
        for kernel in kernels {
            let symbols = json!([kernel["cuda"]["symbol"], kernel["hip"]["symbol"]]);
            let pair = listed().find(|pair| pick(pair, &["cuda_symbol", "hip_symbol"]) == symbols);
            let pair = pair.unwrap_or_else(|| panic!("{symbols} is not a pair"));
            for side in ["cuda", "hip"].into_iter().filter(|&side| kernel[side].is_object()) {
                let (line, registered) = (&kernel[side]["line"], &kernel[side]["registered"]);
                let columns = ["origin", &format!("{side}_source_line"), &format!("{side}_host_registered")];
                let origin = if line.is_null() { "library" } else { "user" };
                assert_eq!(pick(pair, &columns), json!([origin, line, registered]), "{symbols}");
                assert!(pair[format!("{side}_host_stub")].is_string(), "{symbols}");
            }
        }
    }
}

#[test]
fn the_demo_agrees_with_the_vendors_tools() {
    agrees_with(&demo_key(), &table(demo_index(), "pairs"));
}

#[test]
fn lambdas_and_overloads_agree_with_the_vendors_tools() {
    let sandbox = Sandbox::new();
    sandbox.run(["index", data("program/twins.parquet").to_str().unwrap(), "-o", "out"]).succeeds();
    let key = std::fs::read_to_string(data("program/twins.key.jsonl")).unwrap();
    let key: Vec<Value> = key.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    agrees_with(&key, &sandbox.table("pairs"));
    assert!(sandbox.table("rows").iter().all(|row| row["usable"] == true));
}

#[test]
fn shared_memory_from_source_is_what_cuobjdump_states() {
    let (pairs, mut compared) = (table(demo_index(), "pairs"), 0);
    for row in demo_key() {
        for kernel in row["kernels"].as_array().unwrap().iter().map(|kernel| &kernel["cuda"]) {
            let is_it = |pair: &&Value| pair["filename"] == row["filename"] && pair["cuda_symbol"] == kernel["symbol"];
            if let Some(bytes) = pairs.iter().find(is_it).and_then(|pair| pair["sass_shared_bytes"].as_u64()) {
                assert_eq!(bytes, kernel["shared_bytes"], "{}", kernel["symbol"]);
                compared += usize::from(bytes > 0);
            }
        }
    }
    assert!(compared >= 3);
}

#[test]
fn a_kernel_from_a_private_header_is_the_users_and_an_unused_template_is_source_only() {
    let source = "#include \"includes.h\"\ntemplate <class T> __global__ void unused(T *v) {}\n";
    let sandbox =
        Sandbox::indexed(&[edited("saxpy_bandwidth", "a", &[("cuda_source", source), ("hip_source", source)])]);
    let columns = ["status", "origin", "cuda_source_line", "hip_host_registered", "usable"];
    let pairs: Value = sandbox.table("pairs").iter().map(|pair| pick(pair, &columns)).collect();
    assert_eq!(pairs, json!([["paired", "user", null, true, true], ["source_only", "user", 2, null, true]]));
}

#[test]
fn absent_and_cut_host_cells_leave_registration_unknown() {
    let host = &demo_row("saxpy_bandwidth")["cuda_host"];
    let cells = [("cuda_host", &host[..host.len() / 3]), ("hip_host", "")];
    let pairs = Sandbox::indexed(&[edited("saxpy_bandwidth", "a", &cells)]).table("pairs");
    assert_eq!(pick(&pairs[0], &["cuda_host_registered", "hip_host_registered"]), json!([null, null]));
}
