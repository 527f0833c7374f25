use super::edited;
use crate::harness::{Row, Sandbox, demo_row};

const BASE: &str = "saxpy_bandwidth";

/// Indexes rows whose `filename` is the comma-separated checks that must find an error in them.
fn errors_are_as_named(rows: &[Row]) {
    for row in Sandbox::indexed(rows).table("rows") {
        assert_eq!(row["unusable_because"].as_str().unwrap_or(""), row["filename"], "row {}", row["row_id"]);
    }
}

fn with_cells_of(other: &str, columns: &[&str], errors: &str) -> Row {
    let other = demo_row(other);
    edited(BASE, errors, &columns.iter().map(|&column| (column, &*other[column])).collect::<Vec<_>>())
}

#[test]
fn another_programs_cells_are_errors() {
    let other = "floyd_warshall";
    let base = demo_row(BASE);
    errors_are_as_named(&[
        with_cells_of(other, &["hip_source", "hip_host", "hip_device"], "device_mismatch,foreign_translation"),
        with_cells_of(other, &["hip_device"], "source_mismatch,host_mismatch,device_mismatch"),
        with_cells_of(other, &["hip_source"], "source_mismatch,foreign_translation"),
        with_cells_of(other, &["cuda_host"], "host_mismatch"),
        with_cells_of("host_only_no_kernel", &["cuda_host"], "host_mismatch"),
        with_cells_of("host_only_no_kernel", &["hip_device"], "source_mismatch"),
        edited(BASE, "host_mismatch", &[("cuda_host", &base["hip_host"])]),
        edited(BASE, "untranslated_source", &[("hip_source", &base["cuda_source"])]),
    ]);
}

#[test]
fn a_kernel_of_the_same_name_does_not_hide_another_program() {
    let source = "#include <hip/hip_runtime.h>\n__global__ void saxpy(float *v) { v[0] = 1; }\n";
    errors_are_as_named(&[edited(BASE, "source_mismatch,foreign_translation", &[("hip_source", source)])]);
}

#[test]
fn unusual_sound_rows_are_no_errors() {
    let base = demo_row(BASE);
    let both = |source| edited(BASE, "", &[("cuda_source", source), ("hip_source", source)]);
    let kernel = "saxpy(int n, float a, const float *x, float *y) { y[0] += a * x[0]; }\n";
    let mut one_line = edited(BASE, "", &[]);
    for column in ["cuda_source", "cuda_host", "hip_source", "hip_host"] {
        one_line.insert(column.into(), base[column].split_whitespace().collect::<Vec<_>>().join(" "));
    }
    errors_are_as_named(&[
        one_line,
        both(&format!("__global__ void {kernel}")),
        both(&format!("#include \"includes.h\"\nKERNEL {kernel}")),
        both(&format!("#ifdef SET_BY_A_FLAG\n__global__ void {kernel}#endif\n")),
        edited(BASE, "", &[("hip_source", &format!("// A port.\n__global__ void {kernel}"))]),
        edited(BASE, "", &[("cuda_source", ""), ("cuda_host", ""), ("hip_source", ""), ("hip_host", "")]),
    ]);
}
