#!/usr/bin/env python3
"""Measures how often `warpwave similar` finds a kernel from another build of it, or from a mutant. Needs pyarrow.

usage: similar.py WARPWAVE CORPUS_STEM

The queries are the kernels of CORPUS_STEM.predictions.parquet, and the index is that of CORPUS_STEM.parquet. It also
indexes the rows and their mutants without source, and counts the mutants that are grouped with their original.
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from scoring import MUTANTS, Record, call, lines, table


def index(warpwave: str, corpus: Path | str, out: Path) -> dict[tuple[int, str], int]:
    """Each kernel's `pair_id`, by its row and its AMD symbol."""
    call(warpwave, "index", corpus, "-o", out)
    return {(it["row_id"], it["hip_symbol"]): it["pair_id"] for it in table(out, "pairs")}


def measure_search(warpwave: str, stem: str, predictions: list[Record], scratch: Path) -> None:
    pair_ids, ranks = index(warpwave, f"{stem}.parquet", scratch / "index"), defaultdict(list)
    for one in predictions:
        for symbol in one["symbols"]:
            command = [warpwave, "similar", str(scratch / "index"), "-", "--kernel", symbol, "--top", "5", "--json"]
            found = json.loads(call(*command, text=one["text"]))
            keys = [(it["row_id"], it["pair_id"]) for it in found]
            wanted = (one["row_id"], pair_ids[one["row_id"], symbol])
            ranks["mutant" if one["kind"] in MUTANTS else one["kind"]].append(
                keys.index(wanted) if wanted in keys else 5
            )
    print("| Query | Kernels | Original is first | Among the first five |\n|---|---|---|---|")
    for kind, all_ranks in sorted(ranks.items()):
        first, five = (sum(rank < top for rank in all_ranks) / len(all_ranks) for top in (1, 5))
        print(f"| {kind} | {len(all_ranks)} | {first:.1%} | {five:.1%} |")


def measure_groups(warpwave: str, rows: list[Record], mutants: list[Record], scratch: Path) -> None:
    listings = [row["hip_device"] for row in rows] + [one["text"] for one in mutants]
    pq.write_table(pa.table({"hip_device": listings}), scratch / "bare.parquet")
    pair_ids = index(warpwave, scratch / "bare.parquet", scratch / "bare")
    members = [it for it in table(scratch / "bare", "kernel_duplicates") if not it["trivial"]]
    groups = {(it["row_id"], it["pair_id"]): it["group"] for it in members}

    def group(row_id: int, symbol: str) -> int | None:
        return groups.get((row_id, pair_ids[row_id, symbol]))

    edits = [
        (group(at, name), group(it["row_id"], name))
        for at, it in enumerate(mutants, len(rows))
        for name in it["symbols"]
    ]
    found = sum(own is not None and own == original for own, original in edits)
    print(f"\nWithout source, {found} of {len(edits)} mutated kernels are in their original's group.")
    strangers = [it for it in members if it["row_id"] < len(rows) and it["kind"] == "near" and not it["keep"]]
    print(f"{len(strangers)} kernels of the original rows are dropped as near another program's.")


def main(warpwave: str, stem: str) -> None:
    rows = pq.read_table(f"{stem}.parquet").to_pylist()
    row_ids = {row["filename"]: row_id for row_id, row in enumerate(rows)}
    keys = lines(f"{stem}.predictions.key.jsonl")
    texts = pq.read_table(f"{stem}.predictions.parquet")["prediction"].to_pylist()
    predictions = [
        {**key, "text": text, "row_id": row_ids[key["filename"]]} for key, text in zip(keys, texts, strict=True)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        queries = [one for one in predictions if one["kind"] in MUTANTS | {"-O1", "-O3"}]
        measure_search(warpwave, stem, queries, Path(scratch))
        measure_groups(warpwave, rows, [one for one in predictions if one["kind"] in MUTANTS], Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
