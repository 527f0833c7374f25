use std::fs;

use serde_json::Value;

use super::{lines, row, variant};
use crate::harness::{Outcome, Sandbox, command, demo_index, demo_row, json, table, write_parquet};

/// `warpwave report` on the demo's index, in a mode that writes nothing.
fn print(arguments: &[&str]) -> Outcome {
    Outcome::of(command().arg("report").arg(demo_index()).args(arguments))
}

fn figures() -> Value {
    json(&demo_index().join("report.json"))
}

#[test]
fn the_summary_counts_what_the_demo_is_made_of() {
    let names =
        ["rows", "usable_rows", "paired_rows", "distinct_rows", "duplicate_rows", "rows_to_drop", "contaminated_rows"];
    assert_eq!(lines(&[figures()["summary"].clone()], &names), ["19 17 16 14 2 4 null"]);
    assert_eq!(figures()["verdict"]["headline"], "Fit to train on after dropping 4 rows");
}

#[test]
fn the_figures_agree_with_the_tables() {
    let (figures, read) = (figures(), |name| table(demo_index(), name));
    let copies: Vec<Value> = [read("duplicates"), read("kernel_duplicates")].concat();
    let is_copy = |pair: &Value| {
        let mut dropped = copies.iter().filter(|copy| copy["keep"] == false && copy["row_id"] == pair["row_id"]);
        dropped.any(|copy| copy["pair_id"].is_null() || copy["pair_id"] == pair["pair_id"])
    };
    let mut pairs = read("pairs");
    pairs.retain(|it| it["status"] == "paired" && it["usable"] == true && it["origin"] == "user" && !is_copy(it));
    assert_eq!(figures["summary"]["distinct_pairs"], pairs.len());

    let mut vgprs: Vec<u64> = pairs.iter().map(|pair| pair["amdgcn_vgprs"].as_u64().unwrap()).collect();
    vgprs.sort();
    assert_eq!(figures["vendors"]["amdgcn"]["registers"]["median"], vgprs[(vgprs.len() - 1) / 2]);
    let fp32: u64 = pairs.iter().map(|pair| pair["sass_mix_fp32"].as_u64().unwrap()).sum();
    let mix = lines(figures["vendors"]["sass"]["mix"].as_array().unwrap(), &["name", "count"]);
    assert!(mix.contains(&format!("fp32 {fp32}")));

    let opcodes = read("opcodes");
    for coverage in figures["opcodes"].as_array().unwrap() {
        let top = &coverage["commonest"][0];
        let uses = opcodes.iter().filter(|it| it["isa"] == coverage["isa"] && it["opcode"] == top["opcode"]);
        assert_eq!(top["uses"], uses.map(|it| it["count"].as_u64().unwrap()).sum::<u64>());
    }
    let together = lines(figures["opcodes_together"]["strongest"].as_array().unwrap(), &["sass", "amdgcn"]);
    assert!(together.contains(&"BAR s_barrier".into()), "{together:?}");
    let counted: u64 = figures["findings"].as_array().unwrap().iter().map(|it| it["findings"].as_u64().unwrap()).sum();
    assert_eq!(counted as usize, read("findings").len());
}

