#!/usr/bin/env python3
"""Indexes one cell of each kind at two sizes, as saved and on one line, and prints the best of three runs.

usage: measure_cells.py WARPWAVE

Needs pyarrow and Linux. A cell is one program of the demo, repeated with a new kernel name each time.
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path

from timing import cost_of

DATA = Path(__file__).parents[2] / "data"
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


def measure(warpwave: str, seed: str, size: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "cell.s").open("w", encoding="utf-8") as cell:
            cell.writelines(seed.replace(KERNEL, f"k{number:010}") for number in range(size // len(seed)))
        runs = (cost_of(warpwave, "index", cell.name, "-o", f"{scratch}/out{number}", "-q") for number in range(3))
        best = min(runs, key=lambda run: run.wall_seconds)
        return f"{best.wall_seconds:.2f} s, {best.peak_mib:,.0f} MiB"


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
