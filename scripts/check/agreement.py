#!/usr/bin/env python3
"""Prints, per architecture, how often the inferred figures equal the vendors' tools'. Needs pyarrow.

usage: agreement.py WARPWAVE CORPUS_STEM...

Each stem names a STEM.parquet with its STEM.key.jsonl.
"""

import re
import sys
import tempfile
from collections import defaultdict

import pyarrow as pa
import pyarrow.parquet as pq
from scoring import Record, call, lines, table

Tally = defaultdict[tuple[str, str], list[bool]]

FIELDS = {
    "sass": ["instructions", "registers", "subroutines", "loops", "shared_bytes"],
    "amdgcn": ["instructions", "loops"],
}
MOST_WAVES = {"gfx906": 10, "gfx90a": 8, "gfx942": 8, "gfx1030": 16, "gfx1100": 16, "gfx1201": 16}


def index(warpwave: str, rows: list[Record]) -> list[Record]:
    with tempfile.TemporaryDirectory() as scratch:
        pq.write_table(pa.Table.from_pylist(rows), f"{scratch}/in.parquet")
        call(warpwave, "index", f"{scratch}/in.parquet", "-o", f"{scratch}/out")
        return table(scratch, "out/pairs")


def compare_with_key(pairs: list[Record], key: list[Record], tally: Tally) -> None:
    for side, isa in (("cuda", "sass"), ("hip", "amdgcn")):
        found = {(pair["filename"], pair[f"{side}_symbol"]): pair for pair in pairs}
        for row in key:
            for kernel in filter(None, (both[side] for both in row["kernels"])):
                pair = found[row["filename"], kernel["symbol"]]
                for field in FIELDS[isa]:
                    # An unknown size of shared memory is null, which is neither right nor wrong.
                    if field != "shared_bytes" or pair[f"{isa}_{field}"] is not None:
                        tally[row[f"{side}_arch"], field].append(pair[f"{isa}_{field}"] == kernel[field])


def at_largest_workgroup(row: Record, pairs: list[Record]) -> Record:
    """The row's AMD listing, with a source that launches each kernel with the most threads that it allows."""
    own = [pair for pair in pairs if pair["filename"] == row["filename"] and pair["hip_symbol"]]
    sizes = {re.split(r"[<(]", pair["name"])[0].split("::")[-1]: pair["amdgcn_max_flat_workgroup_size"] for pair in own}
    launches = (
        f"__global__ void {name}() {{}}\nvoid run_{name}() {{ {name}<<<1, {n}>>>(); }}\n" for name, n in sizes.items()
    )
    return {"filename": row["filename"], "hip_device": row["hip_device"], "hip_source": "".join(launches)}


def main(warpwave: str, stems: list[str]) -> None:
    tally: Tally = defaultdict(list)
    for stem in stems:
        # Without the host assembly, no figure can come from a cubin.
        rows = pq.read_table(f"{stem}.parquet").drop_columns(["cuda_host"]).to_pylist()
        pairs = index(warpwave, rows)
        compare_with_key(pairs, lines(f"{stem}.key.jsonl"), tally)
        for pair in index(warpwave, [at_largest_workgroup(row, pairs) for row in rows]):
            if pair["hip_symbol"] and pair["amdgcn_block_threads"] == pair["amdgcn_max_flat_workgroup_size"]:
                waves = round(pair["amdgcn_occupancy"] * MOST_WAVES[pair["amdgcn_arch"]])
                tally[pair["amdgcn_arch"], "occupancy"].append(waves == pair["amdgcn_llvm_occupancy"])
    fields = [*FIELDS["sass"], "occupancy"]
    print("| Target | " + " | ".join(fields) + " |\n" + "|---" * (len(fields) + 1) + "|")
    for arch in sorted({arch for arch, _ in tally}, key=lambda arch: (arch[0] == "g", len(arch), arch)):
        cells = (f"{sum(hits)}/{len(hits)}" if (hits := tally.get((arch, field))) else "" for field in fields)
        print(f"| {arch} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
