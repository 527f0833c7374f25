use serde_json::json;

use super::{Workshop, tutorial_source};
use crate::harness::json;

fn with_port() -> Workshop {
    let workshop = Workshop::with_compilers();
    workshop.0.write("src/retouch-cuda/main.cu", format!("#include \"size.h\"\n{}", tutorial_source("brighten.cu")));
    workshop.0.write("src/retouch-cuda/size.h", "#define SIZE 1\n");
    workshop.copy("tutorial/brighten.hip", "src/retouch-hip/main.cu");
    workshop
}

#[test]
fn it_makes_the_six_columns_and_records_how() {
    let workshop = with_port();
    workshop.run("compile src -o src/built --hip-flags=-ffast-math").succeeds();
    let calls = workshop.calls().join("\n");
    assert!(
        calls.contains("-arch=sm_89") && calls.contains("-lineinfo") && calls.contains("-gline-tables-only"),
        "{calls}"
    );
    let summary = &json(&workshop.0.path("src/built/compile.json"))["summary"];
    assert_eq!(summary["tools"]["hip"]["version"], "stand-in version 1");
    assert_eq!(summary["sources"][1]["flags"], json!(["-ffast-math"]));
    assert_eq!(workshop.0.path("src/retouch-cuda").read_dir().unwrap().count(), 2);

    workshop.run("index src/built -o out").succeeds();
    let [row] = &workshop.0.table("rows")[..] else { panic!("one program is one row") };
    assert_eq!((&row["usable"], &row["paired_kernels"]), (&json!(true), &json!(2)));
    assert_eq!(workshop.0.table("pairs")[0]["sass_registers_basis"], "stated");
}

#[test]
fn only_what_changed_is_compiled_again() {
    let workshop = with_port();
    workshop.run("compile src -o src/built").succeeds();
    assert_eq!(workshop.calls().len(), 4);
    assert!(workshop.run("compile src -o src/built").succeeds().stdout.contains("0 compiled, 2 unchanged"));
    assert!(workshop.calls().is_empty());
    workshop.0.write("src/retouch-cuda/size.h", "#define SIZE 2\n");
    assert!(workshop.run("compile src -o src/built").succeeds().stdout.contains("1 compiled, 1 unchanged"));
    assert!(
        workshop
            .run("compile src -o src/built --hip-arch gfx942")
            .succeeds()
            .stdout
            .contains("1 compiled, 1 unchanged")
    );
}

#[test]
fn each_failure_is_listed_with_its_first_error_and_the_rest_go_on() {
    let workshop = with_port();
    workshop.0.write("src/broken.cu", "__global__ void k() { UNDECLARED; }");
    workshop.0.write("src/$(touch ran).cu", "__global__ void k() {}");
    let printed = workshop.run("compile src -o built").succeeds().stdout;
    assert!(printed.contains("broken.cu: ./broken.cu:4:2: error: UNDECLARED is undefined\n"), "{printed}");
    assert!(printed.contains("would misread") && printed.contains("2 compiled, 0 unchanged, 2 failed"), "{printed}");

    workshop.0.write("slow/main.cu", "__global__ void k() { ENDLESS; }");
    let outcome = workshop.run("compile slow -o other --timeout 0.3").fails(1, &["no source compiled"]);
    assert!(outcome.stdout.contains("time limit"), "{}", outcome.stdout);
}

#[test]
fn a_missing_compiler_a_foreign_folder_and_flags_that_write_are_refused() {
    let workshop = with_port();
    workshop.run("compile src -o src").fails(2, &["written over"]);
    workshop.run("compile src -o bin").fails(1, &["not empty"]);
    workshop.run("compile src -o built --cuda-flags=--keep").fails(2, &["--keep"]);
    workshop.run("compile src -o built --cuda-arch gfx942").fails(2, &["sm_89"]);
    std::fs::remove_file(workshop.0.path("bin/HIPCC")).unwrap();
    workshop.run("compile src -o built").fails(1, &["HIPCC", "ROCm"]);
    assert!(!workshop.0.path("built").exists());
}

#[test]
fn a_twin_from_hipify_gets_the_flags_of_the_build() {
    let workshop = Workshop::with_compilers();
    workshop.0.write("src/main.cu", format!("#include \"api.h\"\n{}", tutorial_source("brighten.cu")));
    workshop.0.write("src/include/api.h", "#include <cuda_runtime.h>\n");
    workshop.0.write("src/build/includes.rsp", "-DFROM_FILE");
    let command = "nvcc --options-file includes.rsp --use_fast_math -arch=sm_80 -c ../main.cu -o main.o";
    workshop.0.write(
        "src/build/compile_commands.json",
        json!([{ "directory": ".", "file": "../main.cu", "command": command }]).to_string(),
    );
    assert!(workshop.run("compile src -o built").succeeds().stderr.contains("no HIP twin"));
    assert!(workshop.calls()[0].starts_with("-arch=sm_80 -O3 -DFROM_FILE --use_fast_math"));

    workshop.install("HIPIFY", "#!/bin/sh\n[ -f \"$1\" ] && sed 's|cuda_runtime|hip/hip_runtime|' \"$1\"");
    assert!(workshop.run("compile src -o built").succeeds().stdout.contains("1 built for both"));
    let call = &workshop.calls()[0];
    assert!(call.contains("hipified/include") && call.contains("-DFROM_FILE") && !call.contains("fast_math"), "{call}");
    assert!(
        std::fs::read_to_string(workshop.0.path("built/hipified/include/api.h")).unwrap().contains("hip/hip_runtime")
    );
    workshop.run("index built -o out").succeeds();
    assert_eq!(workshop.0.table("rows")[0]["paired_kernels"], 2);
}
