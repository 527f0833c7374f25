#!/usr/bin/env python3
"""Indexes one cell of each kind at two sizes, as saved and on one line, and prints the best of three runs.

usage: measure_cells.py WARPWAVE

Needs pyarrow and Linux. A cell is one program of the demo, repeated with a new kernel name each time.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
PROGRAM, KERNEL = "lab3_tiled_matmul", "matMulTiled"
SIZES = (10**7, 10**8)


def seeds() -> dict[str, str]:
    import pyarrow.parquet as pq

    row = pq.read_table(DATA / "demo.parquet", filters=[("filename", "=", PROGRAM)]).to_pylist()[0]
    ptx = (DATA / f"listings/{PROGRAM}.lines.ptx").read_text(encoding="utf-8")
    return {
        "SASS": row["cuda_device"],
        "AMDGCN": row["hip_device"],
        "PTX": ptx,
        "Host": row["cuda_host"],
        "Source": row["cuda_source"],
    }


def index(warpwave: str, folder: str, out: str) -> tuple[float, float]:
    start = time.perf_counter()
    child = subprocess.Popen([warpwave, "index", "cell.s", "-o", out, "-q"], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{warpwave} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def measure(warpwave: str, seed: str, size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "cell.s").open("w", encoding="utf-8") as cell:
            cell.writelines(seed.replace(KERNEL, f"k{number:010}") for number in range(size // len(seed)))
        seconds, mebibytes = min(index(warpwave, scratch, f"out{number}") for number in range(3))
        return f"{seconds:.2f} s, {mebibytes:,.0f} MiB"


def main(warpwave: str) -> None:
    print("| Kind | 10 MB | 100 MB | 10 MB on one line | 100 MB on one line |\n|---|---|---|---|---|")
    # A child's peak memory starts from its parent's, so this process must stay small.
    with multiprocessing.get_context("spawn").Pool(1) as reader:
        cells = reader.apply(seeds)
    for kind, seed in cells.items():
        forms = (seed, " ".join(seed.split()) + " ")
        print("|", " | ".join([kind, *(measure(warpwave, form, size) for form in forms for size in SIZES)]), "|")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
