//! `warpwave compare` and `warpwave similar`.

use serde_json::Value;

use crate::harness::{Row, Sandbox, data, demo_index, demo_row, read_parquet, table, write_parquet};

/// `unroll.cu`, built for one NVIDIA architecture and one of AMD's.
fn build(arch: &str) -> Row {
    let rows =
        read_parquet(&data("device/programs.parquet")).into_iter().map(|row| serde_json::from_value(row).unwrap());
    let has = |row: &Row, part| row["cuda_device"].contains(part);
    rows.into_iter().find(|row| has(row, arch) && has(row, "_Z3mix")).unwrap()
}

fn indexed(builds: &[(&str, &[Row])]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, rows) in builds {
        write_parquet(&sandbox.path(format!("{name}.parquet")), rows);
        sandbox.run(["index", &format!("{name}.parquet"), "-o", name]).succeeds();
    }
    sandbox
}

#[test]
fn two_builds_are_joined_kernel_by_kernel() {
    let (same, gone, new) = (demo_row("floyd_warshall"), demo_row("saxpy_bandwidth"), demo_row("letter_frequency"));
    let sandbox = indexed(&[("a", &[build("sm_89"), same.clone(), gone]), ("b", &[new, same, build("sm_80")])]);
    let printed = sandbox.run(["compare", "a", "b", "-o", "joined"]).succeeds().stdout;
    for part in ["2 in both, 1 only in A, 1 only in B", "gfx1100 → gfx1100 and gfx90a", "Moved most", "count_letters"]
    {
        assert!(printed.contains(part), "{part} in {printed}");
    }
    let changes = table(&sandbox.path("joined"), "changes");
    let status =
        |name| changes.iter().find(|it| it["name"].as_str().unwrap().starts_with(name)).unwrap()["status"].clone();
    assert_eq!(
        ["mix", "relax", "saxpy", "count_letters"].map(status),
        ["changed", "unchanged", "vanished", "appeared"]
    );
    for (build, index) in [("a", table(&sandbox.path("a"), "pairs")), ("b", table(&sandbox.path("b"), "pairs"))] {
        let has_it = |change: &&Value| !change[format!("{build}_row_id")].is_null();
        assert_eq!(changes.iter().filter(has_it).count(), 2 * index.len());
        for change in changes.iter().filter(has_it) {
            let is_it =
                |pair: &&Value| ["row_id", "pair_id"].iter().all(|key| pair[key] == change[format!("{build}_{key}")]);
            let (pair, isa) = (index.iter().find(is_it).unwrap(), change["isa"].as_str().unwrap());
            assert_eq!(pair["name"], change["name"]);
            assert_eq!(pair[format!("{isa}_instructions")], change[format!("{build}_instructions")]);
        }
    }
    sandbox.run(["compare", "a", "b", "--max", "vanished=1"]).fails(1, &["vanished is 2"]);
}

#[test]
fn a_gate_fails_only_on_a_change_for_the_worse() {
    let short = demo_row("saxpy_bandwidth");
    let mut long = short.clone();
    long.insert(
        "hip_device".into(),
        short["hip_device"].replace("\ts_endpgm", "\ts_nop 0\n\ts_nop 0\n\ts_nop 0\n\ts_endpgm"),
    );
    let sandbox = indexed(&[("short", &[short]), ("long", &[long]), ("other", &[demo_row("floyd_warshall")])]);
    let gate = |a, b, limit| sandbox.run(["compare", a, b, "--max", limit]);
    gate("short", "long", "instructions=10%").fails(1, &["saxpy", "instructions went from 28 to 31"]);
    gate("short", "long", "instructions=3").succeeds();
    gate("long", "short", "instructions=0").succeeds();
    gate("short", "long", "size=0").fails(2, &["registers"]);
    gate("short", "other", "changed=0").fails(1, &["share no program"]);

    let source_only = [("filename", "k"), ("cuda_source", "int a;")].map(|(name, text)| (name.into(), text.into()));
    let bare = indexed(&[("bare", &[source_only.into()])]);
    bare.run(["compare", "bare", "bare", "--max", "vanished=0"]).fails(1, &["vanished is unknown"]);
}

#[test]
fn the_nearest_kernel_is_found_whatever_its_name_and_registers() {
    let (sandbox, index) = (Sandbox::new(), demo_index().to_str().unwrap());
    let nearest = |arguments: &[&str]| -> Vec<Value> {
        serde_json::from_str(&sandbox.run(["similar", index, "--json"].iter().chain(arguments)).succeeds().stdout)
            .unwrap()
    };
    let copies = nearest(&["count_letters", "--row", "7", "--top", "3"]);
    assert!(copies.len() == 3 && copies[0]["row_id"] == 15 && copies[0]["similarity"] == 1.0, "{copies:?}");
    assert!(copies[1]["similarity"].as_f64().unwrap() < 0.8);

    let row = demo_row("lab3_tiled_matmul");
    for (column, isa, register) in [("cuda_device", "sass", ["R2,", "R90,"]), ("hip_device", "amdgcn", ["v2,", "v90,"])]
    {
        sandbox.write("query", row[column].replace("matMulTiled", "otherKernel").replace(register[0], register[1]));
        let first = &nearest(&["query"])[0];
        assert!(first["row_id"] == 1 && first[format!("{isa}_similarity")] == 1.0, "{first}");
    }
    sandbox.write("query", &demo_row("reduce_variants")["cuda_device"]);
    sandbox.run(["similar", index, "query"]).fails(2, &["--kernel", "sum_folded"]);
    assert!(nearest(&["query", "--kernel", "folded"])[0]["name"].as_str().unwrap().starts_with("sum_folded"));
    sandbox.run(["similar", index, "nonesuch"]).fails(1, &["nonesuch"]);
}