#[test]
fn the_report_is_rebuilt_the_same_without_the_inputs() {
    let sandbox = Sandbox::indexed(&[demo_row("saxpy_bandwidth")]);
    let read = || ["out/report.html", "out/report.json"].map(|name| fs::read_to_string(sandbox.path(name)).unwrap());
    let first = read();
    for name in ["in.parquet", "out/report.html", "out/report.json"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    fs::remove_dir_all(sandbox.path("out/.warpwave")).unwrap();
    assert!(sandbox.run(["report", "out"]).succeeds().stdout.starts_with("Fit to train on.\n"));
    assert_eq!(read(), first);
    assert!(["y[i] = a*x[i] + y[i]", "FFMA", "v_fmac_f32"].iter().all(|code| first[0].contains(code)));
}

#[test]
fn gates_pass_at_their_limit_and_name_every_failure() {
    print(&["--json", "--min", "rows=19", "--max", "rows=19", "--min", "usable_share=89%", "--max", "home_path=0"])
        .succeeds();
    let failing = print(&["--json", "--min", "usable_share=0.9", "--max", "cut_short=0"]);
    failing.fails(1, &["usable_share is 0.89", "under 0.9", "cut_short is 1, over 0"]);
}

#[test]
fn a_gate_on_faults_fails_if_there_was_nothing_to_find_them_in() {
    let mut row = crate::harness::demo_row("saxpy_bandwidth");
    row.retain(|column, _| column.ends_with("_device"));
    *row.get_mut("hip_device").unwrap() = row["hip_device"].replace("global_store_b32", "image_made_up");
    let sandbox = Sandbox::indexed(&[row]);
    let gate = |name: &str| sandbox.run(["report", "out", "--json", "--max", &format!("{name}=0")]);
    gate("different_results").fails(1, &["--verify"]);
    sandbox.run(["index", "in.parquet", "-o", "out", "--verify", "--overwrite"]).succeeds();
    for name in ["differing_pairs", "differing_share", "different_results"] {
        gate(name).fails(1, &["no pair could be verified"]);
    }
    for name in ["split_overlap_rows", "email_address", "cuda_leftovers", "host_mismatch", "source_mismatch"] {
        gate(name).fails(1, &[&format!("{name} is unknown")]);
    }
    for name in ["errors", "one_sided_barriers", "device_mismatch", "duplicate_kernels"] {
        gate(name).succeeds();
    }
    sandbox.write("empty.csv", "cuda_device,hip_device\n");
    sandbox.run(["index", "empty.csv", "-o", "empty"]).succeeds();
    sandbox.run(["report", "empty", "--max", "errors=0"]).fails(1, &["no rows"]);
    sandbox.run(["report", "out", "--against", "empty", "--max", "contaminated_rows=0"]).fails(1, &["unknown"]);
}

#[test]
fn a_gate_that_cannot_mean_anything_is_a_wrong_call() {
    print(&["--min", "usable=1"]).fails(2, &["no figure is called", "usable_share"]);
    print(&["--min", "rows"]).fails(2, &["NAME=VALUE"]);
    print(&["--max", "errors=nan"]).fails(2, &["not a number"]);
    print(&["--max", "errors=5%"]).fails(2, &["not a share"]);
    print(&["--max", "duplicate_share=5"]).fails(2, &["from 0 to 1"]);
    print(&["--json", "--markdown"]).fails(2, &["cannot be used with"]);
}

#[test]
fn the_rows_to_drop_come_with_their_reasons() {
    let listed = print(&["--drop"]).succeeds().stdout;
    let rows: Vec<Value> = listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = [
        r#"15 letter_frequency_exact ["duplicate"]"#,
        r#"16 fir_filter_streams_reformatted ["duplicate"]"#,
        r#"17 connected_components_cut_sass ["cut_short"]"#,
        r#"18 wave_equation_1d_compiler_message ["tool_message"]"#,
    ];
    assert_eq!(lines(&rows, &["input_row", "filename", "reasons"]), expected);
}

#[test]
fn two_runs_compare_by_folder_or_by_report() {
    let sandbox = Sandbox::indexed(&[demo_row("saxpy_bandwidth")]);
    let against = |earlier| print(&["--compare", sandbox.path(earlier).to_str().unwrap()]);
    let compared = against("out").succeeds().stdout;
    let squeezed: Vec<String> =
        compared.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in ["rows 1 19 +18", "usable_share 100% 89.5% -10.5 points", "cut_short 0 1 +1", "contaminated_rows – – –"]
    {
        assert!(squeezed.contains(&line.into()), "{line} in {compared}");
    }
    let by_report = against("out/report.json").succeeds().stdout;
    assert_eq!(by_report, compared);
    against("out/manifest.json").fails(1, &["neither an index's folder nor its report.json"]);
}

#[test]
fn corpus_text_stays_text_in_the_page_and_the_card() {
    let hostile = "</pre><script>alert(1)</script>|`\x1b[2J";
    let mut row = variant("saxpy_bandwidth", hostile, |source| {
        source.replace("if (i < n)", &format!("/*{hostile}*/ if (i < n)"))
    });
    row.insert("split".into(), hostile.into());
    let sandbox = Sandbox::indexed(&[row]);
    let page = fs::read_to_string(sandbox.path("out/report.html")).unwrap();
    assert!(page.matches("alert(1)").count() >= 3 && page.matches("<script").count() == 1);
    let card = sandbox.run(["report", "out", "--markdown"]).succeeds().stdout;
    assert!(card.contains("| `</pre><script>alert(1)</script>\\|'\u{fffd}[2J` | 1 | 1 | 0 |"), "{card}");
    assert!(card.contains("| Distinct pairs | 1 | 100% |"), "{card}");
}

#[test]
fn an_empty_or_one_vendor_corpus_gets_a_report() {
    let sandbox = Sandbox::new();
    let nvidia = row(&[("cuda_device", &demo_row("saxpy_bandwidth")["cuda_device"])]);
    write_parquet(&sandbox.path("in.parquet"), &[nvidia]);
    sandbox.run(["index", "in.parquet", "-o", "one"]).succeeds();
    let figures = json(&sandbox.path("one/report.json"));
    assert_eq!(figures["verdict"]["level"], "unfit");
    assert_eq!(figures["vendors"]["sass"]["instructions"]["count"], 1);
    assert!(figures["vendors"]["amdgcn"]["instructions"]["median"].is_null());

    let no_rows = arrow_array::new_empty_array(&arrow_schema::DataType::Utf8);
    let batch = arrow_array::RecordBatch::try_from_iter([("cuda_device", no_rows)]).unwrap();
    crate::harness::write_parquet_with(&sandbox.path("empty.parquet"), &batch, Default::default());
    sandbox.run(["index", "empty.parquet", "-o", "none"]).succeeds();
    assert!(fs::read_to_string(sandbox.path("none/report.html")).unwrap().contains("the corpus has no rows"));
    sandbox.run(["report", "none", "--min", "usable_share=0.5"]).fails(1, &["usable_share is unknown"]);
}

#[test]
fn a_missing_part_is_an_error_and_not_a_smaller_figure() {
    let sandbox = Sandbox::indexed(&[demo_row("saxpy_bandwidth")]);
    let part = fs::read_dir(sandbox.path("out/opcodes")).unwrap().next().unwrap().unwrap();
    fs::remove_file(part.path()).unwrap();
    sandbox.run(["report", "out"]).fails(1, &["opcodes", "is missing"]);
}

#[test]
fn one_row_with_thousands_of_kernels_is_not_drawn_into_the_page() {
    for (kernels, holds_code) in [(2, true), (5001, false)] {
        let sandbox = Sandbox::new();
        sandbox.write("many.cu", (0..kernels).map(|n| format!("__global__ void k{n}() {{}}\n")).collect::<String>());
        sandbox.run(["index", "many.cu", "-o", "out"]).succeeds();
        assert_eq!(sandbox.path("out/report.code.json").exists(), holds_code);
    }
}
