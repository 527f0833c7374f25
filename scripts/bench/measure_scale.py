#!/usr/bin/env python3
"""Builds large and awkward corpora, indexes each, and prints time and peak memory. Needs pyarrow and Linux.

usage: measure_scale.py WARPWAVE WORK_DIR [--corpus FILE] [--threads N] [--case NAME]...

A case's files are kept in WORK_DIR and used again. With the default corpus, all take about 8 GB.
"""

import argparse
import json
import multiprocessing
import random
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from scale import COMMENT, marked
from timing import cost_of

Row = dict[str, str]

SCHEMA = pa.schema((column, pa.large_string()) for column in ["filename", *COMMENT])
SHARD_ROWS, GROUP_ROWS = 4000, 1000


def copies(corpus: Path) -> Iterator[Row]:
    """Endless rows of the corpus, each cell with a comment of its own so that no dictionary can shrink it."""
    originals, pick = pq.read_table(corpus).to_pylist(), random.Random(0).choice
    for number in range(sys.maxsize):
        yield marked(pick(originals), f"{number:040}")


def take(rows: Iterator[Row], count: int) -> pa.Table:
    return pa.Table.from_pylist([next(rows) for _ in range(count)], SCHEMA)


def shards(count: int, rows: Iterator[Row], folder: Path) -> None:
    """Snappy files shaped like the Hub's."""
    for shard in range(count // SHARD_ROWS):
        with pq.ParquetWriter(folder / f"{shard:05}.parquet", SCHEMA) as writer:
            for _ in range(SHARD_ROWS // GROUP_ROWS):
                writer.write_table(take(rows, GROUP_ROWS))


def one_row_group(rows: Iterator[Row], folder: Path) -> None:
    """Over 2 GiB of text in one row group, in pages of about 1 MB."""
    chunks: list[pa.Table] = []
    while sum(chunk.nbytes for chunk in chunks) < 2.1 * 2**30:
        chunks.append(take(rows, GROUP_ROWS))
    pq.write_table(pa.concat_tables(chunks), folder / "0.parquet", write_batch_size=8, use_dictionary=False)


def large_cells(rows: Iterator[Row], folder: Path) -> None:
    """A run of 100 rows whose device cells hold 10 MB each, between ordinary rows, one cell to a page."""
    grown = (
        row | {column: row[column] * (10**7 // len(row[column]) + 1) for column in ("cuda_device", "hip_device")}
        for row in rows
        if len(row["cuda_device"]) > 10_000
    )
    table = pa.concat_tables([take(rows, 500), take(grown, 100), take(rows, 500)])
    pq.write_table(table, folder / "0.parquet", write_batch_size=1, use_dictionary=False)


def large_pages(rows: Iterator[Row], folder: Path) -> None:
    """One row group with pyarrow's default pages of 1,024 values, here about 200 MB in each device column."""
    padded = (
        row | {column: row[column].ljust(200_000) for column in ("cuda_device", "hip_device")}
        for row in rows
        if max(map(len, row.values())) < 200_000
    )
    pq.write_table(take(padded, 4096), folder / "0.parquet")


def json_lines(rows: Iterator[Row], folder: Path) -> None:
    """One file of 8,000 rows."""
    with (folder / "0.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(next(rows)) + "\n" for _ in range(8000))


def distinct(count: int, _rows: Iterator[Row], folder: Path) -> None:
    """Two short random kernels a row. No two are alike, so the corpus-wide passes hold every sketch."""
    pick = random.Random(0)

    def kernel(name: str) -> Row:
        steps = [(pick.getrandbits(20), pick.getrandbits(20)) for _ in range(10)]
        source = "".join(f" x = x * {factor} + {addend};\n" for factor, addend in steps)
        sass = "".join(f"IMAD R0, R0, {factor:#x}, RZ ;\nIADD3 R0, R0, {addend:#x}, RZ ;\n" for factor, addend in steps)
        amdgcn = "".join(f" s_mul_i32 s0, s0, {factor}\n s_add_i32 s0, s0, {addend}\n" for factor, addend in steps)
        source = f'extern "C" __global__ void {name}(int* a) {{\n int x = a[0];\n{source} a[0] = x;\n}}\n'
        return {
            "cuda_source": source,
            "hip_source": source,
            "cuda_device": f"code for sm_89\nFunction : {name}\n{sass}EXIT ;\n..........\n",
            "hip_device": f".type {name},@function\n{name}:\n{amdgcn} s_endpgm\n",
        }

    def row(number: int) -> Row:
        first, second = kernel(f"first{number}"), kernel(f"second{number}")
        return {"filename": f"{number:040}"} | {column: first[column] + second[column] for column in first}

    shards(count, map(row, range(count)), folder)


CASES: dict[str, Callable[[Iterator[Row], Path], None]] = {
    "160000-rows": partial(shards, 160_000),
    "one-row-group": one_row_group,
    "large-cells": large_cells,
    "large-pages": large_pages,
    "json-lines": json_lines,
    "400000-distinct": partial(distinct, 400_000),
    "1600000-distinct": partial(distinct, 1_600_000),
}


def build(case: str, corpus: Path, folder: Path) -> None:
    unfinished = folder.with_suffix(".unfinished")
    unfinished.mkdir(parents=True, exist_ok=True)
    CASES[case](copies(corpus), unfinished)
    unfinished.rename(folder)


def measure(warpwave: str, folder: Path, threads: int) -> str:
    out = folder.with_suffix(".out")
    shutil.rmtree(out, ignore_errors=True)
    taken = cost_of(warpwave, "index", folder, "-o", out, "--threads", threads, "--quiet")
    rows = json.loads((out / "manifest.json").read_text(encoding="utf-8"))["counts"]["rows"]
    written = sum(part.stat().st_size for part in out.glob("*/*.parquet")) / 2**20
    cores = taken.cpu_seconds / taken.wall_seconds
    return (
        f"| {folder.name} | {rows:,} | {taken.wall_seconds:.1f} | {cores:.2f} | {taken.peak_mib:.0f} | {written:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpwave")
    parser.add_argument("work", type=Path)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).parents[2] / "data/corpus/reference.parquet")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--case", action="append", choices=CASES)
    arguments = parser.parse_args()
    print("| Case | Rows | Seconds | Cores busy | Peak MiB | Tables, MiB |\n|---|---|---|---|---|---|")
    for case in arguments.case or CASES:
        folder = arguments.work / case
        if not folder.exists():
            # A child's peak memory starts from its parent's, so this process must stay small.
            with multiprocessing.get_context("spawn").Pool(1) as builder:
                builder.apply(build, (case, arguments.corpus, folder))
        print(measure(arguments.warpwave, folder, arguments.threads), flush=True)


if __name__ == "__main__":
    main()
