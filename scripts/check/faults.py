#!/usr/bin/env python3
"""Faults that users would meet, each on a small input. Needs pyarrow.

usage: faults.py WARPWAVE [CASE...]

Each case runs in an empty folder, and passes unless an assertion fails.
"""

import contextlib
import csv
import hashlib
import http.server
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import scoring
from scoring import Record, lines

DATA = Path(__file__).resolve().parents[2] / "data"
WARPWAVE = str(Path(sys.argv[1]).resolve())
CASES: list[Callable[[], None]] = []
case = CASES.append


def run(*argv: object, env: dict[str, str] | None = None, seconds: int = 90) -> subprocess.CompletedProcess[str]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))

    return subprocess.run(
        [WARPWAVE, *map(str, argv)], capture_output=True, text=True, timeout=seconds, env=env, preexec_fn=cap
    )


def ok(*argv: object, **options: Any) -> str:
    done = run(*argv, **options)
    assert done.returncode == 0, f"{argv[0]} exits {done.returncode}: {done.stderr.strip()[-200:]}"
    return done.stdout


def table(name: str, folder: str = "out") -> list[Record]:
    return scoring.table(folder, name)


def alarms() -> list[str]:
    return [finding["check"] for finding in table("findings") if finding["severity"] != "note"]


def reference(count: int) -> list[Record]:
    return scoring.table(DATA, "corpus/reference.parquet")[:count]


def write(rows: list[Record], path: str | Path = "in.parquet") -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path)
    return str(path)


def index(rows: list[Record]) -> None:
    ok("index", write(rows), "-o", "out", "--overwrite")


def sass(*code: str, symbol: str = "k") -> str:
    return f"code for sm_89\nFunction : {symbol}\n" + "".join(
        f"/*{16 * i:04x}*/ {line} ;\n" for i, line in enumerate(code)
    )


def amdgcn(*code: str, symbol: str = "k") -> str:
    return f".type {symbol},@function\n{symbol}:\n" + "".join(f"{line}\n" for line in code)


def idioms_hold(stem: Path, same_flops: tuple[str, ...]) -> None:
    ok("index", f"{stem}.parquet", "-o", "out")
    key = {k["cuda"]["symbol"]: k["cuda"] for row in lines(f"{stem}.key.jsonl") for k in row["kernels"]}
    assert not alarms(), alarms()
    for pair in table("pairs"):
        want = key[pair["cuda_symbol"]]
        assert pair["sass_shared_bytes"] in (want["shared_bytes"], None), f"{pair['name']}: shared bytes"
        assert pair["cuda_source_line"] == want["line"], f"{pair['name']}: source line"
        assert not pair["name"].startswith(same_flops) or pair["sass_flops"] == pair["amdgcn_flops"], (
            f"{pair['name']}: FLOPs"
        )


