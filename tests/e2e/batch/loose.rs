//! Folders of people's own builds.

use serde_json::json;

use super::{assert_same, column, run};
use crate::harness::{Sandbox, demo_row};

const COLUMNS: [&str; 6] = ["cuda_source", "cuda_host", "cuda_device", "hip_source", "hip_host", "hip_device"];

#[test]
fn files_go_to_the_column_that_their_content_calls_for() {
    let row = demo_row("saxpy_bandwidth");
    let sandbox = Sandbox::indexed(std::slice::from_ref(&row));
    for (folder, names) in [
        ("a", ["#.cu", "#.cuda.s", "#.sass", "#.hip", "#.hip.s", "#.amdgcn"]),
        ("b", ["nv/#.cu", "nv/#.s", "nv/#.sm_89.txt", "amd/#.cu", "amd/#-host-x86_64-linux.s", "amd/#.ptx"]),
    ] {
        for (name, column) in names.iter().zip(COLUMNS) {
            sandbox.write(&format!("{folder}/{}", name.replace('#', &row["filename"])), &row[column]);
        }
        sandbox.write(&format!("{folder}/compile_commands.json"), "[]");
        sandbox.write(&format!("{folder}/saxpy_bandwidth.o"), b"\x7fELF\0\0 __global__ void f() {}");
        let done = run(&sandbox, &format!("index {folder} -o other --overwrite")).succeeds();
        assert!(done.stderr.contains("saxpy_bandwidth.o"), "{done:?}");
        assert_same(&sandbox.path("out"), &sandbox.path("other"), &["input"]);
    }
}

#[test]
fn no_file_is_lost_when_names_collide() {
    let (sandbox, row) = (Sandbox::new(), demo_row("saxpy_bandwidth"));
    let utf16: Vec<u8> = format!("\u{feff}{}", row["cuda_device"]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("in/one/main.sass", utf16);
    sandbox.write("in/two/main.sm_80.sass", &row["cuda_device"]);
    sandbox.write("in/two/main.sm_89.sass", &row["cuda_device"]);
    sandbox.write("in/two/main.s", &row["hip_device"]);
    assert!(run(&sandbox, "index in -o out").succeeds().stderr.contains("row of its own"));
    assert_eq!(column(&sandbox, "filename"), json!(["./two/main.sm_89.sass", "one/main", "two/main"]));
    assert_eq!(column(&sandbox, "cuda_device_bytes"), json!(vec![row["cuda_device"].len(); 3]));
    assert_eq!(column(&sandbox, "paired_kernels"), json!([0, 0, 1]));
}

#[test]
fn a_cuda_folder_and_its_hip_folder_are_one_row() {
    let (sandbox, row) = (Sandbox::new(), demo_row("saxpy_bandwidth"));
    for name in ["add", "sort"] {
        sandbox.write(&format!("in/{name}-cuda/main.cu"), &row["cuda_source"]);
        sandbox.write(&format!("in/{name}-cuda/main.sass"), &row["cuda_device"]);
        sandbox.write(&format!("in/{name}-hip/main.cu"), format!("// was cudaMalloc\n{}", row["hip_source"]));
        sandbox.write(&format!("in/{name}-hip/main.s"), &row["hip_device"]);
    }
    sandbox.write("in/add-cuda/extra.cu", &row["cuda_source"]);
    sandbox.write("in/sort-hip/extra.cu", &row["hip_source"]);
    run(&sandbox, "index in -o out").succeeds();
    assert_eq!(column(&sandbox, "filename"), json!(["add/extra", "add/main", "sort/extra", "sort/main"]));
    assert_eq!(column(&sandbox, "paired_kernels"), json!([0, 1, 0, 1]));
    assert_eq!(column(&sandbox, "cuda_source_bytes")[1], row["cuda_source"].len());
}

const FILL: &str = "code for sm_89\nFunction : _Z4fillPi\n/*0000*/ EXIT ;\n";

#[test]
fn a_kernel_in_a_header_has_the_headers_path_and_its_line_there() {
    let sandbox = Sandbox::new();
    sandbox.write("outside.h", "__global__ void secret() {}\n");
    sandbox.write("in/fill-cuda/all.h", "#include \"../../outside.h\"\n#include \"all.h\"\n#include <gpu/fill.cuh>\n");
    sandbox.write("in/include/gpu/fill.cuh", "// Fills.\n\n__global__ void fill(int *v) { __syncthreads(); }\n");
    sandbox.write("in/fill-cuda/main.cu", "#include \"all.h\"\nvoid run(int *v) { fill<<<1, 64>>>(v); }\n");
    sandbox.write("in/fill-hip/main.cu", "#include \"all.h\"\nvoid run(int *v) { fill<<<1, 64>>>(v); }\n");
    sandbox.write("in/fill-cuda/main.sass", FILL);
    run(&sandbox, "index in -o out").succeeds();
    let [pair] = &sandbox.table("pairs")[..] else { panic!("{:?}", sandbox.table("pairs")) };
    for vendor in ["cuda", "hip"] {
        let source = ["header", "line", "barriers"].map(|name| pair[format!("{vendor}_source_{name}")].clone());
        assert_eq!(json!(source), json!(["include/gpu/fill.cuh", 3, 1]));
    }
    assert_eq!(column(&sandbox, "filename"), json!(["main"]));

    sandbox.write("in/include/gpu/fill.cuh", "");
    run(&sandbox, "index in -o out").fails(1, &["has changed"]);
}

#[test]
fn sources_alone_get_advice() {
    let sandbox = Sandbox::new();
    sandbox.write("in/fill.cu", "__global__ void fill(int *v) {}\n");
    let said = run(&sandbox, "index in -o out").succeeds().stdout;
    assert!(said.contains("Found cuda_source, but no device listing") && said.contains("define 1 kernel,"), "{said}");
    assert!(said.contains("warpwave compile") && said.contains("hipcc"));
    sandbox.write("in/fill.sass", FILL);
    assert!(!run(&sandbox, "index in -o out --overwrite").succeeds().stdout.contains("nvcc"));
}

/// The compilers are stand-ins that write the demo's cells, so this tests the script's names and flags.
#[test]
fn ptx_gives_way_to_the_sass_of_its_program() {
    let (sandbox, ptx) = (Sandbox::new(), ".version 8.0\n.target sm_89\n.visible .entry k()\n{\nret;\n}\n");
    sandbox.write("in/a.sass", FILL);
    for name in ["a.ptx", "a.compute_80.ptx", "b.ptx"] {
        sandbox.write(&format!("in/{name}"), ptx);
    }
    assert!(run(&sandbox, "index in -o out").succeeds().stderr.contains("also has SASS or AMDGCN: a.ptx"));
    assert_eq!(column(&sandbox, "cuda_device_kind"), json!(["sass", "ptx"]));
}
