use serde_json::{Value, json};

use super::pick;
use crate::harness::{Row, Sandbox};

const CUDA: &str = "#include <cuda_runtime.h>
#define cudaCheck(call) call
__global__ void cudaAdd(int *v) {}
int main() {
    int *v; cudaError_t cudaStatus; // cudaMemset
    cudaCheck(cudaMallocHost(&v, 4)); puts(\"cudaMemcpy\");
#ifdef __NVCC__
    cudaProfilerStart();
#endif
    cudaAdd<<<1, 2 * 32>>>(v);
    cudaFree(v); cudaFree(v);
}
";

fn indexed(hip: &str) -> Sandbox {
    Sandbox::indexed(&[Row::from([("cuda_source".into(), CUDA.into()), ("hip_source".into(), hip.into())])])
}

fn translated() -> String {
    let renames =
        [("cuda_runtime", "hip/hip_runtime"), ("cudaError_t", "hipError_t"), ("cudaMallocHost", "hipHostMalloc")];
    renames.iter().fold(CUDA.into(), |text, (cuda, hip)| text.replace(cuda, hip))
}

#[test]
fn a_full_translation_has_no_leftovers() {
    let sandbox = indexed(&translated().replace("cudaFree", "hipFree"));
    let figures = pick(&sandbox.table("rows")[0], &["source_similarity", "api_renames", "cuda_leftovers"]);
    assert_eq!(figures, json!([1.0, 4, 0]));
    let columns = ["vendor", "kernel", "line", "block", "block_threads", "shared_bytes"];
    assert_eq!(pick(&sandbox.table("launches")[1], &columns), json!(["hip", "cudaAdd", 10, "2 * 32", 64, 0]));
}

#[test]
fn leftovers_are_api_names_in_compiled_code() {
    let sandbox = indexed(&translated());
    let columns = ["column", "name", "count", "calls", "renamed_to", "leftover"];
    let uses: Value = sandbox.table("api_use").iter().map(|used| pick(used, &columns)).collect();
    let wanted = json!([
        ["cuda_source", "cudaError_t", 1, 0, "hipError_t", false],
        ["cuda_source", "cudaFree", 2, 2, null, false],
        ["cuda_source", "cudaMallocHost", 1, 1, "hipHostMalloc", false],
        ["cuda_source", "cudaProfilerStart", 1, 1, null, false],
        ["hip_source", "cudaFree", 2, 2, null, true],
        ["hip_source", "hipError_t", 1, 0, null, false],
        ["hip_source", "hipHostMalloc", 1, 1, null, false],
    ]);
    assert_eq!(uses, wanted);
    let findings = sandbox.table("findings");
    let severity =
        |check| findings.iter().find(|finding| finding["check"] == check).map(|finding| &finding["severity"]);
    assert_eq!([severity("cuda_leftovers"), severity("untranslated_source")], [Some(&json!("warning")), None]);
}
