//! `warpwave verify A B`.

use serde_json::Value;

use super::row;
use crate::harness::Sandbox;

fn files(program: &str) -> Sandbox {
    let (sandbox, row) = (Sandbox::new(), row(program));
    for (name, column) in
        [("a.sass", "cuda_device"), ("b.s", "hip_device"), ("a.cu", "cuda_source"), ("host.s", "cuda_host")]
    {
        sandbox.write(name, &row[column]);
    }
    sandbox
}

fn only_kernel(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    let printed: Value =
        serde_json::from_str(&sandbox.run([&["verify", "--json"], arguments].concat()).stdout).unwrap();
    assert_eq!(printed["kernels"].as_array().unwrap().len(), 1);
    printed["kernels"][0].clone()
}

#[test]
fn a_difference_is_shown_and_fails_the_command_in_either_order() {
    let sandbox = files("faulty");
    for [a, b] in [["a.sass", "b.s"], ["b.s", "a.sass"]] {
        let printed = sandbox.run(["verify", a, b, "--kernel", "wrong_sign"]).fails(1, &["1 kernel differs"]).stdout;
        for part in ["differs  wrong_sign(", "element 0 of argument 2 is", "STG.E", "global_store_b32", "<<<1, 64>>>("]
        {
            assert!(printed.contains(part), "{part} in {printed}");
        }
    }
}

#[test]
fn listings_of_one_vendor_are_compared_too() {
    let sandbox = files("faulty");
    for name in ["a.sass", "b.s"] {
        let printed = sandbox.run(["verify", name, name]).succeeds().stdout;
        assert!(
            printed.contains("same     wrong_weight") && printed.contains("same     wrong_with_variables"),
            "{printed}"
        );
    }
    let row = row("faulty");
    sandbox.write("changed.sass", row["cuda_device"].replace("FFMA R", "FFMA.SAT R"));
    assert_eq!(only_kernel(&sandbox, &["a.sass", "changed.sass", "--kernel", "wrong_sign"])["verdict"], "differs");
    sandbox.write("hasty.s", row["hip_device"].replace("s_waitcnt vmcnt(0)", "s_nop 0"));
    let hasty = only_kernel(&sandbox, &["b.s", "hasty.s", "--kernel", "wrong_sign"]);
    assert_eq!(hasty["reason"], "use of a load before its wait on one side");
}

#[test]
fn a_kernel_that_never_ends_where_the_other_does_is_not_the_same() {
    let sandbox = files("faulty");
    sandbox
        .write("spin.s", row("faulty")["hip_device"].replace("\ts_endpgm", ".Lspin:\n\ts_branch .Lspin\n\ts_endpgm"));
    let kernel = only_kernel(&sandbox, &["b.s", "spin.s", "--kernel", "wrong_sign"]);
    assert_eq!([&kernel["verdict"], &kernel["reason"]], ["unknown", "step limit on one side"]);
}

#[test]
fn the_source_the_host_and_the_block_are_used() {
    let sandbox = files("sound");
    let literal = ["a.sass", "b.s", "--kernel", "double_literal"];
    assert_eq!(only_kernel(&sandbox, &literal)["reason"], "missing constant bank 2");
    assert_eq!(only_kernel(&sandbox, &[&literal[..], &["--host", "host.s"]].concat())["verdict"], "same");
    let launch = |more: &[&str]| {
        let kernel = only_kernel(&sandbox, &[&["a.sass", "b.s", "--kernel", "assumes"], more].concat());
        kernel["launch"].as_str().unwrap().to_owned()
    };
    assert_eq!(launch(&["--source", "a.cu"]), "<<<4, 96>>>");
    assert!(launch(&["--block", "96"]).starts_with("<<<2, 96"));
}

