#!/usr/bin/env python3
"""Builds a corpus's programs again for other targets, with a mutant of each, in the form that behaviour.py reads.

Each program is built for PER_PROGRAM of the target pairs, in turn. The key has the kernels that INDEX, an index of the
corpus made with --verify, calls `same`. On a target with 64 lanes it leaves out programs that may depend on the warp's
size, since those can really differ.

usage: targets.py CORPUS_STEM INDEX OUT_STEM PER_PROGRAM
"""

import os
import random
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
from predictions import body, fault_sites, mutant
from records import Record, read_keyed, write_keyed, write_predictions
from toolchain import device_amdgcn, device_sass, nvcc

TARGETS = [("sm_90", "gfx942"), ("sm_120", "gfx1201"), ("sm_100", "gfx90a"), ("ptx", "gfx1030")]
WAVE64 = {"gfx942", "gfx90a"}
USES_WARPS = re.compile(
    r"__shfl|__ballot|__any|__all|__match|__activemask|__syncwarp|warpSize|WARP|volatile|cooperative_groups"
)


def nvidia(source: str, target: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.cu").write_bytes(source.encode())
        if target == "ptx":
            return nvcc("-ptx", "main.cu", "-o", "-", arch="sm_89", cwd=folder)
        return device_sass(Path(folder), target)


def any_mutant(row: Record, target: str, symbols: list[str]) -> tuple[str, Record] | None:
    chance = random.Random(row["filename"])
    if not (sites := fault_sites(row["hip_source"])):
        return None
    kind = chance.choice(list(sites))
    return mutant(row, target, symbols, kind, chance.choice(sites[kind]))


class Rebuilt(NamedTuple):
    row: Record
    key: Record
    mutant: tuple[str, Record] | None


def rebuild(row: Record, key: Record, sound: set[str], cuda_arch: str, hip_arch: str) -> Rebuilt | None:
    if hip_arch in WAVE64 and USES_WARPS.search(row["cuda_source"]):
        sound = set()
    try:
        devices = {
            "cuda_device": nvidia(row["cuda_source"], cuda_arch),
            "hip_device": device_amdgcn(row["hip_source"], hip_arch),
        }
    except RuntimeError as error:
        print("left out:", key["program"], cuda_arch, hip_arch, str(error)[:80].replace("\n", " "))
        return None
    names = {"filename": f"{row['filename'][:12]}-{hip_arch}", "program": f"{key['program']} {cuda_arch} {hip_arch}"}
    built = {
        "filename": names["filename"],
        "cuda_source": row["cuda_source"],
        "hip_source": row["hip_source"],
        **devices,
    }
    kernels = [
        {side: {"symbol": twins[side]["symbol"]} for side in ("cuda", "hip")}
        for twins in key["kernels"]
        if twins["cuda"]
        and twins["hip"]
        and twins["hip"]["symbol"] in sound
        and twins["cuda"]["symbol"] in devices["cuda_device"]
        and body(devices["hip_device"], twins["hip"]["symbol"])
    ]
    wrong = any_mutant(built, hip_arch, [twins["hip"]["symbol"] for twins in kernels]) if kernels else None
    if wrong:
        listing, answer = wrong
        wrong = listing, names | answer
    return Rebuilt(built, {**names, "kernels": kernels}, wrong)


def main(stem: str, index: str, out: str, per_program: str) -> None:
    same = [v for v in pq.read_table(f"{index}/verdicts").to_pylist() if v["verdict"] == "same"]
    jobs = [
        (
            row,
            key,
            {v["hip_symbol"] for v in same if v["filename"] == row["filename"]},
            *TARGETS[(number + turn) % len(TARGETS)],
        )
        for number, (row, key) in enumerate(read_keyed(stem))
        for turn in range(int(per_program))
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = [one for one in pool.map(lambda job: rebuild(*job), [job for job in jobs if job[2]]) if one]
    mutants = [one.mutant for one in built if one.mutant]
    write_keyed(out, [(one.row, one.key) for one in built])
    write_predictions(out, mutants)
    print(len(built), "rows,", sum(len(one.key["kernels"]) for one in built), "kernels,", len(mutants), "mutants")


if __name__ == "__main__":
    main(*sys.argv[1:])
