#!/usr/bin/env python3
"""Scores a warpwave output folder against a corpus's answer key. Needs pyarrow.

usage: score.py {pairs,depth,quality} OUTPUT_DIR KEY.jsonl [-v]

Prints one line per measure and exits 1 if any is under its target; -v lists every miss.
"""

import argparse
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from scoring import Record, Tally, lines, table

# Column of `pairs` -> (side of the key, field of the key).
STATED = {
    "sass_instructions": ("cuda", "instructions"),
    "amdgcn_instructions": ("hip", "instructions"),
    "amdgcn_vgprs": ("hip", "vgprs"),
    "amdgcn_sgprs": ("hip", "sgprs"),
    "amdgcn_lds_bytes": ("hip", "lds_bytes"),
    "amdgcn_scratch_bytes": ("hip", "scratch_bytes"),
    "amdgcn_vgpr_spills": ("hip", "vgpr_spills"),
    "amdgcn_wavefront_size": ("hip", "wavefront_size"),
    "amdgcn_code_bytes": ("hip", "code_bytes"),
}
INFERRED = {
    "sass_registers": ("cuda", "registers"),
    "sass_subroutines": ("cuda", "subroutines"),
    "sass_loops": ("cuda", "loops"),
    "amdgcn_loops": ("hip", "loops"),
}
TARGETS = {
    "cuda_source_line": 0.98,
    "hip_source_line": 0.98,
    "sass_registers": 0.99,
    "sass_subroutines": 0.97,
    "sass_loops": 0.98,
    "amdgcn_loops": 0.99,
}


def symbols(kernel: Record) -> tuple[str | None, ...]:
    return tuple(kernel[side] and kernel[side]["symbol"] for side in ("cuda", "hip"))


def bare(opcode: str) -> str:
    return re.sub(r"_(e32|e64|dpp|sdwa|e64_dpp)$", "", opcode)


def keyed_kernels(output: Path, key: list[Record]) -> Iterator[tuple[str, Record, Record, str, Record]]:
    """Yields (place, key row, key kernel, side, the `pairs` record that holds that side or {})."""
    found = {(p["filename"], side, p[f"{side}_symbol"]): p for p in table(output, "pairs") for side in ("cuda", "hip")}
    for row in key:
        for kernel in row["kernels"]:
            for side in ("cuda", "hip"):
                if kernel[side]:
                    symbol = kernel[side]["symbol"]
                    place = f"{row['program']} {row[side + '_arch']} {symbol[:80]}"
                    yield place, row, kernel, side, found.get((row["filename"], side, symbol), {})


def score_columns(output: Path, key: list[Record], tally: Tally, columns: dict[str, tuple[str, str]]) -> None:
    for place, _, kernel, side, pair in keyed_kernels(output, key):
        for column, (its_side, field) in columns.items():
            if its_side == side:
                tally.expect(column, pair.get(column), kernel[side][field], place)


def score_pairs(output: Path, key: list[Record], tally: Tally) -> None:
    tally.expect(
        "rows", sorted(r["filename"] for r in table(output, "rows")) == sorted(r["filename"] for r in key), True, ""
    )
    made: Counter[tuple[str | None, ...]] = Counter(
        (p["filename"], p["cuda_symbol"], p["hip_symbol"])
        for p in table(output, "pairs")
        if p["cuda_symbol"] or p["hip_symbol"]
    )
    wanted = {(row["filename"], *symbols(k)): row["program"] for row in key for k in row["kernels"]}
    for twins, program in wanted.items():
        tally.expect("pair_recall", made[twins], 1, f"{program} {twins[1:]}")
    for twins in made:
        tally.expect("pair_precision", twins in wanted, True, str(twins))
    score_columns(output, key, tally, STATED)
    opcodes: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    listed = Counter((k["filename"], k["isa"], k["symbol"]) for k in table(output, "kernels"))
    for record in table(output, "opcodes"):
        opcodes[record["filename"], record["isa"], record["symbol"]][bare(record["opcode"])] += record["count"]
    for place, row, kernel, side, pair in keyed_kernels(output, key):
        isa = {"cuda": "sass", "hip": "amdgcn"}[side]
        want: Counter[str] = Counter()
        for opcode, count in kernel[side]["opcodes"].items():
            want[bare(opcode)] += count
        got = opcodes[row["filename"], isa, kernel[side]["symbol"]]
        tally.expect(f"{isa}_opcodes", dict((got - want) + (want - got)), {}, place)
        tally.expect(f"{isa}_arch", pair.get(f"{isa}_arch"), row[f"{side}_arch"], place)
        tally.expect("status", pair.get("status"), "paired" if kernel["basis"] else f"{side}_only", place)
        tally.expect("kernels_table", listed[row["filename"], isa, kernel[side]["symbol"]], 1, place)
        tally.expect("origin", pair.get("origin"), "user" if kernel[side]["line"] else "library", place)
        if kernel[side]["line"]:
            tally.expect(f"{side}_source_line", pair.get(f"{side}_source_line"), kernel[side]["line"], place)
            tally.expect(
                f"{side}_host_registered", pair.get(f"{side}_host_registered"), kernel[side]["registered"], place
            )


def score_quality(output: Path, key: list[Record], tally: Tally) -> None:
    errors = {f["filename"] for f in table(output, "findings") if f["severity"] == "error"}
    groups = {d["filename"]: d["group"] for d in table(output, "duplicates")}
    copies = {name for row in key if row.get("copy_of") for name in (row["filename"], row["copy_of"])}
    for row in key:
        name, damage = row["filename"], row.get("damage")
        place = f"{row['program']} {name}"
        tally.expect(f"flags_{damage}" if damage else "spares_sound_rows", name in errors, bool(damage), place)
        if row.get("copy_of"):
            together = groups.get(name) is not None and groups[name] == groups.get(row["copy_of"])
            tally.expect(f"groups_{row['copy']}", together, True, place)
        elif not damage and name not in copies and row["distinct"]:
            tally.expect("keeps_distinct_rows_apart", groups.get(name), None, place)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["pairs", "depth", "quality"])
    parser.add_argument("output", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    key = lines(args.key)
    tally = Tally(TARGETS, args.verbose)
    if args.what == "depth":
        score_columns(args.output, key, tally, INFERRED)
    else:
        {"pairs": score_pairs, "quality": score_quality}[args.what](args.output, key, tally)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