@contextlib.contextmanager
def hub(
    files: dict[str, bytes], busy: Callable[[int], dict[str, str]] | None = None, xet: bool = False
) -> Iterator[dict[str, str]]:
    """Serves the data set me/set on loopback, over plain HTTP. `busy` makes the headers of 20 seconds of 429s."""
    commit = "c" * 40
    first: list[float] = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def log_message(self, format: str, *args: object) -> None:
            pass

        def send(self, status: int, body: bytes = b"", headers: Record | None = None) -> None:
            self.send_response(status)
            for item in {"Content-Length": str(len(body)), **(headers or {})}.items():
                self.send_header(*item)
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        def do_GET(self) -> None:
            tags = {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
            if "/tree/" in self.path:
                listed = [
                    {"type": "file", "path": p, "size": len(data), "oid": tags[p][-40:]} for p, data in files.items()
                ]
                return self.send(200, json.dumps(listed).encode())
            if self.path.startswith("/api/") and "xet" not in self.path:
                return self.send(
                    200,
                    json.dumps({"id": "me/set", "sha": commit, "siblings": [{"rfilename": p} for p in files]}).encode(),
                )
            path = self.path.partition(f"/resolve/{commit}/")[2]
            if path not in files:
                return self.send(404, headers={"X-Error-Code": "EntryNotFound"})
            if busy and self.command == "GET":
                first.append(time.time())
                if (left := int(first[0] + 20 - time.time())) > 0:
                    return self.send(429, headers=busy(left + 1))
            stored = {"X-Xet-Hash": tags[path]} if xet else {}
            self.send(200, files[path], {"X-Repo-Commit": commit, "ETag": f'"{tags[path]}"', **stored})

        do_HEAD = do_GET

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield {"HOME": os.getcwd(), "HF_HOME": f"{os.getcwd()}/hf", "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
    server.shutdown()


def shard(count: int) -> bytes:
    return Path(write(reference(count), "shard.parquet")).read_bytes()


@case
def overwrite_spares_the_users_files() -> None:
    index(reference(3))
    mine = [Path(write(reference(2), "out/kernels/mine.parquet")), Path("out/rows/note.md")]
    mine[1].write_text("mine")
    run("index", mine[0], "-o", "out", "--overwrite")
    assert all(path.exists() for path in mine), "a file of the user's was deleted"


@case
def a_failing_call_keeps_the_old_index() -> None:
    index(reference(3))
    run("index", "in.parquet", "-o", "out", "--overwrite", "--against", "out")
    assert Path("out/manifest.json").exists(), "the index is gone"


@case
def an_input_cut_during_the_job_is_an_error() -> None:
    line = json.dumps(min(reference(20), key=lambda row: len(json.dumps(row)))) + "\n"
    Path("in.jsonl").write_text(line * 12000)
    job = subprocess.Popen(
        [WARPWAVE, "index", "in.jsonl", "-o", "out", "--threads", "1", "-q"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    time.sleep(0.3)
    os.truncate("in.jsonl", len(line) * 11000)
    assert job.wait(120) == 1 or len(table("rows")) == 12000, "rows were lost without a word"


@case
def kernels_that_branch_differently_are_no_copies() -> None:
    work = [f"FADD R{i}, R{i}, R2" for i in range(3, 25)] + ["STG.E [R2.64], R5", "EXIT"]
    branches = ["@P0 BRA 0x80", "@!P0 BRA 0x80", "@P0 BRA 0x170"]
    index(
        [
            {
                "cuda_device": sass("ISETP.GE.AND P0, PT, R0, R1, PT", branch, *work),
                "hip_device": amdgcn(*[f"v_mov_b32 v0, {n}"] * 25, "s_endpgm"),
            }
            for n, branch in enumerate(branches)
        ]
    )
    assert len({pair["sass_code_hash"] for pair in table("pairs")}) == 3, "one hash for different code"
    assert not [copy for copy in table("kernel_duplicates") if copy["kind"] != "near"], "taken for the same code"


@case
def an_export_reads_back() -> None:
    index(reference(12))
    for level in ("raw", "no-encodings"):
        ok("export", "out", "-o", level, "--clean", level, "--split", "100,0,0")
        ok(
            "index",
            f"{level}/train",
            "-o",
            "back",
            "--overwrite",
            "--column",
            "cuda_device=input",
            "--column",
            "hip_device=output",
        )
        sizes = {(p["sass_instructions"], p["amdgcn_instructions"]) for p in table("pairs")}
        back = table("pairs", "back")
        assert len(back) == len(table("train", level)), f"{level}: {len(back)} kernels"
        assert all(p["usable"] and (p["sass_instructions"], p["amdgcn_instructions"]) in sizes for p in back), level


@case
def a_macro_from_a_header_does_not_stop_an_export() -> None:
    rows = reference(4)
    for column in ("cuda_source", "hip_source"):
        rows[3][column] = '#include "common.h"\n' + rows[3][column].replace("__global__", "GPU_KERNEL")
    index(rows)
    ok("export", "out", "-o", "pairs", "--task", "cuda-to-hip")


@case
def idioms_raise_no_alarm_and_count_alike() -> None:
    idioms_hold(DATA / "corpus/idioms", ("add_", "fma_one", "flip", "negate", "magnitude"))


@case
def shared_memory_in_a_headers_helper_is_not_guessed() -> None:
    source = (
        '#include "reduce.h"\n'
        "__global__ void k(float *x) { __shared__ float top; top = block_max(x[threadIdx.x]); x[0] = top; }\n"
    )
    index(
        [
            {
                "cuda_source": source,
                "cuda_device": sass(
                    "STS [R3.X4+0x4], R0", "BAR.SYNC 0x0", "LDS R0, [0x80]", "STS [RZ], R0", "EXIT", symbol="_Z1kPf"
                ),
            }
        ]
    )
    assert table("pairs")[0]["sass_shared_bytes"] != 4, "4 bytes, although the kernel reads byte 128"


@case
def what_hipify_writes_is_a_plain_translation() -> None:
    twins = [
        (
            "__constant__ float c[4];\nvoid f(float *h) { cudaMemcpyToSymbol(c, h, 16); }",
            "__constant__ float c[4];\nvoid f(float *h) { hipMemcpyToSymbol(HIP_SYMBOL(c), h, 16); }",
        ),
        (
            "__global__ void k(float *a) { a[0] = cub::Max()(a[1], a[2]); }",
            "__global__ void k(float *a) { a[0] = hipcub::Max()(a[1], a[2]); }",
        ),
        (
            "void f(cublasHandle_t h) { cublasGemmEx(h, CUDA_R_16F); cublasSgemm_v2(h); }",
            "void f(hipblasHandle_t h) { hipblasGemmEx_v2(h, HIP_R_16F); hipblasSgemm(h); }",
        ),
    ]
    index(
        [
            {"cuda_source": f"#include <cuda_runtime.h>\n{a}\n", "hip_source": f"#include <hip/hip_runtime.h>\n{b}\n"}
            for a, b in twins
        ]
    )
    assert [row["source_similarity"] for row in table("rows")] == [1, 1, 1], [
        row["source_similarity"] for row in table("rows")
    ]


@case
def leftovers_of_every_library_count() -> None:
    rest = (
        "cub::DeviceReduce::Sum(0); int t = CUDA_R_32F + CUDA_ERROR_NOT_READY + CU_CTX_SCHED_AUTO; "
        "cudaGraphicsGLRegisterBuffer(0, 0, 0); }\n"
    )
    index(
        [
            {
                "cuda_source": "__global__ void k() {}\nvoid g() { cudaFree(0); " + rest,
                "hip_source": "__global__ void k() {}\nvoid g() { hipFree(0); " + rest,
            }
        ]
    )
    assert table("rows")[0]["cuda_leftovers"] == 5, table("rows")[0]["cuda_leftovers"]


@case
def other_hosts_are_no_errors() -> None:
    for folder in ("windows-host", "aarch64-host"):
        ok("index", DATA / "listings/field" / folder, "-o", folder)
        assert all(row["usable"] for row in table("rows", folder)), folder


@case
def pythons_json_is_read_or_named() -> None:
    rows = reference(3)
    rows[1]["cuda_source"] += "// \ud83d\n"
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    ok("index", "in.jsonl", "-o", "out")
    assert [row["usable"] for row in table("rows")] == [True] * 3, "a lone surrogate lost its row"
    Path("odd.jsonl").write_text("".join(json.dumps({**row, "score": float("nan")}) + "\n" for row in reference(3)))
    done = run("index", "odd.jsonl", "-o", "odd")
    assert "NaN" in done.stderr if done.returncode else all(row["usable"] for row in table("rows", "odd"))


@case
def arrow_and_csv_give_the_same_pairs() -> None:
    rows = reference(5)
    index(rows)
    Path("saved").mkdir()
    with pa.ipc.new_stream("saved/data-00000-of-00001.arrow", pa.Table.from_pylist(rows).schema) as writer:
        writer.write_table(pa.Table.from_pylist(rows))
    Path("saved/state.json").write_text(json.dumps({"_data_files": [{"filename": "data-00000-of-00001.arrow"}]}))
    Path("saved/dataset_info.json").write_text("{}")
    pyarrow.feather.write_feather(pa.Table.from_pylist(rows), "in.feather")
    with open("in.csv", "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    write([{name.upper(): cell for name, cell in row.items()} for row in rows], "upper.parquet")
    for path in ("saved", "in.feather", "in.csv", "upper.parquet"):
        ok("index", path, "-o", "other", "--overwrite")
        assert table("pairs", "other") == table("pairs"), path


@case
def a_glob_ends_among_link_loops() -> None:
    write(reference(2), "in/a/x.parquet")
    os.symlink("..", "in/a/up")
    os.symlink("a", "in/latest")
    ok("index", "in/**/*.parquet", "-o", "out", seconds=15)
    assert len(table("rows")) == 2


@case
def outputs_inside_the_input_are_passed_over() -> None:
    write(reference(4), "data/in.parquet")
    ok("index", "data", "-o", "data/out")
    ok("export", "data/out", "-o", "data/pairs")
    ok("index", "data", "-o", "data/out")


@case
def tiny_files_share_parts() -> None:
    Path("in").mkdir()
    for n in range(300):
        Path(f"in/{n}.jsonl").write_text(json.dumps({"cuda_device": sass(f"MOV R0, {n:#x}", "EXIT")}) + "\n")
    ok("index", "in", "-o", "out")
    assert len(table("rows")) == 300 and len(os.listdir("out/pairs")) < 20, (
        f"{len(os.listdir('out/pairs'))} parts a table"
    )


@case
def a_table_in_a_source_fits_in_memory() -> None:
    Path("table.cu").write_text("__global__ void k() {}\nchar t[] = {" + ("1," * 40 + "\n") * 1_200_000 + "};\n")
    ok("index", "table.cu", "-o", "out")
    assert len(table("pairs")) == 1


@case
def many_namesakes_are_no_mismatch() -> None:
    names = [f"n{n}" for n in range(1200)]
    index(
        [
            {
                "cuda_source": "".join(f"namespace {name} {{ __global__ void k(float *) {{}} }}\n" for name in names),
                "cuda_device": "".join(sass("EXIT", "BRA 0x10", symbol=f"_ZN{len(name)}{name}1kEPf") for name in names),
            }
        ]
    )
    assert "source_mismatch" not in alarms()


@case
def the_hub_is_read_without_xet() -> None:
    with hub({"data/train-00000-of-00001.parquet": shard(2)}, xet=True) as env:
        ok("index", "hf://datasets/me/set", "-o", "out", env={**env, "HF_HUB_DISABLE_XET": "1"})


@case
def a_downloads_retry_after_is_waited_out() -> None:
    with hub({"data/train-00000-of-00001.parquet": shard(2)}, lambda left: {"Retry-After": str(left)}) as env:
        ok("index", "hf://datasets/me/set", "-o", "out", env=env)


@case
def hub_files_and_splits_are_those_of_datasets() -> None:
    files = {
        "data/train-00000-of-00001.parquet": shard(3),
        "data/test_easy-00000-of-00001.parquet": shard(2),
        "data/test_hard-00000-of-00001.parquet": shard(1),
        "data/all.parquet": shard(6),
    }
    with hub(files) as env:
        ok("index", "hf://datasets/me/set", "-o", "out", env=env)
    splits = sorted(str(row["split"]) for row in table("rows"))
    assert splits == ["test_easy"] * 2 + ["test_hard"] + ["train"] * 3, splits


def main(cases: list[Callable[[], None]]) -> int:
    chosen = [one for one in cases if one.__name__ in sys.argv[2:] or not sys.argv[2:]]
    failed = 0
    for one in chosen:
        folder = tempfile.mkdtemp()
        os.chdir(folder)
        try:
            one()
        except (AssertionError, OSError, KeyError, subprocess.TimeoutExpired) as error:
            failed += 1
            print(f"{one.__name__}: {type(error).__name__} {str(error)[:200]}")
        shutil.rmtree(folder)
    print(f"{len(chosen) - failed}/{len(chosen)} cases hold")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(CASES))