#[test]
fn a_missing_barrier_counts_only_in_a_block_that_the_source_launches() {
    let (sandbox, row) = (files("sound"), row("sound"));
    sandbox.write("racy.s", row["hip_device"].replace("s_barrier", "s_nop 0"));
    sandbox.write("one_warp.cu", row["cuda_source"].replace("<<<4, 96>>>", "<<<4, 32>>>"));
    let with = |source| only_kernel(&sandbox, &["a.sass", "racy.s", "--kernel", "assumes", "--source", source]);
    assert_eq!(with("a.cu")["reason"], "race in shared memory on one side");
    assert_eq!(with("one_warp.cu")["verdict"], "unknown");
}

#[test]
fn a_counterexample_is_saved_for_run_and_verify_to_replay() {
    let sandbox = files("faulty");
    for kernel in ["wrong_sign", "wrong_weight", "wrong_with_variables", "lost_barrier"] {
        let file = format!("{kernel}.json");
        let call = ["verify", "a.sass", "b.s", "--source", "a.cu", "--kernel", kernel, "--save", &file];
        sandbox.run(call).fails(1, &["1 kernel differs"]);
        sandbox.run(call).fails(1, &["cannot save", &file]);
        let run =
            |listing| serde_json::from_str::<Value>(&sandbox.run(["run", listing, &file, "--json"]).stdout).unwrap();
        let (a, b) = (run("a.sass"), run("b.s"));
        assert!(a["stop"].is_null() && b["stop"].is_null(), "{a} {b}");
        assert!(["arguments", "variables", "hazards"].iter().any(|part| a[part] != b[part]), "{kernel}");
        let replayed = only_kernel(&sandbox, &["a.sass", "b.s", "--launch", &file]);
        assert_eq!([&replayed["verdict"], &replayed["input_kind"]], ["differs", "given"], "{kernel}");
        assert_eq!(only_kernel(&sandbox, &["a.sass", "a.sass", "--launch", &file])["verdict"], "same");
    }
    sandbox.run(["verify", "a.sass", "b.s", "--launch", "a.cu"]).fails(1, &["the launch cannot be used"]);
    sandbox.run(["verify", "a.sass", "b.s", "--effort", "0"]).fails(2, &["the effort is a number from"]);
}

#[test]
fn kernels_that_race_in_shared_memory_with_any_two_threads_are_not_called_the_same() {
    let (sandbox, row) = (files("sound"), row("sound"));
    // Every thread stores to slot 0. One kernel reads that, and the other its own slot, which is 0 for a lone thread.
    let racy =
        row["cuda_device"].replace("IADD3 R0, -R9, 0x5f, RZ", "MOV R0, RZ").replace("STS [R9.X4]", "STS [R0.X4]");
    sandbox.write("racy.sass", &racy);
    sandbox.write("other.sass", racy.replace("LDS R7, [R0.X4]", "LDS R7, [R9.X4]"));
    let kernel = only_kernel(&sandbox, &["racy.sass", "other.sass", "--kernel", "assumes"]);
    assert_eq!([&kernel["verdict"], &kernel["reason"]], ["unknown", "race in shared memory"]);
}

#[test]
fn a_bad_call_or_file_names_its_cause() {
    let sandbox = files("sound");
    sandbox.write("empty.s", "");
    sandbox.run(["verify", "a.sass", "gone.s"]).fails(1, &["cannot read gone.s"]);
    sandbox.run(["verify", "a.sass", "empty.s"]).fails(1, &["empty.s", "it is empty"]);
    sandbox.run(["verify", "a.cu", "b.s"]).fails(1, &["a.cu", "no kernel in SASS, PTX or AMDGCN"]);
    sandbox.run(["verify", "a.sass", "b.s", "--host", "a.cu"]).fails(1, &["no cubin"]);
    sandbox.run(["verify", "a.sass", "b.s", "--kernel", "absent"]).fails(2, &["no kernel has that name", "halves("]);
    sandbox.run(["verify", "a.sass", "b.s", "--block", "64,64"]).fails(2, &["1 to 1024"]);
    sandbox.write("other.s", &row("faulty")["hip_device"]);
    sandbox.run(["verify", "a.sass", "other.s"]).fails(1, &["no kernel is in both"]);
}
