"""Calls the compilers that setup.sh installed into $TC, with the flags of the CASS data set.

Run as a script, it checks that each given .cu file builds for both vendors.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TC = Path(os.environ["TC"])
CUDA = TC / "cuda128/bin"
HIP = TC / "triton/triton/backends/amd"

SPECIAL_NAMES = {
    "cudaDeviceProp": "hipDeviceProp_t",
    "cudaMallocHost": "hipHostMalloc",
    "cudaFreeHost": "hipHostFree",
    "cudaThreadSynchronize": "hipDeviceSynchronize",
    "cudaThreadExit": "hipDeviceReset",
    "cudaErrorMemoryAllocation": "hipErrorOutOfMemory",
    "cudaHostAllocDefault": "hipHostMallocDefault",
    "cudaHostAllocMapped": "hipHostMallocMapped",
    "cudaArray": "hipArray",
    "cuComplex": "hipComplex",
    "cuFloatComplex": "hipFloatComplex",
    "cuDoubleComplex": "hipDoubleComplex",
    "__nv_bfloat16": "__hip_bfloat16",
}
HEADERS = {
    "cuda.h": "hip/hip_runtime.h",
    "cuda_runtime.h": "hip/hip_runtime.h",
    "cuda_runtime_api.h": "hip/hip_runtime_api.h",
    "device_launch_parameters.h": "hip/hip_runtime.h",
    "cuda_fp16.h": "hip/hip_fp16.h",
    "cuda_bf16.h": "hip/hip_bf16.h",
    "cuComplex.h": "hip/hip_complex.h",
    "cooperative_groups.h": "hip/hip_cooperative_groups.h",
}
HIP_NAMES = {name for header in HIP.rglob("*.h") for name in re.findall(r"\b(?:make_)?hip[A-Z]\w+", header.read_text())}
TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|#\s*include[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|\w+', re.S)


def hipify(source: str) -> str:
    """Renames the runtime API outside comments and strings; adds one line at the top."""

    def rename(match: re.Match[str]) -> str:
        word = match[0]
        if word.startswith("#"):
            return re.sub(r'(?<=[<"])[\w.]+(?=[>"])', lambda h: HEADERS.get(h[0], h[0]), word)
        if word in SPECIAL_NAMES:
            return SPECIAL_NAMES[word]
        renamed = re.sub(r"^(make_)?(?:cuda(?=[A-Z])|cu(?=C[a-z]|(?:Float|Double)?Complex))", r"\1hip", word)
        return renamed if renamed in HIP_NAMES else word

    return "#include <hip/hip_runtime.h>\n" + TOKEN.sub(rename, source.removeprefix("\ufeff"))


def run(*argv: object, cwd: Path | str) -> str:
    done = subprocess.run(
        [str(a) for a in argv],
        cwd=cwd,
        capture_output=True,
        text=True,
        env={**os.environ, "PATH": f"{CUDA}:{os.environ['PATH']}"},
    )
    if done.returncode:
        raise RuntimeError(f"{Path(str(argv[0])).name}: {(done.stderr or done.stdout)[:1500]}")
    return done.stdout


def nvcc(*argv: object, arch: str, cwd: Path | str) -> str:
    return run(
        CUDA / "nvcc",
        "-ccbin",
        "g++",
        "-std=c++17",
        "-DNDEBUG",
        "-w",
        "--extended-lambda",
        "-Xcompiler=-Os,-fcf-protection=full,-fstack-protector-strong",
        f"-arch={arch}",
        *argv,
        cwd=cwd,
    )


def hipcc(*argv: object, arch: str, cwd: Path | str) -> str:
    return run(
        "clang++-19",
        "-x",
        "hip",
        "-std=c++17",
        "-Os",
        "-DNDEBUG",
        "-w",
        "-D__HIP_PLATFORM_AMD__",
        f"--offload-arch={arch}",
        f"--rocm-path={HIP}",
        "--hip-version=6.1.0",
        f"-I{HIP}/include",
        f"--rocm-device-lib-path={TC}/rocm/lib/amdgcn/bitcode",
        *argv,
        cwd=cwd,
    )


def first(pattern: str, text: str, flags: int = 0) -> re.Match[str]:
    """The first match in a tool's output, which must have one."""
    if found := re.search(pattern, text, flags):
        return found
    raise RuntimeError(f"nothing matches {pattern}")


def device_sass(folder: Path, arch: str) -> str:
    """The SASS of the folder's main.cu. It leaves main.cubin there."""
    nvcc("-cubin", "main.cu", "-o", "main.cubin", arch=arch, cwd=folder)
    return run(CUDA / "cuobjdump", "--dump-sass", "main.cubin", cwd=folder)


def device_amdgcn(source: str, arch: str, *flags: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.hip").write_bytes(source.encode())
        return hipcc("--cuda-device-only", *flags, "-S", "main.hip", "-o", "-", arch=arch, cwd=folder)


def write_sources(program: Path, folder: Path) -> None:
    source = program.read_bytes().decode()
    (folder / "main.cu").write_bytes(source.encode())
    (folder / "main.hip").write_bytes(hipify(source).encode())


if __name__ == "__main__":
    failed = 0
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            try:
                write_sources(Path(name), Path(folder))
                hipcc("-fsyntax-only", "main.hip", arch="gfx1100", cwd=folder)
                nvcc("-cubin", "main.cu", arch="sm_89", cwd=folder)
            except RuntimeError as error:
                failed += 1
                print(f"FAIL {name}\n{error}")
    print(f"{len(sys.argv) - 1 - failed} ok, {failed} failed")
    sys.exit(bool(failed))
