use super::{lines, row, variant};
use crate::harness::{Row, Sandbox, demo_index, demo_row, demo_rows, table};

const SHORT: &str = "__global__ void twice(float *v) { v[threadIdx.x] *= 2; }\n\
                     int main() { float *v; cudaMalloc(&v, 128); twice<<<1, 32>>>(v); }\n";

fn edit(source: &str) -> String {
    source.replacen("threadIdx.x", "(threadIdx.x ^ 1)", 1) + "\nint build_number() { return 7; }\n"
}

fn source(name: &str, text: &str) -> Row {
    row(&[("filename", name), ("cuda_source", text)])
}

fn groups(rows: &[Row]) -> Vec<String> {
    lines(&Sandbox::indexed(rows).table("duplicates"), &["filename", "group", "kind", "keep"])
}

#[test]
fn the_demo_has_two_planted_copies_and_no_other() {
    let expected = [
        "fir_filter_streams reformatted true",
        "letter_frequency exact true",
        "letter_frequency_exact exact false",
        "fir_filter_streams_reformatted reformatted false",
    ];
    assert_eq!(lines(&table(demo_index(), "duplicates"), &["filename", "kind", "keep"]), expected);
}

#[test]
fn each_kind_of_copy_is_told_apart_even_in_a_short_program() {
    let rows = [
        source("original", SHORT),
        source("same", SHORT),
        source("spaced", &format!("// again\r\n{}", SHORT.replace(' ', "\n\t"))),
        source(
            "named",
            &SHORT
                .replace("twice", "k")
                .replace("*v", "*p")
                .replace("v[", "p[")
                .replace("&v", "&p")
                .replace("(v)", "(p)"),
        ),
        source("edited", &edit(SHORT)),
    ];
    let expected = [
        "original 0 exact true",
        "same 0 exact false",
        "spaced 0 reformatted false",
        "named 0 renamed false",
        "edited 0 near false",
    ];
    assert_eq!(groups(&rows), expected);
}

#[test]
fn every_edited_demo_program_joins_its_original_alone() {
    let originals: Vec<Row> = demo_rows().into_iter().take(14).collect();
    let both = |it: &Row| [source("original", &it["cuda_source"]), source("edited", &edit(&it["cuda_source"]))];
    let expected =
        (0..14).flat_map(|group| [format!("original {group} near true"), format!("edited {group} near false")]);
    assert_eq!(groups(&originals.iter().flat_map(both).collect::<Vec<_>>()), expected.collect::<Vec<_>>());
}

#[test]
fn a_copy_with_one_more_kernel_is_near() {
    let original = &demo_row("saxpy_bandwidth")["cuda_source"];
    let grown = format!("{original}__global__ void clear(int *v) {{ v[0] = -1; }}\n");
    assert_eq!(
        groups(&[source("original", original), source("grown", &grown)]),
        ["original 0 near true", "grown 0 near false"]
    );
}

#[test]
fn shared_boilerplate_and_idiom_make_no_copies() {
    let header: String =
        (0..150).map(|n| format!("__device__ int f{n}(int a) {{ return a * {n} + 1{n}; }}\n")).collect();
    let programs = demo_rows().into_iter().take(8).map(|it| source("padded", &(header.clone() + &it["cuda_source"])));
    let tiny =
        ["a[i] + b[i]", "a[i] * b[i]", "a[i] * a[i]", "sinf(a[i])", "cosf(a[i])"].iter().zip(0..).map(|(value, n)| {
            let body = format!("int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = {value};");
            source("tiny", &format!("__global__ void k{n}(float *a, float *b, int n) {{ {body} }}\n"))
        });
    assert_eq!(groups(&programs.chain(tiny).collect::<Vec<_>>()), [""; 0]);
}

#[test]
fn the_usable_copy_is_kept_with_its_kernels() {
    let mut broken = variant("lab3_tiled_matmul", "broken", str::to_owned);
    broken.remove("hip_device");
    let sandbox = Sandbox::indexed(&[broken, variant("lab3_tiled_matmul", "sound", str::to_owned)]);
    let columns = ["filename", "keep", "duplicate_of"];
    assert_eq!(lines(&sandbox.table("duplicates"), &columns), ["broken false 1", "sound true null"]);
    let mut kernels = lines(&sandbox.table("kernel_duplicates"), &columns);
    kernels.dedup();
    assert_eq!(kernels, ["broken false 1", "sound true null"]);
}

#[test]
fn a_row_without_source_is_known_by_its_machine_code() {
    let bare = |program: &str| {
        let mut row = variant(program, "bare", str::to_owned);
        row.retain(|column, _| column == "filename" || column.ends_with("_device"));
        row
    };
    let rows = [demo_row("floyd_warshall"), bare("floyd_warshall"), bare("lab3_tiled_matmul")];
    assert_eq!(groups(&rows), ["floyd_warshall 0 renamed true", "bare 0 renamed false"]);
}

#[test]
fn a_source_that_only_includes_its_kernels_is_not_what_rows_are_judged_by() {
    let hidden = |program| variant(program, program, |_| "#include \"includes.h\"\n".into());
    assert_eq!(groups(&["floyd_warshall", "lab3_tiled_matmul"].map(hidden)), [""; 0]);
}

#[test]
fn shared_kernels_in_different_programs_are_kernel_copies_only() {
    let other_host: String = (0..200).map(|n| format!("int step{n}(int a) {{ return a % 9{n} - {n}; }}\n")).collect();
    let rows = ["saxpy_bandwidth", "floyd_warshall"]
        .map(|program| [demo_row(program), variant(program, "other", |source| format!("{source}{other_host}"))]);
    let sandbox = Sandbox::indexed(rows.as_flattened());
    assert!(sandbox.table("duplicates").is_empty());
    let kernels = lines(&sandbox.table("kernel_duplicates"), &["row_id", "kind", "keep", "trivial"]);
    assert_eq!(kernels[..2], ["0 exact true true", "1 exact false true"]);
    assert!(kernels.contains(&"3 exact false false".into()), "{kernels:?}");
}

#[test]
fn a_tiny_kernel_that_was_never_compiled_is_trivial() {
    let sandbox = Sandbox::indexed(&[source("one", SHORT), source("two", SHORT)]);
    assert_eq!(lines(&sandbox.table("kernel_duplicates"), &["keep", "trivial"]), ["true true", "false true"]);
}

#[test]
fn identical_rows_are_copies_even_without_any_code() {
    let row = |column: &str, text: &str| serde_json::json!({ column: text }).to_string();
    let distinct = [
        row("cuda_source", "// to do"),
        row("cuda_source", "// later"),
        row("cuda_device", "\n\tcode for sm_89\n"),
        row("cuda_device", "nvcc fatal   : no input files"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("in.jsonl", format!("{0}\n{0}\nnot JSON\nnor this", distinct.join("\n")));
    sandbox.run(["index", "in.jsonl", "-o", "out"]).succeeds();
    let found = sandbox.table("duplicates");
    assert_eq!(found.iter().map(|it| it["group"].as_i64().unwrap()).collect::<Vec<_>>(), [0, 1, 2, 3, 0, 1, 2, 3]);
    assert!(found.iter().all(|it| it["kind"] == "exact"));
}
