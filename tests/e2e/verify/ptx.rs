//! PTX in `verify`, `run`, `index` and `score`. It is the PTX in the fatbins of `data/verify/`.

use serde_json::{Value, json};

use super::row;
use crate::harness::{Row, Sandbox, table, write_parquet};

fn ptx(program: &str) -> String {
    let row = row(program);
    let fatbin = warpwave_formats::fatbin::parse(&warpwave_formats::host::parse(&row["cuda_host"]).fatbins.concat());
    fatbin.entries.into_iter().find_map(|entry| entry.ptx).unwrap()
}

/// The row with its PTX in place of its SASS.
fn ptx_row(program: &str) -> Row {
    let mut row = row(program);
    row.insert("cuda_device".into(), ptx(program));
    row
}

fn verdicts(rows: &[Row], flags: &[&str]) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new();
    write_parquet(&sandbox.path("in.parquet"), rows);
    sandbox.run([&["index", "in.parquet", "-o", "out", "--verify"], flags].concat()).succeeds();
    let verdicts = sandbox.table("verdicts");
    (sandbox, verdicts)
}

fn named<'v>(records: &'v [Value], name: &str) -> &'v Value {
    records.iter().find(|record| record["name"].as_str().unwrap().starts_with(name)).unwrap()
}

#[test]
fn ptx_gets_the_verdicts_of_its_sass_and_is_linked() {
    let (_, of_sass) = verdicts(&[row("sound"), row("faulty")], &[]);
    let (sandbox, of_ptx) = verdicts(&[ptx_row("sound"), ptx_row("faulty")], &["--align"]);
    assert_eq!(of_sass.len(), of_ptx.len());
    for sass in &of_sass {
        let ptx = of_ptx.iter().find(|ptx| ptx["cuda_symbol"] == sass["cuda_symbol"]).unwrap();
        assert!(
            ptx["verdict"] == sass["verdict"] || [&ptx["verdict"], &sass["verdict"]] == ["same", "unknown"],
            "{ptx}"
        );
        assert_eq!(ptx["cuda_isa"], "ptx");
        assert!(
            ptx["ptx_verdict"].is_null() && sass["cuda_isa"] == "sass" && sass["ptx_verdict"] != "differs",
            "{sass}"
        );
    }
    assert_eq!(named(&of_sass, "constants")["ptx_verdict"], "same");
    let links = sandbox.table("alignments");
    let is_store = |link: &&Value| link["sass_text"].as_str().unwrap().starts_with("st.global");
    let twins: Vec<_> = links.iter().filter(is_store).map(|link| link["amdgcn_opcode"].as_str().unwrap()).collect();
    assert!(twins.len() > 20 && twins.iter().all(|opcode| opcode.contains("_store_")), "{twins:?}");
}

#[test]
fn ptx_beside_sass_checks_it_and_stands_in_for_a_missing_bank() {
    let sandbox = Sandbox::new();
    let row = row("sound");
    sandbox.write("in/a.sass", row["cuda_device"].replace("HFMA2 R", "HFMA2.SAT R"));
    sandbox.write("in/a.s", &row["hip_device"]);
    sandbox.write("in/a.ptx", ptx("sound"));
    sandbox.run(["index", "in", "-o", "out", "--verify"]).succeeds();
    let verdicts = sandbox.table("verdicts");
    let columns = |name| ["verdict", "cuda_isa", "ptx_verdict"].map(|it| named(&verdicts, name)[it].clone());
    assert_eq!(columns("double_literal"), ["same", "ptx", "unknown"]);
    assert_eq!(named(&verdicts, "double_literal")["ptx_reason"], "missing constant bank 2");
    assert_eq!(columns("halves"), ["differs", "sass", "differs"]);
    assert_eq!(columns("constants"), ["same", "sass", "same"]);
}

