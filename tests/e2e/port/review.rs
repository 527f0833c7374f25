use serde_json::{Value, json};

use super::Workshop;
use crate::harness::{Sandbox, data, json};

fn indexed_frames(edit_amdgcn: impl Fn(String) -> String) -> Workshop {
    let workshop = Workshop(Sandbox::new());
    workshop.copy("spills/frames.sass", "in/frames.sass");
    workshop.0.write("in/frames.amdgcn", edit_amdgcn(std::fs::read_to_string(data("spills/frames.amdgcn")).unwrap()));
    workshop.run("index in -o out").succeeds();
    workshop
}

#[test]
fn spills_are_told_from_arrays_and_from_the_arguments_of_printf() {
    let pairs = indexed_frames(|text| text).0.table("pairs");
    let figures = |kernel: &str, isa: &str| {
        let pair = pairs.iter().find(|pair| pair["name"].as_str().unwrap().starts_with(kernel)).unwrap();
        ["spill_bytes", "local_array_bytes", "printf_bytes"]
            .iter()
            .map(|name| pair[format!("{isa}_{name}")].clone())
            .collect::<Value>()
    };
    // What `ptxas -v` prints as the spill stores and the stack frame.
    assert_eq!(figures("prints", "sass"), json!([0, 0, 16]));
    assert_eq!(figures("counts", "sass"), json!([0, 800, 0]));
    assert_eq!(figures("spills", "sass"), json!([360, 0, 0]));
    assert_eq!(figures("recurses", "sass"), json!([36, 0, 0]));
    assert_eq!(figures("prints", "amdgcn"), json!([0, 0, 0]));
    assert_eq!(figures("counts", "amdgcn"), json!([0, 816, 0]));
    assert_eq!(figures("spills", "amdgcn"), json!([200, 0, 0]));
    assert!(figures("recurses", "amdgcn")[0].as_u64() > Some(0));
}

#[test]
fn kernels_are_ranked_by_their_reasons_and_gate_a_job() {
    let workshop = indexed_frames(|text| {
        let text = text.replacen(".vgpr_spill_count: 0", ".vgpr_spill_count: 3", 1);
        text.replace(".group_segment_fixed_size: 0", ".group_segment_fixed_size: 60000")
    });
    let review: Value = serde_json::from_str(&workshop.run("compare out --json").succeeds().stdout).unwrap();
    let worst = &review["kernels"][0];
    assert_eq!(
        (&worst["name"], &worst["kinds"]),
        (&json!("prints(float const*, int)"), &json!(["spills", "occupancy"]))
    );
    assert!(worst["reasons"][0].as_str().unwrap().starts_with("spills on AMD only: 12 bytes"));
    assert!(worst["reasons"][1].as_str().unwrap().ends_with("limited by shared memory (LDS)"));
    assert_eq!(review["by_reason"]["spills"], 1);
    assert_eq!(json(&workshop.0.path("out/report.json"))["review"]["kernels"][0], *worst);

    let markdown = workshop.run("compare out --markdown --top 1 --max spills=1").succeeds().stdout;
    assert!(markdown.contains("| ` prints(float const*, int) ` | ` frames ` | spills on AMD only"), "{markdown}");
    workshop.run("compare out --max spills=0").fails(1, &["spills is 1"]);
    workshop.run("compare out --max different_results=0").fails(1, &["without --verify"]);
    workshop.run("compare out --max registers=0").fails(2, &["warp_size"]);
}

#[test]
fn what_both_sides_do_is_no_reason() {
    let printed = indexed_frames(|text| text).run("compare out --max spills=0 --max scratch=0").succeeds().stdout;
    assert!(!printed.contains("prints"), "{printed}");
}
