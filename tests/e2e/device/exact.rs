//! The figures of real compiler output, against keys from the vendors' tools and what the programs ask for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::harness::{Sandbox, data, demo_index, demo_key, table};

static PROGRAMS: LazyLock<Sandbox> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    sandbox.run(["index", data("device/programs.parquet").to_str().unwrap(), "-o", "out", "--instructions"]).succeeds();
    sandbox
});

fn programs_key() -> Vec<Value> {
    let key = std::fs::read_to_string(data("device/programs.key.jsonl")).unwrap();
    key.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn named(pairs: &[Value], name: &str) -> Vec<Value> {
    let found: Vec<Value> =
        pairs.iter().filter(|pair| pair["name"].as_str().unwrap().starts_with(name)).cloned().collect();
    assert!(!found.is_empty(), "{name}");
    found
}

#[test]
fn counts_and_resources_equal_the_vendors_tools_on_six_target_pairs() {
    const SASS: [&str; 4] = ["instructions", "registers", "subroutines", "loops"];
    const AMDGCN: [&str; 10] = [
        "instructions",
        "loops",
        "vgprs",
        "sgprs",
        "lds_bytes",
        "scratch_bytes",
        "vgpr_spills",
        "wavefront_size",
        "code_bytes",
        "parameters",
    ];
    let mut compared = 0;
    for (index, key) in [(demo_index().to_owned(), demo_key()), (PROGRAMS.path("out"), programs_key())] {
        let pairs = table(&index, "pairs");
        for (row, kernel) in
            key.iter().flat_map(|row| row["kernels"].as_array().unwrap().iter().map(move |kernel| (row, kernel)))
        {
            for (side, isa, fields) in [("cuda", "sass", &SASS[..]), ("hip", "amdgcn", &AMDGCN)] {
                let Some(symbol) = kernel[side].get("symbol") else { continue };
                let pair = pairs
                    .iter()
                    .find(|pair| pair["filename"] == row["filename"] && &pair[format!("{side}_symbol")] == symbol);
                let pair = pair.unwrap();
                for field in fields {
                    assert_eq!(
                        pair[format!("{isa}_{field}")],
                        kernel[side][field],
                        "{field} of {symbol} for {}",
                        row["cuda_arch"]
                    );
                }
                if side == "cuda" && !pair["sass_shared_bytes"].is_null() {
                    assert_eq!(pair["sass_shared_bytes"], kernel[side]["shared_bytes"], "{symbol}");
                }
                compared += 1;
            }
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn unroll_factors_are_those_that_the_pragmas_ask_for() {
    let pairs = PROGRAMS.table("pairs");
    for (name, ratio) in [
        ("dot<1>", 1.0),
        ("dot<2>", 2.0),
        ("dot<8>", 8.0),
        ("scale<4>", 0.25),
        ("mix<8>", 8.0),
        ("nested", 4.0),
        ("both", 1.0),
    ] {
        for pair in named(&pairs, name) {
            assert_eq!(pair["unroll_ratio"], ratio, "{name} for {}", pair["sass_arch"]);
        }
    }
}

#[test]
fn an_unrolled_loop_and_its_remainder_link_to_one_rolled_loop() {
    let pair = &named(&PROGRAMS.table("pairs"), "dot<8>")[0];
    let loops = PROGRAMS
        .table("loops")
        .into_iter()
        .filter(|it| it["row_id"] == pair["row_id"] && it["symbol"] == pair["cuda_symbol"]);
    let seen: Vec<Value> =
        loops.map(|it| json!([it["isa"], it["twin_loop_id"], it["unroll_factor"], it["mix_fp32"]])).collect();
    assert_eq!(seen, [json!(["sass", 0, 8.0, 8]), json!(["sass", 0, 1.0, 1]), json!(["amdgcn", 0, 1.0, 1])]);
}

#[test]
fn a_loop_that_one_vendor_unrolled_whole_is_found() {
    // Its inner loop runs over a tile of 16.
    assert_eq!(named(&table(demo_index(), "pairs"), "matMulTiled")[0]["unroll_ratio"], 16.0);
}

#[test]
fn printf_is_runtime_code_and_leaves_the_like_for_like_size_close() {
    let pairs = PROGRAMS.table("pairs");
    for (quiet, talking) in named(&pairs, "smooth<false>").iter().zip(named(&pairs, "smooth<true>")) {
        let size = |pair: &Value, column: &str| pair[format!("amdgcn_{column}")].as_i64().unwrap();
        assert_eq!(size(quiet, "runtime_instructions"), 0);
        assert!(size(&talking, "instructions_with_callees") > 20 * size(quiet, "instructions_with_callees"));
        let growth =
            size(&talking, "like_for_like_instructions") as f64 / size(quiet, "like_for_like_instructions") as f64;
        assert!((1.0..2.0).contains(&growth), "{growth}");
    }
}

#[test]
fn the_amd_occupancy_formula_equals_llvms_at_the_largest_workgroup() {
    let most_waves = BTreeMap::from([("gfx906", 10.0), ("gfx90a", 8.0), ("gfx942", 8.0)]);
    let (mut rows, mut seen) = (crate::harness::demo_rows(), std::collections::BTreeSet::new());
    rows.extend(
        crate::harness::read_parquet(&data("device/programs.parquet"))
            .iter()
            .map(|row| serde_json::from_value(row.clone()).unwrap()),
    );
    for row in &mut rows {
        // A source that only launches every kernel with 1,024 threads.
        let listing = row.get("hip_device").map_or("", String::as_str);
        let names = warpwave_analysis::inspect(listing).map(|it| it.functions).unwrap_or_default();
        let bare = |name: &str| name.split(['<', '(']).next().unwrap().rsplit("::").next().unwrap().to_owned();
        let names: std::collections::BTreeSet<String> =
            names.iter().filter(|it| it.is_kernel).map(|it| bare(&it.name)).collect();
        let source = names
            .iter()
            .map(|name| format!("__global__ void {name}() {{}}\nvoid run_{name}() {{ {name}<<<1, 1024>>>(); }}\n"));
        *row = BTreeMap::from([("hip_device".into(), listing.into()), ("hip_source".into(), source.collect())]);
    }
    for pair in Sandbox::indexed(&rows).table("pairs") {
        if pair["amdgcn_block_threads"] == 1024 && pair["amdgcn_max_flat_workgroup_size"] == 1024 {
            let arch = pair["amdgcn_arch"].as_str().unwrap();
            let waves = pair["amdgcn_occupancy"].as_f64().unwrap() * most_waves.get(arch).unwrap_or(&16.0);
            assert_eq!(pair["amdgcn_llvm_occupancy"], waves.round() as i64, "{} for {arch}", pair["name"]);
            seen.insert((arch.to_owned(), waves.round() as i64));
        }
    }
    assert!(seen.len() >= 6, "{seen:?}");
}

#[test]
fn instructions_opcodes_and_the_mix_tell_one_story() {
    let key = |record: &Value, class: &Value| {
        (record["row_id"].to_string(), record["kernel_id"].to_string(), class.as_str().unwrap().to_owned())
    };
    let (mut by_class, mut by_opcode) = (BTreeMap::new(), BTreeMap::new());
    for one in PROGRAMS.table("instructions") {
        *by_class.entry(key(&one, &one["class"])).or_insert(0) += 1;
        *by_opcode.entry(key(&one, &one["opcode"])).or_insert(0) += 1;
    }
    let counted = PROGRAMS
        .table("opcodes")
        .iter()
        .map(|it| (key(it, &it["opcode"]), it["count"].as_i64().unwrap()))
        .collect::<BTreeMap<_, _>>();
    assert_eq!(counted, by_opcode);
    for kernel in PROGRAMS.table("kernels") {
        assert_eq!(kernel["mix_unclassified"], 0);
        for (class, count) in
            kernel.as_object().unwrap().iter().filter_map(|(name, count)| Some((name.strip_prefix("mix_")?, count)))
        {
            assert_eq!(count, by_class.get(&key(&kernel, &class.into())).unwrap_or(&0));
        }
    }
}