#[test]
fn listings_of_ptx_are_compared_and_run() {
    let sandbox = Sandbox::new();
    let row = row("faulty");
    for (name, text) in [("a.ptx", &ptx("faulty")), ("a.sass", &row["cuda_device"]), ("b.s", &row["hip_device"])] {
        sandbox.write(name, text);
    }
    sandbox.run(["verify", "a.ptx", "a.sass", "--kernel", "wrong_sign"]).succeeds();
    let printed =
        sandbox.run(["verify", "a.ptx", "b.s", "--kernel", "wrong_sign"]).fails(1, &["1 kernel differs"]).stdout;
    assert!(printed.contains("st.global.f32 ["), "{printed}");

    sandbox.write("sound.ptx", ptx("sound"));
    let launch = json!({"kernel": "constants", "grid": [1], "block": [2], "arguments": [{"type": "float32", "count": 2}],
        "variables": [{"name": "taps", "type": "float32", "values": [1, 2, 3, 4, 50]}]});
    sandbox.write("launch.json", launch.to_string());
    let printed = sandbox.run(["run", "sound.ptx", "launch.json", "--json"]).succeeds().stdout;
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["arguments"][0]["values"], json!([53.0, 51.0]));
}

/// A kernel as Triton makes it: each block copies 256 words, whatever its number of threads.
fn copier(threads: u32) -> String {
    format!(
        ".version 8.4\n.target sm_89\n.entry copy(.param .u64 .ptr .global a, .param .u64 .ptr .global b) .reqntid {threads} {{
        .reg .b32 i, x; .reg .b64 from, to; .reg .pred p;
        mov.u32 i, %tid.x; mov.u32 x, %ctaid.x; mad.lo.u32 i, x, 256, i;
        NEXT: ld.param.u64 from, [a]; ld.param.u64 to, [b]; mad.wide.u32 from, i, 4, from; mad.wide.u32 to, i, 4, to;
        ld.global.b32 x, [from]; st.global.b32 [to], x;
        add.u32 i, i, {threads}; and.b32 x, i, 255; setp.ge.u32 p, x, {threads}; @p bra NEXT; ret; }}"
    )
}

#[test]
fn each_kernel_gets_the_block_that_it_was_compiled_for() {
    let sandbox = Sandbox::new();
    sandbox.write("narrow.ptx", copier(64));
    sandbox.write("wide.ptx", copier(128));
    sandbox.write("short.ptx", copier(128).replace("@p bra NEXT;", ""));
    assert!(sandbox.run(["verify", "narrow.ptx", "wide.ptx"]).succeeds().stdout.contains("same     copy"));
    sandbox.run(["verify", "narrow.ptx", "short.ptx"]).fails(1, &["1 kernel differs"]);
}

#[test]
fn a_prediction_and_its_reference_can_each_be_ptx() {
    let (sass, whole) = (row("sound")["cuda_device"].clone(), ptx("sound"));
    let sandbox = Sandbox::indexed(&[row("sound"), ptx_row("sound")]);
    let pair_id = |row_id: usize| {
        let pairs: Vec<_> = sandbox.table("pairs").into_iter().filter(|pair| pair["row_id"] == row_id).collect();
        named(&pairs, "constants")["pair_id"].clone()
    };
    let start = whole.find(".visible .entry _Z9constants").unwrap();
    let kernel = &whole[start..start + whole[start..].find("\n}").unwrap() + 2];
    let cases = [
        (0, whole.clone(), "same"),
        (1, sass, "same"),
        (1, format!("```ptx\n{kernel}\n```"), "same"),
        (1, kernel.replace("%r1,", "%r1 ,").replace("add.f32", "add.rn.f32"), "same"),
        (1, whole.replace("{2, 0, 0, 0, 0, 0, 0, 0, 1", "{3, 0, 0, 0, 0, 0, 0, 0, 1"), "differs"),
        (0, whole.replace("add.f32", "sub.f32"), "differs"),
        (1, kernel.replace("mul.wide.u32", "mul.u32"), "invalid"),
        (1, kernel[..kernel.find("ret;").unwrap()].into(), "differs"),
    ];
    let line = |(row_id, text, _): &(usize, String, &str)| {
        json!({"row_id": row_id, "pair_id": pair_id(*row_id), "prediction": text}).to_string() + "\n"
    };
    sandbox.write("predictions.jsonl", cases.iter().map(line).collect::<String>());
    sandbox.run(["score", "out", "predictions.jsonl", "-o", "scored", "--task", "amdgcn-to-sass"]).succeeds();
    let scores = table(&sandbox.path("scored"), "scores");
    let found: Vec<_> = scores.iter().map(|score| score["verdict"].as_str().unwrap()).collect();
    let reasons: Vec<_> = scores.iter().map(|score| &score["reason"]).collect();
    assert_eq!(found, cases.map(|(.., verdict)| verdict), "{reasons:?}");
}
